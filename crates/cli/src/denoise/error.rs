/// Why a picture cannot be denoised.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DenoiseError {
    /// The library is not installed, or does not run here.
    #[error(
        "denoising needs Intel Open Image Denoise, which did not load:\n  {}\n\
         Install version 2 into the active conda environment:\n  \
         conda install -c conda-forge openimagedenoise\n\
         or unpack it from https://www.openimagedenoise.org and set RAYSHOAL_OIDN to its folder.",
        failures.join("\n  ")
    )]
    NotLoaded {
        /// What went wrong at each place that was tried.
        failures: Vec<String>,
    },
    /// The AOVs do not have the picture's size.
    #[error("the picture and its AOVs differ in size")]
    SizeMismatch,
    /// The library reported an error.
    #[error("Open Image Denoise failed with error {code}: {message}")]
    Failed {
        /// Its `OIDNError`.
        code: i32,
        /// Its own words, if it had any.
        message: String,
    },
}

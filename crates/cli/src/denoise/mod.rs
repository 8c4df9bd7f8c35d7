//! Finding Intel Open Image Denoise, which is loaded only when it is asked for.

mod error;
mod oidn;

use std::env;
use std::path::{Path, PathBuf};

pub use error::DenoiseError;
pub use oidn::Denoiser;

/// Version 2, whose functions `oidn.rs` declares.
const LIBRARY: &str = if cfg!(windows) {
    "OpenImageDenoise.dll"
} else if cfg!(target_os = "macos") {
    "libOpenImageDenoise.2.dylib"
} else {
    "libOpenImageDenoise.so.2"
};

impl Denoiser {
    /// Loads the library and tries it, so that its lack is known before a render starts.
    ///
    /// It is taken from the file or folder that `RAYSHOAL_OIDN` names, or else from the active
    /// conda environment or the system.
    pub fn load() -> Result<Self, DenoiseError> {
        let mut failures = Vec::new();
        for place in places() {
            match Self::open(&place) {
                Ok(denoiser) => return Ok(denoiser),
                Err(error) => failures.push(error),
            }
        }
        Err(DenoiseError::NotLoaded { failures })
    }
}

fn places() -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let under = |root: &Path| {
        let folders = ["lib", "bin", "Library/bin", ""].into_iter();
        folders.map(|folder| root.join(folder).join(LIBRARY)).find(|file| file.is_file())
    };
    if let Some(chosen) = variable("RAYSHOAL_OIDN") {
        return vec![under(&chosen).unwrap_or(chosen)];
    }
    let in_conda = variable("CONDA_PREFIX").and_then(|root| under(&root));
    // The system looks for the bare name in its usual folders.
    in_conda.into_iter().chain([LIBRARY.into()]).collect()
}

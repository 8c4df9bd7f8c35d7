//! The few C functions of Open Image Denoise that one filter needs, as `oidn.h` declares them.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::ptr;

use libloading::Library;
use rayshoal_film::{Aovs, Image};

use super::error::DenoiseError;

const DEVICE_TYPE_CPU: c_int = 1;
const FORMAT_FLOAT3: c_int = 3;
const PIXEL_BYTES: usize = size_of::<[f32; 4]>();

type Handle = *mut c_void;
type Name = *const c_char;

/// Intel Open Image Denoise 2, which is loaded at run time and is not needed to build.
#[derive(Debug)]
pub struct Denoiser {
    new_device: unsafe extern "C" fn(c_int) -> Handle,
    set_device_int: unsafe extern "C" fn(Handle, Name, c_int),
    set_device_bool: unsafe extern "C" fn(Handle, Name, bool),
    commit_device: unsafe extern "C" fn(Handle),
    get_device_error: unsafe extern "C" fn(Handle, *mut Name) -> c_int,
    release_device: unsafe extern "C" fn(Handle),
    new_filter: unsafe extern "C" fn(Handle, Name) -> Handle,
    /// Pixels, format, width, height, and then in bytes the offset, a pixel and a row.
    set_shared_filter_image:
        unsafe extern "C" fn(Handle, Name, *mut c_void, c_int, usize, usize, usize, usize, usize),
    set_filter_bool: unsafe extern "C" fn(Handle, Name, bool),
    commit_filter: unsafe extern "C" fn(Handle),
    execute_filter: unsafe extern "C" fn(Handle),
    release_filter: unsafe extern "C" fn(Handle),
}

struct Device<'a> {
    library: &'a Denoiser,
    /// Live, or null after an error, which all the library's functions accept.
    handle: Handle,
}

impl Denoiser {
    /// Gives the words for what went wrong, with their cause.
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        let denoiser =
            Self::link(path).map_err(|error| match std::error::Error::source(&error) {
                Some(cause) => format!("{error}: {cause}"),
                None => error.to_string(),
            })?;
        // It may lack its CPU module, or not support this processor.
        denoiser.device().map_err(|error| error.to_string())?;
        Ok(denoiser)
    }

    fn link(path: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: the user vouches for the library by installing it, and each field has the type
        // of its symbol in `oidn.h`. It is never unloaded, so the functions stay valid.
        unsafe {
            let library = ManuallyDrop::new(load(path)?);
            Ok(Self {
                new_device: *library.get("oidnNewDevice")?,
                set_device_int: *library.get("oidnSetDeviceInt")?,
                set_device_bool: *library.get("oidnSetDeviceBool")?,
                commit_device: *library.get("oidnCommitDevice")?,
                get_device_error: *library.get("oidnGetDeviceError")?,
                release_device: *library.get("oidnReleaseDevice")?,
                new_filter: *library.get("oidnNewFilter")?,
                set_shared_filter_image: *library.get("oidnSetSharedFilterImage")?,
                set_filter_bool: *library.get("oidnSetFilterBool")?,
                commit_filter: *library.get("oidnCommitFilter")?,
                execute_filter: *library.get("oidnExecuteFilter")?,
                release_filter: *library.get("oidnReleaseFilter")?,
            })
        }
    }

    fn device(&self) -> Result<Device<'_>, DenoiseError> {
        // SAFETY: the handle comes from the library, and the names end in NUL.
        unsafe {
            let device = Device { library: self, handle: (self.new_device)(DEVICE_TYPE_CPU) };
            device.check()?;
            let threads = rayon::current_num_threads() as c_int;
            (self.set_device_int)(device.handle, c"numThreads".as_ptr(), threads);
            (self.set_device_bool)(device.handle, c"setAffinity".as_ptr(), false);
            (self.commit_device)(device.handle);
            device.check()?;
            Ok(device)
        }
    }

    /// Denoises the colour, and leaves alpha as it is.
    pub fn denoise(
        &self,
        mut image: Image,
        Aovs { albedo, normal, .. }: &Aovs,
    ) -> Result<Image, DenoiseError> {
        let (width, height) = (image.width as usize, image.height as usize);
        let is_whole = |image: &Image| image.pixels.len() == width * height;
        if ![&image, albedo, normal].into_iter().all(is_whole) {
            return Err(DenoiseError::SizeMismatch);
        }
        let device = self.device()?;
        let color = image.pixels.as_mut_ptr();
        let images = [
            (c"color", color),
            (c"albedo", albedo.pixels.as_ptr().cast_mut()),
            (c"normal", normal.pixels.as_ptr().cast_mut()),
            (c"output", color),
        ];
        // SAFETY: each buffer holds `width * height` pixels and outlives the filter. The library
        // writes only to "output", which may be one of its inputs, and is done when it returns.
        unsafe {
            let filter = (self.new_filter)(device.handle, c"RT".as_ptr());
            device.check()?;
            for (name, pixels) in images {
                (self.set_shared_filter_image)(
                    filter,
                    name.as_ptr(),
                    pixels.cast(),
                    FORMAT_FLOAT3,
                    width,
                    height,
                    0,
                    PIXEL_BYTES,
                    PIXEL_BYTES * width,
                );
            }
            (self.set_filter_bool)(filter, c"hdr".as_ptr(), true);
            (self.commit_filter)(filter);
            (self.execute_filter)(filter);
            (self.release_filter)(filter);
        }
        device.check()?;
        Ok(image)
    }
}

/// Windows looks for the DLLs that a library needs beside the program. This flag makes it look
/// beside the library, whose path must then be absolute and have backslashes.
///
/// # Safety
///
/// As for [`Library::new`].
unsafe fn load(path: &Path) -> Result<Library, libloading::Error> {
    #[cfg(windows)]
    if let Some(path) = std::path::absolute(path).ok().filter(|path| path.is_file()) {
        use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
        // SAFETY: the caller vouches for the library.
        return Ok(
            unsafe { Library::load_with_flags(&path, LOAD_WITH_ALTERED_SEARCH_PATH) }?.into()
        );
    }
    // SAFETY: the caller vouches for the library.
    unsafe { Library::new(path) }
}

impl Device<'_> {
    /// The first error since the last check.
    fn check(&self) -> Result<(), DenoiseError> {
        let mut message = ptr::null();
        // SAFETY: see `Device`. A message ends in NUL, and lasts until the next such call.
        unsafe {
            match (self.library.get_device_error)(self.handle, &mut message) {
                0 => Ok(()),
                code if message.is_null() => {
                    Err(DenoiseError::Failed { code, message: String::new() })
                }
                code => Err(DenoiseError::Failed {
                    code,
                    message: CStr::from_ptr(message).to_string_lossy().into(),
                }),
            }
        }
    }
}

impl Drop for Device<'_> {
    fn drop(&mut self) {
        // SAFETY: see `Device`. Nothing uses the handle after this.
        unsafe { (self.library.release_device)(self.handle) }
    }
}

//! The little of Embree 4's C interface that the race needs, loaded at run time.

use std::ffi::{CString, c_char, c_void};
use std::fmt;
use std::mem::ManuallyDrop;
use std::path::Path;
use std::ptr;
use std::time::Instant;

use libloading::Library;
use rayshoal_geometry::{Ray, SimdLevel};

use crate::denormals::flushing_denormals;
use crate::query::{Outcome, Query};
use crate::workloads::Triangles;

type Handle = *mut c_void;
type TraceOne = unsafe extern "C" fn(Handle, *mut c_void, *const Arguments);
type TracePacket = unsafe extern "C" fn(*const Valid, Handle, *mut c_void, *const Arguments);

#[derive(Clone, Copy, Debug)]
pub enum Quality {
    Medium = 1,
    High = 2,
}

/// One way to have Embree trace rays.
#[derive(Clone, Copy)]
pub struct Method<'a> {
    scene: &'a Scene<'a>,
    /// The rays in a call: 1, 4, 8 or 16.
    pub width: usize,
    coherent: bool,
}

/// `RTCIntersectArguments` and `RTCOccludedArguments`.
#[repr(C)]
struct Arguments {
    flags: u32,
    features: u32,
    unused: [usize; 4],
}

impl Arguments {
    fn new(coherent: bool) -> Self {
        const COHERENT: u32 = 1 << 16;
        let flags = if coherent { COHERENT } else { 0 };
        Self { flags, features: u32::MAX, unused: [0; 4] }
    }
}

/// Which lanes of a packet hold a ray.
#[repr(C, align(64))]
struct Valid([i32; 16]);

/// The fields of an `RTCRay`, which is all that a shadow ray needs, and of an `RTCRayHit`.
const RAY_FIELDS: usize = 12;
const RAY_HIT_FIELDS: usize = 21;

/// The field `tfar`, in which Embree answers.
const FAR: usize = 8;

/// Rays in Embree's layout: each record holds `width` of them, field by field.
struct Records {
    words: Vec<f32>,
    /// Where the first record starts, and how far apart they are. Both keep them aligned.
    start: usize,
    stride: usize,
    width: usize,
}

impl Records {
    fn new(rays: &[Ray], width: usize, fields: usize) -> Self {
        // The mask that every mesh passes, and also the id of no hit.
        let ones = f32::from_bits(u32::MAX);
        let stride = (fields * width).next_multiple_of(4);
        let mut words = vec![ones; rays.len() / width * stride + 15];
        let start = words.as_ptr().align_offset(64);
        for (record, rays) in words[start..].chunks_exact_mut(stride).zip(rays.chunks(width)) {
            for (lane, ray) in rays.iter().enumerate() {
                let ([x, y, z], [dx, dy, dz]) = (ray.origin, ray.direction);
                let (near, far) = (ray.min_distance, ray.max_distance);
                let values = [x, y, z, near, dx, dy, dz, 0.0, far, ones, 0.0, 0.0];
                for (field, value) in record.chunks_mut(width).zip(values) {
                    field[lane] = value;
                }
            }
        }
        words.truncate(start + rays.len() / width * stride);
        Self { words, start, stride, width }
    }

    fn pointers(&mut self) -> impl Iterator<Item = *mut c_void> {
        let records = self.words[self.start..].chunks_exact_mut(self.stride);
        records.map(|record| record.as_mut_ptr().cast())
    }

    fn far_ends(&self) -> impl Iterator<Item = f32> {
        let records = self.words[self.start..].chunks_exact(self.stride);
        records.flat_map(|record| &record[FAR * self.width..][..self.width]).copied()
    }
}

pub struct Device {
    /// Never unloaded, since its threads outlive a device.
    library: ManuallyDrop<Library>,
    handle: Handle,
}

/// Calls a function of the library, by its name and C signature.
macro_rules! call {
    ($device:expr, $name:ident($($arg:expr => $type:ty),*) $(-> $result:ty)?) => {
        $device.symbol::<unsafe extern "C" fn($($type),*) $(-> $result)?>(stringify!($name))($($arg),*)
    };
}

impl Device {
    /// `folder` holds `lib/libembree4.so`. Embree gets the instructions of `level`, and builds on
    /// `threads`, where 0 means all.
    pub fn open(folder: &Path, level: SimdLevel, threads: usize) -> Result<Self, String> {
        let isa = match level.name() {
            "baseline" => "sse2",
            name => name,
        };
        // At a lower frequency level, Embree may avoid its widest instructions.
        let config = format!("max_isa={isa},frequency_level=simd512,threads={threads}");
        let path = folder.join("lib").join(libloading::library_filename("embree4"));
        // SAFETY: the user vouches that this file is Embree.
        let library = unsafe { Library::new(&path) }
            .map_err(|cause| format!("{}: {cause}", path.display()))?;
        let mut device = Self { library: ManuallyDrop::new(library), handle: ptr::null_mut() };
        let config = CString::new(config).map_err(|cause| cause.to_string())?;
        // SAFETY: the signature is that of Embree 4's header.
        device.handle =
            unsafe { call!(device, rtcNewDevice(config.as_ptr() => *const c_char) -> Handle) };
        if device.handle.is_null() { Err("Embree would not start".to_owned()) } else { Ok(device) }
    }

    /// # Safety
    ///
    /// `T` must be the function's type.
    unsafe fn symbol<T: Copy>(&self, name: &str) -> T {
        // SAFETY: the caller vouches for the type.
        *unsafe { self.library.get::<T>(name) }.expect("Embree 4 has this function")
    }

    /// The scene, and the seconds that its tree took.
    pub fn build(&self, triangles: &Triangles, quality: Quality) -> (Scene<'_>, f64) {
        const VERTEX_BUFFER: u32 = 1;
        const INDEX_BUFFER: u32 = 0;
        const FLOAT3: u32 = 0x9003;
        const UINT3: u32 = 0x5003;
        let Triangles { positions, indices } = triangles;
        let buffers = [
            (VERTEX_BUFFER, FLOAT3, positions.as_ptr().cast::<u8>(), positions.len()),
            (INDEX_BUFFER, UINT3, indices.as_ptr().cast(), indices.len()),
        ];
        // SAFETY: the signatures are those of Embree 4's header, and each buffer is filled with
        // the number of 12-byte items that it was made for.
        unsafe {
            let scene = Scene {
                device: self,
                quality,
                handle: call!(self, rtcNewScene(self.handle => Handle) -> Handle),
            };
            let mesh = call!(self, rtcNewGeometry(self.handle => Handle, 0 => u32) -> Handle);
            for (kind, format, items, count) in buffers {
                let buffer = call!(self, rtcSetNewGeometryBuffer(
                    mesh => Handle, kind => u32, 0 => u32, format => u32, 12 => usize, count => usize
                ) -> *mut u8);
                buffer.copy_from_nonoverlapping(items, 12 * count);
            }
            call!(self, rtcSetSceneBuildQuality(scene.handle => Handle, quality as u32 => u32));
            call!(self, rtcCommitGeometry(mesh => Handle));
            call!(self, rtcAttachGeometry(scene.handle => Handle, mesh => Handle) -> u32);
            call!(self, rtcReleaseGeometry(mesh => Handle));
            let start = Instant::now();
            call!(self, rtcCommitScene(scene.handle => Handle));
            (scene, start.elapsed().as_secs_f64())
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: no scene outlives its device.
        unsafe { call!(self, rtcReleaseDevice(self.handle => Handle)) }
    }
}

pub struct Scene<'a> {
    device: &'a Device,
    quality: Quality,
    handle: Handle,
}

impl Scene<'_> {
    /// Every way to trace it, from single rays without the coherent flag on.
    pub fn methods(&self) -> impl Iterator<Item = Method<'_>> {
        [1, 4, 8, 16].into_iter().flat_map(move |width| {
            [false, true].map(|coherent| Method { scene: self, width, coherent })
        })
    }
}

impl Method<'_> {
    /// Takes a multiple of 16 rays. Putting them in Embree's layout is not timed.
    pub fn trace(&self, rays: &[Ray], query: Query) -> Outcome {
        const ALL: Valid = Valid([-1; 16]);
        let &Self { scene: &Scene { device, handle, .. }, width, coherent } = self;
        let (name, fields) = match query {
            Query::Shadow => (format!("rtcOccluded{width}"), RAY_FIELDS),
            Query::Camera | Query::Bounce => (format!("rtcIntersect{width}"), RAY_HIT_FIELDS),
        };
        let (arguments, mut records) =
            (Arguments::new(coherent), Records::new(rays, width, fields));
        let start = Instant::now();
        // SAFETY: the signatures and layouts are those of Embree 4's header, and the loops do no
        // arithmetic of their own.
        unsafe {
            if width == 1 {
                let trace = device.symbol::<TraceOne>(&name);
                flushing_denormals(|| {
                    records.pointers().for_each(|ray| trace(handle, ray, &arguments))
                });
            } else {
                let trace = device.symbol::<TracePacket>(&name);
                flushing_denormals(|| {
                    records.pointers().for_each(|rays| trace(&ALL, handle, rays, &arguments))
                });
            }
        }
        let seconds = start.elapsed().as_secs_f64();
        // An occluded ray's far end is set to minus infinity.
        let distance = |(ray, far): (&Ray, f32)| (far < ray.max_distance).then_some(far.max(0.0));
        Outcome { seconds, distances: rays.iter().zip(records.far_ends()).map(distance).collect() }
    }
}

impl fmt::Display for Method<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flag = if self.coherent { ", coherent" } else { "" };
        write!(f, "{} a call, {:?} quality{flag}", self.width, self.scene.quality)
    }
}

impl Drop for Scene<'_> {
    fn drop(&mut self) {
        // SAFETY: the handle came from `rtcNewScene`.
        unsafe { call!(self.device, rtcReleaseScene(self.handle => Handle)) }
    }
}

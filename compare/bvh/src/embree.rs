//! The little of Embree 4's C interface that the race needs, loaded at run time.

use std::ffi::{CString, c_char, c_void};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::ptr;
use std::time::{Duration, Instant};

use libloading::Library;
use rayshoal_geometry::Ray;

use crate::query::{Outcome, Query};
use crate::workloads::Triangles;

type Handle = *mut c_void;
type TraceOne = unsafe extern "C" fn(Handle, *mut c_void, *const Arguments);
type TraceSixteen = unsafe extern "C" fn(*const Valid, Handle, *mut c_void, *const Arguments);

#[derive(Clone, Copy)]
pub enum Quality {
    Medium = 1,
    High = 2,
}

/// `RTCIntersectArguments` and `RTCOccludedArguments`.
#[repr(C)]
struct Arguments {
    flags: u32,
    features: u32,
    unused: [usize; 4],
}

impl Arguments {
    fn new(query: Query) -> Self {
        const COHERENT: u32 = 1 << 16;
        let flags = if query == Query::Camera { COHERENT } else { 0 };
        Self { flags, features: u32::MAX, unused: [0; 4] }
    }
}

/// Which lanes of a packet hold a ray.
#[repr(C, align(64))]
struct Valid([i32; 16]);

/// `RTCRayHit` and `RTCRayHit16`: 21 fields, each `N` wide.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Record<const N: usize>([[f32; N]; 21]);

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Packet(Record<16>);

/// The field `tfar`, in which Embree answers.
const FAR: usize = 8;

impl<const N: usize> Record<N> {
    fn new(rays: &[Ray]) -> Self {
        // The mask that every mesh passes, and also the id of no hit.
        let ones = f32::from_bits(u32::MAX);
        let mut record = Self([[ones; N]; 21]);
        for (lane, ray) in rays.iter().enumerate() {
            let Ray { origin: [x, y, z], direction: [dx, dy, dz], min_distance, max_distance } =
                *ray;
            let fields = [x, y, z, min_distance, dx, dy, dz, 0.0, max_distance, ones, 0.0, 0.0];
            record.0.iter_mut().zip(fields).for_each(|(field, value)| field[lane] = value);
        }
        record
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
    /// `folder` holds `lib/libembree4.so`, and `config` is as `rtcNewDevice` takes it.
    pub fn open(folder: &Path, config: &str) -> Result<Self, String> {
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
    handle: Handle,
}

/// Putting rays in Embree's layout is not timed.
impl Scene<'_> {
    pub fn trace_singly(&self, rays: &[Ray], query: Query) -> Outcome {
        let name = if query == Query::Shadow { "rtcOccluded1" } else { "rtcIntersect1" };
        // SAFETY: the signature is that of Embree 4's header.
        let trace = unsafe { self.device.symbol::<TraceOne>(name) };
        let arguments = Arguments::new(query);
        let mut records: Vec<_> = rays.chunks(1).map(Record::<1>::new).collect();
        let start = Instant::now();
        for record in &mut records {
            // SAFETY: the layouts are those of Embree 4's header.
            unsafe { trace(self.handle, ptr::from_mut(record).cast(), &arguments) };
        }
        outcome(start.elapsed(), rays, records.iter().map(|record| record.0[FAR][0]))
    }

    /// Takes a multiple of 16 rays.
    pub fn trace_in_sixteens(&self, rays: &[Ray], query: Query) -> Outcome {
        const ALL: Valid = Valid([-1; 16]);
        let name = if query == Query::Shadow { "rtcOccluded16" } else { "rtcIntersect16" };
        // SAFETY: the signature is that of Embree 4's header.
        let trace = unsafe { self.device.symbol::<TraceSixteen>(name) };
        let arguments = Arguments::new(query);
        let mut packets: Vec<_> = rays.chunks(16).map(|rays| Packet(Record::new(rays))).collect();
        let start = Instant::now();
        for packet in &mut packets {
            // SAFETY: the layouts are those of Embree 4's header.
            unsafe { trace(&ALL, self.handle, ptr::from_mut(packet).cast(), &arguments) };
        }
        outcome(start.elapsed(), rays, packets.iter().flat_map(|Packet(record)| record.0[FAR]))
    }
}

fn outcome(took: Duration, rays: &[Ray], far_ends: impl Iterator<Item = f32>) -> Outcome {
    // An occluded ray's far end is set to minus infinity.
    let distance = |(ray, far): (&Ray, f32)| (far < ray.max_distance).then_some(far.max(0.0));
    let distances = rays.iter().zip(far_ends).map(distance).collect();
    Outcome { seconds: took.as_secs_f64(), distances }
}

impl Drop for Scene<'_> {
    fn drop(&mut self) {
        // SAFETY: the handle came from `rtcNewScene`.
        unsafe { call!(self.device, rtcReleaseScene(self.handle => Handle)) }
    }
}

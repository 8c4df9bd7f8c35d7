//! A surface point with its BSDF, seen from one side.

use rayshoal_geometry::lanes::Rays;
use rayshoal_materials::Kind;
use rayshoal_materials::bsdf::{AnyBsdf, Sample};
use rayshoal_math::lanes::{Float, Frame, Mask, Simd, UInt, Vector};
use rayshoal_scene::{Media, Receiver, Scene};

use crate::state::{Arrival, Flight, Path, SKIMMED};

/// Where paths scatter.
pub(crate) struct Vertex<S: Simd> {
    /// The paths, as they came, and the lanes that hold one.
    pub path: Path<S>,
    pub live: Mask<S>,
    pub bsdf: AnyBsdf<S>,
    /// Its z is the shading normal on the viewer's side.
    frame: Frame<S>,
    /// Towards the viewer, in that frame.
    pub wo: Vector<S>,
    pub position: Vector<S>,
    /// The geometry's normal on the viewer's side, and how far along it rays must start.
    normal: Vector<S>,
    clearance: Float<S>,
    /// For glass, which light can reach from both sides: the geometry's normal on the outside.
    outside: Option<Vector<S>>,
    /// The index of refraction on the far side over that on the viewer's, and the medium there.
    pub eta: Float<S>,
    beyond: UInt<S>,
}

/// A side of a surface, from which to look for lights.
#[derive(Clone, Copy)]
pub(crate) struct Side<S: Simd> {
    /// Where rays start, and the geometry's normal on this side.
    pub receiver: Receiver<S>,
    /// One over the chance that [`Vertex::pick_side`] picks it.
    pub rarity: Float<S>,
}

/// Smoothed normals can steer a ray into an orbit of total reflections, which would darken the rim
/// of a glass mesh. From this many bounces on, its true faces let the ray out again.
const FACETED_DEPTH: u32 = 16;

/// The share of its light samples that rough glass aims inwards, where lights seldom are.
const INWARDS: f32 = 0.25;

impl<S: Simd> Vertex<S> {
    /// For the `live` lanes of arrivals at materials of one `kind`, after `depth` bounces.
    #[inline(always)]
    pub fn new(
        scene: &Scene,
        media: &mut Media,
        kind: Kind,
        depth: u32,
        arrival: &Arrival<S>,
        live: Mask<S>,
    ) -> Self {
        let Arrival { path, point, direction } = arrival;
        let (palette, wo) = (&scene.objects.palette, -*direction);
        let side = point.normal.dot(wo);
        let (normal, mut shading_normal) =
            (point.normal.flip_by(side), point.shading_normal.flip_by(side));
        if kind == Kind::Glass && depth >= FACETED_DEPTH {
            shading_normal = normal;
        } else if kind != Kind::Diffuse {
            shading_normal = reflecting_outwards(shading_normal, normal, wo);
        }
        let (mut eta, mut beyond) = (1.0.into(), path.medium);
        if matches!(kind, Kind::Glass | Kind::Phong) {
            let traits = palette.traits(point.spot.material);
            (eta, beyond) = media.across(
                path.medium,
                point.spot.material,
                traits.ior,
                side.gt(0.0),
                live & traits.is_medium(),
            );
        }
        let frame = Frame::around(shading_normal);
        let wo = frame.to_local(wo);
        Self {
            path: *path,
            live,
            bsdf: palette.bsdf(kind, &point.spot, eta),
            frame,
            wo: Vector { z: wo.z.max(1e-7), ..wo },
            position: point.position,
            normal,
            clearance: point.clearance,
            outside: (kind == Kind::Glass).then_some(point.normal),
            eta,
            beyond,
        }
    }

    /// The viewer's side, or for glass either one.
    #[inline(always)]
    pub fn pick_side(&self, u: Float<S>) -> Side<S> {
        self.side(
            #[inline(always)]
            |_| u - INWARDS,
        )
    }

    /// The side from which a light in `direction` would have to be sampled.
    #[inline(always)]
    pub fn side_towards(&self, direction: Vector<S>) -> Side<S> {
        self.side(
            #[inline(always)]
            |outside| outside.dot(direction),
        )
    }

    /// For glass, the outside where `sign` is positive.
    #[inline(always)]
    fn side(&self, sign: impl FnOnce(Vector<S>) -> Float<S>) -> Side<S> {
        let (mut normal, mut rarity) = (self.normal, 1.0.into());
        if let Some(outside) = self.outside {
            let inwards = sign(outside).lt(0.0);
            normal = inwards.select(-outside, outside);
            rarity = inwards.select((1.0 / INWARDS).into(), (1.0 / (1.0 - INWARDS)).into());
        }
        Side { receiver: Receiver { position: self.origin(normal), normal }, rarity }
    }

    /// Where rays start that leave on the side of the unit normal `side`.
    #[inline(always)]
    fn origin(&self, side: Vector<S>) -> Vector<S> {
        side.mul_add(self.clearance, self.position)
    }

    /// A direction to a light in the shading frame, and where light from there can reach `side`.
    #[inline(always)]
    pub fn towards_light(&self, side: &Side<S>, direction: Vector<S>) -> (Vector<S>, Mask<S>) {
        let wi = self.frame.to_local(direction);
        (wi, self.live & side.receiver.normal.dot(direction).gt(0.0) & self.agrees(wi, direction))
    }

    /// The ray along a BSDF sample, the path on it, and where it can go on.
    #[inline(always)]
    pub fn follow(&self, sample: &Sample<S>) -> (Rays<S>, Flight<S>, Mask<S>) {
        let path = &self.path;
        let (mut direction, mut pdf) = (self.frame.to_world(sample.wi).normalized(), sample.pdf);
        // A ray that would start into the true surface skims off it, or rims would be dark.
        let skims = !self.agrees(sample.wi, direction);
        if skims.any() {
            direction = skims.select(-direction.reflect(self.normal), direction);
            pdf = (skims & pdf.gt(0.0)).select(SKIMMED.into(), pdf);
        }
        let rays =
            Rays::new(self.origin(self.normal.flip_by(sample.wi.z)), direction, f32::INFINITY);
        let medium = sample.wi.z.lt(0.0).select(self.beyond, path.medium);
        let path = Path { throughput: path.throughput * sample.weight, medium, ..*path };
        let side = self.side_towards(direction);
        let flight = Flight { path, pdf: pdf * side.rarity, normal: side.receiver.normal };
        (rays, flight, self.live & path.throughput.is_lit() & self.agrees(sample.wi, direction))
    }

    /// Where the shading normal and the true one put a direction on the same side. Elsewhere,
    /// light would leak through the surface.
    #[inline(always)]
    fn agrees(&self, wi: Vector<S>, direction: Vector<S>) -> Mask<S> {
        (wi.z * self.normal.dot(direction)).gt(0.0)
    }
}

/// Bends a shading normal just enough that the mirror ray clears the true surface. Otherwise the
/// rim of a smooth mesh would reflect its own inside, and be black.
#[inline(always)]
fn reflecting_outwards<S: Simd>(
    shading_normal: Vector<S>,
    normal: Vector<S>,
    wo: Vector<S>,
) -> Vector<S> {
    let reflected = wo.reflect(shading_normal);
    let lacking = (0.9 * normal.dot(wo)).min(0.02) - reflected.dot(normal);
    let bends = lacking.gt(0.0) | shading_normal.dot(wo).lt(0.0);
    if !bends.any() {
        return shading_normal;
    }
    let bent = (normal.mul_add(lacking.max(0.0), reflected).normalized() + wo).normalized();
    bends.select(bent.dot(normal).gt(0.0).select(bent, normal), shading_normal)
}

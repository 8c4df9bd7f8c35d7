//! A point where paths scatter: its BSDF, and where rays start from it.

use rayshoal_geometry::lanes::Rays;
use rayshoal_materials::{Bsdf, BsdfSample, Incidence, LobeFlags, ShadingNormals, TransportMode};
use rayshoal_math::lanes::{Float, Mask, Simd, UInt, Vector};
use rayshoal_scene::{IorStack, LightContext, LightSample, Objects, PrimitiveId};

use crate::queues::{HitItem, Path, PathFlags, RayItem, Shading};
use crate::terminator::Terminator;

/// Smoothed normals can steer a ray into an orbit of total reflections, which would darken the rim
/// of a glass mesh. From this many bounces on, its true faces let the ray out again.
const FACETED_DEPTH: u32 = 16;

/// The share of its light samples that a translucent surface aims inwards, where lights seldom are.
const INWARDS: f32 = 0.25;

pub(crate) struct Vertex<S: Simd> {
    /// The paths, as they came, and the lanes that hold one.
    pub path: Path<S>,
    pub live: Mask<S>,
    pub bsdf: Bsdf<S>,
    pub position: Vector<S>,
    /// The geometry's normal on the viewer's side, and how far along it rays must start.
    pub normal: Vector<S>,
    ray_offset: Float<S>,
    /// If light samples can come through the surface, the geometry's normal on the outside.
    outside: Option<Vector<S>>,
    /// The medium on the far side.
    beyond: UInt<S>,
    /// In a scene with shading normals.
    primitive: Option<PrimitiveId<S>>,
}

/// A side of a surface, from which to look for lights.
#[derive(Clone, Copy)]
pub(crate) struct Side<S: Simd> {
    pub context: LightContext<S>,
    /// One over the chance that [`Vertex::pick_side`] picks it.
    pub inverse_pdf: Float<S>,
}

impl<S: Simd> Vertex<S> {
    /// For the `live` lanes of hits whose BxDFs are of one `kind`.
    #[inline(always)]
    pub fn new(
        objects: &Objects,
        ior_stack: &mut IorStack,
        Shading { kind, has_normals }: Shading,
        hit: &HitItem<S>,
        live: Mask<S>,
    ) -> Self {
        let (HitItem { path, surface, direction }, materials) = (hit, &objects.materials);
        let (lobes, material, wo) = (kind.lobes(), surface.context.material, -*direction);
        let side = surface.normal.dot(wo);
        let mut incidence = Incidence {
            wo,
            normal: surface.normal.flip_by(side),
            shading: None,
            eta: 1.0.into(),
            mode: TransportMode::Radiance,
        };
        if has_normals {
            let smooth = surface.smooth_normal.flip_by(side);
            let tilted = objects.shading_normal(surface, live).flip_by(side);
            incidence.shading = Some(ShadingNormals { smooth, tilted });
        }
        let mut beyond = path.medium;
        if lobes.intersects(LobeFlags::TRANSMISSION) {
            let (refracts, ior) =
                (live & materials.info(material).refracts(), materials.ior(material));
            (incidence.eta, beyond) =
                ior_stack.across(path.medium, material, ior, side.gt(0.0), refracts);
            if let Some(ShadingNormals { smooth, tilted }) = &mut incidence.shading {
                let is_faceted = refracts & !path.depth().lt(FACETED_DEPTH);
                [*smooth, *tilted] = is_faceted.select([incidence.normal; 2], [*smooth, *tilted]);
            }
        }
        Self {
            path: *path,
            live,
            bsdf: materials.bsdf(kind, &surface.context, &incidence),
            position: surface.position,
            normal: incidence.normal,
            ray_offset: surface.ray_offset,
            outside: lobes.is_translucent().then_some(surface.normal),
            beyond,
            primitive: has_normals.then_some(surface.primitive),
        }
    }

    /// Where a light sample can be of use.
    #[inline(always)]
    pub fn is_non_delta(&self) -> Mask<S> {
        self.live & self.bsdf.lobes().has(LobeFlags::NON_DELTA)
    }

    /// The viewer's side, or either one of a translucent surface.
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

    /// For a translucent surface, the outside where `sign` is positive.
    #[inline(always)]
    fn side(&self, sign: impl FnOnce(Vector<S>) -> Float<S>) -> Side<S> {
        let Some(outside) = self.outside else {
            let (position, normal) = (self.origin(self.normal), self.bsdf.horizon());
            return Side { context: LightContext { position, normal }, inverse_pdf: 1.0.into() };
        };
        let inwards = sign(outside).lt(0.0);
        let normal = inwards.select(-outside, outside);
        let inverse_pdf = inwards.select((1.0 / INWARDS).into(), (1.0 / (1.0 - INWARDS)).into());
        Side { context: LightContext { position: self.origin(normal), normal }, inverse_pdf }
    }

    /// Where rays start that leave on the side of the unit normal `side`.
    #[inline(always)]
    fn origin(&self, side: Vector<S>) -> Vector<S> {
        side.mul_add(self.ray_offset, self.position)
    }

    /// The shadow ray for a light sample, for the `lanes` that trace one.
    #[inline(always)]
    pub fn shadow_ray(
        &self,
        objects: &Objects,
        side: &Side<S>,
        light: &LightSample<S>,
        lanes: Mask<S>,
    ) -> Rays<S> {
        let ray = Rays::new(side.context.position, light.direction, light.distance);
        self.raised(objects, ray, lanes)
    }

    #[inline(always)]
    fn raised(&self, objects: &Objects, rays: Rays<S>, lanes: Mask<S>) -> Rays<S> {
        let Some(primitive) = self.primitive else { return rays };
        let (normal, horizon) = (self.normal, self.bsdf.horizon());
        Terminator { primitive, normal, horizon }.raise(objects, rays, lanes)
    }

    /// The ray along a BSDF sample, and the path on it. Its throughput is left to the integrator.
    #[inline(always)]
    pub fn spawn(&self, objects: &Objects, sample: &BsdfSample<S>) -> (Rays<S>, RayItem<S>) {
        let crosses = sample.lobe.has(LobeFlags::TRANSMISSION);
        let origin = self.origin(crosses.select(-self.normal, self.normal));
        let mut path = self.path;
        path.count_bounce();
        path.medium = crosses.select(self.beyond, path.medium);
        path.set(PathFlags::DELTA, sample.lobe.has(LobeFlags::DELTA));
        let side = self.side_towards(sample.wi);
        let item =
            RayItem { path, pdf: sample.pdf * side.inverse_pdf, normal: side.context.normal };
        let lanes = self.live & sample.lobe.has(LobeFlags::NON_DELTA) & sample.weight.is_lit();
        (self.raised(objects, Rays::new(origin, sample.wi, f32::INFINITY), lanes), item)
    }
}

impl<S: Simd> Side<S> {
    /// Where light from `direction` falls on this side.
    #[inline(always)]
    pub fn faces(&self, direction: Vector<S>) -> Mask<S> {
        self.context.normal.dot(direction).gt(0.0)
    }
}

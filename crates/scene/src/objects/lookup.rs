//! From a hit to the surface and the material there.

use rayshoal_geometry::lanes::{Hits, Rays, Surfaces};
use rayshoal_geometry::{Candidate, World};
use rayshoal_materials::{MaterialContext, MaterialTable};
use rayshoal_math::lanes::{Baseline, Float, Lanewise, Mask, Rgb, Simd, Table, UInt, Vector};
use rayshoal_math::lanewise;

use super::detail::Detail;
use super::meshes::Meshes;

/// No light, or no detail.
pub(super) const NONE: u32 = u32::MAX;

lanewise! {
    /// All that shading needs to know of the place that a ray hit.
    pub struct SurfaceInteraction<S> {
        /// On the surface.
        pub position: Vector<S>,
        /// The geometry's own unit normal, on its front.
        pub normal: Vector<S>,
        /// How far along `normal` a ray must start, to be clear of the surface.
        pub ray_offset: Float<S>,
        /// The material there.
        pub context: MaterialContext<S>,
        /// The interpolated normal of a smooth mesh, on the side of `normal`; or else that.
        pub smooth_normal: Vector<S>,
        /// What it lies on.
        pub primitive: PrimitiveId<S>,
    }

    /// A triangle or a face, and what varies over its object.
    pub struct PrimitiveId<S> {
        pub(super) detail: UInt<S>,
        pub(super) triangle: UInt<S>,
    }

    /// The area light that a hit is on.
    pub struct AreaLightId<S> {
        /// Its object's first light. It is past the last light where there is none.
        pub(crate) first: UInt<S>,
        /// Its place among the object's emissive triangles or faces.
        pub(crate) rank: UInt<S>,
    }

    /// What is known of an instance without looking at its triangles.
    pub(super) struct Row<S> {
        pub material: UInt<S>,
        /// The light of its first emissive triangle or face.
        pub first_light: UInt<S>,
        pub detail: UInt<S>,
    }
}

impl<S: Simd> SurfaceInteraction<S> {
    /// Its last words, which only a scene with [shading normals](Objects::has_shading_normals) needs.
    pub const SHADING_WORDS: usize = Vector::<S>::WORDS + PrimitiveId::<S>::WORDS;
}

/// The objects of a scene.
#[derive(Debug, Default)]
pub struct Objects {
    /// For ray queries.
    pub world: World,
    /// The materials.
    pub materials: MaterialTable,
    /// By instance.
    pub(super) rows: Table<Row<Baseline>>,
    /// For each instance, its place in the description; for the loose triangles, each one's.
    pub(super) origins: Vec<u32>,
    pub(super) loose_origins: Vec<u32>,
    pub(super) details: Vec<Detail>,
    pub(super) has_cutouts: bool,
    pub(super) has_filters: bool,
    pub(super) has_relief: bool,
    pub(super) has_smooth_meshes: bool,
    pub(super) meshes: Meshes,
}

impl Objects {
    /// The surfaces that rays hit, and the area light that each is on.
    #[inline(always)]
    pub fn interactions<S: Simd>(
        &self,
        rays: &Rays<S>,
        hits: &Hits<S>,
    ) -> (SurfaceInteraction<S>, AreaLightId<S>) {
        self.interactions_on(&self.world.surfaces(rays, hits), hits.instance, hits.found())
    }

    /// [`Self::interactions`] for the `live` lanes of surfaces that are already known.
    #[inline(always)]
    pub fn interactions_on<S: Simd>(
        &self,
        surfaces: &Surfaces<S>,
        instance: UInt<S>,
        live: Mask<S>,
    ) -> (SurfaceInteraction<S>, AreaLightId<S>) {
        let row = self.rows.rows(instance);
        let &Surfaces { position, normal, ray_offset, triangle, barycentrics } = surfaces;
        let context = MaterialContext { material: row.material, uv: barycentrics };
        let primitive = PrimitiveId { detail: row.detail, triangle };
        let mut point = SurfaceInteraction {
            position,
            normal,
            smooth_normal: normal,
            ray_offset,
            context,
            primitive,
        };
        let mut rank = triangle;
        let detailed = live & !row.detail.eq(NONE);
        if detailed.any() {
            (point, rank) = self.refine(point, triangle, row.detail, detailed);
        }
        (point, AreaLightId { first: row.first_light, rank })
    }

    #[inline(never)]
    fn refine<S: Simd>(
        &self,
        mut point: SurfaceInteraction<S>,
        mut triangle: UInt<S>,
        details: UInt<S>,
        lanes: Mask<S>,
    ) -> (SurfaceInteraction<S>, UInt<S>) {
        S::enter(
            #[inline(always)]
            || {
                for lane in lanes.lanes() {
                    let (detail, id) = (&self.details[details[lane] as usize], triangle[lane]);
                    let (position, weights) = (
                        point.position.lane(lane),
                        [point.context.uv[0][lane], point.context.uv[1][lane]],
                    );
                    let material = detail.material(id).unwrap_or(point.context.material[lane]);
                    let normal =
                        detail.smooth_normal(id, weights).unwrap_or(point.normal.lane(lane));
                    if detail.is_textured {
                        let own = &self.materials.materials()[material as usize];
                        let uv = detail.texture_coordinates(own, id, weights, position);
                        [point.context.uv[0][lane], point.context.uv[1][lane]] = uv;
                    }
                    point.smooth_normal.set_lane(lane, normal);
                    (point.context.material[lane], triangle[lane]) =
                        (material, detail.light_rank(id));
                }
                point.smooth_normal = on_the_side_of(point.normal, point.smooth_normal);
                (point, triangle)
            },
        )
    }

    /// The radiance that some `lanes` of `surfaces` emit, times their opacity.
    #[inline(never)]
    pub(crate) fn emission_on<S: Simd>(
        &self,
        surfaces: &Surfaces<S>,
        instance: UInt<S>,
        lanes: Mask<S>,
    ) -> Rgb<S> {
        S::enter(
            #[inline(always)]
            || {
                let (at, mut opacity) =
                    (self.interactions_on(surfaces, instance, lanes).0.context, Float::zero());
                for lane in lanes.lanes() {
                    let material = &self.materials.materials()[at.material[lane] as usize];
                    opacity[lane] =
                        material.opacity.at([at.uv[0][lane], at.uv[1][lane]]).mean().min(1.0);
                }
                self.materials.emission(&at) * opacity
            },
        )
    }

    /// Whether any material lets rays pass straight through, so that queries need [`Self::stops`].
    #[inline(always)]
    pub fn has_cutouts(&self) -> bool {
        self.has_cutouts
    }

    /// Whether a surface stops one of `rays`. Where it is partly opaque, a hash of the ray decides.
    pub fn stops<S: Simd>(&self, candidate: &Candidate, rays: &[Rays<S>]) -> bool {
        let instance = candidate.instance.index() as u32;
        let (material, detail) = self.material_of(instance, candidate.triangle);
        let material = &self.materials.materials()[material as usize];
        if !material.has_cutouts() {
            return true;
        }
        let (rays, lane) = (&rays[candidate.ray / S::LANES], candidate.ray % S::LANES);
        let (origin, direction) = (rays.origin.lane(lane), rays.direction.lane(lane));
        let position = origin + direction * candidate.distance;
        let uv = detail.map_or([0.0; 2], |detail| {
            detail.uv(candidate.triangle, candidate.barycentrics, position)
        });
        let words = [origin, direction].map(|v| v.as_array().map(f32::to_bits));
        let surface = [instance, candidate.triangle, candidate.front.into()];
        let hash = words.as_flattened().iter().chain(&surface).fold(0, |hash: u64, &word| {
            // Two rounds, or the front and back of a shape would not decide independently.
            let mix = |x: u64| (x ^ x >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            mix(mix(hash ^ u64::from(word)))
        });
        ((hash >> 40) as f32) < material.opacity.at(uv).mean() * (1 << 24) as f32
    }

    /// Whether any material has a [filter](rayshoal_materials::Phong::filter).
    #[inline(always)]
    pub fn has_filters(&self) -> bool {
        self.has_filters
    }

    /// Whether a surface that a ray has met gives light.
    pub fn is_emissive(&self, candidate: &Candidate) -> bool {
        let (material, _) = self.material_of(candidate.instance.index() as u32, candidate.triangle);
        self.materials.materials()[material as usize].emission().is_some()
    }

    pub(crate) fn set_first_light(&mut self, instance: u32, light: u32) {
        let row = self.rows.row::<Baseline>(instance);
        self.rows.set(instance, Row { first_light: light.into(), ..row });
    }

    pub(crate) fn material_of(&self, instance: u32, triangle: u32) -> (u32, Option<&Detail>) {
        let row = self.rows.row::<Baseline>(instance);
        let detail = self.details.get(row.detail[0] as usize);
        (detail.and_then(|detail| detail.material(triangle)).unwrap_or(row.material[0]), detail)
    }

    /// Whether the model at this address is among the objects.
    pub(crate) fn holds_model(&self, address: usize) -> bool {
        self.meshes.holds(address)
    }

    /// The place in the description of the object that was hit.
    pub fn object_number(&self, instance: u32, triangle: u32) -> u32 {
        self.origins
            .get(instance as usize)
            .copied()
            .unwrap_or_else(|| self.loose_origins[triangle as usize])
    }
}

/// `shading` at unit length, on the side of `normal`. A file's normals may be zero, or face the back.
#[inline(always)]
pub(super) fn on_the_side_of<S: Simd>(normal: Vector<S>, shading: Vector<S>) -> Vector<S> {
    let unit = shading.normalized();
    let cos = unit.dot(normal);
    let differs = (unit - normal).length_squared().gt(1e-10);
    (differs & cos.abs().gt(1e-4)).select(unit.flip_by(cos), normal)
}

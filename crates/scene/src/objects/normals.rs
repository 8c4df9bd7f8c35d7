//! Shading normals, and the curved surface that a smooth mesh stands for.

use rayshoal_geometry::Ray;
use rayshoal_math::lanes::{Mask, Simd, Vector};
use rayshoal_math::{DMat3, Vec3, widen};

use super::detail::{Detail, Surface};
use super::lookup::{NONE, Objects, PrimitiveId, SurfaceInteraction, on_the_side_of};

impl Objects {
    /// The smooth normal, as a normal map or a bump map tilts it.
    #[inline(always)]
    pub fn shading_normal<S: Simd>(&self, at: &SurfaceInteraction<S>, live: Mask<S>) -> Vector<S> {
        if self.has_relief { self.tilted(at, live) } else { at.smooth_normal }
    }

    #[inline(never)]
    fn tilted<S: Simd>(&self, at: &SurfaceInteraction<S>, live: Mask<S>) -> Vector<S> {
        S::enter(
            #[inline(always)]
            || {
                let (mut normal, mut has_relief) = (at.smooth_normal, 0);
                for lane in (live & !at.primitive.detail.eq(NONE)).lanes() {
                    let material = &self.materials.materials()[at.context.material[lane] as usize];
                    let Some(relief) = &material.relief else { continue };
                    let (detail, triangle) = self.detail(&at.primitive, lane);
                    let uv = [at.context.uv[0][lane], at.context.uv[1][lane]];
                    let tangents = detail.tangents(triangle, at.position.lane(lane));
                    normal.set_lane(lane, tilt(normal.lane(lane), tangents, relief.normal(uv)));
                    has_relief |= 1 << lane;
                }
                Mask::from_bits(has_relief).select(on_the_side_of(at.normal, normal), normal)
            },
        )
    }

    /// Whether anything is shaded with a normal other than its geometry's.
    #[inline(always)]
    pub fn has_shading_normals(&self) -> bool {
        self.has_smooth_meshes || self.has_relief
    }

    /// How far the curved surface bulges above some `lanes` of a smooth mesh, along the unit normal
    /// `side`. It stops short of whatever is in the way, so a ray that starts there leaks no light.
    #[inline(never)]
    pub fn bulge<S: Simd>(
        &self,
        primitive: PrimitiveId<S>,
        from: Vector<S>,
        side: Vector<S>,
        lanes: Mask<S>,
    ) -> [f32; 16] {
        let mut heights = [0.0; 16];
        for lane in lanes.lanes() {
            let ((detail, triangle), from, side) =
                (self.detail(&primitive, lane), from.lane(lane), side.lane(lane));
            let height = bulge(detail, triangle, from, side).unwrap_or(0.0);
            if height > 0.0 {
                let hit = self.world.intersect(&Ray::new(from, side).within(0.0..height));
                heights[lane] = hit.map_or(height, |hit| 0.5 * hit.distance);
            }
        }
        heights
    }

    #[inline(always)]
    fn detail<S: Simd>(&self, primitive: &PrimitiveId<S>, lane: usize) -> (&Detail, u32) {
        (&self.details[primitive.detail[lane] as usize], primitive.triangle[lane])
    }
}

/// The blend of a point's depths below the tangent planes at its triangle's corners. After Hanika,
/// "Hacking the Shadow Terminator" (2021).
fn bulge(detail: &Detail, triangle: u32, position: Vec3, side: Vec3) -> Option<f32> {
    let Surface::Mesh { binding, axes, normal_axes: Some(normal_axes), size, translation } =
        &detail.form
    else {
        return None;
    };
    let [axes, normal_axes] = [axes, normal_axes].map(|it| DMat3 { cols: it.map(widen) });
    let offset = widen(*translation) - widen(position);
    let corners = binding.model.corners(triangle).map(|it| axes * it * f64::from(*size) + offset);
    let normals = binding.model.normals.of(triangle)?.map(|it| normal_axes * widen(it));
    let (mut depths, mut areas) = (0.0, 0.0);
    for i in 0..3 {
        let area = corners[(i + 1) % 3].cross(corners[(i + 2) % 3]).mag();
        let depth = corners[i].dot(normals[i].normalized()) * normals[i].dot(widen(side)).signum();
        (depths, areas) = (depths + area * depth.max(0.0), areas + area);
    }
    Some((depths / areas) as f32)
}

/// `tilted`, given in the frame of the directions of rising u and v and `normal`.
fn tilt(normal: Vec3, [along_u, along_v]: [Vec3; 2], tilted: Vec3) -> Vec3 {
    let normal = normal.normalized();
    let tangent = (along_u - normal * normal.dot(along_u)).normalized();
    let bitangent = normal.cross(tangent);
    let result = tangent * tilted.x
        + bitangent * (tilted.y * bitangent.dot(along_v).signum())
        + normal * tilted.z;
    if result.mag_sq().is_finite() { result } else { normal }
}

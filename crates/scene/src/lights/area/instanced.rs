//! Copies of an emissive mesh that share one set of lights, as they share one BVH.
//!
//! The scene's light tree picks a copy. A tree over the mesh, in its own space, picks the triangle.

use rayshoal_math::lanes::{Baseline, Float, Mask, Matrix, Rgb, Simd, Table, UInt, Vector};
use rayshoal_math::{Color, Transform, lanewise};

use super::light::AreaLight;
use super::rows::{ROUNDING, greatest_stretch};
use crate::lights::bounds::LightBounds;
use crate::lights::sample::LightContext;
use crate::lights::tree::LightTree;

lanewise! {
    pub(super) struct Instance<S> {
        /// Of determinant 1 or -1, so that no scale overflows.
        linear: Matrix<S>,
        inverse: Matrix<S>,
        size: Float<S>,
        translation: Vector<S>,
        /// Multiplies the radiance of its mesh's lights.
        tint: Rgb<S>,
        pub least_ray_offset: Float<S>,
        instance: UInt<S>,
        mesh: UInt<S>,
        /// Where its mesh's lights are among the rows.
        first: UInt<S>,
        pub count: UInt<S>,
    }
}

#[derive(Debug, Default)]
pub(super) struct InstancedLights {
    pub instances: Table<Instance<Baseline>>,
    /// In the spaces of their meshes.
    pub rows: Table<AreaLight<Baseline>>,
    meshes: Vec<EmissiveMesh>,
}

#[derive(Debug)]
struct EmissiveMesh {
    first: u32,
    count: u32,
    tree: LightTree,
    bounds: LightBounds,
}

impl InstancedLights {
    /// Takes the bounds of the next mesh's rows.
    pub fn add_mesh(&mut self, bounds: Vec<LightBounds>) {
        let first = self.meshes.last().map_or(0, |it| it.first + it.count);
        let (count, around) = (
            bounds.len() as u32,
            LightBounds::around(&Vec::from_iter(
                (0..).zip(bounds.iter().copied()).filter(|it| it.1.is_sampled()),
            )),
        );
        self.meshes.push(EmissiveMesh {
            first,
            count,
            tree: LightTree::new(bounds),
            bounds: around,
        });
    }

    /// Adds a copy of a mesh, and gives its bounds.
    pub fn add(
        &mut self,
        mesh: usize,
        instance: u32,
        transform: &Transform,
        tint: Color,
    ) -> LightBounds {
        let (EmissiveMesh { first, count, bounds, .. }, size) =
            (&self.meshes[mesh], transform.size());
        let linear = transform.linear * (1.0 / size);
        self.instances.push(Instance {
            linear: linear.into(),
            inverse: linear.inversed().into(),
            size: (size as f32).into(),
            translation: transform.translation.into(),
            tint: tint.into(),
            least_ray_offset: Float::zero(),
            instance: instance.into(),
            mesh: (mesh as u32).into(),
            first: (*first).into(),
            count: (*count).into(),
        });
        let (center, radius) =
            (transform.point(bounds.center), bounds.radius * greatest_stretch(transform));
        let intensity = bounds.intensity * size * size * f64::from(tint.mean());
        if bounds.spread < 1e-6 {
            let normal = linear.inversed().transposed() * bounds.axis;
            let (axis, intensity) = (normal.normalized(), intensity * normal.mag());
            LightBounds { center, radius, axis, spread: 0.0, intensity, ..*bounds }
        } else {
            // From any side, a closed surface shows a quarter of its area.
            LightBounds::ball(center, radius, intensity / 4.0)
        }
    }

    /// One of each copy's lights, and the chance of picking it.
    #[inline(never)]
    pub fn pick<S: Simd>(
        &self,
        copy: UInt<S>,
        lanes: Mask<S>,
        from: LightContext<S>,
        u: Float<S>,
    ) -> (AreaLight<S>, Float<S>) {
        S::enter(
            #[inline(always)]
            || {
                let (copy, mut rank, mut chance) =
                    (self.instances.rows(copy), UInt::from(0), Float::zero());
                let from = copy.to_local(&from);
                self.for_each_mesh(
                    &copy,
                    lanes,
                    #[inline(always)]
                    |tree, lanes| {
                        let pick = tree.pick(&from, u);
                        (rank, chance) =
                            (lanes.select(pick.index, rank), lanes.select(pick.chance, chance));
                    },
                );
                (self.light(&copy, rank), chance)
            },
        )
    }

    /// The light of this `rank` in each copy, and the chance that [`Self::pick`] gives it.
    #[inline(never)]
    pub fn find<S: Simd>(
        &self,
        copy: UInt<S>,
        rank: UInt<S>,
        lanes: Mask<S>,
        from: LightContext<S>,
    ) -> (AreaLight<S>, Float<S>) {
        S::enter(
            #[inline(always)]
            || {
                let (copy, mut chance) = (self.instances.rows(copy), Float::zero());
                let from = copy.to_local(&from);
                self.for_each_mesh(
                    &copy,
                    lanes,
                    #[inline(always)]
                    |tree, lanes| chance = lanes.select(tree.chance(rank, lanes, &from), chance),
                );
                (self.light(&copy, rank), chance)
            },
        )
    }

    /// In render space.
    #[inline(always)]
    pub fn light<S: Simd>(&self, copy: &Instance<S>, rank: UInt<S>) -> AreaLight<S> {
        let own = self.rows.rows(copy.first + rank);
        let [x, y] = [copy.linear * own.axes.x * copy.size, copy.linear * own.axes.y * copy.size];
        // A map of determinant 1 scales areas as it scales their normals.
        let gradient = copy.inverse.transposed_times(own.axes.z);
        let (z, reach) =
            (gradient.normalized(), own.corner.abs() + own.axes.x.abs() + own.axes.y.abs());
        let reach = (copy.linear.abs() * reach).mul_add(copy.size, copy.translation.abs() * 2.0);
        let magnitude = z.abs().dot(reach) + x.length().max(y.length());
        AreaLight {
            radiance: own.radiance * copy.tint,
            corner: (copy.linear * own.corner).mul_add(copy.size, copy.translation),
            axes: Matrix { x, y, z },
            area: own.area * gradient.length() * copy.size * copy.size,
            ray_offset: (magnitude * ROUNDING).max(copy.least_ray_offset),
            instance: copy.instance,
            ..own
        }
    }

    #[inline(always)]
    fn for_each_mesh<S: Simd>(
        &self,
        copy: &Instance<S>,
        mut lanes: Mask<S>,
        mut visit: impl FnMut(&LightTree, Mask<S>),
    ) {
        while let Some(lane) = lanes.lanes().next() {
            let (same, tree) = (
                lanes & copy.mesh.eq(copy.mesh[lane]),
                &self.meshes[copy.mesh[lane] as usize].tree,
            );
            if !tree.is_empty() {
                visit(tree, same);
            }
            lanes = lanes & !same;
        }
    }
}

impl<S: Simd> Instance<S> {
    #[inline(always)]
    fn to_local(self, at: &LightContext<S>) -> LightContext<S> {
        LightContext {
            position: self.inverse * (at.position - self.translation) * (1.0 / self.size),
            normal: self.linear.transposed_times(at.normal).normalized(),
        }
    }
}

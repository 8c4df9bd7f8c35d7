use rayshoal_geometry::lanes::Rays;
use rayshoal_math::lanes::{Float, Simd, Vector};
use rayshoal_math::warp::{self, Square};
use rayshoal_math::{Vec3, narrow};

use crate::description::Camera;

/// A thin lens at the origin.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    forward: Vec3,
    right: Vec3,
    up: Vec3,
    /// Half the picture's height at a distance of 1.
    half_height: f32,
    aspect: Option<f32>,
    radius: f32,
    focus: f32,
}

impl Lens {
    pub(crate) fn new(camera: &Camera) -> Self {
        let view = camera.look_at - camera.eye;
        let (forward, right) = (view.normalized(), camera.right());
        Self {
            forward: narrow(forward),
            right: narrow(right),
            up: narrow(right.cross(forward)),
            half_height: (camera.fov.to_radians() / 2.0).tan() as f32,
            aspect: camera.aspect.map(|aspect| aspect as f32),
            radius: (camera.aperture / 2.0) as f32,
            focus: camera.focus.unwrap_or(view.mag()) as f32,
        }
    }

    /// The rays through points of a picture, given in pixels from its top left corner.
    #[inline(always)]
    pub fn rays<S: Simd>(
        &self,
        [x, y]: [Float<S>; 2],
        [width, height]: [f32; 2],
        u: Square<S>,
    ) -> Rays<S> {
        let half_width = self.half_height * self.aspect.unwrap_or(width / height);
        let across = (x - width / 2.0) * (2.0 * half_width / width);
        let above = (height / 2.0 - y) * (2.0 * self.half_height / height);
        let (right, up) = (Vector::from(self.right), Vector::from(self.up));
        let mut direction = right.mul_add(across, up.mul_add(above, self.forward.into()));
        let mut origin = Vector::splat(0.0);
        if self.radius > 0.0 {
            let [a, b] = warp::disc(u);
            origin = right.mul_add(a, up * b) * self.radius;
            direction = direction - origin * (1.0 / self.focus);
        }
        Rays::new(origin, direction.normalized(), f32::INFINITY)
    }
}

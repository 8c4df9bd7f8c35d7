//! The perspective camera, with a thin lens for depth of field.

use rayshoal_geometry::lanes::Rays;
use rayshoal_math::lanes::{Float, Mask, Simd, Vector};
use rayshoal_math::warp::{self, Square};
use rayshoal_math::{DVec3, Transform, Vec3, narrow};

use crate::check::{At, Checked, LENGTHS, MAX_COORDINATE, direction, point, require, within};

/// A thin-lens camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The centre of the lens.
    pub eye: DVec3,
    /// The point in the middle of the picture.
    pub look_at: DVec3,
    /// Up in the picture. `None` means +y, or -z when the camera looks straight down or up.
    pub up: Option<DVec3>,
    /// The vertical field of view, in degrees.
    pub fov: f64,
    /// The picture's width over its height, in the scene. `None` means that pixels are square.
    pub aspect: Option<f64>,
    /// The diameter of the lens. Above 0 it gives depth of field.
    pub aperture: f64,
    /// The distance that is sharp. `None` means that of `look_at`.
    pub focus: Option<f64>,
}

impl Camera {
    /// A pinhole camera with a vertical field of view of `fov` degrees.
    pub fn new(eye: impl Into<DVec3>, look_at: impl Into<DVec3>, fov: f64) -> Self {
        Self { eye: eye.into(), look_at: look_at.into(), fov, ..Self::default() }
    }

    /// Swings it around `look_at`, by degrees to the right and up. It turns as one rigid body, so
    /// it can pass over the top.
    #[must_use]
    pub fn orbited(self, right: f64, above: f64) -> Self {
        let (back, across) = (self.eye - self.look_at, self.right());
        // A camera with no right is left as it is, for its check to say why.
        if !across.mag().is_finite() {
            return self;
        }
        let pole = self.up.unwrap_or(DVec3::unit_y());
        let turn = Transform::rotate(across, -above).then(Transform::rotate(pole, right));
        let up = Some(turn.vector(back.normalized().cross(across)));
        Self { eye: self.look_at + turn.vector(back), up, ..self }
    }

    /// The unit vector that points right in the picture.
    pub fn right(&self) -> DVec3 {
        let forward = (self.look_at - self.eye).normalized();
        let is_vertical = forward.cross(DVec3::unit_y()).mag() < 1e-9;
        let up = self.up.unwrap_or(if is_vertical { -DVec3::unit_z() } else { DVec3::unit_y() });
        forward.cross(up).normalized()
    }

    /// Finds the first field that cannot be rendered.
    pub fn check(&self) -> Checked {
        point(self.eye).at("eye")?;
        point(self.look_at).at("look_at")?;
        let view = self.look_at - self.eye;
        require(view.mag() >= *LENGTHS.start(), "must differ from the camera's position")
            .at("look_at")?;
        if let Some(up) = self.up {
            direction(up).at("up")?;
            let sine = up.normalized().cross(view.normalized()).mag();
            require(sine > 1e-9, "must not lie along the line of view").at("up")?;
        }
        let open = self.fov >= 1e-12 && self.fov < 180.0;
        require(open, "must be above 0 and below 180 degrees").at("fov")?;
        self.aspect.map_or(Ok(()), |aspect| within(aspect, 1e-5..=1e5)).at("aspect")?;
        within(self.aperture, 0.0..=MAX_COORDINATE).at("aperture")?;
        self.focus.map_or(Ok(()), |focus| within(focus, LENGTHS)).at("focus")
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            eye: DVec3::zero(),
            look_at: DVec3::new(0.0, 0.0, -1.0),
            up: None,
            fov: 60.0,
            aspect: None,
            aperture: 0.0,
            focus: None,
        }
    }
}

/// A [`Camera`] in render space.
#[derive(Clone, Copy, Debug)]
pub struct ThinLens {
    center: Vec3,
    forward: Vec3,
    right: Vec3,
    up: Vec3,
    /// Half the picture's height at a distance of 1.
    half_height: f32,
    aspect: Option<f32>,
    radius: f32,
    focus: f32,
}

/// A way from a point of the scene to the picture.
#[derive(Clone, Copy, Debug)]
pub struct ImportanceSample<S: Simd> {
    /// The point of the lens.
    pub lens: Vector<S>,
    /// Where it lands, in pixels from the top left corner.
    pub pixel: [Float<S>; 2],
    /// Where that is within the picture.
    pub is_in_view: Mask<S>,
    /// What that pixel gains, for each unit of intensity that the point sends to the lens.
    pub weight: Float<S>,
}

impl ThinLens {
    pub(crate) fn new(camera: &Camera, origin: DVec3) -> Self {
        let view = camera.look_at - camera.eye;
        let (forward, right) = (view.normalized(), camera.right());
        Self {
            center: narrow(camera.eye - origin),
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
    pub fn rays<S: Simd>(&self, [x, y]: [Float<S>; 2], size: [f32; 2], u: Square<S>) -> Rays<S> {
        let [pixel_width, pixel_height] = self.pixel_size(size);
        let across = (x - size[0] / 2.0) * pixel_width;
        let above = (size[1] / 2.0 - y) * pixel_height;
        let (right, up) = (Vector::from(self.right), Vector::from(self.up));
        let mut direction = right.mul_add(across, up.mul_add(above, self.forward.into()));
        let mut origin = self.center.into();
        if self.radius > 0.0 {
            let offset = self.lens_offset(u);
            origin += offset;
            direction = direction - offset * (1.0 / self.focus);
        }
        Rays::new(origin, direction.normalized(), f32::INFINITY)
    }

    /// The reverse of [`Self::rays`], for paths that start at a light.
    #[inline(always)]
    pub fn sample_importance<S: Simd>(
        &self,
        point: Vector<S>,
        size: [f32; 2],
        u: Square<S>,
    ) -> ImportanceSample<S> {
        let ([pixel_width, pixel_height], offset) = (self.pixel_size(size), self.lens_offset(u));
        let lens = offset + Vector::from(self.center);
        let depth = (point - lens).dot(self.forward.into());
        let on_picture = (point - lens) / depth + offset / self.focus;
        let x = size[0] / 2.0 + on_picture.dot(self.right.into()) / pixel_width;
        let y = size[1] / 2.0 - on_picture.dot(self.up.into()) / pixel_height;
        ImportanceSample {
            lens,
            pixel: [x, y],
            is_in_view: depth.gt(0.0) & x.ge(0.0) & x.lt(size[0]) & y.ge(0.0) & y.lt(size[1]),
            // A pixel spans a solid angle of its area times cos^3, and light fades by distance^2.
            weight: (point - lens).length()
                / (depth.squared() * depth * pixel_width * pixel_height),
        }
    }

    /// At a distance of 1.
    #[inline(always)]
    fn pixel_size(&self, [width, height]: [f32; 2]) -> [f32; 2] {
        let half_width = self.half_height * self.aspect.unwrap_or(width / height);
        [2.0 * half_width / width, 2.0 * self.half_height / height]
    }

    #[inline(always)]
    fn lens_offset<S: Simd>(&self, u: Square<S>) -> Vector<S> {
        let [a, b] = warp::disc(u);
        Vector::from(self.right).mul_add(a, Vector::from(self.up) * b) * self.radius
    }
}

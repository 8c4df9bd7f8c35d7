//! What flags do to a scene.

use anyhow::{Result, ensure};
use rayshoal::film::ViewTransform;
use rayshoal::scene::description::{Camera, Description, ImageSettings, Integrator, Roulette};

use crate::flags::{CameraFlags, IntegratorFlags, IntegratorName, SceneFlags, ViewTransformFlags};

fn replace<T>(value: &mut T, flag: Option<T>) {
    if let Some(flag) = flag {
        *value = flag;
    }
}

impl SceneFlags {
    pub(super) fn change(&self, scene: &mut Description) -> Result<()> {
        let is_path = |integrator| matches!(integrator, Integrator::Path(_));
        let was_path = is_path(scene.integrator);
        self.camera.change(&mut scene.camera);
        self.integrator.change(&mut scene.integrator)?;
        let image = &mut scene.image;
        if scene.integrator.renders_data() {
            image.look = ViewTransform::RAW;
        }
        // The one sample that serves the others would leave a path tracer all noise.
        if is_path(scene.integrator) && !was_path {
            image.samples = image.samples.max(ImageSettings::default().samples);
        }
        self.look.change(&mut image.look);
        replace(&mut image.samples, self.samples);
        replace(&mut image.sampler, self.integrator.sampler);
        [image.width, image.height] = self.size.unwrap_or([image.width, image.height]);
        image.transparent |= self.transparent;
        Ok(())
    }
}

impl CameraFlags {
    fn change(&self, camera: &mut Camera) {
        replace(&mut camera.eye, self.eye);
        replace(&mut camera.look_at, self.look_at);
        replace(&mut camera.fov, self.fov);
        replace(&mut camera.aperture, self.aperture);
        camera.focus = self.focus.or(camera.focus);
        if let Some([right, above]) = self.orbit {
            *camera = camera.orbited(right, above);
        }
        if let Some(zoom) = self.zoom {
            camera.eye = camera.look_at + (camera.eye - camera.look_at) / zoom;
        }
    }
}

impl IntegratorFlags {
    fn change(&self, integrator: &mut Integrator) -> Result<()> {
        // A scene that has the chosen integrator already keeps its options.
        *integrator = match (self.integrator, *integrator) {
            (None, own)
            | (Some(IntegratorName::Path), own @ Integrator::Path(_))
            | (Some(IntegratorName::Whitted), own @ Integrator::Whitted(_)) => own,
            (Some(IntegratorName::Path), _) => Integrator::Path(Default::default()),
            (Some(IntegratorName::Whitted), _) => Integrator::Whitted(Default::default()),
            (Some(IntegratorName::Normals), _) => Integrator::Normals,
            (Some(IntegratorName::Steps), _) => Integrator::Steps,
        };
        if let Integrator::Path(options) = integrator {
            replace(&mut options.light_sampling, self.light_sampling);
            replace(&mut options.roulette, self.mean_bounces.map(Roulette::MeanBounces));
            options.max_bounces = self.max_bounces.or(options.max_bounces);
        } else {
            ensure!(
                (self.light_sampling, self.mean_bounces, self.max_bounces) == (None, None, None),
                "--light-sampling, --max-bounces and --mean-bounces need `--integrator path`"
            );
        }
        if let Integrator::Whitted(options) = integrator {
            replace(&mut options.depth, self.depth);
            replace(&mut options.ambient, self.ambient);
            replace(&mut options.gather, self.gather);
        } else {
            ensure!(
                (self.depth, self.ambient, self.gather) == (None, None, None),
                "--depth, --ambient and --gather need `--integrator whitted`"
            );
        }
        Ok(())
    }
}

impl ViewTransformFlags {
    pub fn change(&self, look: &mut ViewTransform) {
        replace(&mut look.exposure, self.exposure);
        replace(&mut look.tonemap, self.tonemap);
        replace(&mut look.gamma, self.gamma);
    }
}

//! Paths that start at the lights, and are joined to the camera, give the path tracer's picture.

use rayshoal_geometry::lanes::{Rays, Tracer};
use rayshoal_materials::bxdf::BxdfKind;
use rayshoal_materials::{Incidence, TransportMode};
use rayshoal_math::lanes::{Baseline, Float, Queue};
use rayshoal_math::{Color, Random, Vec3};
use rayshoal_scene::Scene;

use crate::check::render_with;
use crate::setup::*;

const SIDE: u32 = 2;
const BLOCKS: u32 = 1 << 18;

/// Direct light on diffuse surfaces, which nothing may hide from the camera.
fn light_traced(scene: &Scene) -> Vec<Color> {
    let (objects, mut random) = (scene.objects(), Random::new(1));
    let emitter = scene.lights().emission_sampler(Vec3::new(0.0, -1.0, -0.5), 2.5).unwrap();
    let (mut tracer, mut queue, mut hits) =
        (Tracer::new(&objects.world), Queue::default(), Vec::new());
    let mut sums = vec![[0.0; 3]; (SIDE * SIDE) as usize];
    for _ in 0..BLOCKS {
        let mut number = || Float::<Baseline>::from_fn(|_| random.between(1e-7, 1.0));
        let light = emitter.sample(objects, number(), [[number(), number()], [number(), number()]]);
        let rays = Rays::new(light.origin, light.direction, f32::INFINITY);
        queue.clear();
        queue.push(true.into(), &rays);
        tracer.intersect(&queue, None, &mut hits);
        let ((surface, _), wo) = (objects.interactions(&rays, &hits[0]), -light.direction);
        let normal = surface.normal.flip_by(surface.normal.dot(wo));
        let mode = TransportMode::Importance;
        let incidence = Incidence { wo, normal, shading: None, eta: 1.0.into(), mode };
        let bsdf = objects.materials.bsdf(BxdfKind::Diffuse, &surface.context, &incidence);
        let camera = scene.lens().sample_importance(
            surface.position,
            [SIDE as f32; 2],
            [number(), number()],
        );
        let added = light.weight
            * bsdf.eval((camera.lens - surface.position).normalized()).value
            * camera.weight;
        let is_diffuse = objects.materials.info(surface.context.material).is(BxdfKind::Diffuse);
        for lane in (hits[0].found() & is_diffuse & camera.is_in_view).lanes() {
            let [x, y] = camera.pixel.map(|it| it[lane] as u32);
            let sum = &mut sums[(y * SIDE + x) as usize];
            *sum =
                std::array::from_fn(|i| sum[i] + f64::from(<[f32; 3]>::from(added.lane(lane))[i]));
        }
    }
    sums.into_iter().map(|sum| sum.map(|it| (it / f64::from(4 * BLOCKS)) as f32).into()).collect()
}

#[test]
fn every_light_and_the_lens_agree_with_camera_paths() {
    let floor = || {
        Setup::seen([0.0, 1.0, 0.5], [0.0; 3], 60.0)
            .with(SQUARE, GREY)
            .side(SIDE)
            .samples(1 << 16)
            .integrator("Path(max_bounces: 1)")
    };
    let above =
        "Scale(0.5, 0.2, 0.3), Rotate(axis: (0, 0, 1), degrees: 20), Translate(0.5, 1.5, 0)";
    let checker =
        "Emissive(radiance: Checker(colors: (0.2, (3, 2, 1)), scale: 2), one_sided: true)";
    let point = "Point(position: (0.5, 1, 0), intensity: (1, 2, 3))";
    let copies = (0..40).fold(floor(), |setup, copy| {
        let [x, z] = [copy % 8, copy / 8].map(|it| f64::from(it) / 8.0);
        setup.with_moved(
            SQUARE_MESH,
            LAMP,
            &format!("Scale(0.05, 1, -0.03), Translate({x}, 1.5, {z})"),
        )
    });
    for setup in [
        copies,
        floor().light(point),
        floor().light("Sun(direction: (1, -2, 0), irradiance: 1)"),
        floor().light("Sun(direction: (1, -2, 0), irradiance: 1, degrees: 60)"),
        floor().sky("Gradient(horizon: 0.2, zenith: (1, 2, 3))"),
        floor().sky(r#"Map(file: "spot.exr")"#),
        floor().with_moved(BALL, "Emissive(radiance: 1, one_sided: true)", above),
        floor().with_moved(CUBE, LAMP, above),
        floor().with_moved(SQUARE_MESH, checker, above),
        floor().with_moved(SQUARE, LAMP, above).light(point).sky("Color(0.02, 0.02, 0.02)"),
    ] {
        let mut scene = setup.build();
        let mut camera = scene.camera();
        (camera.aperture, camera.focus) = (0.3, Some(0.7));
        scene.set_camera(camera).unwrap();
        let expected = render_with(&scene, |it| it);
        for (found, [r, g, b, _]) in light_traced(&scene).into_iter().zip(expected.pixels) {
            let fits =
                [found.r / r, found.g / g, found.b / b].iter().all(|it| (it - 1.0).abs() < 0.05);
            assert!(fits, "{found:?} is not {:?}, in\n{setup}", [r, g, b]);
        }
    }
}

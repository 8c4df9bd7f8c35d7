//! A scene that is changed gives the picture of one that was built that way.

use rayshoal::materials::{Glass, Substance};
use rayshoal::math::Transform;
use rayshoal::scene::description::{Camera, Description, Light, Shape, Sky};
use rayshoal::scene::{BuildError, Scene};

use crate::{assert_alike, grey, render, square, still_life};

/// Moves the camera, and says whether the objects stayed where they were in memory.
#[track_caller]
fn moves_in_place(description: &Description, camera: Camera) -> bool {
    let before = Scene::new(description).unwrap();
    let (mut scene, mut fresh) = (before.clone(), description.clone());
    scene.set_camera(camera).unwrap();
    fresh.camera = camera;
    assert_alike(&render(&scene), &render(&Scene::new(&fresh).unwrap()));
    assert_eq!((scene.camera(), before.camera()), (camera, description.camera));
    std::ptr::eq(scene.objects(), before.objects())
}

#[test]
fn a_camera_moves_without_rebuilding() {
    let description = still_life();
    let mut blurred = Camera::new([2.0, 0.5, 1.0], [0.0; 3], 60.0);
    blurred.aperture = 0.2;
    for camera in [description.camera.orbited(70.0, 20.0), blurred] {
        assert!(moves_in_place(&description, camera));
    }
}

#[test]
fn a_camera_can_move_into_glass_and_out() {
    let glass = Shape::sphere([1.0, 1.0, 1.0], 0.5).made_of(Substance::Glass(Glass::default()));
    let mut description =
        still_life().with(glass.clone()).with(glass.transformed(Transform::scale([1.1; 3])));
    let (outside, inside) = (description.camera, Camera::new([1.0; 3], [0.0; 3], 60.0));
    assert!(moves_in_place(&description, inside));
    description.camera = inside;
    assert!(moves_in_place(&description, outside));
}

#[test]
fn a_camera_that_comes_from_afar_loses_no_precision() {
    let mut description = still_life();
    let near = std::mem::replace(&mut description.camera, Camera::new([3e6; 3], [0.0; 3], 40.0));
    assert!(!moves_in_place(&description, near));

    // From the first place, these triangles are not vast.
    let ground = square().made_of(grey()).transformed(Transform::scale([1e4; 3]));
    let mut description = Description::new(Camera::new([0.0, 200.0, 1.0], [0.0; 3], 40.0))
        .with(ground)
        .with_light(Light::point([0.0, 0.5, 0.0], 1.0));
    description.image = still_life().image;
    assert!(!moves_in_place(&description, Camera::new([0.0, 2.0, 1.0], [0.0; 3], 40.0)));
}

#[test]
fn objects_lights_and_the_sky_can_be_changed() {
    let (mut description, mut scene) = (still_life(), Scene::new(&still_life()).unwrap());
    for object in 0..description.objects.len() {
        let transform =
            Transform::rotate([0.0, 1.0, 0.0], 30.0).then(Transform::translate([0.2, 0.1, 0.0]));
        description.objects[object].transform = transform;
        scene.set_transform(object, transform).unwrap();
        assert!(render(&scene) == render(&Scene::new(&description).unwrap()));
    }
    let change = |description: &mut Description| {
        description.sky = Sky::Color(0.3.into());
        description.lights[0] = Light::sun([0.0, -1.0, -1.0], 2.0);
        description.objects[1].material = description.objects[3].material.clone();
        description.objects.push(square().made_of(grey()));
    };
    change(&mut description);
    scene.edit(change).unwrap();
    assert!(render(&scene) == render(&Scene::new(&description).unwrap()));
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut scene = Scene::new(&still_life()).unwrap();
    let before = render(&scene);
    for (result, words) in [
        (scene.set_camera(Camera::new([0.0; 3], [0.0; 3], 40.0)), "camera.look_at: must differ"),
        (scene.set_transform(0, Transform::scale([0.0; 3])), "objects[0].transform: flattens"),
        (scene.set_transform(4, Transform::IDENTITY), "objects[4]: there are only 4"),
    ] {
        assert!(
            matches!(&result, Err(BuildError::Flaw(flaw)) if flaw.to_string().starts_with(words)),
            "{result:?}"
        );
    }
    assert!(render(&scene) == before);
}

//! Passes, cancelling, AOVs and checkpoints.

use std::ops::ControlFlow::Continue;

use rayshoal::scene::Scene;
use rayshoal::{Error, Session, SessionOptions, Status};

use crate::{assert_alike, render, still_life};

fn named(scene: &Scene, name: &str) -> Session {
    let mut options = SessionOptions::default();
    options.source.add("scene", name);
    Session::with_options(scene, options).unwrap()
}

#[test]
fn passes_double_on_a_thread_that_outlives_the_scene() {
    let scene = Scene::new(&still_life()).unwrap();
    let (expected, mut session) = (render(&scene), Session::new(&scene).unwrap());
    drop(scene);
    let renders = std::thread::spawn(move || {
        let passes = [(); 7].map(|()| (session.pass() == Status::Finished, session.samples()));
        (passes, session)
    });
    let (passes, session) = renders.join().unwrap();
    let [no, yes] = [false, true];
    assert_eq!(passes, [(no, 1), (no, 2), (no, 4), (no, 8), (no, 16), (yes, 20), (yes, 20)]);
    assert_eq!(session.statistics().paths, 40 * 24 * 20);
    assert_alike(&session.image(), &expected);
}

#[test]
fn a_cancelled_render_goes_on_and_loses_nothing() {
    let scene = Scene::new(&still_life()).unwrap();
    let mut session = Session::new(&scene).unwrap();
    let canceller = session.canceller();
    canceller.cancel();
    assert_eq!((session.run(), session.statistics().paths), (Status::Cancelled, 0));
    let cancel = |_| {
        canceller.cancel();
        Continue(())
    };
    assert_eq!(session.render_until(8, cancel), Status::Cancelled);
    assert!(session.statistics().paths > 0);
    assert_eq!(session.run(), Status::Finished);
    assert_alike(&session.image(), &render(&scene));
}

#[test]
fn an_unlimited_render_ends_when_another_thread_cancels_it() {
    let mut options = SessionOptions::default();
    options.unlimited = true;
    let mut session = Session::with_options(&Scene::new(&still_life()).unwrap(), options).unwrap();
    assert_eq!(session.render_until(32, |_| Continue(())), Status::Unfinished);
    let canceller = session.canceller();
    let renders = std::thread::spawn(move || session.run());
    canceller.cancel();
    assert_eq!(renders.join().unwrap(), Status::Cancelled);
}

#[test]
fn samples_stay_only_while_they_belong_to_the_picture() {
    let mut scene = Scene::new(&still_life()).unwrap();
    let mut session = Session::new(&scene).unwrap();
    session.run();
    (scene.image.samples, scene.image.look.exposure) = (24, 1.0);
    session.set_image(scene.image).unwrap();
    assert_eq!((session.samples(), session.goal()), (20, 24));

    let mut restarts = |change: &dyn Fn(&mut Scene, &mut Session) -> Result<(), Error>| {
        session.render_aovs(|_| Continue(())).unwrap();
        change(&mut scene, &mut session).unwrap();
        assert!(session.render().film.total_samples() == 0 && session.render().aovs.is_none());
        session.run();
        assert_alike(&session.image(), &render(&scene));
    };
    restarts(&|scene, session| {
        scene.set_camera(scene.camera().orbited(40.0, 0.0))?;
        session.set_camera(scene.camera())
    });
    restarts(&|scene, session| {
        scene.image.width = 17;
        session.set_image(scene.image)
    });
    restarts(&|scene, session| {
        scene.edit(|it| it.lights.clear())?;
        session.set_scene(scene)
    });

    scene.image.width = 0;
    assert!(matches!(session.set_image(scene.image), Err(Error::Scene(_))));
    assert!(matches!(Session::new(&scene), Err(Error::Scene(_))));
    assert_eq!(session.samples(), 24);
}

#[test]
fn aovs_show_the_first_hit() {
    let mut session = Session::new(&Scene::new(&still_life()).unwrap()).unwrap();
    session.canceller().cancel();
    assert!(matches!(session.render_aovs(|_| Continue(())), Err(Error::Cancelled)));
    let aovs = session.render_aovs(|_| Continue(())).unwrap();
    // The floor, in front of the ball.
    assert_eq!(aovs.albedo.pixel(20, 16)[..3], [0.5; 3]);
    assert_eq!(aovs.normal.pixel(20, 16)[..3], [0.0, 1.0, 0.0]);
    let below = (2.0_f32 / 3.0).atan() + (4.5 / 12.0 * 20_f32.to_radians().tan()).atan();
    assert!((aovs.depth.pixel(20, 16)[0] - 2.0 / below.sin()).abs() < 1e-3);
}

#[test]
fn a_checkpoint_resumes_its_own_picture_and_no_other() {
    let (folder, scene) = (tempfile::tempdir().unwrap(), Scene::new(&still_life()).unwrap());
    let (path, mut first) = (folder.path().join("a.exr"), named(&scene, "a"));
    first.render_until(5, |_| Continue(()));
    first.save_checkpoint(&path).unwrap();

    let mut second = named(&scene, "a");
    second.pass();
    second.resume(&path).unwrap();
    assert_eq!((second.samples(), second.run()), (5, Status::Finished));
    assert_alike(&second.image(), &render(&scene));

    let (mut rolled, mut camera) = (named(&scene, "a"), scene.camera());
    camera.up = Some([1.0, 1.0, 0.0].into());
    rolled.set_camera(camera).unwrap();
    for mut other in [named(&scene, "b"), rolled] {
        assert!(matches!(other.resume(&path), Err(Error::ForeignCheckpoint { .. })));
    }
    let cut = std::fs::read(&path).unwrap();
    std::fs::write(&path, &cut[..cut.len() - 100]).unwrap();
    assert!(matches!(second.resume(&path), Err(Error::File(_))));
    assert_eq!(second.samples(), 20);
    second.set_scene(&scene).unwrap();
    assert!(matches!(second.resume(&path), Err(Error::UnknownSource { .. })));
}

#[test]
fn a_scene_that_is_saved_after_it_was_read_is_another_scene() {
    let folder = tempfile::tempdir().unwrap();
    let (path, checkpoint) = (folder.path().join("a.ron"), folder.path().join("a.exr"));
    let read = |sky: &str| {
        let image = "image: (width: 2, height: 2)";
        std::fs::write(&path, format!("Scene({image}, sky: Color({sky}), objects: [])")).unwrap();
        rayshoal::formats::load(&path).unwrap()
    };
    // Each fingerprint is taken while the file says red.
    let [blue, mut red] = [read("0, 0, 1"), read("1, 0, 0")].map(|loaded| {
        let mut options = SessionOptions::default();
        options.source = loaded.fingerprint();
        Session::with_options(&Scene::new(&loaded.description).unwrap(), options).unwrap()
    });
    blue.save_checkpoint(&checkpoint).unwrap();
    let Err(Error::ForeignCheckpoint { mismatches, .. }) = red.resume(&checkpoint) else {
        panic!("red and blue were blended")
    };
    assert_eq!(Vec::from_iter(mismatches.iter().map(|it| &it.name)), ["the scene file's contents"]);
}

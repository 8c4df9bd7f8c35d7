//! Renders as a viewer does: pass by pass, while another thread moves the camera.
//!
//! It reads the scene that its argument names, and writes `progressive-N.png` for each view.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use rayshoal::scene::Scene;
use rayshoal::{Session, Status, formats};

fn main() -> Result<(), rayshoal::Error> {
    let path = std::env::args().nth(1).unwrap_or("scenes/7c-rough-metal.ron".into());
    let loaded = formats::load(path)?;
    loaded.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let scene = Scene::new(&loaded.description)?;
    let mut session = Session::new(&scene)?;

    // This thread stands for the user, who drags the camera once a second.
    let (sender, cameras) = mpsc::channel();
    let canceller = session.canceller();
    thread::spawn(move || {
        for degrees in [10.0, 20.0, 30.0] {
            thread::sleep(Duration::from_secs(1));
            canceller.cancel();
            _ = sender.send(scene.camera().orbited(degrees, 0.0));
        }
    });

    for view in 0.. {
        while session.pass() == Status::Unfinished {
            // A viewer would draw `session.image()` here.
        }
        println!("view {view}: {} spp", session.samples());
        session.save(format!("progressive-{view}.png"))?;

        let Ok(camera) = cameras.recv() else { break };
        let started = Instant::now();
        session.set_camera(camera)?;
        println!("the camera moved in {:.0?}", started.elapsed());
    }
    Ok(())
}

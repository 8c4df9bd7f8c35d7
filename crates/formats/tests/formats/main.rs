//! The readers, given files as people write them.

mod docs;
mod framing;
mod mtl;
mod mutations;
mod obj;
mod picture_formats;
mod pictures;
mod pov;
mod ron;
mod smoothing;
mod text;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use rayshoal_film::{Image, ViewTransform};
use rayshoal_formats::{Error, Loaded};
use rayshoal_math::DVec3;
use rayshoal_scene::description::{Model, Object, Shape};

const SAMPLES: [(&str, &str); 4] = [
    ("scene.ron", include_str!("samples/scene.ron")),
    ("model.obj", include_str!("samples/model.obj")),
    ("model.mtl", include_str!("samples/model.mtl")),
    ("scene.pov", include_str!("samples/scene.pov")),
];

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

/// A temporary folder that starts with the samples in it.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in SAMPLES {
            folder.write(name, text);
        }
        folder.picture("wood.png", [0.5, 0.25, 0.1, 1.0]);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Writes a PNG of one pixel, whatever its name says.
    fn picture(&self, name: &str, pixel: [f32; 4]) {
        let image = Image { width: 1, height: 1, pixels: vec![pixel] };
        image.save(&self.path("draft.png"), ViewTransform::default(), true).unwrap();
        self.write(name, fs::read(self.path("draft.png")).unwrap());
    }

    /// Writes a PNG of one row.
    fn levels(&self, name: &str, texels: &[[u8; 4]]) {
        let (bytes, width) = (texels.as_flattened(), texels.len() as u32);
        image::save_buffer(self.path(name), bytes, width, 1, image::ColorType::Rgba8).unwrap();
    }

    fn load(&self, name: &str) -> Loaded {
        rayshoal_formats::load(self.path(name)).unwrap_or_else(|error| panic!("{error}"))
    }

    fn try_text(&self, name: &str, text: impl AsRef<[u8]>) -> Result<Loaded, Error> {
        self.write(name, text);
        rayshoal_formats::load(self.path(name))
    }

    fn load_text(&self, name: &str, text: impl AsRef<[u8]>) -> Loaded {
        self.write(name, text);
        self.load(name)
    }

    /// Asserts that `text` is refused for `cause`, at the place that a `§` in it marks.
    #[track_caller]
    fn assert_refused(&self, name: &str, text: &str, cause: &str) {
        let before = text.split_once('§').expect("a mark").0;
        let line = before.split('\n').count();
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        let message = self.try_text(name, text.replace('§', "")).expect_err(text).to_string();
        let first = message.lines().next().unwrap();
        let placed = first.contains(&format!("{name}:{line}:{column}: "));
        assert!(placed && first.contains(cause), "{text}\n{message}");
    }
}

fn warnings(loaded: &Loaded) -> Vec<String> {
    loaded.warnings.iter().map(ToString::to_string).collect()
}

fn model_of(object: &Object) -> Arc<Model> {
    match &object.shape {
        Shape::Mesh(mesh) => mesh.model.clone(),
        shape => panic!("{shape:?} is no mesh"),
    }
}

#[track_caller]
fn assert_near(actual: impl Into<DVec3>, expected: [f64; 3]) {
    let actual = actual.into();
    assert!((actual - expected.into()).mag() < 1e-5, "{actual:?} is not {expected:?}");
}

/// Compares values that have no `PartialEq`.
#[track_caller]
fn assert_same<T: std::fmt::Debug>(actual: &T, expected: &T) {
    assert_eq!(format!("{actual:?}"), format!("{expected:?}"));
}

/// A type that may grow has no literal outside its crate.
fn default_but<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    change(&mut value);
    value
}

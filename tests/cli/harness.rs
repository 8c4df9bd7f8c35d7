//! Running the command, and looking at what it leaves.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use rayshoal::film::Image;
use rayshoal::formats::{load_bitmap, load_image};
use rayshoal::materials::Texels;
use serde_json::Value;
use tempfile::TempDir;

/// The path of the command, or of the script that `cargo xtask portability` runs it through.
pub const RAYSHOAL: &str = match option_env!("EMULATED_RAYSHOAL") {
    Some(script) => script,
    None => env!("CARGO_BIN_EXE_rayshoal"),
};

/// Noisy, with tiles of several sizes. The sphere is in the middle, and the top row is sky.
pub const SCENE: &str = r#"Scene(
    camera: (eye: (0, 1, 5), look_at: (0, 1, 0), fov: 40),
    image: (width: 41, height: 25, samples: 16),
    sky: Color(0.25, 0.25, 0.25),
    materials: { "red": Diffuse(albedo: (0.8, 0.2, 0.1)), "lamp": Emissive(radiance: 20) },
    objects: [
        (shape: Sphere(center: (0, 1, 0), radius: 1), material: "red"),
        (shape: Plane(point: (0, 0, 0), normal: (0, 1, 0)), material: "red"),
        (shape: Sphere(center: (3, 5, 3), radius: 1), material: "lamp"),
    ],
)"#;

/// How many pixels [`SCENE`] has.
pub const PIXELS: u64 = 41 * 25;
/// The index of the one in its middle.
pub const MIDDLE: usize = 12 * 41 + 20;

/// A textured square that faces +z.
const MODEL: &str = "mtllib model.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\n\
                     f 1/1 2/1 3/1 4/1\n";

/// A temporary folder that holds `scene.ron`, and `model.obj` with `model.mtl` and `wood.png`.
pub struct Folder(TempDir);

/// What a command printed.
pub struct Said {
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("scene.ron", SCENE);
        folder.write("model.obj", MODEL);
        folder.write("model.mtl", "newmtl wood\nmap_Kd wood.png\n");
        folder.paint("wood.png", [0.5, 0.3, 0.1]);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Writes a picture of one colour.
    pub fn paint(&self, name: &str, [r, g, b]: [f32; 3]) {
        let image = Image { width: 4, height: 2, pixels: vec![[r, g, b, 1.0]; 8] };
        image.save(&self.path(name), Default::default(), false).unwrap();
    }

    pub fn image(&self, name: &str) -> Image {
        load_image(&self.path(name)).unwrap()
    }

    /// A PNG's stored values.
    pub fn levels(&self, name: &str) -> Vec<[u8; 4]> {
        match load_bitmap(&self.path(name)).unwrap().texels {
            Texels::Bytes(levels) => levels,
            _ => panic!("{name} is no PNG"),
        }
    }

    /// Any program, to be run here.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
        for name in ["DISPLAY", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        // Where samples are rescued to.
        command.env("HOME", self.path("home")).env("TMPDIR", self.path("tmp"));
        command
    }

    /// The command, which a shell starts after some `setup` of its own.
    #[cfg(unix)]
    pub fn command_after(&self, setup: &str, line: &str) -> Command {
        let mut shell = self.program("sh");
        shell.args(["-c", &format!(r#"{setup}; exec "$0" "$@""#), RAYSHOAL]);
        shell.args(line.split_whitespace());
        shell
    }

    /// The command, with the words of `line`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(RAYSHOAL);
        command.args(line.split_whitespace());
        command
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Said {
        exits(0, &mut self.command(line))
    }

    /// The command must fail with `code`, and give these `words` as the reason.
    #[track_caller]
    pub fn refuses(&self, code: i32, line: &str, words: &str) {
        assert_has(&exits(code, &mut self.command(line)).err, words);
    }

    /// The picture that `rayshoal render` makes with these words.
    #[track_caller]
    pub fn render(&self, words: &str) -> Image {
        self.ok(&format!("render {words} -o rendered.exr"));
        self.image("rendered.exr")
    }
}

impl Said {
    pub fn stats(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

#[track_caller]
pub fn exits(code: i32, command: &mut Command) -> Said {
    let output = command.output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let said = Said { out: text(&output.stdout), err: text(&output.stderr) };
    assert_eq!(output.status.code(), Some(code), "{command:?}\n{}", said.err);
    said
}

#[track_caller]
pub fn assert_has(text: &str, words: &str) {
    assert!(text.contains(words), "no `{words}` in:\n{text}");
}

/// Equal but for the rounding of `f32`.
#[track_caller]
pub fn assert_same(a: &Image, b: &Image) {
    assert_eq!((a.width, a.height), (b.width, b.height));
    for (a, b) in a.pixels.as_flattened().iter().zip(b.pixels.as_flattened()) {
        assert!((a - b).abs() <= 4.0 * f32::EPSILON * b.abs(), "{a} is not {b}");
    }
}

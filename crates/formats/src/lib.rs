//! The readers of scenes, meshes and pictures for rayshoal. A format only makes a description.
//!
//! ```
//! let text = r#"Scene(
//!     materials: { "lamp": Emissive(radiance: 1) },
//!     objects: [(shape: Sphere(center: (0, 0, -3), radius: 1), material: "lamp")],
//! )"#;
//! let loaded = rayshoal_formats::parse_ron(text, "example.ron".as_ref())?;
//! assert_eq!(loaded.description.objects.len(), 1);
//! # Ok::<(), rayshoal_formats::Error>(())
//! ```

mod assets;
mod error;
mod framing;
mod load;
mod loaded;
mod mesh;
mod needs;
mod obj;
mod options;
mod picture;
mod pov;
mod proxy;
mod ron;
mod smoothing;
mod source;
mod warning;

pub use error::Error;
pub use framing::starter_scene;
pub use load::{Format, load, load_model, load_with, parse_ron};
pub use loaded::{InputFile, Loaded};
pub use mesh::MeshFormat;
pub use options::{Options, Up};
pub use picture::{decode_bitmap, load_bitmap, load_image};
pub use warning::Warning;

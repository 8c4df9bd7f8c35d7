//! The examples in the manual.

use std::path::Path;

use crate::{Folder, warnings};

#[test]
fn every_example_loads_without_a_warning() {
    let folder = Folder::new();
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    for (page, language) in [("scene-format.md", "ron"), ("models.md", "ron"), ("pov.md", "pov")] {
        let text = std::fs::read_to_string(docs.join(page)).unwrap();
        let examples: Vec<_> =
            text.split("```").filter_map(|it| it.strip_prefix(language)).collect();
        assert!(!examples.is_empty(), "{page}");
        for example in examples {
            let loaded = folder.load_text(&format!("example.{language}"), example);
            assert_eq!(warnings(&loaded), [""; 0]);
        }
    }
}

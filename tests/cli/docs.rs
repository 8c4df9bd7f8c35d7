//! The manual, held against the command.

use std::collections::BTreeSet;

use crate::harness::Folder;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");
const COMMAND: &str = include_str!("../../docs/command.md");

#[test]
fn every_scene_of_the_tutorial_renders_without_a_warning() {
    let folder = Folder::new();
    let scenes: Vec<_> = TUTORIAL.split("```").filter_map(|it| it.strip_prefix("ron")).collect();
    assert!(scenes.len() >= 3);
    for scene in scenes {
        folder.write("still.ron", scene);
        assert_eq!(folder.ok("render still.ron --size 16x9 -s 2 --quiet").err, "", "{scene}");
        assert!(folder.levels("still.png").iter().any(|pixel| pixel[2] > 50), "{scene}");
    }
}

#[test]
fn the_manual_has_every_flag_and_no_other() {
    let flags = |text: &str| -> BTreeSet<String> {
        let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        words
            .filter(|word| word.starts_with("--") && !word.ends_with('-'))
            .map(Into::into)
            .collect()
    };
    let folder = Folder::new();
    let help =
        ["", "render", "new", "merge", "diff"].map(|it| folder.ok(&format!("{it} --help")).out);
    assert_eq!(flags(&help.concat()), flags(COMMAND));
    assert!(flags(TUTORIAL).is_subset(&flags(COMMAND)));
}

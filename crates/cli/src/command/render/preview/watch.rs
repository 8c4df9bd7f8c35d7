//! Noticing that a file was saved. Asking by name also serves editors that replace the file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// `None` for a file that is not there.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Watch {
    stamps: BTreeMap<PathBuf, Stamp>,
    /// Whether a file differed at the last look.
    stirred: bool,
}

impl Watch {
    /// Follows these files and no others.
    pub fn follow(&mut self, files: &[PathBuf]) {
        let known = |file: &PathBuf| self.stamps.get(file).copied().unwrap_or_else(|| stamp(file));
        self.stamps = files.iter().map(|file| (file.clone(), known(file))).collect();
    }

    /// True at the first quiet look after a change, so that a file is not read half written.
    pub fn has_changed(&mut self) -> bool {
        let was_stirred = std::mem::take(&mut self.stirred);
        for (file, known) in &mut self.stamps {
            let now = stamp(file);
            self.stirred |= std::mem::replace(known, now) != now;
        }
        was_stirred && !self.stirred
    }
}

fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

//! Whether two renders are of the same picture, and in words why not.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use super::{Fingerprint, Part, Record};

/// A fact on which two renders differ. It displays as a sentence on what changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// Its name in a [`Fingerprint`].
    pub name: String,
    /// Its value in the first render, if that has one.
    pub before: Option<String>,
    /// Its value in the second.
    pub after: Option<String>,
}

impl Record {
    /// Each reason why the samples of `later` cannot be merged with those of this render.
    pub fn mismatches(&self, later: &Self) -> Vec<Mismatch> {
        let found = self.essentials().mismatches(&later.essentials());
        if !found.is_empty() {
            // Details refine these facts, and would only repeat them.
            return found;
        }
        let details = self.details.mismatches(&later.details).into_iter();
        details.filter(|it| it.before.is_some() && it.after.is_some()).collect()
    }

    /// Each reason why `later` cannot go on from this render: it must also be the same part.
    pub fn mismatches_to_resume(&self, later: &Self) -> Vec<Mismatch> {
        let mut found = self.mismatches(later);
        if self.part.number() != later.part.number() {
            let [before, after] = [self, later].map(|record| Some(record.part.to_string()));
            found.push(Mismatch { name: "part".into(), before, after });
        }
        found
    }

    fn essentials(&self) -> Fingerprint {
        let mut essentials = self.fingerprint.clone();
        essentials.add("size", format_args!("{}x{}", self.size[0], self.size[1]));
        essentials.add("background", if self.alpha { "transparent" } else { "opaque" });
        essentials.add("number of parts", self.part.count());
        // The total decides where each part starts.
        if self.part != Part::WHOLE {
            let samples = self.samples.map_or("unlimited".into(), |it| it.to_string());
            essentials.add("samples over all parts", samples);
        }
        essentials
    }
}

impl Fingerprint {
    fn mismatches(&self, later: &Self) -> Vec<Mismatch> {
        let names: BTreeSet<_> = self.0.keys().chain(later.0.keys()).collect();
        let facts = names.into_iter().map(|name| {
            let [before, after] = [self, later].map(|facts| facts.0.get(name).cloned());
            Mismatch { name: name.clone(), before, after }
        });
        facts.filter(|fact| fact.before != fact.after).collect()
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, before, after } = self;
        // A hash would tell the reader nothing.
        if let Some(file) = name.strip_suffix("'s contents") {
            return match (before, after) {
                (None, _) => write!(f, "{file} is read now, and was not before"),
                (_, None) => write!(f, "{file} was read before, and is not now"),
                _ => write!(f, "{file} was edited or replaced"),
            };
        }
        let the = if name.starts_with("--") || name.starts_with("the ") { "" } else { "the " };
        match (name.as_str(), before.as_deref(), after.as_deref()) {
            ("merged from", Some(parts), _) | ("merged from", _, Some(parts)) => {
                write!(f, "a picture that was merged from {parts} cannot take more samples")
            }
            ("samples on a grid", Some(count), _) | ("samples on a grid", _, Some(count)) => {
                write!(f, "a render of {count} spp on a grid cannot be joined with any other")
            }
            (_, Some(before), Some(after)) => {
                write!(f, "{the}{name} changed from `{before}` to `{after}`")
            }
            (_, Some(before), None) => write!(f, "{the}{name} was `{before}`, and is now left out"),
            (_, None, after) => {
                write!(f, "{the}{name} was left out, and is now `{}`", after.unwrap_or_default())
            }
        }
    }
}

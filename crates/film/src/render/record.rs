//! How a render is made.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

use crate::ViewTransform;

/// All that must be known of a render to go on with it, or to merge it with others.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// Whether the sky is transparent.
    pub alpha: bool,
    /// How it becomes a PNG.
    pub look: ViewTransform,
    /// All else that decides the value of a sample.
    pub fingerprint: Fingerprint,
    /// More such facts, which not every version records. Each counts only where both have it.
    pub details: Fingerprint,
    /// The share of the samples that this render takes.
    pub part: Part,
    /// The samples that were asked for, over all parts. `None` if only time limits them.
    pub samples: Option<u32>,
    /// Whether it has done what was asked.
    pub finished: bool,
    /// The versions of rayshoal that take its samples.
    pub versions: BTreeSet<String>,
}

impl Record {
    /// Of a whole, opaque, unfinished render with no limit on its samples.
    pub fn new(size: [u32; 2]) -> Self {
        Self {
            size,
            alpha: false,
            look: ViewTransform::default(),
            fingerprint: Fingerprint::default(),
            details: Fingerprint::default(),
            part: Part::WHOLE,
            samples: None,
            finished: false,
            versions: [env!("CARGO_PKG_VERSION").into()].into(),
        }
    }

    /// The warning that is due if its samples come from several versions of rayshoal.
    pub fn mixed_versions(&self) -> Option<MixedVersions> {
        (self.versions.len() > 1).then(|| MixedVersions(self.versions.iter().cloned().collect()))
    }
}

/// A warning: a picture blends the samples of these versions of rayshoal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MixedVersions(pub Vec<String>);

impl Display for MixedVersions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let versions = self.0.join(" and ");
        write!(
            f,
            "this blends the samples of rayshoal {versions}, which may render the scene differently"
        )
    }
}

/// Named facts about a scene, such as a seed or a file's hash. The names explain a mismatch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(pub(super) BTreeMap<String, String>);

impl Fingerprint {
    /// Adds a fact, to any that has the same name.
    pub fn add(&mut self, name: &str, value: impl Display) {
        // Control characters would break the lines of the stored form, or upset a terminal.
        let plain = |text: &str| text.replace(char::is_control, "\u{fffd}");
        let value = plain(&value.to_string());
        self.0.entry(plain(name)).and_modify(|old| *old += &format!(" {value}")).or_insert(value);
    }

    /// Whether it has no facts.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A line for each fact, with a tab after its name.
    pub(super) fn to_lines(&self) -> String {
        self.0.iter().map(|(name, value)| format!("{name}\t{value}\n")).collect()
    }

    pub(super) fn from_lines(text: &str) -> Option<Self> {
        text.lines().try_fold(Self::default(), |mut fingerprint, line| {
            let (name, value) = line.split_once('\t')?;
            fingerprint.add(name, value);
            Some(fingerprint)
        })
    }
}

/// One of several equal shares of a picture's samples. It is written `K/N`, with `K` from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    number: u32,
    count: u32,
}

impl Part {
    /// All of the samples.
    pub const WHOLE: Self = Self { number: 1, count: 1 };
    const MAX_COUNT: u32 = 1 << 20;

    /// Which part it is, from 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Its share of each pixel's `samples`.
    pub fn of(self, samples: u32) -> Range<u32> {
        let end = |number| (u64::from(samples) * u64::from(number) / u64::from(self.count)) as u32;
        end(self.number - 1)..end(self.number)
    }
}

impl Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(number, count)| (number.parse(), count.parse())) {
            Some((Ok(number @ 1..), Ok(count @ ..=Self::MAX_COUNT))) if number <= count => {
                Ok(Self { number, count })
            }
            _ => Err(format!("expected K/N, with K from 1 to N and N up to {}", Self::MAX_COUNT)),
        }
    }
}

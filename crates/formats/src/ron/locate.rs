//! Finds the text of a value that has been found flawed.
//!
//! ron knows positions only while it parses. So the file is parsed again, one level for each step
//! of the way to the value.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::parse::options;
use super::values::Raw;
use crate::error::Error;
use crate::source::Source;
use rayshoal_scene::check::Step;
use rayshoal_scene::description::Flaw;

/// An error that points at the flawed value or, if the file leaves it out, at what would hold it.
pub fn locate(source: &Source, flaw: &Flaw) -> Error {
    let mut text = source.text.trim_start();
    for step in &flaw.place {
        match options().from_str_seed(text, Part(step)) {
            Ok(Some(part)) => text = part.trim().get_ron(),
            _ => break,
        }
    }
    source.error(text, flaw)
}

/// Picks one part out of a struct, map, tuple or list.
struct Part<'a>(&'a Step);

impl<'de> DeserializeSeed<'de> for Part<'_> {
    type Value = Option<Raw<'de>>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Part<'_> {
    type Value = Option<Raw<'de>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value with parts")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut found = None;
        while let Some((name, value)) = map.next_entry()? {
            found = found.or((*self.0 == Step::Name(name)).then_some(value));
        }
        Ok(found)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let (mut found, mut index) = (None, 0);
        while let Some(value) = items.next_element()? {
            found = found.or((*self.0 == Step::Index(index)).then_some(value));
            index += 1;
        }
        Ok(found)
    }
}

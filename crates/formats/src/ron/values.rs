//! The small values of a scene file that serde cannot derive.
//!
//! Where a value has forms that serde cannot tell apart (`0.5`, `"wood.jpg"`, `Checker(..)`), its
//! text is kept as [`Raw`] and parsed once its first word is known.

use std::collections::HashSet;
use std::fmt;
use std::marker::PhantomData;

use rayshoal_math::Color;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Unexpected, Visitor};

pub type Raw<'a> = &'a ron::value::RawValue;
pub type Vector = [f64; 3];

/// Three numbers, or one for grey.
#[derive(Clone, Copy)]
pub struct Rgb(pub Color);

impl<'de> Deserialize<'de> for Rgb {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RgbVisitor)
    }
}

struct RgbVisitor;

impl<'de> Visitor<'de> for RgbVisitor {
    type Value = Rgb;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a colour: one number, or three as in (0.8, 0.5, 0.2)")
    }

    fn visit_f64<E>(self, grey: f64) -> Result<Rgb, E> {
        Ok(Rgb(Color::grey(grey as f32)))
    }

    fn visit_i64<E: de::Error>(self, grey: i64) -> Result<Rgb, E> {
        self.visit_f64(grey as f64)
    }

    fn visit_u64<E: de::Error>(self, grey: u64) -> Result<Rgb, E> {
        self.visit_f64(grey as f64)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Rgb, A::Error> {
        let mut parts = Vec::new();
        while let Some(Rgb(part)) = items.next_element()? {
            parts.push(part);
        }
        // Parts are read as colours for the sake of `Color((r, g, b))`. Three must each be a number.
        let is_grey = |Color { r, g, b }: Color| [g, b].map(f32::to_bits) == [r.to_bits(); 2];
        match parts[..] {
            [whole] => Ok(Rgb(whole)),
            [r, g, b] if [r, g, b].into_iter().all(is_grey) => Ok(Rgb(Color::new(r.r, g.g, b.b))),
            [_, _, _] => Err(de::Error::invalid_type(Unexpected::Other("three colours"), &self)),
            _ => Err(de::Error::invalid_length(parts.len(), &self)),
        }
    }
}

/// A whole number, which may be written as `1e6` or `256.0` too.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Number")]
pub struct Count(pub u32);

#[derive(Deserialize)]
#[serde(transparent)]
struct Number(f64);

impl TryFrom<Number> for Count {
    type Error = String;

    fn try_from(Number(number): Number) -> Result<Self, String> {
        let exact = f64::from(number as u32) == number;
        let problem = || format!("expected a whole number from 0 to {}", u32::MAX);
        exact.then_some(Self(number as u32)).ok_or_else(problem)
    }
}

/// A map in the order of the file, in which no name comes twice.
pub struct Named<T>(pub Vec<(String, T)>);

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(NamedVisitor(PhantomData))
    }
}

struct NamedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for NamedVisitor<T> {
    type Value = Named<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map, as in { \"name\": value }")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Named<T>, A::Error> {
        let (mut entries, mut names) = (Vec::new(), HashSet::new());
        while let Some(name) = map.next_key::<String>()? {
            if !names.insert(name.clone()) {
                return Err(de::Error::custom(format!("the name `{name}` is defined twice")));
            }
            entries.push((name, map.next_value()?));
        }
        Ok(Named(entries))
    }
}

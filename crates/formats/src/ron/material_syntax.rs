//! A material as it is written. Its names and fields are those of [`Substance::parameters`].

use std::fmt;

use rayshoal_materials::Substance;
use serde::Deserialize;
use serde::de::{Deserializer, EnumAccess, Error, MapAccess, VariantAccess, Visitor};

use super::values::Raw;
use crate::error::unknown;

/// The fields that every material has, none of which is required.
const COMMON_FIELDS: [&str; 4] = ["opacity", "normal_map", "bump_map", "relief"];

pub struct WrittenMaterial<'a> {
    /// With its defaults.
    pub substance: Substance,
    fields: Vec<(&'static str, Option<Raw<'a>>)>,
}

impl<'a> WrittenMaterial<'a> {
    /// The text of a field, unless it is left out.
    pub fn field(&self, name: &str) -> Option<&'a str> {
        let (_, raw) = self.fields.iter().find(|(own, _)| *own == name)?;
        raw.map(|raw| raw.trim().get_ron())
    }
}

#[derive(Deserialize)]
#[serde(field_identifier)]
enum Identifier {
    Any(String),
}

impl<'de: 'a, 'a> Deserialize<'de> for WrittenMaterial<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Material", &[], NameVisitor)
    }
}

struct NameVisitor;

impl<'de> Visitor<'de> for NameVisitor {
    type Value = WrittenMaterial<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a material")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, material: A) -> Result<Self::Value, A::Error> {
        let (Identifier::Any(name), fields) = material.variant()?;
        let missing =
            || Error::custom(unknown("name", &name, Substance::all().map(|it| it.name())));
        let substance = Substance::all().find(|it| it.name() == name).ok_or_else(missing)?;
        fields.struct_variant(&[], FieldsVisitor(substance))
    }
}

struct FieldsVisitor(Substance);

impl<'de> Visitor<'de> for FieldsVisitor {
    type Value = WrittenMaterial<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the fields of a `{}`", self.0.name())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self::Value, A::Error> {
        let own = self.0.parameters().into_iter().map(|it| (it.name, it.is_required));
        let known: Vec<_> = own.chain(COMMON_FIELDS.map(|name| (name, false))).collect();
        let mut material = WrittenMaterial { substance: self.0, fields: Vec::new() };
        while let Some(Identifier::Any(written)) = map.next_key()? {
            let missing = || Error::custom(unknown("field", &written, known.iter().map(|it| it.0)));
            let &(name, is_required) =
                known.iter().find(|it| it.0 == written).ok_or_else(missing)?;
            if material.fields.iter().any(|(given, _)| *given == name) {
                return Err(Error::duplicate_field(name));
            }
            let raw = if is_required { Some(map.next_value()?) } else { map.next_value()? };
            material.fields.push((name, raw));
        }
        match known
            .iter()
            .find(|(name, is_required)| *is_required && material.field(name).is_none())
        {
            Some((name, _)) => Err(Error::missing_field(name)),
            None => Ok(material),
        }
    }
}

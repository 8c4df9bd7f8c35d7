//! Runs ron over a scene file or a part of it, and words its errors.

use ron::error::{Error as Code, Position, SpannedError};
use ron::extensions::Extensions;
use serde::Deserialize;

use super::reader::Mistake;
use crate::error::Error;
use crate::error::unknown;
use crate::source::Source;

/// How deep ron may recurse. It counts about three levels for each bracket.
const MAX_NESTING: usize = 64;

pub fn options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .with_recursion_limit(MAX_NESTING)
}

/// Parses `part`, a slice of the source's text.
pub fn parse<'a, T: Deserialize<'a>>(part: &'a str) -> Result<T, Mistake<'a>> {
    options().from_str(part).map_err(|error| Mistake::Syntax(part, error.into()))
}

/// An error that shows where in `part` ron gave up.
pub fn explain(source: &Source, part: &str, SpannedError { code, span }: &SpannedError) -> Error {
    let end = offset(part, span.end);
    let marked = part[offset(part, span.start).min(end)..end].trim_start();
    source.error(marked, describe(code, &part[end..]))
}

/// ron counts lines and characters from 1.
fn offset(text: &str, Position { line, col }: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    text[start..].char_indices().nth(col - 1).map_or(text.len(), |(at, _)| start + at)
}

fn describe(code: &Code, rest: &str) -> String {
    match code {
        Code::NoSuchStructField { expected, found, .. } => {
            unknown("field", found, expected.iter().copied())
        }
        Code::NoSuchEnumVariant { expected, found, .. } => {
            unknown("name", found, expected.iter().copied())
        }
        Code::ExceededRecursionLimit => "brackets are nested past the limit of about 20".into(),
        Code::InvalidEscape(_) => "a backslash starts an escape; write paths with `/`".into(),
        _ if rest.starts_with(['\u{201c}', '\u{201d}', '\u{2018}', '\'']) => {
            "names need straight double quotes: \"name\"".into()
        }
        _ if rest.starts_with('#') => "comments start with `//`".into(),
        Code::ExpectedNamedStructLike("Scene") if rest.is_empty() => {
            "the file is empty; a scene starts with `Scene(`".into()
        }
        Code::ExpectedString => "expected a name in double quotes".into(),
        Code::ExpectedFloat => "expected a number".into(),
        Code::ExpectedStructLikeEnd if !rest.is_empty() => {
            "expected `)`: is a comma missing, or is there a value too many?".into()
        }
        _ => {
            let mut message = code.to_string();
            if let Some(first) = message.get_mut(..1) {
                first.make_ascii_lowercase();
            }
            message
        }
    }
}

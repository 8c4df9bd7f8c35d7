//! The lines of OBJ and MTL files, however they are spaced, continued and commented.

use std::borrow::Cow;

use rayshoal_scene::description::MAX_RADIANCE;

use crate::error::printable;

/// A slice of the file, and what is wrong with it.
pub type Mistake<'a> = (&'a str, String);

/// A keyword and its arguments. Both are slices of the file, so errors can point at them.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    pub keyword: &'a str,
    /// Up to the end of the last continued line, with any comment.
    pub rest: &'a str,
}

/// Every statement of `text`.
pub fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, mut end) = (next, ends.next()?);
            while is_continued(&text[next..end]) && end < text.len() {
                next = end + 1;
                end = ends.next()?;
            }
            next = end + 1;
            let line = trim_start(&text[start..end]);
            let length = line.bytes().position(|byte| byte <= b' ' || byte == b'#');
            let (keyword, rest) = line.split_at(length.unwrap_or(line.len()));
            if !keyword.is_empty() {
                return Some(Statement { keyword, rest });
            }
        }
    })
}

/// The first place at or after `from` where a line starts that continues no other.
pub fn boundary(text: &str, from: usize) -> usize {
    let bytes = text.as_bytes();
    let mut ends = memchr::memchr_iter(b'\n', bytes.get(from..).unwrap_or_default());
    let is_final = |end: &usize| {
        let last =
            bytes[..from + end].iter().rfind(|byte| !matches!(byte, b' ' | b'\t' | b'\r' | 0xc));
        last != Some(&b'\\')
    };
    ends.find(is_final).map_or(text.len(), |end| from + end + 1)
}

/// A comment that ends in a Windows folder does not go on.
#[inline]
fn is_continued(line: &str) -> bool {
    line.trim_ascii_end().ends_with('\\') && !line.contains('#')
}

/// Files that were joined end to end have byte order marks inside.
#[inline]
fn trim_start(line: &str) -> &str {
    match line.as_bytes().first() {
        Some(byte) if byte.is_ascii_graphic() => line,
        _ => line.trim_start_matches(|c: char| c <= ' ' || c.is_whitespace() || c == '\u{feff}'),
    }
}

#[inline]
pub fn ends_word(byte: u8) -> bool {
    byte <= b' ' || byte == b'\\' || byte == b'#'
}

/// `text` from its first word on, unless a comment or its end comes first.
#[inline]
pub fn at_word(text: &str) -> Option<&str> {
    let start = text.bytes().position(|byte| !ends_word(byte) || byte == b'#')?;
    Some(&text[start..]).filter(|word| !word.starts_with('#'))
}

#[inline]
pub fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = at_word(text)?;
        let (word, after) = rest.split_at(rest.bytes().position(ends_word).unwrap_or(rest.len()));
        text = after;
        Some(word)
    })
}

impl<'a> Statement<'a> {
    /// The arguments of a statement that takes numbers.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        words(self.rest)
    }

    /// The arguments of a statement that takes names, which may hold spaces.
    ///
    /// A `#` starts a comment only after a space and before no digit: 3ds Max writes `Material #25`.
    pub fn text(self) -> Cow<'a, str> {
        let starts_comment = |&at: &usize| {
            self.rest[..at].ends_with(char::is_whitespace)
                && !self.rest[at + 1..].starts_with(|c: char| c.is_ascii_digit())
        };
        let comment = self.rest.match_indices('#').map(|(at, _)| at).find(starts_comment);
        let text = self.rest[..comment.unwrap_or(self.rest.len())].trim();
        if !text.contains('\n') {
            return text.into();
        }
        let lines = text.lines().map(|line| line.trim_end().trim_end_matches('\\').trim());
        lines.collect::<Vec<_>>().join(" ").trim().to_owned().into()
    }
}

/// A name without the quotes around it, if it has any.
pub fn unquoted(name: &str) -> &str {
    name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name)
}

/// A number that a material may hold.
pub fn number(word: &str) -> Option<f32> {
    word.parse().ok().filter(|number: &f32| number.abs() <= MAX_RADIANCE)
}

/// Why `word` is not a number that a model may hold.
pub fn not_a_number(word: &str) -> String {
    let word = printable(word, 40);
    match word.parse::<f64>() {
        Ok(number) if number.is_finite() => format!("`{word}` is past the limit of 1e15"),
        Ok(_) => format!("`{word}` is not a finite number"),
        Err(_) if word.contains(',') => {
            format!("`{word}` is not a number: decimals take a point, and spaces part numbers")
        }
        Err(_) => format!("`{word}` is not a number"),
    }
}

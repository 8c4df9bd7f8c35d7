//! Messages that show the line.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use rayshoal_film::FileError;

use super::Source;

/// Characters of a long line that are shown before a mistake, of it, and after it.
const CONTEXT: usize = 56;
/// Characters of an error or a warning, which may quote a file.
pub(super) const MAX_MESSAGE: usize = 600;

/// A file could not be read. It prints as `file:line:column: cause`, above the line itself.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{text}")]
pub struct Error {
    text: String,
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self { text: error.to_string() }
    }
}

impl Error {
    pub(super) fn at(source: &Source, span: Range<usize>, message: &str) -> Self {
        let (before, rest) = source.text.split_at(span.start);
        let line = 1 + memchr::memchr_iter(b'\n', before.as_bytes()).count();
        let before = before.rsplit('\n').next().unwrap_or_default();
        let column = 1 + before.chars().count();
        let rest = rest.lines().next().unwrap_or_default();
        let marked = head(&rest[..span.len().min(rest.len())], CONTEXT);
        let after = cut(&rest[marked.len()..], CONTEXT);
        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((at, _)) if at > 0 => format!("...{}", &before[at..]),
            _ => before.into(),
        };
        let snippet = Snippet::source(format!("{before}{marked}{after}"))
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(before.len()..before.len() + marked.len()));
        let report = [Group::with_level(Level::ERROR).element(snippet)];
        let snippet = Renderer::plain().term_width(8 * CONTEXT).render(&report);
        let (path, message) = (source.path.display(), printable(message, MAX_MESSAGE));
        Self { text: format!("{path}:{line}:{column}: {message}\n{snippet}") }
    }
}

fn head(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(at, _)| &text[..at])
}

fn cut(text: &str, characters: usize) -> String {
    let head = head(text, characters);
    format!("{head}{}", if head.len() < text.len() { "..." } else { "" })
}

/// Text from a file, made short and harmless enough for a terminal.
pub(super) fn printable(text: &str, characters: usize) -> String {
    cut(text, characters).replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// Says that `name` is no known `kind` of thing, and suggests the nearest that is.
pub(super) fn unknown<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let name = printable(name, CONTEXT);
    let mut known: Vec<_> = known.into_iter().collect();
    known.sort_unstable();
    let likeness = |other: &str| {
        let other = head(other, CONTEXT).to_lowercase();
        strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &other)
    };
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let advice = match nearest {
        None => "there are none".into(),
        Some(nearest) if likeness(nearest) >= 0.5 || known.len() > 16 || known.len() == 1 => {
            format!("did you mean `{nearest}`?")
        }
        Some(_) => format!("expected one of `{}`", known.join("`, `")),
    };
    format!("unknown {kind} `{name}`; {advice}")
}

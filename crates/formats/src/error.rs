//! Why a file was refused, and the wording of messages about files.

use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use rayshoal_film::FileError;

/// Characters of a long line that are shown before a mistake, of it, and after it.
const CONTEXT: usize = 56;
/// Characters of an error or a warning, which may quote a file.
pub(crate) const MAX_MESSAGE: usize = 600;

/// Why a file was refused.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It could not be read or decoded.
    #[error(transparent)]
    File(#[from] FileError),
    /// Its extension is that of no format that can serve here.
    #[error("cannot read {}: the name must end in {}", path.display(), any_of(extensions))]
    #[non_exhaustive]
    UnknownFormat {
        /// The file.
        path: PathBuf,
        /// Those that would do, without their dots.
        extensions: Vec<&'static str>,
    },
    /// It is a model, in a format that is not read.
    #[error(
        "cannot read {}: it is {format} file, and only OBJ models are read; export it as .obj",
        path.display()
    )]
    #[non_exhaustive]
    OtherMeshFormat {
        /// The file.
        path: PathBuf,
        /// The format's name, with its article: "a PLY".
        format: &'static str,
    },
    /// Its text has a mistake.
    #[error("{}:{line}:{column}: {message}\n{excerpt}", path.display())]
    #[non_exhaustive]
    Text {
        /// The file.
        path: PathBuf,
        /// Counted from 1.
        line: usize,
        /// In characters, counted from 1.
        column: usize,
        /// What is wrong.
        message: String,
        /// The line, with the mistake underlined.
        excerpt: String,
    },
}

/// `.a, .b or .c`.
fn any_of(extensions: &[&str]) -> String {
    match extensions {
        [others @ .., last] if !others.is_empty() => format!(".{} or .{last}", others.join(", .")),
        _ => format!(".{}", extensions.concat()),
    }
}

impl Error {
    pub(crate) fn at(path: &Path, text: &str, span: Range<usize>, message: &str) -> Self {
        let (before, rest) = text.split_at(span.start);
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
        let excerpt = Renderer::plain().term_width(8 * CONTEXT).render(&report);
        let message = printable(message, MAX_MESSAGE);
        Self::Text { path: path.into(), line, column, message, excerpt }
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
pub(crate) fn printable(text: &str, characters: usize) -> String {
    cut(text, characters).replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// Says that `name` is no known `kind` of thing, and suggests the nearest that is.
pub(crate) fn unknown<'a>(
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

/// Why a decoder failed.
pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

//! What the user is told. Results go to standard output, and all else to standard error.
//!
//! Any text may quote a file or its name, so none is printed with its control characters.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
use clap::builder::styling::{AnsiColor, Style};
use rayshoal::film::Film;

/// Prints a result. A reader that has left, as `head` does, is no failure.
pub fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{}", harmless(text)) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn note(text: impl Display) {
    complain("", text);
}

pub fn warning(text: impl Display) {
    labelled("warning", AnsiColor::Yellow.on_default().bold(), text);
}

pub fn error(error: &anyhow::Error) {
    labelled("error", AnsiColor::Red.on_default().bold(), format_args!("{error:#}"));
}

/// anstream drops the colour in a pipe, and under `NO_COLOR`.
fn labelled(label: &str, style: Style, text: impl Display) {
    complain(format_args!("{style}{label}:{style:#} "), text);
}

fn complain(label: impl Display, text: impl Display) {
    // With standard error gone, there is nowhere left to complain. A render goes on regardless.
    let _ = writeln!(anstream::stderr(), "{label}{}", harmless(text));
}

/// A terminal would obey an escape code, and a carriage return would hide what came before it.
fn harmless(text: impl Display) -> String {
    text.to_string().replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

/// `1 sample` or `2 samples`.
pub fn count(number: impl Display, noun: &str) -> String {
    let ending = if number.to_string() == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// The first few items, with commas and on one line.
pub fn list(items: impl IntoIterator<Item: Display, IntoIter: ExactSizeIterator>) -> String {
    const SHOWN: usize = 40;
    let items = items.into_iter();
    let more = items.len().saturating_sub(SHOWN);
    let text = items.take(SHOWN).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    let text = text.replace('\n', "\u{fffd}");
    if more == 0 { text } else { format!("{text} and {more} more") }
}

/// `640x480, 16 samples`, or `16 to 32 samples` where a render stopped within a pass.
pub fn describe_film(film: &Film) -> String {
    let (least, most) = film.samples().into_inner();
    let from = if least < most { format!("{least} to ") } else { String::new() };
    format!("{}x{}, {from}{}", film.width(), film.height(), count(most, "sample"))
}

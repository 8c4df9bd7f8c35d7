//! Formulas, in a little of TeX's notation: `_`, `^`, braces, `\frac`, `\int`, `\quad`, `\,` and
//! upright names such as `\cos`. Greek letters and operators are written as themselves.

use std::iter::Peekable;
use std::str::Chars;

use super::{Font, Frame, Style};

/// The size of a subscript or superscript, as a share of its base's.
const SCRIPT: f32 = 0.72;
/// The height of a fraction's bar, in ems. It is that of the minus sign.
const AXIS: f32 = 0.25;
/// In ems.
const THIN_SPACE: f32 = 0.17;

pub fn formula(source: &str, style: Style) -> Frame {
    Parser(source.chars().peekable()).list(style)
}

struct Parser<'a>(Peekable<Chars<'a>>);

/// A symbol or group, with the space that it wants before and after it, in ems.
struct Atom(f32, Frame, f32);

impl Parser<'_> {
    /// Reads up to a closing brace or the end.
    fn list(&mut self, style: Style) -> Frame {
        let mut list = Frame::default();
        // The space that the last atom wants after it.
        let mut owed = None;
        while let Some(Atom(before, mut nucleus, after)) = self.atom(style) {
            self.attach_scripts(&mut nucleus, style);
            list.append(owed.map_or(0.0, |owed| before.max(owed)) * style.size, nucleus);
            owed = Some(after);
        }
        list
    }

    fn atom(&mut self, style: Style) -> Option<Atom> {
        let character = self.0.find(|character| !character.is_whitespace())?;
        let symbol = |font| Frame::text(&character.to_string(), style.in_font(font));
        Some(match character {
            '}' => return None,
            '{' => Atom(0.0, self.list(style), 0.0),
            '\\' => self.command(style),
            '=' | '≤' | '<' | '>' => Atom(0.3, symbol(Font::Regular), 0.3),
            '+' | '−' | '·' => Atom(0.2, symbol(Font::Regular), 0.2),
            ',' => Atom(0.0, symbol(Font::Regular), THIN_SPACE),
            // The tail and the hook of an italic f overhang their box.
            'f' => Atom(0.08, Frame { width: 0.42 * style.size, ..symbol(Font::Italic) }, 0.05),
            'a'..='z' | 'A'..='Z' | 'α'..='ω' => Atom(0.0, symbol(Font::Italic), 0.05),
            _ => Atom(0.0, symbol(Font::Regular), 0.0),
        })
    }

    fn argument(&mut self, style: Style) -> Frame {
        self.atom(style).expect("a formula lacks an argument").1
    }

    fn command(&mut self, style: Style) -> Atom {
        let name: String =
            std::iter::from_fn(|| self.0.next_if(char::is_ascii_lowercase)).collect();
        let upright = style.in_font(Font::Regular);
        match name.as_str() {
            "" if self.0.next() == Some(',') => Atom(THIN_SPACE, Frame::default(), 0.0),
            "quad" => Atom(1.0, Frame::default(), 1.0),
            "frac" => Atom(0.1, fraction(self.argument(style), self.argument(style), style), 0.1),
            "int" => {
                let mut sign = Frame::default();
                sign.place([0.0, 0.3 * style.size], Frame::text("∫", upright.scaled(2.3)));
                Atom(THIN_SPACE, sign, THIN_SPACE)
            }
            "cos" => Atom(THIN_SPACE, Frame::text(&name, upright), THIN_SPACE),
            "max" | "min" | "d" => Atom(THIN_SPACE, Frame::text(&name, upright), 0.0),
            _ => panic!("a formula has the unknown command \\{name}"),
        }
    }

    fn attach_scripts(&mut self, nucleus: &mut Frame, style: Style) {
        let x = nucleus.width + 0.03 * style.size;
        // A subscript sits at the foot of a tall sign.
        let foot = (nucleus.descent - 0.15 * style.size).max(0.2 * style.size);
        while let Some(sign) = self.0.next_if(|&sign| sign == '_' || sign == '^') {
            let drop = if sign == '_' { foot } else { -0.38 * style.size };
            nucleus.place([x, drop], self.argument(style.scaled(SCRIPT)));
        }
    }
}

fn fraction(numerator: Frame, denominator: Frame, style: Style) -> Frame {
    let width = numerator.width.max(denominator.width) + 0.3 * style.size;
    let axis = -AXIS * style.size;
    let clearance = 0.15 * style.size;
    let mut fraction = Frame::default();
    fraction.place([0.0, axis - clearance - numerator.descent], numerator.centred(width));
    fraction.place([0.0, axis + 0.25], Frame::rule(width, 0.5));
    fraction.place([0.0, axis + clearance + denominator.ascent], denominator.centred(width));
    fraction
}

//! The words, numbers and vectors of a POV-Ray file.

use rayshoal_math::DVec3;

use crate::error::Error;
use crate::error::printable;
use crate::source::Source;
use rayshoal_scene::description::MAX_COORDINATE;

const SUBSET: &str =
    "the subset of POV-Ray that graphics courses use, and only that subset is read";

/// A cursor that always rests on a token, or at the end.
pub struct Tokens<'a> {
    source: &'a Source,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a Source) -> Result<Self, Error> {
        let mut tokens = Self { source, rest: &source.text };
        tokens.take(0)?;
        Ok(tokens)
    }

    pub fn error(&self, token: &str, message: impl ToString) -> Error {
        self.source.error(token, message)
    }

    /// An error for a token that is not one of those `expected`.
    pub fn unexpected(&self, token: &str, expected: &str) -> Error {
        let found = printable(token, 40);
        let problem = match token.bytes().next() {
            None => "the file ends too soon".into(),
            Some(b'#' | b'a'..=b'z' | b'A'..=b'Z') => {
                format!("`{found}` is outside {SUBSET}")
            }
            Some(_) => format!("unexpected `{found}`"),
        };
        self.error(token, format!("{problem}; expected {expected}"))
    }

    /// The next word, number or sign, which is empty at the end of the file.
    pub fn peek(&self) -> &'a str {
        let bytes = self.rest.as_bytes();
        let run = |from: usize, is_part: fn(&u8) -> bool| {
            from + bytes[from..].iter().take_while(|byte| is_part(byte)).count()
        };
        let length = match bytes.first() {
            Some(b'#' | b'_' | b'a'..=b'z' | b'A'..=b'Z') => {
                run(1, |byte| byte.is_ascii_alphanumeric() || *byte == b'_')
            }
            Some(b'0'..=b'9' | b'.') => {
                let mantissa = run(1, |byte| byte.is_ascii_digit() || *byte == b'.');
                match bytes[mantissa..] {
                    [b'e' | b'E', b'+' | b'-' | b'0'..=b'9', ..] => {
                        run(mantissa + 2, u8::is_ascii_digit)
                    }
                    _ => mantissa,
                }
            }
            _ => self.rest.chars().next().map_or(0, char::len_utf8),
        };
        &self.rest[..length]
    }

    pub fn next(&mut self) -> Result<&'a str, Error> {
        self.take(self.peek().len())
    }

    /// Takes a token's bytes, and passes the spaces and comments after it.
    fn take(&mut self, length: usize) -> Result<&'a str, Error> {
        let (token, mut rest) = self.rest.split_at(length);
        loop {
            rest = rest.trim_ascii_start();
            rest = match rest.as_bytes() {
                [b'/', b'/', ..] => &rest[rest.find('\n').unwrap_or(rest.len())..],
                [b'/', b'*', ..] => after_comment(rest)
                    .ok_or_else(|| self.error(&rest[..2], "this comment is never closed"))?,
                _ => break,
            };
        }
        self.rest = rest;
        Ok(token)
    }

    /// Takes `sign` if it comes next.
    fn accept(&mut self, sign: char) -> Result<bool, Error> {
        let comes = self.rest.starts_with(sign);
        if comes {
            self.take(sign.len_utf8())?;
        }
        Ok(comes)
    }

    fn expect(&mut self, sign: char) -> Result<(), Error> {
        if self.accept(sign)? {
            Ok(())
        } else {
            Err(self.unexpected(self.peek(), &format!("`{sign}`")))
        }
    }

    /// Reads `{ ... }`.
    pub fn block<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.expect('{')?;
        let value = body(self)?;
        self.expect('}')?;
        Ok(value)
    }

    /// The next word of a block, or `None` at its end.
    pub fn item(&mut self) -> Result<Option<&'a str>, Error> {
        if self.rest.starts_with('}') { Ok(None) } else { self.next().map(Some) }
    }

    /// A number, and the comma after it, which POV-Ray lets one leave out.
    pub fn number(&mut self) -> Result<f64, Error> {
        let negative = self.accept('-')?;
        if !negative {
            self.accept('+')?;
        }
        let token = self.next()?;
        let digits = token.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let number: f64 = (token.parse().ok().filter(|_| digits))
            .ok_or_else(|| self.unexpected(token, "a number"))?;
        if number > MAX_COORDINATE {
            return Err(self.error(token, "this number is past the limit of 1e15"));
        }
        self.end_value()?;
        Ok(if negative { -number } else { number })
    }

    /// `<a, b, ...>`, or one number that stands for all `N`. Those left out after two are zero.
    pub fn numbers<const N: usize>(&mut self) -> Result<[f64; N], Error> {
        if !self.accept('<')? {
            return Ok([self.number()?; N]);
        }
        let mut numbers = [0.0; N];
        for (index, number) in numbers.iter_mut().enumerate() {
            if index >= 2 && self.rest.starts_with('>') {
                break;
            }
            *number = self.number()?;
        }
        self.expect('>')?;
        self.end_value()?;
        Ok(numbers)
    }

    pub fn vector(&mut self) -> Result<DVec3, Error> {
        self.numbers::<3>().map(DVec3::from)
    }

    /// POV-Ray would take `<0, 1, 0> -4` as a subtraction, so it must not pass for two values.
    fn end_value(&mut self) -> Result<(), Error> {
        if self.rest.starts_with(['+', '-', '*', '/']) {
            let problem = format!("arithmetic is outside {SUBSET}; is a comma missing?");
            return Err(self.error(self.peek(), problem));
        }
        self.accept(',').map(drop)
    }
}

/// The text after the block comment that `text` starts with. Such comments nest.
fn after_comment(text: &str) -> Option<&str> {
    let (mut at, mut depth) = (2, 1_usize);
    while depth > 0 {
        (at, depth) = match text.as_bytes().get(at..at + 2)? {
            b"/*" => (at + 2, depth + 1),
            b"*/" => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    Some(&text[at..])
}

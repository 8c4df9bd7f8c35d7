//! Justified paragraphs of marked-up text: `*semibold*`, `` `names in italics` `` and `$formulas$`.

use std::ops::Range;

use super::math::formula;
use super::{Font, Frame, Style};

/// From one baseline to the next, in ems.
const LEADING: f32 = 1.32;
/// How far a space may shrink, as a share of its width.
const SHRINK: f32 = 0.2;

/// Sets `markup` in lines of this width. The frame's baseline is that of the first line.
pub fn paragraph(markup: &str, style: Style, width: f32) -> Frame {
    let words = words(markup, style);
    let space = style.width(" ");
    let mut paragraph = Frame::default();
    for (number, range) in break_lines(&words, space, width).into_iter().enumerate() {
        let filling = gap_that_fills(&words[range.clone()], width);
        let gap = if range.end == words.len() { filling.min(space) } else { filling };
        let mut line = words[range.start].clone();
        for word in &words[range.start + 1..range.end] {
            line.append(gap, word.clone());
        }
        paragraph.place([0.0, number as f32 * LEADING * style.size], line);
    }
    paragraph
}

/// The pieces between which a line may break. A formula is never broken.
fn words(markup: &str, plain: Style) -> Vec<Frame> {
    let (mut words, mut word) = (Vec::new(), Frame::default());
    let mut style = plain;
    let mut rest = markup;
    let toggled = |style: Style, font| if style.font == font { plain } else { plain.in_font(font) };
    loop {
        let end = rest.find([' ', '\n', '*', '`', '$']).unwrap_or(rest.len());
        if end > 0 {
            word.append(0.0, Frame::text(&rest[..end].replace('\'', "’"), style));
        }
        let sign = rest[end..].chars().next();
        rest = rest.get(end + 1..).unwrap_or("");
        match sign {
            Some('*') => style = toggled(style, Font::Semibold),
            Some('`') => style = toggled(style, Font::Italic),
            Some('$') => {
                let (source, after) = rest.split_once('$').expect("a formula is not closed");
                word.append(0.0, formula(source, style));
                rest = after;
            }
            _ if word.width > 0.0 => words.push(std::mem::take(&mut word)),
            _ => {}
        }
        if sign.is_none() {
            return words;
        }
    }
}

fn gap_that_fills(line: &[Frame], width: f32) -> f32 {
    (width - line.iter().map(|word| word.width).sum::<f32>()) / (line.len().max(2) - 1) as f32
}

/// The lines whose spaces are nearest to natural over the whole paragraph, after Knuth and Plass.
fn break_lines(words: &[Frame], space: f32, width: f32) -> Vec<Range<usize>> {
    // For each word, the least cost of setting all from there on, and where that first line ends.
    let mut best = vec![(0.0, 0); words.len() + 1];
    for start in (0..words.len()).rev() {
        best[start] = (start + 1..=words.len())
            .map(|end| (end, gap_that_fills(&words[start..end], width) / space - 1.0))
            .take_while(|&(end, stretch)| end == start + 1 || stretch >= -SHRINK)
            .map(|(end, stretch)| {
                let stretch = if end == words.len() { stretch.min(0.0) } else { stretch };
                (stretch * stretch + best[end].0, end)
            })
            .min_by(|a: &(f32, usize), b| a.0.total_cmp(&b.0))
            .expect("one word always makes a line");
    }
    let line_from = |start: usize| (start < words.len()).then(|| start..best[start].1);
    std::iter::successors(line_from(0), |line| line_from(line.end)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_paragraph_fills_its_width_and_keeps_every_word() {
        let set = paragraph(&"one *two* `three` $x$ ".repeat(30), Style::BODY, 200.0);
        assert!((set.width - 200.0).abs() < 0.01, "{}", set.width);
        assert_eq!(set.marks.len(), 120);
    }

    #[test]
    fn a_last_line_is_not_stretched() {
        let set = paragraph("no more", Style::BODY, 200.0);
        assert!((set.width - Style::BODY.width("no more")).abs() < 0.01);
    }
}

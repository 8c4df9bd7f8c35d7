//! The `v`, `vt` and `vn` statements of a block, tidied and parsed by tobj.

use std::fmt::Write;

use super::outline::{POSITION, UV};
use super::statements::{Mistake, Statement, not_a_number};
use rayshoal_scene::description::MAX_COORDINATE;

/// The first three numbers of each statement, and whether any has more: a weight or a colour.
pub fn parse<'a>(
    statements: &[Statement<'a>],
    kind: usize,
) -> Result<(Vec<[f64; 3]>, bool), Mistake<'a>> {
    parse_strictly(statements, kind).or_else(|mistake| {
        if kind == POSITION {
            return Err(mistake);
        }
        let zeroed = |&it| if is_undefined(it) { Statement { rest: "0 0 0", ..it } } else { it };
        parse_strictly(&statements.iter().map(zeroed).collect::<Vec<_>>(), kind)
    })
}

/// Exporters divide by zero on faces of no area, and print it as C does: `nan`, `-1.#IND00`, `inf`.
fn is_undefined(statement: Statement) -> bool {
    let words = statement.rest.split_whitespace().take(3).take_while(|word| !word.starts_with('#'));
    words
        .map(|word| word.trim_start_matches(['-', '+']).to_ascii_lowercase())
        .any(|word| ["nan", "inf", "1.#"].iter().any(|start| word.starts_with(start)))
}

fn parse_strictly<'a>(
    statements: &[Statement<'a>],
    kind: usize,
) -> Result<(Vec<[f64; 3]>, bool), Mistake<'a>> {
    let least = if kind == UV { 1 } else { 3 };
    let (mut tidy, mut has_more) = (String::with_capacity(48 * statements.len()), false);
    for &statement in statements {
        let mut words = statement.words();
        tidy.push('v');
        for index in 0..3 {
            let Some(word) = words.next().or((index >= least).then_some("0")) else {
                let problem = format!("`{}` has too few numbers", statement.keyword);
                return Err(culprit(statements).unwrap_or((statement.keyword, problem)));
            };
            tidy.push(' ');
            tidy.push_str(word);
        }
        tidy.push('\n');
        has_more |= words.next().is_some();
    }
    let numbers = through_tobj(tidy, statements.len()).ok_or_else(|| {
        culprit(statements).unwrap_or((statements[0].keyword, "cannot read these vertices".into()))
    })?;
    Ok((numbers, has_more))
}

/// tobj returns only vertices that a face uses, in order of use, so one face names them all.
fn through_tobj(mut tidy: String, count: usize) -> Option<Vec<[f64; 3]>> {
    if count == 0 {
        return Some(Vec::new());
    }
    tidy.push('f');
    for index in 1..=count {
        write!(tidy, " {index}").ok()?;
    }
    let no_materials = |_: &_| Err(tobj::LoadError::OpenFileFailed);
    let (models, _) =
        tobj::load_obj_buf(&mut tidy.as_bytes(), &tobj::LoadOptions::default(), no_materials)
            .ok()?;
    let numbers = &models.first()?.mesh.positions;
    let sound = numbers.len() == 3 * count && numbers.iter().copied().all(is_in_range);
    sound.then(|| numbers.as_chunks().0.to_vec())
}

fn is_in_range(number: f64) -> bool {
    number.abs() <= MAX_COORDINATE
}

/// tobj's errors name no line, so the bad number is sought afterwards.
fn culprit<'a>(statements: &[Statement<'a>]) -> Option<Mistake<'a>> {
    let mut words = statements.iter().flat_map(|statement| statement.words().take(3));
    words.find(|word| !word.parse().is_ok_and(is_in_range)).map(|word| (word, not_a_number(word)))
}

//! The `v`, `vt` and `vn` statements of a block, tidied and parsed by tobj.

use std::fmt::Write;

use super::Mistake;
use super::outline::UV;
use super::statements::{Statement, not_a_number};
use rayshoal_scene::description::MAX_COORDINATE;

/// The first three numbers of each statement. What follows them, a weight or a colour, is dropped.
pub fn parse<'a>(statements: &[Statement<'a>], kind: usize) -> Result<Vec<[f64; 3]>, Mistake<'a>> {
    let least = if kind == UV { 1 } else { 3 };
    let mut tidy = String::with_capacity(48 * statements.len());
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
    }
    through_tobj(tidy, statements.len()).ok_or_else(|| {
        culprit(statements).unwrap_or((statements[0].keyword, "cannot read these vertices".into()))
    })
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

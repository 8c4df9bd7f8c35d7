//! The `f` statements of a block, as triangles.
//!
//! tobj cannot read these a block at a time: it renumbers vertices, and needs them all at hand.

use rayshoal_math::widen;

use super::outline::{NORMAL, POSITION, State, UV};
use super::polygon::{self, MAX_CORNERS};
use super::statements::{Mistake, Statement, at_word, ends_word, words};
use crate::needs::Needs;
use crate::smoothing::BY_ANGLE;
use rayshoal_scene::description::Corners;

/// The indices of a triangle that lacks some kind of vertex data.
pub const NONE: [u32; 3] = Corners::<()>::NONE;
/// An index that a corner does not have.
const ABSENT: u32 = NONE[0];

/// One value for each triangle. It takes no room while all the values are the usual one.
pub struct Column<T> {
    values: Vec<T>,
    usual: T,
}

impl<T: Copy + PartialEq> Column<T> {
    fn new(usual: T) -> Self {
        Self { values: Vec::new(), usual }
    }

    #[inline]
    fn set(&mut self, triangle: usize, value: T) {
        if let Some(slot) = self.values.get_mut(triangle) {
            *slot = value;
        } else if value != self.usual {
            self.values.resize(triangle, self.usual);
            self.values.push(value);
        }
    }

    fn get(&self, triangle: usize) -> T {
        self.values.get(triangle).copied().unwrap_or(self.usual)
    }
}

pub struct Faces {
    count: usize,
    /// For each kind of vertex data.
    pub indices: [Column<[u32; 3]>; 3],
    pub materials: Column<u32>,
    pub groups: Column<u32>,
    /// The first triangle and the corner count of each face with more than three. They are fans
    /// until positions are known.
    polygons: Vec<(u32, u32)>,
    corners: Vec<[u32; 3]>,
}

impl Faces {
    pub fn new() -> Self {
        Self {
            count: 0,
            indices: [NONE; 3].map(Column::new),
            materials: Column::new(0),
            groups: Column::new(BY_ANGLE),
            polygons: Vec::new(),
            corners: Vec::new(),
        }
    }

    /// Adds a face. `totals` are the file's vertex counts.
    pub fn add<'a>(
        &mut self,
        statement: Statement<'a>,
        state: &State,
        totals: [u32; 3],
        needs: Needs,
    ) -> Result<(), Mistake<'a>> {
        self.corners.clear();
        let mut rest = statement.rest;
        while let Some(word) = at_word(rest).filter(|_| self.corners.len() <= MAX_CORNERS) {
            let (indices, length) = corner(word.as_bytes(), state.counts, totals)
                .map_err(|cause| (words(word).next().unwrap_or(word), cause))?;
            self.corners.push(indices);
            rest = &word[length..];
        }
        let corners = self.corners.len();
        if !(3..=MAX_CORNERS).contains(&corners) {
            return Err((
                statement.keyword,
                format!("a face must have 3 to {MAX_CORNERS} corners"),
            ));
        }
        if corners > 3 {
            self.polygons.push((self.count as u32, corners as u32));
        }
        let fan = self.count..self.count + corners - 2;
        for kind in [POSITION, UV, NORMAL] {
            if needs.vertices(kind) && self.corners.iter().all(|corner| corner[kind] != ABSENT) {
                for (triangle, last) in fan.clone().zip(2..) {
                    self.indices[kind]
                        .set(triangle, [0, last - 1, last].map(|at| self.corners[at][kind]));
                }
            }
        }
        for triangle in fan.clone() {
            self.materials.set(triangle, if needs.materials { state.material } else { 0 });
            self.groups
                .set(triangle, if needs.smoothing_groups() { state.group } else { BY_ANGLE });
        }
        self.count = fan.end;
        Ok(())
    }

    /// Cuts anew the polygons that a fan does not cover rightly.
    pub fn mend_fans(&mut self, positions: &[[f32; 3]]) {
        let (mut ring, mut points) = (Vec::new(), Vec::new());
        for &(first, corners) in &self.polygons {
            let fan = first as usize..(first + corners - 2) as usize;
            let unfan = |column: &Column<[u32; 3]>, ring: &mut Vec<u32>| {
                ring.clear();
                ring.extend(&column.get(fan.start)[..2]);
                ring.extend(fan.clone().map(|triangle| column.get(triangle)[2]));
            };
            unfan(&self.indices[POSITION], &mut ring);
            points.clear();
            points.extend(ring.iter().map(|&index| widen(positions[index as usize])));
            let Some(triangles) = polygon::triangulate_unless_fan(&points) else { continue };
            for column in &mut self.indices {
                unfan(column, &mut ring);
                // Corners on a straight edge make no triangle; one of no area fills each gap.
                let padded = triangles.iter().copied().chain(std::iter::repeat([0; 3]));
                for (triangle, corners) in fan.clone().zip(padded) {
                    column.set(triangle, corners.map(|corner| ring[corner]));
                }
            }
        }
    }

    /// Takes one column out of all blocks. It is empty if it has nothing but the usual value.
    pub fn join<T: Copy>(blocks: &mut [Self], column: fn(&mut Self) -> &mut Column<T>) -> Vec<T> {
        if blocks.iter_mut().all(|faces| column(faces).values.is_empty()) {
            return Vec::new();
        }
        let mut joined = Vec::with_capacity(blocks.iter().map(|faces| faces.count).sum());
        for faces in blocks {
            let end = joined.len() + faces.count;
            joined.extend(std::mem::take(&mut column(faces).values));
            joined.resize(end, column(faces).usual);
        }
        joined
    }
}

/// Reads the `v`, `v/vt`, `v//vn` or `v/vt/vn` that `text` starts with: its indices from 0, and its
/// length. Most of a model's bytes pass through here, so each is looked at once.
#[inline]
fn corner(text: &[u8], counts: [u32; 3], totals: [u32; 3]) -> Result<([u32; 3], usize), String> {
    let (mut indices, mut rest) = (NONE, text);
    for kind in [POSITION, UV, NORMAL] {
        if let Some(number) = take_integer(&mut rest) {
            let index = if number < 0 { i64::from(counts[kind]) + number } else { number - 1 };
            if !(0..totals[kind].into()).contains(&index) {
                return Err(out_of_range(number, kind, counts[kind], totals[kind]));
            }
            indices[kind] = index as u32;
        }
        match rest {
            [b'/', after @ ..] if kind < NORMAL => rest = after,
            _ => break,
        }
    }
    if indices[POSITION] == ABSENT || !rest.first().is_none_or(|&byte| ends_word(byte)) {
        return Err("expected whole numbers, as in `1`, `1/2`, `1//3` or `1/2/3`".into());
    }
    Ok((indices, text.len() - rest.len()))
}

/// Takes a number off the front of `text`, unless there is none or it is too long to hold.
#[inline]
fn take_integer(text: &mut &[u8]) -> Option<i64> {
    let (sign, digits) = match *text {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let (mut rest, mut value) = (digits, 0_i64);
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
        rest = after;
    }
    (1..=18).contains(&(digits.len() - rest.len())).then(|| {
        *text = rest;
        sign * value
    })
}

#[cold]
fn out_of_range(number: i64, kind: usize, before: u32, total: u32) -> String {
    let keyword = ["v", "vt", "vn"][kind];
    let reason = match number {
        0 => "indices start at 1".into(),
        ..0 => format!("{before} `{keyword}` lines come before it"),
        _ => format!("the file has {total} `{keyword}` lines"),
    };
    format!("index {number} is out of range: {reason}")
}

//! Recorded frames of balls, taken as they are, and the pairs that a user's program found in them.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::number::parse_finite;
use super::table::Table;
use super::text::{self, quote};
use super::{BALL_COLUMNS, Listed, LoadError, Problem, StateFormat, xyz};
use crate::geometry::Vec2;
use crate::model::{Ball, limits};

const MOST_ID_BYTES: usize = 200;
const GREATEST_FRAME: f64 = 9e15;

/// One ball in one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    pub frame: f64,
    /// Its place among the ids, if the file has those.
    pub unit: Option<u32>,
    pub ball: Ball,
}

pub(crate) struct Frames {
    pub sightings: Listed<Sighting>,
    /// Of the frames, each once and in rising order.
    pub numbers: Vec<f64>,
    pub ids: Vec<String>,
}

/// Numbers the ids as they first appear.
#[derive(Default)]
struct Units(FxHashMap<String, u32>);

impl Units {
    fn of(&mut self, id: Option<&str>) -> Result<Option<u32>, String> {
        let Some(id) = id.map(plain_id) else { return Ok(None) };
        if id.len() > MOST_ID_BYTES {
            return Err(format!("the id {} is longer than {MOST_ID_BYTES} bytes", quote(id)));
        }
        let next = self.0.len() as u32;
        Ok(Some(self.0.get(id).copied().unwrap_or_else(|| *self.0.entry(id.into()).or_insert(next))))
    }

    fn into_ids(self) -> Vec<String> {
        let mut ids = vec![String::new(); self.0.len()];
        self.0.into_iter().for_each(|(id, unit)| ids[unit as usize] = id);
        ids
    }
}

/// An id is text, but NumPy and spreadsheets write 7 as `7.0` or `7,00`. `7,000` may be thousands, and stays.
fn plain_id(id: &str) -> &str {
    let is_whole =
        |&(whole, zeros): &(&str, &str)| whole.parse::<i128>().is_ok() && zeros.bytes().all(|digit| digit == b'0');
    id.split_once(['.', ',']).filter(is_whole).filter(|_| !id.ends_with(",000")).map_or(id, |(whole, _)| whole)
}

pub(crate) fn read(path: &Path) -> Result<Frames, LoadError> {
    let (text, mut units) = (text::read(path, limits::TABLE_BYTES)?, Units::default());
    let read = if StateFormat::of(path) == Some(StateFormat::Xyz) { from_xyz } else { from_table };
    let (sightings, numbers) = read(&text, &mut units).map_err(|problem| problem.in_file(path.display()))?;
    Ok(Frames { sightings, numbers, ids: units.into_ids() })
}

fn from_table(text: &str, units: &mut Units) -> Result<(Listed<Sighting>, Vec<f64>), Problem> {
    let names = ["x", "y", "radius", "vx", "vy", "frame"];
    let mut lacks = [false; 2];
    let mut listed = Table::find(text, &BALL_COLUMNS)?.read_labelled(names, ["id"], |numbers, [id]| {
        lacks = [numbers[5].is_none(), id.is_none()];
        let [x, y, radius, vx, vy, frame] = numbers.map(Option::unwrap_or_default);
        let ball = Ball::new(Vec2::new(x, y), radius).with_velocity(Vec2::new(vx, vy));
        if frame.abs() > GREATEST_FRAME {
            return Err(format!("a `frame` beyond {GREATEST_FRAME:e} cannot be told from the next: count from 0"));
        }
        // Adding zero makes -0 and 0 one frame.
        Ok(Sighting { frame: frame + 0.0, unit: units.of(id)?, ball })
    })?;
    // An ignored column may have been meant as one of these.
    if !listed.notes.is_empty() {
        let notes = [
            "it has no column `frame`, so all rows are one frame",
            "it has no column `id`, so rows count from 0 in each frame",
        ];
        listed.notes.extend(notes.into_iter().zip(lacks).filter(|&(_, is_due)| is_due).map(|(note, _)| note.into()));
    }
    let mut numbers: Vec<f64> = listed.items.chunk_by(|a, b| a.frame == b.frame).map(|rows| rows[0].frame).collect();
    numbers.sort_unstable_by(f64::total_cmp);
    numbers.dedup();
    Ok((listed, if numbers.is_empty() { vec![0.0] } else { numbers }))
}

fn from_xyz(text: &str, units: &mut Units) -> Result<(Listed<Sighting>, Vec<f64>), Problem> {
    let (listed, frames) =
        xyz::read_all(text, |frame, ball, id| Ok(Sighting { frame: frame as f64, unit: units.of(id)?, ball }))?;
    if listed.items.windows(2).any(|rows| rows[0].unit.is_some() != rows[1].unit.is_some()) {
        return Err(Problem::new("some of its frames have an `id`, and some have none"));
    }
    Ok((listed, (0..frames).map(|frame| frame as f64).collect()))
}

/// Reads a table of `a`, `b` and perhaps `frame`. `make` gets each row's frame and its two ids.
pub(crate) fn read_pairs<T>(
    path: &Path,
    make: impl Fn(Option<f64>, [&str; 2]) -> Result<T, String>,
) -> Result<Listed<T>, LoadError> {
    let text = text::read(path, limits::TABLE_BYTES)?;
    let pairs = Table::find(&text, &["a", "b"]).and_then(|table| {
        table.read_labelled([], ["frame", "a", "b"], |[], [frame, a, b]| {
            let frame = frame.map(|text| parse_finite(&text.replace(',', "."))).transpose();
            make(
                frame.map_err(|cause| format!("column `frame`: {cause}"))?,
                [a, b].map(|id| plain_id(id.unwrap_or_default())),
            )
        })
    });
    pairs.map_err(|problem| problem.in_file(path.display()))
}

#[cfg(test)]
mod tests {
    use super::plain_id;

    #[test]
    fn an_id_loses_its_zero_decimals_but_not_its_thousands() {
        assert_eq!(["7.0", "7,00", "7.5", "1,000", "a.0"].map(plain_id), ["7", "7", "7.5", "1,000", "a.0"]);
    }
}

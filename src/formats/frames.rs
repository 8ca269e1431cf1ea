//! Recorded frames of balls, taken as they are.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::columns::Purpose;
use super::rows::BallRows;
use super::table::filled;
use super::text::{self, quote};
use super::xyz::Cell;
use super::{FrameChoice, Listed, LoadError, Problem};
use crate::model::{Ball, limits};

const MOST_ID_BYTES: usize = 200;

/// Which of a file's frames to take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Selection {
    /// By default the file's first.
    pub first: Option<f64>,
    /// By default all, or one if `first` is given.
    pub count: Option<usize>,
}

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
    /// One for each of them.
    pub cells: Vec<Cell>,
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
pub(super) fn plain_id(id: &str) -> &str {
    let is_whole =
        |&(whole, zeros): &(&str, &str)| whole.parse::<i128>().is_ok() && zeros.bytes().all(|digit| digit == b'0');
    id.split_once(['.', ',']).filter(is_whole).filter(|_| !id.ends_with(",000")).map_or(id, |(whole, _)| whole)
}

/// `radius` is for a file that has none.
pub(crate) fn read(path: &Path, selection: Selection, radius: Option<f64>) -> Result<Frames, LoadError> {
    let text = text::read(path, limits::TABLE_BYTES)?;
    let frames = BallRows::of(path, &text, Purpose::Boxes, radius).and_then(|rows| read_frames(&rows, selection));
    frames.map_err(|problem| problem.in_file(path.display()))
}

fn read_frames(rows: &BallRows, Selection { first, count }: Selection) -> Result<Frames, Problem> {
    let all = rows.frame_numbers()?;
    let start = FrameChoice::Number(first.or(all.first().copied()).unwrap_or_default()).place_in(&all)?;
    let end = start.saturating_add(count.unwrap_or(if first.is_some() { 1 } else { usize::MAX })).min(all.len());
    let (mut sightings, mut units) = (Listed::with_room_for(rows.most_rows(None))?, Units::default());
    let mut lacks = [false; 2];
    sightings.notes = rows.for_each(&|number| (all[start]..=all[end - 1]).contains(&number), |row| {
        lacks = [row.frame.is_none(), row.id.is_none()];
        let unit = units.of(filled("id", row.id)?)?;
        sightings.push(Sighting { frame: row.frame.unwrap_or_default(), unit, ball: row.ball }, row.line);
        Ok(())
    })?;
    if sightings.items.windows(2).any(|rows| rows[0].unit.is_some() != rows[1].unit.is_some()) {
        return Err(Problem::new("some of its frames have an `id`, and some have none"));
    }
    // An ignored column may have been meant as one of these.
    if !sightings.notes.is_empty() {
        let notes = [
            "it has no column `frame`, so all rows are one frame",
            "it has no column `id`, so rows count from 0 in each frame",
        ];
        sightings.notes.extend(notes.into_iter().zip(lacks).filter(|&(_, is_due)| is_due).map(|(note, _)| note.into()));
    }
    let cells = (start..end).map(|place| rows.cell(place)).collect::<Result<_, _>>()?;
    Ok(Frames { sightings, numbers: all[start..end].into(), cells, ids: units.into_ids() })
}

#[cfg(test)]
mod tests {
    use super::plain_id;

    #[test]
    fn an_id_loses_its_zero_decimals_but_not_its_thousands() {
        assert_eq!(["7.0", "7,00", "7.5", "1,000", "a.0"].map(plain_id), ["7", "7", "7.5", "1,000", "a.0"]);
    }
}

//! Boxes out and pairs in, so that a program in any language can be checked.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::truth::TruePairs;
use super::{Pair, Recording};
use crate::formats::safe_output::as_cell;
use crate::formats::text::quote;
use crate::formats::{Problem, pairs};

/// So many missed pairs are listed.
const MOST_LISTED: usize = 10;

/// A user's pairs, held to the truth.
#[derive(Debug, Default, Serialize)]
pub(crate) struct PairCheck {
    pub dt: f64,
    pub frames: usize,
    pub pairs: u64,
    pub missed: u64,
    pub extra: u64,
    pub repeated: u64,
    pub first_missed: Vec<MissedPair>,
}

#[derive(Debug, Serialize)]
pub(crate) struct MissedPair {
    pub frame: f64,
    pub ids: [String; 2],
    /// Each is left, top, right and bottom.
    pub boxes: [[f64; 4]; 2],
}

/// A box that crosses a seam has a row for each side, so a program that knows nothing of seams finds all the pairs.
pub(crate) fn write_boxes(recording: &Recording, out: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(["frame", "id", "left", "top", "right", "bottom"])?;
    for (place, frame) in recording.frames().iter().enumerate() {
        let number = recording.numbers[place].to_string();
        for (index, aabb) in (0..).zip(frame.boxes()) {
            let unit = frame.units()[frame.original_of(index) as usize];
            // With the digits of an `f64`, an edge reads back exactly at either precision.
            let edges = aabb.edges().map(|edge| format!("{:?}", f64::from(edge)));
            csv.write_record([&number, &as_cell(&recording.id_of(unit))].into_iter().chain(&edges))?;
        }
    }
    csv.flush()
}

impl PairCheck {
    /// Checks the `text` of a table of pairs. `truths` has one for each frame.
    pub fn of_table(text: &str, recording: &Recording, truths: &[TruePairs]) -> Result<Self, Problem> {
        let mut check = Self { dt: recording.dt, frames: truths.len(), ..Self::default() };
        for (place, (found, truth)) in read_pairs(text, recording)?.iter().zip(truths).enumerate() {
            let frame = &recording.frames()[place];
            let errors = truth.errors_in(found, frame);
            check.pairs += truth.pairs().len() as u64;
            check.missed += errors.missed.len() as u64;
            check.extra += errors.extra;
            check.repeated += errors.repeated;
            let listed = errors.missed.iter().take(MOST_LISTED - check.first_missed.len());
            check.first_missed.extend(listed.map(|pair| MissedPair {
                frame: recording.numbers[place],
                ids: pair.map(|index| recording.id_of(frame.units()[index as usize])),
                boxes: pair.map(|index| frame.boxes()[index as usize].edges().map(f64::from)),
            }));
        }
        Ok(check)
    }
}

/// The pairs of each frame, as indices.
fn read_pairs(text: &str, recording: &Recording) -> Result<Vec<Vec<Pair>>, Problem> {
    let units: FxHashMap<&str, u32> = recording.ids.iter().map(String::as_str).zip(0..).collect();
    let unit_of = |id: &str| if units.is_empty() { id.parse().ok() } else { units.get(id).copied() };
    let mut rows = vec![Vec::new(); recording.frames().len()];
    pairs::for_each_pair(text, |line, number, ids| {
        let place = match number {
            None if recording.frames().len() > 1 => {
                return Err("the input has several frames, so pairs need a `frame`".into());
            }
            None => 0,
            Some(number) => Some(recording.numbers.partition_point(|&own| own < number))
                .filter(|&place| recording.numbers.get(place) == Some(&number))
                .ok_or_else(|| format!("frame {number} is not among those taken from the input"))?,
        };
        // `write_boxes` puts a quote before an id that a spreadsheet would run.
        let [a, b] = ids.map(|id| {
            let unit = unit_of(id).or_else(|| unit_of(id.strip_prefix('\'')?));
            unit.ok_or_else(|| format!("the input has no id {}", quote(id)))
        });
        rows[place].push(([a?, b?], line as u32));
        Ok(())
    })?;
    let indexed = |(place, rows): (usize, Vec<([u32; 2], u32)>)| {
        let frame = &recording.frames()[place];
        let indices: FxHashMap<u32, u32> = frame.units()[..frame.original_count()].iter().copied().zip(0..).collect();
        let index_of = |unit, line: u32| {
            indices.get(&unit).copied().ok_or_else(|| {
                let cause = format!("frame {} has no id {}", recording.numbers[place], quote(&recording.id_of(unit)));
                Problem::at(line as usize, cause)
            })
        };
        rows.into_iter().map(|([a, b], line)| Ok([index_of(a, line)?, index_of(b, line)?])).collect()
    };
    rows.into_iter().enumerate().map(indexed).collect()
}

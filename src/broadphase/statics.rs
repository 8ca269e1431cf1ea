//! Takes a file's rows in as boxes that never move.

use rustc_hash::FxHashMap;

use super::from_file::{item_of, lone_copy, too_far};
use super::item::Item;
use super::{Aabb, Layers, Recording};
use crate::formats::Problem;
use crate::formats::frames::{STATIC_LAYER, Sighting};
use crate::formats::text::quote;
use crate::geometry::Vec2;

/// Where a file lists one static.
struct Listing {
    first_line: usize,
    /// Its box, and the copies at seams.
    boxes: Vec<Aabb>,
    frames: usize,
    /// The number of the latest frame, and the line there.
    latest: (f64, usize),
}

impl Recording {
    /// Takes in rows, each with its line. A static is listed in the first of the frames `numbers`, or in all of them.
    pub(super) fn add_statics<'a>(
        &mut self,
        rows: impl Iterator<Item = (&'a Sighting, usize)>,
        ids: &[String],
        numbers: &[f64],
    ) -> Result<(), Problem> {
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by(|a, b| a.0.frame.total_cmp(&b.0.frame));
        let (mut listings, first_number) = (FxHashMap::<String, Listing>::default(), self.given_statics.len());
        let frames = rows.chunk_by(|a, b| a.0.frame == b.0.frame);
        for (number, &(row, line)) in frames.flat_map(|own| (first_number..).zip(own)) {
            let id = row.unit.map_or_else(|| format!("{STATIC_LAYER}{number}"), |unit| ids[unit as usize].clone());
            let item = Item { layer: Layers::STATIC, ..item_of(row, 0, 1.0, line)? };
            let aabb =
                Some(Aabb::around(item.swept())).filter(Aabb::is_valid).ok_or_else(|| Problem::at(line, too_far()))?;
            let is_first_frame = row.frame == numbers[0];
            if !is_first_frame && !listings.contains_key(&id) {
                return Err(comes_and_goes(&id, line));
            }
            let new = Listing { first_line: line, boxes: Vec::new(), frames: 0, latest: (f64::NAN, line) };
            let listing = listings.entry(id.clone()).or_insert(new);
            listing.count(row, &id, line)?;
            if item.travel != Vec2::ZERO || !(is_first_frame || listing.boxes.contains(&aabb)) {
                return Err(Problem::at(line, format!("the static {} moves, and statics cannot", quote(&id))));
            } else if is_first_frame {
                listing.boxes.push(aabb);
                self.given_statics.push((id, item));
            }
        }
        let passing = listings.iter().filter(|(_, listing)| ![1, numbers.len()].contains(&listing.frames));
        let first = passing.min_by_key(|(_, listing)| listing.first_line);
        first.map_or(Ok(()), |(id, listing)| Err(comes_and_goes(id, listing.first_line)))
    }
}

impl Listing {
    /// The rows must come in the order of their frames.
    fn count(&mut self, row: &Sighting, id: &str, line: usize) -> Result<(), Problem> {
        let (latest_frame, latest_line) = self.latest;
        match (row.frame == latest_frame, row.is_seam_copy) {
            (true, true) => Ok(()),
            (true, false) => {
                Err(Problem::at(line, format!("two statics have the id {}, here and on line {latest_line}", quote(id))))
            }
            (false, true) => Err(lone_copy(line)),
            (false, false) => {
                (self.frames, self.latest) = (self.frames + 1, (row.frame, line));
                Ok(())
            }
        }
    }
}

fn comes_and_goes(id: &str, line: usize) -> Problem {
    Problem::at(line, format!("the static {} is in only some frames, and statics cannot come and go", quote(id)))
        .with_hint("list it in the first frame or in all, or give it another layer")
}

//! Makes a recording of the rows of a table or an XYZ file.

use std::path::Path;

use super::item::Item;
use super::recording::USUAL_LAYER;
use super::{Frame, InvalidBox, Layers, Recording};
use crate::formats::frames::{self, FrameOptions, Frames, STATIC_LAYER, Sighting};
use crate::formats::text::quote;
use crate::formats::xyz::Cell;
use crate::formats::{Listed, LoadError, Problem};
use crate::geometry::{Obstacle, Seams, Vec2};
use crate::model::limits;

impl Recording {
    /// Every frame of a table or an XYZ file, as it is. A ball's box holds its disc now and after `dt` seconds.
    ///
    /// # Errors
    /// If the file cannot be read, a ball is out of range, or a frame has an id twice.
    pub fn open(path: impl AsRef<Path>, dt: f64) -> Result<Self, LoadError> {
        Self::default().read(path.as_ref(), dt, FrameOptions::default())
    }

    /// Fills an empty recording.
    pub(crate) fn read(mut self, path: &Path, dt: f64, options: FrameOptions) -> Result<Self, LoadError> {
        let in_file = |problem: Problem| problem.in_file(path.display());
        if !(0.0..=*limits::DT.end()).contains(&dt) {
            return Err(in_file(Problem::new(format!("dt must be from 0 to {:e}, not {dt}", limits::DT.end()))));
        }
        self.dt = dt;
        self.fill(frames::read(path, options)?).map_err(in_file)?;
        Ok(self)
    }

    fn fill(&mut self, Frames { sightings, all_numbers, numbers, cells, ids, layers }: Frames) -> Result<(), Problem> {
        let Listed { items: rows, lines, notes } = sightings;
        if rows.len() > limits::BALLS {
            return Err(Problem::new(format!("it has {} rows, and the limit is {}", rows.len(), limits::BALLS)));
        }
        let bytes = 2 * Self::BYTES_PER_BOX + 4 + self.items.as_ref().map_or(0, |_| Self::BYTES_PER_ITEM);
        Problem::unless_room_for(rows.len() as u64 * bytes, "its boxes")?;
        let is_static = |row: &Sighting| layers.get(usize::from(row.layer)).is_some_and(|name| name == STATIC_LAYER);
        let with_lines = || rows.iter().zip(lines.iter().map(|&line| line as usize));
        self.add_statics(with_lines().filter(|(row, _)| is_static(row)), &ids, &all_numbers)?;

        let mut moving: Vec<(&Sighting, usize)> = with_lines().filter(|(row, _)| !is_static(row)).collect();
        moving.sort_by(|a, b| a.0.frame.total_cmp(&b.0.frame));
        let (mut later, mut last_seen) = (&moving[..], vec![None; ids.len()]);
        (self.ids, self.notes) = (ids, notes);
        for (&number, cell) in numbers.iter().zip(cells) {
            let own;
            (own, later) = later.split_at(later.partition_point(|(row, _)| row.frame <= number));
            self.world = seams_of(&cell)?;
            self.add_rows(own, &mut last_seen)?;
        }
        self.numbers = numbers;
        self.layer_names =
            layers.into_iter().map(|name| if name.is_empty() { USUAL_LAYER.into() } else { name }).collect();
        if !self.given_statics.is_empty() {
            self.share(Layers::all()).map_err(|_| Problem::new(too_far()))?;
        }
        Ok(())
    }

    /// Adds the frame of these rows, each with its line. `last_seen` has each unit's latest frame, and its index there.
    fn add_rows(&mut self, rows: &[(&Sighting, usize)], last_seen: &mut [Option<(usize, u32)>]) -> Result<(), Problem> {
        let (mut items, mut lines, mut copies) = (Vec::<Item>::new(), Vec::new(), Vec::new());
        for &(row, line) in rows {
            let (item, index) = (item_of(row, items.len() as u32, self.dt, line)?, items.len() as u32);
            match row.unit.map(|unit| &mut last_seen[unit as usize]) {
                Some(Some((frame, first))) if *frame == self.frames.len() && row.is_seam_copy => {
                    copies.push((item, *first));
                    continue;
                }
                Some(Some((frame, first))) if *frame == self.frames.len() => {
                    let (id, first_line) = (quote(&self.ids[item.unit as usize]), lines[*first as usize]);
                    let cause = format!("id {id} is in this frame twice, here and on line {first_line}");
                    return Err(Problem::at(line, cause)
                        .with_hint("rows of different instants must differ in a column `frame`"));
                }
                _ if row.is_seam_copy => return Err(lone_copy(line)),
                Some(seen) => *seen = Some((self.frames.len(), index)),
                None => {}
            }
            items.push(item);
            lines.push(line);
        }
        let refuse = |InvalidBox { index }| Problem::at(lines[index], too_far());
        let mut frame = Frame::of_items(&mut items, &self.world.0, self.world.1).map_err(refuse)?;
        for (unit, (copy, original)) in (frame.unit_count().max(self.ids.len() as u32)..).zip(copies) {
            items.push(Item { unit, ..copy });
            frame.push_copy(&items[items.len() - 1], original).map_err(refuse)?;
        }
        self.add_frame(frame, items);
        Ok(())
    }
}

/// A row with no id is the unit `index`.
pub(super) fn item_of(row: &Sighting, index: u32, dt: f64, line: usize) -> Result<Item, Problem> {
    let Sighting { unit, layer, solid, velocity, .. } = *row;
    match solid {
        Obstacle::Segment(disc) if disc.radius < 0.0 => {
            Err(Problem::at(line, format!("a radius cannot be negative, and this is {}", disc.radius)))
        }
        Obstacle::Rect(rect) if rect.left > rect.right || rect.top > rect.bottom => {
            Err(Problem::at(line, "a box needs left <= right and top <= bottom, since y grows down"))
        }
        _ => Ok(Item { unit: unit.unwrap_or(index), layer, solid, travel: velocity * dt }),
    }
}

pub(super) fn lone_copy(line: usize) -> Problem {
    Problem::at(line, "a `seam_copy` needs an earlier row of its frame with the same id")
}

pub(super) fn too_far() -> String {
    format!("the ball's box reaches further than {:e} from the origin", limits::COORDINATE)
}

/// The seams of a file's frame, and the top-left corner of its world.
fn seams_of(cell: &Cell) -> Result<(Seams, Vec2), Problem> {
    match (cell.periodic.filter(|axes| axes.contains(&true)), cell.bounds) {
        (Some(periodic), Some(bounds)) => Ok((Seams::new(bounds.size(), periodic), bounds.top_left())),
        (Some(_), None) => Err(Problem::new(Cell::NEEDS_BOUNDS)),
        (None, _) => Ok((Seams::default(), Vec2::ZERO)),
    }
}

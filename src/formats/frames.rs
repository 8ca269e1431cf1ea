//! Recorded frames of balls, taken as they are.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::columns::Purpose;
use super::rows::BallRows;
use super::table::filled;
use super::text::{self, plain_id, quote};
use super::xyz::Cell;
use super::{FrameChoice, Listed, LoadError, Problem};
use crate::geometry::{Obstacle, Segment, Vec2};
use crate::model::limits;

/// The layer of what never moves.
pub(crate) const STATIC_LAYER: &str = "static";
/// Of an id, or the name of a layer.
const MOST_NAME_BYTES: usize = 200;
/// One more number is that of the statics.
const MOST_LAYERS: usize = u8::MAX as usize;

/// Which of a file's frames to take, and how.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameOptions<'a> {
    /// By default the file's first.
    pub first: Option<f64>,
    /// By default all, or one if `first` is given.
    pub count: Option<usize>,
    /// For a file that has none.
    pub radius: Option<f64>,
    /// It must exist. By default the column `layer` is read, if there is one.
    pub layer_column: Option<&'a str>,
}

/// One ball or box in one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    pub frame: f64,
    /// Its place among the ids, if the file has those.
    pub unit: Option<u32>,
    /// Its place among the layers, if the file has those.
    pub layer: u8,
    /// A ball is a peg.
    pub solid: Obstacle,
    pub velocity: Vec2,
    pub is_seam_copy: bool,
}

pub(crate) struct Frames {
    /// The rows of the frames that were taken, and the statics of all frames.
    pub sightings: Listed<Sighting>,
    /// Of all the file's frames, each once and in rising order.
    pub all_numbers: Vec<f64>,
    /// Of those that were taken.
    pub numbers: Vec<f64>,
    /// One for each of them.
    pub cells: Vec<Cell>,
    pub ids: Vec<String>,
    pub layers: Vec<String>,
}

/// Numbers ids or layers as they first appear.
#[derive(Default)]
struct Names(FxHashMap<String, u32>);

impl Names {
    fn number_of(&mut self, what: &str, name: Option<&str>) -> Result<Option<u32>, String> {
        let Some(name) = name.map(plain_id) else { return Ok(None) };
        if name.len() > MOST_NAME_BYTES {
            return Err(format!("the {what} {} is longer than {MOST_NAME_BYTES} bytes", quote(name)));
        }
        let next = self.0.len() as u32;
        Ok(Some(self.0.get(name).copied().unwrap_or_else(|| *self.0.entry(name.into()).or_insert(next))))
    }

    fn into_list(self) -> Vec<String> {
        let mut names = vec![String::new(); self.0.len()];
        self.0.into_iter().for_each(|(name, number)| names[number as usize] = name);
        names
    }
}

/// A name without the quote that was put before it to keep a spreadsheet from running it.
fn without_guard(name: &str) -> &str {
    name.strip_prefix('\'').filter(|rest| text::looks_like_formula(rest)).unwrap_or(name)
}

pub(crate) fn read(path: &Path, options: FrameOptions) -> Result<Frames, LoadError> {
    let text = text::read(path, limits::TABLE_BYTES)?;
    let rows = BallRows::of(path, &text, Purpose::Boxes, options.radius);
    let frames =
        rows.and_then(|rows| read_frames(&rows.with_layers_in(options.layer_column.unwrap_or("layer")), options));
    frames.map_err(|problem| problem.in_file(path.display()))
}

fn read_frames(
    rows: &BallRows,
    FrameOptions { first, count, layer_column, .. }: FrameOptions,
) -> Result<Frames, Problem> {
    let all = rows.frame_numbers()?;
    let start = FrameChoice::Number(first.or(all.first().copied()).unwrap_or_default()).place_in(&all)?;
    let end = start.saturating_add(count.unwrap_or(if first.is_some() { 1 } else { usize::MAX })).min(all.len());
    let (mut sightings, mut units) = (Listed::with_room_for(rows.most_rows(None))?, Names::default());
    let (mut layers, mut lacks) = (Names::default(), [false; 2]);
    let (taken, has_statics) = (all[start]..=all[end - 1], std::cell::Cell::new(false));
    // Every static is in the first frame, so a file with none there need not be searched for them.
    let is_wanted =
        |number| taken.contains(&number) || number == all[0] || has_statics.get() || !rows.can_skip_frames();
    sightings.notes = rows.for_each(&is_wanted, |row| {
        if row.layer == Some(STATIC_LAYER) {
            has_statics.set(true);
        } else if !taken.contains(&row.frame.unwrap_or_default()) {
            return Ok(());
        }
        lacks = [row.frame.is_none(), row.id.is_none()];
        let unit = units.number_of("id", filled("id", row.id)?.map(without_guard))?;
        let layer = layers.number_of("layer", row.layer.map(without_guard))?.unwrap_or_default();
        if layer as usize >= MOST_LAYERS {
            return Err(format!("there are more than {MOST_LAYERS} layers, which is the limit"));
        }
        let solid =
            row.edges.map_or(Obstacle::Segment(Segment::peg(row.ball.position, row.ball.radius)), Obstacle::Rect);
        let (frame, velocity) = (row.frame.unwrap_or_default(), row.ball.velocity);
        sightings.push(
            Sighting { frame, unit, layer: layer as u8, solid, velocity, is_seam_copy: row.is_seam_copy },
            row.line,
        );
        Ok(())
    })?;
    if let Some(column) = layer_column.filter(|_| layers.0.is_empty() && !sightings.items.is_empty()) {
        return Err(Problem::new(format!("it has no column {} to take the layers from", quote(column))));
    } else if sightings.items.windows(2).any(|rows| rows[0].unit.is_some() != rows[1].unit.is_some()) {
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
    let numbers = all[start..end].into();
    Ok(Frames { sightings, all_numbers: all, numbers, cells, ids: units.into_list(), layers: layers.into_list() })
}

//! A run of frames, from a simulation or from a user's file.

use std::path::Path;

use super::{Frame, InvalidBox};
use crate::formats::frames::{self, Frames, Selection, Sighting};
use crate::formats::text::quote;
use crate::formats::xyz::Cell;
use crate::formats::{Listed, LoadError, Problem};
use crate::geometry::{Seams, Vec2};
use crate::model::{Ball, limits};

/// Frames in the order of time.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    frames: Vec<Frame>,
    /// What the input calls each frame, in rising order.
    pub(crate) numbers: Vec<f64>,
    /// What it calls each unit. Without ids this is empty, and a unit goes by its number.
    pub(super) ids: Vec<String>,
    /// The sum and the greatest of the balls' diameters.
    pub(super) diameters: [f64; 2],
    /// How far ahead the boxes of the last frame reach, in seconds.
    pub(crate) dt: f64,
    notes: Vec<String>,
}

impl Recording {
    /// What a recording holds for each box.
    pub(crate) const BYTES_PER_BOX: u64 = 28;

    /// Every frame of a table or an XYZ file, as it is. A ball's box holds its disc now and after `dt` seconds.
    ///
    /// # Errors
    /// If the file cannot be read, a ball is out of range, or a frame has an id twice.
    pub fn open(path: impl AsRef<Path>, dt: f64) -> Result<Self, LoadError> {
        Self::open_part(path.as_ref(), dt, Selection::default(), None)
    }

    /// `radius` is for a file that has none.
    pub(crate) fn open_part(
        path: &Path,
        dt: f64,
        selection: Selection,
        radius: Option<f64>,
    ) -> Result<Self, LoadError> {
        let in_file = |problem: Problem| problem.in_file(path.display());
        if !(0.0..=*limits::DT.end()).contains(&dt) {
            return Err(in_file(Problem::new(format!("dt must be from 0 to {:e}, not {dt}", limits::DT.end()))));
        }
        Self::of_frames(frames::read(path, selection, radius)?, dt).map_err(in_file)
    }

    /// Adds a frame, in which the balls' units count from 0. A ball's box holds its disc now and after `dt` seconds.
    ///
    /// # Errors
    /// If a box is out of range. Nothing is added then.
    pub fn push<'a>(&mut self, balls: impl IntoIterator<Item = &'a Ball>, dt: f64) -> Result<(), InvalidBox> {
        self.push_across(&Seams::default(), balls, dt)
    }

    /// [`push`](Self::push), for a world with these `seams`.
    pub(crate) fn push_across<'a>(
        &mut self,
        seams: &Seams,
        balls: impl IntoIterator<Item = &'a Ball>,
        dt: f64,
    ) -> Result<(), InvalidBox> {
        let balls: Vec<(u32, Ball)> = (0..).zip(balls.into_iter().copied()).collect();
        self.add_frame(&balls, dt, seams, Vec2::ZERO)?;
        self.numbers.push(self.numbers.last().map_or(0.0, |last| last + 1.0));
        Ok(())
    }

    fn add_frame(&mut self, balls: &[(u32, Ball)], dt: f64, seams: &Seams, origin: Vec2) -> Result<(), InvalidBox> {
        self.frames.push(Frame::of_balls(balls, dt, seams, origin)?);
        self.diameters = balls.iter().map(|(_, ball)| ball).fold(self.diameters, with_diameter);
        self.dt = dt;
        Ok(())
    }

    /// The frames.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// A line for the user on each thing in the file that was ignored.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    fn of_frames(Frames { sightings, numbers, cells, ids }: Frames, dt: f64) -> Result<Self, Problem> {
        let Listed { items, lines, notes } = sightings;
        if items.len() > limits::BALLS {
            return Err(Problem::new(format!("it has {} rows, and the limit is {}", items.len(), limits::BALLS)));
        }
        Problem::unless_room_for(items.len() as u64 * (2 * Self::BYTES_PER_BOX + 4), "its boxes")?;
        let mut order: Vec<u32> = (0..items.len() as u32).collect();
        order.sort_by(|&a, &b| items[a as usize].frame.total_cmp(&items[b as usize].frame));
        // The frame and the line on which each unit was last seen.
        let mut last_seen = vec![None; ids.len()];
        let (mut recording, mut later) = (Self { ids, dt, notes, ..Self::default() }, &order[..]);
        for (place, (&number, cell)) in numbers.iter().zip(cells).enumerate() {
            let rows;
            (rows, later) = later.split_at(later.partition_point(|&row| items[row as usize].frame <= number));
            let line_of = |index: usize| lines[rows[index] as usize] as usize;
            let mut balls = Vec::with_capacity(rows.len());
            for (index, Sighting { unit, ball, .. }) in rows.iter().map(|&row| items[row as usize]).enumerate() {
                let line = line_of(index);
                if let Some(unit) = unit
                    && let Some((seen_in, first_line)) = last_seen[unit as usize].replace((place, line))
                    && seen_in == place
                {
                    let id = quote(&recording.ids[unit as usize]);
                    let cause = format!("id {id} is in this frame twice, here and on line {first_line}");
                    return Err(Problem::at(line, cause)
                        .with_hint("rows of different instants must differ in a column `frame`"));
                }
                if ball.radius < 0.0 {
                    return Err(Problem::at(line, format!("a radius cannot be negative, and this is {}", ball.radius)));
                }
                balls.push((unit.unwrap_or(index as u32), ball));
            }
            let (seams, origin) = seams_of(&cell)?;
            recording.add_frame(&balls, recording.dt, &seams, origin).map_err(|InvalidBox { index }| {
                let cause = format!("the ball's box reaches further than {:e} from the origin", limits::COORDINATE);
                Problem::at(line_of(index), cause)
            })?;
        }
        Ok(Self { numbers, ..recording })
    }
}

/// The seams of a file's frame, and the top-left corner of its world.
fn seams_of(cell: &Cell) -> Result<(Seams, Vec2), Problem> {
    match (cell.periodic.filter(|axes| axes.contains(&true)), cell.bounds) {
        (Some(periodic), Some(bounds)) => Ok((Seams::new(bounds.size(), periodic), bounds.top_left())),
        (Some(_), None) => Err(Problem::new(Cell::NEEDS_BOUNDS)),
        (None, _) => Ok((Seams::default(), Vec2::ZERO)),
    }
}

fn with_diameter([sum, greatest]: [f64; 2], ball: &Ball) -> [f64; 2] {
    [sum + 2.0 * ball.radius, greatest.max(2.0 * ball.radius)]
}

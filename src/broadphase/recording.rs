//! A run of frames, from a simulation or from a user's file.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::Frame;
use crate::formats::frames::{self, Sighting};
use crate::formats::text::quote;
use crate::formats::{Listed, LoadError, Problem};
use crate::model::{Ball, limits};

/// Frames in the order of time.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    frames: Vec<Frame>,
    /// What the input calls each frame, in rising order.
    numbers: Vec<f64>,
    /// What it calls each unit. Without ids this is empty, and a unit goes by its number.
    ids: Vec<String>,
    /// The sum and the greatest of the balls' diameters.
    diameters: [f64; 2],
    /// How far ahead the boxes of the last frame reach, in seconds.
    dt: f64,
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
        Self::open_first(path.as_ref(), dt, usize::MAX)
    }

    pub(crate) fn open_first(path: &Path, dt: f64, most_frames: usize) -> Result<Self, LoadError> {
        let in_file = |problem: Problem| problem.in_file(path.display());
        if !(0.0..=*limits::DT.end()).contains(&dt) {
            return Err(in_file(Problem::new(format!("dt must be from 0 to {:e}, not {dt}", limits::DT.end()))));
        }
        let mut read = frames::read(path)?;
        read.numbers.truncate(most_frames);
        Self::of_sightings(read.sightings, read.numbers, read.ids, dt).map_err(in_file)
    }

    /// Adds a frame, in which the balls' units count from 0. A ball's box holds its disc now and after `dt` seconds.
    ///
    /// # Errors
    /// If a box is out of range. Nothing is added then.
    pub fn push<'a>(&mut self, balls: impl IntoIterator<Item = &'a Ball>, dt: f64) -> Result<(), super::InvalidBox> {
        let (mut frame, mut diameters) = (Frame::default(), self.diameters);
        for (unit, ball) in (0..).zip(balls) {
            frame.push_ball(unit, ball, dt)?;
            diameters = with_diameter(diameters, ball);
        }
        (self.diameters, self.dt) = (diameters, dt);
        self.numbers.push(self.numbers.last().map_or(0.0, |last| last + 1.0));
        self.frames.push(frame);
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

    fn of_sightings(listed: Listed<Sighting>, numbers: Vec<f64>, ids: Vec<String>, dt: f64) -> Result<Self, Problem> {
        let Listed { items, lines, notes } = listed;
        if items.len() > limits::BALLS {
            return Err(Problem::new(format!("it has {} rows, and the limit is {}", items.len(), limits::BALLS)));
        }
        Problem::unless_room_for(items.len() as u64 * (2 * Self::BYTES_PER_BOX + 4), "its boxes")?;
        let mut recording =
            Self { frames: vec![Frame::default(); numbers.len()], numbers, ids, dt, notes, ..Self::default() };
        let mut order: Vec<u32> = (0..items.len() as u32).collect();
        order.sort_by(|&a, &b| items[a as usize].frame.total_cmp(&items[b as usize].frame));
        // The frame and the line on which each unit was last seen.
        let mut last_seen = vec![None; recording.ids.len()];
        for row in order {
            let (Sighting { frame: number, unit, ball }, line) = (items[row as usize], lines[row as usize] as usize);
            let Some(place) = recording.place_of(number) else { break };
            if let Some(unit) = unit
                && let Some((seen_in, first_line)) = last_seen[unit as usize].replace((place, line))
                && seen_in == place
            {
                let id = quote(&recording.ids[unit as usize]);
                let cause = format!("id {id} is in this frame twice, here and on line {first_line}");
                return Err(Problem::at(line, cause).with_hint("a column `frame` tells frames apart"));
            }
            if ball.radius < 0.0 {
                return Err(Problem::at(line, format!("a radius cannot be negative, and this is {}", ball.radius)));
            }
            let frame = &mut recording.frames[place];
            frame.push_ball(unit.unwrap_or(frame.boxes().len() as u32), &ball, dt).map_err(|_| {
                Problem::at(
                    line,
                    format!("the ball's box reaches further than {:e} from the origin", limits::COORDINATE),
                )
            })?;
            recording.diameters = with_diameter(recording.diameters, &ball);
        }
        Ok(recording)
    }

    pub(crate) fn dt(&self) -> f64 {
        self.dt
    }

    pub(crate) fn box_count(&self) -> usize {
        self.frames.iter().map(|frame| frame.boxes().len()).sum()
    }

    /// The mean and the greatest diameter of the balls.
    pub(crate) fn diameters(&self) -> [f64; 2] {
        [self.diameters[0] / self.box_count().max(1) as f64, self.diameters[1]]
    }

    /// What the input calls the frame at `place`.
    pub(crate) fn number_of(&self, place: usize) -> f64 {
        self.numbers[place]
    }

    pub(super) fn place_of(&self, number: f64) -> Option<usize> {
        Some(self.numbers.partition_point(|&own| own < number))
            .filter(|&place| self.numbers.get(place) == Some(&number))
    }

    /// What the input calls a unit.
    pub(crate) fn id_of(&self, unit: u32) -> String {
        self.ids.get(unit as usize).cloned().unwrap_or_else(|| unit.to_string())
    }

    /// The inverse of [`id_of`](Self::id_of).
    pub(super) fn unit_finder(&self) -> impl Fn(&str) -> Option<u32> {
        let units: FxHashMap<&str, u32> = self.ids.iter().map(String::as_str).zip(0..).collect();
        move |id| if units.is_empty() { id.parse().ok() } else { units.get(id).copied() }
    }
}

fn with_diameter([sum, greatest]: [f64; 2], ball: &Ball) -> [f64; 2] {
    [sum + 2.0 * ball.radius, greatest.max(2.0 * ball.radius)]
}

//! The files that `run` writes as it goes.

use std::io;

use super::failure::Failure;
use super::outputs::Output;
use crate::engine::World;
use crate::formats::{OutputFile, xyz};
use crate::model::State;
use crate::physics::CollisionCounts;
use crate::report::step_log;

pub struct Streams {
    pub trace: Option<Output>,
    pub every: u64,
    pub collisions: Option<Output>,
    pub series: Option<Output>,
    /// By id, whether a ball is in the trace and the collisions. `None` for all.
    pub only: Option<Vec<bool>>,
}

fn is_chosen(only: &Option<Vec<bool>>) -> impl Fn(usize) -> bool {
    move |id| only.as_ref().is_none_or(|only| only[id])
}

impl Streams {
    /// Whether there is a stream, and nobody reads any of them.
    pub fn is_unread(&self) -> bool {
        let mut outputs = [&self.trace, &self.collisions, &self.series].into_iter().flatten().peekable();
        outputs.peek().is_some() && outputs.all(Output::has_lost_reader)
    }

    pub fn has_failed(&self) -> bool {
        [&self.trace, &self.collisions, &self.series].into_iter().flatten().any(Output::has_failed)
    }

    pub fn begin(&mut self, start: &State) -> Result<(), Failure> {
        Failure::of_all([
            write_to(self.trace.as_mut(), |file| xyz::write_frame(start, is_chosen(&self.only), file)),
            write_to(self.collisions.as_mut(), |file| step_log::begin_collisions(&start.groups, file)),
            write_to(self.series.as_mut(), |file| step_log::begin_series(&start.groups, file)),
        ])
    }

    /// If one stream fails, the others still get the step, so that they end where the saved state does.
    pub fn add_step(&mut self, world: &World, taken: u64, counts: &CollisionCounts) -> Result<(), Failure> {
        let is_chosen = &is_chosen(&self.only);
        let trace = self.trace.as_mut().filter(|_| taken.is_multiple_of(self.every));
        Failure::of_all([
            write_to(trace, |file| xyz::write_frame(&world.state(), is_chosen, file)),
            write_to(self.collisions.as_mut(), |file| step_log::add_collisions(world, is_chosen, file)),
            write_to(self.series.as_mut(), |file| step_log::add_to_series(world, counts, file)),
        ])
    }
}

fn write_to(output: Option<&mut Output>, write: impl FnOnce(&mut OutputFile) -> io::Result<()>) -> Result<(), Failure> {
    output.map_or(Ok(()), |output| output.write(write))
}

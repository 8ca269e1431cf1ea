//! The files that `run` writes as it goes, and the balls that `--only` limits them to.

use std::io;
use std::ops::RangeInclusive;

use super::failure::Failure;
use super::outputs::Output;
use crate::engine::World;
use crate::formats::text::quote;
use crate::formats::{OutputFile, xyz};
use crate::model::State;
use crate::physics::CollisionCounts;
use crate::report::step_log;

pub struct Streams {
    pub trace: Option<Output>,
    pub every: u64,
    pub collisions: Option<Output>,
    pub series: Option<Output>,
    pub only: Selection,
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
            write_to(self.trace.as_mut(), |file| self.only.write_frame(start, file)),
            write_to(self.collisions.as_mut(), |file| step_log::begin_collisions(&start.groups, file)),
            write_to(self.series.as_mut(), |file| step_log::begin_series(start, file)),
        ])
    }

    /// If one stream fails, the others still get the step, so that they end where the saved state does.
    pub fn add_step(&mut self, world: &World, taken: u64, counts: &CollisionCounts) -> Result<(), Failure> {
        let is_chosen = |serial| self.only.has(serial, || world.group_of_serial(serial));
        let trace = self.trace.as_mut().filter(|_| taken.is_multiple_of(self.every));
        Failure::of_all([
            write_to(trace, |file| self.only.write_frame(&world.state(), file)),
            write_to(self.collisions.as_mut(), |file| step_log::add_collisions(world, is_chosen, file)),
            write_to(self.series.as_mut(), |file| step_log::add_to_series(world, counts, file)),
        ])
    }
}

fn write_to(output: Option<&mut Output>, write: impl FnOnce(&mut OutputFile) -> io::Result<()>) -> Result<(), Failure> {
    output.map_or(Ok(()), |output| output.write(write))
}

/// One item of `--only`.
#[derive(Clone, Debug)]
pub enum BallSelector {
    /// The first and the last.
    Ids(u64, u64),
    Group(String),
}

pub fn selector(text: &str) -> Result<BallSelector, String> {
    let text = text.trim();
    if text.starts_with(char::is_alphabetic) {
        return Ok(BallSelector::Group(text.into()));
    }
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.parse(), last.trim_start_matches('=').parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(BallSelector::Ids(first, last)),
        _ => Err("it must be an id, a rising range such as 100..200, or a swarm's name".into()),
    }
}

/// The balls that are in the trace and the collisions. With nothing in it, all are.
#[derive(Default)]
pub struct Selection {
    /// Serial numbers, in rising ranges that do not overlap.
    ids: Vec<RangeInclusive<u64>>,
    groups: Vec<usize>,
}

impl Selection {
    pub fn of(selectors: &[BallSelector], state: &State) -> Result<Self, Failure> {
        let (mut selection, mut ids, groups) = (Self::default(), Vec::new(), &state.groups);
        for selector in selectors {
            match *selector {
                BallSelector::Ids(first, last) => {
                    let refusal =
                        |cause| Failure::BadInput(format!("--only {last}: {cause}; a range includes its end"));
                    ids.push(state.check_serial(last).map(|()| (first, last)).map_err(refusal)?);
                }
                BallSelector::Group(ref name) => selection.groups.push(groups.index_named(name).ok_or_else(|| {
                    let known = if groups.exist() { groups.names().join(", ") } else { "none".into() };
                    let name = quote(name);
                    Failure::BadInput(format!("--only {name}: no swarm has that name; the scene names {known}"))
                })?),
            }
        }
        ids.sort_unstable();
        for (first, last) in ids {
            match selection.ids.last_mut() {
                Some(range) if range.contains(&first) => *range = *range.start()..=last.max(*range.end()),
                _ => selection.ids.push(first..=last),
            }
        }
        let has_any = (0..state.balls().len()).any(|id| selection.has_ball(state, id));
        if !selectors.is_empty() && !has_any && state.emitters().is_empty() {
            return Err(Failure::BadInput(
                "--only: the chosen swarms have no balls, or the chosen balls have gone".into(),
            ));
        }
        Ok(selection)
    }

    fn has(&self, serial: u64, group: impl FnOnce() -> Option<usize>) -> bool {
        let range = self.ids.get(self.ids.partition_point(|range| *range.end() < serial));
        (self.ids.is_empty() && self.groups.is_empty())
            || range.is_some_and(|range| range.contains(&serial))
            || group().is_some_and(|group| self.groups.contains(&group))
    }

    fn has_ball(&self, state: &State, id: usize) -> bool {
        self.has(state.serial(id), || state.groups.index_of(id))
    }

    fn write_frame(&self, state: &State, file: &mut OutputFile) -> io::Result<()> {
        xyz::write_frame(state, |id| self.has_ball(state, id), file)
    }
}

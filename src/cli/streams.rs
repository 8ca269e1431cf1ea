//! The files that `run` writes as it goes, and the balls that `--only` limits them to.

use std::io;

use super::failure::Failure;
use super::outputs::Output;
use crate::counting::counted;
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

/// One item of `--only`.
#[derive(Clone, Debug)]
pub enum BallSelector {
    /// The first and the last.
    Ids(usize, usize),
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

/// By id, whether each ball is chosen. `None` if there are no choices, and so all are.
pub fn select(selectors: &[BallSelector], state: &State) -> Result<Option<Vec<bool>>, Failure> {
    if selectors.is_empty() {
        return Ok(None);
    }
    let (count, groups) = (state.balls().len(), &state.groups);
    let mut is_chosen = vec![false; count];
    for selector in selectors {
        match *selector {
            BallSelector::Ids(first, last) if last < count => is_chosen[first..=last].fill(true),
            BallSelector::Ids(_, last) => {
                let balls = counted(count, "ball");
                let cause = format!("the scene has {balls}, ids count from 0, and a range includes its end");
                return Err(Failure::BadInput(format!("--only {last}: {cause}")));
            }
            BallSelector::Group(ref name) => {
                let index = groups.index_named(name).ok_or_else(|| {
                    let known = if groups.exist() { groups.names().join(", ") } else { "none".into() };
                    let name = quote(name);
                    Failure::BadInput(format!("--only {name}: no swarm has that name; the scene names {known}"))
                })?;
                (0..count).for_each(|id| is_chosen[id] |= groups.index_of(id) == Some(index));
            }
        }
    }
    if !is_chosen.contains(&true) {
        return Err(Failure::BadInput("--only: the chosen swarms have no balls".into()));
    }
    Ok(Some(is_chosen))
}

//! What every engine is given for a step, and what it reports.

use std::sync::Arc;

use super::options::Options;
use super::profile::Profile;
use super::threads::Threads;
use crate::model::{ObstacleIndex, Obstacles, Settings};
use crate::physics::{Body, Collision, CollisionCounts, Crossing, Event, Response, Rules, Wedge};

/// What stays fixed during a step.
#[derive(Debug)]
pub(crate) struct StepContext {
    pub settings: Settings,
    pub rules: Rules,
    pub obstacles: Arc<ObstacleIndex>,
    pub keeps_log: bool,
}

impl StepContext {
    pub fn new(settings: Settings, obstacles: Obstacles) -> Self {
        let obstacles = ObstacleIndex::new(obstacles, &settings).into();
        Self { settings, rules: Rules::new(&settings), obstacles, keeps_log: false }
    }
}

/// Says whether to cancel the step. Every thread asks often, and once it has said yes it must keep saying so.
pub(crate) type CancelCheck<'a> = &'a (dyn Fn() -> bool + Sync);

/// What an engine is given for one step, besides the balls.
#[derive(Clone, Copy)]
pub(crate) struct StepInput<'a> {
    pub context: &'a StepContext,
    pub options: &'a Options,
    pub threads: &'a Threads,
    pub is_cancelled: CancelCheck<'a>,
}

/// Why a step did not finish. The world is then as it was before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StepError {
    Wedged(Wedge),
    Cancelled,
}

impl StepError {
    pub(super) fn if_cancelled(is_cancelled: CancelCheck) -> Result<(), Self> {
        if is_cancelled() { Err(Self::Cancelled) } else { Ok(()) }
    }
}

impl From<Wedge> for StepError {
    fn from(wedge: Wedge) -> Self {
        Self::Wedged(wedge)
    }
}

/// What a step, or one tile's share of it, has to report.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub counts: CollisionCounts,
    pub log: Vec<Collision>,
    /// In any order.
    pub crossings: Vec<Crossing>,
    pub profile: Profile,
}

impl Outcome {
    pub fn clear(&mut self) {
        self.counts = CollisionCounts::default();
        self.log.clear();
        self.crossings.clear();
        self.profile = Profile::default();
    }

    /// Counts a resolved event, and lists it if the step keeps a log. `bodies` are its two balls, or twice its one.
    #[inline(always)]
    pub fn note(&mut self, event: &Event, bodies: [&Body; 2], response: &Response, context: &StepContext) {
        self.counts.count(event, response, context.obstacles.all());
        if context.keeps_log {
            self.list(event, bodies, response, context);
        }
    }

    #[inline(always)]
    pub fn list(&mut self, event: &Event, bodies: [&Body; 2], response: &Response, context: &StepContext) {
        self.log.push(Collision::new(*event, bodies, *response, &context.obstacles));
    }
}

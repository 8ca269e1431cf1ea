//! What every engine is given for a substep, and what it reports.

use std::sync::Arc;

use super::options::Options;
use super::profile::Profile;
use super::threads::Threads;
use crate::geometry::{Circle, Feature, Rect, Vec2};
use crate::model::{ObstacleIndex, Settings, State};
use crate::physics::{Body, Collision, CollisionCounts, Crossing, Event, Response, Rules, Wedge};

/// What stays fixed during a step.
#[derive(Debug)]
pub(crate) struct StepContext {
    pub settings: Settings,
    /// The smallest ball decides the number of substeps.
    pub least_radius: f64,
    pub rules: Rules,
    pub obstacles: Arc<ObstacleIndex>,
    pub keeps_log: bool,
}

impl StepContext {
    pub fn of(state: &State) -> Self {
        let (settings, least_radius) = (state.settings, state.least_radius());
        let (rules, obstacles) = (Rules::new(&settings, least_radius), state.obstacle_index().into());
        Self { settings, least_radius, rules, obstacles, keeps_log: false }
    }

    /// Takes in new physics, or a new smallest ball. The world's size must be as it was.
    pub fn update(&mut self, settings: Settings, least_radius: f64) {
        (self.settings, self.least_radius, self.rules) = (settings, least_radius, Rules::new(&settings, least_radius));
    }

    /// Visits at least the walls and obstacles within `most_gap` of `disc`, each as its normal towards it and its gap.
    pub fn for_each_surface_near(&self, disc: Circle, most_gap: f64, mut visit: impl FnMut(Vec2, f64)) {
        let (Circle { center, radius }, walls) = (disc, &self.rules.bounds);
        for (side, distance) in Feature::SIDES.into_iter().zip(walls.distances_inside(center)) {
            if distance - radius <= most_gap && !self.rules.seams.replace(side) {
                visit(-walls.normal(side, center), distance - radius);
            }
        }
        if !self.obstacles.all().is_empty() {
            self.obstacles.for_each_near(&Rect::around(center, radius + most_gap), |_, obstacle| {
                let (normal, distance) = obstacle.way_out(center);
                visit(normal, distance - radius);
            });
        }
    }
}

/// Says whether to cancel the step. Every thread asks often, and once it has said yes it must keep saying so.
pub(crate) type CancelCheck<'a> = &'a (dyn Fn() -> bool + Sync);

/// What an engine is given for one substep, besides the balls.
#[derive(Clone, Copy)]
pub(crate) struct StepInput<'a> {
    pub context: &'a StepContext,
    pub options: &'a Options,
    pub threads: &'a Threads,
    pub is_cancelled: CancelCheck<'a>,
    /// Whether the exact engine fills in [`Outcome::footprints`].
    pub lists_footprints: bool,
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

/// What a step, a substep, or one tile's share of that has to report.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub counts: CollisionCounts,
    pub log: Vec<Collision>,
    /// In any order.
    pub crossings: Vec<Crossing>,
    /// Boxes that together hold all that the awake balls touched, each with the id of its ball.
    pub footprints: Vec<(u32, Rect)>,
    pub profile: Profile,
}

impl Outcome {
    pub fn clear(&mut self) {
        self.counts = CollisionCounts::default();
        self.log.clear();
        self.crossings.clear();
        self.footprints.clear();
        self.profile = Profile::default();
    }

    /// Takes over what happened in a substep, which began `start` seconds into this step.
    pub fn append(&mut self, substep: &mut Self, start: f64) {
        self.counts += substep.counts;
        self.profile += &substep.profile;
        self.crossings.append(&mut substep.crossings);
        if self.log.is_empty() && start == 0.0 {
            return std::mem::swap(&mut self.log, &mut substep.log);
        }
        self.log.extend(substep.log.drain(..).map(|collision| Collision { time: start + collision.time, ..collision }));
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

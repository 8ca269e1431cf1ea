//! What every engine is given for a substep, and what it reports.

use std::sync::Arc;

use super::options::Options;
use super::profile::Profile;
use super::threads::Threads;
use crate::geometry::{Circle, Feature, Rect, Vec2};
use crate::model::{Calm, Emitter, ObstacleIndex, Settings, State, substeps};
use crate::physics::{Body, Collision, CollisionCounts, Crossing, Event, Response, Rules, Wedge};

/// All of a world but its balls. It stays fixed while an engine takes a substep.
#[derive(Clone, Debug)]
pub(crate) struct StepContext {
    pub settings: Settings,
    /// The smallest ball decides the number of substeps. Without gravity it has no bearing, and is not kept up.
    pub least_radius: f64,
    pub rules: Rules,
    pub obstacles: Arc<ObstacleIndex>,
    pub emitters: Vec<Emitter>,
    /// The engine's ids are all below this. They rise with a ball's age, and those of balls that have gone lie unused.
    pub next_id: u32,
    /// The groups of obstacles that are known to have room in this substep.
    pub cleared: Vec<u32>,
    pub keeps_log: bool,
}

impl StepContext {
    pub fn of(state: &State) -> Self {
        Self {
            settings: state.settings,
            least_radius: state.least_radius(),
            rules: Rules::new(&state.settings, state.substeps(), state.is_lossy()),
            obstacles: state.obstacle_index().into(),
            emitters: state.emitters.clone(),
            next_id: state.balls.len() as u32,
            cleared: Vec::new(),
            keeps_log: false,
        }
    }

    /// Takes in new physics, a new smallest ball, or a change of what moves and flows. The world's size must be as it was.
    pub fn update_rules(&mut self) {
        let Self { settings, least_radius, obstacles, emitters, .. } = self;
        let substeps = substeps::count(settings, *least_radius, obstacles.all(), emitters);
        self.rules = Rules::new(settings, substeps, settings.is_lossy(obstacles.all()));
    }

    /// Whether something can change even while every ball sleeps.
    pub fn is_restless(&self) -> bool {
        self.obstacles.all().has_ongoing_movement() || self.emitters.iter().any(Emitter::has_more)
    }

    /// Visits at least the walls and obstacles within `most_gap` of `disc`.
    pub fn for_each_surface_near(&self, disc: Circle, most_gap: f64, mut visit: impl FnMut(NearSurface)) {
        let (Circle { center, radius }, walls) = (disc, &self.rules.bounds);
        for (side, distance) in Feature::SIDES.into_iter().zip(walls.distances_inside(center)) {
            if distance - radius <= most_gap && !self.rules.seams.replace(side) {
                visit(NearSurface { normal: -walls.normal(side, center), gap: distance - radius, obstacle: None });
            }
        }
        if !self.obstacles.all().is_empty() {
            self.obstacles.for_each_near(&Rect::around(center, radius + most_gap), |index, obstacle| {
                let (normal, distance) = obstacle.way_out(center);
                visit(NearSurface { normal, gap: distance - radius, obstacle: Some(index) });
            });
        }
    }

    pub fn velocity_of(&self, surface: &NearSurface) -> Vec2 {
        surface.obstacle.and_then(|index| self.obstacles.velocity_of(index)).unwrap_or_default()
    }

    /// Whether a ball can lie on it.
    pub fn can_support(&self, surface: &NearSurface) -> bool {
        surface.obstacle.is_none_or(|index| self.obstacles.all().surface_of(index).can_support())
    }
}

/// A wall or an obstacle, as a disc sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NearSurface {
    /// Towards the disc.
    pub normal: Vec2,
    pub gap: f64,
    /// Its index, or `None` for a wall.
    pub obstacle: Option<u32>,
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
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum StepError {
    /// A ball collided without end.
    #[error(transparent)]
    Wedged(#[from] Wedge),
    /// The caller said to stop.
    #[error("the step was cancelled")]
    Cancelled,
}

impl StepError {
    pub(super) fn if_cancelled(is_cancelled: CancelCheck) -> Result<(), Self> {
        if is_cancelled() { Err(Self::Cancelled) } else { Ok(()) }
    }
}

/// A ball that an obstacle has absorbed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Absorbed {
    pub id: u32,
    /// Where that was.
    pub disc: Circle,
    /// Where it last stirred, in a world that settles.
    pub anchor: Option<Vec2>,
}

impl Absorbed {
    pub fn new(body: &Body, calm: Option<Calm>) -> Self {
        Self { id: body.id, disc: Circle::new(body.position, body.radius), anchor: calm.map(|calm| calm.anchor) }
    }
}

/// A ball that an emitter has made.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools follow a path from its start"))]
pub(crate) struct Emitted {
    pub id: u32,
    pub emitter: u32,
    pub disc: Circle,
}

/// What a step, a substep, or one tile's share of that has to report.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    pub counts: CollisionCounts,
    pub log: Vec<Collision>,
    /// In any order.
    pub crossings: Vec<Crossing>,
    pub absorbed: Vec<Absorbed>,
    /// In the order of their ids.
    pub emitted: Vec<Emitted>,
    /// Boxes that together hold all that the awake balls touched, each with the id of its ball.
    pub footprints: Vec<(u32, Rect)>,
    pub profile: Profile,
}

impl Outcome {
    pub fn clear(&mut self) {
        self.counts = CollisionCounts::default();
        self.log.clear();
        self.crossings.clear();
        self.absorbed.clear();
        self.emitted.clear();
        self.footprints.clear();
        self.profile = Profile::default();
    }

    /// Takes over what happened in a substep, which began `start` seconds into this step.
    pub fn append(&mut self, substep: &mut Self, start: f64) {
        self.counts += substep.counts;
        self.profile += &substep.profile;
        self.crossings.append(&mut substep.crossings);
        self.absorbed.append(&mut substep.absorbed);
        self.emitted.append(&mut substep.emitted);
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

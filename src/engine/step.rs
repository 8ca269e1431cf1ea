//! What every engine is given for a step, and what it reports.

use std::sync::Arc;

use super::profile::Profile;
use crate::model::{ObstacleGrid, Obstacles, Settings};
use crate::physics::{Body, Collision, CollisionCounts, Event, Response, Rules, Wedge};

/// What stays fixed during a step.
#[derive(Debug)]
pub(crate) struct Arena {
    pub settings: Settings,
    pub rules: Rules,
    pub obstacles: Arc<ObstacleGrid>,
    pub keeps_log: bool,
}

impl Arena {
    pub fn new(settings: Settings, obstacles: Obstacles) -> Self {
        let obstacles = ObstacleGrid::new(obstacles, &settings).into();
        Self { settings, rules: Rules::new(&settings), obstacles, keeps_log: false }
    }
}

/// Says whether to abandon the step. Every thread asks often, and once it has said yes it must keep saying so.
pub(crate) type Brake<'a> = &'a (dyn Fn() -> bool + Sync);

/// Why a step did not finish. The world is then as it was before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Halt {
    Wedged(Wedge),
    Abandoned,
}

impl Halt {
    pub(super) fn if_asked_by(brake: Brake) -> Result<(), Self> {
        if brake() { Err(Self::Abandoned) } else { Ok(()) }
    }
}

impl From<Wedge> for Halt {
    fn from(wedge: Wedge) -> Self {
        Self::Wedged(wedge)
    }
}

/// What a step, or one tile's share of it, has to report.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub counts: CollisionCounts,
    pub log: Vec<Collision>,
    pub profile: Profile,
}

impl Outcome {
    pub fn clear(&mut self) {
        self.counts = CollisionCounts::default();
        self.log.clear();
        self.profile = Profile::default();
    }

    /// Counts a resolved event, and lists it if the step keeps a log. `body` is its ball, or the lower of its two.
    #[inline(always)]
    pub fn note(&mut self, event: &Event, body: &Body, response: &Response, arena: &Arena) {
        self.counts.count(event, response, arena.obstacles.all());
        if arena.keeps_log {
            self.list(event, body, response, arena);
        }
    }

    #[inline(always)]
    pub fn list(&mut self, event: &Event, body: &Body, response: &Response, arena: &Arena) {
        self.log.push(Collision::new(*event, body, *response, arena.obstacles.all()));
    }
}

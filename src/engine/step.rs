//! What every engine is given for a step, and what it reports.

use std::sync::Arc;

use super::profile::Profile;
use crate::geometry::Rect;
use crate::model::{RectGrid, Settings};
use crate::physics::{Body, Collision, CollisionCounts, Event, Response, Rules, Wedge};

/// What stays fixed during a step.
#[derive(Debug)]
pub(crate) struct Arena {
    pub settings: Settings,
    pub rules: Rules,
    pub rects: Arc<Vec<Rect>>,
    pub rect_grid: Arc<RectGrid>,
    pub keeps_log: bool,
}

impl Arena {
    pub fn new(settings: Settings, rects: Vec<Rect>) -> Self {
        let rect_grid = RectGrid::new(&rects, &settings.bounds()).into();
        Self { settings, rules: Rules::new(&settings), rects: rects.into(), rect_grid, keeps_log: false }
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

    /// Lists a resolved event, if the step `keeps_log`. `body` is its ball, or the lower of its two.
    #[inline(always)]
    pub fn log_if(&mut self, keeps_log: bool, event: &Event, body: &Body, response: &Response) {
        if keeps_log {
            self.log.push(Collision::new(*event, body, *response));
        }
    }
}

//! One ball of the store, with all of its columns together.

use crate::model::{Ball, Calm, SleepState};

/// A ball, with what the next step needs to know about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredBall {
    pub ball: Ball,
    pub id: u32,
    /// Its collisions in the last whole step.
    pub recent_hits: u32,
    /// Only in a world that settles.
    pub rest: Option<SleepState>,
}

impl StoredBall {
    #[inline(always)]
    pub fn calm(&self) -> Calm {
        self.rest.unwrap_or_default().calm
    }

    #[inline(always)]
    pub fn is_asleep(&self) -> bool {
        self.calm() == Calm::ASLEEP
    }
}

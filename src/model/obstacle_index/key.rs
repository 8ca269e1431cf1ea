//! How the index names an obstacle.

use crate::geometry::Obstacle;
use crate::model::{Obstacles, Party};

const SEGMENT_BIT: u32 = 1 << 31;

/// An obstacle's kind, and its place among that kind. Unlike its index among all, this holds when a rect is added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ObstacleKey(u32);

impl ObstacleKey {
    pub fn of(party: Party) -> Self {
        match party {
            Party::Rect(place) => Self(place as u32),
            Party::Segment(place) => Self(SEGMENT_BIT | place as u32),
            Party::Ball(_) | Party::Wall(_) => unreachable!("it is no obstacle"),
        }
    }

    #[inline(always)]
    pub fn index_in(self, all: &Obstacles) -> u32 {
        if self.0 < SEGMENT_BIT { self.0 } else { self.0 - SEGMENT_BIT + all.rects.len() as u32 }
    }

    pub fn obstacle_in(self, all: &Obstacles) -> Obstacle {
        all.get(self.index_in(all))
    }

    /// What this key is once `removed` has gone. `None` if it is that one.
    pub fn after_removal_of(self, removed: Self) -> Option<Self> {
        let moves_down = self > removed && self.0 & SEGMENT_BIT == removed.0 & SEGMENT_BIT;
        (self != removed).then(|| Self(self.0 - u32::from(moves_down)))
    }
}

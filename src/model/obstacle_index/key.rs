//! How the index names an obstacle.

use crate::geometry::{Obstacle, ObstacleKind};
use crate::model::Obstacles;

const SEGMENT_BIT: u32 = 1 << 31;

/// An obstacle's kind, and its number among that kind. Unlike its index among all, this holds when a rect is added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ObstacleKey(u32);

impl ObstacleKey {
    pub fn new(kind: ObstacleKind, number: usize) -> Self {
        Self((kind as u32 * SEGMENT_BIT) | number as u32)
    }

    pub fn all_in(all: &Obstacles) -> impl Iterator<Item = Self> {
        ObstacleKind::ALL.into_iter().flat_map(|kind| (0..all.count(kind)).map(move |number| Self::new(kind, number)))
    }

    #[inline(always)]
    pub fn index_in(self, all: &Obstacles) -> u32 {
        all.index_of(ObstacleKind::ALL[(self.0 / SEGMENT_BIT) as usize], (self.0 % SEGMENT_BIT) as usize)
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

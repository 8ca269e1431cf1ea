//! A predicted collision, and the order in which collisions are resolved.

use super::Body;
use crate::geometry::Feature;
use crate::model::{Obstacles, Party};

/// A predicted collision. The derived order of its fields is the order of resolution.
///
/// An event always sorts after the events that caused it, because `depth` rises along a chain of collisions at one
/// instant. That is what makes the order within a tile agree with the order in the whole world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
// Without padding, so that a queue's entry is half a cache line.
#[repr(C, packed(4))]
pub(crate) struct Event {
    /// Times are never negative, so their bits sort as they do.
    time_bits: u64,
    pub depth: u32,
    /// The id of the ball, or the lower id of two.
    pub ball: u32,
    /// An encoded [`Other`]: balls sort before walls, and walls before obstacles.
    other: u32,
}

/// What the ball of an [`Event`] meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Other {
    Ball(u32),
    Wall(Feature),
    Obstacle(u32, Feature),
}

impl Other {
    #[inline(always)]
    pub fn party(self, obstacles: &Obstacles) -> Party {
        match self {
            Self::Ball(id) => Party::Ball(id as usize),
            Self::Wall(side) => Party::Wall(side),
            Self::Obstacle(index, _) => obstacles.party(index),
        }
    }
}

const FIRST_WALL: u32 = 1 << 31;
const FEATURES: u32 = 8;
const FIRST_OBSTACLE: u32 = FIRST_WALL + FEATURES;

impl Event {
    #[inline(always)]
    pub(super) fn new(time: f64, depth: u32, ball: u32, other: Other) -> Self {
        let other = match other {
            Other::Ball(id) => id,
            Other::Wall(side) => FIRST_WALL + side as u32,
            Other::Obstacle(index, feature) => FIRST_OBSTACLE + index * FEATURES + feature as u32,
        };
        Self { time_bits: time.to_bits(), depth, ball, other }
    }

    /// The collision of two balls at `time`.
    #[inline(always)]
    pub fn of_pair(time: f64, a: &Body, b: &Body) -> Self {
        Self::new(time, a.depth_at(time).max(b.depth_at(time)), a.id.min(b.id), Other::Ball(a.id.max(b.id)))
    }

    /// Seconds into the step.
    #[inline(always)]
    pub fn time(&self) -> f64 {
        f64::from_bits(self.time_bits)
    }

    #[inline(always)]
    pub fn other(&self) -> Other {
        match self.other {
            id @ ..FIRST_WALL => Other::Ball(id),
            code @ FIRST_WALL..FIRST_OBSTACLE => Other::Wall(Feature::from_code(code)),
            code => Other::Obstacle((code - FIRST_OBSTACLE) / FEATURES, Feature::from_code(code)),
        }
    }

    /// Every bit of the event, for hashing.
    #[inline(always)]
    pub fn words(&self) -> [u64; 3] {
        [self.time_bits, u64::from(self.ball) << 32 | u64::from(self.other), u64::from(self.depth)]
    }
}

//! A predicted collision, and the order in which collisions are resolved.

use super::Body;
use crate::geometry::{Feature, Image};
use crate::model::{Obstacles, Party, limits};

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
    /// An encoded [`Other`]: balls sort before walls, walls before seams, and seams before obstacles.
    other: u32,
}

/// What the ball of an [`Event`] meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Other {
    Ball(u32),
    Wall(Feature),
    /// Its centre crosses this side of a periodic world. That is no collision.
    Seam(Feature),
    /// The ball meets the obstacle as if it were in that image of the world.
    Obstacle(u32, Image, Feature),
}

impl Other {
    #[inline(always)]
    pub fn party(self, obstacles: &Obstacles) -> Party {
        match self {
            Self::Ball(id) => Party::Ball(id as usize),
            Self::Wall(side) | Self::Seam(side) => Party::Wall(side),
            Self::Obstacle(index, ..) => obstacles.party(index),
        }
    }
}

const FIRST_WALL: u32 = 1 << 31;
const FEATURES: u32 = 8;
const FIRST_SEAM: u32 = FIRST_WALL + 4;
const FIRST_OBSTACLE: u32 = FIRST_WALL + FEATURES;
const _: () = assert!((limits::RECTS + limits::SEGMENTS + 1) * ((Image::COUNT * FEATURES) as usize) < 1 << 31);

impl Event {
    #[inline(always)]
    pub(super) fn new(time: f64, depth: u32, ball: u32, other: Other) -> Self {
        let other = match other {
            Other::Ball(id) => id,
            Other::Wall(side) => FIRST_WALL + side as u32,
            Other::Seam(side) => FIRST_SEAM + side as u32,
            Other::Obstacle(index, image, feature) => {
                FIRST_OBSTACLE + (index * Image::COUNT + image.0) * FEATURES + feature as u32
            }
        };
        Self { time_bits: time.to_bits(), depth, ball, other }
    }

    /// The collision of two balls at `time`.
    #[inline(always)]
    pub fn of_pair(time: f64, a: &Body, b: &Body) -> Self {
        Self::new(time, a.depth_at(time).max(b.depth_at(time)), a.id.min(b.id), Other::Ball(a.id.max(b.id)))
    }

    /// Seconds into the substep.
    #[inline(always)]
    pub fn time(&self) -> f64 {
        f64::from_bits(self.time_bits)
    }

    #[inline(always)]
    pub fn other(&self) -> Other {
        match self.other {
            id @ ..FIRST_WALL => Other::Ball(id),
            code @ FIRST_WALL..FIRST_SEAM => Other::Wall(Feature::from_code(code)),
            code @ FIRST_SEAM..FIRST_OBSTACLE => Other::Seam(Feature::from_code(code - FIRST_SEAM)),
            code => {
                let image = (code - FIRST_OBSTACLE) / FEATURES;
                Other::Obstacle(image / Image::COUNT, Image(image % Image::COUNT), Feature::from_code(code))
            }
        }
    }

    /// Without the engine's own numbers for its parties, which differ between two copies of one world.
    pub fn anonymous(self) -> Self {
        Self { ball: 0, other: 0, ..self }
    }

    /// Every bit of the event, for hashing.
    #[inline(always)]
    pub fn words(&self) -> [u64; 3] {
        [self.time_bits, u64::from(self.ball) << 32 | u64::from(self.other), u64::from(self.depth)]
    }
}

//! The things that a ball can touch.

use std::fmt;

use crate::geometry::{Feature, ObstacleKind};

/// Something that a ball can touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Party {
    /// The ball with this id.
    Ball(usize),
    /// The rect at this index.
    Rect(usize),
    /// The wall at this side of the world.
    Wall(Feature),
    /// The segment or peg at this index.
    Segment(usize),
}

impl Party {
    /// In a step's collisions, the id of a ball or the index of an obstacle that has since been removed. It names nothing.
    pub const REMOVED: usize = usize::MAX;

    /// The obstacle that has this `number` among those of its `kind`.
    #[inline(always)]
    pub(crate) fn obstacle(kind: ObstacleKind, number: usize) -> Self {
        match kind {
            ObstacleKind::Rect => Self::Rect(number),
            ObstacleKind::Segment => Self::Segment(number),
        }
    }

    /// The reverse of [`obstacle`](Self::obstacle). `None` for a ball or a wall.
    pub(crate) fn as_obstacle(self) -> Option<(ObstacleKind, usize)> {
        match self {
            Self::Rect(number) => Some((ObstacleKind::Rect, number)),
            Self::Segment(number) => Some((ObstacleKind::Segment, number)),
            Self::Ball(_) | Self::Wall(_) => None,
        }
    }
}

impl fmt::Display for Party {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ball(Self::REMOVED) => formatter.write_str("ball that was removed"),
            Self::Rect(Self::REMOVED) => formatter.write_str("rect that was removed"),
            Self::Segment(Self::REMOVED) => formatter.write_str("segment that was removed"),
            Self::Segment(index) => write!(formatter, "segment {index}"),
            Self::Ball(id) => write!(formatter, "ball {id}"),
            Self::Rect(index) => write!(formatter, "rect {index}"),
            Self::Wall(side) => write!(formatter, "the {side} wall"),
        }
    }
}

//! The things that a ball can touch.

use std::fmt;

use crate::geometry::Feature;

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

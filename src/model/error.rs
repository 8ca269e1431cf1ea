//! Why a state or an edit is refused.

use super::{Party, limits};

/// Why some settings, obstacles and balls do not make a [`State`](super::State), or an edit of a world is refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// A setting is out of range.
    #[error("{name} {cause}")]
    #[non_exhaustive]
    Setting {
        /// The field of [`Settings`](super::Settings).
        name: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// A ball or an obstacle has a number that is out of range.
    #[error("{party}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// The ball or obstacle.
        party: Party,
        /// What is wrong with it.
        cause: String,
    },
    /// An emitter has a number that is out of range, or lies outside the world.
    #[error("emitter {index}: {cause}")]
    #[non_exhaustive]
    Emitter {
        /// Its place among the emitters.
        index: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// A ball lies too deep in another ball, an obstacle or a wall.
    #[error("ball {ball} {}", describe_overlap(&other.to_string(), *overlap, matches!(other, Party::Wall(_))))]
    #[non_exhaustive]
    Overlap {
        /// The ball's id.
        ball: usize,
        /// What it overlaps.
        other: Party,
        /// Depth over the sum of the radii.
        overlap: f64,
    },
    /// An edit names a ball or an obstacle that the world does not have.
    #[error("there is no {0}")]
    Missing(Party),
    /// There are more balls or obstacles than carom can hold.
    #[error("{count} {what} are too many: the limit is {limit}")]
    #[non_exhaustive]
    TooMany {
        /// `"balls"`, `"rects"`, `"segments"` or `"emitters"`.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// An edit of every ball has too many values, or too few.
    #[error("there are {count} values for {balls} balls")]
    #[non_exhaustive]
    WrongCount {
        /// How many values there are.
        count: usize,
        /// How many there must be.
        balls: usize,
    },
    /// A handle's ball or obstacle has been removed, or belongs to another world.
    #[error("the handle is stale: what it names is not in this world")]
    StaleHandle,
}

/// What follows a ball's name in the refusal of an overlap.
fn describe_overlap(other: &str, overlap: f64, is_wall: bool) -> String {
    if is_wall && overlap > 1.0 {
        return format!("lies outside the world, beyond {other}");
    }
    let allowed = limits::START_OVERLAP;
    format!("overlaps {other} by {overlap:.4}, as depth over the sum of the radii; a start allows {allowed}")
}

impl StateError {
    /// The message, with `name_of` naming what is at fault or overlapped. A user may know a segment as a peg.
    pub(crate) fn naming(&self, name_of: impl Fn(Party) -> String) -> String {
        match *self {
            Self::Invalid { party, ref cause } => format!("{}: {cause}", name_of(party)),
            Self::Overlap { ball, other, overlap } => {
                format!("ball {ball} {}", describe_overlap(&name_of(other), overlap, matches!(other, Party::Wall(_))))
            }
            _ => self.to_string(),
        }
    }

    pub(crate) fn check_ball_count(count: usize) -> Result<(), Self> {
        Self::check_count("balls", count, limits::BALLS)
    }

    pub(crate) fn check_count(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit { Err(Self::TooMany { what, count, limit }) } else { Ok(()) }
    }
}

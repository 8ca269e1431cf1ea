//! A whole world at the end of a step, in id order.

use super::audit::{self, Audit, Party};
use super::{Ball, Checksum, Color, RectGrid, Settings, limits};
use crate::geometry::Rect;

/// Everything that decides how a world goes on: a checked start, or the end of a step.
///
/// A ball's id is its index in [`balls`](Self::balls).
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub(crate) settings: Settings,
    pub(crate) rects: Vec<Rect>,
    pub(crate) balls: Vec<Ball>,
    /// Each ball's collisions in the last step, which the collapse guard counts.
    pub(crate) recent_hits: Vec<u32>,
    /// By ball id. Balls past its end have no colour.
    pub(crate) colors: Vec<Option<Color>>,
    pub(crate) steps: u64,
}

/// Why some settings, rects and balls do not make a [`State`], or an edit of a world is refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StateError {
    /// A setting is out of range.
    #[error("{name} {cause}")]
    #[non_exhaustive]
    Setting {
        /// The field of [`Settings`].
        name: &'static str,
        /// What is wrong with it.
        cause: String,
    },
    /// A ball or a rect has a number that is out of range.
    #[error("{party}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// The ball or rect.
        party: Party,
        /// What is wrong with it.
        cause: String,
    },
    /// A ball lies too deep in another ball, a rect or a wall.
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
    /// An edit names a ball or a rect that the world does not have.
    #[error("there is no {0}")]
    Missing(Party),
    /// There are more balls or rects than carom can hold.
    #[error("{count} {what} are too many: the limit is {limit}")]
    #[non_exhaustive]
    TooMany {
        /// `"balls"` or `"rects"`.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many there may be.
        limit: usize,
    },
    /// A handle's ball has been removed, or belongs to another world.
    #[error("the handle is stale: its ball is not in this world")]
    StaleHandle,
}

/// What follows a ball's name in the refusal of an overlap.
pub(crate) fn describe_overlap(other: &str, overlap: f64, is_wall: bool) -> String {
    if is_wall && overlap > 1.0 {
        return format!("lies outside the world, beyond {other}");
    }
    format!(
        "overlaps {other} by {overlap:.4}, as depth over the sum of the radii; a start allows {}",
        limits::START_OVERLAP
    )
}

impl StateError {
    pub(crate) fn check_counts(balls: usize, rects: usize) -> Result<(), Self> {
        for (what, count, limit) in [("balls", balls, limits::BALLS), ("rects", rects, limits::RECTS)] {
            if count > limit {
                return Err(Self::TooMany { what, count, limit });
            }
        }
        Ok(())
    }
}

impl State {
    /// A start at step 0.
    ///
    /// # Errors
    /// If a number is out of range, or a ball overlaps anything by more than 0.001 of the sum of the radii.
    pub fn new(settings: Settings, rects: Vec<Rect>, balls: Vec<Ball>) -> Result<Self, StateError> {
        let state = Self::unchecked(settings, rects, balls);
        state.check_numbers()?;
        state.check_overlaps()?;
        Ok(state)
    }

    /// For callers that run the checks themselves, or whose balls are sound by construction.
    pub(crate) fn unchecked(settings: Settings, rects: Vec<Rect>, balls: Vec<Ball>) -> Self {
        Self { settings, rects, recent_hits: vec![0; balls.len()], balls, colors: Vec::new(), steps: 0 }
    }

    pub(crate) fn check_numbers(&self) -> Result<(), StateError> {
        self.check_numbers_with_saved(|_| false)
    }

    /// A ball that `was_saved` from a run may have been knocked past the limit on speed.
    pub(crate) fn check_numbers_with_saved(&self, was_saved: impl Fn(usize) -> bool) -> Result<(), StateError> {
        self.settings.check()?;
        StateError::check_counts(self.balls.len(), self.rects.len())?;
        for (index, rect) in self.rects.iter().enumerate() {
            check_rect(rect).map_err(|cause| StateError::Invalid { party: Party::Rect(index), cause })?;
        }
        let mut energy = 0.0;
        for (id, ball) in self.balls.iter().enumerate() {
            let invalid = |cause| StateError::Invalid { party: Party::Ball(id), cause };
            let is_exempt = ball.velocity.max_abs() > limits::SPEED && was_saved(id);
            ball.check_with_speed(&self.settings, if is_exempt { f64::MAX } else { limits::SPEED }).map_err(invalid)?;
            energy += 0.5 * ball.mass * ball.velocity.dot(ball.velocity);
            if energy > limits::KINETIC_ENERGY {
                let limit = limits::KINETIC_ENERGY;
                return Err(invalid(format!(
                    "its velocity takes the kinetic energy past {limit:e}, which is the limit"
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn check_overlaps(&self) -> Result<(), StateError> {
        audit::first_overlap(self).map_or(Ok(()), Err)
    }

    /// Gives the balls `ids` a colour.
    pub(crate) fn paint(&mut self, ids: std::ops::Range<usize>, color: Color) {
        if !ids.is_empty() {
            self.colors.resize(self.colors.len().max(ids.end), None);
            self.colors[ids].fill(Some(color));
        }
    }

    /// The world's size and physics.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The fixed obstacles.
    pub fn rects(&self) -> &[Rect] {
        &self.rects
    }

    /// The balls, in id order.
    pub fn balls(&self) -> &[Ball] {
        &self.balls
    }

    /// The colour that the scene gave a ball, if any.
    pub fn color(&self, id: usize) -> Option<Color> {
        self.colors.get(id).copied().flatten()
    }

    /// How many steps led to this state.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// A fingerprint of every position and velocity.
    pub fn checksum(&self) -> Checksum {
        Checksum::of(self.balls.iter().copied().enumerate())
    }

    /// Kinetic plus potential energy. The potential is zero at the world's lowest corner.
    pub fn energy(&self) -> f64 {
        audit::energy(&self.balls, &self.settings)
    }

    /// Measures the worst overlap and counts escaped balls, without relying on any engine.
    pub fn audit(&self) -> Audit {
        Audit::of_part(
            self.balls.len(),
            &self.balls,
            &self.settings,
            &RectGrid::new(&self.rects, &self.settings.bounds()),
        )
    }
}

pub(crate) fn check_rect(rect: &Rect) -> Result<(), String> {
    let Rect { left, top, right, bottom } = *rect;
    if let Some(edge) =
        [left, top, right, bottom].into_iter().find(|edge| edge.is_nan() || edge.abs() > limits::COORDINATE)
    {
        Err(format!("its edges must be finite and within {:e} of the origin, not {edge:?}", limits::COORDINATE))
    } else if right < left {
        Err(format!("its right edge ({right}) is left of its left edge ({left})"))
    } else if bottom < top {
        Err(format!("its bottom edge ({bottom}) is above its top edge ({top}); y grows downwards"))
    } else {
        Ok(())
    }
}

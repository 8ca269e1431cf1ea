//! What all tiles share during a window of time.

use fearless_simd::Level;

use crate::engine::options::Options;
use crate::engine::step::{CancelCheck, StepContext};
use crate::engine::store::Store;
use crate::geometry::Rect;
use crate::physics::Body;

/// A part of a step: the events from `start` up to but not including `end`.
///
/// All tiles share a *window*, and agree at its end. Each cuts it into one or more *spans*, with a fresh grid for each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Interval {
    pub start: f64,
    pub end: f64,
}

impl Interval {
    #[inline(always)]
    pub fn duration(&self) -> f64 {
        self.end - self.start
    }

    /// The first of some equal parts, each about `length` long.
    pub fn first_part(&self, length: f64) -> Self {
        match (self.duration() / length).round() {
            parts @ 2.0.. => Self { start: self.start, end: self.start + self.duration() / parts },
            _ => *self,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct WindowJob<'a> {
    pub source: &'a Store,
    pub context: &'a StepContext,
    pub options: &'a Options,
    pub simd: Level,
    pub is_cancelled: CancelCheck<'a>,
    pub lists_footprints: bool,
    pub window: Interval,
    /// A typical ball's radius plus its travel in the window.
    pub reach: f64,
    /// A ball that stays in here meets no edge of the world, and no obstacle by way of a seam.
    pub interior: Rect,
}

impl WindowJob<'_> {
    pub fn is_last_window(&self) -> bool {
        self.window.end == self.context.rules.dt
    }

    /// Far more than the rounding of any position.
    #[inline(always)]
    pub fn position_slack(&self) -> f64 {
        1e-13 * self.context.rules.bounds.size().sum_abs()
    }

    /// Far more than the rounding of any time.
    #[inline(always)]
    pub fn time_slack(&self) -> f64 {
        1e-14 * self.context.rules.dt
    }

    /// Far more than `body` moves within the rounding of a time.
    #[inline(always)]
    pub fn blur(&self, body: &Body) -> f64 {
        body.velocity.max_abs() * self.time_slack()
    }
}

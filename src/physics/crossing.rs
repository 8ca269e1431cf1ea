//! A ball's passage through a seam. It keeps every centre in the world, so that a ball has one state wherever it is
//! simulated.

use super::rules::WEDGE_LIMIT;
use super::wedge::Wedge;
use super::{Body, Event, Rules};
use crate::geometry::{Feature, Vec2};

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools follow a path across a seam"))]
pub(crate) struct Crossing {
    pub ball: u32,
    /// `None` if the ball was wrapped at the end of the step.
    pub event: Option<Event>,
    pub laps: [i64; 2],
    /// Where it came back.
    pub position: Vec2,
}

impl Rules {
    /// Resolves an event at the seam on `side`.
    pub fn cross(&self, event: &Event, side: Feature, body: &mut Body) -> Result<Crossing, Wedge> {
        body.coast_to(event.time(), event.depth);
        if self.seams.are_spanned_by(body.velocity.abs() * (self.dt / f64::from(WEDGE_LIMIT))) {
            return Err(Wedge::of_laps(body));
        }
        let (Vec2 { x, y }, period) = (body.position, self.seams.period());
        let (position, laps) = match side {
            Feature::Left => (Vec2::new(period.x, y), [-1, 0]),
            Feature::Right => (Vec2::new(0.0, y), [1, 0]),
            Feature::Top => (Vec2::new(x, period.y), [0, -1]),
            _ => (Vec2::new(x, 0.0), [0, 1]),
        };
        body.position = position;
        Ok(Crossing { ball: body.id, event: Some(*event), laps, position })
    }
}

//! What a ball must keep clear of. The search for free places knows shapes only through this file.

use super::site::Site;
use crate::geometry::{Rect, Vec2};
use crate::model::{Ball, DiscIndex, RectGrid};

/// A disc may lack this share of its radius, so that rounding does not spoil an exact fit.
const ROUNDING: f64 = 1e-13;

/// The least distance to an obstacle at which a disc of this radius fits.
pub(super) fn needed_clearance(radius: f64) -> f64 {
    radius * (1.0 - ROUNDING)
}

#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    /// All that lies outside a pen.
    Outside(Rect),
    Rect(Rect),
    Disc(Vec2, f64),
}

impl Obstacle {
    /// Negative inside. It changes no faster than `point` moves, which the search relies on.
    pub fn distance(&self, point: Vec2) -> f64 {
        match *self {
            Self::Outside(pen) => -pen.signed_distance(point),
            Self::Rect(rect) => rect.signed_distance(point),
            Self::Disc(center, radius) => (point - center).length() - radius,
        }
    }

    /// The unit vector that leads away from the obstacle, at a point outside it.
    pub fn way_out(&self, point: Vec2) -> Vec2 {
        match *self {
            Self::Outside(pen) => -pen.way_out(point).0,
            Self::Rect(rect) => rect.way_out(point).0,
            Self::Disc(center, _) => (point - center).normalized(),
        }
    }
}

/// The rects, the fixed balls, and the balls that have been given their places.
pub(super) struct Obstacles<'a> {
    rects: &'a RectGrid,
    /// By ball id. Only those in `index` count.
    balls: Vec<Ball>,
    index: DiscIndex,
}

impl<'a> Obstacles<'a> {
    /// The obstacles that never move.
    pub fn fixed(balls: &[Ball], site: &Site<'a>) -> Self {
        let bounds = site.pens.iter().fold(Rect::NOWHERE, |bounds, pen| bounds.union(pen));
        let mut index = DiscIndex::with_room_for(balls, &bounds);
        site.fixed().for_each(|id| index.insert(id, &balls[id]));
        Self { rects: site.rects, balls: balls.to_vec(), index }
    }

    pub fn add(&mut self, id: usize, ball: &Ball) {
        self.balls[id] = *ball;
        self.index.insert(id, ball);
    }

    /// Whether `test` holds for some obstacle near `center`. All within `reach` are tried, some maybe twice.
    fn any_near(&self, pen: &Rect, center: Vec2, reach: f64, mut test: impl FnMut(Obstacle) -> bool) -> bool {
        let mut found = test(Obstacle::Outside(*pen));
        self.rects.for_each_touching(&Rect::around(center, reach), |_, &rect| {
            found = found || test(Obstacle::Rect(rect));
        });
        let test_ball = |id: usize| test(Obstacle::Disc(self.balls[id].position, self.balls[id].radius));
        found || self.index.any_near(&Ball::new(center, reach), test_ball)
    }

    /// The distance to some obstacle that is nearer than `limit`, which may be negative.
    pub fn distance_below(&self, pen: &Rect, point: Vec2, limit: f64) -> Option<f64> {
        let mut distance = f64::INFINITY;
        let found = self.any_near(pen, point, limit.max(0.0), |obstacle| {
            distance = obstacle.distance(point);
            distance < limit
        });
        found.then_some(distance)
    }

    pub fn leave_room_for(&self, ball: &Ball, pen: &Rect) -> bool {
        self.distance_below(pen, ball.position, needed_clearance(ball.radius)).is_none()
    }

    /// Replaces `near` by the obstacles within `reach` of `center`.
    pub fn gather(&self, pen: &Rect, center: Vec2, reach: f64, near: &mut Vec<Obstacle>) {
        near.clear();
        self.any_near(pen, center, reach, |obstacle| {
            near.extend((obstacle.distance(center) < reach).then_some(obstacle));
            false
        });
    }
}

//! What a ball must keep clear of. The search for free places knows shapes only through this file.

use super::confinement::Confinement;
use crate::geometry::{Obstacle, Rect, Seams, Vec2};
use crate::model::{Ball, DiscIndex, ObstacleIndex};

/// A disc may lack this share of its radius, so that rounding does not spoil an exact fit.
const ROUNDING: f64 = 1e-13;

/// The least distance to a barrier at which a disc of this radius fits.
pub(super) fn needed_clearance(radius: f64) -> f64 {
    radius * (1.0 - ROUNDING)
}

#[derive(Clone, Copy)]
pub(super) enum Barrier {
    /// All that lies outside a region.
    Outside(Rect),
    Fixed(Obstacle),
    Disc(Vec2, f64),
}

impl Barrier {
    /// Negative inside. It changes no faster than `point` moves, which the search relies on.
    pub fn distance(&self, point: Vec2) -> f64 {
        match *self {
            Self::Outside(region) => -region.signed_distance(point),
            Self::Fixed(obstacle) => obstacle.signed_distance(point),
            Self::Disc(center, radius) => (point - center).length() - radius,
        }
    }

    /// The unit vector that leads away from the barrier, at a point outside it.
    pub fn way_out(&self, point: Vec2) -> Vec2 {
        match *self {
            Self::Outside(region) => -region.way_out(point).0,
            Self::Fixed(obstacle) => obstacle.way_out(point).0,
            Self::Disc(center, _) => (point - center).normalized(),
        }
    }
}

/// The obstacles, the fixed balls, and the balls that have been given their places.
pub(super) struct Barriers<'a> {
    obstacles: &'a ObstacleIndex,
    /// By ball id. Only those in `index` count.
    balls: Vec<Ball>,
    index: DiscIndex,
}

impl<'a> Barriers<'a> {
    /// The barriers that never move.
    pub fn fixed(balls: &[Ball], confinement: &Confinement<'a>) -> Self {
        let bounds = confinement.regions.iter().fold(Rect::NOWHERE, |bounds, region| bounds.union(region));
        let mut index = DiscIndex::with_room_for(balls, &bounds).across(*confinement.obstacles.seams());
        confinement.fixed().for_each(|id| index.insert(id, &balls[id]));
        Self { obstacles: confinement.obstacles, balls: balls.to_vec(), index }
    }

    pub fn seams(&self) -> &Seams {
        self.obstacles.seams()
    }

    pub fn add(&mut self, id: usize, ball: &Ball) {
        self.balls[id] = *ball;
        self.index.insert(id, ball);
    }

    /// Whether `test` holds for some barrier near `center`. All within `reach` are tried, some maybe twice.
    fn any_near(&self, region: &Rect, center: Vec2, reach: f64, mut test: impl FnMut(Barrier) -> bool) -> bool {
        let mut found = test(Barrier::Outside(self.seams().opened(region)));
        self.obstacles.for_each_near(&Rect::around(center, reach), |_, obstacle| {
            found = found || test(Barrier::Fixed(obstacle));
        });
        let test_ball = |id: usize| {
            let Ball { position, radius, .. } = self.balls[id];
            test(Barrier::Disc(position + self.seams().shortening(position - center), radius))
        };
        found || self.index.any_near(&Ball::new(center, reach), test_ball)
    }

    /// The distance to some barrier that is nearer than `limit`, which may be negative.
    pub fn distance_below(&self, region: &Rect, point: Vec2, limit: f64) -> Option<f64> {
        let mut distance = f64::INFINITY;
        let found = self.any_near(region, point, limit.max(0.0), |barrier| {
            distance = barrier.distance(point);
            distance < limit
        });
        found.then_some(distance)
    }

    pub fn leave_room_for(&self, ball: &Ball, region: &Rect) -> bool {
        self.distance_below(region, ball.position, needed_clearance(ball.radius)).is_none()
    }

    /// Replaces `near` by the barriers within `reach` of `center`.
    pub fn gather(&self, region: &Rect, center: Vec2, reach: f64, near: &mut Vec<Barrier>) {
        near.clear();
        self.any_near(region, center, reach, |barrier| {
            near.extend((barrier.distance(center) < reach).then_some(barrier));
            false
        });
    }
}

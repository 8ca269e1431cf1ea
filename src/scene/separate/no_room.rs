//! Why the balls could not be separated.

use std::f64::consts::PI;
use std::fmt;

use super::barriers::Barriers;
use super::confinement::Confinement;
use crate::geometry::{Rect, Vec2};
use crate::model::Ball;
use crate::random::Random;

/// No packing of equal discs is denser, and mixed ones that are cannot be found by pushing.
pub(in crate::scene) const DENSEST_FRACTION: f64 = 0.9069;
/// The area fraction that pushing reaches in an open space.
pub(in crate::scene) const REACHED_FRACTION: f64 = 0.8;
/// The points that measure the free area, and how many must be free for an error of about 1%.
const SAMPLES: usize = 1 << 20;
const ENOUGH_FREE_SAMPLES: usize = 10_000;

/// A ball that found no place.
pub(in crate::scene) struct NoRoom {
    pub ball: usize,
    pub radius: f64,
    pub cause: Cause,
}

pub(in crate::scene) enum Cause {
    /// It would not fit even if it were the only ball that can move.
    FitsNowhere,
    /// The other balls have taken all the places. `fullness` is that of its region.
    Crowded { fullness: Option<f64> },
    /// A place may exist, but the search reached its limit.
    SearchTooLong,
}

impl fmt::Display for NoRoom {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let radius = self.radius;
        match self.cause {
            Cause::FitsNowhere => {
                write!(formatter, "a ball of radius {radius} fits nowhere: no gap between the obstacles is wide enough")
            }
            Cause::SearchTooLong => write!(
                formatter,
                "the search for a place for a ball of radius {radius} was given up: the cracks between the obstacles \
                 are too long for so small a ball"
            ),
            Cause::Crowded { fullness: Some(fullness) } if fullness > 1.0 => {
                write!(formatter, "the balls cover {fullness:.2} times the area that is free of obstacles")
            }
            Cause::Crowded { fullness: Some(fullness) } if fullness > REACHED_FRACTION => write!(
                formatter,
                "the balls cover {fullness:.2} of the area that is free of obstacles, and packing reaches about \
                 {REACHED_FRACTION}"
            ),
            Cause::Crowded { .. } => {
                write!(formatter, "other balls have taken every gap that is wide enough for a ball of radius {radius}")
            }
        }
    }
}

/// The area of the balls that must stay in `region`, over the area that fixed obstacles leave free in it.
/// `None` if too little is free to measure.
pub(super) fn fullness(region: &Rect, balls: &[Ball], confinement: &Confinement) -> Option<f64> {
    let (barriers, mut random) = (Barriers::fixed(balls, confinement), Random::new(0, "free area"));
    let is_free = |sample: &usize| {
        let down = (*sample as f64 + 0.5) / SAMPLES as f64;
        let point = Vec2::new(random.between(region.left, region.right), region.top + down * region.height());
        barriers.distance_below(region, point, 0.0).is_none()
    };
    let free_samples = (0..SAMPLES).filter(is_free).count();
    let confined =
        (0..balls.len()).filter(|&id| confinement.region(id).is_some_and(|own| own.union(region) == *region));
    let covered: f64 = confined.map(|id| PI * balls[id].radius * balls[id].radius).sum();
    (free_samples >= ENOUGH_FREE_SAMPLES).then(|| covered / (region.area() * free_samples as f64 / SAMPLES as f64))
}

//! Bounds on a group of balls, which let a search skip the group.

use crate::geometry::{Rect, larger};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub centers: Rect,
    pub radius: f64,
    /// The greatest component of any velocity.
    pub speed: f64,
}

impl Extent {
    pub const EMPTY: Self = Self { centers: Rect::NOWHERE, radius: 0.0, speed: 0.0 };

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            centers: self.centers.union(&other.centers),
            radius: larger(self.radius, other.radius),
            speed: larger(self.speed, other.speed),
        }
    }

    #[inline(always)]
    pub fn around(extents: &[Self]) -> Self {
        extents.iter().copied().fold(Self::EMPTY, Self::union)
    }

    /// Whether any of the balls may touch `area` now.
    pub fn may_touch(&self, area: &Rect) -> bool {
        self.centers.grown(self.radius * 1.001).overlaps(area)
    }

    /// How far past `centers` any of the balls reaches in `duration`, if none collides.
    #[inline(always)]
    pub fn reach(&self, duration: f64) -> f64 {
        self.radius + self.speed * duration
    }
}

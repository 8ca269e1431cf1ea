//! Any solid thing that balls bounce off. The rest of carom knows the kinds only to read, save and draw them.

use super::contact::{Tolerance, time_to_rect, time_to_segment};
use super::sweep::{Hit, sweep_circle_rect, sweep_circle_segment};
use super::{Circle, Feature, Rect, Segment, Shape, Vec2, larger};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    Rect(Rect),
    Segment(Segment),
}

/// Users number the obstacles of each kind from 0. A peg is a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum ObstacleKind {
    Rect,
    Segment,
}

impl ObstacleKind {
    /// In the order of their index among all obstacles.
    pub const ALL: [Self; 2] = [Self::Rect, Self::Segment];

    pub fn plural(self) -> &'static str {
        ["rects", "segments"][self as usize]
    }
}

impl Obstacle {
    pub fn kind(&self) -> ObstacleKind {
        match self {
            Self::Rect(_) => ObstacleKind::Rect,
            Self::Segment(_) => ObstacleKind::Segment,
        }
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Rect(rect) => *rect,
            Self::Segment(segment) => segment.bounds(),
        }
    }

    #[inline]
    pub fn moved(&self, by: Vec2) -> Self {
        match self {
            Self::Rect(rect) => Self::Rect(rect.moved(by)),
            Self::Segment(segment) => Self::Segment(segment.moved(by)),
        }
    }

    pub fn is_peg(&self) -> bool {
        matches!(self, Self::Segment(segment) if segment.from == segment.to)
    }

    /// For x and y, whether it is the same all along that axis of a world of this `size`.
    pub fn spans(&self, size: Vec2) -> [bool; 2] {
        let (core, is_even) = match *self {
            Self::Rect(rect) => (rect, [true; 2]),
            Self::Segment(Segment { from, to, .. }) => (Rect::spanning(from, to), [from.y == to.y, from.x == to.x]),
        };
        [is_even[0] && core.left <= 0.0 && core.right >= size.x, is_even[1] && core.top <= 0.0 && core.bottom >= size.y]
    }

    /// A shape that holds it all the way as it moves by `travel`.
    pub fn hull(&self, travel: Vec2) -> Self {
        let swept = self.bounds().union(&self.bounds().moved(travel));
        let rounding = 1e-14 * (swept.top_left().sum_abs() + swept.size().sum_abs());
        match self {
            Self::Segment(segment) if travel.length() < segment.slant() => {
                let radius = segment.radius + 0.5 * travel.length() + rounding;
                Self::Segment(Segment { radius, ..segment.moved(travel * 0.5) })
            }
            _ => Self::Rect(swept.grown(rounding)),
        }
    }

    pub fn shape(&self) -> Shape {
        match *self {
            Self::Rect(rect) => rect.into(),
            Self::Segment(segment) => segment.into(),
        }
    }

    /// The distance from `point` to the outline; negative inside.
    pub fn signed_distance(&self, point: Vec2) -> f64 {
        match self {
            Self::Rect(rect) => rect.signed_distance(point),
            Self::Segment(segment) => segment.signed_distance(point),
        }
    }

    /// The outward unit normal of the outline where it is nearest to `point`, and the signed distance.
    pub fn way_out(&self, point: Vec2) -> (Vec2, f64) {
        match self {
            Self::Rect(rect) => rect.way_out(point),
            Self::Segment(segment) => segment.way_out(point),
        }
    }

    /// The outward unit normal at `feature`, for a disc centred at `center` that touches it.
    #[inline]
    pub fn normal(&self, feature: Feature, center: Vec2) -> Vec2 {
        match self {
            Self::Rect(rect) => rect.normal(feature, center),
            Self::Segment(segment) => segment.normal(feature, center),
        }
    }

    /// The time until a disc meets it, and the part that it meets.
    ///
    /// `tolerance` is given the size of any coordinates of the obstacle's that add to the rounding, and the sum of the
    /// radii.
    #[inline(always)]
    pub fn time_to_contact(
        &self,
        disc: Circle,
        velocity: Vec2,
        tolerance: impl Fn(f64, f64) -> Tolerance,
    ) -> Option<(f64, Feature)> {
        match self {
            Self::Rect(rect) => time_to_rect(disc.center, velocity, disc.radius, rect, tolerance(0.0, disc.radius)),
            Self::Segment(segment) => {
                let coordinates = larger(segment.from.sum_abs(), segment.to.sum_abs());
                let tolerance = tolerance(coordinates, disc.radius + segment.radius);
                time_to_segment(disc.center, velocity, disc.radius, segment, tolerance)
            }
        }
    }

    pub fn swept_by(&self, circle: &Circle, motion: Vec2) -> Option<Hit> {
        match self {
            Self::Rect(rect) => sweep_circle_rect(circle, motion, rect),
            Self::Segment(segment) => sweep_circle_segment(circle, motion, segment),
        }
    }

    /// Visits boxes that together cover all of it that lies in `area`. Each reaches at most about `slop` past it.
    #[inline(always)]
    pub fn for_each_box(&self, area: &Rect, slop: f64, mut visit: impl FnMut(Rect)) {
        /// Each box costs a search, so a very long slope makes do with looser ones.
        const MOST_BOXES: f64 = 256.0;
        match self {
            Self::Segment(segment) if segment.slant() > slop => {
                let rounding = 1e-14 * (segment.from.sum_abs() + segment.to.sum_abs());
                let Some(part) = segment.part_within(&area.grown(segment.radius + rounding)) else { return };
                let boxes = (part.slant() / slop).ceil().clamp(1.0, MOST_BOXES);
                for index in (0..boxes as u32).map(f64::from) {
                    visit(part.part(index / boxes, (index + 1.0) / boxes).bounds().grown(rounding));
                }
            }
            _ => visit(self.bounds()),
        }
    }
}

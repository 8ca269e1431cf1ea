//! The box that a broad phase works on.

use crate::geometry::Rect;
use crate::model::limits;

/// An axis-aligned box. Its edges belong to it, so boxes that touch overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Aabb {
    /// The least x.
    pub left: f32,
    /// The least y.
    pub top: f32,
    /// The greatest x.
    pub right: f32,
    /// The greatest y.
    pub bottom: f32,
}

/// A box that a frame cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("box {index} must have left <= right and top <= bottom, all within {:e} of the origin", limits::COORDINATE)]
#[non_exhaustive]
pub struct InvalidBox {
    /// Its place in the list.
    pub index: usize,
}

/// A box with its index in the frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct IndexedBox {
    pub aabb: Aabb,
    pub index: u32,
}

impl IndexedBox {
    /// Each of `boxes`, with its place among them.
    pub fn all(boxes: &[Aabb]) -> impl Iterator<Item = Self> {
        (0..).zip(boxes).map(|(index, &aabb)| Self { aabb, index })
    }
}

impl Aabb {
    /// The box with these edges.
    pub const fn new(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self { left, top, right, bottom }
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.left <= other.right)
            & (other.left <= self.right)
            & (self.top <= other.bottom)
            & (other.top <= self.bottom)
    }

    /// The least box that holds `rect`.
    pub(crate) fn around(Rect { left, top, right, bottom }: Rect) -> Self {
        let down = |edge: f64| if f64::from(edge as f32) > edge { (edge as f32).next_down() } else { edge as f32 };
        let up = |edge: f64| if f64::from(edge as f32) < edge { (edge as f32).next_up() } else { edge as f32 };
        Self::new(down(left), down(top), up(right), up(bottom))
    }

    pub(super) fn is_valid(&self) -> bool {
        let is_in_range = self.edges().iter().all(|edge| f64::from(edge.abs()) <= limits::COORDINATE);
        is_in_range && self.left <= self.right && self.top <= self.bottom
    }

    pub(crate) fn as_rect(&self) -> Rect {
        let [left, top, right, bottom] = self.edges().map(f64::from);
        Rect::new(left, top, right, bottom)
    }

    pub(crate) fn center(&self) -> [f32; 2] {
        [self.left.midpoint(self.right), self.top.midpoint(self.bottom)]
    }

    pub(crate) fn edges(&self) -> [f32; 4] {
        [self.left, self.top, self.right, self.bottom]
    }
}

//! The box that a broad phase works on.

use crate::geometry::Rect;
use crate::model::Ball;
use crate::physics::Motion;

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

/// A box with its index in the frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct IndexedBox {
    pub aabb: Aabb,
    pub index: u32,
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

    /// The box that holds a ball's disc now and after `dt`, rounded outwards.
    pub(crate) fn swept(ball: &Ball, dt: f64) -> Self {
        let Rect { left, top, right, bottom } =
            Rect::spanning(ball.position, Motion::of(ball).position_after(dt)).grown(ball.radius);
        let down = |edge: f64| if f64::from(edge as f32) > edge { (edge as f32).next_down() } else { edge as f32 };
        let up = |edge: f64| if f64::from(edge as f32) < edge { (edge as f32).next_up() } else { edge as f32 };
        Self::new(down(left), down(top), up(right), up(bottom))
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

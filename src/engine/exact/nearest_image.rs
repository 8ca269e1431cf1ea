//! Where a tile sees the balls of a periodic world.
//!
//! A ball's own position always lies in the world, and only that is used in exact tests. For the grid, a tile takes the
//! image of each ball that is nearest to it, so that its halo joins up with it across a seam.

use crate::geometry::{Rect, Seams, Vec2};

/// A tile that covers more of a periodic axis than this leaves the balls where they are.
const WIDEST_SHIFTED: f64 = 0.75;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NearestImage {
    /// Only those across which balls are shifted.
    seams: Seams,
    center: Vec2,
}

impl NearestImage {
    /// The edges at which `region` meets other regions. A seam is one of them, unless the region lies on both its sides.
    pub fn outline(region: &Rect, seams: &Seams) -> Rect {
        let (open, cut) = (seams.opened(region), seams.confined(region));
        let edges = |open: (f64, f64), cut| if open == (f64::NEG_INFINITY, f64::INFINITY) { open } else { cut };
        let (left, right) = edges((open.left, open.right), (cut.left, cut.right));
        let (top, bottom) = edges((open.top, open.bottom), (cut.top, cut.bottom));
        Rect::new(left, top, right, bottom)
    }

    pub fn new(outline: &Rect, seams: &Seams) -> Self {
        let (size, period) = (outline.size(), seams.period());
        let is_shifted =
            [(size.x, period.x), (size.y, period.y)].map(|(length, period)| length < WIDEST_SHIFTED * period);
        Self { seams: Seams::new(period, is_shifted), center: outline.center() }
    }

    #[inline(always)]
    pub fn shifts_any(&self) -> bool {
        self.seams.exist()
    }

    /// From a point of the world to where the tile sees it.
    #[inline(always)]
    pub fn shift_of(&self, point: Vec2) -> Vec2 {
        self.seams.shortening(point - self.center)
    }

    #[inline(always)]
    pub fn of(&self, point: Vec2) -> Vec2 {
        point + self.shift_of(point)
    }

    /// Whether a ball that stays within `reach` of where it is seen can touch no image of `outline` but that one.
    pub fn sees_all_visits(outline: &Rect, seams: &Seams, reach: f64) -> bool {
        let (size, period) = (outline.size(), seams.period());
        [(size.x, period.x), (size.y, period.y)].into_iter().all(|(length, period)| {
            let is_seen_whole = length == f64::INFINITY || length < WIDEST_SHIFTED * period;
            period == 0.0 || (is_seen_whole && 2.0 * reach < (1.0 - WIDEST_SHIFTED) * period)
        })
    }
}

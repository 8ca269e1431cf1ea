//! Chooses where a tile's grid lies and how large its cells are.
//!
//! The outermost cells of a grid reach to infinity, so any choice is correct.

use crate::engine::options::cell_limit;
use crate::geometry::{Rect, Vec2};
use crate::physics::Body;

/// An automatic grid has at most this many cells for each ball.
const AUTOMATIC_CELLS_PER_BALL: f64 = 8.0;
/// `f32` must be able to count the cells along a side.
const MAX_CELLS_ALONG_A_SIDE: f64 = (1 << 22) as f64;

/// The area that a tile's grid covers, and the side of its cells, in world units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub area: Rect,
    pub cell_size: f64,
}

impl Layout {
    /// Cells of the user's size. If they cannot cover all of `bounds`, they cover less.
    pub fn with_given_cells(cell_size: f64, bounds: Rect, bodies: &[Body]) -> Self {
        let limit = cell_limit(bodies.len());
        let mut layout = Self { area: bounds, cell_size }.trimmed_if_over(limit, bodies);
        while layout.is_over(limit) {
            let (center, quarter) = (layout.area.center(), layout.area.size() * 0.25);
            layout.area = Rect::spanning(center - quarter, center + quarter);
        }
        layout
    }

    /// Cells of about `cell_size`. If there would be too many, they are made larger.
    pub fn with_automatic_cells(cell_size: f64, bounds: Rect, bodies: &[Body]) -> Self {
        let limit = AUTOMATIC_CELLS_PER_BALL * bodies.len() as f64 + 16.0;
        let mut layout = Self { area: bounds, cell_size }.trimmed_if_over(limit, bodies);
        while layout.is_over(limit) {
            layout.cell_size *= 1.5;
        }
        layout
    }

    /// Columns and rows.
    pub fn counts(&self) -> [f64; 2] {
        [self.area.width(), self.area.height()].map(|length| (length / self.cell_size).floor() + 1.0)
    }

    fn is_over(&self, limit: f64) -> bool {
        let [columns, rows] = self.counts();
        columns * rows > limit || columns.max(rows) > MAX_CELLS_ALONG_A_SIDE
    }

    /// Leaves out stragglers, so that a few far balls do not spread the grid thin.
    fn trimmed_if_over(self, limit: f64, bodies: &[Body]) -> Self {
        if !self.is_over(limit) {
            return self;
        }
        const SAMPLES: usize = 64;
        const DROPPED: usize = 3;
        let core = |coordinate: fn(Vec2) -> f64| {
            let mut values: [f64; SAMPLES] =
                std::array::from_fn(|i| coordinate(bodies[i * bodies.len() / SAMPLES].position));
            values.sort_unstable_by(f64::total_cmp);
            let (low, high) = (values[DROPPED], values[SAMPLES - 1 - DROPPED]);
            (low - 0.25 * (high - low), high + 0.25 * (high - low))
        };
        let ((left, right), (top, bottom)) = (core(|point| point.x), core(|point| point.y));
        Self { area: Rect::new(left, top, right, bottom).clamped_to(&self.area), ..self }
    }
}

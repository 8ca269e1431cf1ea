//! Which cell a point lies in. The mapping is monotonic, which is all that the grids need to be exact.

use crate::broadphase::Aabb;

/// Square cells with a corner at the origin, over a box.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CellMap {
    pub bounds: Aabb,
    per_unit: f64,
    /// The corner of the first cell, counted in cells from the origin.
    first: [f64; 2],
    pub columns: usize,
    pub rows: usize,
}

impl CellMap {
    pub fn over(bounds: Aabb, size: f64) -> Self {
        let per_unit = 1.0 / size;
        let first = [bounds.left, bounds.top].map(|edge| (f64::from(edge) * per_unit).floor());
        let mut cells = Self { bounds, per_unit, first, columns: 0, rows: 0 };
        [cells.columns, cells.rows] = cells.at(bounds.right, bounds.bottom).map(|last| last.saturating_add(1));
        cells
    }

    pub fn count(&self) -> usize {
        self.columns * self.rows
    }

    /// The column and row of a point that lies in the box.
    #[inline]
    pub fn at(&self, x: f32, y: f32) -> [usize; 2] {
        // A signed conversion is one instruction on x86-64, and an unsigned one several.
        [f64::from(x) * self.per_unit - self.first[0], f64::from(y) * self.per_unit - self.first[1]]
            .map(|cells| cells as i64 as usize)
    }

    #[inline]
    pub fn number(&self, [column, row]: [usize; 2]) -> usize {
        row * self.columns + column
    }

    #[inline]
    pub fn for_each_touched(&self, aabb: &Aabb, mut visit: impl FnMut([usize; 2])) {
        let ([left, top], [right, bottom]) = (self.at(aabb.left, aabb.top), self.at(aabb.right, aabb.bottom));
        (top..bottom + 1).for_each(|row| (left..right + 1).for_each(|column| visit([column, row])));
    }

    /// The first and the last cell that `area` touches, if it touches the box.
    #[inline]
    pub fn span_of(&self, area: &Aabb) -> Option<[[usize; 2]; 2]> {
        area.within(&self.bounds).map(|part| [self.at(part.left, part.top), self.at(part.right, part.bottom)])
    }

    /// Two boxes may share several cells. This one, at the top-left corner of their overlap, reports them.
    #[inline]
    pub fn reporting(&self, a: &Aabb, b: &Aabb) -> [usize; 2] {
        self.at(a.left.max(b.left), a.top.max(b.top))
    }
}

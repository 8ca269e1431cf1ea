//! `grid-3x3`: each ball goes in its centre's cell, and is tested against that cell and the eight around it.
//!
//! **It misses pairs** unless a cell is twice as wide as the furthest that any box reaches from its ball's centre.

use super::buckets::Buckets;
use super::cells::CellMap;
use crate::broadphase::aabb::IndexedBox;
use crate::broadphase::stats::{Instrumented, SearchStats};
use crate::broadphase::{Aabb, BroadPhase, Frame, Pair};

#[derive(Clone)]
pub(super) struct Grid3x3 {
    cell_size: f64,
    cells: CellMap,
    buckets: Buckets,
}

impl Grid3x3 {
    pub fn new(cell_size: f64) -> Self {
        Self { cell_size, cells: CellMap::default(), buckets: Buckets::default() }
    }
}

impl BroadPhase for Grid3x3 {
    fn build(&mut self, frame: &Frame) {
        self.cells = CellMap::over(frame.bounds(), self.cell_size);
        for (index, &[x, y]) in frame.centers.iter().enumerate() {
            self.buckets.add(self.cells.number(self.cells.at(x, y)), index);
        }
        self.buckets.sort(self.cells.count(), frame.boxes());
    }

    /// Each ball looks right and below, and leaves the other four cells to the balls in them.
    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        let (CellMap { columns, rows, .. }, buckets) = (self.cells, &mut self.buckets);
        for row in 0..rows {
            let (this_row, next_row) = (row * columns, (row + 1) * columns);
            for column in 0..columns {
                for place in buckets.places(this_row + column..this_row + column + 1) {
                    let (own, first, end) = (buckets.entry(place), column.saturating_sub(1), columns.min(column + 2));
                    buckets.test(own, place + 1..buckets.places(this_row..this_row + end).end, pairs, |_| true);
                    if row + 1 < rows {
                        buckets.test(own, buckets.places(next_row + first..next_row + end), pairs, |_| true);
                    }
                }
            }
        }
    }

    fn query(&mut self, _: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        // A box is taken to reach half a cell from its centre.
        for own in IndexedBox::all(areas) {
            if let Some(span) = self.cells.span_of(&Aabb::around(own.aabb.as_rect().grown(self.cell_size / 2.0))) {
                self.buckets.test_rows(own, (0, self.cells.columns), span, found);
            }
        }
    }
}

impl Instrumented for Grid3x3 {
    fn stats(&self) -> Result<SearchStats, String> {
        Ok(self.buckets.stats(0))
    }
}

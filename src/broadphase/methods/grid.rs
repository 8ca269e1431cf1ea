//! `grid`: a dense grid, with each box in every cell that it touches. Any cell size finds every pair.

use super::buckets::Buckets;
use super::cells::CellMap;
use crate::broadphase::aabb::IndexedBox;
use crate::broadphase::stats::{Instrumented, SearchStats};
use crate::broadphase::{Aabb, BroadPhase, Frame, Pair};

#[derive(Clone)]
pub(super) struct DenseGrid {
    cell_size: f64,
    cells: CellMap,
    buckets: Buckets,
}

impl DenseGrid {
    pub fn new(cell_size: f64) -> Self {
        Self { cell_size, cells: CellMap::default(), buckets: Buckets::default() }
    }
}

impl BroadPhase for DenseGrid {
    fn build(&mut self, frame: &Frame) {
        self.cells = CellMap::over(frame.bounds(), self.cell_size);
        for (index, aabb) in frame.boxes().iter().enumerate() {
            self.cells.for_each_touched(aabb, |cell| self.buckets.add(self.cells.number(cell), index));
        }
        self.buckets.sort(self.cells.count(), frame.boxes());
    }

    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        for cell in 0..self.cells.count() {
            self.buckets.test_within(cell, pairs, |a, b| self.cells.number(self.cells.reporting(a, b)) == cell);
        }
    }

    fn query(&mut self, _: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        let Self { cells, buckets, .. } = self;
        for own in IndexedBox::all(areas) {
            let Some(part) = own.aabb.within(&cells.bounds) else { continue };
            cells.for_each_touched(&part, |cell| {
                let places = buckets.places(cells.number(cell)..cells.number(cell) + 1);
                buckets.test(own, places, found, |other| cells.reporting(&part, other) == cell);
            });
        }
    }
}

impl Instrumented for DenseGrid {
    fn stats(&self) -> Result<SearchStats, String> {
        Ok(self.buckets.stats(0))
    }
}

//! `hash`: `grid` with only the occupied cells, found through a hash map. Empty space costs nothing.

use rustc_hash::FxHashMap;

use super::buckets::Buckets;
use super::cells::CellMap;
use crate::broadphase::stats::{Instrumented, SearchStats};
use crate::broadphase::{BroadPhase, Frame, Pair};

pub(super) struct HashGrid {
    cell_size: f64,
    cells: CellMap,
    /// The bucket of each occupied cell.
    occupied: FxHashMap<[usize; 2], u32>,
    buckets: Buckets,
}

impl HashGrid {
    pub fn new(cell_size: f64) -> Self {
        Self { cell_size, cells: CellMap::default(), occupied: FxHashMap::default(), buckets: Buckets::default() }
    }
}

impl BroadPhase for HashGrid {
    fn build(&mut self, frame: &Frame) {
        self.cells = CellMap::over(frame.bounds(), self.cell_size);
        self.occupied.clear();
        for (index, aabb) in frame.boxes().iter().enumerate() {
            self.cells.for_each_touched(aabb, |cell| {
                let next = self.occupied.len() as u32;
                self.buckets.add(*self.occupied.entry(cell).or_insert(next) as usize, index);
            });
        }
        self.buckets.sort(self.occupied.len(), frame.boxes());
    }

    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        for (&cell, &bucket) in &self.occupied {
            self.buckets.test_within(bucket as usize, pairs, |a, b| self.cells.reporting(a, b) == cell);
        }
    }
}

impl Instrumented for HashGrid {
    fn stats(&self) -> Result<SearchStats, String> {
        Ok(self.buckets.stats((self.occupied.capacity() * size_of::<([usize; 2], u32)>()) as u64))
    }
}

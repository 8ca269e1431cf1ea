//! `hash`: `grid` with only the occupied cells, found through a hash map. Empty space costs nothing.

use rustc_hash::FxHashMap;

use super::buckets::Buckets;
use super::cells::Cells;
use crate::broadphase::{BroadPhase, Frame, Inspect, Pair, Work};

pub(super) struct Hash {
    cell_size: f64,
    cells: Cells,
    /// The bucket of each occupied cell.
    occupied: FxHashMap<[usize; 2], u32>,
    buckets: Buckets,
}

impl Hash {
    pub fn new(cell_size: f64) -> Self {
        Self { cell_size, cells: Cells::default(), occupied: FxHashMap::default(), buckets: Buckets::default() }
    }
}

impl BroadPhase for Hash {
    fn build(&mut self, frame: &Frame) {
        self.cells = Cells::over(frame.bounds(), self.cell_size);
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
        self.buckets.begin_search();
        for (&cell, &bucket) in &self.occupied {
            self.buckets.test_within(bucket as usize, pairs, |a, b| self.cells.reporting(a, b) == cell);
        }
    }
}

impl Inspect for Hash {
    fn work(&self) -> Result<Work, String> {
        Ok(self.buckets.work((self.occupied.capacity() * size_of::<([usize; 2], u32)>()) as u64))
    }
}

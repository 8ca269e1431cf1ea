//! `hash`: `grid` with only the occupied cells, found through a hash map. Empty space costs nothing.

use rustc_hash::FxHashMap;

use super::buckets::Buckets;
use super::cells::CellMap;
use crate::broadphase::aabb::IndexedBox;
use crate::broadphase::stats::{Instrumented, SearchStats};
use crate::broadphase::{Aabb, BroadPhase, Frame, Pair};

#[derive(Clone)]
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

    fn query(&mut self, _: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        let Self { cells, occupied, buckets, .. } = self;
        for own in IndexedBox::all(areas) {
            let Some((part, [first, last])) = own.aabb.within(&cells.bounds).zip(cells.span_of(&own.aabb)) else {
                continue;
            };
            let mut test = |cell: [usize; 2], bucket: u32| {
                let places = buckets.places(bucket as usize..bucket as usize + 1);
                buckets.test(own, places, found, |other| cells.reporting(&part, other) == cell);
            };
            // A vast area is mostly empty cells.
            if (last[0] - first[0] + 1).saturating_mul(last[1] - first[1] + 1) > occupied.len() {
                occupied.iter().for_each(|(&cell, &bucket)| test(cell, bucket));
            } else {
                cells.for_each_touched(&part, |cell| {
                    occupied.get(&cell).into_iter().for_each(|&bucket| test(cell, bucket))
                });
            }
        }
    }
}

impl Instrumented for HashGrid {
    fn stats(&self) -> Result<SearchStats, String> {
        Ok(self.buckets.stats((self.occupied.capacity() * size_of::<([usize; 2], u32)>()) as u64))
    }
}

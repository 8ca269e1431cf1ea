//! `levels`: grids whose cells double from one to the next. Each box goes in one cell of the finest that it fits, by its
//! top-left corner, and looks for others in its own level and the coarser ones.

use super::buckets::Buckets;
use super::cells::CellMap;
use crate::broadphase::aabb::IndexedBox;
use crate::broadphase::stats::{Instrumented, SearchStats};
use crate::broadphase::{Aabb, BroadPhase, Frame, Pair};

#[derive(Clone)]
pub(super) struct MultiGrid {
    finest_size: f64,
    levels: Vec<GridLevel>,
    buckets: Buckets,
}

#[derive(Clone, Copy)]
struct GridLevel {
    size: f64,
    cells: CellMap,
    /// The buckets of all levels are in one list, and this level's start here.
    first_bucket: usize,
    is_used: bool,
}

impl MultiGrid {
    pub fn new(finest_size: f64) -> Self {
        Self { finest_size, levels: Vec::new(), buckets: Buckets::default() }
    }

    fn bucket_count(&self) -> usize {
        self.levels.last().map_or(0, |level| level.first_bucket + level.cells.count())
    }

    /// The finest level in which `aabb` reaches no further than the next cell.
    fn level_for(&mut self, aabb: &Aabb, bounds: Aabb) -> &mut GridLevel {
        let mut depth = 0;
        loop {
            if depth == self.levels.len() {
                let size = self.levels.last().map_or(self.finest_size, |finer| 2.0 * finer.size);
                let (cells, first_bucket) = (CellMap::over(bounds, size), self.bucket_count());
                self.levels.push(GridLevel { size, cells, first_bucket, is_used: false });
            }
            // The margin covers rounding, for up to a billion cells a side.
            if aabb.longer_side() <= 0.999_999 * self.levels[depth].size {
                return &mut self.levels[depth];
            }
            depth += 1;
        }
    }
}

impl BroadPhase for MultiGrid {
    fn build(&mut self, frame: &Frame) {
        let bounds = frame.bounds();
        self.levels.clear();
        for (index, aabb) in frame.boxes().iter().enumerate() {
            let level = self.level_for(aabb, bounds);
            level.is_used = true;
            let bucket = level.first_bucket + level.cells.number(level.cells.at(aabb.left, aabb.top));
            self.buckets.add(bucket, index);
        }
        self.buckets.sort(self.bucket_count(), frame.boxes());
        self.levels.retain(|level| level.is_used);
    }

    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        for (depth, own_level) in self.levels.iter().enumerate() {
            for place in self.buckets.places(own_level.first_bucket..own_level.first_bucket + own_level.cells.count()) {
                let own = self.buckets.entry(place);
                for GridLevel { cells, first_bucket, .. } in &self.levels[depth..] {
                    // A box that overlaps this one may have its corner one cell up or to the left.
                    let [left, top] = cells.at(own.aabb.left, own.aabb.top).map(|first| first.saturating_sub(1));
                    let [right, bottom] = cells.at(own.aabb.right, own.aabb.bottom);
                    for row in (top..bottom + 1).map(|row| first_bucket + row * cells.columns) {
                        let places = self.buckets.places(row + left..row + right + 1);
                        // Of two boxes in one level, the earlier reports the pair.
                        self.buckets
                            .test(own, places.start.max(place + 1).min(places.end)..places.end, pairs, |_| true);
                    }
                }
            }
        }
    }

    fn query(&mut self, _: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        for own in IndexedBox::all(areas) {
            for GridLevel { cells, first_bucket, .. } in &self.levels {
                let Some([first, last]) = cells.span_of(&own.aabb) else { continue };
                let span = [first.map(|first| first.saturating_sub(1)), last];
                self.buckets.test_rows(own, (*first_bucket, cells.columns), span, found);
            }
        }
    }
}

impl Instrumented for MultiGrid {
    fn stats(&self) -> Result<SearchStats, String> {
        Ok(self.buckets.stats(0))
    }
}

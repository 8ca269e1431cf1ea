//! Boxes sorted by cell into one list, so that no cell needs memory of its own.

use std::ops::Range;

use crate::broadphase::aabb::IndexedBox;
use crate::broadphase::stats::{CellStats, SearchStats, bytes_of};
use crate::broadphase::{Aabb, Pair};
use crate::counting_sort::counting_sort;

#[derive(Clone, Debug, Default)]
pub(super) struct Buckets {
    /// The cell and the index of each entry, as they were added.
    added: Vec<[u32; 2]>,
    /// Where each cell's entries start, and then where the last cell's end.
    starts: Vec<u32>,
    entries: Vec<IndexedBox>,
    /// Since the last sort.
    tests: u64,
}

impl Buckets {
    #[inline]
    pub fn add(&mut self, cell: usize, index: usize) {
        self.added.push([cell as u32, index as u32]);
    }

    /// Replaces the entries by those added since the last call, with a counting sort.
    pub fn sort(&mut self, cells: usize, boxes: &[Aabb]) {
        self.tests = 0;
        let entry = |&[cell, index]: &[u32; 2]| (cell as usize, IndexedBox { aabb: boxes[index as usize], index });
        counting_sort(self.added.iter().map(entry), cells, &mut self.starts, &mut self.entries);
        self.added.clear();
    }

    #[inline]
    pub fn places(&self, cells: Range<usize>) -> Range<usize> {
        self.starts[cells.start] as usize..self.starts[cells.end] as usize
    }

    #[inline]
    pub fn entry(&self, place: usize) -> IndexedBox {
        self.entries[place]
    }

    /// Tests `own` against the entries at `places`, and adds the overlaps that `keep` accepts.
    #[inline]
    pub fn test(&mut self, own: IndexedBox, places: Range<usize>, pairs: &mut Vec<Pair>, keep: impl Fn(&Aabb) -> bool) {
        self.tests += places.len() as u64;
        for other in &self.entries[places] {
            if own.aabb.overlaps(&other.aabb) && keep(&other.aabb) {
                pairs.push([own.index, other.index]);
            }
        }
    }

    /// Tests `own` against some rows of a grid whose cells start at `first_bucket`, where no box is in two cells.
    #[inline]
    pub fn test_rows(
        &mut self,
        own: IndexedBox,
        (first_bucket, columns): (usize, usize),
        [[left, top], [right, bottom]]: [[usize; 2]; 2],
        found: &mut Vec<Pair>,
    ) {
        for row in (top..bottom + 1).map(|row| first_bucket + row * columns) {
            self.test(own, self.places(row + left..row + right + 1), found, |_| true);
        }
    }

    /// Tests all pairs within a cell.
    #[inline]
    pub fn test_within(&mut self, cell: usize, pairs: &mut Vec<Pair>, keep: impl Fn(&Aabb, &Aabb) -> bool) {
        let Range { start, end } = self.places(cell..cell + 1);
        for place in start + 1..end {
            let own = self.entry(place);
            self.test(own, start..place, pairs, |other| keep(&own.aabb, other));
        }
    }

    pub fn stats(&self, other_bytes: u64) -> SearchStats {
        let bytes = bytes_of(&self.added) + bytes_of(&self.starts) + bytes_of(&self.entries) + other_bytes;
        let cells = CellStats::of(self.starts.windows(2).map(|ends| ends[1] - ends[0]));
        SearchStats { cells: Some(cells), ..SearchStats::counted(self.tests, bytes) }
    }
}

//! Sorts one strip roughly from left to right, and tests each box against those that follow it.

use fearless_simd::prelude::*;

use super::starts::QueryStarts;
use super::strips::Strips;
use crate::broadphase::aabb::IndexedBox;
use crate::broadphase::{Aabb, Pair};

/// Two of the widest vectors can be read past the last box.
const PADDING: usize = 32;
/// A bin with more boxes than this is a clump, and is sorted within itself.
const CROWDED: u32 = 32;
const AREAS_AT_ONCE: usize = 64;

/// One thread's working memory.
#[derive(Clone, Debug, Default)]
pub(super) struct StripSweep {
    pub bins: Vec<u32>,
    pub bin_ends: Vec<u32>,
    pub sorted: Vec<IndexedBox>,
    pub columns: BoxColumns,
    pub finds: Finds,
}

/// The pairs that one thread has found, and the work of its sweeps.
#[derive(Clone, Debug, Default)]
pub(super) struct Finds {
    /// Each pair's two indices. Only the first `found` count, and the rest is room.
    pub pairs: [Vec<u32>; 2],
    found: usize,
    /// For a few queries: an area, a strip that it touches, and the first place there that may reach it.
    starts: Vec<(IndexedBox, usize, usize)>,
    pub vectors: usize,
    pub tests: usize,
}

/// The sorted boxes of a strip, and then boxes that nothing overlaps.
#[derive(Clone, Debug, Default)]
pub(super) struct BoxColumns {
    edges: [Vec<f32>; 4],
    pub indices: Vec<u32>,
    /// The least left edge from each place on. It ends a box's sweep, however rough the order is.
    least_left: Vec<f32>,
    /// Filled only for queries.
    pub starts: QueryStarts,
}

impl StripSweep {
    pub fn begin(&mut self) {
        (self.finds.vectors, self.finds.tests) = (0, 0);
    }

    /// Sorts the entries of a strip, which are in `parts`, into `columns`.
    #[inline(always)]
    pub fn sort_for_queries<'a>(
        &mut self,
        parts: impl Iterator<Item = &'a [IndexedBox]> + Clone,
        columns: &mut BoxColumns,
    ) {
        let count = self.sort(parts);
        columns.fill(&self.sorted[..count]);
        columns.starts.fill(&columns.edges[2][..count]);
    }

    /// Finds the pairs of `strip`, whose entries are in `parts`.
    #[inline(always)]
    pub fn search_strip<'a, S: Simd>(
        &mut self,
        simd: S,
        parts: impl Iterator<Item = &'a [IndexedBox]> + Clone,
        strips: Strips,
        strip: usize,
    ) {
        let count = self.sort(parts);
        self.columns.fill(&self.sorted[..count]);
        self.finds.sweep(simd, &self.columns, strips, strip);
    }

    /// A counting sort into as many bins as there are entries. Returns that number.
    #[inline(always)]
    fn sort<'a>(&mut self, parts: impl Iterator<Item = &'a [IndexedBox]> + Clone) -> usize {
        let count: usize = parts.clone().map(<[_]>::len).sum();
        // A sample's range will do, since the boxes beyond it go in the end bins.
        let sample = parts.clone().flat_map(|part| part.iter().step_by(1 + count / 256)).map(|entry| entry.aabb.left);
        let (low, high) = sample.fold((f32::MAX, f32::MIN), |(low, high), left| (low.min(left), high.max(left)));
        let bins_per_unit = count as f32 / (high - low);
        self.bins.clear();
        for part in parts.clone() {
            let bin_of = |entry: &IndexedBox| (((entry.aabb.left - low) * bins_per_unit) as u32).min(count as u32 - 1);
            self.bins.extend(part.iter().map(bin_of));
        }
        self.bin_ends.clear();
        self.bin_ends.resize(count, 0);
        self.bins.iter().for_each(|&bin| self.bin_ends[bin as usize] += 1);
        let (mut start, mut fullest) = (0, 0);
        for end in &mut self.bin_ends {
            fullest = fullest.max(*end);
            start += std::mem::replace(end, start);
        }
        self.sorted.resize(count.max(self.sorted.len()), IndexedBox::default());
        let mut bins = self.bins.iter();
        for part in parts {
            for (entry, &bin) in part.iter().zip(&mut bins) {
                let end = &mut self.bin_ends[bin as usize];
                self.sorted[*end as usize] = *entry;
                *end += 1;
            }
        }
        if fullest > CROWDED {
            self.sort_crowded_bins();
        }
        count
    }

    fn sort_crowded_bins(&mut self) {
        let mut start = 0;
        for &end in &self.bin_ends {
            if end - start > CROWDED {
                self.sorted[start as usize..end as usize].sort_unstable_by(|a, b| a.aabb.left.total_cmp(&b.aabb.left));
            }
            start = end;
        }
    }
}

impl Finds {
    pub fn move_to(&mut self, pairs: &mut Vec<Pair>) {
        pairs
            .extend(self.pairs[0][..std::mem::take(&mut self.found)].iter().zip(&self.pairs[1]).map(|(&a, &b)| [a, b]));
    }

    /// Tests each box of a strip against those that follow it.
    #[inline(always)]
    pub fn sweep<S: Simd>(&mut self, simd: S, columns: &BoxColumns, strips: Strips, strip: usize) {
        let (run, mut found, mut vectors) = (columns.run(strips, strip), self.found, 0);
        for place in 0..run.indices.len() - PADDING {
            let [left, top, right, bottom] =
                [run.edges[0][place], run.edges[1][place], run.edges[2][place], run.edges[3][place]];
            let own = IndexedBox { aabb: Aabb::new(left, top, right, bottom), index: run.indices[place] };
            vectors += run.test_from(simd, own, place + 1, &mut self.pairs, &mut found);
        }
        (self.found, self.vectors, self.tests) = (found, self.vectors + vectors, self.tests + vectors * S::f32s::LEN);
    }

    /// Finds the boxes in each of `areas`, whose places count from `first`. Returns the number of its tests.
    #[inline(always)]
    pub fn query<S: Simd>(
        &mut self,
        simd: S,
        areas: &[Aabb],
        first: u32,
        kept: &[BoxColumns],
        strips: Strips,
    ) -> usize {
        let (mut found, mut vectors) = (self.found, 0);
        // Many starts are looked up before any is tested, so that their waits for memory overlap.
        for (areas, first) in areas.chunks(AREAS_AT_ONCE).zip((first..).step_by(AREAS_AT_ONCE)) {
            self.starts.clear();
            for IndexedBox { aabb, index } in IndexedBox::all(areas) {
                // No edge of a box is this far, and those of the padding are further.
                let aabb = Aabb { right: aabb.right.min(f32::MAX), ..aabb };
                for strip in strips.touched_by(simd, &aabb) {
                    let start = kept[strip].starts.before(aabb.left);
                    self.starts.push((IndexedBox { aabb, index: first + index }, strip, start));
                }
            }
            for &(area, strip, start) in &self.starts {
                vectors += kept[strip].run(strips, strip).test_from(simd, area, start, &mut self.pairs, &mut found);
            }
        }
        self.found = found;
        vectors * S::f32s::LEN
    }
}

/// The columns of one strip. They have one known length, so they share a bounds check.
struct Run<'a> {
    edges: [&'a [f32]; 4],
    indices: &'a [u32],
    least_left: &'a [f32],
    strips: Strips,
    strip: usize,
}

impl Run<'_> {
    /// Tests `own` against the boxes from `next` on that may reach it. Returns how many vectors that took.
    #[inline(always)]
    fn test_from<S: Simd>(
        &self,
        simd: S,
        own: IndexedBox,
        mut next: usize,
        pairs: &mut [Vec<u32>; 2],
        found: &mut usize,
    ) -> usize {
        let (width, IndexedBox { aabb: own, index }, mut vectors) = (S::f32s::LEN, own, 0);
        if *found + self.indices.len() > pairs[0].len() {
            make_room(pairs, *found + self.indices.len());
        }
        let [firsts, seconds] = pairs.each_mut().map(|list| &mut list[..]);
        loop {
            let lanes = next..next + width;
            let load = |edge: usize| S::f32s::from_slice(simd, &self.edges[edge][lanes.clone()]);
            let (left, top, right, bottom) = (load(0), load(1), load(2), load(3));
            let overlaps =
                left.simd_le(own.right) & right.simd_ge(own.left) & top.simd_le(own.bottom) & bottom.simd_ge(own.top);
            // Two boxes may share several strips. The one that holds the top of their overlap reports them.
            let reported = overlaps & self.strips.holds::<S>(self.strip, top.max(own.top));
            S::u32s::splat(simd, index).store_slice(&mut firsts[*found..*found + width]);
            S::u32s::from_slice(simd, &self.indices[lanes])
                .compress(reported)
                .store_slice(&mut seconds[*found..*found + width]);
            *found += reported.to_bitmask().count_ones() as usize;
            (next, vectors) = (next + width, vectors + 1);
            if self.least_left[next] > own.right {
                return vectors;
            }
        }
    }
}

#[cold]
fn make_room(lists: &mut [Vec<u32>; 2], least: usize) {
    lists.iter_mut().for_each(|list| list.resize(least + least / 2, 0));
}

impl BoxColumns {
    #[inline(always)]
    fn run(&self, strips: Strips, strip: usize) -> Run<'_> {
        let (length, [left, top, right, bottom]) = (self.indices.len(), &self.edges);
        let edges = [&left[..length], &top[..length], &right[..length], &bottom[..length]];
        Run { edges, indices: &self.indices, least_left: &self.least_left[..length], strips, strip }
    }

    #[inline(always)]
    fn fill(&mut self, sorted: &[IndexedBox]) {
        for (edge, column) in self.edges.iter_mut().enumerate() {
            column.clear();
            column.extend(sorted.iter().map(|entry| entry.aabb.edges()[edge]));
            column.extend([f32::INFINITY; PADDING]);
        }
        self.indices.clear();
        self.indices.extend(sorted.iter().map(|entry| entry.index));
        self.indices.extend([0; PADDING]);
        self.least_left.clone_from(&self.edges[0]);
        let mut least = f32::INFINITY;
        for left in self.least_left.iter_mut().rev() {
            // `f32::min` would also look for NaN, which no frame has.
            least = if *left < least { *left } else { least };
            *left = least;
        }
    }
}

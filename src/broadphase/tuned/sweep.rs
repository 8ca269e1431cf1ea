//! Sorts one strip roughly from left to right, and tests each box against those that follow it.

use fearless_simd::prelude::*;

use super::strips::Strips;
use crate::broadphase::Pair;
use crate::broadphase::aabb::IndexedBox;

/// Two of the widest vectors can be read past the last box.
const PADDING: usize = 32;
/// A bin with more boxes than this is a clump, and is sorted within itself.
const CROWDED: u32 = 32;

/// One thread's working memory, and the pairs that it has found.
#[derive(Debug, Default)]
pub(super) struct StripSweep {
    pub bins: Vec<u32>,
    pub bin_ends: Vec<u32>,
    pub sorted: Vec<IndexedBox>,
    pub columns: BoxColumns,
    /// Each pair's two indices. Only the first `found` count, and the rest is room.
    pub pairs: [Vec<u32>; 2],
    found: usize,
    pub vectors: usize,
    pub tests: usize,
}

/// The sorted boxes of a strip, and then boxes that nothing overlaps.
#[derive(Debug, Default)]
pub(super) struct BoxColumns {
    edges: [Vec<f32>; 4],
    pub indices: Vec<u32>,
    /// The least left edge from each place on. It ends a box's sweep, however rough the order is.
    least_left: Vec<f32>,
}

impl StripSweep {
    pub fn begin(&mut self) {
        (self.found, self.vectors, self.tests) = (0, 0, 0);
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.pairs[0][..self.found].iter().zip(&self.pairs[1]).map(|(&a, &b)| [a, b])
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
        self.sweep(simd, count, strips, strip);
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

    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, count: usize, strips: Strips, strip: usize) {
        let (width, mut found, mut vectors) = (S::f32s::LEN, self.found, 0);
        let BoxColumns { edges, indices, least_left } = &self.columns;
        // With one known length, the columns share a bounds check.
        let length = count + PADDING;
        let (edges, indices, least_left) =
            (edges.each_ref().map(|edge| &edge[..length]), &indices[..length], &least_left[..length]);
        for (place, &IndexedBox { aabb: own, index }) in self.sorted[..count].iter().enumerate() {
            if found + length > self.pairs[0].len() {
                make_room(&mut self.pairs, found + length);
            }
            let ([firsts, seconds], mut next) = (self.pairs.each_mut().map(|list| &mut list[..]), place + 1);
            loop {
                let lanes = next..next + width;
                let load = |edge: usize| S::f32s::from_slice(simd, &edges[edge][lanes.clone()]);
                let (left, top, right, bottom) = (load(0), load(1), load(2), load(3));
                let overlaps = left.simd_le(own.right)
                    & right.simd_ge(own.left)
                    & top.simd_le(own.bottom)
                    & bottom.simd_ge(own.top);
                // Two boxes may share several strips. The one that holds the top of their overlap reports them.
                let reported = overlaps & strips.holds::<S>(strip, top.max(own.top));
                S::u32s::splat(simd, index).store_slice(&mut firsts[found..found + width]);
                S::u32s::from_slice(simd, &indices[lanes])
                    .compress(reported)
                    .store_slice(&mut seconds[found..found + width]);
                found += reported.to_bitmask().count_ones() as usize;
                (next, vectors) = (next + width, vectors + 1);
                if least_left[next] > own.right {
                    break;
                }
            }
        }
        (self.found, self.vectors, self.tests) = (found, self.vectors + vectors, self.tests + vectors * width);
    }
}

#[cold]
fn make_room(lists: &mut [Vec<u32>; 2], least: usize) {
    lists.iter_mut().for_each(|list| list.resize(least + least / 2, 0));
}

impl BoxColumns {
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

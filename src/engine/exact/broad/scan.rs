//! Runs the filter over the whole grid, at the start of a span.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::filter::{coming_to_rect, coming_within_reach, swept_boxes};
use super::grid::{Grid, Level, Patches};
use super::survivors::Survivors;
use super::track::{FIRST_PHASE, MAX_LANES, PADDING, counting_from};
use crate::engine::exact::index::{Slot, set_bits};
use crate::engine::exact::stage::stage;

/// The scan takes this many slots at a time, so that its lists stay in the first-level cache.
pub(crate) const SLOTS_PER_SCAN: usize = 256;

/// So many followers of a ball are tested in one round, each with a bit of a word.
const AT_ONCE: u32 = 30;
const _: () = assert!(AT_ONCE as usize + 2 * MAX_LANES <= PADDING);

/// The working memory of the scan. A ball's *followers* are the later slots that it can reach in its own row of cells.
#[derive(Debug)]
pub(crate) struct Scan {
    /// The cell after the last that a ball can reach in its own row; and then how many slots lie between the two.
    followers: [u32; SLOTS_PER_SCAN],
    /// A bit for each follower that passed.
    passed: [u32; SLOTS_PER_SCAN],
    patches: Patches<SLOTS_PER_SCAN>,
    /// The balls whose patches are not empty.
    searching: [u32; SLOTS_PER_SCAN + MAX_LANES],
}

impl Default for Scan {
    fn default() -> Self {
        Self {
            followers: [0; SLOTS_PER_SCAN],
            passed: [0; SLOTS_PER_SCAN],
            patches: Patches::default(),
            searching: [0; _],
        }
    }
}

impl Scan {
    /// Adds to `pairs` those that pass the filter and whose first ball is in `slots`, a stretch of the level at `depth`.
    /// Returns how many pairs the grid offered.
    ///
    /// Within a level, the earlier slot of a pair is the first. Between two levels, the coarser ball is.
    #[inline(always)]
    pub fn find_pairs<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        (depth, slots): (usize, Range<u32>),
        survivors: &mut Survivors,
        pairs: &mut Vec<[Slot; 2]>,
    ) -> u64 {
        let (first, count) = (slots.start, slots.len().min(SLOTS_PER_SCAN));
        let (level, finer_levels) = (&grid.levels()[depth], &grid.levels()[..depth]);
        let searching = stage!(simd, self.find_search_ranges(simd, grid, level, first, count));
        let mut candidates = stage!(simd, self.along_own_rows(simd, grid, first, count, pairs));
        candidates += stage!(simd, self.over_patches(simd, grid, first, searching, survivors, pairs));
        for finer in finer_levels {
            stage!(simd, self.find_finer_patches(simd, grid, finer, first, count));
            candidates += stage!(simd, self.over_patches(simd, grid, first, count, survivors, pairs));
        }
        candidates
    }

    /// Finds each ball's followers in its own row, and its patch of the rows below. Returns how many have such a patch.
    #[inline(always)]
    fn find_search_ranges<S: Simd>(&mut self, simd: S, grid: &Grid, level: &Level, first: u32, count: usize) -> usize {
        let (tracks, width, level, mut searching) = (grid.tracks.arrays(), S::f32s::LEN, level.clone(), 0);
        self.patches.row_stride = level.columns as u32;
        for offset in (0..count.min(SLOTS_PER_SCAN).div_ceil(width)).map(|vector| vector * width) {
            let own = tracks.load(simd, first as usize + offset);
            let reach = own.radius + level.margin;
            let (across, down) = (reach + own.dx.abs(), reach + own.dy.abs());
            let (left, right) = (level.column_of::<S>(own.x - across), level.column_of::<S>(own.x + across));
            let (row, last_row) = (level.row_of::<S>(own.y), level.row_of::<S>(own.y + down));
            let row_start = level.cell_at::<S>(S::i32s::splat(simd, 1), row);
            (row_start + right).bitcast::<S::u32s>().store_slice(&mut self.followers[offset..offset + width]);
            let first_below = row_start + left + (level.columns as i32 - 1);
            self.patches.store::<S>(offset, first_below, right - left + 1, last_row - row);

            let offsets = counting_from(simd, offset as u32);
            let is_searching = last_row.simd_gt(row) & offsets.simd_lt(count as u32);
            offsets.compress(is_searching).store_slice(&mut self.searching[searching..searching + width]);
            searching += is_searching.to_bitmask().count_ones() as usize;
        }
        let starts = &grid.starts[..];
        for (next_slot, followers) in (first + 1..).zip(&mut self.followers[..count]) {
            *followers = starts[*followers as usize] - next_slot;
        }
        self.followers[count..count.next_multiple_of(width)].fill(0);
        searching
    }

    /// Finds each ball's patch of a finer level.
    #[inline(always)]
    fn find_finer_patches<S: Simd>(&mut self, simd: S, grid: &Grid, finer: &Level, first: u32, count: usize) {
        for offset in (0..count).step_by(S::f32s::LEN) {
            let own = grid.tracks.arrays().load(simd, first as usize + offset);
            finer.find_patches::<S, _>(
                swept_boxes::<S>(&own, S::f32s::splat(simd, FIRST_PHASE)),
                offset,
                &mut self.patches,
            );
            counting_from(simd, offset as u32).store_slice(&mut self.searching[offset..offset + S::f32s::LEN]);
        }
    }

    /// Tests a vector's worth of balls at once against the next slot of each, then the one after, and so on.
    #[inline(always)]
    fn along_own_rows<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        first: u32,
        count: usize,
        pairs: &mut Vec<[Slot; 2]>,
    ) -> u64 {
        let (tracks, width, phase) = (grid.tracks.arrays(), S::f32s::LEN, S::f32s::splat(simd, FIRST_PHASE));
        let most = self.followers[..count].iter().copied().max().unwrap_or(0);
        for skipped in (0..most).step_by(AT_ONCE as usize) {
            let mut any_passed = [0; SLOTS_PER_SCAN / u64::BITS as usize];
            for offset in (0..count.min(SLOTS_PER_SCAN).div_ceil(width)).map(|vector| vector * width) {
                let (own_slot, lanes) = (first as usize + offset, offset..offset + width);
                let followers = S::u32s::from_slice(simd, &self.followers[lanes.clone()]);
                let followers = followers.saturating_sub(skipped).min(AT_ONCE);
                let most = followers.reduce_max().min(AT_ONCE) as usize;
                if most == 0 {
                    continue;
                }
                let (own, mut passed) = (tracks.load(simd, own_slot), S::u32s::splat(simd, 0));
                let ahead = tracks.window::<{ AT_ONCE as usize + MAX_LANES }>(own_slot + 1 + skipped as usize);
                for distance in (0..most).rev() {
                    let others = ahead.load(simd, distance);
                    // A lane that passes holds -1, so this shifts a 1 into it.
                    passed = passed + passed
                        - coming_within_reach::<S>(&own, &others, phase).to_vector().bitcast::<S::u32s>();
                }
                passed &= (S::u32s::splat(simd, 1) << followers) - 1;
                passed.store_slice(&mut self.passed[lanes]);
                any_passed[offset / 64] |= passed.simd_ne(0).to_bitmask() << (offset % 64);
            }
            self.collect_followers(any_passed, first, skipped, pairs);
        }
        self.followers[..count].iter().copied().map(u64::from).sum()
    }

    #[inline(always)]
    fn collect_followers<const N: usize>(
        &mut self,
        any_passed: [u64; N],
        first: u32,
        skipped: u32,
        pairs: &mut Vec<[Slot; 2]>,
    ) {
        for (word, mut occupied) in any_passed.into_iter().enumerate() {
            // Each round takes one follower of every ball, since a loop over one ball's would be mispredicted.
            while occupied != 0 {
                for bit in set_bits(std::mem::take(&mut occupied)) {
                    let offset = (64 * word + bit as usize) % SLOTS_PER_SCAN;
                    let passed = &mut self.passed[offset];
                    let own = first + offset as u32;
                    pairs.push([Slot(own), Slot(own + 1 + skipped + passed.trailing_zeros())]);
                    *passed &= *passed - 1;
                    occupied |= u64::from(*passed != 0) << bit;
                }
            }
        }
    }

    /// Tests each of the first `searching` balls against its patch.
    #[inline(always)]
    fn over_patches<S: Simd>(
        &self,
        simd: S,
        grid: &Grid,
        first: u32,
        searching: usize,
        survivors: &mut Survivors,
        pairs: &mut Vec<[Slot; 2]>,
    ) -> u64 {
        let (tracks, starts) = (grid.tracks.arrays(), &grid.starts[..]);
        let phase = S::f32s::splat(simd, FIRST_PHASE);
        survivors.filter_patches(
            #[inline(always)]
            |filter| {
                for &offset in &self.searching[..searching] {
                    let own = tracks.get((first + offset) as usize).splat(simd);
                    filter.test_patch::<S>(
                        offset as u16,
                        self.patches.get(offset as usize),
                        starts,
                        #[inline(always)]
                        |first| coming_within_reach::<S>(&own, &tracks.load(simd, first as usize), phase),
                    );
                }
            },
            pairs,
            |offset, slot| [Slot(first + u32::from(offset)), slot],
        )
    }

    /// Adds to `found` the balls that may meet each of `rects`, which are a label and the left, top, right and bottom.
    #[inline(always)]
    pub fn find_balls_near<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        rects: &[(u32, [f32; 4])],
        survivors: &mut Survivors,
        found: &mut Vec<(u32, Slot)>,
    ) {
        let (tracks, starts) = (grid.tracks.arrays(), &grid.starts[..]);
        for (rects, level) in
            rects.chunks(SLOTS_PER_SCAN).flat_map(|rects| grid.levels().iter().map(move |level| (rects, level)))
        {
            for offset in (0..rects.len()).step_by(S::f32s::LEN) {
                let mut boxes = [S::f32s::splat(simd, 0.0); 4];
                for (lane, (_, edges)) in rects[offset..].iter().take(S::f32s::LEN).enumerate() {
                    boxes.iter_mut().zip(edges).for_each(|(side, &edge)| side[lane] = edge);
                }
                level.find_patches::<S, _>(boxes, offset, &mut self.patches);
            }
            survivors.filter_patches(
                #[inline(always)]
                |filter| {
                    for (index, &(_, edges)) in rects.iter().enumerate() {
                        filter.test_patch::<S>(
                            index as u16,
                            self.patches.get(index),
                            starts,
                            #[inline(always)]
                            |first| coming_to_rect::<S>(edges, &tracks.load(simd, first as usize)),
                        );
                    }
                },
                found,
                |index, slot| (rects[usize::from(index)].0, slot),
            );
        }
    }
}

//! What passed the vector filter, kept as a mask of lanes for each vector that was tested.

use fearless_simd::prelude::*;

use super::filter::set_bits;

/// Masks are searched for survivors this many at a time.
const GROUP: usize = u64::BITS as usize;
/// Set in the first slot of a test in which each lane had a probe of its own, with consecutive labels.
const PAIRWISE: u32 = 1 << 31;

/// A list of tests, each of a labelled probe against the slots from a first one on.
///
/// The result of every test is kept, even if it is empty. Were the place of the next to depend on it, each test would
/// have to wait for the one before.
#[derive(Debug, Default)]
pub(super) struct Survivors {
    labels: Vec<u32>,
    firsts: Vec<u32>,
    /// Bit `i` stands for the slot `i` after the first. The masks from `count` on are empty.
    masks: Vec<u32>,
    count: usize,
}

/// Room for some more tests. It is plain slices, which keeps calls and reloads out of a scan.
pub(super) struct Room<'a> {
    labels: &'a mut [u32],
    firsts: &'a mut [u32],
    masks: &'a mut [u32],
    used: usize,
    count: &'a mut usize,
}

impl Room<'_> {
    #[inline(always)]
    pub fn push(&mut self, label: u32, first: u32, mask: u32) {
        (self.labels[self.used], self.firsts[self.used], self.masks[self.used]) = (label, first, mask);
        self.used += 1;
    }

    /// Adds the result of testing the slots from `own` on against those from `first` on, lane by lane.
    #[inline(always)]
    pub fn push_pairwise(&mut self, own: u32, first: u32, mask: u32) {
        self.push(own, first | PAIRWISE, mask);
    }

    /// Hands what was pushed to the survivors.
    #[inline(always)]
    pub fn close(self) {
        *self.count = self.used;
    }
}

impl Survivors {
    #[inline(always)]
    pub fn room_for(&mut self, tests: usize) -> Room<'_> {
        if self.count + tests > self.masks.len() {
            self.drop_empty_and_grow(tests);
        }
        let (labels, firsts) = (&mut self.labels[..self.masks.len()], &mut self.firsts[..self.masks.len()]);
        Room { labels, firsts, masks: &mut self.masks, used: self.count, count: &mut self.count }
    }

    #[cold]
    fn drop_empty_and_grow(&mut self, tests: usize) {
        for column in [&mut self.labels, &mut self.firsts] {
            let mut masks = self.masks.iter();
            column.retain(|_| masks.next() != Some(&0));
        }
        self.masks.retain(|&mask| mask != 0);
        self.count = self.masks.len();
        let capacity = (2 * (self.count + tests) + (1 << 14)).next_multiple_of(GROUP);
        [&mut self.labels, &mut self.firsts, &mut self.masks].into_iter().for_each(|column| column.resize(capacity, 0));
    }

    /// For each lane's label, adds all the slots from `starts` up to `ends`, for [`narrow`](Self::narrow) to test.
    #[inline(always)]
    pub fn offer<S: Simd>(&mut self, labels: S::u32s, mut starts: S::u32s, ends: S::u32s) {
        let (width, one) = (S::u32s::LEN, S::u32s::splat(labels.token(), 1));
        loop {
            let has_more = starts.simd_lt(ends);
            if has_more.all_false() {
                return;
            }
            let masks = (one << (ends - starts).min(width as u32)) - one;
            let mut room = self.room_for(width);
            let places = room.used..room.used + width;
            labels.compress(has_more).store_slice(&mut room.labels[places.clone()]);
            starts.compress(has_more).store_slice(&mut room.firsts[places.clone()]);
            masks.compress(has_more).store_slice(&mut room.masks[places]);
            room.used += has_more.to_bitmask().count_ones() as usize;
            room.close();
            starts += width as u32;
        }
    }

    /// Keeps only the lanes that `passing` returns for each label and first slot.
    #[inline(always)]
    pub fn narrow(&mut self, passing: impl Fn(u32, u32) -> u32) {
        for ((&label, &first), mask) in self.labels.iter().zip(&self.firsts).zip(&mut self.masks[..self.count]) {
            *mask &= passing(label, first);
        }
    }

    /// Removes every survivor, and visits its probe's label and the slot that passed.
    #[inline(always)]
    pub fn drain<S: Simd>(&mut self, simd: S, mut visit: impl FnMut(u32, u32)) {
        let tests = self.labels.as_chunks::<GROUP>().0.iter().zip(self.firsts.as_chunks::<GROUP>().0);
        let groups = tests.zip(self.masks.as_chunks_mut::<GROUP>().0);
        for ((labels, firsts), masks) in groups.take(std::mem::take(&mut self.count).div_ceil(GROUP)) {
            let mut occupied = 0;
            for (index, some) in masks.chunks_exact(S::u32s::LEN).enumerate() {
                occupied |= S::u32s::from_slice(simd, some).simd_ne(0).to_bitmask() << (index * S::u32s::LEN);
            }
            // Each round takes one lane from every mask, since a loop over one mask's lanes would be mispredicted.
            while occupied != 0 {
                for index in set_bits(std::mem::take(&mut occupied)).map(|index| index % GROUP) {
                    let lane = masks[index].trailing_zeros();
                    masks[index] &= masks[index] - 1;
                    occupied |= u64::from(masks[index] != 0) << index;
                    visit(labels[index] + lane * (firsts[index] / PAIRWISE), firsts[index] % PAIRWISE + lane);
                }
            }
        }
    }
}

//! What passed the vector filter, kept as a mask of lanes for each vector that was tested.

use fearless_simd::prelude::*;

use super::grid::Patch;
use super::track::MAX_LANES;
use crate::engine::exact::index::{Slot, set_bits};

/// One test in a word: the first slot, the label of its probe, and a bit for each slot from there on that passed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TestResult(u64);

impl TestResult {
    const MASK_BITS: u32 = 16;

    #[inline(always)]
    fn new(label: u16, first: u32, mask: u32) -> Self {
        const _: () = assert!(MAX_LANES as u32 <= TestResult::MASK_BITS);
        Self(u64::from(first) << 32 | u64::from(label) << Self::MASK_BITS | u64::from(mask))
    }

    #[inline(always)]
    fn has_survivors(self) -> bool {
        self.0 << (u64::BITS - Self::MASK_BITS) != 0
    }

    /// Removes the first survivor, and returns it with the label.
    #[inline(always)]
    fn pop(&mut self) -> (u16, Slot) {
        let survivor = ((self.0 >> Self::MASK_BITS) as u16, Slot((self.0 >> 32) as u32 + self.0.trailing_zeros()));
        self.0 &= self.0 - 1;
        survivor
    }
}

/// Room for the tests of a search.
///
/// The result of every test is kept, even if it is empty. Were the place of the next to depend on it, each test would
/// have to wait for the one before.
#[derive(Debug, Default)]
pub(crate) struct Survivors {
    tests: Vec<TestResult>,
}

/// A search that is under way. It never allocates, so that its loops have no calls and keep their values in registers.
pub(crate) struct PatchFilter<'a> {
    room: &'a mut [TestResult],
    /// It counts on past the end of the room, and the search is then run again.
    tests: usize,
    candidates: u64,
}

impl PatchFilter<'_> {
    /// Tests one probe against every row of a patch. `passing` tests a vector's worth of slots from a given one.
    #[inline(always)]
    pub fn test_patch<S: Simd>(
        &mut self,
        label: u16,
        patch: Patch,
        starts: &[u32],
        passing: impl Fn(u32) -> S::mask32s,
    ) {
        let (width, mut cell) = (S::f32s::LEN as u32, patch.first_cell as usize);
        for _ in 0..patch.rows {
            let (end, mut first) = (starts[cell + patch.columns as usize], starts[cell]);
            let mut left = end - first;
            self.candidates += u64::from(left);
            while left > width {
                std::hint::cold_path();
                self.push(TestResult::new(label, first, passing(first).to_bitmask() as u32));
                (first, left) = (first + width, left - width);
            }
            // Even no slots are tested: that costs less than a mispredicted branch.
            self.push(TestResult::new(label, first, passing(first).to_bitmask() as u32 & !(u32::MAX << left)));
            cell += patch.row_stride as usize;
        }
    }

    #[inline(always)]
    fn push(&mut self, test: TestResult) {
        if let Some(place) = self.room.get_mut(self.tests) {
            *place = test;
        }
        self.tests += 1;
    }
}

impl Survivors {
    /// Runs `search`, and adds to `found` what `name` makes of each survivor's label and slot. Returns how many pairs
    /// the grid offered.
    #[inline(always)]
    pub fn filter_patches<T>(
        &mut self,
        search: impl Fn(&mut PatchFilter),
        found: &mut Vec<T>,
        name: impl Fn(u16, Slot) -> T,
    ) -> u64 {
        loop {
            let mut filter = PatchFilter { room: &mut self.tests, tests: 0, candidates: 0 };
            search(&mut filter);
            let PatchFilter { tests, candidates, .. } = filter;
            if let Some(tests) = self.tests.get_mut(..tests) {
                collect(tests, found, name);
                return candidates;
            }
            self.tests.resize(2 * tests + 1024, TestResult::default());
        }
    }
}

#[inline(always)]
fn collect<T>(tests: &mut [TestResult], found: &mut Vec<T>, name: impl Fn(u16, Slot) -> T) {
    for tests in tests.chunks_mut(u64::BITS as usize) {
        let mut occupied =
            tests.iter().enumerate().fold(0, |bits, (index, test)| bits | u64::from(test.has_survivors()) << index);
        // Each round takes one survivor from every test, since a loop over one test's lanes would be mispredicted.
        while occupied != 0 {
            found.reserve(tests.len());
            for index in set_bits(std::mem::take(&mut occupied)) {
                let test = &mut tests[index as usize];
                let (label, slot) = test.pop();
                occupied |= u64::from(test.has_survivors()) << index;
                found.push(name(label, slot));
            }
        }
    }
}

//! What `tuned` tells a race about its work.

use super::Tuned;
use super::sweep::StripSweep;
use crate::broadphase::stats::{Instrumented, SearchStats, bytes_of};

impl Instrumented for Tuned {
    fn stats(&self) -> Result<SearchStats, String> {
        let bytes = self.shares.iter().flatten().map(bytes_of).chain(self.sweeps.iter().map(bytes_of_sweep)).sum();
        Ok(SearchStats::counted(self.sweeps.iter().map(|sweep| sweep.tests as u64).sum(), bytes))
    }
}

fn bytes_of_sweep(StripSweep { bins, bin_ends, sorted, columns, pairs, .. }: &StripSweep) -> u64 {
    bytes_of(bins) + bytes_of(bin_ends) + bytes_of(sorted) + 6 * bytes_of(&columns.indices) + 2 * bytes_of(&pairs[0])
}

//! What `tuned` tells a race about its work.

use super::Tuned;
use super::search::StripSearch;
use super::sweep::{BoxColumns, StripSweep};
use crate::broadphase::stats::{Instrumented, SearchStats, bytes_of};

impl Instrumented for Tuned {
    fn stats(&self) -> Result<SearchStats, String> {
        self.0.stats()
    }
}

impl Instrumented for StripSearch {
    fn stats(&self) -> Result<SearchStats, String> {
        let lists = self.shares.iter().flatten().map(bytes_of);
        let bytes =
            lists.chain(self.sweeps.iter().map(bytes_of_sweep)).chain(self.kept.iter().map(bytes_of_columns)).sum();
        let tests = self.query_tests + self.sweeps.iter().map(|sweep| sweep.finds.tests).sum::<usize>();
        Ok(SearchStats::counted(tests as u64, bytes))
    }
}

fn bytes_of_sweep(StripSweep { bins, bin_ends, sorted, columns, finds }: &StripSweep) -> u64 {
    bytes_of(bins) + bytes_of(bin_ends) + bytes_of(sorted) + bytes_of_columns(columns) + 2 * bytes_of(&finds.pairs[0])
}

fn bytes_of_columns(columns: &BoxColumns) -> u64 {
    6 * bytes_of(&columns.indices) + bytes_of(&columns.starts.greatest_right) + bytes_of(&columns.starts.earlier)
}

//! How much memory this process holds, for benchmarks.

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// The most that a world needs for each ball: with several windows in a step, and a benchmark's copy of the state.
pub(crate) const MOST_BYTES_PER_BALL: u64 = 320;

fn resident_bytes() -> Option<u64> {
    let (mut system, pid) = (System::new(), sysinfo::get_current_pid().ok()?);
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    system.process(pid).map(Process::memory)
}

/// Finds the most memory that the process holds during some work.
pub(crate) struct PeakWatch {
    earlier_peak: Option<u64>,
    highest_sample: Option<u64>,
}

impl PeakWatch {
    pub fn start() -> Self {
        Self { earlier_peak: lifetime_peak(), highest_sample: None }
    }

    /// Call this when the work holds the most.
    pub fn sample(&mut self) {
        self.highest_sample = self.highest_sample.max(resident_bytes());
    }

    /// The system's own high-water mark if this work raised it, and otherwise the highest sample.
    pub fn bytes(&self) -> Option<u64> {
        lifetime_peak().filter(|&peak| Some(peak) > self.earlier_peak).max(self.highest_sample)
    }
}

/// Only Linux offers this in a file.
fn lifetime_peak() -> Option<u64> {
    Some(1024 * super::figure_in("/proc/self/status", "VmHWM:")?)
}

//! How much memory there is, so that work which cannot fit is refused before it starts.

use sysinfo::{CGroupLimits, MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// What a world usually needs for each ball, from loading to saving.
pub(crate) const BYTES_PER_BALL: u64 = 200;
/// The most that it needs: with several windows in a step, and a benchmark's copy of the state.
pub(crate) const MOST_BYTES_PER_BALL: u64 = 320;
/// Needs below this are not worth the time of asking the system.
const TRIVIAL_BYTES: u64 = 32 << 20;
/// A browser does not say what is free, and a phone's closes a tab that takes much more than this.
const TAB_BYTES: u64 = 1_000_000_000;

/// Checks that `bytes` more can be had. The error says how much `what` needs and how much there is.
pub(crate) fn ensure_room(bytes: u64, what: impl std::fmt::Display) -> Result<(), String> {
    if bytes < TRIVIAL_BYTES {
        return Ok(());
    }
    let shortage = match available_bytes() {
        Some(available) if available < bytes => format!("{} MB is free", available / 1_000_000),
        // An address-space limit shows only when memory is asked for. Untouched, this reservation costs nothing.
        _ if !can_reserve(bytes) => "this process may not have that much".into(),
        _ => return Ok(()),
    };
    Err(format!("not enough memory: {what} would need about {} MB, and {shortage}", bytes / 1_000_000))
}

fn can_reserve(bytes: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_reserved = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    std::hint::black_box(&probe);
    is_reserved
}

fn available_bytes() -> Option<u64> {
    if cfg!(target_family = "wasm") {
        return Some(TAB_BYTES);
    }
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    // Slurm and systemd limit the process's own control group. Some containers hide that one, and show it as the root.
    let groups = [ask_this_process(Process::cgroup_limits).flatten(), system.cgroup_limits()];
    least_room(system.available_memory(), groups.into_iter().flatten())
}

/// The least that the machine or any of the groups has left. A machine that reports 0 does not know.
fn least_room(on_machine: u64, groups: impl IntoIterator<Item = CGroupLimits>) -> Option<u64> {
    // A group's own "free" figure counts its file cache as used, although that gives way.
    let in_groups = groups.into_iter().map(|group| group.total_memory.saturating_sub(group.rss));
    in_groups.chain((on_machine > 0).then_some(on_machine)).min()
}

fn ask_this_process<R>(question: impl FnOnce(&Process) -> R) -> Option<R> {
    let (mut system, pid) = (System::new(), sysinfo::get_current_pid().ok()?);
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    system.process(pid).map(question)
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
        self.highest_sample = self.highest_sample.max(ask_this_process(Process::memory));
    }

    /// The system's own high-water mark if this work raised it, and otherwise the highest sample.
    pub fn bytes(&self) -> Option<u64> {
        lifetime_peak().filter(|&peak| Some(peak) > self.earlier_peak).max(self.highest_sample)
    }
}

/// Only Linux offers this in a file.
fn lifetime_peak() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

/// Hands freed memory back to the system. glibc otherwise keeps a dropped world's blocks for threads that may never ask
/// again, which raised the peak of a benchmark of a million balls by a quarter.
pub(crate) fn release_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the standard library has no way to ask for this")]
    // SAFETY: `malloc_trim` has no preconditions, takes its own locks, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_counts_and_file_cache_does_not() {
        let group = |total_memory, rss| CGroupLimits { total_memory, rss, free_memory: 0, free_swap: 0 };
        assert_eq!(least_room(900, [group(500, 100), group(1000, 200)]), Some(400));
        assert_eq!(least_room(300, [group(500, 100)]), Some(300));
        assert_eq!(least_room(900, [group(500, 501)]), Some(0), "a full group is not an unknown one");
        assert_eq!(least_room(0, [group(500, 100)]), Some(400));
        assert_eq!(least_room(0, []), None);
    }
}

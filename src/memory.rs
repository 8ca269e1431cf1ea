//! How much memory there is, so that work which cannot fit is refused before it starts.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// What a world usually needs for each ball, from loading to saving.
pub(crate) const BYTES_PER_BALL: u64 = 200;
/// The most that it needs: with several windows in a step, and a benchmark's copy of the state.
pub(crate) const MOST_BYTES_PER_BALL: u64 = 320;
/// Needs below this are not worth the time of asking the system.
const TRIVIAL_BYTES: u64 = 32 << 20;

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
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    // A container's own "free" figure counts its file cache as used, although that gives way.
    let in_container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory().min(in_container)).filter(|&bytes| bytes > 0)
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
        let mut system = System::new();
        let resident = sysinfo::get_current_pid().ok().and_then(|pid| {
            let wanted = ProcessRefreshKind::nothing().with_memory();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
            Some(system.process(pid)?.memory())
        });
        self.highest_sample = self.highest_sample.max(resident);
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

//! How much memory there is, so that work which cannot fit is refused before it starts.

#[cfg_attr(all(feature = "tools", any(windows, target_os = "macos")), path = "free_by_sysinfo.rs")]
mod free;
#[cfg(feature = "tools")]
mod process;

#[cfg(feature = "tools")]
pub(crate) use process::{MOST_BYTES_PER_BALL, PeakWatch};

/// What a world usually needs for each ball, from loading to saving.
pub(crate) const BYTES_PER_BALL: u64 = 200;

/// What a ball needs beyond an elastic one's memory, for its streak, its sleep and the undo of substeps.
pub(crate) fn bytes_for_losses(is_lossy: bool) -> u64 {
    if is_lossy { 250 } else { 0 }
}
/// Needs below this are not worth the time of asking the system.
const TRIVIAL_BYTES: u64 = 32 << 20;
/// A browser does not say what is free, and a phone's closes a tab that takes much more than this.
const TAB_BYTES: u64 = 1_000_000_000;

/// Checks that `bytes` more memory can be had, as carom does before all large work.
///
/// # Errors
/// If not. The message says how much `what` needs and how much there is.
pub fn ensure_room(bytes: u64, what: impl std::fmt::Display) -> Result<(), String> {
    if bytes < TRIVIAL_BYTES {
        return Ok(());
    }
    let shortage = match if cfg!(target_family = "wasm") { Some(TAB_BYTES) } else { free::bytes() } {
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

/// The number after `key` in a file of Linux's that has a figure on each line.
fn figure_in(file: impl AsRef<std::path::Path>, key: &str) -> Option<u64> {
    let text = std::fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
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

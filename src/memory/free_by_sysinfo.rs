//! The free memory on Windows and macOS.

use sysinfo::{MemoryRefreshKind, System};

/// `None` if the system does not say.
pub(super) fn bytes() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

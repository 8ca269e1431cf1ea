//! What the built-in methods can say about their work.

use serde::{Deserialize, Serialize};

use super::BroadPhase;

pub(crate) trait Instrumented: BroadPhase {
    /// What the last frame took, or why the method could not finish it.
    fn stats(&self) -> Result<SearchStats, String>;
}

/// What a frame took. A figure is absent if the method does not show it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SearchStats {
    pub box_tests: Option<u64>,
    pub memory_bytes: Option<u64>,
    pub cells: Option<CellStats>,
    pub device_ms: Option<DeviceTimes>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CellStats {
    pub count: u64,
    pub occupied: u64,
    /// A box counts once for each cell that it is in.
    pub entries: u64,
    pub fullest: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct DeviceTimes {
    pub upload: f64,
    pub kernels: f64,
    pub download: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AdapterName {
    pub name: String,
    pub software: bool,
}

impl SearchStats {
    pub fn counted(box_tests: u64, memory_bytes: u64) -> Self {
        Self { box_tests: Some(box_tests), memory_bytes: Some(memory_bytes), ..Self::default() }
    }
}

impl CellStats {
    /// From the number of entries in each cell.
    pub fn of(lengths: impl Iterator<Item = u32>) -> Self {
        lengths.map(u64::from).fold(Self::default(), |sum, length| Self {
            count: sum.count + 1,
            occupied: sum.occupied + u64::from(length > 0),
            entries: sum.entries + length,
            fullest: sum.fullest.max(length),
        })
    }
}

/// The memory that a list holds.
pub(super) fn bytes_of<T>(list: &Vec<T>) -> u64 {
    (list.capacity() * size_of::<T>()) as u64
}

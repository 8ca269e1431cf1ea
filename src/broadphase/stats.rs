//! What the built-in methods can say about their work.

use serde::{Deserialize, Serialize};

use super::{BroadPhase, Layered};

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

/// The statics count only for their memory, since they are built once.
impl<M: Instrumented + Clone, S: Instrumented> Instrumented for Layered<M, S> {
    fn stats(&self) -> Result<SearchStats, String> {
        let has_statics = !self.statics.frame.boxes().is_empty();
        let statics = has_statics.then(|| self.statics.method.stats()).transpose()?;
        let sum = SearchStats { memory_bytes: statics.and_then(|stats| stats.memory_bytes), ..SearchStats::default() };
        self.groups
            .iter()
            .filter(|group| group.is_built)
            .try_fold(sum, |sum, group| Ok(sum.plus(group.method.stats()?)))
    }
}

impl SearchStats {
    fn plus(self, other: Self) -> Self {
        let add = |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).reduce(|a, b| a + b);
        let cells = self.cells.into_iter().chain(other.cells).reduce(|a, b| CellStats {
            count: a.count + b.count,
            occupied: a.occupied + b.occupied,
            entries: a.entries + b.entries,
            fullest: a.fullest.max(b.fullest),
        });
        let (box_tests, memory_bytes) =
            (add(self.box_tests, other.box_tests), add(self.memory_bytes, other.memory_bytes));
        Self { box_tests, memory_bytes, cells, device_ms: None }
    }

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

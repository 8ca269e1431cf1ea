//! The machine that a result was measured on.

use std::fmt;

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::counting::counted;
use crate::engine::Options;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    /// How many threads can run at once.
    pub threads: usize,
    /// The widest vector instructions that carom can use here.
    pub simd: String,
    pub memory_bytes: u64,
    pub os: String,
    /// Of carom.
    pub version: String,
    pub debug_build: bool,
}

impl Machine {
    pub fn this_one() -> Self {
        let wanted = RefreshKind::nothing()
            .with_cpu(CpuRefreshKind::nothing())
            .with_memory(MemoryRefreshKind::nothing().with_ram());
        let system = System::new_with_specifics(wanted);
        let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
        Self {
            cpu: brand.unwrap_or("unknown processor").into(),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            simd: Options::default().simd_name(),
            memory_bytes: system.total_memory(),
            os: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            version: env!("CARGO_PKG_VERSION").into(),
            debug_build: cfg!(debug_assertions),
        }
    }

    /// Whether times from the two can be expected to agree.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.cpu, self.threads, &self.simd, &self.os, self.debug_build)
            == (&other.cpu, other.threads, &other.simd, &other.os, other.debug_build)
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cpu, threads, simd, os, version, debug_build, .. } = self;
        let build = if *debug_build { " (debug build)" } else { "" };
        write!(formatter, "carom {version}{build} on {cpu}, {}, {simd}, {os}", counted(*threads, "thread"))
    }
}

//! The standard suite: the same work on every machine, and so the same checksums.

/// Any change to the entries, or to the scenes that they name, needs a new version here.
pub const NAME: &str = "standard-1";

pub struct Entry {
    pub scene: &'static str,
    pub balls: usize,
    pub warmup: u64,
    pub steps: u64,
}

const fn entry(scene: &'static str, balls: usize, warmup: u64, steps: u64) -> Entry {
    Entry { scene, balls, warmup, steps }
}

pub const ENTRIES: [Entry; 8] = [
    entry("gas", 10_000, 60, 2000),
    entry("gas", 100_000, 60, 400),
    entry("dilute", 10_000, 60, 4000),
    entry("dense", 10_000, 60, 800),
    entry("fast", 10_000, 60, 250),
    entry("mixed", 10_000, 60, 2000),
    entry("maze", 10_000, 60, 1500),
    entry("pile", 10_000, 600, 150),
];

//! The standard suite: the same work on every machine, and so the same checksums.

/// Any change to the entries, or to the scenes that they name, needs a new version here.
pub const NAME: &str = "standard-1";

pub struct Entry {
    pub scene: &'static str,
    pub balls: usize,
    pub warmup: u64,
    pub steps: u64,
}

pub const ENTRIES: [Entry; 8] = [
    Entry { scene: "gas", balls: 10_000, warmup: 60, steps: 2000 },
    Entry { scene: "gas", balls: 100_000, warmup: 60, steps: 400 },
    Entry { scene: "dilute", balls: 10_000, warmup: 60, steps: 4000 },
    Entry { scene: "dense", balls: 10_000, warmup: 60, steps: 800 },
    Entry { scene: "fast", balls: 10_000, warmup: 60, steps: 250 },
    Entry { scene: "mixed", balls: 10_000, warmup: 60, steps: 2000 },
    Entry { scene: "maze", balls: 10_000, warmup: 60, steps: 1500 },
    Entry { scene: "pile", balls: 10_000, warmup: 600, steps: 150 },
];

//! The standard suite: the same work on every machine, and so the same checksums.

/// Any change to the entries, or to the scenes that they name, needs a new version here.
pub const NAME: &str = "standard-1";

pub struct SuiteCase {
    pub scene: &'static str,
    pub balls: usize,
    pub warmup: u64,
    pub steps: u64,
}

pub const CASES: [SuiteCase; 8] = [
    SuiteCase { scene: "gas", balls: 10_000, warmup: 60, steps: 2000 },
    SuiteCase { scene: "gas", balls: 100_000, warmup: 60, steps: 400 },
    SuiteCase { scene: "dilute", balls: 10_000, warmup: 60, steps: 4000 },
    SuiteCase { scene: "dense", balls: 10_000, warmup: 60, steps: 800 },
    SuiteCase { scene: "fast", balls: 10_000, warmup: 60, steps: 250 },
    SuiteCase { scene: "mixed", balls: 10_000, warmup: 60, steps: 2000 },
    SuiteCase { scene: "maze", balls: 10_000, warmup: 60, steps: 1500 },
    SuiteCase { scene: "pile", balls: 10_000, warmup: 600, steps: 150 },
];

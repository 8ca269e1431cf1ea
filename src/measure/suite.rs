//! The standard suite: the same work on every machine, and so the same checksums.

use super::DifferentWork;
use crate::formats::text::quote;

/// Any change to the entries, to the scenes that they name or to their physics needs a new version here.
pub const NAME: &str = "standard-2";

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
    // The heaviest part of its fall. Soon afterwards it sleeps.
    SuiteCase { scene: "pile", balls: 10_000, warmup: 75, steps: 80 },
];

/// Refuses results of two versions of the suite, since a scene does other work in each.
pub fn check_same(old: Option<&str>, new: Option<&str>) -> Result<(), DifferentWork> {
    match old.zip(new) {
        Some((old, new)) if old != new => Err(DifferentWork(format!(
            "the new results are of the suite {}, and the old of {}; save the old anew, or compare single scenes",
            quote(new),
            quote(old)
        ))),
        _ => Ok(()),
    }
}

//! What a comparison, a stress search and a sweep conclude, as it is saved with their results.

use serde::{Deserialize, Serialize};

use super::Machine;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub rows: Vec<ComparisonRow>,
    /// Differences between the two runs that the reader should know about.
    pub notes: Vec<String>,
    /// The results that have no partner on the other side.
    #[serde(default)]
    pub only_old: Vec<Unmatched>,
    #[serde(default)]
    pub only_new: Vec<Unmatched>,
    pub old_machine: Option<Machine>,
    pub new_machine: Option<Machine>,
    /// Of two stress searches.
    pub max_balls: Option<Change>,
    /// Whether something other than the frame rate ended the new one.
    #[serde(default)]
    pub is_new_search_cut_short: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unmatched {
    pub scene: String,
    pub balls: usize,
    pub threads: usize,
    /// `None` if it is automatic.
    pub cell_size: Option<f64>,
}

/// What `--fail-above` and `--fail-counts-above` found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gate {
    pub passed: bool,
    pub failures: Vec<String>,
    /// What could not be judged, and so did not fail it.
    pub doubts: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ComparisonRow {
    pub scene: String,
    pub balls: usize,
    pub threads: usize,
    pub cell_size: Option<f64>,
    /// Medians, which a busy moment of the machine does not move.
    pub step_ms: Change,
    pub frame_ms: Option<Change>,
    /// Whether the old result timed frames, and the new one none of that size.
    #[serde(skip)]
    pub lacks_frames: bool,
    pub candidates_per_step: Change,
    pub exact_tests_per_step: Option<Change>,
    pub collisions_per_second: Option<Change>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub old: f64,
    pub new: f64,
    /// `None` for a change from 0.
    pub percent: Option<f64>,
    /// `None` if either side has a single repeat.
    pub noise_percent: Option<f64>,
    pub beyond_noise: Option<bool>,
}

/// What ended the growth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StressLimit {
    Time,
    Memory,
    /// The scene's world is full.
    Room,
    /// `--max-balls`.
    Request,
    /// The search was stopped before it found one.
    Unknown,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StressVerdict {
    pub max_balls: usize,
    pub fps: f64,
    pub limited_by: StressLimit,
    pub range: Option<[usize; 2]>,
    /// The fields above are those of the first.
    #[serde(default)]
    pub budgets: Vec<BudgetVerdict>,
    /// Whether other work left too few steps alone for an answer.
    #[serde(default)]
    pub is_too_busy: bool,
}

/// The most balls whose frames fit one budget.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BudgetVerdict {
    pub budget_ms: f64,
    /// `None` if it was given in milliseconds.
    pub fps: Option<f64>,
    pub max_balls: usize,
    /// Where the true count lies, if the time ended the search.
    pub range: Option<[usize; 2]>,
    pub limited_by: StressLimit,
}

impl StressVerdict {
    /// A saved result may have only the fields of its one rate.
    pub fn all_budgets(&self) -> Vec<BudgetVerdict> {
        let &Self { max_balls, fps, limited_by, range, .. } = self;
        let (budget_ms, fps) =
            self.budgets.first().map_or((1000.0 / fps, Some(fps)), |first| (first.budget_ms, first.fps));
        let first = BudgetVerdict { budget_ms, fps, max_balls, range, limited_by };
        [first].into_iter().chain(self.budgets.iter().skip(1).copied()).collect()
    }
}

/// The answer of a sweep for one ball count and thread count.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CellVerdict {
    pub balls: usize,
    pub threads: usize,
    pub best_cell_size: f64,
    pub best_in_diameters: f64,
    /// The cell sizes around the best that are as good within noise.
    pub as_good: [f64; 2],
    /// All the sizes that cannot be told from the fastest.
    #[serde(default)]
    pub tied: Vec<f64>,
    /// Whether the fastest size has a slower one on each side.
    pub is_bracketed: bool,
    /// Whether the times disagree with each other, so that noise may have chosen the best.
    #[serde(default)]
    pub is_contradicted: bool,
    pub automatic_cell_size: f64,
    /// The automatic choice's time over the best one's.
    pub automatic_over_best: f64,
}

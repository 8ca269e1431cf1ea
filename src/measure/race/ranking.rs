//! The results of a race as they are saved in JSON, and what follows from them. docs/broadphase.md explains each field.

use serde::{Deserialize, Serialize};

use super::options::safe_cell_size;
use crate::broadphase::Recording;
use crate::broadphase::methods::Method;
use crate::broadphase::stats::{AdapterName, SearchStats};
use crate::choice::Choice;
use crate::measure::cell_sizes::range_around;
use crate::measure::stats::is_as_good;
use crate::measure::{JSON_FORMAT, Machine, StepTimes, by_cell_size};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ranking {
    pub format: u64,
    pub command: String,
    pub machine: Machine,
    pub input: String,
    pub interrupted: bool,
    pub dt: f64,
    pub frames: usize,
    /// Like `pairs`, over all frames.
    pub boxes: usize,
    pub pairs: u64,
    pub mean_diameter: f64,
    pub greatest_diameter: f64,
    /// From this cell size on, a search of nine cells cannot miss a pair of these boxes, wherever they lie.
    pub safe_cell_size: f64,
    pub adapter: Option<AdapterName>,
    pub results: Vec<MethodResult>,
    pub skipped: Vec<Skipped>,
    /// The fastest of `results` that is right.
    pub best: Option<MethodResult>,
    pub grids: Vec<GridVerdict>,
}

/// How one method did with one setting.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MethodResult {
    pub method: String,
    pub cell_size: Option<f64>,
    pub threads: usize,
    /// Whether it ran on a software adapter, whose time says nothing about a GPU.
    pub software: bool,
    /// Building and searching together.
    pub frame_ms: StepTimes,
    pub build_ms: f64,
    pub search_ms: f64,
    /// Like `extra`, over all frames.
    pub missed: u64,
    /// Pairs that do not overlap, or that were reported again.
    pub extra: u64,
    pub frames_checked: usize,
    /// Of the mean frame, except that the memory and the fullest cell are the greatest.
    #[serde(flatten)]
    pub stats: SearchStats,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skipped {
    pub method: String,
    pub cell_size: Option<f64>,
    pub reason: String,
}

/// What to choose for one method that has cells.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GridVerdict {
    pub method: String,
    /// `None` if every size that was tried is wrong.
    pub best_cell_size: Option<f64>,
    /// The sizes around the best that are as good within noise.
    pub as_good: Option<[f64; 2]>,
    /// 0 for a method that is right at any size.
    pub smallest_safe: f64,
}

impl MethodResult {
    pub fn is(&self, method: Method) -> bool {
        self.method == method.name()
    }

    pub fn is_right(&self) -> bool {
        self.missed == 0 && self.extra == 0
    }
}

impl Ranking {
    /// One with no results yet.
    pub fn of(recording: &Recording, input: String, command: String) -> Self {
        let [mean_diameter, greatest_diameter] = recording.diameters();
        Self {
            format: JSON_FORMAT,
            command,
            machine: Machine::this_one(),
            input,
            dt: recording.dt,
            frames: recording.frames().len(),
            boxes: recording.box_count(),
            mean_diameter,
            greatest_diameter,
            safe_cell_size: safe_cell_size(recording),
            ..Self::default()
        }
    }

    /// The results of a method that has cells, from its smallest size to its largest.
    pub fn curve(&self, method: &str) -> Vec<(f64, &MethodResult)> {
        by_cell_size(self.results.iter().filter(|result| result.method == method), |result| result.cell_size)
    }

    /// Each method at its advised cell size or else its largest, the right ones first and the fastest of them first.
    pub fn leaders(&self) -> Vec<&MethodResult> {
        let is_leader = |result: &&MethodResult| match self.grids.iter().find(|grid| grid.method == result.method) {
            Some(grid) => result.cell_size == grid.best_cell_size.or_else(|| Some(self.curve(&grid.method).last()?.0)),
            None => true,
        };
        let mut leaders: Vec<_> = self.results.iter().filter(is_leader).collect();
        leaders.sort_by(|a, b| b.is_right().cmp(&a.is_right()).then(a.frame_ms.median.total_cmp(&b.frame_ms.median)));
        leaders
    }

    /// Fills in the best result, and a verdict for each method that has cells.
    pub(super) fn conclude(&mut self) {
        let eligible = self.results.iter().filter(|result| result.is_right() && !result.software);
        self.best = eligible.min_by(|a, b| a.frame_ms.median.total_cmp(&b.frame_ms.median)).cloned();
        let mut methods: Vec<&str> =
            self.results.iter().filter_map(|result| result.cell_size.map(|_| &*result.method)).collect();
        methods.dedup();
        self.grids = methods.into_iter().map(|method| self.verdict(method)).collect();
    }

    fn verdict(&self, method: &str) -> GridVerdict {
        let smallest_safe = if method == Method::Grid3x3.name() { self.safe_cell_size } else { 0.0 };
        let mut curve = self.curve(method);
        curve.retain(|(_, result)| result.is_right());
        // A smaller size can be right on these frames by luck, and lose a collision in the next.
        if curve.iter().any(|&(size, _)| size >= smallest_safe) {
            curve.retain(|&(size, _)| size >= smallest_safe);
        }
        let best = (0..curve.len()).min_by(|&a, &b| times(curve[a].1).0.total_cmp(&times(curve[b].1).0));
        let as_good = best.map(|at| range_around(&curve, at, |result| is_as_good(times(result), times(curve[at].1))));
        GridVerdict { method: method.into(), best_cell_size: best.map(|at| curve[at].0), as_good, smallest_safe }
    }
}

/// The typical time, and the time in each round.
fn times(result: &MethodResult) -> (f64, &[f64]) {
    (result.frame_ms.median, &result.frame_ms.repeat_medians)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_that_misses_is_never_best_and_a_lucky_one_is_not_advised() {
        let at = |(size, ms, missed)| MethodResult {
            method: "grid-3x3".into(),
            cell_size: Some(size),
            threads: 1,
            software: false,
            frame_ms: StepTimes::of(&[vec![ms], vec![ms]]),
            build_ms: 0.0,
            search_ms: ms,
            missed,
            extra: 0,
            frames_checked: 1,
            stats: SearchStats::default(),
        };
        let mut ranking = Ranking::of(&Recording::default(), String::new(), String::new());
        ranking.safe_cell_size = 80.0;
        ranking.results =
            [(16.0, 1.0, 1005), (64.0, 2.0, 0), (80.0, 3.0, 0), (110.0, 3.03, 0), (160.0, 4.0, 0)].map(at).into();
        ranking.conclude();
        assert_eq!(ranking.best.as_ref().unwrap().cell_size, Some(64.0));
        let GridVerdict { best_cell_size, as_good, smallest_safe, .. } = ranking.grids[0];
        assert_eq!((best_cell_size, as_good, smallest_safe), (Some(80.0), Some([80.0, 110.0]), 80.0));
    }
}

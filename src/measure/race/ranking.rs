//! The results of a race as they are saved in JSON, and what follows from them. docs/broadphase.md explains each field.

use serde::{Deserialize, Serialize};

use super::options::safe_cell_size;
use crate::broadphase::Recording;
use crate::broadphase::check::CheckFindings;
use crate::broadphase::methods::Method;
use crate::broadphase::stats::{AdapterName, SearchStats};
use crate::choice::Choice;
use crate::measure::ties::{self, FlatRange, Timing};
use crate::measure::{JSON_FORMAT, Machine, StepTimes, by_cell_size};

/// The method of a user's program that timed itself.
pub const YOURS: &str = "yours";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ranking {
    pub format: u64,
    pub command: String,
    pub machine: Machine,
    pub input: String,
    pub interrupted: bool,
    /// Whether other work never left the cores to a contender with several threads.
    #[serde(default)]
    pub is_too_busy: bool,
    pub dt: f64,
    pub frames: usize,
    /// Like `pairs`, `queries` and `answers`, over all frames.
    pub boxes: usize,
    pub pairs: u64,
    #[serde(default)]
    pub queries: usize,
    #[serde(default)]
    pub answers: u64,
    #[serde(default)]
    pub statics: usize,
    /// The layers that pair, as they were named. With none, all do.
    #[serde(default)]
    pub layer_pairs: Vec<String>,
    pub mean_diameter: f64,
    pub greatest_diameter: f64,
    /// From this cell size on, a search of nine cells cannot miss a pair of these boxes, wherever they lie.
    pub safe_cell_size: f64,
    pub adapter: Option<AdapterName>,
    pub results: Vec<MethodResult>,
    pub skipped: Vec<Skipped>,
    /// The simplest of `results` that is right, and close to the fastest.
    pub best: Option<MethodResult>,
    /// All that cannot be told from the fastest, `best` among them. The fastest comes first.
    #[serde(default)]
    pub tied: Vec<MethodResult>,
    /// Of the pairs of `yours`.
    #[serde(flatten)]
    pub check: Option<CheckFindings>,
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
    /// Building, searching and the queries together.
    pub frame_ms: StepTimes,
    pub build_ms: f64,
    pub search_ms: f64,
    #[serde(default)]
    pub query_ms: f64,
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

    /// A user's program may pass more pairs than overlap on to its narrow phase.
    pub fn is_right(&self) -> bool {
        self.missed == 0 && (self.extra == 0 || self.method == YOURS)
    }

    /// Its method, threads and cell size.
    pub fn setting(&self) -> (&str, usize, Option<f64>) {
        (&self.method, self.threads, self.cell_size)
    }

    /// A user's own code needs no change at all, so it comes first.
    fn simplicity(&self) -> (Option<usize>, usize) {
        (Method::ALL.iter().position(|&method| self.is(method)), self.threads)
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
            queries: recording.frames().iter().map(|frame| frame.query_count()).sum(),
            statics: recording.static_count(),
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
        leaders.sort_by(|a, b| b.is_right().cmp(&a.is_right()).then(a.frame_ms.mean.total_cmp(&b.frame_ms.mean)));
        leaders
    }

    pub fn is_tied(&self, result: &MethodResult) -> bool {
        self.tied.iter().any(|tied| tied.setting() == result.setting())
    }

    /// Whether it is right on these frames only by luck, and could lose a collision in the next.
    pub fn is_lucky(&self, result: &MethodResult) -> bool {
        result.is(Method::Grid3x3) && result.cell_size.is_some_and(|size| size < self.safe_cell_size)
    }

    /// Fills in a verdict for each method that has cells, the ties and the best.
    pub(super) fn conclude(&mut self) {
        self.grids = self.grid_methods().into_iter().map(|method| self.verdict(method)).collect();
        let mut eligible = self.eligible();
        eligible.sort_by(|a, b| a.frame_ms.mean.total_cmp(&b.frame_ms.mean));
        let Some(fastest) = eligible.first().map(|result| result.frame_ms.timing()) else { return };
        eligible.retain(|result| result.frame_ms.timing().ties_with(fastest));
        let is_close = |result: &&MethodResult| result.frame_ms.timing().is_close_to(fastest);
        let leaders =
            self.leaders().into_iter().filter(|leader| eligible.iter().any(|tied| std::ptr::eq(*tied, *leader)));
        let best = leaders.filter(is_close).min_by_key(|leader| leader.simplicity()).cloned();
        (self.best, self.tied) = (best, eligible.into_iter().cloned().collect());
    }

    /// Those that need more passes, to settle the lead of the race, and perhaps that of each grid's sizes.
    pub(super) fn contenders(&self, with_grids: bool) -> Vec<&MethodResult> {
        let curves = self.grid_methods().into_iter().filter(|_| with_grids).map(|method| self.sound_curve(method));
        let groups = curves.chain([self.eligible()]);
        let mut all: Vec<_> = groups
            .flat_map(|group| ties::contenders(&timings(&group)).into_iter().map(move |place| group[place]))
            .collect();
        // Several threads need several free cores, so a busy machine can hide their lead for many passes.
        let (parallel, serial): (Vec<_>, Vec<_>) = self.eligible().into_iter().partition(|result| result.threads > 1);
        let serial = ties::fastest(&timings(&serial)).map(|place| serial[place]);
        for (parallel, serial) in parallel.into_iter().filter_map(|parallel| Some((parallel, serial?))) {
            if serial.frame_ms.timing().ties_with(parallel.frame_ms.timing()) {
                all.extend([parallel, serial]);
            }
        }
        all
    }

    fn grid_methods(&self) -> Vec<&str> {
        let mut methods: Vec<&str> =
            self.results.iter().filter_map(|result| result.cell_size.map(|_| &*result.method)).collect();
        methods.dedup();
        methods
    }

    /// Those that may be the best.
    fn eligible(&self) -> Vec<&MethodResult> {
        self.sound(self.results.iter().filter(|result| !result.software))
    }

    fn sound_curve(&self, method: &str) -> Vec<&MethodResult> {
        self.sound(self.curve(method).into_iter().map(|(_, result)| result))
    }

    /// Those that are right, and not just by luck unless no others are.
    fn sound<'a>(&self, results: impl Iterator<Item = &'a MethodResult>) -> Vec<&'a MethodResult> {
        let (lucky, safe): (Vec<_>, Vec<_>) =
            results.filter(|result| result.is_right()).partition(|result| self.is_lucky(result));
        if safe.is_empty() { lucky } else { safe }
    }

    fn verdict(&self, method: &str) -> GridVerdict {
        let smallest_safe = if method == Method::Grid3x3.name() { self.safe_cell_size } else { 0.0 };
        let curve = self.sound_curve(method);
        let (range, size_at) =
            (FlatRange::of(&timings(&curve)), |place: usize| curve[place].cell_size.unwrap_or_default());
        let (best_cell_size, as_good) = range.map(|range| (size_at(range.advised), range.ends.map(size_at))).unzip();
        GridVerdict { method: method.into(), best_cell_size, as_good, smallest_safe }
    }
}

fn timings<'a>(results: &[&'a MethodResult]) -> Vec<Timing<'a>> {
    results.iter().map(|result| result.frame_ms.timing()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One that took these `times` for its frames, in each of two passes.
    fn timed(method: &str, cell_size: Option<f64>, times: &[f64]) -> MethodResult {
        let frame_ms = StepTimes::of_fastest(&[times.into(), times.into()]);
        MethodResult {
            method: method.into(),
            cell_size,
            frame_ms,
            ..MethodResult::yours(&[vec![1.0]], &CheckFindings::default())
        }
    }

    fn concluded(results: impl IntoIterator<Item = MethodResult>) -> Ranking {
        let mut ranking =
            Ranking { safe_cell_size: 80.0, results: results.into_iter().collect(), ..Ranking::default() };
        ranking.conclude();
        ranking
    }

    #[test]
    fn a_size_that_misses_or_is_lucky_is_not_advised() {
        let at = |(size, ms, missed)| MethodResult { missed, ..timed("grid-3x3", Some(size), &[ms]) };
        let ranking =
            concluded([(16.0, 1.0, 1005), (64.0, 2.0, 0), (80.0, 3.0, 0), (110.0, 3.2, 0), (160.0, 4.0, 0)].map(at));
        assert_eq!(ranking.best.as_ref().unwrap().cell_size, Some(80.0));
        let GridVerdict { best_cell_size, as_good, smallest_safe, .. } = ranking.grids[0];
        assert_eq!((best_cell_size, as_good, smallest_safe), (Some(80.0), Some([80.0, 110.0]), 80.0));
    }

    #[test]
    fn a_few_busy_frames_decide_if_they_take_most_of_the_time() {
        let ranking = concluded([
            timed("grid", Some(4.0), &[0.2, 0.2, 0.2, 5.0]),
            timed("grid", Some(64.0), &[0.1, 0.1, 0.1, 115.0]),
        ]);
        let best = ranking.best.unwrap();
        assert_eq!((best.cell_size, best.frame_ms.busiest, ranking.tied.len()), (Some(4.0), Some(5.0), 1));
    }

    #[test]
    fn among_ties_the_simplest_is_advised() {
        let grids =
            [(8.0, 1.01), (16.0, 1.03), (32.0, 1.02), (64.0, 1.5)].map(|(size, ms)| timed("grid", Some(size), &[ms]));
        let tuned =
            [2, 1].map(|threads| MethodResult { threads, ..timed("tuned", None, &[0.99 + 0.01 / threads as f64]) });
        let ranking = concluded(tuned.clone().into_iter().chain(grids).chain([timed("sap", None, &[2.0])]));
        assert_eq!((ranking.best.as_ref().unwrap().setting(), ranking.tied.len()), (("grid", 1, Some(16.0)), 5));
        assert_eq!(concluded(tuned).best.unwrap().setting(), ("tuned", 1, None));
    }
}

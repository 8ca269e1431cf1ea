//! What follows from the results of a race.

use super::ranking::{GridVerdict, MethodResult, Ranking};
use crate::broadphase::methods::Method;
use crate::choice::Choice;
use crate::measure::cell_sizes::range_around;
use crate::measure::stats::is_as_good;

impl Ranking {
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
    use crate::broadphase::Recording;
    use crate::broadphase::stats::SearchStats;
    use crate::measure::StepTimes;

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

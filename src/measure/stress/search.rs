//! Which number of balls to time next, and what those so far come to.
//!
//! Other work can only make a size fail, never fit. So one fit is proof, and a failure stands only once it has been repeated.

use std::collections::BTreeMap;

use super::own_times::OwnTimes;
use crate::measure::{BudgetVerdict, StressLimit};

/// The search ends when its bounds are this close...
const PRECISION: f64 = 1.05;
/// ...and the upper one has failed in this many repeats.
const REPEATS_TO_FAIL: usize = 3;
/// One that fails only by steps which stand out needs more, since bursts can hit the same step.
const REPEATS_TO_FAIL_BY_SPIKES: usize = 5;
/// A size that costs this many times as much for each ball as the one below is timed again before the search turns back.
const SURPRISING: f64 = 1.25;

/// The time that a frame may take.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub ms: f64,
    /// The rate that it was given as.
    pub fps: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Finding {
    Timed(OwnTimes),
    Stopped(StressLimit),
}

pub(super) struct Sizes {
    pub findings: BTreeMap<usize, Finding>,
    pub first: usize,
    pub most: usize,
}

impl Sizes {
    /// The size to time next, which may be an old one, or `None` once the answer for this budget is known.
    pub fn next(&self, budget_ms: f64) -> Option<usize> {
        let fitting = self.largest_fitting(budget_ms);
        let fits = fitting.map_or(0, |(balls, _)| balls);
        let Some((&too_many, &finding)) = self.findings.range(fits + 1..).next() else {
            let larger =
                fitting.map_or(self.first, |(_, times)| (fits as f64 * self.growth(times, budget_ms)).ceil() as usize);
            return (fits < self.most).then(|| larger.min(self.most));
        };
        let is_closed = too_many == fits + 1 || too_many as f64 <= (fits as f64 * PRECISION).ceil();
        let share = match (fitting, finding) {
            (_, Finding::Timed(above)) if above.even_p99 <= budget_ms && above.repeats < REPEATS_TO_FAIL_BY_SPIKES => {
                return Some(too_many);
            }
            (_, Finding::Timed(above)) if is_closed && above.repeats < REPEATS_TO_FAIL => return Some(too_many),
            _ if is_closed => return None,
            (None, _) => return Some(too_many.div_ceil(4)),
            (Some(_), Finding::Stopped(_)) => 0.5,
            (Some((_, below)), Finding::Timed(above)) => {
                if above.repeats < 2 && above.even_p99 / too_many as f64 > SURPRISING * below.even_p99 / fits as f64 {
                    return Some(too_many);
                }
                let [low, high] =
                    [below, above].map(|times| if above.even_p99 > budget_ms { times.even_p99 } else { times.p99 });
                ((budget_ms / PRECISION.sqrt() - low) / (high - low)).clamp(0.2, 0.9)
            }
        };
        // A size just inside one bound closes the search if it turns out as the other.
        let [low, high] = [fits as f64 * PRECISION, too_many as f64 / PRECISION];
        let guess = (fits as f64 + share * (too_many - fits) as f64).clamp(low.min(high), low.max(high));
        Some((guess.ceil() as usize).clamp(fits + 1, too_many - 1))
    }

    /// The answer so far, and how far its timings disagree.
    pub fn verdict(&self, Budget { ms, fps }: Budget) -> (BudgetVerdict, f64) {
        let (max_balls, spread) = self.largest_fitting(ms).map_or((0, 1.0), |(balls, times)| (balls, times.spread));
        let (limited_by, range, spread) = match self.findings.range(max_balls + 1..).next() {
            _ if self.next(ms).is_some() => (StressLimit::Unknown, None, 1.0),
            None => (StressLimit::Request, None, 1.0),
            Some((_, &Finding::Stopped(limit))) => (limit, None, 1.0),
            Some((&too_many, Finding::Timed(above))) => {
                let range = [max_balls as f64 / spread, too_many as f64 * above.spread].map(|end| end as usize);
                (StressLimit::Time, Some(range), above.spread)
            }
        };
        (BudgetVerdict { budget_ms: ms, fps, max_balls, range, limited_by }, spread)
    }

    fn largest_fitting(&self, budget_ms: f64) -> Option<(usize, OwnTimes)> {
        self.timed().rfind(|(_, times)| times.p99 <= budget_ms)
    }

    fn timed(&self) -> impl DoubleEndedIterator<Item = (usize, OwnTimes)> {
        self.findings.iter().filter_map(|(&balls, &finding)| match finding {
            Finding::Timed(times) => Some((balls, times)),
            Finding::Stopped(_) => None,
        })
    }

    /// At most double, and just past where the budget should end. Each time that was too timid, it dares more.
    fn growth(&self, largest: OwnTimes, budget_ms: f64) -> f64 {
        let near_misses = self.timed().filter(|(_, times)| times.even_p99 > 0.8 * budget_ms).count();
        (budget_ms / largest.even_p99 * PRECISION.powi(near_misses.max(1).pow(2) as i32)).min(2.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::ties::tests::BusyMachine;

    const BUDGET: Budget = Budget { ms: 10.0, fps: None };

    /// The verdict, and the number of visits.
    fn search(mut visit: impl FnMut(usize) -> Finding) -> (BudgetVerdict, usize) {
        let (mut sizes, mut visits) = (Sizes { findings: BTreeMap::new(), first: 1000, most: 1_000_000 }, 0);
        while let Some(balls) = sizes.next(BUDGET.ms) {
            sizes.findings.insert(balls, visit(balls));
            visits += 1;
            assert!(visits < 60, "{:?}", sizes.findings);
        }
        (sizes.verdict(BUDGET).0, visits)
    }

    #[test]
    fn the_search_ends_within_five_percent_of_any_limit() {
        for truth in [0, 1, 7, 999, 1000, 123_456, 2_000_000] {
            let timed = |p99| Finding::Timed(OwnTimes { p99, even_p99: p99, spread: 1.0, repeats: REPEATS_TO_FAIL });
            let curves: [(&dyn Fn(usize) -> Finding, _); 4] = [
                (
                    &|balls| if balls > truth { Finding::Stopped(StressLimit::Memory) } else { timed(1.0) },
                    StressLimit::Memory,
                ),
                (&|balls| timed(if balls > truth { 99.0 } else { 9.9 }), StressLimit::Time),
                (&|balls| timed(9.0 + balls as f64 / (truth as f64 + 0.5)), StressLimit::Time),
                (&|balls| timed(10.0 * (balls as f64 / (truth as f64 + 0.5)).powi(2)), StressLimit::Time),
            ];
            for (curve, limit) in curves {
                let ((verdict, _), reachable) = (search(curve), truth.min(1_000_000));
                let is_close = verdict.max_balls <= reachable && verdict.max_balls as f64 * 1.05 >= reachable as f64;
                assert!(is_close, "{truth}: {verdict:?}");
                assert_eq!(verdict.limited_by, if truth > 1_000_000 { StressLimit::Request } else { limit });
            }
        }
    }

    #[test]
    fn neither_bursts_nor_one_unlucky_size_end_the_search() {
        for seed in 0..40 {
            let (mut machine, mut timings) = (BusyMachine::new(seed, [0.0, 0.7][seed as usize % 2]), BTreeMap::new());
            let (verdict, visits) = search(|balls| {
                let repeats: &mut Vec<Vec<f64>> = timings.entry(balls).or_default();
                let bad_luck = if balls == 4000 && repeats.is_empty() { 500.0 } else { 1.0 };
                repeats.push((0..100).map(|_| machine.time(bad_luck * balls as f64 / 30_000.0)).collect());
                Finding::Timed(OwnTimes::of(repeats, &[[1; 3]; 100]))
            });
            let [low, high] = verdict.range.unwrap();
            assert!(
                (255_000..=300_000).contains(&verdict.max_balls) && visits < 32,
                "seed {seed}: {verdict:?}, {visits}"
            );
            assert!(low <= verdict.max_balls && verdict.max_balls < high && high < 360_000, "seed {seed}: {verdict:?}");
        }
    }
}

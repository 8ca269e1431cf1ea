//! Which settings cannot be told from the fastest, and which of them to advise.
//!
//! Advice comes from a narrow band and ties from a wider one, so that one run's advice is among another's ties.

use super::StepTimes;
use super::stats::paired_ratio;

/// A setting may be advised up to this many times the fastest time...
const CLOSE: f64 = 1.04;
/// ...and is tied up to this many, by which two runs of one setting can differ.
const TIED: f64 = 1.08;
/// However great the noise, a slower one is not tied...
const PLAINLY_SLOWER: f64 = 1.25;
/// ...and a slower one yet is not worth measuring further.
const HOPELESS: f64 = 1.5;

/// How a setting did.
#[derive(Clone, Copy, Debug)]
pub struct Timing<'a> {
    pub time: f64,
    /// Its time in each round. The rounds of two settings are paired, so a drift of the machine cancels.
    pub rounds: &'a [f64],
}

impl StepTimes {
    /// What settings are ranked by.
    pub fn timing(&self) -> Timing<'_> {
        Timing { time: self.quiet_mean.unwrap_or(self.mean), rounds: &self.repeat_means }
    }
}

impl Timing<'_> {
    pub fn is_close_to(self, fastest: Self) -> bool {
        self.time <= CLOSE * fastest.time
    }

    pub fn ties_with(self, fastest: Self) -> bool {
        let may_be_close = || self.interval_over(fastest).is_some_and(|[low, _]| low <= CLOSE);
        self.time <= TIED * fastest.time || (self.time <= PLAINLY_SLOWER * fastest.time && may_be_close())
    }

    /// Whether more rounds could change how it stands.
    pub fn is_in_doubt(self, fastest: Self) -> bool {
        let is_sure = |[low, high]: [f64; 2]| high <= CLOSE * low || (low > TIED && self.time > TIED * fastest.time);
        self.time <= HOPELESS * fastest.time && !self.interval_over(fastest).is_some_and(is_sure)
    }

    fn interval_over(self, other: Self) -> Option<[f64; 2]> {
        paired_ratio(self.rounds, other.rounds)?.1
    }
}

/// The place of the fastest of `timings`.
pub fn fastest(timings: &[Timing]) -> Option<usize> {
    (0..timings.len()).min_by(|&a, &b| timings[a].time.total_cmp(&timings[b].time))
}

/// The places of those that need more rounds: the ones in doubt, and then the fastest too.
pub fn contenders(timings: &[Timing]) -> Vec<usize> {
    let Some(fastest) = fastest(timings) else { return Vec::new() };
    let is_in_doubt = |&place: &usize| place != fastest && timings[place].is_in_doubt(timings[fastest]);
    let mut places: Vec<usize> = (0..timings.len()).filter(is_in_doubt).collect();
    places.extend((!places.is_empty()).then_some(fastest));
    places
}

/// The bottom of a curve over the cell size, as places in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FlatRange {
    pub fastest: usize,
    /// Of the unbroken run of ties around that.
    pub ends: [usize; 2],
    /// The nearest to their middle that is close to the fastest.
    pub advised: usize,
}

impl FlatRange {
    pub fn of(curve: &[Timing]) -> Option<Self> {
        let fastest = fastest(curve)?;
        let is_tied = |timing: &&Timing| timing.ties_with(curve[fastest]);
        let first = fastest - curve[..fastest].iter().rev().take_while(is_tied).count();
        let last = fastest + curve[fastest + 1..].iter().take_while(is_tied).count();
        // Of two in the middle, the larger cells need less memory.
        let close = (first..=last).rev().filter(|&place| curve[place].is_close_to(curve[fastest]));
        let advised = close.min_by_key(|place| (2 * place).abs_diff(first + last))?;
        Some(Self { fastest, ends: [first, last], advised })
    }
}

#[cfg(test)]
pub(super) mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    /// A made-up machine, which other work slows in bursts.
    pub struct BusyMachine {
        random: Pcg64Mcg,
        busy_share: f64,
        slowdown: f64,
    }

    impl BusyMachine {
        pub fn new(seed: u64, busy_share: f64) -> Self {
            Self { random: Pcg64Mcg::seed_from_u64(seed), busy_share, slowdown: 1.0 }
        }

        /// What it takes for work of `ms`.
        pub fn time(&mut self, ms: f64) -> f64 {
            if self.random.random_bool(0.1) {
                let is_busy = self.random.random_bool(self.busy_share);
                self.slowdown = if is_busy { self.random.random_range(1.5..4.0) } else { 1.0 };
            }
            let jitter = if self.slowdown > 1.0 { 1.6 } else { 1.08 };
            ms * self.slowdown * self.random.random_range(1.0..jitter)
        }
    }

    fn without_rounds(times: &[f64]) -> Vec<Timing<'static>> {
        times.iter().map(|&time| Timing { time, rounds: &[] }).collect()
    }

    #[test]
    fn the_middle_of_a_flat_range_is_advised_wherever_its_fastest_lies() {
        for curve in [[2.0, 1.0, 1.02, 1.03, 1.5], [2.0, 1.03, 1.02, 1.0, 1.5]] {
            let range = FlatRange::of(&without_rounds(&curve)).unwrap();
            assert_eq!((range.ends, range.advised), ([1, 3], 2));
        }
        assert_eq!(FlatRange::of(&without_rounds(&[1.0, 1.07, 1.07, 1.07])).unwrap().advised, 0);
        assert_eq!(FlatRange::of(&[]), None);
    }

    #[test]
    fn noise_ties_a_slower_setting_but_not_a_plainly_slower_one() {
        let fastest = Timing { time: 1.0, rounds: &[1.0; 3] };
        let standing =
            |time, rounds| [Timing::ties_with, Timing::is_in_doubt].map(|test| test(Timing { time, rounds }, fastest));
        assert_eq!(standing(1.15, &[1.15; 3]), [false, false]);
        assert_eq!(standing(1.15, &[0.9, 1.15, 1.6]), [true, true]);
        assert_eq!(standing(1.4, &[0.9, 1.4, 2.0]), [false, true]);
        assert_eq!(standing(1.02, &[1.02; 3]), [true, false]);
    }

    #[test]
    fn on_a_busy_machine_each_runs_advice_is_among_the_ties_of_every_other() {
        const TRUTH: [f64; 7] = [1.9, 1.3, 1.03, 1.0, 1.02, 1.12, 1.6];
        let run = |seed: u64| {
            let (mut machine, mut rounds) =
                (BusyMachine::new(seed, [0.0, 0.5][seed as usize % 2]), vec![Vec::new(); 7]);
            for (own, ms) in (0..15).flat_map(|_| TRUTH.into_iter().enumerate()) {
                rounds[own].push((0..10).map(|_| machine.time(ms)).collect());
            }
            let times: Vec<StepTimes> = rounds.iter().map(|rounds| StepTimes::of(rounds)).collect();
            FlatRange::of(&times.iter().map(StepTimes::timing).collect::<Vec<_>>()).unwrap()
        };
        let runs: Vec<FlatRange> = (0..100).map(run).collect();
        for FlatRange { ends: [first, last], .. } in &runs {
            assert!(*first >= 2 && *last <= 5 && runs.iter().all(|other| (first..=last).contains(&&other.advised)));
        }
    }
}

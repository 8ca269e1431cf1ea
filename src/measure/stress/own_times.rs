//! Tells the machine's bursts from a scene's own slow steps, which are the same in every repeat.

use crate::measure::stats::{fastest_of_each, median, percentile, sorted};
use crate::measure::trial::StepWork;

/// A step is bounded by those up to this many steps away.
const REACH: usize = 100;
/// It stands out if it takes this many times the median of those up to this many away. Less is jitter.
const LEAST_HEIGHT: f64 = 1.15;
const NEIGHBOURS: usize = 2;

/// What the timings of one size say.
#[derive(Clone, Copy, Debug)]
pub(super) struct OwnTimes {
    pub p99: f64,
    /// What that would be if no step stood out. More repeats may bring it down to this.
    pub even_p99: f64,
    /// How many times its own time a step took, where only one in twenty took less. Near 1, many timings agree.
    pub spread: f64,
    pub repeats: usize,
}

impl OwnTimes {
    pub fn of(repeats: &[Vec<f64>], work: &[StepWork]) -> Self {
        let fastest = fastest_of_each(repeats);
        let around = |step: usize, reach: usize| step.saturating_sub(reach)..(step + reach + 1).min(work.len());
        // On a busy machine few steps are ever left alone, but each of them bounds all that did as much work.
        let bound =
            |step| least(around(step, REACH).map(|other| fastest[other] * most_growth(work[other], work[step])));
        // The counts miss some work, such as growing a buffer. That makes a step stand out in every repeat.
        let height = |step: usize| {
            least(repeats.iter().map(|times| times[step] / median(&sorted(&times[around(step, NEIGHBOURS)]))))
        };
        let bounds: Vec<f64> = (0..work.len()).map(bound).collect();
        let own: Vec<f64> = (0..work.len())
            .map(|step| {
                fastest[step]
                    .min(bounds[step] * Some(height(step)).filter(|&height| height > LEAST_HEIGHT).unwrap_or(1.0))
            })
            .collect();
        let excesses: Vec<f64> =
            repeats.iter().flat_map(|times| times.iter().zip(&own).map(|(time, own)| time / own)).collect();
        let [p99, even_p99] = [&own, &bounds].map(|times| percentile(&sorted(times), 99));
        Self { p99, even_p99, spread: percentile(&sorted(&excesses), 5), repeats: repeats.len() }
    }
}

fn least(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, f64::min)
}

/// A step's time grows no faster than the fastest-growing of its counts.
fn most_growth(from: StepWork, to: StepWork) -> f64 {
    from.into_iter().zip(to).map(|(from, to)| (to + 1) as f64 / (from + 1) as f64).fold(1.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::ties::tests::BusyMachine;

    #[test]
    fn a_scenes_slow_steps_count_and_the_machines_do_not() {
        type Scene = fn(u64) -> (f64, StepWork);
        let even: Scene = |_| (10.0, [1000; 3]);
        let rising: Scene = |step| (10.0 + step as f64, [1000, 1000, 100 * step]);
        let with_uncounted_spikes: Scene = |step| (if step % 20 == 7 { 30.0 } else { 10.0 }, [1000; 3]);
        for (scene, truth) in [(even, 10.0), (rising, 108.0), (with_uncounted_spikes, 30.0)] {
            for seed in 0..20 {
                let (mut machine, (times, work)) =
                    (BusyMachine::new(seed, 0.5), (0..100).map(scene).unzip::<_, _, Vec<_>, Vec<_>>());
                let repeats: Vec<Vec<f64>> =
                    (0..4).map(|_| times.iter().map(|&ms| machine.time(ms)).collect()).collect();
                let found = OwnTimes::of(&repeats, &work).p99;
                assert!((0.8..1.2).contains(&(found / truth)), "seed {seed}: {found}, not {truth}");
            }
        }
    }
}

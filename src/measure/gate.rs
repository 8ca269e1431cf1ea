//! Judges results against the limits that a user has set.

use super::{Against, Change, Comparison, Gate, Measurement, Unmatched, and_cell_size};
use crate::counting::counted;

/// How much worse results may be, in percent.
#[derive(Clone, Copy, Debug, Default)]
pub struct GateLimits {
    pub time: Option<f64>,
    pub counts: Option<f64>,
}

impl GateLimits {
    /// `None` without limits. Times are judged by the paired rounds of `results` if they have those, and else by `comparison`.
    pub fn judge(self, results: &[Measurement], comparison: Option<&Comparison>) -> Option<Gate> {
        self.time.or(self.counts)?;
        let mut gate = Gate::default();
        for (result, against) in results.iter().filter_map(|result| Some((result, result.against.as_ref()?))) {
            self.judge_paired(result, against, &mut gate);
        }
        if let Some(comparison) = comparison {
            let is_paired = results.iter().any(|result| result.against.is_some());
            if is_paired && self.time.is_some() {
                gate.doubts.push("times were judged against the other program only, not the baseline".into());
            }
            Self { time: self.time.filter(|_| !is_paired), ..self }.judge_saved(comparison, &mut gate);
        }
        Some(Gate { passed: gate.failures.is_empty(), ..gate })
    }

    fn judge_paired(self, result: &Measurement, against: &Against, gate: &mut Gate) {
        let subject = subject(&result.scene, result.balls);
        if let Some((limit, interval)) = self.time.zip(against.ci95) {
            let ([low, high], percent) = (interval.map(percent_of), percent_of(against.ratio));
            let range = format!("{low:+.1}% to {high:+.1}% over {} rounds", against.repeat_means.len());
            if low > limit {
                gate.failures
                    .push(format!("{subject} is {percent:.1}% slower ({range}), and --fail-above allows {limit}%"));
            } else if high > limit {
                gate.doubts.push(format!("{subject} is too noisy to tell from the limit of {limit}% ({range})"));
            }
        }
        let counts = [
            (against.candidates_per_step, result.candidates_per_step),
            (against.exact_tests_per_step, result.counts.exact_tests),
        ];
        self.judge_counts(&subject, counts.map(|(old, new)| Change::exact(old, new)).each_ref().map(Some), gate);
    }

    fn judge_saved(self, comparison: &Comparison, gate: &mut Gate) {
        for Unmatched { scene, balls, threads, cell_size } in &comparison.only_old {
            let (subject, cells) = (subject(scene, *balls), and_cell_size(*cell_size));
            gate.failures.push(format!("{subject} (threads {threads}{cells}) has an old result, and no new one"));
        }
        for row in &comparison.rows {
            let mut subject = subject(&row.scene, row.balls);
            if comparison.rows.iter().filter(|other| (&other.scene, other.balls) == (&row.scene, row.balls)).count() > 1
            {
                subject += &format!(" (threads {}, cell size {:.3})", row.threads, row.cell_size.unwrap_or_default());
            }
            let slowdown = row.frame_ms.iter().map(Change::rise).fold(row.step_ms.rise(), f64::max);
            // The sizes of a stress search are only steps on the way to its answer.
            if let Some(limit) = self.time.filter(|&limit| slowdown > limit && comparison.max_balls.is_none()) {
                gate.failures.push(format!("{subject} is {slowdown:.1}% slower, and --fail-above allows {limit}%"));
            }
            if self.time.is_some() && row.lacks_frames {
                gate.failures.push(format!("{subject} has an old time for its frames, and no new one at that --size"));
            }
            self.judge_counts(&subject, [Some(&row.candidates_per_step), row.exact_tests_per_step.as_ref()], gate);
        }
        if self.counts.is_some() && comparison.rows.is_empty() {
            gate.failures.push("the two searches share no number of balls, so there are no counts to judge".into());
        }
        if let Some((limit, &Change { old, new, .. })) = self.time.zip(comparison.max_balls.as_ref())
            && Change::exact(new, old).rise() > limit
        {
            gate.failures.push(if comparison.is_new_search_cut_short {
                format!("the new search ended at {new} balls, before the frame rate did, and the old reached {old}")
            } else {
                format!("the most balls fell from {old} to {new}, and --fail-above allows {limit}% more time for each")
            });
        }
    }

    fn judge_counts(self, subject: &str, changes: [Option<&Change>; 2], gate: &mut Gate) {
        for (name, change) in ["candidates", "exact tests"].into_iter().zip(changes) {
            if let Some((limit, change)) = self.counts.zip(change).filter(|(limit, change)| change.rise() > *limit) {
                let rise = change.percent.map_or("from none".into(), |percent| format!("by {percent:.2}%"));
                gate.failures
                    .push(format!("{subject}: its {name} rose {rise}, and --fail-counts-above allows {limit}%"));
            }
        }
    }
}

fn subject(scene: &str, balls: usize) -> String {
    format!("{scene} with {}", counted(balls, "ball"))
}

fn percent_of(ratio: f64) -> f64 {
    100.0 * (ratio - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::compare::tests::saved_measurement;

    #[test]
    fn paired_times_fail_only_if_their_whole_interval_is_above_the_limit() {
        let judge = |ci95| {
            let against = Against { ratio: 1.2, ci95: Some(ci95), ..Against::default() };
            let result = Measurement { against: Some(against), ..saved_measurement() };
            let gate = GateLimits { time: Some(10.0), counts: None }.judge(&[result], None).unwrap();
            (gate.passed, gate.doubts.len())
        };
        assert_eq!([[1.11, 1.3], [1.09, 1.3], [0.9, 1.09]].map(judge), [(false, 0), (true, 1), (true, 0)]);
    }
}

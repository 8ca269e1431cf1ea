//! Summaries of timed steps, and how sure they are.
//!
//! Steps of one repeat meet the same load on the machine, so they are not independent. Confidence comes from the repeats.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

use super::StepTimes;

impl StepTimes {
    /// `repeats` must hold at least one time each.
    pub fn of(repeats: &[Vec<f64>]) -> Self {
        let all = sorted(&repeats.concat());
        let mean = all.iter().mean();
        let repeat_means: Vec<f64> = repeats.iter().map(|times| times.iter().mean()).collect();
        let margin =
            relative_variance(&repeat_means).map(|(variance, freedom)| mean * student(0.95, freedom) * variance.sqrt());
        let fastest = fastest_of_each(repeats);
        Self {
            mean,
            median: median(&all),
            p99: percentile(&all, 99),
            quiet_mean: Some(fastest.iter().mean()),
            busiest: fastest.into_iter().reduce(f64::max),
            worst: all[all.len() - 1],
            ci95: margin.map(|margin| [(mean - margin).max(0.0), mean + margin]),
            repeat_means,
            repeat_medians: repeats.iter().map(|times| median(&sorted(times))).collect(),
        }
    }

    /// The same, but each step counts for the mean and the percentiles only with its fastest time.
    pub fn of_fastest(repeats: &[Vec<f64>]) -> Self {
        let (all, Self { mean, median, p99, .. }) = (Self::of(repeats), Self::of(&[fastest_of_each(repeats)]));
        Self { mean, median, p99, ci95: all.ci95.map(|ends| ends.map(|end| end * mean / all.mean)), ..all }
    }

    /// Half the width of the confidence interval, as a share of the mean.
    pub fn relative_margin(&self) -> Option<f64> {
        self.ci95.map(|[_, high]| high / self.mean - 1.0)
    }
}

/// Each step's least time in any repeat. Other work only ever adds time, and a step's own work is the same in each.
pub(super) fn fastest_of_each(repeats: &[Vec<f64>]) -> Vec<f64> {
    let steps = repeats.iter().map(Vec::len).max().unwrap_or_default();
    let times_of = |step| repeats.iter().filter_map(move |times: &Vec<f64>| times.get(step).copied());
    (0..steps).filter_map(|step| times_of(step).reduce(f64::min)).collect()
}

/// The nearest rank, so that it is a value that really occurred.
pub(super) fn percentile(sorted: &[f64], percent: usize) -> f64 {
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

/// The relative difference between the means of `a` and `b` that noise exceeds one time in twenty, by Welch's test.
pub fn noise_between(a: &[f64], b: &[f64]) -> Option<f64> {
    let ((variance_a, freedom_a), (variance_b, freedom_b)) = (relative_variance(a)?, relative_variance(b)?);
    let variance = variance_a + variance_b;
    let freedom = variance * variance / (variance_a * variance_a / freedom_a + variance_b * variance_b / freedom_b);
    Some(if variance > 0.0 { student(0.95, freedom) * variance.sqrt() } else { 0.0 })
}

/// The typical ratio of `times` to `others`, and its 95% interval. Each pair was measured in one round, and a time with no
/// partner is left out.
pub fn paired_ratio(times: &[f64], others: &[f64]) -> Option<(f64, Option<[f64; 2]>)> {
    paired_ratio_at(0.95, times, others)
}

/// A burst of other work that hits one side of a round gives a wild ratio. So this is the mean of the logarithms without
/// their lowest and highest fifth, with Tukey and McLaughlin's interval for such a trimmed mean.
pub fn paired_ratio_at(confidence: f64, times: &[f64], others: &[f64]) -> Option<(f64, Option<[f64; 2]>)> {
    let logs = sorted(&times.iter().zip(others).map(|(time, other)| (time / other).ln()).collect::<Vec<_>>());
    let kept = &logs[logs.len() / 5..logs.len() - logs.len() / 5];
    let (mean, least, most) = (kept.mean(), *kept.first()?, *kept.last()?);
    let deviation = logs.iter().map(|log| log.max(least).min(most)).std_dev();
    let error = deviation * (logs.len() as f64).sqrt() / kept.len() as f64;
    let margin = Some(student(confidence, kept.len() as f64 - 1.0) * error).filter(|margin| margin.is_finite());
    mean.is_finite().then(|| (mean.exp(), margin.map(|margin| [(mean - margin).exp(), (mean + margin).exp()])))
}

/// The variance of the mean of `values` over that mean squared, and its degrees of freedom.
fn relative_variance(values: &[f64]) -> Option<(f64, f64)> {
    let count = values.len() as f64;
    let variance = values.variance() / count / values.mean().powi(2);
    variance.is_finite().then_some((variance, count - 1.0))
}

fn student(confidence: f64, freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom.max(1.0))
        .expect("the degrees of freedom are positive")
        .inverse_cdf(0.5 + confidence / 2.0)
}

pub(super) fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    values
}

pub(super) fn median(sorted: &[f64]) -> f64 {
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_times_that_steps_took() {
        let times = StepTimes::of(&[(1..=200).rev().map(f64::from).collect()]);
        assert_eq!((times.median, times.p99, times.worst, times.ci95), (100.5, 198.0, 200.0, None));
    }

    #[test]
    fn a_burst_is_told_from_a_busy_step() {
        let times = StepTimes::of_fastest(&[vec![1.0, 30.0, 7.0], vec![9.0, 1.0, 7.5], vec![1.5]]);
        assert_eq!((times.mean, times.median, times.busiest, times.worst), (3.0, 1.0, Some(7.0), 30.0));
    }

    #[test]
    fn the_interval_is_students_over_the_repeats() {
        // The standard error is 1/sqrt(3), and t is 4.3027 for two degrees of freedom.
        let [low, high] = StepTimes::of(&[vec![9.0, 9.0], vec![8.0, 12.0], vec![11.0, 11.0]]).ci95.unwrap();
        assert!((low - 7.5159).abs() < 1e-3 && (high - 12.4841).abs() < 1e-3, "{low} to {high}");
    }

    #[test]
    fn a_paired_ratio_is_blind_to_drift_between_rounds() {
        let (ratio, interval) = paired_ratio(&[1.0, 5.0, 30.0, 99.0], &[2.0, 10.0, 60.0]).unwrap();
        assert!([ratio, interval.unwrap()[0], interval.unwrap()[1]].iter().all(|value| (value - 0.5).abs() < 1e-12));
        // The logarithms are -ln 2, 0 and ln 2, so the margin is 4.3027 ln 2 / sqrt(3).
        let (ratio, interval) = paired_ratio(&[1.0, 2.0, 4.0], &[2.0; 3]).unwrap();
        assert!((ratio - 1.0).abs() < 1e-12 && (interval.unwrap()[1] - 5.595).abs() < 1e-3, "{interval:?}");
        assert_eq!((paired_ratio(&[1.0], &[1.0]), paired_ratio(&[1.0], &[])), (Some((1.0, None)), None));
    }

    #[test]
    fn a_few_wild_rounds_do_not_move_a_paired_ratio() {
        let (ratio, interval) =
            paired_ratio(&[1.25, 4.0, 1.24, 0.3, 1.26, 1.25, 1.25, 0.5, 3.0, 1.25], &[1.0; 10]).unwrap();
        assert!((ratio - 1.25).abs() < 1e-3 && interval.unwrap()[0] > 1.23 && interval.unwrap()[1] < 1.27);
    }

    #[test]
    fn noise_needs_two_repeats_on_each_side() {
        assert_eq!(noise_between(&[1.0], &[1.0, 2.0]), None);
        assert_eq!(noise_between(&[1.0, 1.0], &[2.0, 2.0]), Some(0.0));
        // Equal relative variances give four degrees of freedom, where t is 2.7764.
        let noise = noise_between(&[9.0, 10.0, 11.0], &[18.0, 20.0, 22.0]).unwrap();
        assert!((noise - 2.7764 * (0.02_f64 / 3.0).sqrt()).abs() < 1e-4, "{noise}");
    }
}

//! The results of a sweep, as curves over the cell size and as scaling over threads and balls.

use super::figures::{counted, grouped, rounded};
use super::tables::{self, TextTable};
use crate::measure::sweep::best_of;
use crate::measure::{Change, Measurement, Results, by_cell_size};

/// The results of one ball count and thread count.
pub(super) struct SweepCurve<'a> {
    pub title: String,
    /// The given sizes in order, and then the automatic one.
    pub results: Vec<&'a Measurement>,
    /// The advised one of those that were asked for. A given size goes before the automatic one.
    pub best: &'a Measurement,
}

fn is_same_curve(a: &Measurement, b: &Measurement) -> bool {
    (a.balls, a.threads) == (b.balls, b.threads)
}

fn groups(results: &Results) -> impl Iterator<Item = &[Measurement]> {
    let all = if results.best.is_some() { &results.results[..] } else { &[] };
    all.chunk_by(is_same_curve)
}

/// Those that have several cell sizes.
pub(super) fn curves(results: &Results) -> Vec<SweepCurve<'_>> {
    let several = groups(results).filter(|group| group.len() > 1);
    let curves = several.map(|group| {
        let given = by_cell_size(group, Measurement::given_cell_size).into_iter().map(|(_, result)| result);
        let all = given.chain(results.automatic.iter().find(|result| is_same_curve(result, &group[0]))).collect();
        SweepCurve { title: tables::setting(&group[0]), results: all, best: best_of(group) }
    });
    curves.collect()
}

impl SweepCurve<'_> {
    pub fn table(&self) -> TextTable {
        let mut table = tables::curve(format!("{}, checksum {}", self.title, self.best.checksum), &self.results);
        let over_best = self.results.iter().map(|&result| match std::ptr::eq(result, self.best) {
            true => "best".into(),
            false => tables::percent(&Change::exact(self.best.step_ms.timing().time, result.step_ms.timing().time)),
        });
        table.add_column("quiet ms", self.results.iter().map(|result| rounded(result.step_ms.timing().time)));
        table.add_column("over best", over_best);
        table
    }
}

/// The best result of each ball count and thread count, and the one with as many balls on the fewest threads.
pub(super) fn scaling(results: &Results) -> Vec<(&Measurement, &Measurement)> {
    let bests: Vec<&Measurement> = groups(results).map(best_of).collect();
    let base_for = |balls| bests.iter().copied().filter(|other| other.balls == balls).min_by_key(|other| other.threads);
    bests.iter().filter_map(|&result| Some((result, base_for(result.balls)?))).collect()
}

/// `None` if one curve says it all.
pub(super) fn scaling_table(results: &Results) -> Option<TextTable> {
    let scaling = Some(scaling(results)).filter(|scaling| scaling.len() > curves(results).len().min(1))?;
    let mut table = tables::scaling(scaling.iter().map(|&(result, _)| result));
    if scaling.iter().any(|(result, base)| result.threads != base.threads) {
        let speed_up = |(result, base): &(&Measurement, &Measurement)| base.step_ms.mean / result.step_ms.mean;
        table.add_column("speed-up", scaling.iter().map(|pair| format!("{:.2}", speed_up(pair))));
        let shares = scaling.iter().map(|pair| 100.0 * speed_up(pair) * pair.1.threads as f64 / pair.0.threads as f64);
        let cells = shares.map(|share| if share.is_finite() { format!("{share:.0}%") } else { "-".into() });
        table.add_column("efficiency", cells);
    }
    Some(table)
}

/// For each ball count that ran on several thread counts, what the fastest of them gained.
pub(super) fn speed_ups(results: &Results) -> Vec<String> {
    let sentence = |same_balls: &[(&Measurement, &Measurement)]| {
        let more_threads = same_balls.iter().filter(|(result, base)| result.threads != base.threads);
        let (best, base) = more_threads.min_by(|a, b| a.0.step_ms.mean.total_cmp(&b.0.step_ms.mean))?;
        Some(format!(
            "With {}, {} threads are {:.2} times as fast as {}, at {} ms a step.",
            counted(best.balls, "ball"),
            grouped(best.threads),
            base.step_ms.mean / best.step_ms.mean,
            grouped(base.threads),
            rounded(best.step_ms.mean)
        ))
    };
    scaling(results).chunk_by(|a, b| a.0.balls == b.0.balls).filter_map(sentence).collect()
}

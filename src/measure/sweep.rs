//! Times a workload over cell sizes and thread counts, and says which cell size is best.

use super::cell_sizes::{by_cell_size, round_size};
use super::ties::{self, FlatRange, Timing};
use super::{CellVerdict, Harness, MeasureError, MeasureResult, Measurement, Results, Trial, Workload};
use crate::counting::counted;
use crate::engine::Options;

/// The default range of cell sizes goes on until a step takes this many times as long as with the automatic size.
const BRACKET_SLOWDOWN: f64 = 2.5;
/// It never goes further from the automatic size than this many doublings.
const MAX_DOUBLINGS: i32 = 7;

/// While a lead is in doubt, its contenders take the repeats up to this often.
const MOST_BATCHES: usize = 3;

/// Cell sizes, a factor of root two apart, from too small to too large.
pub fn bracketing_cell_sizes(workload: &Workload, harness: &mut Harness) -> MeasureResult<Vec<Option<f64>>> {
    let options = harness.options;
    let label = format!("{}: finding a range of cell sizes", workload.name);
    harness.watcher.begin(&label, 9 * workload.steps_per_repeat());
    let mut probe = |cell_size| {
        let mut trial = Trial::new(workload, Options { cell_size, ..options });
        trial.repeat(harness).map(|()| trial.summary(harness))
    };
    let found = probe(None)?.and_then(|result| Some((result.cell_size?, result.step_ms.median)));
    let Some((automatic, automatic_ms)) = found else { return Ok(vec![None]) };
    let size_at = |half_doublings: i32| round_size(automatic * 2_f64.powf(f64::from(half_doublings) / 2.0));
    let mut ends = [0, 0];
    for (end, direction) in ends.iter_mut().zip([-2, 2]) {
        for next in (1..=MAX_DOUBLINGS).map(|doublings| doublings * direction) {
            if (Options { cell_size: Some(size_at(next)), ..options }).check_for(&workload.state).is_err() {
                break;
            }
            *end = next;
            if probe(Some(size_at(next)))?.is_some_and(|result| result.step_ms.median > BRACKET_SLOWDOWN * automatic_ms)
            {
                break;
            }
        }
    }
    Ok((ends[0]..=ends[1]).map(size_at).map(Some).collect())
}

/// Times every pairing of `cell_sizes` (`None` is the automatic one) and `threads`, and adds it to `results`.
///
/// The repeats are interleaved, so that a machine whose speed drifts favours no setting.
pub fn run(
    workload: &Workload,
    settings: &SweepOptions,
    harness: &mut Harness,
    results: &mut Results,
) -> MeasureResult {
    let SweepOptions { cell_sizes, threads, may_repeat } = settings;
    let asks_for_automatic = cell_sizes.contains(&None);
    let mut trials = Vec::new();
    for &threads in threads {
        // The automatic size goes in the middle, near in time to the sizes that it will be compared with.
        let (smaller, larger) = cell_sizes.split_at(cell_sizes.len() / 2);
        for &cell_size in smaller.iter().chain((!asks_for_automatic).then_some(&None)).chain(larger) {
            let options = Options { cell_size, threads, ..harness.options };
            options.check_for(&workload.state)?;
            trials.push(Trial::new(workload, options));
        }
    }
    let (balls, settings) = (counted(workload.state.balls().len(), "ball"), counted(trials.len(), "setting"));
    let mut label = format!("{}, {balls}: {settings}", workload.name);
    let (mut due, mut batches_left) = (Vec::from_iter(0..trials.len()), if *may_repeat { MOST_BATCHES } else { 1 });
    let (measured, outcome) = loop {
        harness
            .watcher
            .begin(&label, workload.steps_per_repeat().saturating_mul((due.len() * workload.repeats) as u64));
        let outcome = (0..workload.repeats).try_for_each(|_| {
            let outcome = due.iter().try_for_each(|&place| trials[place].repeat(harness));
            // Every other round runs backwards, which cancels a steady drift within the rounds too.
            due.reverse();
            outcome
        });
        let measured: Vec<Measurement> = trials.iter().filter_map(|trial| trial.summary(harness)).collect();
        let contenders = contenders(&measured);
        due.retain(|place| contenders.contains(place));
        batches_left -= 1;
        if batches_left == 0 || outcome.is_err() || due.len() < 2 {
            break (measured, outcome);
        }
        label = format!("{}: the lead is in doubt, so measuring again", workload.name);
    };
    let agreement = check_agreement(&measured);
    results.verdicts.extend(verdicts(&measured));
    results.automatic.extend(measured.iter().filter(|result| result.cell_size_is_automatic).cloned());
    results.results.extend(measured.into_iter().filter(|result| asks_for_automatic || !result.cell_size_is_automatic));
    results.best = advised(&results.results).cloned();
    agreement.and(outcome)
}

/// The options to sweep.
pub struct SweepOptions {
    pub cell_sizes: Vec<Option<f64>>,
    pub threads: Vec<Option<usize>>,
    /// Whether the repeats may be taken again while a lead is in doubt.
    pub may_repeat: bool,
}

fn check_agreement(measured: &[Measurement]) -> MeasureResult {
    let describe = |Measurement { checksum, threads, cell_size, .. }: &Measurement| {
        format!("{checksum} with {} and cell size {}", counted(*threads, "thread"), cell_size.unwrap_or_default())
    };
    let Some([a, b]) = measured.array_windows().find(|[a, b]| a.checksum != b.checksum) else { return Ok(()) };
    Err(MeasureError::Check(format!("the checksums differ: {}, but {}", describe(a), describe(b))))
}

/// The results of each ball count and thread count.
fn groups(measured: &[Measurement]) -> impl Iterator<Item = &[Measurement]> {
    measured.chunk_by(|a, b| (a.balls, a.threads) == (b.balls, b.threads))
}

fn timings<'a>(results: impl IntoIterator<Item = &'a Measurement>) -> Vec<Timing<'a>> {
    results.into_iter().map(|result| result.step_ms.timing()).collect()
}

/// The places of those that need more rounds. The automatic size goes along, since it is held to the best.
fn contenders(measured: &[Measurement]) -> Vec<usize> {
    let (mut places, mut first) = (Vec::new(), 0);
    for group in groups(measured) {
        let mut own = ties::contenders(&timings(group));
        own.extend(group.iter().position(|result| result.cell_size_is_automatic).filter(|_| !own.is_empty()));
        places.extend(own.into_iter().map(|place| first + place));
        first += group.len();
    }
    places
}

/// The advised size of `group`, or its first result if it has no given size.
pub fn best_of(group: &[Measurement]) -> &Measurement {
    let curve = by_cell_size(group, Measurement::given_cell_size);
    FlatRange::of(&timings(curve.iter().map(|&(_, result)| result))).map_or(&group[0], |range| curve[range.advised].1)
}

/// Of the groups that are close to the fastest, the one with the fewest threads.
fn advised(results: &[Measurement]) -> Option<&Measurement> {
    let bests: Vec<&Measurement> = groups(results).map(best_of).collect();
    let fastest = bests[ties::fastest(&timings(bests.iter().copied()))?].step_ms.timing();
    bests.into_iter().filter(|best| best.step_ms.timing().is_close_to(fastest)).min_by_key(|best| best.threads)
}

fn verdicts(measured: &[Measurement]) -> impl Iterator<Item = CellVerdict> {
    groups(measured).filter_map(verdict)
}

fn verdict(group: &[Measurement]) -> Option<CellVerdict> {
    let automatic = group.iter().find(|result| result.cell_size_is_automatic)?;
    let curve = by_cell_size(group, Measurement::given_cell_size);
    let FlatRange { fastest, ends, advised } = FlatRange::of(&timings(curve.iter().map(|&(_, result)| result)))?;
    let ((best_cell_size, best), [low, high]) = (curve[advised], ends.map(|end| curve[end].0));
    let lead = curve[fastest].1.step_ms.timing();
    let is_tied = |result: &Measurement| result.step_ms.timing().ties_with(lead);
    let is_within = |size: f64| (low..=high).contains(&size);
    // A true curve has one dip, and the automatic size lies about on it.
    let has_second_dip =
        curve.iter().any(|&(size, result)| !is_within(size) && result.step_ms.timing().is_close_to(lead));
    let is_automatic_off = low < high && is_within(automatic.cell_size?) && !is_tied(automatic);
    Some(CellVerdict {
        balls: best.balls,
        threads: best.threads,
        best_cell_size,
        best_in_diameters: best_cell_size / best.mean_diameter,
        as_good: [low, high],
        tied: curve.iter().filter(|(_, result)| is_tied(result)).map(|&(size, _)| size).collect(),
        is_contradicted: has_second_dip || is_automatic_off,
        is_bracketed: fastest > 0 && fastest + 1 < curve.len(),
        automatic_cell_size: automatic.cell_size?,
        automatic_over_best: automatic.step_ms.timing().time / best.step_ms.timing().time,
    })
    .filter(|_| best.balls > 0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::compare::tests::timed;

    fn at(cell_size: f64, times: [f64; 3]) -> Measurement {
        Measurement { cell_size: Some(cell_size), cell_size_is_automatic: false, ..timed(&times) }
    }

    #[test]
    fn the_verdict_names_the_best_size_and_those_within_its_noise() {
        let automatic = Measurement { cell_size_is_automatic: true, ..at(5.0, [1.1; 3]) };
        let group =
            [at(16.0, [2.0; 3]), at(2.0, [1.5; 3]), at(4.0, [1.0, 1.02, 1.05]), at(8.0, [1.1, 1.06, 1.07]), automatic];
        let verdict = verdict(&group).unwrap();
        assert_eq!((verdict.best_cell_size, verdict.best_in_diameters, verdict.as_good), (4.0, 2.0, [4.0, 8.0]));
        assert_eq!(verdict.tied, [4.0, 8.0]);
        assert!(verdict.is_bracketed && (verdict.automatic_over_best - 1.1).abs() < 1e-9);
    }

    #[test]
    fn a_plainly_slower_size_is_not_as_good_and_a_contradiction_is_noticed() {
        let judge = |second: [f64; 3], last: f64, automatic: f64| {
            let automatic = Measurement { cell_size_is_automatic: true, ..at(3.0, [automatic; 3]) };
            let verdict = verdict(&[at(2.0, [1.0; 3]), at(4.0, second), at(8.0, [last; 3]), automatic]).unwrap();
            (verdict.as_good[1], verdict.is_contradicted)
        };
        assert_eq!(judge([1.3, 1.4, 9.0], 2.0, 1.0), (2.0, false));
        assert_eq!(judge([1.01; 3], 2.0, 1.0), (4.0, false));
        assert_eq!(judge([1.01; 3], 2.0, 1.227), (4.0, true));
        assert_eq!(judge([1.5; 3], 1.01, 1.0), (2.0, true));
    }

    #[test]
    fn different_checksums_fail_the_sweep() {
        let odd = Measurement { checksum: "odd".into(), ..at(8.0, [1.0; 3]) };
        assert!(check_agreement(&[at(2.0, [1.0; 3]), at(4.0, [1.0; 3])]).is_ok());
        assert!(check_agreement(&[at(4.0, [1.0; 3]), odd]).unwrap_err().to_string().contains("odd with"));
    }
}

//! Compares two sets of results for the same work.

use super::stats::noise_between;
use super::verdict::{Change, Comparison, ComparisonRow, StressLimit, StressVerdict, Unmatched};
use super::{DifferentWork, Machine, Measurement, Results, StepTimes, WorkId, suite};
use crate::counting::counted;

/// Two runs of one program differ by this share more often than their repeats suggest.
const LEAST_NOISE_PERCENT: f64 = 3.0;

impl Change {
    pub(super) fn new(old: f64, new: f64, noise_percent: Option<f64>) -> Self {
        let percent = if old == new { 0.0 } else { 100.0 * (new / old - 1.0) };
        let beyond_noise = noise_percent.map(|noise| percent.abs() > noise);
        Self { old, new, percent: percent.is_finite().then_some(percent), noise_percent, beyond_noise }
    }

    /// Of a count, which has no noise.
    pub fn exact(old: f64, new: f64) -> Self {
        Self::new(old, new, Some(0.0))
    }

    /// In percent, and infinite from 0.
    pub(super) fn rise(&self) -> f64 {
        self.percent.unwrap_or(f64::INFINITY)
    }

    pub(super) fn of_means(old: &StepTimes, new: &StepTimes) -> Self {
        Self::new(old.mean, new.mean, noise_percent(&old.repeat_means, &new.repeat_means))
    }

    pub fn of_times(old: &StepTimes, new: &StepTimes) -> Self {
        Self::new(old.median, new.median, noise_percent(&old.repeat_medians, &new.repeat_medians))
    }
}

impl Comparison {
    pub fn between(old: &Results, new: &Results) -> Result<Self, DifferentWork> {
        suite::check_same(old.suite.as_deref(), new.suite.as_deref())?;
        let mut notes = notes_on_runs([old, new].map(|run| (&run.machine, run.interrupted)));
        let works: Vec<WorkId> = new.results.iter().map(WorkId::of).collect();
        let searches = old.stress.as_ref().zip(new.stress.as_ref());
        // Two searches may have started from different sizes, and then share no work.
        let is_same_search =
            searches.is_some() && old.results.first().map(|old| &old.scene) == works.first().map(|new| &new.scene);
        let shares_a_size = works.iter().any(|new| old.results.iter().any(|old| old.balls == new.balls));
        if shares_a_size || !is_same_search {
            WorkId::check_comparable(&works, &old.results)?;
        }
        let max_balls = searches.map(|(old, new)| change_of_most_balls([old, new], &mut notes)).transpose()?;

        let partners = partners(&new.results, &old.results);
        let pairs =
            || new.results.iter().zip(&partners).filter_map(|(new, &partner)| Some((&old.results[partner?], new)));
        for (old, new) in pairs() {
            let balls = counted(new.balls, "ball");
            notes.extend(differences(old, new).map(|what| format!("{}, {balls}: {what}", new.scene)));
        }
        let unmatched = |results: &Results, is_matched: &dyn Fn(usize) -> bool| {
            let left =
                results.results.iter().enumerate().filter(|&(index, _)| !is_matched(index) && searches.is_none());
            left.map(|(_, result)| Unmatched::of(result)).collect()
        };
        Ok(Self {
            rows: pairs().map(|(old, new)| ComparisonRow::of(old, new)).collect(),
            notes,
            only_old: unmatched(old, &|index| partners.contains(&Some(index))),
            only_new: unmatched(new, &|index| partners[index].is_some()),
            old_machine: Some(old.machine.clone()),
            new_machine: Some(new.machine.clone()),
            max_balls,
            is_new_search_cut_short: searches.is_some_and(|(_, new)| new.limited_by != StressLimit::Time),
        })
    }
}

/// Each run is given as its machine, and whether it was interrupted.
pub(super) fn notes_on_runs([old, new]: [(&Machine, bool); 2]) -> Vec<String> {
    let machines = "a different machine or build, so times and counts may differ for that alone";
    let notes = [
        (!old.0.is_like(new.0), machines),
        (old.1, "the old run was interrupted"),
        (new.1, "the new run was interrupted"),
    ];
    notes.into_iter().filter(|&(is_due, _)| is_due).map(|(_, note)| note.into()).collect()
}

/// Of the budget that did worst.
fn change_of_most_balls([old, new]: [&StressVerdict; 2], notes: &mut Vec<String>) -> Result<Change, DifferentWork> {
    let [olds, news] = [old, new].map(StressVerdict::all_budgets);
    let [old_ms, new_ms] = [&olds, &news].map(|all| Vec::from_iter(all.iter().map(|budget| budget.budget_ms)));
    if old_ms != new_ms {
        let [old_rates, new_rates] = [old_ms, new_ms].map(|all| Vec::from_iter(all.iter().map(|ms| 1000.0 / ms)));
        return Err(DifferentWork(format!(
            "the new search is for {new_rates:.1?} frames a second, and the old for {old_rates:.1?}"
        )));
    }
    for (search, side) in [(old, "old"), (new, "new")] {
        if search.all_budgets().iter().any(|budget| budget.limited_by != StressLimit::Time) {
            notes.push(format!("the {side} search was not ended by the frame rate, so more balls may keep it"));
        }
        notes.extend(search.is_too_busy.then(|| format!("the machine was too busy for the {side} search")));
    }
    if old.budgets.is_empty() != new.budgets.is_empty() {
        notes.push("one search counted the machine's bursts against its sizes, and so found fewer balls".into());
    }
    let changes =
        olds.iter().zip(&news).map(|(old, new)| Change::new(old.max_balls as f64, new.max_balls as f64, None));
    Ok(changes.min_by(|a, b| a.rise().total_cmp(&b.rise())).expect("a search has a budget"))
}

/// For each new result, an old one of the same work. None is taken twice, and those with the same options pair up first.
/// Two cell sizes pair up only if neither side has another, since in a sweep each size is a result of its own.
pub fn partners(new: &[Measurement], old: &[Measurement]) -> Vec<Option<usize>> {
    let mut choices = Vec::new();
    for (new_index, result) in new.iter().enumerate() {
        let work = WorkId::of(result);
        let is_one_of_a_kind =
            [new, old].iter().all(|side| side.iter().filter(|other| work.matches(other)).count() == 1);
        for (old_index, old) in old.iter().enumerate().filter(|(_, old)| work.matches(old)) {
            if is_one_of_a_kind || old.given_cell_size() == result.given_cell_size() {
                choices.push(((old.engine != result.engine, old.threads != result.threads), new_index, old_index));
            }
        }
    }
    choices.sort_unstable();
    let (mut partners, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for (_, new_index, old_index) in choices {
        if partners[new_index].is_none() && !is_taken[old_index] {
            (partners[new_index], is_taken[old_index]) = (Some(old_index), true);
        }
    }
    partners
}

impl ComparisonRow {
    fn of(old: &Measurement, new: &Measurement) -> Self {
        let frames =
            old.render.as_ref().zip(new.render.as_ref()).filter(|(old, new)| old.target.size == new.target.size);
        let rate_noise = noise_percent(&old.step_ms.repeat_means, &new.step_ms.repeat_means);
        Self {
            scene: new.scene.clone(),
            balls: new.balls,
            threads: new.threads,
            cell_size: new.cell_size,
            step_ms: Change::of_times(&old.step_ms, &new.step_ms),
            frame_ms: frames.map(|(old, new)| Change::of_times(&old.frame_ms, &new.frame_ms)),
            lacks_frames: old.render.is_some() && frames.is_none(),
            candidates_per_step: Change::exact(old.candidates_per_step, new.candidates_per_step),
            exact_tests_per_step: Some(Change::exact(old.counts.exact_tests, new.counts.exact_tests)),
            collisions_per_second: Some(Change::new(old.collisions_per_second, new.collisions_per_second, rate_noise)),
        }
    }
}

impl Unmatched {
    fn of(result @ &Measurement { balls, threads, .. }: &Measurement) -> Self {
        Self { scene: result.scene.clone(), balls, threads, cell_size: result.given_cell_size() }
    }
}

fn noise_percent(old: &[f64], new: &[f64]) -> Option<f64> {
    noise_between(old, new).map(|noise| (100.0 * noise).max(LEAST_NOISE_PERCENT))
}

fn differences(old: &Measurement, new: &Measurement) -> impl Iterator<Item = String> + use<> {
    let facts = |result: &Measurement| {
        [
            ("engine", result.engine.clone()),
            ("thread count", result.threads.to_string()),
            ("vector level", result.simd.clone()),
            ("cell size", result.given_cell_size().map_or("automatic".into(), |size| size.to_string())),
            ("adapter", result.render.as_ref().map_or("none".into(), |render| render.target.adapter.clone())),
            ("frame size", result.render.as_ref().map_or("none".into(), |render| format!("{:?}", render.target.size))),
        ]
    };
    let changed = facts(old).into_iter().zip(facts(new)).filter(|(old, new)| old != new);
    changed.map(|((what, old), (_, new))| format!("the {what} was {old} and is now {new}"))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    fn saved_results() -> Results {
        serde_json::from_str(include_str!("../../tests/released/bench-format-1.json")).unwrap()
    }

    pub fn saved_measurement() -> Measurement {
        saved_results().results.remove(0)
    }

    /// One with a repeat of a single step for each of `times`.
    pub fn timed(times: &[f64]) -> Measurement {
        let repeats: Vec<_> = times.iter().map(|&time| vec![time]).collect();
        Measurement { step_ms: StepTimes::of(&repeats), ..saved_measurement() }
    }

    fn holding(result: Measurement) -> Results {
        Results { results: vec![result], ..saved_results() }
    }

    #[test]
    fn a_change_is_judged_against_the_spread_of_the_repeats() {
        let with_times = |times: [f64; 3]| holding(timed(&times));
        let change = |old, new| Comparison::between(&with_times(old), &with_times(new)).unwrap().rows.remove(0).step_ms;
        assert_eq!(change([0.99, 1.0, 1.01], [1.09, 1.1, 1.11]).beyond_noise, Some(true));
        assert_eq!(change([0.8, 1.0, 1.2], [0.9, 1.1, 1.3]).beyond_noise, Some(false));
        assert_eq!(change([1.0; 3], [1.5; 3]).percent, Some(50.0));
    }

    #[test]
    fn candidates_are_compared_exactly_with_those_read_from_json() {
        let with_candidates = |candidates_per_step| holding(Measurement { candidates_per_step, ..saved_measurement() });
        for total in 100_000..100_200 {
            let candidates = f64::from(total) / 7.0;
            let saved = serde_json::from_str(&serde_json::to_string(&with_candidates(candidates)).unwrap()).unwrap();
            let change =
                |new| Comparison::between(&saved, &with_candidates(new)).unwrap().rows.remove(0).candidates_per_step;
            assert_eq!((change(candidates).old, change(candidates).beyond_noise), (candidates, Some(false)));
            assert_eq!(change(f64::from(total + 1) / 7.0).beyond_noise, Some(true));
        }
    }

    #[test]
    fn a_different_machine_is_noted() {
        let mut other = saved_results();
        assert_eq!(Comparison::between(&other, &saved_results()).unwrap().notes, [""; 0]);
        other.machine.cpu = "Another".into();
        assert!(Comparison::between(&other, &saved_results()).unwrap().notes[0].contains("different machine"));
    }
}

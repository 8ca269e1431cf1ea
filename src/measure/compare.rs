//! Compares two sets of results for the same work.

use super::stats::noise_between;
use super::{Change, Comparison, Measurement, Results, Row, StepTimes};

/// Two runs of one program differ by this share more often than their repeats suggest.
const LEAST_NOISE_PERCENT: f64 = 3.0;

impl Change {
    fn new(old: f64, new: f64, noise_percent: Option<f64>) -> Self {
        let percent = if old == new { 0.0 } else { 100.0 * (new / old - 1.0) };
        let beyond_noise = noise_percent.map(|noise| percent.abs() > noise);
        Self { old, new, percent: percent.is_finite().then_some(percent), noise_percent, beyond_noise }
    }

    fn of_times(old: &StepTimes, new: &StepTimes) -> Self {
        let noise = noise_between(&old.repeat_medians, &new.repeat_medians);
        Self::new(old.median, new.median, noise.map(|noise| (100.0 * noise).max(LEAST_NOISE_PERCENT)))
    }
}

impl Comparison {
    /// Fails, with the reason, unless every new result has an old one for the same work.
    pub fn between(old: &Results, new: &Results) -> Result<Self, String> {
        if new.results.is_empty() {
            return Err("there are no new results to compare".into());
        }
        let mut notes = Vec::new();
        if !old.machine.is_like(&new.machine) {
            notes.push(format!("a different machine or build: the old results are from {}", old.machine));
        }
        let mut rows = Vec::new();
        for result in &new.results {
            let partner = partner_of(result, &old.results)?;
            notes.extend(
                differences(partner, result).map(|what| format!("{}, {} balls: {what}", result.scene, result.balls)),
            );
            let frames = partner
                .render
                .as_ref()
                .zip(result.render.as_ref())
                .filter(|(old, new)| old.target.size == new.target.size);
            rows.push(Row {
                scene: result.scene.clone(),
                balls: result.balls,
                threads: result.threads,
                cell_size: result.cell_size,
                step_ms: Change::of_times(&partner.step_ms, &result.step_ms),
                frame_ms: frames.map(|(old, new)| Change::of_times(&old.frame_ms, &new.frame_ms)),
                candidates_per_step: Change::new(partner.candidates_per_step, result.candidates_per_step, Some(0.0)),
            });
        }
        Ok(Self { rows, notes })
    }

    /// The greatest rise of any step time or frame time, in percent, and its row.
    pub fn worst_slowdown(&self) -> Option<(f64, &Row)> {
        let changes = self
            .rows
            .iter()
            .flat_map(|row| [Some(&row.step_ms), row.frame_ms.as_ref()].map(|change| Some((change?.percent?, row))));
        changes.flatten().max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

fn given_cell_size(result: &Measurement) -> Option<f64> {
    result.cell_size.filter(|_| !result.cell_size_is_automatic)
}

/// The old result for the same work, with the same options if there is one.
fn partner_of<'a>(new: &Measurement, old: &'a [Measurement]) -> Result<&'a Measurement, String> {
    let work = |result: &Measurement| (result.balls, result.warmup, result.steps, result.checksum.clone());
    let unlikeness = |old: &&Measurement| {
        (old.engine != new.engine, old.threads != new.threads, given_cell_size(old) != given_cell_size(new))
    };
    old.iter().filter(|old| work(old) == work(new)).min_by_key(unlikeness).ok_or_else(|| {
        let describe = |result: &Measurement| {
            let Measurement { scene, balls, warmup, steps, checksum, .. } = result;
            format!("{scene} with {balls} balls, {warmup} warm-up steps and {steps} steps (checksum {checksum})")
        };
        let nearest = old.iter().min_by_key(|old| (old.scene != new.scene, old.balls != new.balls));
        format!(
            "different work cannot be compared: the new result is {}, and the old is {}",
            describe(new),
            nearest.map_or("empty".into(), describe)
        )
    })
}

fn differences(old: &Measurement, new: &Measurement) -> impl Iterator<Item = String> + use<> {
    let facts = |result: &Measurement| {
        [
            ("engine", result.engine.clone()),
            ("thread count", result.threads.to_string()),
            ("vector level", result.simd.clone()),
            ("cell size", given_cell_size(result).map_or("automatic".into(), |size| size.to_string())),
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

    fn with_times(times: [f64; 3]) -> Results {
        let step_ms = StepTimes::of(&times.map(|time| vec![time]));
        Results { results: vec![Measurement { step_ms, ..saved_measurement() }], ..saved_results() }
    }

    #[test]
    fn a_change_is_judged_against_the_spread_of_the_repeats() {
        let change = |old, new| Comparison::between(&with_times(old), &with_times(new)).unwrap().rows.remove(0).step_ms;
        assert_eq!(change([0.99, 1.0, 1.01], [1.09, 1.1, 1.11]).beyond_noise, Some(true));
        assert_eq!(change([0.8, 1.0, 1.2], [0.9, 1.1, 1.3]).beyond_noise, Some(false));
        assert_eq!(change([1.0; 3], [1.5; 3]).percent, Some(50.0));
    }

    #[test]
    fn candidates_are_compared_exactly_with_those_read_from_json() {
        let with_candidates = |candidates_per_step| Results {
            results: vec![Measurement { candidates_per_step, ..saved_measurement() }],
            ..saved_results()
        };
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

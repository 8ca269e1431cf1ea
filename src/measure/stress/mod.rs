//! Finds the most balls that keep a frame rate.

mod own_times;
mod search;

use std::collections::BTreeMap;

use self::own_times::OwnTimes;
pub use self::search::Budget;
use self::search::{Finding, Sizes};
use super::quiet;
use super::trial::{TimedRepeat, TrialEnd};
use super::{Effort, Harness, MeasureError, MeasureResult, Measurement, Results, StressLimit, StressVerdict, Workload};
use crate::counting::counted;
use crate::engine::Engine;
use crate::geometry::Vec2;
use crate::memory;
use crate::model::State;
use crate::scene::Scene;

/// What rounding may do to an exact run, as an overlap or as a share of the energy.
const ROUNDING: f64 = 1e-9;
/// Timings that disagree by more than this give no answer.
const MOST_SPREAD: f64 = 1.25;

pub struct StressSearch<'a> {
    pub scene: &'a Scene,
    pub effort: Effort,
    /// At least one.
    pub budgets: Vec<Budget>,
    pub first_balls: usize,
    pub most_balls: usize,
}

/// What a search keeps from one visit to the next.
#[derive(Default)]
struct Visits {
    repeats: BTreeMap<usize, (Vec<TimedRepeat>, Option<TrialEnd>)>,
    /// The last size, with the overlap that it began with. To keep more would take the memory of the next.
    prepared: Option<(usize, Workload, f64)>,
}

impl StressSearch<'_> {
    /// Leaves in `results` each size that was tried, and the verdict so far. The budgets take turns, and share all sizes.
    pub fn run(&self, harness: &mut Harness, results: &mut Results) -> MeasureResult {
        let mut sizes = Sizes { findings: BTreeMap::new(), first: self.first_balls, most: self.most_balls };
        let (mut visits, mut waits) = (Visits::default(), Vec::new());
        for budget in self.budgets.iter().cycle() {
            results.stress = Some(self.verdict(&sizes, &waits, &results.results));
            if self.budgets.iter().all(|budget| sizes.next(budget.ms).is_none()) {
                break;
            }
            let Some(balls) = sizes.next(budget.ms) else { continue };
            if let Some((_, Some(earlier))) = visits.repeats.get(&balls) {
                waits.push(quiet::wait_for_quiet(earlier.threads, budget.ms));
            }
            sizes.findings.insert(balls, self.visit(balls, &mut visits, harness, &mut results.results)?);
        }
        Ok(())
    }

    /// `waits` has, for each wait for a quiet moment, whether one came.
    fn verdict(&self, sizes: &Sizes, waits: &[bool], results: &[Measurement]) -> StressVerdict {
        let (mut budgets, spreads): (Vec<_>, Vec<_>) = self.budgets.iter().map(|&budget| sizes.verdict(budget)).unzip();
        // Where balls come and go, the search goes by those at the start, and its answer is those that were timed.
        let timed = |size: usize| {
            let nearest = results.iter().min_by_key(|result| result.scene_balls().abs_diff(size)).filter(|_| size > 0);
            nearest.map_or(size, |result| {
                (result.balls as f64 * size as f64 / result.scene_balls() as f64).round() as usize
            })
        };
        for budget in &mut budgets {
            (budget.max_balls, budget.range) = (timed(budget.max_balls), budget.range.map(|range| range.map(timed)));
            if let Some([low, high]) = &mut budget.range {
                (*low, *high) = (budget.max_balls.min(*low), budget.max_balls.max(*high));
            }
        }
        let was_seldom_quiet = 2 * waits.iter().filter(|&&came| came).count() < waits.len();
        let (first, is_too_busy) =
            (budgets[0], was_seldom_quiet || spreads.into_iter().any(|spread| spread > MOST_SPREAD));
        let fps = first.fps.unwrap_or(1000.0 / first.budget_ms);
        StressVerdict {
            max_balls: first.max_balls,
            fps,
            limited_by: first.limited_by,
            range: first.range,
            budgets,
            is_too_busy,
        }
    }

    /// Times this many balls once more.
    fn visit(
        &self,
        balls: usize,
        visits: &mut Visits,
        harness: &mut Harness,
        results: &mut Vec<Measurement>,
    ) -> MeasureResult<Finding> {
        let kept = visits.prepared.take().filter(|&(prepared, ..)| prepared == balls);
        let prepared = match kept.map_or_else(|| self.prepare(balls, harness, results), |kept| Ok(Ok(kept)))? {
            Ok(prepared) => prepared,
            Err(limit) => return Ok(Finding::Stopped(limit)),
        };
        let (_, workload, start_overlap) = visits.prepared.insert(prepared);
        let mut trial = workload.begin_trial(harness);
        (trial.repeats, trial.ending) = visits.repeats.remove(&balls).unwrap_or_default();
        (0..workload.repeats).try_for_each(|_| trial.repeat(harness))?;

        let times =
            OwnTimes::of(&Vec::from_iter(trial.repeats.iter().map(TimedRepeat::frame_ms)), &trial.repeats[0].work);
        let mut result =
            Measurement { own_p99_ms: Some(times.p99), ..trial.summary(harness).expect("it has a repeat") };
        // The search decides for itself how long to measure, so the usual advice on that does not apply.
        result
            .warnings
            .retain(|warning| [super::summary::ALL_ASLEEP, super::summary::FULL].contains(&warning.as_str()));
        let is_exact = harness.options.engine != Engine::Naive;
        let soundness = if is_exact { check_invariants(&result, &workload.state, *start_overlap) } else { Ok(()) };
        results.retain(|earlier| earlier.scene_balls() != result.scene_balls());
        results.push(result);
        visits.repeats.insert(balls, (trial.repeats, trial.ending));
        soundness.map(|()| Finding::Timed(times))
    }

    /// What [`Visits`] keeps of this size, or else why there cannot be so many balls.
    fn prepare(
        &self,
        balls: usize,
        harness: &Harness,
        results: &[Measurement],
    ) -> MeasureResult<Result<(usize, Workload, f64), StressLimit>> {
        memory::release_freed();
        let may_be_lossy = results.iter().any(|result| result.energy_drift.is_some_and(|drift| drift.abs() > ROUNDING));
        let bytes = memory::MOST_BYTES_PER_BALL + memory::bytes_for_losses(may_be_lossy);
        if memory::ensure_room(balls as u64 * bytes, "the next size").is_err() {
            return Ok(Err(StressLimit::Memory));
        }
        let start = match self.scene.clone().with_balls(balls).build() {
            Err(error) if error.is_out_of_memory() => return Ok(Err(StressLimit::Memory)),
            // A scene that was sound with fewer balls can only have run out of room.
            Err(_) if !results.is_empty() => return Ok(Err(StressLimit::Room)),
            start => start?,
        };
        let start_overlap = start.audit().max_overlap;
        Ok(Ok((balls, Workload::prepare(self.scene.name(), start, &self.effort, harness)?, start_overlap)))
    }
}

fn check_invariants(result: &Measurement, state: &State, start_overlap: f64) -> MeasureResult {
    let settings = state.settings();
    let has_gravity = settings.gravity != Vec2::ZERO;
    let coordinate_rounding = 1e-13 * settings.longer_side() / result.mean_diameter;
    let give = if has_gravity || state.is_lossy() { crate::physics::Rules::GIVE } else { 0.0 };
    let keeps_energy = !has_gravity && !state.is_lossy() && !state.is_open();
    let fault = if result.escaped > 0 {
        format!("{} escaped", counted(result.escaped, "ball"))
    } else if result.max_overlap > start_overlap.max(give) + ROUNDING + coordinate_rounding {
        format!("balls overlap by {:e}", result.max_overlap)
    } else if let Some(drift) = result.energy_drift.filter(|drift| keeps_energy && drift.abs() > ROUNDING) {
        format!("the energy drifted by {drift:e}")
    } else {
        return Ok(());
    };
    Err(MeasureError::Check(format!("{} with {}: {fault}", result.scene, counted(result.balls, "ball"))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::compare::tests::saved_measurement;

    #[test]
    fn each_broken_invariant_is_caught() {
        let state = State::new(crate::Settings::new(100.0, 100.0), vec![], vec![]).unwrap();
        let check = |result: Measurement| check_invariants(&result, &state, 0.0);
        assert!(check(saved_measurement()).is_ok());
        assert!(check(Measurement { escaped: 1, ..saved_measurement() }).is_err());
        assert!(check(Measurement { max_overlap: 1e-6, ..saved_measurement() }).is_err());
        assert!(check(Measurement { energy_drift: Some(-1e-6), ..saved_measurement() }).is_err());
    }
}

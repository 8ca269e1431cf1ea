//! Finds the most balls that keep a frame rate.

use super::{Effort, Harness, MeasureError, MeasureResult, Measurement, Results, StressLimit, StressVerdict, Workload};
use crate::counting::counted;
use crate::engine::Engine;
use crate::geometry::Vec2;
use crate::memory;
use crate::model::Settings;
use crate::scene::Scene;

/// The search ends when its bounds are this close.
const PRECISION: f64 = 1.05;
/// What rounding may do to an exact run, as an overlap or as a share of the energy.
const ROUNDING: f64 = 1e-9;

/// A size whose failure is in doubt is measured at most this often.
const MOST_ATTEMPTS: usize = 3;

pub struct StressSearch<'a> {
    pub scene: &'a Scene,
    pub effort: Effort,
    pub fps: f64,
    pub first_balls: usize,
    pub most_balls: usize,
}

impl StressSearch<'_> {
    /// Leaves in `results` each size that was tried, and the verdict so far.
    pub fn run(&self, harness: &mut Harness, results: &mut Results) -> MeasureResult {
        let Results { results, stress, .. } = results;
        let verdict = stress.insert(StressVerdict { max_balls: 0, fps: self.fps, limited_by: StressLimit::Unknown });
        narrow_down(self.first_balls, self.most_balls, verdict, |balls| self.limit_at(balls, harness, results))
    }

    /// What keeps this many balls from the frame rate, if anything.
    fn limit_at(
        &self,
        balls: usize,
        harness: &mut Harness,
        results: &mut Vec<Measurement>,
    ) -> MeasureResult<Option<StressLimit>> {
        memory::release_freed();
        let has_lost_energy = results.iter().any(|result| result.energy_drift.is_some_and(|drift| drift < -ROUNDING));
        let bytes = memory::MOST_BYTES_PER_BALL + memory::bytes_for_losses(has_lost_energy);
        if memory::ensure_room(balls as u64 * bytes, "the next size").is_err() {
            return Ok(Some(StressLimit::Memory));
        }
        let start = match self.scene.clone().with_balls(balls).build() {
            Err(error) if error.is_out_of_memory() => return Ok(Some(StressLimit::Memory)),
            // A scene that was sound with fewer balls can only have run out of room.
            Err(_) if !results.is_empty() => return Ok(Some(StressLimit::Room)),
            start => start?,
        };
        let (settings, start_overlap) = (*start.settings(), start.audit().max_overlap);
        let workload = Workload::prepare(self.scene.name(), start, &self.effort, harness)?;
        let budget_ms = 1000.0 / self.fps;
        let mut attempts = Vec::new();
        while attempts.len() < MOST_ATTEMPTS && attempts.iter().all(|attempt| is_doubtful(attempt, results, budget_ms))
        {
            workload.measure(harness, &mut attempts)?;
        }
        let result = attempts.into_iter().min_by(|a, b| a.frame_times().p99.total_cmp(&b.frame_times().p99));
        let Some(mut result) = result else { return Ok(Some(StressLimit::Unknown)) };
        // The search judges each size by one short run on purpose, so the usual advice to measure longer does not apply.
        result.warnings.retain(|warning| warning == super::summary::ALL_ASLEEP);
        result.warnings.extend(contradiction(&result, results, budget_ms));
        let fits = result.frame_times().p99 <= budget_ms;
        let is_exact = harness.options.engine != Engine::Naive;
        let soundness = if is_exact { check_invariants(&result, &settings, start_overlap) } else { Ok(()) };
        results.push(result);
        soundness.map(|()| (!fits).then_some(StressLimit::Time))
    }
}

/// Whether `result` failed in a way that may be the machine's doing, in the light of the `earlier` sizes.
fn is_doubtful(result: &Measurement, earlier: &[Measurement], budget_ms: f64) -> bool {
    let cost_of_a_ball = |result: &Measurement| result.frame_times().median / result.balls as f64;
    let next_smaller = earlier.iter().filter(|other| other.balls < result.balls).max_by_key(|other| other.balls);
    let has_jumped = next_smaller.is_some_and(|other| cost_of_a_ball(result) > 1.4 * cost_of_a_ball(other));
    let has_few_slow_steps = result.frame_times().median < 0.8 * budget_ms;
    let fails = result.frame_times().p99 > budget_ms;
    fails && (has_jumped || has_few_slow_steps || contradiction(result, earlier, budget_ms).is_some())
}

/// Says so if `result` failed, and was clearly slower than a larger size.
fn contradiction(result: &Measurement, earlier: &[Measurement], budget_ms: f64) -> Option<String> {
    let own = result.frame_times().p99;
    let larger = earlier
        .iter()
        .find(|other| other.balls > result.balls && own > budget_ms.max(1.2 * other.frame_times().p99))?;
    Some(format!(
        "its p99 stayed at {own:.1} ms when measured again, though {} balls took {:.1}: the machine is noisy, so more balls may fit",
        larger.balls,
        larger.frame_times().p99
    ))
}

/// Doubles the count until `limit_at` objects, and then bisects.
fn narrow_down(
    first: usize,
    most: usize,
    verdict: &mut StressVerdict,
    mut limit_at: impl FnMut(usize) -> MeasureResult<Option<StressLimit>>,
) -> MeasureResult {
    let (mut balls, mut too_many) = (first.clamp(1, most), None);
    loop {
        match limit_at(balls)? {
            None => verdict.max_balls = balls,
            Some(limit) => (too_many, verdict.limited_by) = (Some(balls), limit),
        }
        let fits = verdict.max_balls;
        balls = match too_many {
            None if fits == most => {
                verdict.limited_by = StressLimit::Request;
                return Ok(());
            }
            None => (2 * fits).min(most),
            Some(too_many) if too_many == fits + 1 || too_many as f64 <= fits as f64 * PRECISION => return Ok(()),
            Some(too_many) if fits == 0 => too_many.div_ceil(4),
            Some(too_many) => (fits + too_many) / 2,
        };
    }
}

fn check_invariants(result: &Measurement, settings: &Settings, start_overlap: f64) -> MeasureResult {
    let has_gravity = settings.gravity != Vec2::ZERO;
    let coordinate_rounding = 1e-13 * settings.longer_side() / result.mean_diameter;
    let give = if has_gravity || settings.is_lossy() { crate::physics::Rules::GIVE } else { 0.0 };
    let keeps_energy = !has_gravity && settings.restitution == 1.0;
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
    use crate::measure::compare::tests::{saved_measurement, timed};

    #[test]
    fn the_search_ends_within_five_percent_of_any_limit() {
        for truth in [0, 1, 7, 999, 1000, 123_456, 2_000_000] {
            let mut verdict = StressVerdict { max_balls: 0, fps: 60.0, limited_by: StressLimit::Unknown };
            narrow_down(1000, 1_000_000, &mut verdict, |balls| Ok((balls > truth).then_some(StressLimit::Memory)))
                .unwrap();
            let reachable = truth.min(1_000_000);
            let is_close = verdict.max_balls <= reachable && verdict.max_balls as f64 * 1.05 >= reachable as f64;
            assert!(is_close, "{truth}: {verdict:?}");
            assert_eq!(verdict.limited_by, if truth > 1_000_000 { StressLimit::Request } else { StressLimit::Memory });
        }
    }

    #[test]
    fn a_failure_is_doubted_if_the_other_sizes_contradict_it() {
        let at = |balls, ms| Measurement { balls, ..timed(&[ms]) };
        let earlier = [at(512_000, 14.0), at(1_024_000, 28.0)];
        assert_eq!([85.0, 17.0, 16.0].map(|ms| is_doubtful(&at(528_000, ms), &earlier, 16.7)), [true, false, false]);
        assert!(is_doubtful(&at(1_024_000, 85.0), &earlier[..1], 16.7));
        assert!(contradiction(&at(528_000, 85.0), &earlier, 16.7).unwrap().contains("1024000 balls took 28.0"));
    }

    #[test]
    fn each_broken_invariant_is_caught() {
        let check = |result: Measurement| check_invariants(&result, &Settings::new(100.0, 100.0), 0.0);
        assert!(check(saved_measurement()).is_ok());
        assert!(check(Measurement { escaped: 1, ..saved_measurement() }).is_err());
        assert!(check(Measurement { max_overlap: 1e-6, ..saved_measurement() }).is_err());
        assert!(check(Measurement { energy_drift: Some(-1e-6), ..saved_measurement() }).is_err());
    }
}

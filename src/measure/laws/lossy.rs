//! The laws of balls that lose energy. Each must hold at any time step, with the default guard and sleep.

use std::f64::consts::PI;

use super::{COMPRESSIBILITY, Experiments, GAS_BALLS, LawCheck, enskog_rate};
use crate::measure::MeasureResult;
use crate::model::{Settings, State};
use crate::scene::Scene;

/// Which of [`COMPRESSIBILITY`] a cooling gas has, and the deviation of its velocities: a hot gas and a dense one.
const COOLING_GASES: [(usize, f64); 2] = [(2, 240.0), (5, 60.0)];
const COOLING_BALLS: usize = 10_000;
/// Near 1, so that a gas stays even for the hundred collisions that a disc then has.
const COOLING_RESTITUTION: f64 = 0.99;
const COOLING_SECONDS: f64 = 0.6;

/// Steps a second, and the units of length in a radius. The first is the standard for the others.
const PILES: [(f64, f64); 4] = [(60.0, 1.0), (5.0, 0.01), (60.0, 8.0), (1000.0, 1.0)];
const PILE_BALLS: usize = 3000;
const PILE_SECONDS: f64 = 5.0;
/// Smooth discs pack more densely than at random, and less than in a honeycomb.
const PACKING: [f64; 2] = [0.84, 0.9069];

impl Experiments<'_> {
    pub(super) fn lossy_laws(&self, checks: &mut Vec<LawCheck>) -> MeasureResult {
        for restitution in [0.95, 0.9, 0.8] {
            checks.push(self.haff(restitution)?);
        }
        for (state_point, deviation) in COOLING_GASES {
            checks.extend(self.haff_in_time(COMPRESSIBILITY[state_point], deviation)?);
        }
        let mut standard_height = None;
        for (rate, radius) in PILES {
            checks.extend(self.pile(rate, radius, &mut standard_height)?);
        }
        Ok(())
    }

    fn haff(&self, restitution: f64) -> MeasureResult<LawCheck> {
        /// Few enough that the gas has not yet clustered.
        const COLLISIONS_PER_DISC: f64 = 4.0;
        let start = self.gas(0.1, restitution)?;
        let case = format!("restitution {restitution}");
        let (mut world, mut per_disc) = (self.world_after(&case, &start, 0, 40)?, 0.0);
        while per_disc < COLLISIONS_PER_DISC {
            per_disc += 2.0 * self.step(&mut world)?.ball as f64 / GAS_BALLS as f64;
        }
        let measured = (start.energy() / world.state().energy()).ln() / per_disc;
        let theory = (1.0 - restitution * restitution) / 2.0;
        Ok(LawCheck::new("cooling for each collision (Haff)", case, measured, theory, 0.03 * theory))
    }

    fn haff_in_time(&self, (fraction, compressibility): (f64, f64), deviation: f64) -> MeasureResult<Vec<LawCheck>> {
        const MELTING_STEPS: u64 = 20;
        let text = format!(
            "world = {{ area_fraction = {fraction}, periodic = true }}
            swarm = [{{ count = {COOLING_BALLS}, deviation = {deviation} }}]"
        );
        let lattice = Scene::from_toml(&text)?.with_seed(self.seed).build()?;
        let melted = self.world_after("melting", &lattice, MELTING_STEPS, 0)?.into_state();
        let rate = enskog_rate(compressibility, melted.energy() / COOLING_BALLS as f64);
        let theory = (1.0 + COOLING_SECONDS * rate * (1.0 - COOLING_RESTITUTION.powi(2)) / 4.0).powi(-2);
        let cool_at = |steps_a_second: f64| {
            let settings = Settings { dt: steps_a_second.recip(), restitution: COOLING_RESTITUTION, ..melted.settings };
            let start = State::new(settings, Vec::new(), melted.balls.clone()).expect("a run has reached this state");
            let case = format!("area fraction {fraction}, deviation {deviation}, {steps_a_second} steps a second");
            let end =
                self.world_after(&case, &start, (COOLING_SECONDS * steps_a_second).round() as u64, 0)?.into_state();
            Ok(LawCheck::new(
                "share of the energy left (Haff)",
                case,
                end.energy() / start.energy(),
                theory,
                0.03 * theory,
            ))
        };
        [5.0, 60.0, 6000.0].into_iter().map(cool_at).collect()
    }

    /// The first pile sets `standard_height`, in radii, and is held to the density of a packing.
    fn pile(&self, rate: f64, radius: f64, standard_height: &mut Option<f64>) -> MeasureResult<[LawCheck; 2]> {
        let (gravity, deviation) = (100.0 * radius, 15.0 * radius);
        let text = format!(
            "world = {{ area_fraction = 0.3, gravity = [0, {gravity}], restitution = 0.5 }}
            swarm = [{{ count = {PILE_BALLS}, radius = {radius}, deviation = {deviation} }}]"
        );
        let start = Scene::from_toml(&text)?.with_seed(self.seed).with_dt(rate.recip()).build()?;
        let case = format!("radius {radius}, {rate} steps a second");
        let world = self.world_after(&case, &start, (PILE_SECONDS * rate) as u64, 0)?;
        let (Settings { width, height: floor, .. }, count) = (start.settings, PILE_BALLS as f64);
        let height = 2.0 * world.balls().map(|(_, ball)| floor - ball.position.y).sum::<f64>() / count / radius;
        let (theory, tolerance) = match *standard_height {
            Some(standard) => (standard, 0.02 * standard),
            None => {
                let [loosest, densest] = PACKING.map(|packing| count * PI * radius / (width * packing));
                ((loosest + densest) / 2.0, (loosest - densest) / 2.0)
            }
        };
        standard_height.get_or_insert(height);
        Ok([
            LawCheck::new("height of a pile, in radii", case.clone(), height, theory, tolerance),
            LawCheck::new("share of a pile that sleeps", case, world.asleep_count() as f64 / count, 1.0, 0.03),
        ])
    }
}

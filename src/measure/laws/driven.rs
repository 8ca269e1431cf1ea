//! The laws of balls that a piston, a heat bath or a shaken plate gives energy.

use std::f64::consts::{PI, TAU};

use super::{COMPRESSIBILITY, Experiments, LawCheck};
use crate::measure::{MeasureResult, watched_steps};
use crate::model::{Party, State};
use crate::scene::Scene;

const BALLS: usize = 4000;
const TEMPERATURE: f64 = 225.0;
const PLATE_RESTITUTION: f64 = 0.5;
/// The plate moves straight within a substep, which would blur the doubling if a period had only the usual 64.
const STEPS_PER_PERIOD: u64 = 512;

impl Experiments<'_> {
    pub(super) fn driven_laws(&self, checks: &mut Vec<LawCheck>) -> MeasureResult {
        checks.push(self.adiabat()?);
        checks.extend(self.heat_bath()?);
        checks.push(self.scale_height()?);
        checks.extend(self.bouncing_ball()?);
        Ok(())
    }

    fn start(&self, text: &str) -> MeasureResult<State> {
        Ok(Scene::from_toml(text)?.with_seed(self.seed).build()?)
    }

    /// A slow piston takes a gas from the first of [`COMPRESSIBILITY`] to the third.
    fn adiabat(&self) -> MeasureResult<LawCheck> {
        const STEPS: u64 = 12_000;
        let points @ [(first, _), _, (last, _)] = [0, 1, 2].map(|place| COMPRESSIBILITY[place]);
        let side = (BALLS as f64 * PI / first).sqrt();
        let speed = side * (1.0 - first / last) * 60.0 / STEPS as f64;
        let start = self.start(&format!(
            "world = {{ width = {side}, height = {side}, periodic = [false, true] }}
            segment = [{{ from = [{side}, 0], to = [{side}, {side}], velocity = [-{speed}, 0] }}]
            swarm = [{{ count = {BALLS} }}]"
        ))?;
        let case = format!("area fraction {first} to {last}");
        let end = self.world_after(&case, &start, STEPS, 0)?.into_state();
        // The integral of Z over the logarithm of the area fraction. What exceeds an ideal gas is taken by Simpson's rule.
        let [low, middle, high] = points.map(|(fraction, compressibility)| (compressibility - 1.0) / fraction);
        let theory = (last / first).ln() + (last - first) * (low + 4.0 * middle + high) / 6.0;
        let measured = (end.energy() / start.energy()).ln();
        Ok(LawCheck::new("heating by a slow piston, as ln(T / T0)", case, measured, theory, 0.02 * theory))
    }

    /// The mean of `measure` at the end of each of `samples` seconds, after a `warmup` of seconds.
    fn mean_over_time<const N: usize>(
        &self,
        (label, start): (&str, &State),
        [warmup, samples]: [u64; 2],
        measure: impl Fn(&State) -> [f64; N],
    ) -> MeasureResult<[f64; N]> {
        let (second, mut means) = (start.settings.dt.recip().round() as u64, [0.0; N]);
        let mut world = self.world_after(label, start, warmup * second, samples * second)?;
        for _ in 0..samples {
            watched_steps(&mut world, self.watcher, second)?;
            means.iter_mut().zip(measure(&world.state())).for_each(|(mean, value)| *mean += value / samples as f64);
        }
        Ok(means)
    }

    /// A cold, thin mixture of light and heavy balls between two thermal walls.
    fn heat_bath(&self) -> MeasureResult<[LawCheck; 2]> {
        const LAW: &str = "kinetic energy of a ball at a thermal wall";
        const MASSES: [f64; 2] = [1.0, 9.0];
        let ([light, heavy], half) = (MASSES, BALLS / 2);
        let start = self.start(&format!(
            "world = {{ width = 10000, height = 25, dt = 0.05 }}
            segment = [{{ from = [0, 0], to = [10000, 0], repeat = [1, 2], spacing = [0, 25], temperature = {TEMPERATURE} }}]
            swarm = [{{ count = {half}, mass = {light}, deviation = 3 }}, {{ count = {half}, mass = {heavy}, deviation = 3 }}]"
        ))?;
        let energies = self.mean_over_time((LAW, &start), [60, 200], |state| {
            [0, half]
                .map(|first| state.balls[first..first + half].iter().map(|ball| ball.kinetic_energy()).sum::<f64>())
        })?;
        Ok([0, 1].map(|kind| {
            LawCheck::new(
                LAW,
                format!("mass {}", MASSES[kind]),
                energies[kind] / half as f64,
                TEMPERATURE,
                0.02 * TEMPERATURE,
            )
        }))
    }

    fn scale_height(&self) -> MeasureResult<LawCheck> {
        const LAW: &str = "scale height over a thermal floor";
        let (gravity, mass, radius, floor) = (5.0, 2.0, 0.25, 400.0);
        let start = self.start(&format!(
            "world = {{ width = 10000, height = {floor}, gravity = [0, {gravity}], dt = 0.05 }}
            segment = [{{ from = [0, {floor}], to = [10000, {floor}], temperature = {TEMPERATURE} }}]
            swarm = [{{ count = {BALLS}, radius = {radius}, mass = {mass}, deviation = 3, region = {{ top = 380 }} }}]"
        ))?;
        let [height] = self.mean_over_time((LAW, &start), [40, 150], |state| {
            [state.balls.iter().map(|ball| floor - radius - ball.position.y).sum::<f64>() / BALLS as f64]
        })?;
        let theory = TEMPERATURE / (mass * gravity);
        Ok(LawCheck::new(LAW, format!("kT {TEMPERATURE}, weight {}", mass * gravity), height, theory, 0.02 * theory))
    }

    /// Finds by bisection the plate's peak accelerations, over gravity, between which a ball bounces once in each period.
    fn bouncing_ball(&self) -> MeasureResult<[LawCheck; 2]> {
        const LAW: &str = "a ball on a shaken plate, as its acceleration over g";
        let e = PLATE_RESTITUTION;
        let least = PI * (1.0 - e) / (1.0 + e);
        let doubling = least.hypot(2.0 * (1.0 + e * e) / ((1.0 + e) * (1.0 + e)));
        let threshold = |case: &str, mut outside: f64, theory: f64| {
            let mut inside = 1.3;
            for _ in 0..8 {
                let middle = f64::midpoint(inside, outside);
                *if self.keeps_time(middle, least, case)? { &mut inside } else { &mut outside } = middle;
            }
            Ok::<_, crate::measure::MeasureError>(LawCheck::new(
                LAW,
                case.into(),
                inside.midpoint(outside),
                theory,
                0.02 * theory,
            ))
        };
        Ok([threshold("the first bounce in each period", 0.8, least)?, threshold("the period doubles", 1.8, doubling)?])
    }

    /// Whether a ball that is set off on a bounce of one period keeps to it. Gravity and the period are 1.
    fn keeps_time(&self, acceleration: f64, least: f64, label: &str) -> MeasureResult<bool> {
        const PERIODS: u64 = 80;
        let (amplitude, phase) = (acceleration / (TAU * TAU), (least / acceleration).min(1.0).acos() / TAU);
        let start = self.start(&format!(
            "world = {{ width = 4, height = 12, gravity = [0, 1], dt = {:?}, settle = false }}
            ball = [{{ x = 2, y = 9, vy = -0.5, radius = 1 }}]
            [[segment]]
            from = [0, 10]
            to = [4, 10]
            restitution = {PLATE_RESTITUTION}
            oscillate = {{ amplitude = [0, -{amplitude}], frequency = 1, phase = {phase} }}",
            (STEPS_PER_PERIOD as f64).recip()
        ))?;
        let mut world = self.world_after(label, &start, (PERIODS - 4) * STEPS_PER_PERIOD, 4 * STEPS_PER_PERIOD)?;
        world.record_collisions(true);
        let mut times = Vec::new();
        for _ in 0..4 * STEPS_PER_PERIOD {
            let began = world.time();
            self.step(&mut world)?;
            times.extend(
                world.collisions().iter().filter(|hit| hit.other == Party::Segment(0)).map(|hit| began + hit.time),
            );
        }
        Ok(times.len() >= 3 && times.windows(2).all(|pair| (pair[1] - pair[0] - 1.0).abs() < 0.015))
    }
}

//! Measures the engine against known laws of hard discs. docs/physics.md gives the laws and their sources.

mod driven;
mod lossy;

use std::f64::consts::PI;

use serde::Serialize;

use crate::engine::{Options, World};
use crate::geometry::Vec2;
use crate::measure::{MeasureResult, Watcher, watched_step, watched_steps};
use crate::model::{Ball, Obstacles, Party, Settings, State};
use crate::physics::{Collision, CollisionCounts};
use crate::scene::Scene;

/// A contact within this share of the world's size from a wall is on it.
const FLUSH_ROUNDING: f64 = 1e-12;
const GAS_BALLS: usize = 40_000;
/// Area fractions, and the compressibility Z at each, from Kolafa and Rottner's 2006 fit.
const COMPRESSIBILITY: [(f64, f64); 6] =
    [(0.1, 1.23614), (0.2, 1.57037), (0.3, 2.06326), (0.4, 2.82933), (0.5, 4.10636), (0.6, 6.45534)];
/// The pressure is averaged over about this many wall collisions, which leaves a noise of 0.5%.
const WALL_COLLISIONS: f64 = 50_000.0;
/// Discs, their area fraction, and the published `P d^2 / kT` in a square periodic box (Li and others, 2022).
const PUBLISHED_PRESSURES: [(usize, f64, f64); 2] = [(72, 0.65, 6.901_074), (224, 0.67, 7.979_479)];
/// Each of those is averaged over this many collisions, which leaves a noise of under 0.1%.
const PERIODIC_COLLISIONS: u64 = 12_000_000;

#[derive(Clone, Debug, Serialize)]
pub struct LawCheck {
    pub law: &'static str,
    pub case: String,
    pub measured: f64,
    pub theory: f64,
    /// How far `measured` may be from `theory`, in their own units.
    pub tolerance: f64,
    pub passed: bool,
}

impl LawCheck {
    fn new(law: &'static str, case: String, measured: f64, theory: f64, tolerance: f64) -> Self {
        Self { law, case, measured, theory, tolerance, passed: (measured - theory).abs() <= tolerance }
    }
}

pub struct Experiments<'a> {
    pub options: Options,
    pub seed: u64,
    pub watcher: &'a dyn Watcher,
}

impl Experiments<'_> {
    /// Adds each check to `checks` as it is done.
    pub fn run_all(&self, checks: &mut Vec<LawCheck>) -> MeasureResult {
        for (fraction, compressibility) in COMPRESSIBILITY {
            checks.extend(self.rate_and_pressure(fraction, compressibility)?);
        }
        for (discs, fraction, published) in PUBLISHED_PRESSURES {
            checks.push(self.periodic_pressure(discs, fraction, published)?);
        }
        checks.extend(self.maxwell()?);
        self.lossy_laws(checks)?;
        self.driven_laws(checks)?;
        for (digits, expected) in (0..).zip([3, 31, 314, 3141, 31_415, 314_159]) {
            checks.push(self.galperin(digits, expected)?);
        }
        Ok(())
    }

    /// A world that is `warmup` steps on from `start`. About `steps` more are to follow.
    fn world_after(&self, label: &str, start: &State, warmup: u64, steps: u64) -> MeasureResult<World> {
        self.watcher.begin(label, warmup + steps);
        let mut world = World::new(start, self.options)?;
        watched_steps(&mut world, self.watcher, warmup).map(|()| world)
    }

    fn step(&self, world: &mut World) -> MeasureResult<CollisionCounts> {
        watched_step(world, self.watcher, World::step_unless)
    }

    /// Unit discs of unit mass.
    fn gas(&self, fraction: f64, restitution: f64) -> MeasureResult<State> {
        let world = format!("world = {{ area_fraction = {fraction}, restitution = {restitution} }}");
        Ok(Scene::from_toml(&format!("{world}\nswarm = [{{ count = {GAS_BALLS} }}]"))?.with_seed(self.seed).build()?)
    }

    fn rate_and_pressure(&self, fraction: f64, compressibility: f64) -> MeasureResult<[LawCheck; 2]> {
        const MELTING_STEPS: u64 = 120;
        let start = self.gas(fraction, 1.0)?;
        let Settings { width, dt, .. } = *start.settings();
        let (density, temperature) = (fraction / PI, start.energy() / GAS_BALLS as f64);
        let pressure = compressibility * density * temperature;
        let rate = enskog_rate(compressibility, temperature);
        let wall_rate = 4.0 * width * pressure / (2.0 * PI * temperature).sqrt();
        let steps = (WALL_COLLISIONS / wall_rate / dt).ceil() as u64;

        let case = format!("area fraction {fraction}");
        let mut world = self.world_after(&case, &start, MELTING_STEPS, steps)?;
        world.record_collisions(true);
        let (mut collisions, mut pressure_sum) = (0, 0.0);
        for _ in 0..steps {
            collisions += self.step(&mut world)?.ball;
            pressure_sum += wall_pressure(world.collisions(), world.settings()).unwrap_or_default();
        }
        let measured_rate = 2.0 * collisions as f64 / GAS_BALLS as f64 / (steps as f64 * dt);
        let measured_pressure = pressure_sum / steps as f64;
        Ok([
            LawCheck::new("collisions a second for each disc (Enskog)", case.clone(), measured_rate, rate, 0.02 * rate),
            LawCheck::new("wall pressure (Kolafa and Rottner)", case, measured_pressure, pressure, 0.03 * pressure),
        ])
    }

    fn periodic_pressure(&self, discs: usize, fraction: f64, published: f64) -> MeasureResult<LawCheck> {
        const MELTING_STEPS: u64 = 2000;
        let text =
            format!("world = {{ area_fraction = {fraction}, periodic = true }}\nswarm = [{{ count = {discs} }}]");
        let (mut start, count) = (Scene::from_toml(&text)?.with_seed(self.seed).build()?, discs as f64);
        let drift = start.balls.iter().fold(Vec2::ZERO, |sum, ball| sum + ball.velocity) * (1.0 / count);
        start.balls.iter_mut().for_each(|ball| ball.velocity -= drift);
        let (energy, case) = (start.energy(), format!("{discs} discs at area fraction {fraction}"));

        // A disc has about one collision of its own in each step.
        let mut world = self.world_after(&case, &start, MELTING_STEPS, PERIODIC_COLLISIONS / discs as u64)?;
        world.record_collisions(true);
        let (mut collisions, mut steps, mut pressure_sum) = (0, 0.0, 0.0);
        while collisions < PERIODIC_COLLISIONS {
            collisions += self.step(&mut world)?.ball;
            (steps, pressure_sum) = (steps + 1.0, pressure_sum + virial_pressure(&world, energy));
        }
        // With no total momentum, the energy is shared among one disc fewer.
        let excess = pressure_sum / steps * start.settings().bounds().area() / energy - 1.0;
        let measured = 4.0 * fraction * (1.0 + excess * (count - 1.0) / count) / PI;
        Ok(LawCheck::new("periodic pressure (Li and others)", case, measured, published, 0.003 * published))
    }

    /// From a start in which every ball has the same speed.
    fn maxwell(&self) -> MeasureResult<[LawCheck; 2]> {
        const LAW: &str = "relaxation to Maxwell's distribution";
        const STEPS: u64 = 100;
        let mut start = self.gas(0.3, 1.0)?;
        start.balls.iter_mut().for_each(|ball| ball.velocity = ball.velocity.normalized() * 20.0);
        let world = self.world_after(LAW, &start, STEPS, 0)?;

        let mut squares: Vec<f64> = world.balls().map(|(_, ball)| ball.velocity.dot(ball.velocity)).collect();
        squares.sort_unstable_by(f64::total_cmp);
        let count = squares.len() as f64;
        let mean = squares.iter().sum::<f64>() / count;
        let moment = squares.iter().map(|square| square * square).sum::<f64>() / count / (mean * mean);
        // In two dimensions the squared speed is distributed exponentially.
        let gap = |rank: u32, square: f64| (1.0 - (-square / mean).exp() - (f64::from(rank) + 0.5) / count).abs();
        let gaps = (0..).zip(&squares).map(|(rank, &square)| gap(rank, square));
        // A true sample exceeds this Kolmogorov-Smirnov distance once in a thousand.
        let critical = 1.95 / count.sqrt();
        Ok([
            LawCheck::new(LAW, "<v^4> / <v^2>^2, from 1".into(), moment, 2.0, 0.04),
            LawCheck::new(LAW, "Kolmogorov-Smirnov distance".into(), gaps.fold(0.0, f64::max), 0.0, critical),
        ])
    }

    /// A heavy ball drives a light one against a wall. The number of collisions spells pi.
    fn galperin(&self, digits: i32, expected: u32) -> MeasureResult<LawCheck> {
        let mass = 100_f64.powi(digits);
        let light = Ball::new(Vec2::new(3.0, 5.0), 0.5).with_mass(1.0);
        let heavy = Ball::new(Vec2::new(6.0, 5.0), 0.5).with_mass(mass).with_velocity(Vec2::new(-1.0, 0.0));
        let settings = Settings { dt: 0.7, ..Settings::new(1e5, 10.0) };
        let start = State::unchecked(settings, Obstacles::default(), vec![light, heavy]);
        let case = format!("mass ratio {mass:e}");
        const STEPS: u64 = 2000;
        let (mut world, mut collisions) = (self.world_after(&case, &start, 0, STEPS)?, 0);
        for _ in 0..STEPS {
            collisions += self.step(&mut world)?.total();
        }
        Ok(LawCheck::new("digits of pi (Galperin)", case, collisions as f64, expected.into(), 0.0))
    }
}

/// The collisions that a unit disc of unit mass has in a second.
fn enskog_rate(compressibility: f64, temperature: f64) -> f64 {
    2.0 * (temperature / PI).sqrt() * (compressibility - 1.0)
}

/// The force on the walls in one step, over their length. `None` if there are none.
///
/// An obstacle that lies flush with a wall, as one that heats it does, takes that wall's hits, so those count too.
pub fn wall_pressure(collisions: &[Collision], settings: &Settings) -> Option<f64> {
    let [no_sides, no_floor] = settings.periodic;
    let length = 2.0 * (if no_floor { 0.0 } else { settings.width } + if no_sides { 0.0 } else { settings.height });
    let is_at_a_wall = |&Collision { point, normal, .. }: &Collision| {
        let inwards = [normal.x, -normal.x, normal.y, -normal.y];
        let mut sides = settings.walls().distances_inside(point).into_iter().zip(inwards);
        sides.any(|(gap, inward)| gap <= FLUSH_ROUNDING * settings.longer_side() && inward >= 1.0 - FLUSH_ROUNDING)
    };
    let on_walls = collisions.iter().filter(|collision| match collision.other {
        Party::Wall(_) => true,
        Party::Ball(_) => false,
        _ => is_at_a_wall(collision),
    });
    (length > 0.0).then(|| on_walls.fold(0.0, |sum, collision| sum + collision.impulse) / settings.dt / length)
}

/// The pressure among the balls, by the virial theorem, in the step that `world` has just recorded.
pub fn virial_pressure(world: &World, kinetic_energy: f64) -> f64 {
    let (settings, seams) = (world.settings(), world.settings().seams());
    // Against a surface both centres are the same, so that adds nothing.
    let term = |collision: &Collision| {
        seams.shortest(collision.centers[0] - collision.centers[1]).length() * collision.impulse
    };
    let virial: f64 = world.collisions().iter().map(term).sum();
    (kinetic_energy + virial / (2.0 * settings.dt)) / settings.bounds().area()
}

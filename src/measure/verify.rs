//! Steps one start in several ways side by side, and finds the first ball or count that differs.

use serde::Serialize;

use super::other_program::flags_of;
use super::{MeasureError, MeasureResult, Watcher, watched_step};
use crate::engine::{Engine, Options, World};
use crate::geometry::Vec2;
use crate::model::{Ball, State};
use crate::physics::CollisionCounts;

/// The reference engine takes up to about a tenth of a second for a step of this size.
const MAX_REFERENCE_PAIRS: usize = 2500 * 2500;

/// Where the user gives no number of steps, it takes these, and more while a lossy scene has yet to cool or sleep...
const USUAL_STEPS: u64 = 100;
/// ...up to this many steps or seconds.
const MOST_STEPS: u64 = 20_000;
const MOST_SECONDS: f64 = 60.0;
const RESTLESS_STEPS: u64 = 300;
/// In those further steps, the reference engine stops at this many tests of a pair or an obstacle: about ten seconds.
const MOST_REFERENCE_TESTS: f64 = 1e9;

pub const COUNT_NAMES: &str =
    "ball, rect, wall, guarded, squeezed, segment, pinned, emitted, absorbed, blocked, stalls";

#[derive(Clone, Debug, Serialize)]
pub struct Verification {
    pub scene: String,
    /// At the end.
    pub balls: usize,
    pub steps: u64,
    /// The way of stepping that the others are held to.
    pub standard: String,
    /// For how many of the steps that was so. A single tile was the standard for the rest.
    pub standard_steps: u64,
    pub variants: Vec<String>,
    /// The standard's, after `steps` steps.
    pub checksum: String,
    pub mismatch: Option<Mismatch>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Mismatch {
    pub variant: String,
    pub step: u64,
    /// The first ball whose x, y, vx and vy differ, if any does.
    pub ball: Option<u64>,
    pub expected: Option<[f64; 4]>,
    pub found: Option<[f64; 4]>,
    /// The step's counts, which [`COUNT_NAMES`] names.
    pub expected_counts: [u64; 11],
    pub found_counts: [u64; 11],
}

/// Holds `options`, and variations of it, to the reference engine if the scene is small or `force_reference` is set.
/// A larger scene is held to a single tile on one thread.
pub fn verify(
    name: &str,
    start: &State,
    options: Options,
    steps: Option<u64>,
    force_reference: bool,
    watcher: &dyn Watcher,
) -> MeasureResult<Verification> {
    let balls = start.balls_within(steps.unwrap_or(USUAL_STEPS) as f64 * start.settings().dt);
    let is_small = balls * (balls + start.obstacles.len()) <= MAX_REFERENCE_PAIRS;
    let one_tile = Options { threads: Some(1), tile_balls: Some(balls.max(1)), ..Options::default() };
    let standard = if is_small || force_reference {
        Options { engine: Engine::Reference, ..Options::default() }
    } else {
        one_tile
    };
    let radii = start.balls().iter().map(|ball| ball.radius).chain(start.emitters().iter().map(|own| own.radius[1]));
    let diameter = 2.0 * radii.clone().sum::<f64>() / radii.count() as f64;
    let tiles = |count: usize| Some((balls / count).max(1));
    let variations = [
        Options { threads: Some(2), cell_size: Some(diameter), tile_balls: tiles(5), ..options },
        Options {
            threads: Some(3),
            cell_size: Some(9.0 * diameter),
            simd: false,
            tile_balls: tiles(12),
            windows: Some(2),
            ..options
        },
    ];
    // A vast world may refuse a cell size. The automatic one then takes its place.
    let accepted = |variant: Options| {
        if variant.check_for(start).is_ok() { variant } else { Options { cell_size: None, ..variant } }
    };
    let variants: Vec<Options> = [options].into_iter().chain(variations.map(accepted)).collect();

    let world_count = 1 + variants.len() as u64;
    watcher.begin(name, steps.unwrap_or(USUAL_STEPS).saturating_mul(world_count));
    let mut expected = World::new(start, standard)?;
    let mut worlds = variants.iter().map(|&variant| World::new(start, variant)).collect::<Result<Vec<_>, _>>()?;
    let is_restless = start.is_restless();
    let (mut mismatch, mut steps_taken, mut standard_steps, mut tests) = (None, 0, 0, 0.0);
    let (start_energy, tests_per_pair) = (start.energy(), 1.0 + start.obstacles.len() as f64 / balls as f64);
    while mismatch.is_none()
        && steps.map_or_else(
            || should_go_on(&expected, steps_taken, start_energy, is_restless),
            |steps| steps_taken < steps,
        )
    {
        if steps.is_none() && steps_taken > 0 && u64::is_multiple_of(steps_taken, USUAL_STEPS) {
            watcher.begin(&format!("{name}: from step {steps_taken} on"), USUAL_STEPS * world_count);
        }
        let is_too_dear =
            steps.is_none() && !force_reference && steps_taken >= USUAL_STEPS && tests > MOST_REFERENCE_TESTS;
        if is_too_dear && *expected.options() != one_tile {
            expected.set_options(one_tile)?;
        }
        let expected_counts = watched_step(&mut expected, watcher, World::step_unless)?;
        tests += expected.profile().exact_tests as f64 * tests_per_pair;
        steps_taken += 1;
        standard_steps += u64::from(*expected.options() == standard);
        for world in &mut worlds {
            let counts = watched_step(world, watcher, World::step_unless).map_err(|error| match error {
                MeasureError::Wedge { .. } => {
                    MeasureError::Check(format!("{name}: only {} fails at {error}", describe(world.options())))
                }
                other => other,
            })?;
            mismatch = mismatch.or_else(|| difference((&expected, expected_counts), (world, counts)));
        }
    }
    Ok(Verification {
        scene: name.into(),
        balls: expected.ball_count(),
        steps: steps_taken,
        standard: describe(&standard),
        standard_steps,
        variants: variants.iter().map(describe).collect(),
        checksum: expected.checksum().to_string(),
        mismatch,
    })
}

/// Whether a world that has taken `steps` has still to show what its losses do.
fn should_go_on(world: &World, steps: u64, start_energy: f64, is_restless: bool) -> bool {
    let (settings, seconds) = (world.settings(), steps as f64 * world.settings().dt);
    if steps < USUAL_STEPS {
        true
    } else if is_restless {
        // It will neither cool nor sleep, and its balls may take a while to reach what moves, heats or drains them.
        steps < RESTLESS_STEPS
    } else if !world.is_lossy() || steps >= MOST_STEPS || seconds >= MOST_SECONDS {
        false
    } else if world.is_settling() {
        // A few balls may slide for ever.
        100 * world.asleep_count() < 99 * world.ball_count()
    } else if settings.gravity == Vec2::ZERO {
        world.state().energy() > 0.1 * start_energy
    } else {
        seconds < 1.5 * settings.fall_time()
    }
}

fn difference(
    (expected, expected_counts): (&World, CollisionCounts),
    (found, found_counts): (&World, CollisionCounts),
) -> Option<Mismatch> {
    if (expected.checksum(), expected_counts) == (found.checksum(), found_counts) {
        return None;
    }
    let numbers = |ball: &Ball| [ball.position.x, ball.position.y, ball.velocity.x, ball.velocity.y];
    let mut balls =
        expected.balls().zip(found.balls()).map(|((id, wanted), (_, got))| (id, numbers(wanted), numbers(got)));
    let first = balls.find(|(_, wanted, got)| wanted.map(f64::to_bits) != got.map(f64::to_bits));
    let counts = |all @ CollisionCounts { ball, rect, segment, wall, guarded, squeezed, pinned, .. }| {
        [ball, rect, wall, guarded, squeezed, segment, pinned, all.emitted, all.absorbed, all.blocked, all.stalls]
    };
    Some(Mismatch {
        variant: describe(found.options()),
        step: expected.steps(),
        ball: first.and_then(|(id, ..)| expected.serial(id)),
        expected: first.map(|(_, wanted, _)| wanted),
        found: first.map(|(.., got)| got),
        expected_counts: counts(expected_counts),
        found_counts: counts(found_counts),
    })
}

fn describe(options: &Options) -> String {
    flags_of(options).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_that_differs_is_a_mismatch_even_if_no_ball_does() {
        let world =
            World::new(&crate::Scene::built_in("cradle").unwrap().build().unwrap(), Options::default()).unwrap();
        let (none, one) = (CollisionCounts::default(), CollisionCounts { squeezed: 1, ..CollisionCounts::default() });
        assert!(difference((&world, one), (&world, one)).is_none());
        let mismatch = difference((&world, one), (&world, none)).unwrap();
        assert_eq!(mismatch.ball, None);
        assert_eq!((mismatch.expected_counts, mismatch.found_counts), ([0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0], [0; 11]));
    }
}

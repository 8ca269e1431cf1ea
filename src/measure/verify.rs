//! Steps one start in several ways side by side, and finds the first ball or count that differs.

use serde::Serialize;

use super::other_program::flags_of;
use super::{MeasureError, MeasureResult, Watcher, watched_step};
use crate::engine::{Engine, Options, World};
use crate::model::{Ball, State};
use crate::physics::CollisionCounts;

/// The reference engine takes up to about a tenth of a second for a step of this size.
const MAX_REFERENCE_PAIRS: usize = 2500 * 2500;

pub const COUNT_NAMES: &str = "ball, rect, wall, guarded, squeezed, segment, pinned";

#[derive(Clone, Debug, Serialize)]
pub struct Verification {
    pub scene: String,
    pub balls: usize,
    pub steps: u64,
    /// The way of stepping that the others are held to.
    pub standard: String,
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
    pub ball: Option<usize>,
    pub expected: Option<[f64; 4]>,
    pub found: Option<[f64; 4]>,
    /// The step's counts, which [`COUNT_NAMES`] names.
    pub expected_counts: [u64; 7],
    pub found_counts: [u64; 7],
}

/// Holds `options`, and variations of it, to the reference engine if the scene is small or `force_reference` is set.
/// A larger scene is held to a single tile on one thread.
pub fn verify(
    name: &str,
    start: &State,
    options: Options,
    steps: u64,
    force_reference: bool,
    watcher: &dyn Watcher,
) -> MeasureResult<Verification> {
    let balls = start.balls().len();
    let is_small = balls * (balls + start.obstacles.len()) <= MAX_REFERENCE_PAIRS;
    let standard = if is_small || force_reference {
        Options { engine: Engine::Reference, ..Options::default() }
    } else {
        Options { threads: Some(1), tile_balls: Some(balls), ..Options::default() }
    };
    let diameter = start.balls().iter().map(|ball| 2.0 * ball.radius).sum::<f64>() / balls as f64;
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

    watcher.begin(name, steps.saturating_mul(1 + variants.len() as u64));
    let mut expected = World::new(start, standard)?;
    let mut worlds = variants.iter().map(|&variant| World::new(start, variant)).collect::<Result<Vec<_>, _>>()?;
    let (mut mismatch, mut steps_taken) = (None, 0);
    while steps_taken < steps && mismatch.is_none() {
        let expected_counts = watched_step(&mut expected, watcher, World::step_unless)?;
        steps_taken += 1;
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
        balls,
        steps: steps_taken,
        standard: describe(&standard),
        variants: variants.iter().map(describe).collect(),
        checksum: expected.checksum().to_string(),
        mismatch,
    })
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
    let counts = |CollisionCounts { ball, rect, segment, wall, guarded, squeezed, pinned, .. }| {
        [ball, rect, wall, guarded, squeezed, segment, pinned]
    };
    Some(Mismatch {
        variant: describe(found.options()),
        step: expected.steps(),
        ball: first.map(|(id, ..)| id),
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
        assert_eq!((mismatch.expected_counts, mismatch.found_counts), ([0, 0, 0, 0, 1, 0, 0], [0; 7]));
    }
}

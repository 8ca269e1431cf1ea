//! Runs a copy of a world ahead, to learn what its pictures must know from the start. The real run repeats its bits.

use crate::cli::failure::Failure;
use crate::engine::World;
use crate::measure::{MeasureError, Watcher, watched_step};
use crate::model::ColorBy;
use crate::render::{ColorScale, Paint, Pattern};

/// The search for a scale ends after this many steps, or this much work: a ball counts 1 in each step, and a collision 6.
/// That is a few seconds, and by counting and not timing, the same command always finds the same scale.
const MOST_STEPS: u64 = 20_000;
const MOST_WORK: u64 = 300_000_000;
/// The scale is measured at about this many steps.
const SCALES: u64 = 24;

/// Gives each ball the colour of `pattern` where it will be after `steps`.
pub fn paint(world: &World, steps: u64, pattern: &Pattern, watcher: &dyn Watcher) -> Result<Paint, Failure> {
    let mut copy = world.clone();
    watcher.begin("finding where the balls end", steps);
    for _ in 0..steps {
        if copy.is_at_rest() {
            break;
        }
        watched_step(&mut copy, watcher, World::step_unless)?;
    }
    Ok(pattern.paint(&copy.world_view()))
}

/// One scale for the next `steps`.
pub fn scale(world: &World, steps: u64, color_by: ColorBy, watcher: &dyn Watcher) -> Result<ColorScale, Failure> {
    let (mut copy, steps, mut work) = (world.clone(), steps.min(MOST_STEPS), 0);
    let steps = steps.min(MOST_WORK / world.ball_count().max(1) as u64);
    let scale_of = |world: &World| ColorScale::for_coloring(&world.world_view(), color_by);
    let mut scales = vec![scale_of(&copy)];
    watcher.begin("finding the colour scale", steps);
    for step in 1..=steps {
        work += match watched_step(&mut copy, watcher, World::step_unless) {
            Ok(counts) => copy.ball_count() as u64 + 6 * counts.total(),
            // The movie will go as far as that too, and then report it.
            Err(MeasureError::Wedge { .. }) => break,
            Err(error) => return Err(error.into()),
        };
        if step.is_multiple_of(steps.div_ceil(SCALES)) || work > MOST_WORK {
            scales.push(scale_of(&copy));
        }
        if work > MOST_WORK {
            break;
        }
    }
    Ok(ColorScale::suiting(&scales))
}

//! Takes the last kick of gravity from the balls that lie on a surface, so that they report no velocity into it.

use rustc_hash::FxHashMap;

use crate::engine::step::{Outcome, StepContext};
use crate::engine::store::{Block, Extent, Store};
use crate::engine::threads::Threads;
use crate::geometry::Vec2;
use crate::model::Party;
use crate::physics::Rules;

/// The outcome's log must be in order.
pub(crate) fn hold_landed(store: &mut Store, context: &StepContext, threads: &Threads, outcome: &mut Outcome) {
    if outcome.counts.landed == 0 {
        return;
    }
    let held = threads.map(store.blocks_mut(), |block| hold_in(block, context));
    if outcome.log.is_empty() {
        return;
    }
    // The surface bore that momentum too, so it joins the impulse of the ball's last collision there.
    let mut momenta: FxHashMap<usize, Vec2> = held.into_iter().flatten().collect();
    for collision in outcome.log.iter_mut().rev().filter(|collision| !matches!(collision.other, Party::Ball(_))) {
        if let Some(momentum) = momenta.get_mut(&collision.ball) {
            let impulse = (-momentum.dot(collision.normal)).max(0.0);
            (collision.impulse, *momentum) = (collision.impulse + impulse, *momentum + collision.normal * impulse);
        }
    }
}

/// Returns the id of each ball that it held, and the momentum that it took.
fn hold_in(block: &mut Block, context: &StepContext) -> Vec<(usize, Vec2)> {
    let (walls, obstacles, seams) = (context.settings.walls(), context.obstacles.bounds(), &context.rules.seams);
    let is_near_surfaces = |extent: &Extent| {
        let area = extent.centers.grown(1.01 * extent.radius);
        !walls.surrounds(&area) || seams.overlap(&area, &obstacles)
    };
    let mut changed = Vec::new();
    block.for_each_chunk(is_near_surfaces, |places| {
        for place in places.filter(|&place| block.columns().tags[place].recent_hits > 0) {
            let mut stored = block.get(place);
            let (old, most_gap) = (stored.ball.velocity, Rules::lying_gap(stored.ball.position, stored.ball.radius));
            context.for_each_surface_near(stored.disc(), most_gap, |near| {
                if near.gap <= most_gap && context.can_support(&near) {
                    let relative = stored.ball.velocity - context.velocity_of(&near);
                    stored.ball.velocity -= context.rules.kick_held_by(near.normal, relative);
                }
            });
            if stored.ball.velocity != old {
                changed.push((place, stored, (old - stored.ball.velocity) * stored.ball.mass));
            }
        }
    });
    changed.iter().for_each(|&(place, stored, _)| block.set(place, stored));
    changed.into_iter().map(|(_, stored, momentum)| (stored.id as usize, momentum)).collect()
}

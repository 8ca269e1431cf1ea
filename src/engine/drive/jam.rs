//! Tells a jam from a heavy load. Many collisions show either, but only a jam has something on its far side.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::step::{CancelCheck, NearSurface, StepContext, StepError};
use crate::engine::store::Store;
use crate::geometry::{Circle, Vec2};
use crate::model::{Ball, DiscIndex};

/// A gap of up to this many radii is no room.
const TIGHT_GAP: f64 = 0.05;
/// A surface stands in the way if it faces the push by more than this share, which rounding cannot give.
const LEAST_FACING: f64 = 1e-9;

/// How many balls a `group` of obstacles would press together as it moves at `velocity` for a substep, or 0 if they can
/// give way. They cannot if a row of them leads from its front to a surface in its way, with less room along it than it needs.
pub(super) fn size(
    group: usize,
    velocity: Vec2,
    store: &Store,
    context: &StepContext,
    is_cancelled: CancelCheck,
) -> Result<usize, StepError> {
    let (obstacles, seams) = (&context.obstacles, context.rules.seams);
    let others = obstacles.velocities().iter().enumerate().filter(|&(other, _)| other != group);
    let needed = (velocity.length() + others.map(|(_, own)| own.length()).fold(0.0, f64::max)) * context.rules.dt;
    let members = obstacles.all().indices_of(&obstacles.all().groups[group]);
    let is_member = |surface: &NearSurface| surface.obstacle.is_some_and(|index| members.contains(&index));
    let room_in = |gap: f64, radius: f64| (gap - TIGHT_GAP * radius).max(0.0);
    // The least room between a ball and a surface that is wanted, if that is within `most`.
    let room_to = |ball: &Ball, most: f64, is_wanted: &dyn Fn(&NearSurface) -> bool| {
        let (disc, mut least) = (Circle::new(ball.position, ball.radius), f64::INFINITY);
        context.for_each_surface_near(disc, most + TIGHT_GAP * ball.radius, |surface| {
            if is_wanted(&surface) {
                least = least.min(room_in(surface.gap, ball.radius));
            }
        });
        Some(least).filter(|&least| least <= most)
    };
    let is_pushing = |surface: &NearSurface| is_member(surface) && surface.normal.dot(velocity) > 0.0;
    let is_in_the_way = |surface: &NearSurface| {
        !is_member(surface)
            && surface.normal.dot(velocity - context.velocity_of(surface)) < -LEAST_FACING * velocity.length()
    };

    let balls: Vec<Ball> = store.iter().map(|stored| stored.ball).collect();
    let (index, mut rooms) = (DiscIndex::of(&balls).across(seams), vec![f64::INFINITY; balls.len()]);
    // A room is never negative, so its bits sort as it does.
    let (mut queue, mut is_jam) = (BinaryHeap::new(), false);
    for (place, ball) in balls.iter().enumerate() {
        if let Some(room) = room_to(ball, needed, &is_pushing) {
            rooms[place] = room;
            queue.push(Reverse((room.to_bits(), place)));
        }
    }
    while let Some(Reverse((bits, place))) = queue.pop() {
        StepError::if_cancelled(is_cancelled)?;
        let (ball, room) = (&balls[place], f64::from_bits(bits));
        if room > rooms[place] {
            continue;
        }
        is_jam = is_jam || room_to(ball, needed - room, &is_in_the_way).is_some();
        // Balls that are further apart than this are not yet a row.
        let widest = (needed - room).min(2.0 * ball.radius) + TIGHT_GAP * ball.radius;
        index.for_each_near(&Ball::new(ball.position, ball.radius + 1.001 * widest), |other| {
            let gap =
                seams.shortest(balls[other].position - ball.position).length() - (ball.radius + balls[other].radius);
            let total = room + room_in(gap, ball.radius);
            if gap <= widest && total <= needed && total < rooms[other] {
                rooms[other] = total;
                queue.push(Reverse((total.to_bits(), other)));
            }
        });
    }
    Ok(if is_jam { rooms.iter().filter(|room| room.is_finite()).count() } else { 0 })
}

//! Overlap: depth over the sum of the two radii, a surface having radius 0. It is negative for things that are apart.

use super::{Ball, ObstacleIndex, Party, StateError, limits};
use crate::geometry::{Feature, Rect, Seams};

/// An overlap written as exactly the limit may be computed as a hair more.
pub const ALLOWED_AT_START: f64 = limits::START_OVERLAP * (1.0 + 1e-6);

pub fn of_balls(a: &Ball, b: &Ball, seams: &Seams) -> f64 {
    let reach = a.radius + b.radius;
    (reach - seams.shortest(a.position - b.position).length()) / reach
}

/// With a surface at `distance` from the ball's centre. Above 1, the centre is past the surface.
pub fn at_distance(ball: &Ball, distance: f64) -> f64 {
    (ball.radius - distance) / ball.radius
}

/// Reports the walls that `ball` overlaps.
pub fn for_each_with_walls(ball: &Ball, walls: &Rect, mut report: impl FnMut(Party, f64)) {
    for (side, distance) in Feature::SIDES.into_iter().zip(walls.distances_inside(ball.position)) {
        if distance < ball.radius {
            report(Party::Wall(side), at_distance(ball, distance));
        }
    }
}

/// Reports the walls and obstacles that `ball` overlaps.
pub fn for_each_with_surfaces(
    ball: &Ball,
    walls: &Rect,
    obstacles: &ObstacleIndex,
    mut report: impl FnMut(Party, f64),
) {
    for_each_with_walls(ball, walls, &mut report);
    obstacles.for_each_near(&Rect::around(ball.position, ball.radius), |index, obstacle| {
        let distance = obstacle.signed_distance(ball.position);
        if distance < ball.radius {
            report(obstacles.all().party(index), at_distance(ball, distance));
        }
    });
}

/// Refuses the deepest of the overlaps that `find` reports for one ball, if it is too deep for a start.
pub fn refuse_deepest(ball: usize, find: impl FnOnce(&mut dyn FnMut(Party, f64))) -> Result<(), StateError> {
    let mut deepest = None;
    find(&mut |other, overlap| {
        if overlap > deepest.map_or(ALLOWED_AT_START, |(_, deepest)| deepest) {
            deepest = Some((other, overlap));
        }
    });
    deepest.map_or(Ok(()), |(other, overlap)| Err(StateError::Overlap { ball, other, overlap }))
}

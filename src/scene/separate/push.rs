//! Pushes overlapping balls apart. Every bit of the result is part of a scene's checksum.

use crate::geometry::{Feature, Obstacle, Rect, Seams, Vec2};
use crate::model::{Ball, DiscIndex, ObstacleIndex};

/// Pairs this much further apart than touching are listed, so that the list serves several sweeps.
const SKIN: f64 = 1.15;
const SWEEPS_PER_LIST: usize = 8;
/// Each push leaves this share of the reach clear, so that the sweeps end rather than only converge.
const GAP: f64 = 2e-3;
/// The first lists move balls no further than needed. Later ones overshoot, which frees a crowd far sooner.
const GENTLE_LISTS: usize = 2;
const OVERSHOOT: f64 = 1.8;
/// The balls are jammed once this many lists have not cut the total overlap by a tenth.
const MOST_LISTS_WITHOUT_PROGRESS: usize = 60;

/// Pushing has stopped making progress.
pub(super) struct Jammed;

/// Moves balls until none overlaps. `region` gives the rect that a ball's disc must stay in, or `None` if it is fixed.
pub(super) fn push_apart(
    balls: &mut [Ball],
    region: impl Fn(usize) -> Option<Rect>,
    obstacles: &ObstacleIndex,
) -> Result<(), Jammed> {
    let seams = obstacles.seams();
    let is_free: Vec<bool> = (0..balls.len()).map(|id| region(id).is_some()).collect();
    let (mut least_overlap, mut lists_since_progress) = (f64::INFINITY, 0);
    for list in 0.. {
        let pairs = near_pairs(balls, &is_free, seams)?;
        let strength = if list < GENTLE_LISTS { 1.0 } else { OVERSHOOT };
        let mut sweep = || {
            let between_balls: f64 = pairs.iter().map(|&pair| push_pair(balls, pair, &is_free, strength, seams)).sum();
            let confined = balls.iter_mut().enumerate().filter_map(|(id, ball)| Some((ball, region(id)?)));
            between_balls
                + confined.map(|(ball, region)| push_off_surfaces(ball, &seams.opened(&region), obstacles)).sum::<f64>()
        };
        // Only a fresh list can prove that nothing overlaps.
        let overlap = sweep();
        if overlap == 0.0 {
            break;
        }
        let _ = (1..SWEEPS_PER_LIST).any(|_| sweep() == 0.0);
        lists_since_progress += 1;
        if overlap < 0.9 * least_overlap {
            (least_overlap, lists_since_progress) = (overlap, 0);
        } else if lists_since_progress > MOST_LISTS_WITHOUT_PROGRESS {
            return Err(Jammed);
        }
    }
    Ok(())
}

fn near_pairs(balls: &[Ball], is_free: &[bool], seams: &Seams) -> Result<Vec<[u32; 2]>, Jammed> {
    let grown: Vec<Ball> = balls.iter().map(|ball| Ball::new(ball.position, ball.radius * SKIN)).collect();
    let index = DiscIndex::of(&grown).across(*seams);
    let mut pairs = Vec::new();
    for (id, ball) in grown.iter().enumerate() {
        index.for_each_no_smaller_near(ball, |other| {
            let is_near =
                seams.shortest(grown[other].position - ball.position).length() < grown[other].radius + ball.radius;
            if is_near && (grown[other].radius, other) > (ball.radius, id) && (is_free[id] || is_free[other]) {
                pairs.push([id as u32, other as u32]);
            }
        });
        // A heap of balls on one spot would take quadratic time and memory.
        if pairs.len() > 32 * balls.len() + 1_000_000 {
            return Err(Jammed);
        }
    }
    Ok(pairs)
}

/// Returns the overlap that it found.
fn push_pair(balls: &mut [Ball], pair: [u32; 2], is_free: &[bool], strength: f64, seams: &Seams) -> f64 {
    let [a, b] = pair.map(|id| id as usize);
    let (offset, reach) = (seams.shortest(balls[b].position - balls[a].position), balls[a].radius + balls[b].radius);
    if offset.dot(offset) >= reach * reach {
        return 0.0;
    }
    let distance = offset.length();
    // Balls on one spot part in a direction that varies, so that a heap does not become a line.
    let direction =
        if distance > 0.0 { offset * (1.0 / distance) } else { Vec2::new(libm::cos(b as f64), libm::sin(b as f64)) };
    let push = direction * (strength * (reach - distance) + GAP * 2.0 * balls[a].radius.min(balls[b].radius));
    // The smaller ball gives way more.
    let readiness = |id: usize| if is_free[id] { 1.0 / balls[id].radius } else { 0.0 };
    let share = readiness(a) / (readiness(a) + readiness(b));
    balls[a].position -= push * share;
    balls[b].position += push * (1.0 - share);
    (1.0 - distance / reach).max(f64::MIN_POSITIVE)
}

/// Returns the overlap that it found.
fn push_off_surfaces(ball: &mut Ball, region: &Rect, obstacles: &ObstacleIndex) -> f64 {
    let (start, mut has_overlapped, mut is_trapped) = (ball.position, false, false);
    obstacles.for_each_near(&Rect::around(start, ball.radius), |_, obstacle| {
        if obstacle.signed_distance(ball.position) < ball.radius {
            let exit = way_off(&obstacle, ball.position, ball.radius * (1.0 + GAP), region);
            (has_overlapped, is_trapped) = (true, is_trapped | exit.is_none());
            ball.position = exit.unwrap_or(ball.position);
        }
    });
    let after_obstacles = ball.position;
    ball.position = region.grown(-ball.radius).nearest_point(after_obstacles);
    let pushed = (after_obstacles - start).length() + (ball.position - after_obstacles).length();
    ball.position = obstacles.seams().wrap(ball.position).0;
    // Obstacles on opposite sides can push a ball back to the very place where it began.
    let least = if has_overlapped { f64::MIN_POSITIVE } else { 0.0 };
    (pushed / ball.radius + f64::from(u8::from(is_trapped))).max(least)
}

/// The place that is `clear` of an obstacle and nearest to `center`. From inside, only a way into `region` will do.
fn way_off(obstacle: &Obstacle, center: Vec2, clear: f64, region: &Rect) -> Option<Vec2> {
    let (normal, distance) = obstacle.way_out(center);
    match obstacle {
        Obstacle::Rect(rect) if distance > 0.0 => {
            Some(center + (center - rect.nearest_point(center)) * (clear / distance - 1.0))
        }
        Obstacle::Rect(rect) => {
            let sides = Feature::SIDES.into_iter().zip(rect.distances_inside(center));
            let exits = sides.map(|(side, depth)| (depth, center + rect.normal(side, center) * (depth + clear)));
            exits.filter(|&(_, exit)| region.contains(exit)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, exit)| exit)
        }
        Obstacle::Segment(_) => {
            Some(center + normal * (clear - distance)).filter(|&exit| distance > 0.0 || region.contains(exit))
        }
    }
}

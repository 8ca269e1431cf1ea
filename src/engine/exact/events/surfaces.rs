//! Exact predictions against walls and obstacles.

use crate::engine::exact::window::{Interval, Job};
use crate::geometry::Rect;
use crate::physics::{Body, Event};

/// Stands for all four walls, where an obstacle has its index.
pub(crate) const WALLS: u32 = u32::MAX;

/// When `body` meets one `surface`, if that is before `end`.
#[inline(always)]
pub(crate) fn meeting_with(surface: u32, body: &Body, end: f64, job: &Job) -> Option<Event> {
    let event = match surface {
        WALLS => job.arena.rules.predict_walls(body),
        index => job.arena.rules.predict_obstacle(body, index, job.arena.obstacles.all()),
    };
    event.filter(|event| event.time() < end)
}

/// When `body` first meets any surface `within` a stretch of time.
#[inline(always)]
pub(crate) fn first_meeting(body: &Body, within: Interval, job: &Job) -> Option<Event> {
    let path = Rect::spanning(body.position_at(within.start), body.position_at(within.end));
    let (swept, rules) = (path.grown(body.radius + job.position_slack() + job.blur(body)), &job.arena.rules);
    let mut first = if rules.walls.surrounds(&swept) { None } else { rules.predict_walls(body) };
    job.arena.obstacles.for_each_index(&swept, |index| {
        first = first.into_iter().chain(rules.predict_obstacle(body, index, job.arena.obstacles.all())).min();
    });
    first.filter(|event| event.time() < within.end)
}

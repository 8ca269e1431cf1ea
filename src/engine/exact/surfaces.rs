//! Exact predictions against walls and rects, as events for a tile's queue. Those after the window are left out.

use super::queue::Pending;
use super::tile::Job;
use crate::geometry::Rect;
use crate::physics::{Body, Event};

/// Stands for all four walls, where a rect has its index.
pub(super) const WALLS: u32 = u32::MAX;

/// When the body at `index` meets one `surface`.
#[inline(always)]
pub(super) fn meeting_with(surface: u32, body: &Body, index: u32, job: &Job) -> Option<Pending> {
    let event = match surface {
        WALLS => job.arena.rules.predict_walls(body),
        rect => job.arena.rules.predict_rect(body, rect, &job.arena.rects[rect as usize]),
    };
    in_window(event?, body, index, job)
}

/// When the body at `index` first meets any surface after `now`.
#[inline(never)]
pub(super) fn first_meeting(body: &Body, index: u32, now: f64, job: &Job) -> Option<Pending> {
    let path = Rect::spanning(body.position_at(now), body.position_at(job.window.end));
    let (swept, rules) = (path.grown(body.radius + job.position_slack + job.blur(body)), &job.arena.rules);
    let mut first = if rules.walls.surrounds(&swept) { None } else { rules.predict_walls(body) };
    job.arena.rect_grid.for_each_touching(&swept, |index, rect| {
        first = first.into_iter().chain(rules.predict_rect(body, index, rect)).min();
    });
    in_window(first?, body, index, job)
}

#[inline(always)]
fn in_window(event: Event, body: &Body, index: u32, job: &Job) -> Option<Pending> {
    (event.time() < job.window.end).then(|| Pending::new(event, [index; 2], [body; 2]))
}

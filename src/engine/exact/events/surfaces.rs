//! Exact predictions against walls, seams and obstacles.

use crate::engine::exact::window::{Interval, WindowJob};
use crate::geometry::{Image, Rect};
use crate::physics::{Body, Event};

/// Stands for all four edges of the world, where an obstacle has its index.
pub(crate) const EDGES: u32 = u32::MAX;

/// When `body` meets one `surface`, if that is `within` a stretch of time.
#[inline(always)]
pub(crate) fn collision_with(surface: u32, body: &Body, within: Interval, job: &WindowJob) -> Option<Event> {
    let (rules, obstacles) = (&job.context.rules, &*job.context.obstacles);
    let event = match surface {
        EDGES => rules.predict_edges(body),
        index if rules.seams.exist() && !job.interior.surrounds(&swept_box(body, within, job)) => {
            rules.seams.images().filter_map(|image| rules.predict_obstacle(body, index, image, obstacles)).min()
        }
        index => rules.predict_obstacle(body, index, Image::HOME, obstacles),
    };
    event.filter(|event| event.time() < within.end)
}

/// When `body` first meets any surface `within` a stretch of time.
#[inline(always)]
pub(crate) fn first_collision(body: &Body, within: Interval, job: &WindowJob) -> Option<Event> {
    let swept = swept_box(body, within, job);
    let mut first = if job.interior.surrounds(&swept) { None } else { first_at_edges(body, &swept, job) };
    predict_obstacles(body, &swept, Image::HOME, job, &mut first);
    first.filter(|event| event.time() < within.end)
}

/// The first meeting with an edge of the world, or with an obstacle by way of a seam.
#[inline(never)]
fn first_at_edges(body: &Body, swept: &Rect, job: &WindowJob) -> Option<Event> {
    let (seams, mut first) = (&job.context.rules.seams, job.context.rules.predict_edges(body));
    if seams.exist() && !job.context.obstacles.all().is_empty() {
        for image in seams.images().skip(1) {
            predict_obstacles(body, &swept.moved(seams.shift_to(image)), image, job, &mut first);
        }
    }
    first
}

#[inline(always)]
fn predict_obstacles(body: &Body, swept: &Rect, image: Image, job: &WindowJob, first: &mut Option<Event>) {
    let obstacles = &job.context.obstacles;
    obstacles.for_each_index(swept, |index| {
        if let Some(event) = job.context.rules.predict_obstacle(body, index, image, obstacles)
            && first.is_none_or(|first| event < first)
        {
            *first = Some(event);
        }
    });
}

#[inline(always)]
fn swept_box(body: &Body, within: Interval, job: &WindowJob) -> Rect {
    let path = Rect::spanning(body.position_at(within.start), body.position_at(within.end));
    path.grown(body.radius + job.position_slack() + job.blur(body))
}

//! How far past its region a tile must look.

use crate::engine::exact::window::WindowJob;
use crate::engine::store::Extent;
use crate::geometry::Rect;

/// A ball is wide if it reaches this many times as far as a typical one.
const WIDE_REACH: f64 = 3.0;

/// `region`, grown to hold all that the wide balls within `near` of it can reach. Such a ball must be right here too,
/// so it needs a halo of its own around it.
pub(crate) fn with_wide_neighbours(region: Rect, near: f64, job: &WindowJob) -> Rect {
    let (near, duration, mut core) = (region.grown(near), job.window.duration(), region);
    let seams = &job.context.rules.seams;
    let is_wide_and_near = |centers: &Rect, reach: f64| {
        reach > WIDE_REACH * job.reach
            && seams.overlap(&centers.grown(reach), &near)
            && !region.surrounds(&centers.grown(reach))
    };
    for block in job.source.blocks() {
        let is_suspect = |extent: &Extent| is_wide_and_near(&extent.centers, extent.reach(duration));
        block.for_each_chunk(is_suspect, |places| {
            for body in places.map(|place| block.columns().body(place, job.context.rules.half_kick())) {
                let center = Rect::around(body.position_at(job.window.start), 0.0);
                let reach = body.radius + body.velocity.max_abs() * duration;
                if is_wide_and_near(&center, reach) {
                    core = core.union(&center.moved(seams.shortening(center.center() - region.center())).grown(reach));
                }
            }
        });
    }
    core
}

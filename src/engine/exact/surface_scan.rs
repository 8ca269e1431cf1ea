//! Finds each ball's first events against walls, seams and obstacles, at the start of a span.

use fearless_simd::prelude::*;

use super::broad::grid::Grid;
use super::broad::scan::Scan;
use super::broad::survivors::Survivors;
use super::events::batch::SpanState;
use super::events::queue::Pending;
use super::events::surfaces::{self, EDGES};
use super::index::Slot;
use super::local_balls::LocalBalls;
use super::window::WindowJob;
use crate::geometry::{Obstacle, ObstacleKind, Rect};
use crate::physics::{Body, Event};

/// A slope is cut into boxes that reach about this far past it, in multiples of how far a ball reaches.
const SLOP_PER_REACH: f64 = 2.0;
/// A ball's search for surfaces costs as much as this many searches of small boxes for balls.
const BOXES_PER_BALL: usize = 2;
/// In those searches, what each further row of balls costs.
const COST_PER_ROW: f64 = 0.1;

#[derive(Debug, Default)]
pub(super) struct SurfaceScan {
    /// Boxes around the surfaces within reach, each with its edges in the grid's frame.
    boxes: Vec<(u32, [f32; 4])>,
    /// Whether an obstacle may have several of them.
    has_repeats: bool,
    /// Each surface, with each ball that may meet it.
    near: Vec<(u32, Slot)>,
}

impl SurfaceScan {
    #[inline(always)]
    pub fn queue_events<S: Simd>(
        &mut self,
        simd: S,
        scan: &mut Scan,
        survivors: &mut Survivors,
        state: &mut SpanState,
    ) {
        let SpanState { job, span, local, grid, queue, outcome, .. } = state;
        let has_few_surfaces = self.list_boxes(job, grid, local);
        if has_few_surfaces {
            scan.find_balls_near(simd, grid, &self.boxes, survivors, &mut self.near);
            self.drop_far_from_slopes(job, grid);
        }
        let mut enqueue = |slot: Slot, predict: &dyn Fn(&Body) -> Option<Event>| {
            let (body, _) = local.current(grid.entry_in_slot[..][slot]);
            if let Some(event) = predict(&body) {
                queue.push(Pending::new(event, [grid.activate_slot(slot, local); 2], [&body; 2]));
                outcome.profile.hits += 1;
            }
        };
        if !has_few_surfaces {
            let slots = (0..grid.entry_in_slot.len() as u32).map(Slot);
            return slots.for_each(|slot| enqueue(slot, &|body| surfaces::first_collision(body, *span, job)));
        }
        if self.has_repeats {
            self.near.sort_unstable();
            self.near.dedup();
        }
        for (surface, slot) in self.near.drain(..) {
            enqueue(slot, &|body| surfaces::collision_with(surface, body, *span, job));
        }
    }

    /// Most balls in a slope's box are not near the slope. Across a seam a ball may be near another image of it.
    #[inline(always)]
    fn drop_far_from_slopes(&mut self, job: &WindowJob, grid: &Grid) {
        let obstacles = &job.context.obstacles;
        if obstacles.all().count(ObstacleKind::Segment) > 0 && !job.context.rules.seams.exist() {
            self.near.retain(|&(surface, Slot(slot))| match (surface != EDGES).then(|| obstacles.hull_of(surface)) {
                Some(Obstacle::Segment(slope)) => {
                    !grid.frame.stays_clear(grid.tracks.arrays().get(slot as usize), &slope)
                }
                _ => true,
            });
        }
    }

    /// Lists the surfaces within the balls' reach. Returns false if they are so many or so long that it is cheaper for
    /// each ball to look for them.
    fn list_boxes(&mut self, job: &WindowJob, grid: &Grid, local: &LocalBalls) -> bool {
        // A ball is binned within its level's reach of where it begins, and its disc stays within that again.
        let reach = 2.0 * grid.levels().iter().map(|level| grid.reach_of(level)).fold(0.0, f64::max);
        let (around_balls, rules, obstacles) = (local.bounds.grown(reach), &job.context.rules, &job.context.obstacles);
        let (world, far) = (rules.bounds, Rect::EVERYWHERE);
        // Beyond a seam lies the world again, so of that only the line is left.
        let beyond_edges = [
            Rect { right: world.left, ..far },
            Rect { left: world.right, ..far },
            Rect { bottom: world.top, ..far },
            Rect { top: world.bottom, ..far },
        ]
        .map(|beyond| rules.seams.confined(&beyond));
        if rules.seams.are_spanned_by(around_balls.size() * 0.5) {
            return false;
        }
        self.boxes.clear();
        self.has_repeats = rules.seams.exist();
        // A box costs a search, and a little more for each row of balls that it crosses.
        let (budget, mut cost) = (BOXES_PER_BALL * local.len(), 0.0);
        let cost_per_height = COST_PER_ROW * (local.len() as f64 / around_balls.area()).sqrt();
        for shift in rules.seams.shifts_onto(&around_balls, &obstacles.extent()) {
            let area = around_balls.moved(shift);
            if !obstacles.can_search_within(&area, budget) {
                return false;
            }
            let edges_of = |bounds: &Rect| grid.frame.edges(&bounds.moved(-shift));
            self.boxes
                .extend(beyond_edges.iter().filter(|edge| edge.overlaps(&area)).map(|edge| (EDGES, edges_of(edge))));
            obstacles.for_each_index(&area, |index| {
                if cost > budget as f64 {
                    return;
                }
                let (obstacle, earlier) = (obstacles.hull_of(index), self.boxes.len());
                obstacle.for_each_box(&area, SLOP_PER_REACH * reach, |part| {
                    cost += 1.0 + cost_per_height * part.height().min(area.height());
                    self.boxes.push((index, edges_of(&part)));
                });
                self.has_repeats |= self.boxes.len() > earlier + 1;
            });
        }
        cost <= budget as f64
    }
}

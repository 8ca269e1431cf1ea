//! One tile's balls at the start of a window, and the search for their first events.

use fearless_simd::Simd;

use super::batch::Batch;
use super::filter::SurfaceProbe;
use super::grid::Grid;
use super::halo::Traces;
use super::pairs::Pairs;
use super::queue::Queue;
use super::search::{self, Search};
use super::surfaces::{self, WALLS};
use super::survivors::Survivors;
use super::tile::Job;
use crate::engine::Profile;
use crate::geometry::Rect;
use crate::physics::Body;

/// A thread's working memory, used for one tile after another. Its alignment keeps threads off each other's lines.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Flight {
    /// The tile's own balls and its halo, in the order of gathering.
    pub bodies: Vec<Body>,
    pub traces: Traces,
    pub grid: Grid,
    pub queue: Queue,
    pub survivors: Survivors,
    pub pairs: Pairs,
    pub batch: Batch,
    surface_probes: Vec<SurfaceProbe>,
}

impl Flight {
    /// Filters every pair of balls.
    #[inline(always)]
    pub fn scan_all<S: Simd>(&mut self, simd: S, profile: &mut Profile) {
        profile.candidates += search::all_pairs(simd, &self.grid, &mut self.survivors);
    }

    /// Queues the first events: those of the pairs that survived, and those against surfaces. The balls began in
    /// `bounds`.
    #[inline(always)]
    pub fn predict_all<S: Simd>(&mut self, simd: S, job: &Job, bounds: &Rect, profile: &mut Profile) {
        let has_few_surfaces = self.list_surfaces(job, bounds);
        let Self { bodies, grid, queue, survivors, pairs, surface_probes, .. } = self;
        let mut enqueue = |pending| {
            profile.hits += 1;
            queue.push(pending);
        };
        let body_in = |slot: u32| grid.body_in_slot[slot as usize];
        survivors.drain(
            simd,
            #[inline(always)]
            |a, b| pairs.push([body_in(a), body_in(b)], bodies, job, &mut enqueue),
        );
        profile.exact_tests += pairs.finish(bodies, job, &mut enqueue);

        if !has_few_surfaces {
            let meeting = |(index, body)| surfaces::first_meeting(body, index, job.window.start, job);
            return (0..).zip(&*bodies).filter_map(meeting).for_each(enqueue);
        }
        for probe in &*surface_probes {
            let mut search = Search::new(simd, grid, survivors, 1);
            search.around_surface(probe);
            search.finish();
        }
        survivors.drain(
            simd,
            #[inline(always)]
            |surface, slot| {
                let index = body_in(slot);
                if let Some(pending) = surfaces::meeting_with(surface, &bodies[index as usize], index, job) {
                    enqueue(pending);
                }
            },
        );
    }

    /// Lists the walls and rects within the balls' reach. Returns false if they outnumber the balls, since it is then
    /// cheaper for each ball to look for them.
    fn list_surfaces(&mut self, job: &Job, bounds: &Rect) -> bool {
        let Self { grid, surface_probes, bodies, .. } = self;
        let reach = grid.levels().iter().map(|level| grid.reach_of(level)).fold(0.0, f64::max);
        let (area, walls, far) = (bounds.grown(reach), job.arena.rules.walls, Rect::EVERYWHERE);
        if job.arena.rect_grid.cost_of_search(&area) > 2 * bodies.len() {
            return false;
        }
        let beyond_walls = [
            Rect { right: walls.left, ..far },
            Rect { left: walls.right, ..far },
            Rect { bottom: walls.top, ..far },
            Rect { top: walls.bottom, ..far },
        ];
        surface_probes.clear();
        let mut list = |label, rect: &Rect| surface_probes.push(SurfaceProbe { label, edges: grid.frame.edges(rect) });
        beyond_walls.iter().filter(|wall| wall.overlaps(&area)).for_each(|wall| list(WALLS, wall));
        job.arena.rect_grid.for_each_touching(&area, list);
        true
    }
}

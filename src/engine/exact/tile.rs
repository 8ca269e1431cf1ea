//! One tile in one window: gather its balls and its halo, fly them, and write back its own.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use super::filter::set_bits;
use super::flight::Flight;
use super::halo::{Border, Tally, Trace};
use super::layout::Layout;
use super::partition::owns;
use super::stage::stage;
use super::track::Frame;
use super::tuner::Habits;
use crate::engine::store::{Block, Chunk, Extent, Progress, Store, Stored};
use crate::engine::world::{Arena, Outcome};
use crate::engine::{Options, Phase};
use crate::geometry::Rect;
use crate::physics::{Body, Wedge};

/// A ball is wide if it reaches this many times as far as a typical one.
const WIDE_REACH: f64 = 3.0;

/// A part of a step: the events from `start` up to but not including `end`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub start: f64,
    pub end: f64,
    is_first: bool,
    is_last: bool,
    per_second: f64,
}

impl Window {
    pub fn new(index: u32, count: u32, dt: f64) -> Self {
        let boundary = |index: u32| dt * (f64::from(index) / f64::from(count));
        let (start, end) = (boundary(index), boundary(index + 1));
        Self { start, end, is_first: index == 0, is_last: index + 1 == count, per_second: 1.0 / (end - start) }
    }

    #[inline(always)]
    pub fn duration(&self) -> f64 {
        self.end - self.start
    }

    /// The share of the window that has passed at `time`.
    #[inline(always)]
    pub fn elapsed_at(&self, time: f64) -> f32 {
        ((time - self.start) * self.per_second) as f32
    }
}

/// What all tiles share during a window.
pub(super) struct Job<'a> {
    pub source: &'a Store,
    pub arena: &'a Arena,
    pub window: Window,
    pub options: &'a Options,
    pub simd: Level,
    /// A typical ball's radius plus its travel in the window.
    pub reach: f64,
    /// Far more than the rounding of any position.
    pub position_slack: f64,
}

impl Job<'_> {
    /// Far more than the rounding of any time.
    #[inline(always)]
    pub fn time_slack(&self) -> f64 {
        1e-14 * self.arena.rules.dt
    }

    /// Far more than `body` moves within the rounding of a time.
    #[inline(always)]
    pub fn blur(&self, body: &Body) -> f64 {
        body.velocity.max_abs() * self.time_slack()
    }

    /// The radius of `body`, plus its travel in the window along either axis.
    fn reach_of(&self, body: &Body) -> f64 {
        body.radius + body.velocity.max_abs() * self.window.duration()
    }

    /// Adds the balls of a chunk, as they are at the start of the window.
    #[inline(always)]
    fn add_bodies(&self, chunk: &Chunk, bodies: &mut Vec<Body>) {
        if self.window.is_first {
            let rules = self.arena.rules;
            bodies
                .extend(chunk.balls.iter().map(|stored| rules.begin_step(stored.id, &stored.ball, stored.recent_hits)));
        } else {
            bodies.extend(chunk.balls.iter().zip(chunk.progress).map(|(stored, progress)| {
                Body::resume(stored.id, &stored.ball, stored.recent_hits, progress.time, progress.hits)
            }));
        }
    }
}

/// A region of the world, and what happened there in the current window.
#[derive(Debug)]
#[repr(align(128))]
pub(super) struct Tile {
    pub region: Rect,
    pub habits: Habits,
    /// Whether it has still to be simulated, or was just now.
    pub is_due: bool,
    pub halo: f64,
    pub outcome: Outcome,
    pub wedge: Option<Wedge>,
    /// The copies that touched the region.
    pub visitors: Tally,
    pub border: Border,
    /// The result of the halo check, which reads all tiles while it writes this.
    pub has_failed: AtomicBool,
}

/// What gathering found out about a tile's balls.
struct Census {
    bounds: Rect,
    mean_reach: f64,
    owned: usize,
}

impl Tile {
    pub fn new(region: Rect, habits: Habits) -> Self {
        let (outcome, visitors, border, has_failed) = Default::default();
        Self { region, habits, is_due: true, halo: 0.0, outcome, wedge: None, visitors, border, has_failed }
    }

    pub fn begin_window(&mut self, job: &Job) {
        self.is_due = true;
        self.halo = job.options.halo.unwrap_or_else(|| self.habits.halo(job));
    }

    pub fn widen_for_redo(&mut self, job: &Job) {
        self.is_due = true;
        self.halo = (2.0 * self.halo).max(2.0 * job.reach);
        self.habits.note_halo_miss();
    }

    /// Adds this tile's collisions to the step's.
    pub fn end_window(&mut self, step: &mut Outcome) {
        step.counts += self.outcome.counts;
        step.log.append(&mut self.outcome.log);
        self.habits.note_window_done();
    }

    /// How many balls it last simulated, copies included.
    pub fn population(&self) -> u64 {
        self.outcome.profile.owned + self.outcome.profile.halo_copies
    }

    pub fn simulate(&mut self, job: &Job, flight: &mut Flight, block: &mut Block) {
        self.outcome.clear();
        self.outcome.profile.tiles = 1;
        self.visitors = Tally::default();
        self.border.clear();
        self.wedge = dispatch!(job.simd, simd => self.simulate_with(simd, job, flight, block)).err();
    }

    fn simulate_with<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        flight: &mut Flight,
        block: &mut Block,
    ) -> Result<(), Wedge> {
        let mut clock = Instant::now();
        let zone = self.zone(job, &mut flight.bodies);
        let census = stage!(simd, self.gather(job, &zone, &mut flight.bodies));
        block.reset(census.owned, !job.window.is_last);
        if flight.bodies.is_empty() {
            return Ok(());
        }
        flight.traces.make_room(flight.bodies.len());
        stage!(simd, self.build_grid(simd, job, flight, &census));
        self.outcome.profile.lap(Phase::Grid, &mut clock);

        stage!(simd, flight.scan_all(simd, &mut self.outcome.profile));
        self.outcome.profile.lap(Phase::Scan, &mut clock);

        flight.queue.reset(&job.window, self.habits.expected_hits(flight.bodies.len()));
        stage!(simd, flight.predict_all(simd, job, &census.bounds, &mut self.outcome.profile));
        self.outcome.profile.lap(Phase::Predict, &mut clock);

        let resolved = stage!(simd, flight.resolve_all(simd, job, &self.region, &mut self.outcome));
        self.outcome.profile.lap(Phase::Events, &mut clock);
        resolved?;

        self.habits.note_hits(self.outcome.profile.hits, flight.bodies.len());
        stage!(simd, self.write_back(simd, job, flight, block));
        self.outcome.profile.lap(Phase::WriteBack, &mut clock);
        Ok(())
    }

    /// The area whose balls the tile simulates. `suspects` is only working memory.
    fn zone(&self, job: &Job, suspects: &mut Vec<Body>) -> Rect {
        // A wide ball near the region must be right here too, so it needs a halo of its own around it.
        let near = self.region.grown(0.5 * self.halo);
        let is_wide_and_near =
            |centers: &Rect, reach: f64| reach > WIDE_REACH * job.reach && centers.grown(reach).overlaps(&near);
        suspects.clear();
        for block in job.source.blocks.iter().filter(|_| self.region != Rect::EVERYWHERE) {
            let is_suspect = |extent: &Extent| is_wide_and_near(&extent.centers, extent.reach(job.window.duration()));
            block.for_each_chunk(is_suspect, |chunk| job.add_bodies(&chunk, suspects));
        }
        let spans =
            suspects.iter().map(|body| (Rect::around(body.position_at(job.window.start), 0.0), job.reach_of(body)));
        let wide = spans.filter(|(center, reach)| is_wide_and_near(center, *reach));
        wide.fold(self.region, |core, (center, reach)| core.union(&center.grown(reach))).grown(self.halo)
    }

    #[inline(always)]
    fn gather(&self, job: &Job, zone: &Rect, bodies: &mut Vec<Body>) -> Census {
        const SAMPLES: usize = 64;
        let (region, mut bounds, mut owned) = (self.region, Rect::NOWHERE, 0);
        bodies.clear();
        for block in &job.source.blocks {
            block.for_each_chunk(
                |extent| extent.centers.overlaps(zone),
                #[inline(always)]
                |chunk| {
                    let first = bodies.len();
                    job.add_bodies(&chunk, bodies);
                    if region.surrounds(&chunk.extent.centers) {
                        (bounds, owned) = (bounds.union(&chunk.extent.centers), owned + chunk.balls.len());
                        return;
                    }
                    bounds = bounds.union(&chunk.extent.centers.clamped_to(zone));
                    let mut kept = first;
                    for index in first..bodies.len() {
                        let home = bodies[index].position_at(job.window.start);
                        bodies[kept] = bodies[index];
                        kept += usize::from(zone.contains(home));
                        owned += usize::from(owns(&region, home));
                    }
                    bodies.truncate(kept);
                },
            );
        }
        let sample = bodies.iter().step_by(bodies.len() / SAMPLES + 1);
        // An outlier in the sample must not stand for its whole tile.
        let mean_reach =
            sample.clone().map(|body| job.reach_of(body).min(8.0 * job.reach)).sum::<f64>() / sample.len() as f64;
        Census { bounds, mean_reach, owned }
    }

    #[inline(always)]
    fn build_grid<S: Simd>(&mut self, simd: S, job: &Job, flight: &mut Flight, census: &Census) {
        let population = flight.bodies.len();
        let layout = match job.options.cell_size {
            Some(cell_size) => Layout::with_given_cells(cell_size, census.bounds, &flight.bodies),
            None => {
                let cell_size = self.habits.cell_size(&census.bounds, population, census.mean_reach, S::f32s::LEN);
                Layout::with_automatic_cells(cell_size, census.bounds, &flight.bodies)
            }
        };
        let frame = Frame::new(layout.area.top_left(), census.mean_reach, &job.window, job.position_slack);
        flight.grid.build(simd, &flight.bodies, frame, &layout);
        self.habits.note_crowding(layout.cell_size, flight.grid.crowding);

        let profile = &mut self.outcome.profile;
        profile.cells = flight.grid.cell_count() as u64;
        profile.owned = census.owned as u64;
        profile.halo_copies = (population - census.owned) as u64;
        profile.cell_size_sum = layout.cell_size * census.owned as f64;
        profile.halo_sum = if self.region == Rect::EVERYWHERE { 0.0 } else { self.halo * census.owned as f64 };
    }

    /// Stores the tile's own balls, in grid order, and collects the evidence for the halo check.
    #[inline(always)]
    fn write_back<S: Simd>(&mut self, simd: S, job: &Job, flight: &Flight, block: &mut Block) {
        let (rules, window, grid) = (job.arena.rules, job.window, &flight.grid);
        let tracks = grid.tracks.arrays();
        for level in grid.levels() {
            // A ball that ends in here has been nowhere near an edge.
            let interior = self.region.grown(-Trace::footprint_reach(grid.reach_of(level), job));
            let [left, top, right, bottom] = grid.frame.edges(&interior);
            for first in level.slots.clone().step_by(S::f32s::LEN) {
                let indices =
                    &grid.body_in_slot[first as usize..level.slots.end.min(first + S::f32s::LEN as u32) as usize];
                let group = tracks.load(simd, first as usize);
                let (x, y) = (group.x + group.dx, group.y + group.dy);
                let is_interior =
                    (x.simd_gt(left) & x.simd_lt(right) & y.simd_gt(top) & y.simd_lt(bottom)).to_bitmask();
                let mut owned = !(u64::MAX << indices.len());
                for lane in set_bits(owned & !is_interior) {
                    let body = &flight.bodies[indices[lane] as usize];
                    let is_own = self.examine(
                        body,
                        &flight.traces.get(indices[lane]).until(body, body.position_at(window.end), job),
                    );
                    owned ^= u64::from(!is_own) << lane;
                }
                let bodies = || set_bits(owned).map(|lane| &flight.bodies[indices[lane] as usize]);
                if window.is_last {
                    block.balls.extend(bodies().map(|body| Stored {
                        ball: rules.end_step(body),
                        id: body.id,
                        recent_hits: body.hits,
                    }));
                } else {
                    block.balls.extend(bodies().map(|body| Stored {
                        ball: body.as_stored(),
                        id: body.id,
                        recent_hits: body.earlier_hits,
                    }));
                    block.progress.extend(bodies().map(|body| Progress { time: body.time, hits: body.hits }));
                }
            }
        }
        block.summarise(window.end);
    }

    /// Notes a ball for the halo check if it touched an edge of the region, and returns whether it is the tile's own.
    #[inline(always)]
    fn examine(&mut self, body: &Body, trace: &Trace) -> bool {
        let (footprint, is_own) = (trace.footprint(body), owns(&self.region, trace.home));
        if footprint.overlaps(&self.region) & !self.region.surrounds(&footprint) {
            if is_own {
                self.border.push(footprint, trace.signature(body))
            } else {
                self.visitors.add(trace.signature(body))
            }
        }
        is_own
    }
}

//! One tile in one window: gather its balls and its halo, fly them, and write back its own.

use std::time::Instant;

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use super::filter::Frame;
use super::flight::Flight;
use super::halo::{Border, Tally, Trace};
use super::layout::Layout;
use super::partition::owns;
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
}

impl Job<'_> {
    /// Far more than the rounding of any position.
    #[inline(always)]
    pub fn position_slack(&self) -> f64 {
        1e-13 * self.arena.rules.walls.size().sum_abs()
    }

    /// Far more than `body` moves within the rounding of a time.
    #[inline(always)]
    pub fn blur(&self, body: &Body) -> f64 {
        body.velocity.max_abs() * (1e-14 * self.arena.rules.dt)
    }

    /// Visits the balls of a chunk as they are at the start of the window.
    #[inline(always)]
    fn for_each_body(&self, chunk: &Chunk, mut visit: impl FnMut(Body)) {
        if self.window.is_first {
            for stored in chunk.balls {
                visit(self.arena.rules.begin_step(stored.id, &stored.ball, stored.recent_hits));
            }
        } else {
            for (stored, progress) in chunk.balls.iter().zip(chunk.progress) {
                visit(Body::resume(stored.id, &stored.ball, stored.recent_hits, progress.time, progress.hits));
            }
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
}

/// What gathering found out about a tile's balls.
struct Census {
    bounds: Rect,
    mean_reach: f64,
    owned: usize,
}

impl Tile {
    pub fn new(region: Rect, habits: Habits) -> Self {
        let (outcome, visitors, border) = Default::default();
        Self { region, habits, is_due: true, halo: 0.0, outcome, wedge: None, visitors, border }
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

    #[inline(always)]
    fn simulate_with<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        flight: &mut Flight,
        block: &mut Block,
    ) -> Result<(), Wedge> {
        let mut clock = Instant::now();
        let census = self.gather(job, flight);
        block.reset(census.owned, !job.window.is_last);
        if flight.bodies.is_empty() {
            return Ok(());
        }
        self.build_grid(simd, job, flight, &census);
        self.outcome.profile.lap(Phase::Grid, &mut clock);

        flight.grid.scan_all(simd, &mut flight.survivors);
        self.outcome.profile.lap(Phase::Scan, &mut clock);

        flight.queue.reset(&job.window, self.habits.expected_hits(flight.bodies.len()));
        flight.predict_all(job, &mut self.outcome.profile);
        self.outcome.profile.lap(Phase::Predict, &mut clock);

        let resolved = flight.resolve_all(simd, job, &self.region, &mut self.outcome);
        self.outcome.profile.candidates = std::mem::take(&mut flight.survivors.candidates);
        self.outcome.profile.lap(Phase::Events, &mut clock);
        resolved?;

        self.habits.note_hits(self.outcome.profile.hits, flight.bodies.len());
        self.write_back(job, flight, block);
        self.outcome.profile.lap(Phase::WriteBack, &mut clock);
        Ok(())
    }

    /// The area whose balls the tile simulates.
    fn zone(&self, job: &Job) -> Rect {
        // A wide ball near the region must be right here too, so it needs a halo of its own around it.
        let near = self.region.grown(0.5 * self.halo);
        let duration = job.window.duration();
        let is_wide_and_near =
            |centers: &Rect, reach: f64| reach > WIDE_REACH * job.reach && centers.grown(reach).overlaps(&near);
        let mut core = self.region;
        for block in job.source.blocks.iter().filter(|_| self.region != Rect::EVERYWHERE) {
            block.for_each_chunk(
                |extent| is_wide_and_near(&extent.centers, extent.reach(duration)),
                |chunk| {
                    job.for_each_body(&chunk, |body| {
                        let center = Rect::around(body.position_at(job.window.start), 0.0);
                        let reach = body.radius + body.velocity.max_abs() * duration;
                        if is_wide_and_near(&center, reach) {
                            core = core.union(&center.grown(reach));
                        }
                    });
                },
            );
        }
        core.grown(self.halo)
    }

    #[inline(always)]
    fn gather(&self, job: &Job, flight: &mut Flight) -> Census {
        let Flight { bodies, traces, .. } = flight;
        bodies.clear();
        traces.clear();
        let zone = self.zone(job);
        let (mut bounds, mut reach_sum, mut owned) = (Rect::NOWHERE, 0.0, 0);
        let is_in_zone = |extent: &Extent| extent.centers.overlaps(&zone);
        for block in &job.source.blocks {
            block.for_each_chunk(
                is_in_zone,
                #[inline(always)]
                |chunk| {
                    bounds = bounds.union(&chunk.extent.centers.clamped_to(&zone));
                    job.for_each_body(
                        &chunk,
                        #[inline(always)]
                        |body| {
                            let home = body.position_at(job.window.start);
                            if zone.contains(home) {
                                reach_sum += body.radius + body.velocity.max_abs() * job.window.duration();
                                owned += usize::from(owns(&self.region, home));
                                bodies.push(body);
                                traces.push(Trace::new(home));
                            }
                        },
                    );
                },
            );
        }
        Census { bounds, mean_reach: reach_sum / bodies.len() as f64, owned }
    }

    #[inline(always)]
    fn build_grid<S: Simd>(&mut self, simd: S, job: &Job, flight: &mut Flight, census: &Census) {
        let population = flight.bodies.len();
        let layout = match job.options.cell_size {
            Some(cell_size) => Layout::with_given_cells(cell_size, census.bounds, &flight.traces),
            None => {
                let cell_size = self.habits.cell_size(&census.bounds, population, census.mean_reach, S::f32s::LEN);
                Layout::with_automatic_cells(cell_size, census.bounds, &flight.traces)
            }
        };
        let frame = Frame::new(layout.area.top_left(), census.mean_reach, &job.window, job.position_slack());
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
    fn write_back(&mut self, job: &Job, flight: &Flight, block: &mut Block) {
        let region = self.region;
        for &index in &flight.grid.body_in_slot {
            let (body, mut trace) = (&flight.bodies[index as usize], flight.traces[index as usize]);
            trace.fly_to(body.position_at(job.window.end), job.blur(body));
            let footprint = trace.footprint(body);
            if !region.surrounds(&footprint) {
                if owns(&region, trace.home) {
                    self.border.push(footprint, trace.signature(body));
                } else {
                    if footprint.overlaps(&region) {
                        self.visitors.add(trace.signature(body));
                    }
                    continue;
                }
            }
            if job.window.is_last {
                block.balls.push(Stored { ball: job.arena.rules.end_step(body), id: body.id, recent_hits: body.hits });
            } else {
                block.balls.push(Stored { ball: body.as_stored(), id: body.id, recent_hits: body.earlier_hits });
                block.progress.push(Progress { time: body.time, hits: body.hits });
            }
        }
        block.summarise(job.window.end);
    }
}

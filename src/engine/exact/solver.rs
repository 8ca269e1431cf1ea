//! Resolves a tile's events through a window, a span at a time.
//!
//! Each span bins the balls afresh, finds their first events, and resolves those and all that follow. Searches widen as
//! balls speed up, so a tile whose searches grow dear cuts its span short and bins again. No other tile notices.

use fearless_simd::prelude::*;
use web_time::Instant;

use super::broad::grid::Grid;
use super::broad::layout::Layout;
use super::broad::scan::{SLOTS_PER_SCAN, Scan};
use super::broad::track::LocalFrame;
use super::events::batch::{Batch, Predictor, SpanState};
use super::events::queue::Queue;
use super::index::{Entry, Slot};
use super::local_balls::LocalBalls;
use super::stage::stage;
use super::surface_scan::SurfaceScan;
use super::tile_stats::{MOST_CELLMATES, TileStats};
use super::window::{Interval, WindowJob};
use crate::engine::profile::Phase;
use crate::engine::step::{Outcome, StepError};
use crate::geometry::Rect;
use crate::physics::Body;

/// With no more balls than this, a search covers them all anyway, and a fresh grid gains nothing.
pub(super) const BALLS_FOR_BINNING: usize = 32;
/// A typical ball should travel about this share of the spacing between balls in a span.
pub(super) const TRAVEL_PER_SPAN: f64 = 0.33;
/// Beginning a span costs about as much for each ball as testing this many vectors of candidates.
const SPAN_COST: f64 = 2.0;
/// The fixed cost of beginning a span, in the same unit.
const SPAN_OVERHEAD: f64 = 200.0;
/// The filter's slack assumes that a span is not a vanishing part of its step.
const SHORTEST_SPAN: f64 = 1.0 / (1 << 24) as f64;
/// The scan pauses to predict for its survivors once it has this many, which bounds their memory.
const PREDICTED_AT_ONCE: usize = 1 << 16;

/// A thread's working memory, used for one tile after another. Its alignment keeps threads off each other's lines.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Solver {
    /// The grid of the last span.
    pub grid: Grid,
    scan: Scan,
    /// The survivors of the scan.
    near_pairs: Vec<[Slot; 2]>,
    near_entries: Vec<[Entry; 2]>,
    queue: Queue,
    predictor: Predictor,
    batch: Batch,
    surfaces: SurfaceScan,
}

/// One tile's share of a window.
pub(super) struct TileWindow<'a, 'b> {
    pub job: &'a WindowJob<'a>,
    pub region: Rect,
    pub local: &'a mut LocalBalls<'b>,
    pub stats: &'a mut TileStats,
    pub outcome: &'a mut Outcome,
    pub clock: &'a mut Instant,
}

impl Solver {
    /// Resolves every event of the window among the local balls, of which there must be some.
    #[inline(always)]
    pub fn solve_window<S: Simd>(&mut self, simd: S, tile: &mut TileWindow) -> Result<(), StepError> {
        let mut rest = tile.job.window;
        loop {
            let span = self.build_grid(simd, rest, tile);
            let hits = tile.outcome.profile.hits;
            self.queue.reset(&span, tile.stats.expected_hits(tile.local.len(), span.duration()));
            self.predict_pairs(simd, span, tile)?;
            let TileWindow { job, region, local, outcome, .. } = tile;
            let (grid, queue, survivors) = (&mut self.grid, &mut self.queue, &mut self.predictor.survivors);
            let state = &mut SpanState { job, span, region: *region, local, grid, queue, outcome };
            stage!(simd, self.surfaces.queue_events(simd, &mut self.scan, survivors, state));
            tile.outcome.profile.lap(Phase::Predict, tile.clock);

            let reached = stage!(simd, self.resolve(simd, span, tile));
            tile.outcome.profile.lap(Phase::Events, tile.clock);
            rest.start = reached?;
            tile.stats.note_hits(tile.outcome.profile.hits - hits, tile.local.len(), span.duration());
            if rest.start == rest.end {
                return Ok(());
            }
            stage!(simd, tile.local.update_bounds(rest.start));
        }
    }

    /// Sorts the balls into a grid for the first span of `rest`, and returns that span.
    #[inline(always)]
    fn build_grid<S: Simd>(&mut self, simd: S, rest: Interval, tile: &mut TileWindow) -> Interval {
        let (job, balls) = (tile.job, tile.local.len());
        let shortest = if balls > BALLS_FOR_BINNING { SHORTEST_SPAN * job.context.rules.dt } else { f64::INFINITY };
        let mut span = rest.first_part(tile.stats.longest_span.max(shortest));
        let mut last_cell_size = f64::INFINITY;
        let layout = loop {
            let reach = mean_reach(tile.local, span, job);
            let density = tile.stats.density(&tile.local.bounds.grown(reach), balls);
            let layout = match job.options.cell_size {
                Some(cell_size) => Layout::with_given_cells(cell_size, tile.local.bounds, tile.local),
                None => Layout::for_vectors(S::f32s::LEN, density, reach, tile.local.bounds, tile.local),
            };
            let frame =
                LocalFrame::new(layout.area.top_left(), reach, &span, job.position_slack(), job.context.rules.seams);
            stage!(simd, self.grid.bin(simd, tile.local, frame, &layout));
            // Only now are the fastest few known, which a sample would miss.
            let excess = self.grid.travel * density.sqrt() / TRAVEL_PER_SPAN;
            if excess >= 2.5 && span.duration() >= 2.0 * shortest {
                tile.stats.longest_span = (span.duration() / excess).max(shortest);
                span = span.first_part(tile.stats.longest_span);
                continue;
            }
            stage!(simd, self.grid.sort(simd, tile.local));
            tile.stats.note_crowding(layout.cell_size, self.grid.crowding);
            // A clump shows only once it is sorted, and sorting again costs far less than scanning crowded cells.
            let may_shrink = job.options.cell_size.is_none() && layout.cell_size < 0.7 * last_cell_size;
            if self.grid.crowding <= MOST_CELLMATES || !may_shrink {
                break layout;
            }
            last_cell_size = layout.cell_size;
        };
        let profile = &mut tile.outcome.profile;
        (profile.cells, profile.cell_size_sum) =
            (self.grid.cell_count() as u64, layout.cell_size * profile.owned as f64);
        profile.spans += 1;
        profile.lap(Phase::Grid, tile.clock);
        span
    }

    /// Queues the first event of every pair.
    #[inline(always)]
    fn predict_pairs<S: Simd>(&mut self, simd: S, span: Interval, tile: &mut TileWindow) -> Result<(), StepError> {
        self.near_pairs.clear();
        for depth in 0..self.grid.levels().len() {
            let slots = self.grid.levels()[depth].slots.clone();
            for first in slots.clone().step_by(SLOTS_PER_SCAN) {
                StepError::if_cancelled(tile.job.is_cancelled)?;
                let Self { grid, scan, near_pairs, predictor, .. } = self;
                tile.outcome.profile.candidates +=
                    scan.find_pairs(simd, grid, (depth, first..slots.end), &mut predictor.survivors, near_pairs);
                if near_pairs.len() >= PREDICTED_AT_ONCE {
                    self.predict_near_pairs(simd, span, tile);
                }
            }
        }
        if tile.job.context.rules.seams.exist() {
            stage!(simd, self.scan_seams(simd, span, tile))?;
        }
        self.predict_near_pairs(simd, span, tile);
        Ok(())
    }

    #[inline(always)]
    fn scan_seams<S: Simd>(&mut self, simd: S, span: Interval, tile: &mut TileWindow) -> Result<(), StepError> {
        self.predictor.seams.begin_span(simd, &self.grid);
        if self.predictor.seams.is_all_interior(&self.grid) {
            return Ok(());
        }
        let interior = self.predictor.seams.interior(&self.grid);
        for first in (0..tile.local.len()).step_by(S::f32s::LEN) {
            let Self { grid, near_pairs, predictor: Predictor { seams, survivors, .. }, .. } = self;
            tile.outcome.profile.candidates += seams.find_pairs(simd, grid, (first, interior), survivors, near_pairs);
            if near_pairs.len() >= PREDICTED_AT_ONCE {
                StepError::if_cancelled(tile.job.is_cancelled)?;
                self.predict_near_pairs(simd, span, tile);
            }
        }
        Ok(())
    }

    /// Queues the events of the pairs that the scan has found so far.
    fn predict_near_pairs<S: Simd>(&mut self, simd: S, span: Interval, tile: &mut TileWindow) {
        let Self { grid, near_pairs, near_entries, queue, predictor: Predictor { candidates, pairs, .. }, .. } = self;
        let (job, profile) = (tile.job, &mut tile.outcome.profile);
        profile.lap(Phase::Scan, tile.clock);
        candidates.clear();
        stage!(simd, {
            let entry_in_slot = &grid.entry_in_slot[..];
            near_entries.clear();
            near_entries.extend(near_pairs.drain(..).map(|pair| pair.map(|slot| entry_in_slot[slot])));
            if job.context.rules.settles {
                near_entries.retain(|pair| !pair.iter().all(|&entry| tile.local.sleeps_undisturbed(entry)));
            }
            tile.local.activate_all(near_entries, grid.positions(), candidates);
        });
        stage!(
            simd,
            pairs.predict(
                candidates,
                tile.local.active_balls,
                &job.context.rules,
                span.end,
                #[inline(always)]
                |pending| {
                    queue.push(pending);
                    profile.hits += 1;
                }
            )
        );
        profile.exact_tests += candidates.len() as u64;
        profile.lap(Phase::Predict, tile.clock);
    }

    /// Resolves the span's events, until its end or until a fresh grid would be cheaper. Returns the time that it reached.
    #[inline(always)]
    fn resolve<S: Simd>(&mut self, simd: S, span: Interval, tile: &mut TileWindow) -> Result<f64, StepError> {
        let Self { grid, queue, predictor, batch, .. } = self;
        let TileWindow { job, region, local, stats, outcome, .. } = tile;
        let shortest = SHORTEST_SPAN * job.context.rules.dt;
        let may_cut = local.len() > BALLS_FOR_BINNING && span.duration() > 4.0 * shortest;
        let cost_of_a_span = (SPAN_COST * local.len() as f64 + SPAN_OVERHEAD) * S::f32s::LEN as f64;
        let mut state = SpanState { job, span, region: *region, local, grid, queue, outcome };
        batch.begin_span(&state);
        // The candidates that a very short span would not have had to test.
        let (mut waste, mut counted, mut reached) = (0.0, state.outcome.profile.candidates, span.end);
        while let Some(now) = batch.resolve_next(simd, &mut state, predictor)? {
            StepError::if_cancelled(job.is_cancelled)?;
            let fresh =
                state.outcome.profile.candidates - std::mem::replace(&mut counted, state.outcome.profile.candidates);
            waste += fresh as f64 * f64::from(state.grid.share_due_to_motion());
            // Near its end a span is cheaper to finish, and a sliver of one would be too short for the filter.
            if waste > cost_of_a_span && may_cut && span.end - now > 0.25 * span.duration() {
                waste *= (span.duration() / (now - span.start)).min(256.0);
                reached = now;
                break;
            }
        }
        // Waste grows about as the cube of a span's length, so the sum is least when it is half the cost of a span.
        let growth = (0.5 * cost_of_a_span / waste).cbrt().min(4.0);
        stats.longest_span =
            if growth < 1.0 { span.duration() * growth } else { stats.longest_span.max(span.duration() * growth) };
        Ok(reached)
    }
}

/// A typical ball's radius, plus its travel in half of the span.
fn mean_reach(local: &LocalBalls, span: Interval, job: &WindowJob) -> f64 {
    let sample = local.sample(32);
    // An outlier in the sample must not stand for its whole tile.
    let reach = |body: Body| (body.radius + body.velocity.max_abs() * span.duration() / 2.0).min(8.0 * job.reach);
    let count = sample.len() as f64;
    sample.map(reach).sum::<f64>() / count
}

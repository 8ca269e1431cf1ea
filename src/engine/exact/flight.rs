//! Flies a tile's balls through a window, a span at a time.
//!
//! Each span bins the balls afresh, finds their first events, and resolves those and all that follow. Searches widen as
//! balls speed up, so a tile whose searches grow dear cuts its span short and bins again. No other tile notices.

use fearless_simd::prelude::*;
use web_time::Instant;

use super::broad::grid::Grid;
use super::broad::layout::Layout;
use super::broad::scan::{STRETCH, Scan};
use super::broad::track::Frame;
use super::events::batch::{Batch, Field, Predictor};
use super::events::queue::Queue;
use super::habits::{Habits, MOST_CELLMATES};
use super::index::{Entry, Slot};
use super::roster::Roster;
use super::stage::stage;
use super::surface_scan::SurfaceScan;
use super::window::{Interval, Job};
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
/// And about this many for itself.
const SPAN_OVERHEAD: f64 = 200.0;
/// The filter's slack assumes that a span is not a vanishing part of its step.
const SHORTEST_SPAN: f64 = 1.0 / (1 << 24) as f64;
/// The scan pauses to predict for its survivors once it has this many, which bounds their memory.
const PREDICTED_AT_ONCE: usize = 1 << 16;

/// A thread's working memory, used for one tile after another. Its alignment keeps threads off each other's lines.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Flight {
    /// Of the last span.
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
pub(super) struct Course<'a, 'b> {
    pub job: &'a Job<'a>,
    pub region: Rect,
    pub roster: &'a mut Roster<'b>,
    pub habits: &'a mut Habits,
    pub outcome: &'a mut Outcome,
    pub clock: &'a mut Instant,
}

impl Flight {
    /// Resolves every event of the window among the balls of the roster, of which there must be some.
    #[inline(always)]
    pub fn fly<S: Simd>(&mut self, simd: S, course: &mut Course) -> Result<(), StepError> {
        let mut rest = course.job.window;
        loop {
            let span = self.build_grid(simd, rest, course);
            let hits = course.outcome.profile.hits;
            self.queue.reset(&span, course.habits.expected_hits(course.roster.len(), span.duration()));
            self.predict_pairs(simd, span, course)?;
            let Course { job, region, roster, outcome, .. } = course;
            let (grid, queue, survivors) = (&mut self.grid, &mut self.queue, &mut self.predictor.survivors);
            let field = &mut Field { job, span, region: *region, roster, grid, queue, outcome };
            stage!(simd, self.surfaces.queue_events(simd, &mut self.scan, survivors, field));
            course.outcome.profile.lap(Phase::Predict, course.clock);

            let reached = stage!(simd, self.resolve(simd, span, course));
            course.outcome.profile.lap(Phase::Events, course.clock);
            rest.start = reached?;
            course.habits.note_hits(course.outcome.profile.hits - hits, course.roster.len(), span.duration());
            if rest.start == rest.end {
                return Ok(());
            }
            stage!(simd, course.roster.update_bounds(rest.start));
        }
    }

    /// Sorts the balls into a grid for the first span of `rest`, and returns that span.
    #[inline(always)]
    fn build_grid<S: Simd>(&mut self, simd: S, rest: Interval, course: &mut Course) -> Interval {
        let (job, balls) = (course.job, course.roster.len());
        let shortest = if balls > BALLS_FOR_BINNING { SHORTEST_SPAN * job.arena.rules.dt } else { f64::INFINITY };
        let mut span = rest.first_part(course.habits.longest_span.max(shortest));
        let mut last_cell_size = f64::INFINITY;
        let layout = loop {
            let reach = mean_reach(course.roster, span, job);
            let density = course.habits.density(&course.roster.bounds.grown(reach), balls);
            let layout = match job.options.cell_size {
                Some(cell_size) => Layout::with_given_cells(cell_size, course.roster.bounds, course.roster),
                None => Layout::for_vectors(S::f32s::LEN, density, reach, course.roster.bounds, course.roster),
            };
            let frame = Frame::new(layout.area.top_left(), reach, &span, job.position_slack(), job.arena.rules.seams);
            stage!(simd, self.grid.bin(simd, course.roster, frame, &layout));
            // Only now are the fastest few known, which a sample would miss.
            let excess = self.grid.travel * density.sqrt() / TRAVEL_PER_SPAN;
            if excess >= 2.5 && span.duration() >= 2.0 * shortest {
                course.habits.longest_span = (span.duration() / excess).max(shortest);
                span = span.first_part(course.habits.longest_span);
                continue;
            }
            stage!(simd, self.grid.sort(simd, course.roster));
            course.habits.note_crowding(layout.cell_size, self.grid.crowding);
            // A clump shows only once it is sorted, and sorting again costs far less than scanning crowded cells.
            let may_shrink = job.options.cell_size.is_none() && layout.cell_size < 0.7 * last_cell_size;
            if self.grid.crowding <= MOST_CELLMATES || !may_shrink {
                break layout;
            }
            last_cell_size = layout.cell_size;
        };
        let profile = &mut course.outcome.profile;
        (profile.cells, profile.cell_size_sum) =
            (self.grid.cell_count() as u64, layout.cell_size * profile.owned as f64);
        profile.spans += 1;
        profile.lap(Phase::Grid, course.clock);
        span
    }

    /// Queues the first event of every pair.
    #[inline(always)]
    fn predict_pairs<S: Simd>(&mut self, simd: S, span: Interval, course: &mut Course) -> Result<(), StepError> {
        self.near_pairs.clear();
        for depth in 0..self.grid.levels().len() {
            let slots = self.grid.levels()[depth].slots.clone();
            for first in slots.clone().step_by(STRETCH) {
                StepError::if_cancelled(course.job.is_cancelled)?;
                let Self { grid, scan, near_pairs, predictor, .. } = self;
                course.outcome.profile.candidates +=
                    scan.find_pairs(simd, grid, (depth, first..slots.end), &mut predictor.survivors, near_pairs);
                if near_pairs.len() >= PREDICTED_AT_ONCE {
                    self.predict_near_pairs(simd, span, course);
                }
            }
        }
        if course.job.arena.rules.seams.exist() {
            stage!(simd, self.scan_seams(simd, span, course))?;
        }
        self.predict_near_pairs(simd, span, course);
        Ok(())
    }

    #[inline(always)]
    fn scan_seams<S: Simd>(&mut self, simd: S, span: Interval, course: &mut Course) -> Result<(), StepError> {
        self.predictor.seams.begin_span(simd, &self.grid);
        let inland = self.predictor.seams.inland(&self.grid);
        for first in (0..course.roster.len()).step_by(S::f32s::LEN) {
            let Self { grid, near_pairs, predictor: Predictor { seams, survivors, .. }, .. } = self;
            course.outcome.profile.candidates += seams.find_pairs(simd, grid, (first, inland), survivors, near_pairs);
            if near_pairs.len() >= PREDICTED_AT_ONCE {
                StepError::if_cancelled(course.job.is_cancelled)?;
                self.predict_near_pairs(simd, span, course);
            }
        }
        Ok(())
    }

    /// Queues the events of the pairs that the scan has found so far.
    fn predict_near_pairs<S: Simd>(&mut self, simd: S, span: Interval, course: &mut Course) {
        let Self { grid, near_pairs, near_entries, queue, predictor: Predictor { candidates, pairs, .. }, .. } = self;
        let (job, profile) = (course.job, &mut course.outcome.profile);
        profile.lap(Phase::Scan, course.clock);
        candidates.clear();
        stage!(simd, {
            let entry_in_slot = &grid.entry_in_slot[..];
            near_entries.clear();
            near_entries.extend(near_pairs.drain(..).map(|pair| pair.map(|slot| entry_in_slot[slot])));
            if job.arena.rules.settles {
                near_entries.retain(|pair| !pair.iter().all(|&entry| course.roster.sleeps_undisturbed(entry)));
            }
            course.roster.cast_all(near_entries, grid.spots(), candidates);
        });
        stage!(
            simd,
            pairs.predict(
                candidates,
                course.roster.actors,
                &job.arena.rules,
                span.end,
                #[inline(always)]
                |pending| {
                    queue.push(pending);
                    profile.hits += 1;
                }
            )
        );
        profile.exact_tests += candidates.len() as u64;
        profile.lap(Phase::Predict, course.clock);
    }

    /// Resolves the span's events, until its end or until a fresh grid would be cheaper. Returns the time that it reached.
    #[inline(always)]
    fn resolve<S: Simd>(&mut self, simd: S, span: Interval, course: &mut Course) -> Result<f64, StepError> {
        let Self { grid, queue, predictor, batch, .. } = self;
        let Course { job, region, roster, habits, outcome, .. } = course;
        let shortest = SHORTEST_SPAN * job.arena.rules.dt;
        let may_cut = roster.len() > BALLS_FOR_BINNING && span.duration() > 4.0 * shortest;
        let cost_of_a_span = (SPAN_COST * roster.len() as f64 + SPAN_OVERHEAD) * S::f32s::LEN as f64;
        let mut field = Field { job, span, region: *region, roster, grid, queue, outcome };
        batch.begin_span(&field);
        // The candidates that a very short span would not have had to test.
        let (mut waste, mut counted, mut reached) = (0.0, field.outcome.profile.candidates, span.end);
        while let Some(now) = batch.resolve_next(simd, &mut field, predictor)? {
            StepError::if_cancelled(job.is_cancelled)?;
            let fresh =
                field.outcome.profile.candidates - std::mem::replace(&mut counted, field.outcome.profile.candidates);
            waste += fresh as f64 * f64::from(field.grid.share_due_to_motion());
            // Near its end a span is cheaper to finish, and a sliver of one would be too short for the filter.
            if waste > cost_of_a_span && may_cut && span.end - now > 0.25 * span.duration() {
                waste *= (span.duration() / (now - span.start)).min(256.0);
                reached = now;
                break;
            }
        }
        // Waste grows about as the cube of a span's length, so the sum is least when it is half the cost of a span.
        let growth = (0.5 * cost_of_a_span / waste).cbrt().min(4.0);
        habits.longest_span =
            if growth < 1.0 { span.duration() * growth } else { habits.longest_span.max(span.duration() * growth) };
        Ok(reached)
    }
}

/// A typical ball's radius, plus its travel in half of the span.
fn mean_reach(roster: &Roster, span: Interval, job: &Job) -> f64 {
    let sample = roster.sample(32);
    // An outlier in the sample must not stand for its whole tile.
    let reach = |body: Body| (body.radius + body.velocity.max_abs() * span.duration() / 2.0).min(8.0 * job.reach);
    let count = sample.len() as f64;
    sample.map(reach).sum::<f64>() / count
}

//! The running figures of the panel.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::simulation::Batch;
use crate::engine::Phase;

/// Frames in the plot of frame time.
pub(super) const HISTORY: usize = 120;
/// The engine's phases, and then drawing.
pub(super) const PARTS: usize = Phase::ALL.len() + 1;
/// Figures are averaged over this long, so that they can be read.
const PERIOD: Duration = Duration::from_millis(500);
/// A software adapter draws about this many balls in a tolerable frame.
const SOFTWARE_BALLS: usize = 40_000;

/// Figures for the last period. Each is `None` until it has been measured.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Readings {
    pub fps: Option<f64>,
    pub step_ms: Option<f64>,
    pub collisions_per_second: Option<f64>,
    pub guarded_share: Option<f64>,
    pub candidates_per_step: Option<f64>,
}

pub(super) struct Meters {
    pub readings: Readings,
    /// Milliseconds of each recent frame, by part.
    pub history: VecDeque<[f64; PARTS]>,
    /// How many balls can be drawn without making the window sluggish. `None` until the adapter is known.
    pub ball_budget: Option<usize>,
    this_frame: [f64; PARTS],
    period_start: Instant,
    period: Batch,
    period_frames: u32,
    period_drawing: Duration,
}

impl Meters {
    pub fn new() -> Self {
        let (readings, history, this_frame, period, period_drawing) = Default::default();
        Self {
            readings,
            history,
            ball_budget: None,
            this_frame,
            period_start: Instant::now(),
            period,
            period_frames: 0,
            period_drawing,
        }
    }

    pub fn note_adapter(&mut self, is_software: bool) {
        self.ball_budget.get_or_insert(if is_software { SOFTWARE_BALLS } else { 100 * SOFTWARE_BALLS });
    }

    pub fn note_batch(&mut self, batch: &Batch) {
        // Phases are thread time, so scale them to share out the wall time.
        let thread_time = batch.profile.thread_time().as_secs_f64().max(1e-12);
        for (part, time) in self.this_frame.iter_mut().zip(batch.profile.phases) {
            *part += 1000.0 * batch.time.as_secs_f64() * time.as_secs_f64() / thread_time;
        }
        self.period.steps += batch.steps;
        self.period.time += batch.time;
        self.period.counts += batch.counts;
        self.period.profile += &batch.profile;
    }

    /// `drawing` is the time that the frame took, and `waited` the time spent waiting for the one before it.
    pub fn note_frame(&mut self, drawing: Duration, waited: Duration) {
        self.this_frame[PARTS - 1] = 1000.0 * drawing.as_secs_f64();
        self.history.truncate(HISTORY - 1);
        self.history.push_front(std::mem::take(&mut self.this_frame));
        self.period_frames += 1;
        self.period_drawing += drawing + waited;
        if self.period_start.elapsed() >= PERIOD {
            self.close_period();
        }
    }

    fn close_period(&mut self) {
        let seconds = std::mem::replace(&mut self.period_start, Instant::now()).elapsed().as_secs_f64();
        let (frames, drawing) = (std::mem::take(&mut self.period_frames), std::mem::take(&mut self.period_drawing));
        let Batch { steps, time, counts, profile } = std::mem::take(&mut self.period);
        self.readings.fps = Some(f64::from(frames) / seconds);
        if steps > 0 {
            self.readings.step_ms = Some(1000.0 * time.as_secs_f64() / steps as f64);
            self.readings.collisions_per_second = Some(counts.total() as f64 / seconds);
            self.readings.guarded_share = Some(counts.guarded as f64 / counts.total().max(1) as f64);
            self.readings.candidates_per_step = Some(profile.candidates as f64 / steps as f64);
        }
        // The gap between the two limits is wider than a doubling, so that the budget does not swing.
        self.ball_budget = self.ball_budget.map(|budget| match (drawing / frames).as_millis() {
            100.. => (budget / 2).max(SOFTWARE_BALLS / 2),
            ..25 => (2 * budget).min(1000 * SOFTWARE_BALLS),
            _ => budget,
        });
    }
}

//! The running figures of the panel.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use super::simulation::StepBatch;
use crate::engine::Phase;

/// Batches in the plot of step time.
pub(super) const HISTORY: usize = 120;
/// Figures are averaged over this long, so that they can be read.
const PERIOD: Duration = Duration::from_millis(500);

/// Milliseconds of one step, by [`Phase`].
pub(super) type PhaseTimes = [f64; Phase::ALL.len()];

/// Figures for the last period that had steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepStats {
    pub step_ms: f64,
    pub phases: PhaseTimes,
    pub collisions_per_step: f64,
    pub guarded_share: f64,
    pub candidates_per_step: f64,
}

impl StepStats {
    fn of(StepBatch { steps, time, counts, profile, .. }: &StepBatch) -> Option<Self> {
        let step_ms = 1000.0 * time.as_secs_f64() / *steps as f64;
        (*steps > 0).then(|| Self {
            step_ms,
            phases: Phase::ALL.map(|phase| step_ms * profile.share_of(phase)),
            collisions_per_step: counts.total() as f64 / *steps as f64,
            guarded_share: counts.guarded as f64 / counts.total().max(1) as f64,
            candidates_per_step: profile.candidates as f64 / *steps as f64,
        })
    }
}

#[derive(Default)]
pub(super) struct PerfStats {
    pub readings: Option<StepStats>,
    pub fps: Option<f64>,
    /// The processor's time for a frame.
    pub draw_ms: Option<f64>,
    /// Of each recent batch, the newest first.
    pub history: VecDeque<PhaseTimes>,
    period: StatsPeriod,
}

struct StatsPeriod {
    start: Instant,
    steps: StepBatch,
    frames: u32,
    drawing: Duration,
}

impl Default for StatsPeriod {
    fn default() -> Self {
        let (steps, frames, drawing) = Default::default();
        Self { start: Instant::now(), steps, frames, drawing }
    }
}

impl PerfStats {
    /// Forgets the figures of a world or an engine that has gone.
    pub fn forget_steps(&mut self) {
        (self.readings, self.history, self.period.steps) = Default::default();
    }

    /// While the world is paused, each step is shown by itself.
    pub fn note_batch(&mut self, batch: &StepBatch, is_paused: bool) {
        let Some(readings) = StepStats::of(batch) else { return };
        self.history.truncate(HISTORY - 1);
        self.history.push_front(readings.phases);
        let sum = &mut self.period.steps;
        if is_paused || self.readings.is_none() {
            (self.readings, *sum) = (Some(readings), StepBatch::default());
        } else {
            sum.steps += batch.steps;
            sum.time += batch.time;
            sum.counts += batch.counts;
            sum.profile += &batch.profile;
        }
    }

    /// `drawing` is the time that the frame took.
    pub fn note_frame(&mut self, drawing: Duration) {
        self.period.frames += 1;
        self.period.drawing += drawing;
        if self.period.start.elapsed() < PERIOD {
            return;
        }
        let StatsPeriod { start, steps, frames, drawing } = std::mem::take(&mut self.period);
        self.fps = Some(f64::from(frames) / start.elapsed().as_secs_f64());
        self.draw_ms = Some(1000.0 * (drawing / frames).as_secs_f64());
        self.readings = StepStats::of(&steps).or(self.readings);
    }
}

//! Paces fixed steps against a display of any rate.

use web_time::Instant;

use crate::render::pace::time_unit;

/// The range of slow and fast motion.
pub(super) const SPEEDS: std::ops::RangeInclusive<f64> = 1.0 / 1024.0..=4.0;
/// A lone gap of this many seconds between frames means that the window was hidden. Wayland and browsers do not say so.
const ABSENCE_SECONDS: f64 = 1.0;
/// The display is never more than this far ahead of the world, in real seconds. Time beyond that is dropped, so a
/// machine that cannot keep up runs slower and never spirals.
const MAX_DEBT_SECONDS: f64 = 0.25;

#[derive(Debug)]
pub(super) struct PlaybackClock {
    /// A factor on [`time_unit`].
    pub speed: f64,
    /// How far the display is ahead of the latest step, in steps. From -1 to 0 it lies within that step.
    ahead: f64,
    /// The steps that the last frame was worth.
    steps_per_frame: f64,
    steps_per_second: f64,
    last_tick: Option<Instant>,
    was_gap_long: bool,
    /// The share of real time that has lately been kept.
    kept: f64,
}

impl PlaybackClock {
    pub fn new(speed: f64) -> Self {
        Self {
            speed,
            was_gap_long: false,
            ahead: 0.0,
            steps_per_frame: 0.0,
            steps_per_second: 0.0,
            last_tick: None,
            kept: 1.0,
        }
    }

    pub fn scale_speed(&mut self, factor: f64) {
        self.speed = (self.speed * factor).clamp(*SPEEDS.start(), *SPEEDS.end());
    }

    /// Moves the display on to `now`.
    pub fn tick(&mut self, now: Instant, dt: f64) {
        let elapsed = self.last_tick.replace(now).map_or(0.0, |then| (now - then).as_secs_f64());
        let is_gap_long = elapsed > ABSENCE_SECONDS;
        if !std::mem::replace(&mut self.was_gap_long, is_gap_long) && is_gap_long {
            return;
        }
        let steps_per_second = self.speed * time_unit(dt) / dt;
        (self.steps_per_second, self.steps_per_frame) = (steps_per_second, elapsed * steps_per_second);
        let wanted = self.ahead + self.steps_per_frame;
        self.ahead = wanted.min((MAX_DEBT_SECONDS * steps_per_second).max(1.0));
        if elapsed > 0.0 {
            let kept = (1.0 - (wanted - self.ahead) / self.steps_per_frame).max(0.0);
            self.kept += (kept - self.kept) * elapsed.min(1.0);
        }
    }

    /// Stops the display's time, which goes on from the next tick.
    pub fn stop(&mut self) {
        self.last_tick = None;
        self.ahead = self.ahead.min(0.0);
    }

    /// Shows the end of the latest step.
    pub fn snap(&mut self) {
        self.ahead = 0.0;
    }

    /// The steps that the world must take to reach the display.
    pub fn steps_due(&self) -> u64 {
        self.ahead.ceil() as u64
    }

    pub fn note_steps(&mut self, steps: u64) {
        self.ahead = (self.ahead - steps as f64).max(-1.0);
    }

    /// How much of the latest step the display has passed.
    pub fn fraction(&self) -> f64 {
        1.0 + self.ahead.min(0.0)
    }

    /// Whether frames fall between steps, so that smooth motion needs the paths within a step.
    pub fn shows_within_steps(&self) -> bool {
        self.steps_per_frame < 2.5 && self.slowdown().is_none()
    }

    /// Whether steps come so seldom that the eye would see each.
    pub fn is_slow_motion(&self) -> bool {
        self.steps_per_second < 40.0
    }

    /// The share of the wanted speed that is reached, if the world falls behind.
    pub fn slowdown(&self) -> Option<f64> {
        (self.kept < 0.9).then_some(self.kept)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const DT: f64 = 1.0 / 60.0;

    /// The time on the display at each frame, in steps, if the world can take `most_steps` in a frame.
    fn play(clock: &mut PlaybackClock, hertz: u32, most_steps: u64) -> Vec<f64> {
        let (start, mut steps) = (Instant::now(), 0);
        let frame = |index| {
            clock.tick(start + Duration::from_secs(1) * index / hertz, DT);
            let taken = clock.steps_due().min(most_steps);
            clock.note_steps(taken);
            steps += taken;
            steps as f64 - 1.0 + clock.fraction()
        };
        (0..=5 * hertz).map(frame).collect()
    }

    #[test]
    fn the_display_moves_evenly_at_any_rate_and_in_slow_motion() {
        for (hertz, speed) in [(144, 1.0), (60, 1.0), (25, 1.0), (60, 0.01)] {
            let mut clock = PlaybackClock::new(speed);
            let times = play(&mut clock, hertz, u64::MAX);
            let expected = speed / DT / f64::from(hertz);
            assert!(times.windows(2).all(|pair| (pair[1] - pair[0] - expected).abs() < 1e-6), "{hertz} Hz at {speed}");
            assert_eq!(clock.slowdown(), None);
        }
    }

    #[test]
    fn molecules_and_planets_take_60_steps_a_second() {
        for dt in [1e-13, 86_400.0] {
            let (mut clock, start) = (PlaybackClock::new(1.0), Instant::now());
            clock.tick(start, dt);
            clock.tick(start + Duration::from_millis(95), dt);
            assert_eq!((clock.steps_due(), clock.slowdown()), (6, None));
        }
    }

    #[test]
    fn one_long_gap_is_an_absence_and_two_are_a_slow_machine() {
        let (mut clock, start) = (PlaybackClock::new(1.0), Instant::now());
        clock.tick(start, DT);
        clock.tick(start + Duration::from_secs(60), DT);
        assert_eq!((clock.steps_due(), clock.slowdown()), (0, None));
        clock.tick(start + Duration::from_secs(62), DT);
        assert!(clock.slowdown().is_some());
    }

    #[test]
    fn a_world_that_cannot_keep_up_runs_slower_and_owes_little() {
        let mut clock = PlaybackClock::new(1.0);
        play(&mut clock, 20, 1);
        assert!(clock.steps_due() <= 15, "{clock:?}");
        assert!((clock.slowdown().unwrap() - 1.0 / 3.0).abs() < 0.02, "{clock:?}");
    }
}

//! Whether the world runs, and which steps to ask for.

use web_time::Instant;

use super::clock::PlaybackClock;
use super::display::WorldDisplay;
use super::launch::Launch;
use super::platform::IS_BROWSER;
use super::simulation::{PathRecording, Request, SimulationClient};

/// Paths cost as much as the step itself. With more balls than this, only slow motion is drawn between steps.
const MOST_SMOOTHED_BALLS: usize = 20_000;

pub struct Playback {
    pub clock: PlaybackClock,
    pub is_paused: bool,
    /// Whether steps have been asked for that have not come back.
    pub is_advancing: bool,
    /// Single steps that the user has asked for.
    pub steps_owed: u64,
    /// See [`Launch::steps`].
    pub steps_left: Option<u64>,
    /// Why the last step failed, until the user tries again.
    pub wedge: Option<String>,
}

impl Playback {
    pub fn new(&Launch { speed, paused, steps, .. }: &Launch) -> Self {
        let clock = PlaybackClock::new(speed);
        Self { clock, is_paused: paused, is_advancing: false, steps_owed: 0, steps_left: steps, wedge: None }
    }

    /// A benchmark has the machine to itself.
    pub fn is_running(&self, client: &SimulationClient) -> bool {
        !self.is_paused && self.steps_left != Some(0) && client.frame.benchmark.is_none() && client.breakdown.is_none()
    }

    pub fn toggle_pause(&mut self, client: &mut SimulationClient) {
        (self.is_paused, self.wedge) = (!self.is_paused, None);
        if self.is_paused {
            client.send(Request::Interrupt);
        }
        self.clock.stop();
    }

    pub fn step_once(&mut self) {
        (self.is_paused, self.wedge) = (true, None);
        self.clock.stop();
        self.steps_owed += 1;
    }

    /// For when a step has failed.
    pub fn halt(&mut self) {
        (self.is_paused, self.steps_owed) = (true, 0);
    }

    /// Moves the clock on to now, if the world runs.
    pub fn tick(&mut self, client: &SimulationClient) {
        if IS_BROWSER && self.steps_left.take_if(|left| *left == 0).is_some() {
            self.is_paused = true;
            self.clock.snap();
        }
        if self.is_running(client) {
            self.clock.tick(Instant::now(), client.frame.world_view.settings.dt);
        } else {
            self.clock.stop();
        }
    }

    /// Asks for the steps that are due, with the paths that `display` needs. Returns whether it asked for any.
    pub fn request_steps(&mut self, client: &mut SimulationClient, display: &WorldDisplay) -> bool {
        let steps = self.clock.steps_due().max(self.steps_owed).min(self.steps_left.unwrap_or(u64::MAX));
        if steps == 0 || self.is_advancing {
            return false;
        }
        let (look, world_view) = (&display.look, &client.frame.world_view);
        let is_worth_smoothing = self.clock.is_slow_motion() || world_view.balls.len() <= MOST_SMOOTHED_BALLS;
        let is_smoothed =
            is_worth_smoothing && self.clock.shows_within_steps() && display.shows_motion_of(world_view.settings.dt);
        let is_inspected = look.needs_paths() || client.frame.selected.is_some();
        let recording = if look.needs_turns(world_view.balls.len()) {
            PathRecording::Every
        } else if is_inspected || self.is_paused || is_smoothed {
            PathRecording::Last
        } else {
            PathRecording::None
        };
        client.send(Request::Advance { steps, recording });
        self.is_advancing = true;
        true
    }

    pub fn note_steps(&mut self, steps: u64) {
        self.is_advancing = false;
        self.clock.note_steps(steps);
        self.snap_if_paused();
        self.steps_owed = self.steps_owed.saturating_sub(steps);
        self.steps_left = self.steps_left.map(|left| left.saturating_sub(steps));
    }

    pub fn snap_if_paused(&mut self) {
        if self.is_paused {
            self.clock.snap();
        }
    }
}

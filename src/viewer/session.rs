//! The viewer's state, apart from its window: what it has asked of the world, and what it has heard back.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::camera::CameraControl;
use super::clock::PlaybackClock;
use super::hand::Hand;
use super::launch::{Launch, opening_zoom};
use super::platform::IS_BROWSER;
use super::simulation::{
    Edit, Gesture, Jump, PathRecording, Reply, Request, Simulation, StepBatch, Worker, WorldFrame,
};
use super::stats::PerfStats;
use super::user_file::{RecentFiles, UserFile};
use crate::engine::{Options, PathCorner};
use crate::formats::StateFormat;
use crate::model::{Presentation, Settings};
use crate::render::{ColorScale, Drawn, Look, Picture};
use crate::report::figures::FAST_GUARD_HINT;

/// A frame waits this long for the steps that it has just asked for, before it shows the old ones.
const STEP_TIMEOUT: Duration = Duration::from_millis(8);

/// What reaches the viewer from outside its own frames.
#[derive(Debug)]
pub enum ViewerMessage {
    /// The simulation has something to reply.
    Wake,
    Open(UserFile),
    #[cfg(target_family = "wasm")]
    Announce(String),
    Complain(String),
}

#[cfg(not(target_family = "wasm"))]
pub(super) type MessageSender = Arc<dyn Fn(ViewerMessage) + Send + Sync>;
#[cfg(target_family = "wasm")]
pub(super) type MessageSender = Arc<dyn Fn(ViewerMessage)>;

pub(super) struct Session {
    pub simulation: Simulation,
    pub sender: MessageSender,
    pub frame: WorldFrame,
    /// What the panel shows. They run ahead of the frame while requests are under way.
    pub options: Options,
    pub physics: Settings,
    pub clock: PlaybackClock,
    pub is_paused: bool,
    is_advancing: bool,
    /// Single steps that the user has asked for.
    steps_owed: u64,
    /// See [`Launch::steps`].
    steps_left: Option<u64>,
    pub wedge: Option<String>,
    /// Why the simulation has died, if it has.
    pub breakdown: Option<String>,
    /// How the next frame differs from the last, if it is of another world.
    jump: Option<Jump>,
    /// As in a [`Picture`].
    era: u64,
    turns: Vec<PathCorner>,
    pub view: CameraControl,
    pub look: Look,
    pub scale: ColorScale,
    has_named_settling: bool,
    pub hand: Hand,
    pub gesture: Gesture,
    pub files: RecentFiles,
    pub stats: PerfStats,
    pub drawn: Drawn,
    pub notice: Option<Notice>,
    pub pixels_per_point: f64,
    pub shows_panel: bool,
    pub shows_keys: bool,
    pub wants_screenshot: bool,
    wants_to_quit: bool,
    /// See [`Launch::guards_edits`].
    guards_edits: bool,
}

pub(super) struct Notice {
    pub text: String,
    pub is_error: bool,
    pub since: Instant,
}

impl Session {
    pub fn start(mut worker: Worker, launch: &Launch, sender: MessageSender) -> io::Result<Self> {
        worker.select(launch.follow);
        let (frame, waker) = (worker.frame(), Arc::clone(&sender));
        let scale = ColorScale::of(&frame.world_view);
        Ok(Self {
            simulation: Simulation::start(worker, move || waker(ViewerMessage::Wake))?,
            sender,
            options: frame.options,
            physics: frame.world_view.settings,
            clock: PlaybackClock::new(launch.speed),
            is_paused: launch.paused,
            is_advancing: false,
            steps_owed: 0,
            steps_left: launch.steps,
            wedge: None,
            breakdown: None,
            jump: None,
            era: 0,
            turns: Vec::new(),
            view: CameraControl::new(launch.zoom, launch.follow.is_some()),
            look: launch.look,
            scale,
            has_named_settling: false,
            hand: Hand::new(scale.radii[0]),
            gesture: Gesture::default(),
            files: RecentFiles {
                listed: frame.file.iter().cloned().collect(),
                unopened: None,
                separates: frame.scene.separates(),
            },
            stats: PerfStats::new(),
            drawn: Drawn::default(),
            notice: None,
            pixels_per_point: 1.0,
            shows_panel: launch.panel,
            shows_keys: false,
            wants_screenshot: false,
            wants_to_quit: false,
            guards_edits: launch.guards_edits,
            frame,
        })
    }

    /// A benchmark has the machine to itself.
    pub fn is_running(&self) -> bool {
        !self.is_paused && self.steps_left != Some(0) && self.frame.benchmark.is_none() && self.breakdown.is_none()
    }

    /// Whether the frame answers all that has been asked.
    pub fn is_up_to_date(&self) -> bool {
        self.frame.requests_done == self.simulation.requests_sent() && self.steps_owed == 0
    }

    /// Whether the window should close. Nobody is there to read about a stop if it would have closed by itself.
    pub fn is_over(&self, is_counting_frames: bool) -> bool {
        let is_unattended = is_counting_frames || self.steps_left.is_some();
        let has_stopped = self.wedge.is_some() || self.breakdown.is_some();
        !IS_BROWSER && (self.wants_to_quit || self.steps_left == Some(0) || (is_unattended && has_stopped))
    }

    /// Brings the world up to the display's time, as far as it can without holding up the frame.
    pub fn advance(&mut self) {
        let shown = self.picture().time();
        self.turns.retain(|turn| turn.time > shown);
        self.take_replies(Duration::ZERO);
        if IS_BROWSER && self.steps_left.take_if(|left| *left == 0).is_some() {
            self.is_paused = true;
            self.clock.snap();
        }
        if self.is_running() {
            self.clock.tick(Instant::now(), self.frame.world_view.settings.dt);
        } else {
            self.clock.stop();
        }
        if self.request_steps() {
            self.take_replies(STEP_TIMEOUT);
            // A world that is behind works on while this frame is drawn.
            self.request_steps();
        }
    }

    /// Sends whatever has become due, so that it need not wait for the next event.
    pub fn request_work(&mut self) {
        if self.request_steps() || !self.is_up_to_date() {
            return;
        }
        let WorldFrame { world_view, paths, coming, .. } = &self.frame;
        let has_no_last_step =
            (self.look.needs_paths() && paths.is_none()) || (self.look.needs_grid() && world_view.tiles.is_empty());
        if self.is_paused && has_no_last_step && coming.is_none() {
            self.simulation.send(Request::PreviewStep);
        }
    }

    /// Whether a benchmark waits to be told to go on.
    pub fn is_benchmark_due(&self) -> bool {
        self.frame.benchmark.is_some() && self.is_up_to_date()
    }

    fn request_steps(&mut self) -> bool {
        let steps = self.clock.steps_due().max(self.steps_owed).min(self.steps_left.unwrap_or(u64::MAX));
        if steps == 0 || self.is_advancing {
            return false;
        }
        let is_inspected = self.look.needs_paths() || self.frame.selected.is_some();
        let recording = if self.look.needs_turns(self.frame.world_view.balls.len()) {
            PathRecording::Every
        } else if is_inspected || self.is_paused || self.clock.shows_within_steps() {
            PathRecording::Last
        } else {
            PathRecording::None
        };
        self.simulation.send(Request::Advance { steps, recording });
        self.is_advancing = true;
        true
    }

    pub fn take_message(&mut self, message: ViewerMessage) {
        match message {
            ViewerMessage::Wake => {}
            ViewerMessage::Open(file) => self.open(file),
            #[cfg(target_family = "wasm")]
            ViewerMessage::Announce(text) => self.announce(text),
            ViewerMessage::Complain(text) => self.complain(text),
        }
    }

    fn take_replies(&mut self, timeout: Duration) {
        let started = Instant::now();
        loop {
            let wait = if self.is_advancing { timeout.saturating_sub(started.elapsed()) } else { Duration::ZERO };
            let Some(reply) = self.simulation.receive(wait) else { return };
            match reply {
                Reply::Frame(frame) => self.take_frame(*frame),
                Reply::Jumped(jump, text) => {
                    (self.jump, self.wedge, self.notice) = (self.jump.max(Some(jump)), None, None);
                    self.files.unopened = None;
                    self.announce(text);
                }
                Reply::Saved(path) => self.announce(format!("Saved {}", path.display())),
                Reply::Noted(text) => {
                    let earlier = self.notice.take().map(|notice| notice.text + "\n");
                    self.announce(earlier.unwrap_or_default() + &text);
                }
                Reply::Refused(text) => self.complain(text),
                Reply::Wedged(text) => (self.wedge, self.is_paused, self.steps_owed) = (Some(text), true, 0),
                #[cfg(target_family = "wasm")]
                Reply::Stalled(text) => {
                    (self.is_paused, self.steps_owed) = (true, 0);
                    self.simulation.send(Request::Benchmark(None));
                    self.complain(text);
                }
                #[cfg(not(target_family = "wasm"))]
                Reply::Broken(cause) => self.breakdown = Some(cause),
            }
        }
    }

    fn take_frame(&mut self, frame: WorldFrame) {
        let before = std::mem::replace(&mut self.frame, frame);
        if self.frame.options != before.options {
            self.stats.forget_steps();
        }
        if let Some(file) = self.frame.file.as_ref().filter(|_| !Arc::ptr_eq(&self.frame.scene, &before.scene)) {
            self.files.list(file);
        }
        match self.jump.take() {
            Some(jump) => self.take_jump(jump, &before),
            None => self.scale.follow(ColorScale::of(&self.frame.world_view)),
        }
        // Trails fade with the steps, so in a paused world those of erased balls would stay.
        if !self.is_running() && self.frame.world_view.balls.len() < before.world_view.balls.len() {
            self.era += 1;
        }
        if let Some(batch) = self.frame.batch.take() {
            self.take_batch(batch);
        }
        if self.frame.requests_done == self.simulation.requests_sent() {
            (self.options, self.physics) = (self.frame.options, self.frame.world_view.settings);
        }
    }

    fn take_jump(&mut self, jump: Jump, before: &WorldFrame) {
        (self.era, self.turns, self.scale) = (self.era + 1, Vec::new(), ColorScale::of(&self.frame.world_view));
        self.clock.snap();
        self.stats.forget_steps();
        if jump == Jump::ToAnotherScene {
            self.view.fit_at(opening_zoom(&self.frame.scene));
        } else if self.frame.world_view.settings.bounds() != before.world_view.settings.bounds() {
            self.view.fit();
        }
        let [old, new] = [before, &self.frame].map(|frame| Look::of(&frame.scene.presentation()));
        // A scene's caption speaks of its own look.
        self.look = if jump == Jump::ToAnotherScene { new } else { self.look.carried_over(&old, &new) };
        if jump == Jump::ToAnotherScene {
            (self.has_named_settling, self.hand.radius) = (false, self.scale.radii[0]);
        }
    }

    fn take_batch(&mut self, batch: StepBatch) {
        self.is_advancing = false;
        self.clock.note_steps(batch.steps);
        if self.is_paused {
            self.clock.snap();
        }
        self.steps_owed = self.steps_owed.saturating_sub(batch.steps);
        self.steps_left = self.steps_left.map(|left| left.saturating_sub(batch.steps));
        self.stats.note_batch(&batch, self.is_paused);
        if batch.counts.guarded_fast > 0 && !self.has_named_settling && self.notice.is_none() {
            self.has_named_settling = true;
            self.announce(format!("Note: {FAST_GUARD_HINT}. Ticking \"settle\" lets them come to rest."));
        }
        self.turns.extend(batch.turns);
    }

    pub fn picture(&self) -> Picture<'_> {
        let frame = &self.frame;
        Picture {
            paths: frame.paths.as_ref(),
            collisions: &frame.collisions,
            coming: frame.coming.as_ref().and_then(Option::as_deref),
            turns: self.look.needs_turns(frame.world_view.balls.len()).then_some(&self.turns),
            era: self.era,
            start_heights: Some(&frame.start_heights),
            tunnelled: frame.tunnelled.as_deref().unwrap_or_default(),
            fraction: if frame.paths.is_some() { self.clock.fraction() } else { 1.0 },
            selected: frame.selected,
            sketch: self.hand.sketch,
            ball_budget: self.stats.ball_budget.map_or(usize::MAX, |budget| budget.0),
            line_width: self.pixels_per_point,
            ..Picture::new(&frame.world_view, self.view.camera, self.look, self.scale)
        }
    }

    pub fn toggle_pause(&mut self) {
        (self.is_paused, self.wedge) = (!self.is_paused, None);
        if self.is_paused {
            self.simulation.send(Request::Interrupt);
        }
        self.clock.stop();
    }

    pub fn step_once(&mut self) {
        (self.is_paused, self.wedge) = (true, None);
        self.clock.stop();
        self.steps_owed += 1;
    }

    /// A second request counts while the warning about the first is still shown.
    pub fn ask_to_quit(&mut self) {
        const WARNING: &str = "Your edits are not saved. Ctrl+S saves them; close again to drop them.";
        let is_warned = self.notice.as_ref().is_some_and(|notice| notice.text == WARNING);
        if self.guards_edits && self.frame.is_unsaved && !is_warned && self.breakdown.is_none() {
            self.complain(WARNING.into());
        } else {
            self.wants_to_quit = true;
        }
    }

    pub fn restart(&mut self) {
        self.simulation.send(Request::Restart { balls: None, seed: None });
    }

    /// The world checks an edit at the end of its last step, so a paused display must show that moment too.
    pub fn edit(&mut self, edit: Edit) {
        if self.is_paused {
            self.clock.snap();
        }
        self.simulation.send(Request::Edit(edit, self.hand.press.map_or(self.gesture, |press| press.gesture)));
    }

    pub fn open(&mut self, file: UserFile) {
        self.files.unopened = Some(file.clone());
        self.simulation.send(Request::Open { file, separate: self.files.separates });
    }

    pub fn retry_refused_file(&mut self) {
        if let Some(file) = self.files.unopened.take() {
            self.open(file);
        }
    }

    pub fn save_snapshot(&mut self) {
        self.save(StateFormat::Snapshot);
    }

    pub fn save_scene(&mut self) {
        self.save(StateFormat::Scene);
    }

    fn save(&mut self, format: StateFormat) {
        self.simulation.send(Request::Save { stem: self.file_stem(), format, presentation: self.presentation() });
    }

    /// The look that goes into a file. A built-in caption would not suit what the user has made of its scene.
    pub fn presentation(&self) -> Presentation {
        let Look { color_by, palette, trails, .. } = self.look;
        let caption = self.frame.scene.presentation().caption.filter(|_| self.frame.file.is_some());
        Presentation { caption, color: Some(color_by), palette: Some(palette), trails: Some(trails) }
    }

    /// What a file that is saved now is called, without its extension.
    pub fn file_stem(&self) -> String {
        let scene = Path::new(self.frame.scene.name()).file_stem().unwrap_or_default().to_string_lossy();
        // A file that was itself saved here loses its prefix and its numbers, or the name would grow with each save.
        let own =
            scene.strip_prefix("carom-").map(|rest| rest.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-'));
        format!("carom-{}-{}", own.unwrap_or(&scene), self.frame.world_view.steps)
    }

    pub fn announce(&mut self, text: String) {
        if !text.is_empty() {
            self.notice = Some(Notice { text, is_error: false, since: Instant::now() });
        }
    }

    pub fn complain(&mut self, text: String) {
        self.notice = Some(Notice { text, is_error: true, since: Instant::now() });
    }
}

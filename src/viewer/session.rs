//! The viewer apart from its window: its parts, and what passes between them.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::display::WorldDisplay;
use super::files::FileList;
use super::launch::Launch;
use super::message::{MessageSender, ViewerMessage};
use super::notices::{NoticeKind, Notices};
use super::platform::IS_BROWSER;
use super::playback::Playback;
use super::simulation::{Jump, Reply, Request, SimulationClient, Worker, WorldFrame};
use super::stats::PerfStats;
use super::tools::{Picker, ToolAction, Toolbox};
use crate::formats::StateFormat;
use crate::render::Picture;

/// A frame waits this long for the steps that it has just asked for, before it shows the old ones.
const STEP_TIMEOUT: Duration = Duration::from_millis(8);

pub(super) struct Session {
    pub client: SimulationClient,
    pub playback: Playback,
    pub display: WorldDisplay,
    pub toolbox: Toolbox,
    pub files: FileList,
    pub notices: Notices,
    pub stats: PerfStats,
    pub flags: UiFlags,
}

#[derive(Default)]
pub(super) struct UiFlags {
    pub shows_panel: bool,
    pub shows_keys: bool,
    /// Whether a field or a list of the panel had the keyboard in the last frame.
    pub was_typing: bool,
    pub wants_screenshot: bool,
    wants_to_quit: bool,
    /// See [`Launch::guards_edits`].
    guards_edits: bool,
}

impl Session {
    pub fn start(mut worker: Worker, launch: &Launch, sender: MessageSender) -> io::Result<Self> {
        worker.live.select(launch.follow);
        let client = SimulationClient::start(worker, sender.clone())?;
        let display = WorldDisplay::new(launch, &client.frame);
        Ok(Self {
            playback: Playback::new(launch),
            toolbox: Toolbox::new(display.scale.radii[0]),
            files: FileList::new(&client.frame, sender),
            notices: Notices::default(),
            stats: PerfStats::default(),
            flags: UiFlags { shows_panel: launch.panel, guards_edits: launch.guards_edits, ..UiFlags::default() },
            client,
            display,
        })
    }

    pub fn is_running(&self) -> bool {
        self.playback.is_running(&self.client)
    }

    /// Whether the frame answers all that has been asked.
    pub fn is_up_to_date(&self) -> bool {
        self.client.backlog() == 0 && self.playback.steps_owed == 0
    }

    /// Whether a benchmark waits to be told to go on.
    pub fn is_benchmark_due(&self) -> bool {
        self.client.frame.benchmark.is_some() && self.is_up_to_date()
    }

    /// Whether the window should close. Nobody is there to read about a stop if it would have closed by itself.
    pub fn is_over(&self, is_counting_frames: bool) -> bool {
        let Playback { steps_left, wedge, .. } = &self.playback;
        let is_unattended = is_counting_frames || steps_left.is_some();
        let has_stopped = wedge.is_some() || self.client.breakdown.is_some();
        !IS_BROWSER && (self.flags.wants_to_quit || *steps_left == Some(0) || (is_unattended && has_stopped))
    }

    pub fn picture(&self) -> Picture<'_> {
        Picture { sketch: self.toolbox.sketch, ..self.display.picture(&self.client.frame, &self.playback.clock) }
    }

    /// Brings the world up to the display's time, as far as it can without holding up the frame.
    pub fn advance(&mut self) {
        let shown = self.picture().time();
        self.display.turns.retain(|turn| turn.time > shown);
        self.take_replies(Duration::ZERO);
        self.playback.tick(&self.client);
        if self.playback.request_steps(&mut self.client, &self.display) {
            self.take_replies(STEP_TIMEOUT);
            // A world that is behind works on while this frame is drawn.
            self.playback.request_steps(&mut self.client, &self.display);
        }
    }

    /// Sends whatever has become due, so that it need not wait for the next event.
    pub fn request_work(&mut self) {
        self.display.follow_scale(&self.client.frame, self.is_running());
        let look = self.display.look;
        self.playback.request_steps(&mut self.client, &self.display);
        let WorldFrame { world_view, paths, preview, .. } = &self.client.frame;
        let has_no_last_step =
            (look.needs_paths() && paths.is_none()) || (look.needs_grid() && world_view.tiles.is_empty());
        if self.playback.is_paused && self.is_up_to_date() && has_no_last_step && preview.is_none() {
            self.client.send(Request::PreviewStep);
        }
    }

    pub fn take_message(&mut self, message: ViewerMessage) {
        match message {
            ViewerMessage::Wake => {}
            ViewerMessage::Open(file) => self.files.open(file, &mut self.client),
            ViewerMessage::Notice(kind, text) => self.notices.show(kind, text),
        }
    }

    fn take_replies(&mut self, timeout: Duration) {
        let deadline = Instant::now() + timeout;
        loop {
            let wait = self.playback.is_advancing.then(|| deadline.saturating_duration_since(Instant::now()));
            let Some(reply) = self.client.simulation.receive(wait.unwrap_or_default()) else { return };
            match reply {
                Reply::Frame(frame) => self.take_frame(*frame),
                Reply::Jumped(note) => {
                    (self.playback.wedge, self.notices.current, self.files.unopened) = (None, None, None);
                    note.inspect(|note| self.notices.append(note));
                }
                Reply::Saved(path) => self.notices.saved(path.display()),
                Reply::Noted(text) => self.notices.append(&text),
                Reply::Refused(text) => self.notices.error(text),
                Reply::Wedged(cause) => {
                    self.playback.halt();
                    self.playback.wedge = Some(cause);
                }
                Reply::Aborted { cause, is_fatal: true } => self.client.breakdown = Some(cause),
                Reply::Aborted { cause, is_fatal: false } => {
                    self.playback.halt();
                    self.client.send(Request::Benchmark(None));
                    self.notices.error(cause);
                }
            }
        }
    }

    fn take_frame(&mut self, mut frame: WorldFrame) {
        let batch = frame.batch.take();
        let before = self.client.replace_frame(frame);
        let frame = &self.client.frame;
        if frame.options != before.options || frame.jump.is_some() {
            self.stats.forget_steps();
        }
        if let Some(file) = frame.file.as_ref().filter(|_| !Arc::ptr_eq(&frame.scene, &before.scene)) {
            self.files.add(file);
        }
        if let Some(jump) = frame.jump {
            self.playback.clock.snap();
            self.display.jump(jump, frame, &before);
        }
        if frame.jump == Some(Jump::ToAnotherScene) {
            self.toolbox.radius = self.display.scale.radii[0];
        }
        // Trails fade with the steps, so in a paused world those of erased balls would stay.
        if !self.is_running() && frame.world_view.balls.len() < before.world_view.balls.len() {
            self.display.restart_trails();
        }
        let Some(batch) = batch else { return };
        self.playback.note_steps(batch.steps);
        self.stats.note_batch(&batch, self.playback.is_paused);
        self.display.turns.extend(batch.turns);
    }

    /// Lets the toolbox look at the picture, and carries out what it decides.
    pub fn use_toolbox(&mut self, decide: impl FnOnce(&mut Toolbox, &Picker) -> Vec<ToolAction>) {
        let picker = Picker(self.display.picture(&self.client.frame, &self.playback.clock));
        self.toolbox.is_running = !self.playback.is_paused;
        for action in decide(&mut self.toolbox, &picker) {
            self.apply(action);
        }
    }

    pub fn apply(&mut self, action: ToolAction) {
        match action {
            ToolAction::Edit(edit, gesture) => {
                // The world checks an edit at the end of its last step, so a paused display must show that moment too.
                self.playback.snap_if_paused();
                self.client.send(Request::Edit(edit, gesture));
            }
            ToolAction::Cancel(gesture) => self.client.send(Request::Cancel(gesture)),
            ToolAction::Pan(points) => self.display.camera.pan(points),
            ToolAction::Select(ball) => {
                self.display.camera.follow();
                self.client.frame.selected = ball;
                self.client.send(Request::Select(ball.map(|stored| self.client.frame.world_view.serial_of(&stored))));
            }
        }
    }

    pub fn save(&mut self, format: StateFormat) {
        let (stem, presentation) = (self.client.frame.file_stem(), self.client.frame.presentation(&self.display.look));
        self.client.send(Request::Save { stem, format, presentation });
    }

    pub fn ask_to_quit(&mut self) {
        let is_warned = self.notices.current.as_ref().is_some_and(|notice| notice.kind == NoticeKind::UnsavedEdits);
        let can_save = self.client.frame.unsaved.is_some() && self.client.breakdown.is_none();
        if self.flags.guards_edits && can_save && !is_warned {
            let warning = "Your edits are not saved. Ctrl+S saves them; close again to drop them.";
            self.notices.show(NoticeKind::UnsavedEdits, warning.into());
        } else {
            self.flags.wants_to_quit = true;
        }
    }
}

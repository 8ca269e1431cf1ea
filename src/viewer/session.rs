//! The viewer's state, apart from its window.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Align2, Color32, Ui};

use super::Launch;
use super::clock::Clock;
use super::hand::Hand;
use super::meters::Meters;
use super::simulation::{Frame, Order, Report, Simulation};
use super::view::View;
use crate::engine::Options;
use crate::geometry::Rect;
use crate::model::{Obstacles, Settings};
use crate::render::{ColorScale, Drawn, Gpu, Look, Picture, captions};
use crate::report::figures::{FAST_GUARD_HINT, counted, grouped, printable};
use crate::scene::Scene;

/// A frame waits this long for the steps that it has just asked for, before it shows the old ones.
const STEP_PATIENCE: Duration = Duration::from_millis(8);
const NOTICE_TIME: Duration = Duration::from_secs(8);
pub(super) const WARNING_COLOR: Color32 = Color32::from_rgb(255, 170, 90);

pub(super) struct Session {
    pub simulation: Simulation,
    pub frame: Frame,
    pub scene: Scene,
    /// What the panel shows. They run ahead of the frame while orders are under way.
    pub options: Options,
    pub physics: Settings,
    pub clock: Clock,
    pub is_paused: bool,
    is_advancing: bool,
    /// Single steps that the user has asked for.
    steps_owed: u64,
    /// For `--steps`.
    steps_left: Option<u64>,
    pub wedge: Option<String>,
    pub view: View,
    pub look: Look,
    pub scale: ColorScale,
    /// Whether the next frame is the first of another scene, and so sets the scale afresh.
    has_new_scene: bool,
    has_named_settling: bool,
    pub hand: Hand,
    pub meters: Meters,
    pub drawn: Drawn,
    notice: Option<Notice>,
    pixels_per_point: f64,
    pub shows_panel: bool,
    pub shows_keys: bool,
    pub wants_screenshot: bool,
    pub wants_to_quit: bool,
}

struct Notice {
    text: String,
    is_error: bool,
    since: Instant,
}

impl Session {
    pub fn new(scene: Scene, simulation: Simulation, frame: Frame, launch: &Launch) -> Self {
        Self {
            simulation,
            scene,
            options: frame.options,
            physics: frame.sight.settings,
            scale: ColorScale::of(&frame.sight),
            frame,
            clock: Clock::new(),
            is_paused: launch.paused,
            is_advancing: false,
            steps_owed: 0,
            steps_left: launch.steps,
            wedge: None,
            view: View::new(launch.zoom, launch.follow.is_some() && launch.zoom > 1.0),
            look: launch.look,
            has_new_scene: false,
            has_named_settling: false,
            hand: Hand::default(),
            meters: Meters::new(),
            drawn: Drawn::default(),
            notice: None,
            pixels_per_point: 1.0,
            shows_panel: launch.panel,
            shows_keys: false,
            wants_screenshot: false,
            wants_to_quit: false,
        }
    }

    pub fn is_running(&self) -> bool {
        !self.is_paused && self.steps_left != Some(0)
    }

    /// Whether the window should close. Nobody is there to read about a wedge if it would have closed by itself.
    pub fn is_over(&self, is_counting_frames: bool) -> bool {
        let is_unattended = is_counting_frames || self.steps_left.is_some();
        self.wants_to_quit || self.steps_left == Some(0) || (is_unattended && self.wedge.is_some())
    }

    /// Brings the world up to the display's time, as far as it can without holding up the frame.
    pub fn advance(&mut self) {
        self.take_reports(Duration::ZERO);
        if self.is_running() {
            self.clock.tick(Instant::now(), self.frame.sight.settings.dt);
        } else {
            self.clock.rest();
        }
        if self.request_steps() {
            self.take_reports(STEP_PATIENCE);
            // A world that is behind works on while this frame is drawn.
            self.request_steps();
        }
    }

    fn request_steps(&mut self) -> bool {
        let steps = self.clock.steps_due().max(self.steps_owed).min(self.steps_left.unwrap_or(u64::MAX));
        if steps == 0 || self.is_advancing {
            return false;
        }
        let is_inspected = self.look.needs_paths() || self.frame.selected.is_some();
        self.simulation
            .send(Order::Advance { steps, record: is_inspected || self.is_paused || self.clock.shows_within_steps() });
        self.is_advancing = true;
        true
    }

    fn take_reports(&mut self, patience: Duration) {
        let deadline = Instant::now() + patience;
        loop {
            let wait =
                if self.is_advancing { deadline.saturating_duration_since(Instant::now()) } else { Duration::ZERO };
            match self.simulation.reports.recv_timeout(wait) {
                Ok(Report::Frame(frame)) => self.take_frame(*frame),
                Ok(Report::Loaded { scene, is_restart, notes }) => self.take_scene(*scene, is_restart, &notes),
                Ok(Report::Saved(path, outcome)) => self.announce_file(&path, outcome),
                Ok(Report::Refused(text)) => self.announce(text, true),
                Ok(Report::Wedged(text)) => (self.wedge, self.is_paused, self.steps_owed) = (Some(text), true, 0),
                Err(_) => return,
            }
        }
    }

    fn take_frame(&mut self, frame: Frame) {
        if let Some(batch) = &frame.batch {
            self.is_advancing = false;
            self.clock.note_steps(batch.steps);
            if self.is_paused {
                self.clock.snap();
            }
            self.steps_owed = self.steps_owed.saturating_sub(batch.steps);
            self.steps_left = self.steps_left.map(|left| left.saturating_sub(batch.steps));
            self.meters.note_batch(batch);
            if batch.counts.guarded_fast > 0 && !std::mem::replace(&mut self.has_named_settling, true) {
                self.announce(
                    format!("Note: {FAST_GUARD_HINT}. Tick \"settle\" in the panel, or give --settle."),
                    false,
                );
            }
        }
        if frame.orders_done == self.simulation.orders_sent() {
            (self.options, self.physics) = (frame.options, frame.sight.settings);
        }
        let scale = ColorScale::of(&frame.sight);
        if std::mem::take(&mut self.has_new_scene) {
            self.scale = scale
        } else {
            self.scale.follow(scale)
        }
        self.frame = frame;
    }

    fn take_scene(&mut self, scene: Scene, is_restart: bool, notes: &[String]) {
        // The user's own choice of colours outlasts a scene, but a scene's does not.
        if !is_restart {
            let chosen = Some(self.look.color_by).filter(|&color_by| self.scene.color_by() != Some(color_by));
            self.look.color_by = scene.color_by().or(chosen).unwrap_or_default();
        }
        (self.scene, self.wedge, self.notice) = (scene, None, None);
        if !notes.is_empty() {
            self.announce(notes.join("\n"), false);
        }
        self.has_new_scene = true;
        self.clock.snap();
        if !is_restart {
            self.has_named_settling = false;
            self.view.fit();
        }
    }

    /// Handles this frame's input, and lays out everything that egui draws.
    pub fn interact(&mut self, ui: &mut Ui, gpu: &Gpu) {
        self.pixels_per_point = ui.pixels_per_point().into();
        self.meters.note_adapter(gpu.is_software());
        self.obey_keys(ui);
        if self.shows_panel {
            self.panel(ui, gpu);
        }
        let area = ui.available_rect_before_wrap();
        let [left, top, right, bottom] = [area.left(), area.top(), area.right(), area.bottom()]
            .map(|edge| (f64::from(edge) * self.pixels_per_point).round());
        let viewport = Rect::new(left, top, right.max(left + 1.0), bottom.max(top + 1.0));
        let followed = self.frame.selected.map(|stored| self.picture().position_of(&stored));
        self.view.update(&self.frame.sight.settings.bounds(), viewport, followed);
        self.use_pointer(ui, area);

        captions::legends(ui, area, &self.picture(), &self.drawn);
        self.status(ui, area);
        self.notices(ui, area);
        self.selection_card(ui, area);
        self.key_list(ui);
        // An order that the input has just made due must not wait for the next event.
        self.request_steps();
    }

    pub fn picture(&self) -> Picture<'_> {
        let frame = &self.frame;
        Picture {
            paths: frame.paths.as_ref(),
            collisions: &frame.collisions,
            fraction: if frame.paths.is_some() { self.clock.fraction() } else { 1.0 },
            selected: frame.selected,
            sketch: self.hand.sketch,
            ball_budget: self.meters.ball_budget.unwrap_or(usize::MAX),
            line_width: self.pixels_per_point,
            ..Picture::new(&frame.sight, self.view.camera, self.look, self.scale)
        }
    }

    pub fn title(&self) -> String {
        let sight = &self.frame.sight;
        let Obstacles { rects, segments } = sight.obstacles.all();
        let facts = [self.scene.name().to_owned(), counted(sight.balls.len(), "ball"), counted(rects.len(), "rect")];
        let facts = facts.into_iter().chain((!segments.is_empty()).then(|| counted(segments.len(), "segment")));
        let parts = ["carom".into()].into_iter().chain(facts).chain([format!("step {}", grouped(sight.steps))]);
        printable(&parts.chain(self.remarks().map(|(text, _)| text)).collect::<Vec<_>>().join(" | "))
    }

    /// What the user should know right now, and whether it is a warning.
    fn remarks(&self) -> impl Iterator<Item = (String, bool)> {
        let slowdown = self.clock.slowdown().filter(|_| self.is_running());
        let all = self.frame.sight.obstacles.all();
        let is_settled = self.frame.orders_done == self.simulation.orders_sent() && self.steps_owed == 0;
        [
            self.is_paused.then(|| (if is_settled { "paused" } else { "working" }.into(), false)),
            self.wedge.as_ref().map(|_| ("wedged".into(), true)),
            slowdown.map(|kept| (format!("cannot keep up: running at {:.0}% of the set speed", 100.0 * kept), true)),
            self.frame
                .tunnelled
                .map(|count| (format!("{} passed through {}", counted(count, "ball"), all.any_one()), count > 0)),
            self.frame.asleep.map(|count| (format!("{} asleep", grouped(count)), false)),
            self.frame.selected.map(|stored| (format!("ball {} selected", stored.id), false)),
            self.drawn.probed.map(|[balls, obstacles]| {
                (format!("probe: {}, {}", counted(balls, "ball"), counted(obstacles, all.noun())), false)
            }),
        ]
        .into_iter()
        .flatten()
    }

    fn status(&self, ui: &Ui, area: egui::Rect) {
        let hint = (!self.shows_panel).then(|| (format!("{}   H shows the panel", self.rate_line()), false));
        let lines: Vec<_> = hint.into_iter().chain(self.remarks()).collect();
        if !lines.is_empty() {
            captions::card(ui, area, Align2::LEFT_TOP, |ui| {
                for (text, is_warning) in lines {
                    ui.colored_label(if is_warning { WARNING_COLOR } else { Color32::WHITE }, text);
                }
            });
        }
    }

    fn notices(&mut self, ui: &Ui, area: egui::Rect) {
        self.notice.take_if(|notice| notice.since.elapsed() > NOTICE_TIME);
        if let Some(notice) = &self.notice {
            ui.request_repaint_after(NOTICE_TIME.saturating_sub(notice.since.elapsed()));
        }
        let notice = self.notice.as_ref().map(|notice| (&notice.text, notice.is_error));
        let Some((text, is_error)) = notice.or(self.wedge.as_ref().map(|text| (text, true))) else { return };
        captions::card(ui, area, Align2::LEFT_BOTTOM, |ui| {
            let color = if is_error { WARNING_COLOR } else { Color32::WHITE };
            ui.label(ui.painter().layout(
                text.clone(),
                egui::FontId::proportional(14.0),
                color,
                (area.width() - 260.0).max(200.0),
            ));
        });
    }

    pub fn toggle_pause(&mut self) {
        (self.is_paused, self.wedge) = (!self.is_paused, None);
        if self.is_paused {
            self.simulation.send(Order::Rest);
        }
        self.clock.rest();
    }

    pub fn step_once(&mut self) {
        (self.is_paused, self.wedge) = (true, None);
        self.clock.rest();
        self.steps_owed += 1;
    }

    pub fn load(&mut self, scene: Scene, is_restart: bool) {
        self.simulation.send(Order::Load { scene: Box::new(scene), is_restart });
    }

    pub fn open(&mut self, path: &Path) {
        self.simulation.send(Order::Open(path.into()));
    }

    pub fn save(&mut self) {
        self.simulation.send(Order::Save(self.unused_file_name("snap")));
    }

    /// A name in the current folder that overwrites nothing.
    pub fn unused_file_name(&self, extension: &str) -> PathBuf {
        let scene = Path::new(self.scene.name()).file_stem().unwrap_or_default().to_string_lossy();
        let stem = format!("carom-{}-{}", scene.trim_start_matches("carom-"), self.frame.sight.steps);
        let mut name = PathBuf::from(format!("{stem}.{extension}"));
        for copy in 2_u64.. {
            if name.symlink_metadata().is_err() {
                break;
            }
            name = format!("{stem}-{copy}.{extension}").into();
        }
        name
    }

    pub fn announce_file(&mut self, path: &Path, outcome: io::Result<()>) {
        let path = std::path::absolute(path).unwrap_or(path.into());
        match outcome {
            Ok(()) => self.announce(format!("Saved {}", path.display()), false),
            Err(error) => self.announce(format!("Cannot write {}: {error}", path.display()), true),
        }
    }

    fn announce(&mut self, text: String, is_error: bool) {
        self.notice = Some(Notice { text, is_error, since: Instant::now() });
    }
}

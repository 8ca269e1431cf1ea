//! How the world is shown: the camera, the colours and the trails.

use std::time::Duration;

use web_time::Instant;

use super::camera::CameraControl;
use super::clock::PlaybackClock;
use super::launch::{Launch, opening_zoom};
use super::simulation::{Jump, WorldFrame};
use crate::engine::PathCorner;
use crate::model::ColorBy;
use crate::render::{ColorScale, DrawStats, Look, Paint, Picture};

/// While the world runs, its scale is measured no more often than this.
const SCALE_INTERVAL: Duration = Duration::from_millis(200);

pub struct WorldDisplay {
    pub camera: CameraControl,
    pub look: Look,
    pub scale: ColorScale,
    /// When it last followed the world, and the revision and the colouring that it then saw.
    scaled: (Instant, u64, ColorBy),
    paint: Option<Paint>,
    /// As in a [`Picture`].
    pub turns: Vec<PathCorner>,
    generation: u64,
    /// What the last frame drew.
    pub drawn: DrawStats,
}

impl WorldDisplay {
    pub fn new(launch: &Launch, frame: &WorldFrame) -> Self {
        Self {
            camera: CameraControl::new(launch.zoom, launch.center, launch.follow.is_some()),
            look: launch.look,
            scale: ColorScale::for_coloring(&frame.world_view, launch.look.color_by),
            scaled: (Instant::now(), frame.requests_done, launch.look.color_by),
            paint: launch.paint.clone(),
            turns: Vec::new(),
            generation: 0,
            drawn: DrawStats::default(),
        }
    }

    /// Lets the scale follow the world and the colouring.
    pub fn follow_scale(&mut self, frame: &WorldFrame, is_running: bool) {
        let ((when, revision, color_by), world_view) = (self.scaled, &frame.world_view);
        let is_due = revision != frame.requests_done && (!is_running || when.elapsed() > SCALE_INTERVAL);
        if is_due || color_by != self.look.color_by {
            self.scale.follow(ColorScale::for_coloring(world_view, self.look.color_by));
            self.scaled = (Instant::now(), frame.requests_done, self.look.color_by);
        }
    }

    /// Whether a fast ball moves by a pixel in a step.
    pub fn shows_motion_of(&self, dt: f64) -> bool {
        self.scale.top_speed * dt * self.camera.current.scale >= 1.0
    }

    pub fn restart_trails(&mut self) {
        self.generation += 1;
    }

    /// Adapts to a `frame` that is of another world than the one `before` it.
    pub fn jump(&mut self, jump: Jump, frame: &WorldFrame, before: &WorldFrame) {
        self.restart_trails();
        let [old, new] = [before, frame].map(|frame| Look::of(&frame.scene.presentation()));
        // A scene's caption speaks of its own look.
        self.look = if jump == Jump::ToAnotherScene { new } else { self.look.carried_over(&old, &new) };
        (self.turns, self.scale) = (Vec::new(), ColorScale::for_coloring(&frame.world_view, self.look.color_by));
        let recipe = |frame: &WorldFrame| (frame.scene.generated_balls(), frame.scene.seed());
        self.paint.take_if(|_| jump == Jump::ToAnotherScene || recipe(frame) != recipe(before));
        if jump == Jump::ToAnotherScene {
            self.camera.fit_at(opening_zoom(&frame.scene));
        } else if frame.world_view.settings.bounds() != before.world_view.settings.bounds() {
            self.camera.fit_at(1.0);
        }
    }

    pub fn picture<'a>(&'a self, frame: &'a WorldFrame, clock: &PlaybackClock) -> Picture<'a> {
        Picture {
            paths: frame.paths.as_ref(),
            collisions: &frame.collisions,
            coming: frame.preview.as_ref().and_then(Option::as_deref),
            turns: self.look.needs_turns(frame.world_view.balls.len()).then_some(&self.turns),
            generation: self.generation,
            revision: Some(frame.requests_done),
            paint: self.paint.as_ref(),
            start_heights: Some(&frame.start_heights),
            tunnelled: frame.tunnelled.as_deref().unwrap_or_default(),
            fraction: if frame.paths.is_some() { clock.fraction() } else { 1.0 },
            selected: frame.selected,
            line_width: self.camera.pixels_per_point,
            ..Picture::new(&frame.world_view, self.camera.current, self.look, self.scale)
        }
    }
}

//! How the world is shown: the camera, the colours and the trails.

use super::camera::CameraControl;
use super::clock::PlaybackClock;
use super::launch::{Launch, opening_zoom};
use super::simulation::{Jump, WorldFrame};
use crate::engine::PathCorner;
use crate::render::{ColorScale, DrawStats, Look, Picture};

pub struct WorldDisplay {
    pub camera: CameraControl,
    pub look: Look,
    pub scale: ColorScale,
    /// As in a [`Picture`].
    pub turns: Vec<PathCorner>,
    generation: u64,
    /// What the last frame drew.
    pub drawn: DrawStats,
}

impl WorldDisplay {
    pub fn new(launch: &Launch, frame: &WorldFrame) -> Self {
        let (camera, scale) =
            (CameraControl::new(launch.zoom, launch.follow.is_some()), ColorScale::of(&frame.world_view));
        Self { camera, look: launch.look, scale, turns: Vec::new(), generation: 0, drawn: DrawStats::default() }
    }

    pub fn restart_trails(&mut self) {
        self.generation += 1;
    }

    /// Adapts to a `frame` that is of another world than the one `before` it.
    pub fn jump(&mut self, jump: Jump, frame: &WorldFrame, before: &WorldFrame) {
        self.restart_trails();
        (self.turns, self.scale) = (Vec::new(), ColorScale::of(&frame.world_view));
        let [old, new] = [before, frame].map(|frame| Look::of(&frame.scene.presentation()));
        // A scene's caption speaks of its own look.
        self.look = if jump == Jump::ToAnotherScene { new } else { self.look.carried_over(&old, &new) };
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
            start_heights: Some(&frame.start_heights),
            tunnelled: frame.tunnelled.as_deref().unwrap_or_default(),
            fraction: if frame.paths.is_some() { clock.fraction() } else { 1.0 },
            selected: frame.selected,
            line_width: self.camera.pixels_per_point,
            ..Picture::new(&frame.world_view, self.camera.current, self.look, self.scale)
        }
    }
}

//! The frames of a race: a user's own, or those of a simulated scene.

use std::path::PathBuf;

use clap::Args;

use super::game::GameArgs;
use crate::broadphase::Recording;
use crate::cli::args::{SceneArgs, SceneOverrides, count, not_negative, time_step};
use crate::cli::console::TerminalProgress;
use crate::cli::failure::Failure;
use crate::engine::{Options, World};
use crate::formats::frames::FrameOptions;
use crate::measure::{Watcher, usual_warmup, watched_steps};
use crate::model::Settings;
use crate::scene::Scene;

const SCENE_FRAMES: usize = 10;

#[derive(Args, Debug)]
#[command(
    mut_arg("dt", |arg| arg.value_parser(reach_in_time).help("How far ahead a box reaches, in seconds; 0 for the discs alone")),
    mut_arg("radius", |arg| arg.value_parser(not_negative)),
    mut_arg("frame", |arg| arg.help("Take only this frame of a file, or with --frames begin at it; -1 is the last")),
)]
pub struct InputArgs {
    /// A table or XYZ file of your own frames, or a scene. A file is taken as it is, and a scene is simulated
    #[arg(value_name = "INPUT", default_value = "crowd")]
    name: PathBuf,
    /// Take this many frames [default: all of a file, 10 of a scene]
    #[arg(long, value_name = "N", value_parser = count)]
    frames: Option<usize>,
    /// A scene's steps before its first frame [default: 60; under gravity, enough to fall]
    #[arg(long, value_name = "N")]
    warmup: Option<u64>,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    pub game: GameArgs,
}

fn reach_in_time(text: &str) -> Result<f64, String> {
    if not_negative(text) == Ok(0.0) { Ok(0.0) } else { time_step(text) }
}

pub enum FrameSource {
    Frames(PathBuf),
    Scene(Scene),
}

impl InputArgs {
    pub fn open(&self) -> Result<FrameSource, Failure> {
        if !Scene::names_ball_file(&self.name) {
            if self.game.layer_column.is_some() {
                return Err(Failure::BadInput(
                    "--layer-column is for a file; a scene's layers are the names of its balls".into(),
                ));
            }
            // With a `dt` of 0 the boxes hold the discs alone, and the scene keeps its own step.
            let overrides =
                SceneOverrides { dt: self.scene.overrides.dt.filter(|&dt| dt > 0.0), ..self.scene.overrides.clone() };
            return overrides.open(&self.name, self.scene.balls).map(FrameSource::Scene);
        }
        let (scene, overrides) = (&self.scene, &self.scene.overrides);
        let for_scenes = [
            ("--balls", scene.balls.is_some()),
            ("--seed", overrides.seed.is_some()),
            ("--separate", overrides.separate),
            ("--settle", overrides.settle),
            ("--no-settle", overrides.no_settle),
            ("--warmup", self.warmup.is_some_and(|steps| steps > 0)),
        ];
        if let Some((flag, _)) = for_scenes.into_iter().find(|&(_, is_given)| is_given) {
            let path = self.name.display();
            return Err(Failure::BadInput(format!("{flag} is for a scene, and {path} is taken as it is")));
        }
        Ok(FrameSource::Frames(self.name.clone()))
    }

    /// A recording that `is_checked` keeps what a check of a user's pairs needs.
    pub fn record(&self, source: &FrameSource, is_checked: bool) -> Result<Recording, Failure> {
        let mut recording = match source {
            FrameSource::Scene(scene) => self.simulate(scene, is_checked)?,
            FrameSource::Frames(path) => {
                let SceneOverrides { dt, frame, radius, .. } = self.scene.overrides;
                let options = FrameOptions {
                    first: frame,
                    count: self.frames,
                    radius,
                    layer_column: self.game.layer_column.as_deref(),
                };
                Recording::empty(is_checked).read(path, dt.unwrap_or(Settings::new(1.0, 1.0).dt), options)?
            }
        };
        self.game.apply_to(&mut recording).map(|()| recording)
    }

    fn simulate(&self, scene: &Scene, is_checked: bool) -> Result<Recording, Failure> {
        let (start, frames) = (self.scene.overrides.build(scene)?, self.frames.unwrap_or(SCENE_FRAMES) as u64);
        let warmup = self.warmup.unwrap_or(usual_warmup(&start, frames));
        // A frame costs as much as a few boxes even if it is empty.
        let bytes_per_box = Recording::BYTES_PER_BOX + u64::from(is_checked) * Recording::BYTES_PER_ITEM;
        let most_balls = start.balls_within(warmup.saturating_add(frames) as f64 * start.settings().dt);
        let bytes = (most_balls as u64 + 10).saturating_mul(frames).saturating_mul(bytes_per_box);
        crate::memory::ensure_room(bytes, format_args!("{frames} frames")).map_err(Failure::CannotGoOn)?;
        let progress = TerminalProgress::start();
        progress.begin(scene.name(), warmup.saturating_add(frames - 1));
        let (mut world, mut recording) = (World::new(&start, Options::default())?, Recording::empty(is_checked));
        let dt = self.scene.overrides.dt.unwrap_or(start.settings().dt);
        for frame in 0..frames {
            watched_steps(&mut world, &progress, if frame == 0 { warmup } else { 1 })?;
            let pushed = recording.push_world(&world, dt);
            pushed.map_err(|error| Failure::BadInput(format!("{}: {error}", scene.name())))?;
        }
        Ok(recording)
    }
}

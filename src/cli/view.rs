//! `carom view`.

use std::path::PathBuf;

use clap::Args;

use super::args::{EngineArgs, SceneArgs};
use super::console;
use super::failure::Failure;
use super::graphics_args::{AdapterArgs, LookArgs, picture_size};
use crate::engine::World;
use crate::render::Look;
use crate::viewer::{self, Ending, FIRST_SCREEN, Launch};

#[derive(Args, Debug)]
pub struct ViewCommand {
    /// A built-in name, a scene file, a snapshot, or a table or XYZ file of balls [default: swarm]
    #[arg(value_name = "SCENE")]
    name: Option<PathBuf>,
    /// Close the window after this many frames
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Close the window after this many steps
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Start with the panel hidden
    #[arg(long)]
    no_panel: bool,
    /// Start without trails, even if the scene asks for them
    #[arg(long, conflicts_with = "trails")]
    no_trails: bool,
    /// The size of the window, in points
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = picture_size)]
    size: [u32; 2],
    /// On closing, print the last state's checksum and more as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    look: LookArgs,
    #[command(flatten)]
    adapter: AdapterArgs,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl ViewCommand {
    pub fn run(self) -> Result<(), Failure> {
        // A script that names no scene gets all of the swarm, as `carom run swarm` does.
        let is_first_screen = self.name.is_none() && !self.json && self.look.follow.is_none();
        let balls = self.scene.balls.or(is_first_screen.then_some(FIRST_SCREEN.1));
        let scene = self.scene.overrides.open(self.name.unwrap_or(FIRST_SCREEN.0.into()), balls)?;
        let start = self.scene.overrides.assemble(&scene)?;
        let (world, layers) = (World::new(&start.state, self.engine.options()?)?, start.start_heights());
        drop(start);
        self.look.check(world.ball_count())?;
        let Self { frames, steps, paused, no_panel, no_trails, size, json, .. } = self;
        let trails = self.look.trails || (Look::of(&scene.presentation()).trails && !no_trails);
        let (look, follow, zoom) = (Look { trails, ..self.look.look(&scene) }, self.look.follow, self.look.zoom);
        let launch =
            Launch { frames, steps, paused, panel: !no_panel, guards_edits: !json, look, speed: 1.0, follow, zoom };
        Ok(viewer::run((scene, world, layers), &launch, size, self.adapter.choice(), move |ending| {
            // The viewer may never return, so a failure cannot be left to `main`.
            if let Err(failure) = conclude(ending, json) {
                std::process::exit(console::report(failure).into());
            }
        })?)
    }
}

fn conclude(ending: Ending, json: bool) -> Result<(), Failure> {
    if json {
        console::print_json_fields(&ending)?;
    }
    ending.fault.or(ending.wedge).map_or(Ok(()), |message| Err(Failure::CannotGoOn(message)))
}

//! `carom view`.

use std::path::PathBuf;

use clap::Args;

use super::args::{EngineArgs, SceneArgs};
use super::console;
use super::failure::Failure;
use super::graphics_args::{AdapterArgs, LookArgs, picture_size};
use crate::engine::World;
use crate::viewer::{self, Ending, Launch};

#[derive(Args, Debug)]
pub struct View {
    /// A built-in name, a scene file, a snapshot, or a table or XYZ file of balls
    #[arg(value_name = "SCENE", default_value = "swarm")]
    name: PathBuf,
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

impl View {
    pub fn run(self) -> Result<(), Failure> {
        let scene = self.scene.open(&self.name)?;
        let world = World::new(&self.scene.tweaks.build(&scene)?, self.engine.options()?)?;
        self.look.check(world.ball_count())?;
        let Self { frames, steps, paused, no_panel, size, json, .. } = self;
        let (look, follow, zoom, adapter) =
            (self.look.look(&scene), self.look.follow, self.look.zoom, self.adapter.choice());
        let launch = Launch { frames, steps, paused, panel: !no_panel, size, look, follow, zoom, adapter };
        Ok(viewer::run(scene, world, launch, move |ending| {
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

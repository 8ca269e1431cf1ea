//! `carom view`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::console::{self, TerminalProgress};
use super::failure::Failure;
use super::graphics::args::{DrawArgs, LookArgs, picture_size};
use super::graphics::rehearsal;
use crate::counting::counted;
use crate::render::Look;
use crate::viewer::{self, ExitSummary, FIRST_SCREEN, Launch};

/// With no --steps, the picture of --color picture forms when all balls sleep, or after this many steps.
const PAINTED_STEPS: u64 = 1200;

#[derive(Subcommand)]
pub enum ViewCommands {
    /// Watch a scene in a window
    View(ViewCommand),
}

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
    draw: DrawArgs,
}

impl ViewCommands {
    pub fn run(self) -> Result<(), Failure> {
        let Self::View(ViewCommand { name, frames, steps, paused, no_panel, no_trails, size, json, draw }) = self;
        // A script that names no scene gets all of the swarm, as `carom run swarm` does.
        let is_first_screen = name.is_none() && !json && draw.look.follow.is_none();
        let balls = draw.scene.balls.or(is_first_screen.then_some(FIRST_SCREEN.1));
        let scene = draw.scene.overrides.open(name.unwrap_or(FIRST_SCREEN.0.into()), balls)?;
        let (pattern, look) = (draw.look.pattern()?, draw.look.look(&scene)?);
        let (world, start_heights) = draw.start_world(&scene)?;
        let trails = draw.look.trails || (Look::of(&scene.presentation()).trails && !no_trails);
        let paint_with = |pattern| {
            let steps = steps.unwrap_or(PAINTED_STEPS);
            console::note(format_args!(
                "note: before the window opens, up to {} find where the balls end",
                counted(steps, "step")
            ));
            rehearsal::paint(&world, steps, &pattern, &TerminalProgress::start_unguarded())
        };
        let LookArgs { follow, zoom, center, .. } = draw.look;
        let launch = Launch {
            frames,
            steps,
            paused,
            panel: !no_panel,
            guards_edits: !json,
            look: Look { trails, ..look },
            speed: 1.0,
            follow,
            zoom,
            center,
            paint: pattern.map(paint_with).transpose()?,
        };
        Ok(viewer::run((scene, world, start_heights), &launch, size, draw.adapter.choice(), move |ending| {
            // The viewer may never return, so a failure cannot be left to `main`.
            if let Err(failure) = conclude(ending, json) {
                std::process::exit(console::report(failure).into());
            }
        })?)
    }
}

fn conclude(ending: ExitSummary, json: bool) -> Result<(), Failure> {
    if json {
        console::print_json_fields(&ending)?;
    }
    ending.fault.or(ending.wedge).map_or(Ok(()), |message| Err(Failure::CannotGoOn(message)))
}

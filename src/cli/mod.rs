//! The command line, with one file for each command. It is the only part of the library that prints.

mod args;
mod bench;
mod broadphase;
mod compare;
mod console;
mod failure;
#[cfg_attr(not(feature = "render"), path = "no_graphics.rs")]
mod graphics;
mod help;
mod lists;
mod outputs;
mod report;
mod results;
mod run;
mod scenes;
mod signals;
mod streams;
mod stress;
mod sweep;
mod verify;
#[cfg_attr(any(not(feature = "viewer"), target_family = "wasm"), path = "no_view.rs")]
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::failure::Failure;
use crate::engine::OptionsError;

/// An exact, parallel many-body collision benchmark. With no command, it opens the visualizer.
#[derive(Parser)]
#[command(
    name = "carom",
    version,
    after_help = "SCENE is a built-in name (see `carom scenes`), a scene file, a snapshot, or a table or XYZ file.\n\
                  Exit codes: 0 done, 1 a check failed, 2 bad input, 3 the run could not go on, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    View(view::ViewCommands),
    /// Time the steps of some scenes, or of the standard suite
    Bench(bench::BenchCommand),
    /// Time a scene over cell sizes, threads and ball counts, and name the best cell size
    Sweep(sweep::SweepCommand),
    /// Find the best broad phase and cell size for your frames, or check your own pairs
    Broadphase(broadphase::BroadphaseCommand),
    /// Compare two saved --json results
    Compare(compare::CompareCommand),
    /// Make one HTML page from saved --json results, side by side
    Report(report::ReportCommand),
    /// Find the most balls that keep a frame rate
    Stress(stress::StressCommand),
    /// Simulate without drawing, and save what happened
    Run(run::RunCommand),
    #[command(flatten)]
    Graphics(graphics::GraphicsCommands),
    /// Check the fast engine against the reference engine, or against the laws of physics
    Verify(verify::VerifyCommand),
    /// List the built-in scenes, or print one as a scene file to start from
    Scenes(scenes::ScenesCommand),
}

/// Runs the `carom` program. This is not part of the library's API.
pub fn main() -> ExitCode {
    let wants_short_help = std::env::args_os().any(|word| word == "-h");
    let parser = if wants_short_help { Cli::command().mut_subcommands(help::shorten) } else { Cli::command() };
    let cli = Cli::from_arg_matches(&parser.get_matches()).expect("the words were just matched");
    signals::listen();
    start_threads().and_then(|()| run(cli)).map_or_else(console::report, |()| 0).into()
}

/// Left to start on its first use, rayon's global pool would panic if the system refused its threads.
fn start_threads() -> Result<(), Failure> {
    Ok(rayon::ThreadPoolBuilder::new().build_global().map_err(|error| OptionsError::Threads(error.to_string()))?)
}

fn run(cli: Cli) -> Result<(), Failure> {
    let Some(command) = cli.command else { return view_or_bench() };
    match command {
        Command::View(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Sweep(command) => command.run(),
        Command::Broadphase(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Stress(command) => command.run(),
        Command::Run(command) => command.run(),
        Command::Graphics(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Scenes(command) => command.run(),
    }
}

/// What bare `carom` does.
fn view_or_bench() -> Result<(), Failure> {
    let no_view = Failure::NoGraphics("this carom was built without the `graphics` feature".into());
    let viewed = Cli::try_parse_from(["carom", "view"]).map_or(Err(no_view), run);
    let Err(Failure::NoGraphics(reason)) = viewed else { return viewed };
    console::note(format_args!("{reason}\nRunning a short benchmark instead."));
    run(Cli::parse_from("carom bench gas --balls 100000 --steps 60 --repeats 3".split(' ')))
}

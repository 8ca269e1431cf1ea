//! The flags, the outputs and the ending that `bench`, `sweep` and `stress` share.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, value_parser};

use super::args::{EngineArgs, SceneArgs};
use super::console::{self, TerminalProgress};
use super::failure::Failure;
use super::graphics::FrameTimerArgs;
use super::outputs::{Output, is_piping};
use crate::engine::Options;
use crate::measure::{Effort, FrameTimer, Harness, Machine, Results};
use crate::model::State;
use crate::report::{PageFigure, html, spreadsheet, verdicts};
use crate::scene::Input;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub struct ResultArgs {
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Write one self-contained page of charts
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// Write a row for each result
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub struct StepResultArgs {
    #[command(flatten)]
    pub results: ResultArgs,
    /// Write a row for each timed step
    #[arg(long, value_name = "FILE.csv")]
    step_times: Option<PathBuf>,
}

/// A run of `bench`, `sweep` or `stress`: its results so far, and where they will go.
pub struct ReportWriter {
    pub results: Results,
    json: bool,
    files: [Option<Output>; 3],
    pictures: Vec<PageFigure>,
}

impl ReportWriter {
    pub fn open(args: &StepResultArgs, inputs: &[Input]) -> Result<Self, Failure> {
        let (ResultArgs { json, report, csv }, step_times) = (&args.results, &args.step_times);
        let files = Output::create_all([("--report", report), ("--csv", csv), ("--step-times", step_times)], inputs)?;
        let results = Results::new(command_line());
        warn_of_debug_build(&results.machine);
        Ok(Self { results, json: *json, files, pictures: Vec::new() })
    }

    /// Keeps a picture of a scene, if there will be a page to show it on.
    pub fn add_picture(&mut self, name: &str, state: &State) {
        if self.files[0].is_some() {
            self.pictures.push(PageFigure::of_scene(name, state));
        }
    }

    /// Runs `measure` under a progress bar, and then reports whatever it measured, even if it did not get to its end.
    pub fn fill(
        mut self,
        options: Options,
        frames: Option<Box<dyn FrameTimer>>,
        measure: impl FnOnce(&mut Self, &mut Harness) -> Result<(), Failure>,
        as_text: fn(&Results) -> String,
    ) -> Result<Results, Failure> {
        let outcome = measure(&mut self, &mut Harness { options, watcher: &TerminalProgress::start(), frames });
        let Self { mut results, json, files, pictures } = self;
        if results.results.is_empty() {
            return outcome.map(|()| results);
        }
        results.interrupted = matches!(outcome, Err(Failure::Interrupted));
        verdicts::warnings(&results).iter().for_each(|warning| console::note(format_args!("warning: {warning}")));
        let (is_piping, [page, csv, step_times]) = (is_piping(&files), files);
        Failure::of_all([
            outcome,
            Output::fill(page, |file| file.write_all(html::page(&results, &pictures).as_bytes())),
            Output::fill(csv, |file| spreadsheet::write_results(&results.results, file)),
            Output::fill(step_times, |file| spreadsheet::write_step_times(&results.results, file)),
            if json { console::print_json(&results) } else { console::summarise(as_text(&results), is_piping) },
        ])?;
        Ok(results)
    }
}

pub fn warn_of_debug_build(machine: &Machine) {
    if machine.debug_build {
        console::note("warning: this is a debug build, so its times mean little; use --release");
    }
}

/// This program's arguments, quoted for a shell.
pub fn command_line() -> String {
    let quoted = std::env::args_os().skip(1).map(|word| {
        let word = word.to_string_lossy();
        // Only a NUL cannot be quoted, and no argument can hold one.
        shlex::try_quote(&word).unwrap_or_default().into_owned()
    });
    ["carom".to_owned()].into_iter().chain(quoted).collect::<Vec<_>>().join(" ")
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Timing")]
pub struct EffortArgs {
    /// Timed steps in each repeat [default: chosen from the ball count]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub steps: Option<u64>,
    /// Steps before the timed ones [default: 60; under gravity, enough to fall]
    #[arg(long, value_name = "N")]
    pub warmup: Option<u64>,
    /// How often the timed steps are repeated from the same state [default: 5; 12 for sweep; 1 for each visit of stress]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub repeats: Option<u16>,
}

impl EffortArgs {
    /// Without `--steps`, a repeat has about `ball_steps` ball-steps. Without `--repeats`, there are `usual_repeats`.
    pub fn effort(&self, ball_steps: u64, usual_repeats: usize) -> Effort {
        let Self { warmup, steps, repeats } = *self;
        Effort { warmup, steps, repeats: repeats.map_or(usual_repeats, usize::from), ball_steps }
    }
}

/// What `bench` and `stress` share.
#[derive(Args, Debug)]
pub struct TimingArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
    #[command(flatten)]
    pub effort: EffortArgs,
    /// Also draw each timed step off screen, and time that
    #[arg(long, help_heading = "Drawing")]
    render: bool,
    #[command(flatten, next_help_heading = "Drawing")]
    timer: FrameTimerArgs,
    #[command(flatten)]
    pub output: StepResultArgs,
}

impl TimingArgs {
    pub fn frame_timer(&self) -> Result<Option<Box<dyn FrameTimer>>, Failure> {
        self.render.then(|| self.timer.start()).transpose()
    }
}

//! `carom broadphase`.

mod game;
mod input;
mod own_program;

use std::io::Write;

use clap::{Args, value_parser};

use self::input::{FrameSource, InputArgs};
use self::own_program::OwnProgramArgs;
use super::args::choice_parser;
use super::console::{self, TerminalProgress};
use super::failure::Failure;
use super::graphics::{self, AdapterArgs};
use super::lists::{self, Points};
use super::outputs::{Output, is_dash, is_piping};
use super::results::{ResultArgs, command_line, warn_of_debug_build};
use crate::broadphase::exchange::write_boxes;
use crate::broadphase::methods::Method;
use crate::engine::Options;
use crate::measure::race::{Race, RaceOptions, Ranking, YOURS};
use crate::report::figures::counted;
use crate::report::ranking;
use crate::scene::Input;

#[derive(Args, Debug)]
#[command(
    after_help = "A table needs x,y,radius or left,top,right,bottom, and may have frame, id, layer, vx and vy.\n\
                        A LIST is values and ranges between commas: 2,4,8 or 2..32, or 2..32:9 for nine points."
)]
pub struct BroadphaseCommand {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    methods: MethodArgs,
    /// How often each frame is timed [default: chosen from the input's size, and more while the lead is in doubt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..), help_heading = "Methods")]
    repeats: Option<u16>,
    #[command(flatten)]
    own: OwnProgramArgs,
    #[command(flatten)]
    output: ResultArgs,
}

impl BroadphaseCommand {
    pub fn run(self) -> Result<(), Failure> {
        if self.own.check.is_some()
            && self.own.times.is_none()
            && (self.output.report.is_some() || self.output.csv.is_some())
        {
            return Err(Failure::BadInput("--check alone times nothing, so --report and --csv need --times".into()));
        }
        let options = self.is_timed().then(|| self.methods.options()).transpose()?;
        let source = self.input.open()?;
        let (name, mut inputs) = match &source {
            FrameSource::Frames(path) => (path.display().to_string(), vec![Input::protected(path.clone())]),
            FrameSource::Scene(scene) => (scene.name().into(), scene.inputs()),
        };
        let others = [&self.own.check, &self.own.times, &self.input.game.statics].into_iter().flatten();
        inputs.extend(others.filter(|path| !is_dash(path)).cloned().map(Input::protected));
        let flags = [("--boxes", &self.own.boxes), ("--report", &self.output.report), ("--csv", &self.output.csv)];
        let files = Output::create_all(flags, &inputs)?;
        let (is_piping, [boxes, page, csv]) = (is_piping(&files), files);
        let recording = self.input.record(&source, self.own.check.is_some())?;
        if self.own.boxes.is_some() || self.own.check.is_some() {
            recording.check_ids().map_err(Failure::BadInput)?;
        }
        for note in recording.notes().iter().chain(&recording.warnings()) {
            console::note(format_args!("note: {name}: {note}"));
        }
        Output::fill(boxes, |file| write_boxes(&recording, file))?;
        let check = self.own.check_pairs(&recording)?;
        let Some(options) = options else {
            if let Some(check) = check {
                console::print_result(self.output.json, &check, ranking::check(&check), is_piping)?;
                return self.own.judge(Some(&check.findings));
            }
            let (rows, frames) = (
                counted(recording.frames().iter().map(|frame| frame.index_count()).sum::<usize>(), "row"),
                counted(recording.frames().len(), "frame"),
            );
            return console::summarise(format_args!("Wrote {rows} of boxes, for {frames}."), is_piping);
        };

        let adapter = options.gpu.as_ref().map(|gpu| gpu.adapter());
        let (layer_pairs, check) = (self.input.game.pairs.clone(), check.map(|check| check.findings));
        let yours = check.as_ref().map(|findings| self.own.result(&recording, findings)).transpose()?.flatten();
        let results = Vec::from_iter(yours);
        let mut results =
            Ranking { adapter, layer_pairs, check, results, ..Ranking::of(&recording, name, command_line()) };
        warn_of_debug_build(&results.machine);
        let (cases, progress) = (options.cases(&recording)?, TerminalProgress::start());
        Race::prepare(&recording, &progress)?.run(cases, self.repeats.map(usize::from), &mut results);
        drop(progress);
        if results.interrupted && results.results.is_empty() {
            return Err(Failure::Interrupted);
        }
        Failure::of_all([
            // After a device has failed, its settings are among the skipped, but through no fault of their own.
            options.gpu.map_or(Ok(()), |gpu| gpu.check()).map_err(Failure::CannotGoOn),
            self.own.judge(results.check.as_ref()),
            judge(&results),
            Output::fill(page, |file| file.write_all(ranking::page(&results).as_bytes())),
            Output::fill(csv, |file| ranking::write_csv(&results, file)),
            if self.output.json {
                console::print_json(&results)
            } else {
                console::summarise(ranking::text(&results), is_piping)
            },
        ])
    }

    fn is_timed(&self) -> bool {
        let wants_results = self.output.json || self.output.report.is_some() || self.output.csv.is_some();
        match self.own.check {
            Some(_) => self.own.times.is_some(),
            None => self.own.boxes.is_none() || wants_results || self.methods.is_given() || self.repeats.is_some(),
        }
    }
}

/// `grid-3x3` is known to miss pairs in small cells. A wrong answer from any other of carom's methods fails the command.
fn judge(results: &Ranking) -> Result<(), Failure> {
    match results
        .results
        .iter()
        .find(|result| !result.is_right() && !result.is(Method::Grid3x3) && result.method != YOURS)
    {
        Some(wrong) => Err(Failure::CheckFailed(format!("{} did not find exactly the true pairs", wrong.method))),
        None if results.interrupted => Err(Failure::Interrupted),
        None if results.results.is_empty() => Err(Failure::CannotGoOn("no setting could be timed".into())),
        None => Ok(()),
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Methods")]
struct MethodArgs {
    /// The methods to time [default: all, but gpu only on a real GPU]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = choice_parser::<Method>())]
    method: Vec<Method>,
    /// The grids' cell sizes in world units, or `auto` [default: a range that suits the boxes]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = lists::cell_sizes, allow_negative_numbers = true)]
    cell_size: Vec<Points<Option<f64>>>,
    /// Thread counts for tuned; the other methods use one [default: 1, and one for each core]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = lists::counts)]
    threads: Vec<Points<usize>>,
    #[command(flatten)]
    adapter: AdapterArgs,
}

impl MethodArgs {
    fn is_given(&self) -> bool {
        !(self.method.is_empty() && self.cell_size.is_empty() && self.threads.is_empty())
    }

    fn options(&self) -> Result<RaceOptions, Failure> {
        let cell_sizes = lists::flatten(&self.cell_size, |size| size, Some(None));
        let mut options = RaceOptions { cell_sizes, ..RaceOptions::default() };
        options.methods.retain(|method| self.method.is_empty() || self.method.contains(method));
        if !self.threads.is_empty() {
            options.threads = lists::flatten(&self.threads, |count| count, None);
            Options { threads: options.threads.iter().copied().max(), ..Options::default() }.check()?;
        }
        if options.methods.contains(&Method::Gpu) {
            options.gpu = graphics::race_device(&self.adapter, !self.method.is_empty())?;
        }
        Ok(options)
    }
}

//! `carom broadphase`.

mod input;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};

use self::input::{FrameSource, InputArgs};
use super::args::choice_parser;
use super::console::{self, TerminalProgress};
use super::failure::Failure;
use super::graphics::{self, AdapterArgs};
use super::lists::{self, Points};
use super::outputs::{Output, is_dash, is_piping};
use super::results::{ResultArgs, command_line, warn_of_debug_build};
use crate::broadphase::Recording;
use crate::broadphase::exchange::{PairCheck, write_boxes};
use crate::broadphase::methods::Method;
use crate::engine::Options;
use crate::formats::{pairs, text};
use crate::measure::race::{Race, RaceOptions, Ranking};
use crate::model::limits;
use crate::report::figures::counted;
use crate::report::ranking;
use crate::scene::Input;

#[derive(Args, Debug)]
#[command(after_help = "A table needs the columns x, y and radius (or --radius), and may have frame, id, vx and vy.\n\
                        A LIST is values and ranges between commas: 2,4,8 or 2..32, or 2..32:9 for nine points.")]
pub struct BroadphaseCommand {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    methods: MethodArgs,
    /// How often each frame is timed [default: chosen from the input's size]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..), help_heading = "Methods")]
    repeats: Option<u16>,
    /// Write frame,id,left,top,right,bottom for your own program. Nothing is timed unless a flag asks for it
    #[arg(long, value_name = "FILE.csv", help_heading = "Your own program")]
    boxes: Option<PathBuf>,
    /// Check your program's frame,a,b against the true pairs. Nothing is timed, and - is standard input
    #[arg(long, value_name = "PAIRS.csv", help_heading = "Your own program")]
    #[arg(conflicts_with_all = ["report", "csv"])]
    check: Option<PathBuf>,
    #[command(flatten)]
    output: ResultArgs,
}

impl BroadphaseCommand {
    pub fn run(self) -> Result<(), Failure> {
        let options = self.is_timed().then(|| self.methods.options()).transpose()?;
        let source = self.input.open()?;
        let (name, mut inputs) = match &source {
            FrameSource::Frames(path) => (path.display().to_string(), vec![Input::protected(path.clone())]),
            FrameSource::Scene(scene) => (scene.name().into(), scene.inputs()),
        };
        inputs.extend(self.check.clone().filter(|path| !is_dash(path)).map(Input::protected));
        let flags = [("--boxes", &self.boxes), ("--report", &self.output.report), ("--csv", &self.output.csv)];
        let files = Output::create_all(flags, &inputs)?;
        let (is_piping, [boxes, page, csv]) = (is_piping(&files), files);
        let recording = self.input.record(&source)?;
        for note in recording.notes().iter().chain(&recording.warnings()) {
            console::note(format_args!("note: {name}: {note}"));
        }
        Output::fill(boxes, |file| write_boxes(&recording, file))?;
        if let Some(pairs) = &self.check {
            return self.check_pairs(pairs, &recording, is_piping);
        }
        let Some(options) = options else {
            let (rows, frames) = (counted(recording.row_count(), "row"), counted(recording.frames().len(), "frame"));
            return console::summarise(format_args!("Wrote {rows} of boxes, for {frames}."), is_piping);
        };

        let adapter = options.gpu.as_ref().map(|gpu| gpu.adapter());
        let mut results = Ranking { adapter, ..Ranking::of(&recording, name, command_line()) };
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
        self.check.is_none()
            && (self.boxes.is_none() || wants_results || self.methods.is_given() || self.repeats.is_some())
    }

    fn check_pairs(&self, pairs: &Path, recording: &Recording, is_piping: bool) -> Result<(), Failure> {
        let truths = Race::prepare(recording, &TerminalProgress::start())?.truths;
        let (name, text) = match is_dash(pairs) {
            true => (pairs::STANDARD_INPUT.into(), pairs::read_standard_input()?),
            false => (pairs.display().to_string(), text::read(pairs, limits::TABLE_BYTES)?),
        };
        let check = PairCheck::of_table(&text, recording, &truths).map_err(|problem| problem.in_file(&name))?;
        console::print_result(self.output.json, &check, ranking::check(&check), is_piping)?;
        match check.missed {
            0 => Ok(()),
            missed => Err(Failure::CheckFailed(format!("{name} lacks {}", counted(missed, "pair")))),
        }
    }
}

/// `grid-3x3` is known to miss pairs in small cells. Any other wrong answer fails the command.
fn judge(results: &Ranking) -> Result<(), Failure> {
    match results.results.iter().find(|result| !result.is_right() && !result.is(Method::Grid3x3)) {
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

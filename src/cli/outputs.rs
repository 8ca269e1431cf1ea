//! Output files, and the ending that `bench`, `sweep` and `stress` share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{self, Progress};
use super::failure::Failure;
use crate::formats::OutputFile;
use crate::measure::{FrameTimer, Lab, Results};
use crate::model::State;
use crate::report::html::{self, Figure};
use crate::report::spreadsheet;

/// An output file whose errors name it.
pub struct Output {
    pub path: PathBuf,
    pub file: OutputFile,
}

impl Output {
    pub fn create(path: &Path) -> Result<Self, Failure> {
        Ok(Self { path: path.into(), file: OutputFile::create(path).map_err(|error| Failure::writing(path, error))? })
    }

    /// Opens the files that were asked for, so that one which cannot be written is refused before the work starts.
    pub fn create_all<const N: usize>(paths: [&Option<PathBuf>; N]) -> Result<[Option<Self>; N], Failure> {
        let mut outputs: [Option<Self>; N] = [const { None }; N];
        for (index, path) in paths.into_iter().enumerate() {
            let Some(output) = path.as_deref().map(Self::create).transpose()? else { continue };
            if outputs.iter().flatten().any(|other| other.file.has_same_target(&output.file)) {
                return Err(Failure::BadInput(format!("{} is given for two different outputs", output.path.display())));
            }
            outputs[index] = Some(output);
        }
        Ok(outputs)
    }

    pub fn write(&mut self, write: impl FnOnce(&mut OutputFile) -> io::Result<()>) -> Result<(), Failure> {
        write(&mut self.file).map_err(|error| Failure::writing(&self.path, error))
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.file.finish().map_err(|error| Failure::writing(&self.path, error))
    }

    /// Writes all of the file, if it was asked for.
    pub fn fill(output: Option<Self>, write: impl FnOnce(&mut OutputFile) -> io::Result<()>) -> Result<(), Failure> {
        output.map_or(Ok(()), |mut output| output.write(write).and_then(|()| output.finish()))
    }
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Output")]
pub struct ReportArgs {
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Write one self-contained page of charts
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write a row for each result
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a row for each timed step
    #[arg(long, value_name = "FILE.csv")]
    step_times: Option<PathBuf>,
}

/// A run of `bench`, `sweep` or `stress`: its results so far, and where they will go.
pub struct Report {
    pub results: Results,
    kind: &'static str,
    json: bool,
    files: [Option<Output>; 3],
    pictures: Vec<Figure>,
}

impl Report {
    pub fn open(kind: &'static str, args: &ReportArgs) -> Result<Self, Failure> {
        let files = Output::create_all([&args.report, &args.csv, &args.step_times])?;
        let results = Results::new(command_line());
        if results.machine.debug_build {
            console::note("warning: this is a debug build, so its times mean little; use --release");
        }
        Ok(Self { results, kind, json: args.json, files, pictures: Vec::new() })
    }

    /// Whether there will be a page to show scenes on.
    pub fn wants_pictures(&self) -> bool {
        self.files[0].is_some()
    }

    pub fn add_picture(&mut self, name: &str, state: &State) {
        if self.wants_pictures() {
            self.pictures.push(Figure::of_scene(name, state));
        }
    }

    /// Runs `measure` under a progress bar, and then reports whatever it measured, even if it did not get to its end.
    pub fn fill(
        mut self,
        frames: Option<Box<dyn FrameTimer>>,
        measure: impl FnOnce(&mut Self, &mut Lab) -> Result<(), Failure>,
        as_text: fn(&Results) -> String,
    ) -> Result<Results, Failure> {
        let outcome = measure(&mut self, &mut Lab { watcher: &Progress::start(), frames });
        let Self { mut results, kind, json, files: [page, csv, step_times], pictures } = self;
        if results.results.is_empty() {
            return outcome.map(|()| results);
        }
        results.interrupted = matches!(outcome, Err(Failure::Interrupted));
        warn(&results);
        let endings = [
            if json { console::print_json(&results) } else { console::print(as_text(&results)) },
            Output::fill(page, |file| file.write_all(html::page(kind, &results, &pictures).as_bytes())),
            Output::fill(csv, |file| spreadsheet::write_results(&results.results, file)),
            Output::fill(step_times, |file| spreadsheet::write_step_times(&results.results, file)),
        ];
        endings.into_iter().fold(outcome, Result::and).map(|()| results)
    }
}

fn warn(results: &Results) {
    const SHOWN: usize = 4;
    let warnings: Vec<_> =
        results.results.iter().flat_map(|result| result.warnings.iter().map(move |text| (result, text))).collect();
    for (result, text) in warnings.iter().take(SHOWN) {
        let cell_size =
            result.cell_size.filter(|_| !result.cell_size_is_automatic).map(|size| format!(", cell size {size}"));
        console::note(format_args!(
            "warning: {}, {} balls{}: {text}",
            result.scene,
            result.balls,
            cell_size.unwrap_or_default()
        ));
    }
    if warnings.len() > SHOWN {
        console::note(format_args!("warning: and {} more, which --json lists", warnings.len() - SHOWN));
    }
}

/// This program's arguments, quoted for a shell.
fn command_line() -> String {
    let quoted = std::env::args_os().skip(1).map(|word| {
        let word = word.to_string_lossy();
        // Only a NUL cannot be quoted, and no argument can hold one.
        shlex::try_quote(&word).unwrap_or_default().into_owned()
    });
    ["carom".to_owned()].into_iter().chain(quoted).collect::<Vec<_>>().join(" ")
}

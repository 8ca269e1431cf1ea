//! `carom report`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::console;
use super::failure::Failure;
use super::outputs::Output;
use crate::measure::SavedResults;
use crate::report::side_by_side;
use crate::scene::Input;

#[derive(Args, Debug)]
pub struct ReportCommand {
    /// The --json output of bench, sweep, stress or broadphase. Up to 64; the others are measured against the first
    #[arg(value_name = "FILE.json", required = true, num_args = 1..=64)]
    results: Vec<PathBuf>,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
}

impl ReportCommand {
    pub fn run(self) -> Result<(), Failure> {
        let inputs: Vec<Input> = self.results.iter().cloned().map(Input::protected).collect();
        let page = Output::create("-o", &self.output, &inputs)?;
        let runs = self.results.iter().map(|path| Ok((path.display().to_string(), SavedResults::load(path)?)));
        let text = side_by_side::page(&runs.collect::<Result<Vec<_>, Failure>>()?);
        Output::fill(Some(page), |file| file.write_all(text.as_bytes()))?;
        console::note(format_args!("wrote {}", self.output.display()));
        Ok(())
    }
}

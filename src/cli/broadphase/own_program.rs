//! The flags by which a user's program, in any language, is checked and ranked.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::broadphase::Recording;
use crate::broadphase::check::{CheckFindings, PairCheck};
use crate::broadphase::exchange::read_times;
use crate::cli::failure::Failure;
use crate::cli::outputs::is_dash;
use crate::formats::{LoadError, Problem, pairs, text};
use crate::measure::race::MethodResult;
use crate::model::limits;
use crate::report::figures::counted;

#[derive(Args, Debug)]
#[command(next_help_heading = "Your own program")]
pub struct OwnProgramArgs {
    /// Write frame,id,left,top,right,bottom for your own program. Nothing is timed unless a flag asks for it
    #[arg(long, value_name = "FILE.csv")]
    pub boxes: Option<PathBuf>,
    /// Check your program's frame,a,b against the true pairs. Nothing is timed without --times, and - is standard input
    #[arg(long, value_name = "PAIRS.csv")]
    pub check: Option<PathBuf>,
    /// Your program's frame,ms. It is ranked with the others as `yours`
    #[arg(long, value_name = "TIMES.csv", requires = "check")]
    pub times: Option<PathBuf>,
    /// Check a narrow phase: the true pairs are the discs that overlap now
    #[arg(long, requires = "check")]
    discs: bool,
}

impl OwnProgramArgs {
    pub fn check_pairs(&self, recording: &Recording) -> Result<Option<PairCheck>, Failure> {
        let Some(path) = &self.check else { return Ok(None) };
        if self.discs && !recording.has_discs() {
            return Err(Failure::BadInput("--discs needs discs, and the input has boxes".into()));
        }
        Ok(Some(parse(path, |text| PairCheck::of_table(text, recording, self.discs))?))
    }

    pub fn result(&self, recording: &Recording, findings: &CheckFindings) -> Result<Option<MethodResult>, Failure> {
        let times = self.times.as_ref().map(|path| parse(path, |text| read_times(text, recording))).transpose()?;
        Ok(times.map(|times| MethodResult::yours(&times, findings)))
    }

    pub fn judge(&self, findings: Option<&CheckFindings>) -> Result<(), Failure> {
        let Some((path, findings)) = self.check.as_ref().zip(findings.filter(|findings| findings.missed > 0)) else {
            return Ok(());
        };
        Err(Failure::CheckFailed(format!("{} lacks {}", name_of(path), counted(findings.missed, "pair"))))
    }
}

fn name_of(path: &Path) -> String {
    if is_dash(path) { pairs::STANDARD_INPUT.into() } else { path.display().to_string() }
}

fn parse<T>(path: &Path, parser: impl FnOnce(&str) -> Result<T, Problem>) -> Result<T, LoadError> {
    let text = if is_dash(path) { pairs::read_standard_input()? } else { text::read(path, limits::TABLE_BYTES)? };
    parser(&text).map_err(|problem| problem.in_file(name_of(path)))
}

//! `carom compare`.

use std::path::PathBuf;

use clap::Args;

use super::args::not_negative;
use super::console;
use super::failure::Failure;
use crate::measure::{Comparison, Results};
use crate::report::terminal;

#[derive(Args, Debug)]
pub struct Compare {
    /// The --json output of the earlier run
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The --json output of the later run
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    /// Exit with 1 if a median time is more than this many percent above the old one
    #[arg(long, value_name = "PERCENT", value_parser = not_negative)]
    fail_above: Option<f64>,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn run(self) -> Result<(), Failure> {
        let comparison =
            Comparison::between(&Results::load(&self.old)?, &Results::load(&self.new)?).map_err(Failure::BadInput)?;
        if self.json {
            console::print_json_fields(&comparison)
        } else {
            console::print(terminal::comparison(&comparison))
        }?;
        enforce_limit(&comparison, self.fail_above)
    }
}

pub fn enforce_limit(comparison: &Comparison, limit_percent: Option<f64>) -> Result<(), Failure> {
    match comparison.worst_slowdown().zip(limit_percent) {
        Some(((percent, row), limit)) if percent > limit => Err(Failure::CheckFailed(format!(
            "{} with {} balls is {percent:.1}% slower, and --fail-above allows {limit}%",
            row.scene, row.balls
        ))),
        _ => Ok(()),
    }
}

//! `carom compare`, and the flags that turn a comparison into a gate.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::args::not_negative;
use super::console;
use super::failure::Failure;
use crate::measure::{Comparison, Gate, GateLimits, Results};
use crate::report::{terminal, verdicts};

#[derive(Args, Debug)]
pub struct CompareCommand {
    /// The --json output of the earlier run
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The --json output of the later run
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gate: GateArgs,
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Gate")]
pub struct GateArgs {
    /// Exit with 1 if a time rose by more than this many percent
    #[arg(long, value_name = "PERCENT", value_parser = not_negative)]
    fail_above: Option<f64>,
    /// Exit with 1 if a count rose by more than this many percent. The counts are candidates and exact tests, which have no noise
    #[arg(long, value_name = "PERCENT", value_parser = not_negative)]
    fail_counts_above: Option<f64>,
}

impl GateArgs {
    pub fn limits(&self) -> GateLimits {
        GateLimits { time: self.fail_above, counts: self.fail_counts_above }
    }
}

#[derive(Serialize)]
struct Judged<'a> {
    #[serde(flatten)]
    comparison: &'a Comparison,
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<&'a Gate>,
}

impl CompareCommand {
    pub fn run(self) -> Result<(), Failure> {
        let comparison = Comparison::between(&Results::load(&self.old)?, &Results::load(&self.new)?)?;
        let gate = self.gate.limits().judge(&[], Some(&comparison));
        let judged = Judged { comparison: &comparison, gate: gate.as_ref() };
        console::print_result(self.json, judged, terminal::comparison(&comparison, gate.as_ref()), false)?;
        enforce(gate, self.json)
    }
}

pub fn enforce(gate: Option<Gate>, is_json: bool) -> Result<(), Failure> {
    // The JSON usually goes to a file, and a log should still show the verdict.
    if let Some(gate) = gate.as_ref().filter(|gate| gate.passed && is_json) {
        console::note(verdicts::gate(gate));
    }
    gate.filter(|gate| !gate.passed).map_or(Ok(()), |gate| Err(Failure::CheckFailed(gate.failures.join("\nerror: "))))
}

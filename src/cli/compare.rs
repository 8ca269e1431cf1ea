//! `carom compare`, and the flags that turn a comparison into a gate.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::args::not_negative;
use super::console;
use super::failure::Failure;
use crate::measure::race::RaceComparison;
use crate::measure::{Comparison, Gate, GateLimits, SavedResults};
use crate::report::{ranking, terminal, verdicts};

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
struct Judged<'a, C> {
    #[serde(flatten)]
    comparison: &'a C,
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<&'a Gate>,
}

impl CompareCommand {
    pub fn run(self) -> Result<(), Failure> {
        match (SavedResults::load(&self.old)?, SavedResults::load(&self.new)?) {
            (SavedResults::Timings(old), SavedResults::Timings(new)) => {
                let comparison = Comparison::between(&old, &new)?;
                self.show(&comparison, self.gate.limits().judge(&[], Some(&comparison)), terminal::comparison)
            }
            (SavedResults::Race(old), SavedResults::Race(new)) => {
                let comparison = RaceComparison::between(&old, &new)?;
                self.show(&comparison, comparison.judge(self.gate.limits()), ranking::comparison)
            }
            _ => Err(Failure::BadInput("results of broadphase can be compared only with others of broadphase".into())),
        }
    }

    fn show<C: Serialize>(
        &self,
        comparison: &C,
        gate: Option<Gate>,
        as_text: fn(&C, Option<&Gate>) -> String,
    ) -> Result<(), Failure> {
        let judged = Judged { comparison, gate: gate.as_ref() };
        console::print_result(self.json, judged, as_text(comparison, gate.as_ref()), false)?;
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

//! `carom verify`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::args::{EngineArgs, SceneArgs};
use super::console::{self, TerminalProgress};
use super::failure::Failure;
use crate::measure::laws::Experiments;
use crate::measure::verify::{COUNT_NAMES, Mismatch, Verification, verify};
use crate::report::figures::counted;
use crate::report::terminal;
use crate::scene::Scene;

/// With no scene named, each built-in one is cut down to this, which the reference engine steps in a moment.
const SMALL_BALLS: usize = 600;
/// One that settles runs for much longer, and is cut down further.
const SMALL_PILE_BALLS: usize = 150;

#[derive(Args, Debug)]
pub struct VerifyCommand {
    /// The scene [default: every built-in scene, with at most 600 balls]
    #[arg(value_name = "SCENE")]
    name: Option<PathBuf>,
    /// How many steps to compare [default: 100, or until it cools or sleeps]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Use the reference engine even on a large scene, however long that takes
    #[arg(long)]
    all_pairs: bool,
    /// Instead, hold collision rates, pressures, cooling and more to their theory
    #[arg(long, conflicts_with_all = ["name", "steps", "all_pairs", "balls", "dt", "frame", "radius", "settle", "no_settle"])]
    physics: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl VerifyCommand {
    pub fn run(self) -> Result<(), Failure> {
        if self.physics { self.check_laws() } else { self.check_bits() }
    }

    fn check_bits(&self) -> Result<(), Failure> {
        let options = self.engine.options()?;
        let progress = TerminalProgress::start();
        let check = |scene: Scene| {
            let start = self.scene.overrides.build(&scene)?;
            Ok(verify(scene.name(), &start, options, self.steps, self.all_pairs, &progress)?)
        };
        let checks = self.scenes()?.into_iter().map(check).collect::<Result<Vec<_>, Failure>>()?;
        drop(progress);
        let failure = checks.iter().find_map(|check| Some(describe_mismatch(check, check.mismatch.as_ref()?)));
        let text = checks.iter().map(describe).collect::<Vec<_>>().join("\n");
        console::print_result(self.json, json!({ "passed": failure.is_none(), "scenes": checks }), text, false)?;
        failure.map_or(Ok(()), |message| Err(Failure::CheckFailed(message)))
    }

    fn scenes(&self) -> Result<Vec<Scene>, Failure> {
        let shrunk = |name| {
            let scene = self.scene.overrides.open(name, None)?;
            let Some(own) = scene.generated_balls() else { return Ok(scene) };
            let settles = scene.clone().with_balls(own.min(SMALL_PILE_BALLS)).build()?.is_settling();
            let most = if settles { SMALL_PILE_BALLS } else { SMALL_BALLS };
            Ok(scene.with_balls(self.scene.balls.unwrap_or(own.min(most))))
        };
        match &self.name {
            Some(name) => Ok(vec![self.scene.open(name)?]),
            None => Scene::built_in_names().map(shrunk).collect(),
        }
    }

    fn check_laws(&self) -> Result<(), Failure> {
        let mut checks = Vec::new();
        let (options, seed) = (self.engine.options()?, self.scene.overrides.seed.unwrap_or(1));
        let outcome = Experiments { options, seed, watcher: &TerminalProgress::start() }.run_all(&mut checks);
        let failed = checks.iter().filter(|check| !check.passed).count();
        let fields = json!({ "passed": failed == 0 && outcome.is_ok(), "checks": checks });
        console::print_result(self.json, fields, terminal::laws(&checks), false)?;
        outcome?;
        let message = format!("{failed} of {} measurements are outside their tolerance", checks.len());
        if failed > 0 { Err(Failure::CheckFailed(message)) } else { Ok(()) }
    }
}

fn describe(check: &Verification) -> String {
    let Verification { scene, balls, steps, standard, standard_steps, variants, checksum, mismatch } = check;
    let verdict = if mismatch.is_some() { "DIFFERS" } else { "ok" };
    let until = format!(" to step {standard_steps}, and then against a single tile");
    let until = if standard_steps < steps { &until[..] } else { "" };
    let (balls, steps, ways) = (counted(*balls, "ball"), counted(*steps, "step"), variants.len());
    format!("{scene}: {verdict}. {balls}, {steps}, checksum {checksum}; {ways} settings against `{standard}`{until}")
}

fn describe_mismatch(check: &Verification, mismatch: &Mismatch) -> String {
    let Mismatch { variant, step, ball, expected, found, expected_counts, found_counts } = mismatch;
    let (place, what, expected, found) = match (ball, expected.zip(*found)) {
        (Some(ball), Some((expected, found))) => {
            (format!("ball {ball}"), "x, y, vx, vy", format!("{expected:?}"), format!("{found:?}"))
        }
        _ => ("in its counts".into(), COUNT_NAMES, format!("{expected_counts:?}"), format!("{found_counts:?}")),
    };
    format!(
        "{}: the first difference is at step {step}, {place}\n  {what} are {expected} with `{}`\n  but {found} with `{variant}`",
        check.scene, check.standard
    )
}

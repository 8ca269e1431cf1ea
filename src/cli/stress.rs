//! `carom stress`.

use std::path::PathBuf;

use clap::Args;

use super::args::count;
use super::failure::Failure;
use super::lists::{self, Points};
use super::results::{ReportWriter, TimingArgs};
use crate::measure::stress::{Budget, StressSearch};
use crate::measure::{Effort, Harness};
use crate::model::limits;
use crate::report::terminal;

/// With this many steps, the p99 time overlooks the one slowest.
const STEPS: u64 = 100;
const FIRST_BALLS: usize = 1000;
const USUAL_FPS: f64 = 60.0;
const MOST_BUDGETS: usize = 16;

#[derive(Args, Debug)]
pub struct StressCommand {
    /// The scene to grow, from --balls or from 1,000 balls
    #[arg(value_name = "SCENE", default_value = "gas")]
    name: PathBuf,
    /// The frame rates that 99 steps in 100 must keep [default: 60]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = lists::positives, allow_negative_numbers = true)]
    fps: Vec<Points<f64>>,
    /// Or the milliseconds that they may take
    #[arg(long, value_name = "MS", value_delimiter = ',', value_parser = lists::positives, allow_negative_numbers = true)]
    #[arg(conflicts_with = "fps")]
    budget_ms: Vec<Points<f64>>,
    /// Try no more balls than this
    #[arg(long, value_name = "N", value_parser = count)]
    max_balls: Option<usize>,
    #[command(flatten)]
    timing: TimingArgs,
}

impl StressCommand {
    pub fn run(self) -> Result<(), Failure> {
        let TimingArgs { scene: scene_args, engine, effort, output, .. } = &self.timing;
        let scene = scene_args.overrides.open(&self.name, None)?;
        let Some(own_balls) = scene.generated_balls() else {
            return Err(Failure::BadInput(format!("{} cannot be grown: it has no generated swarm", scene.name())));
        };
        let options = engine.options()?;
        let search = StressSearch {
            scene: &scene,
            effort: Effort { steps: effort.steps.or(Some(STEPS)), ..effort.effort(0, 1) },
            budgets: self.budgets()?,
            first_balls: scene_args.balls.unwrap_or(own_balls.min(FIRST_BALLS)),
            most_balls: self.max_balls.unwrap_or(limits::BALLS).min(limits::BALLS),
        };
        let measure = |report: &mut ReportWriter, harness: &mut Harness| {
            report
                .add_picture(scene.name(), &scene_args.overrides.build(&scene.clone().with_balls(search.first_balls))?);
            Ok(search.run(harness, &mut report.results)?)
        };
        let report = ReportWriter::open(output, &scene.inputs())?;
        report.fill(options, self.timing.frame_timer()?, measure, terminal::stress).map(drop)
    }

    fn budgets(&self) -> Result<Vec<Budget>, Failure> {
        let of_rate = |fps: f64| Budget { ms: 1000.0 / fps, fps: Some(fps) };
        let budgets = match self.budget_ms.is_empty() {
            true => lists::flatten(&self.fps, of_rate, Some(of_rate(USUAL_FPS))),
            false => lists::flatten(&self.budget_ms, |ms| Budget { ms, fps: None }, None),
        };
        if budgets.len() > MOST_BUDGETS {
            return Err(Failure::BadInput(format!("one search takes at most {MOST_BUDGETS} rates or budgets")));
        }
        Ok(budgets)
    }
}

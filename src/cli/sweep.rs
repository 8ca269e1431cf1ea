//! `carom sweep`.

use std::path::PathBuf;

use clap::Args;

use super::args::{CommonEngineArgs, SceneOverrides};
use super::failure::Failure;
use super::lists::{self, Points};
use super::results::{EffortArgs, ReportWriter, StepResultArgs};
use crate::engine::Engine;
use crate::measure::{Harness, Workload, sweep};
use crate::report::terminal;

/// Many short repeats put the settings close together in time, which cancels more of the machine's drift.
const BALL_STEPS: u64 = 1_000_000;
const REPEATS: usize = 12;

#[derive(Args, Debug)]
#[command(after_help = "A LIST is values and ranges between commas: 2,4,8 or 2..32, or 2..32:9 for nine points.")]
pub struct SweepCommand {
    /// The scene to time
    #[arg(value_name = "SCENE", default_value = "gas")]
    name: PathBuf,
    /// Cell sizes in world units, or `auto` [default: a range around the best]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = lists::cell_sizes, allow_negative_numbers = true)]
    cell_size: Vec<Points<Option<f64>>>,
    /// Thread counts [default: RAYON_NUM_THREADS, or one for each core]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = lists::counts)]
    threads: Vec<Points<usize>>,
    /// Ball counts [default: the scene's own]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = lists::counts)]
    balls: Vec<Points<usize>>,
    #[command(flatten)]
    scene: SceneOverrides,
    #[command(flatten)]
    engine: CommonEngineArgs,
    #[command(flatten)]
    effort: EffortArgs,
    #[command(flatten)]
    output: StepResultArgs,
}

impl SweepCommand {
    pub fn run(self) -> Result<(), Failure> {
        let threads = lists::flatten(&self.threads, Some, Some(None));
        let base = self.engine.options(threads.iter().copied().max().flatten(), None)?;
        // The reference engine has no grid to sweep.
        let cell_sizes =
            lists::flatten(&self.cell_size, |size| size, (base.engine == Engine::Reference).then_some(None));
        let mut settings = sweep::SweepOptions { cell_sizes, threads, may_repeat: self.effort.repeats.is_none() };
        let scenes =
            lists::flatten(&self.balls, Some, Some(None)).into_iter().map(|balls| self.scene.open(&self.name, balls));
        let scenes = scenes.collect::<Result<Vec<_>, _>>()?;
        let effort = self.effort.effort(BALL_STEPS, REPEATS);

        let measure = |report: &mut ReportWriter, harness: &mut Harness| {
            for (index, scene) in scenes.iter().enumerate() {
                let workload = Workload::prepare(scene.name(), self.scene.build(scene)?, &effort, harness)?;
                if index == 0 {
                    report.add_picture(scene.name(), &workload.state);
                }
                if self.cell_size.is_empty() && base.engine != Engine::Reference {
                    settings.cell_sizes = sweep::bracketing_cell_sizes(&workload, harness)?;
                }
                sweep::run(&workload, &settings, harness, &mut report.results)?;
            }
            Ok(())
        };
        ReportWriter::open(&self.output, &scenes[0].inputs())?.fill(base, None, measure, terminal::sweep).map(drop)
    }
}

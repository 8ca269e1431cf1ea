//! `carom bench`.

use std::path::PathBuf;

use clap::Args;

use super::args::SceneArgs;
use super::compare::{GateArgs, enforce};
use super::failure::Failure;
use super::results::{ReportWriter, TimingArgs};
use crate::engine::Engine;
use crate::measure::{Comparison, Effort, Harness, OtherProgram, Results, WorkId, Workload, suite};
use crate::report::terminal;
use crate::scene::{Input, Scene};

/// A repeat of this many ball-steps takes a few tenths of a second.
const BALL_STEPS: u64 = 10_000_000;
const REPEATS: usize = 5;
const ROUNDS_AGAINST: usize = 11;

#[derive(Args, Debug)]
pub struct BenchCommand {
    /// The scenes to time [default: the standard suite]
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// Compare with the --json of an earlier run
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Also time this other carom, and report the ratio. The rounds alternate, and --fail-above then fails only when sure [default --repeats: 11]
    #[arg(long, value_name = "PROGRAM", conflicts_with = "render")]
    against: Option<PathBuf>,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    timing: TimingArgs,
}

impl BenchCommand {
    pub fn run(self) -> Result<(), Failure> {
        let TimingArgs { scene: scene_args, engine, output, .. } = &self.timing;
        let (options, limits) = (engine.options()?, self.gate.limits());
        if limits.time.or(limits.counts).is_some() && self.baseline.is_none() && self.against.is_none() {
            let advice = "give --against or --baseline";
            return Err(Failure::BadInput(format!("a gate needs something to compare with: {advice}")));
        }
        let jobs = self.jobs(options.engine)?;
        let baseline = self.baseline.as_deref().map(Results::load).transpose()?;
        let mut inputs: Vec<Input> = jobs.iter().flat_map(|(scene, _)| scene.inputs()).collect();
        inputs.extend(self.baseline.iter().chain(&self.against).cloned().map(Input::protected));
        let mut report = ReportWriter::open(output, &inputs)?;
        report.results.suite = self.is_standard_suite().then(|| suite::NAME.into());

        let measure = |report: &mut ReportWriter, harness: &mut Harness| {
            let start_other = |program| OtherProgram::new(program, limits.time, harness.watcher);
            let other = self.against.clone().map(start_other).transpose()?;
            if let Some(old) = &baseline {
                suite::check_same(old.suite.as_deref(), report.results.suite.as_deref())?;
                WorkId::check_jobs(&jobs, &old.results, harness)?;
            }
            for (scene, effort) in &jobs {
                let start = scene_args.overrides.build(scene)?;
                let workload = match &other {
                    Some(other) => other.prepare(scene.name(), start, effort, harness),
                    None => Workload::prepare(scene.name(), start, effort, harness),
                }?;
                report.add_picture(scene.name(), &workload.state);
                let results = &mut report.results.results;
                match &other {
                    Some(other) => other.measure(&workload, harness, results),
                    None => workload.measure(harness, results),
                }?;
            }
            report.results.comparison =
                baseline.as_ref().map(|old| Comparison::between(old, &report.results)).transpose()?;
            report.results.gate = limits.judge(&report.results.results, report.results.comparison.as_ref());
            Ok(())
        };
        let results = report.fill(options, self.timing.frame_timer()?, measure, terminal::bench)?;
        enforce(results.gate, output.results.json)
    }

    /// Whether no flag changes the suite's work.
    fn is_standard_suite(&self) -> bool {
        let TimingArgs { scene: SceneArgs { balls, overrides }, effort, .. } = &self.timing;
        let changes = (*balls, overrides.seed, overrides.dt, effort.steps, effort.warmup);
        self.scenes.is_empty() && !overrides.no_settle && changes == (None, None, None, None, None)
    }

    fn jobs(&self, engine: Engine) -> Result<Vec<(Scene, Effort)>, Failure> {
        let TimingArgs { scene: scene_args, effort, .. } = &self.timing;
        let effort = effort.effort(BALL_STEPS, if self.against.is_some() { ROUNDS_AGAINST } else { REPEATS });
        if !self.scenes.is_empty() {
            return self.scenes.iter().map(|name| Ok((scene_args.open(name)?, effort))).collect();
        }
        let mut entries: Vec<_> = suite::CASES.iter().collect();
        entries.dedup_by(|a, b| a.scene == b.scene && scene_args.balls.is_some());
        // The suite's step counts suit only its own sizes and the engines that have a grid.
        let keeps_steps = scene_args.balls.is_none() && engine != Engine::Reference;
        let job = |entry: &suite::SuiteCase| {
            let scene = scene_args.overrides.open(entry.scene, scene_args.balls.or(Some(entry.balls)))?;
            let steps = effort.steps.or(keeps_steps.then_some(entry.steps));
            Ok((scene, Effort { warmup: effort.warmup.or(Some(entry.warmup)), steps, ..effort }))
        };
        entries.into_iter().map(job).collect()
    }
}

//! Times another carom on the same work, in rounds that alternate with this one's.

use std::ffi::OsStr;
use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use statrs::statistics::Statistics;
use tempfile::TempDir;

use super::stats::{paired_ratio, paired_ratio_at};
use super::{Against, Effort, Harness, MeasureError, MeasureResult, Measurement, Results, Trial, Watcher, Workload};
use crate::choice::Choice;
use crate::engine::{Engine, Options};
use crate::formats::text;
use crate::model::State;

/// The snapshot in the folder from which the other program begins.
const WORK_FILE: &str = "work.snap";
/// How often a wait for the other program looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(20);

/// While a ratio may lie on either side of the limit, rounds are added up to this many.
const MOST_ROUNDS: usize = 150;
/// The interval is looked at after every round, so it takes more than the usual 95% to end the rounds early.
const CONFIDENCE_TO_STOP: f64 = 0.998;

/// Another carom, and the files through which it gets its work and gives its results.
pub struct OtherProgram {
    program: PathBuf,
    folder: TempDir,
    /// The ratio that a gate allows.
    limit: Option<f64>,
}

impl OtherProgram {
    /// Fails at once if `program` is not a carom that runs.
    pub fn new(program: PathBuf, limit_percent: Option<f64>, watcher: &dyn Watcher) -> MeasureResult<Self> {
        let folder =
            tempfile::tempdir().map_err(|error| MeasureError::CannotGoOn(format!("no temporary folder: {error}")))?;
        let other = Self { program, folder, limit: limit_percent.map(|percent| 1.0 + percent / 100.0) };
        other.bench(&["bounce", "--warmup", "0", "--steps", "1"], watcher)?;
        Ok(other)
    }

    /// Hands over the state that the next work begins from. A snapshot suits any release, even one without the scene.
    fn hand_over(&self, state: &State) -> MeasureResult {
        let path = self.folder.path().join(WORK_FILE);
        state.save(&path).map_err(|error| MeasureError::CannotGoOn(format!("cannot write {}: {error}", path.display())))
    }

    /// [`Workload::prepare`], which also gives the work to the other program.
    pub fn prepare(&self, name: &str, start: State, effort: &Effort, harness: &Harness) -> MeasureResult<Workload> {
        if takes_whole_warmup(&harness.options) {
            self.hand_over(&start)?;
            return Workload::prepare(name, start, effort, harness);
        }
        let workload = Workload::prepare(name, start, effort, harness)?;
        self.hand_over(&workload.state).map(|()| workload)
    }

    /// Like [`Workload::measure`] for the work that was last prepared, with a repeat of the other's beside each of ours.
    pub fn measure(&self, workload: &Workload, harness: &mut Harness, results: &mut Vec<Measurement>) -> MeasureResult {
        let (options, watcher, rounds) = (harness.options, harness.watcher, workload.repeats);
        let warmup = if takes_whole_warmup(&options) { workload.warmup } else { workload.lead_in };
        let work = self.folder.path().join(WORK_FILE).display().to_string();
        let mut arguments = vec![work, format!("--warmup={warmup}"), format!("--steps={}", workload.steps)];
        arguments.extend(flags_of(&options));
        let (mut trial, mut theirs) = (workload.begin_trial(harness), Vec::new());
        let mut run_rounds = || {
            while theirs.len() < rounds || (theirs.len() < MOST_ROUNDS && self.is_in_doubt(&trial, &theirs)) {
                if theirs.len() == rounds {
                    let label = format!("{}: more rounds, while in doubt", workload.name);
                    watcher.begin(&label, workload.steps_per_repeat().saturating_mul((MOST_ROUNDS - rounds) as u64));
                }
                // Who goes first alternates too, so that a steady drift of the machine favours neither.
                let we_begin = theirs.len().is_multiple_of(2);
                for is_our_turn in [we_begin, !we_begin] {
                    if is_our_turn {
                        trial.repeat(harness)?
                    } else {
                        theirs.push(self.bench(&arguments, watcher)?)
                    }
                    self.check_work(&trial, &theirs)?;
                }
            }
            Ok(())
        };
        let outcome = run_rounds();
        results.extend(trial.summary(harness).map(|mut ours| {
            let repeat_means: Vec<f64> = theirs.iter().map(|result| result.step_ms.mean).collect();
            ours.against = paired_ratio(&ours.step_ms.repeat_means, &repeat_means)
                .filter(|_| self.check_work(&trial, &theirs).is_ok())
                .map(|(ratio, ci95)| Against {
                    program: self.program.display().to_string(),
                    ratio,
                    ci95,
                    candidates_per_step: theirs[0].candidates_per_step,
                    exact_tests_per_step: theirs[0].counts.exact_tests,
                    repeat_means,
                });
            ours
        }));
        outcome
    }

    fn is_in_doubt(&self, trial: &Trial, theirs: &[Measurement]) -> bool {
        let Some(limit) = self.limit else { return false };
        let ours: Vec<f64> = trial.repeats.iter().map(|repeat| repeat.step_ms.iter().mean()).collect();
        let theirs: Vec<f64> = theirs.iter().map(|result| result.step_ms.mean).collect();
        let interval = paired_ratio_at(CONFIDENCE_TO_STOP, &ours, &theirs).and_then(|(_, interval)| interval);
        interval.is_none_or(|[low, high]| (low..=high).contains(&limit))
    }

    fn check_work(&self, trial: &Trial, theirs: &[Measurement]) -> MeasureResult {
        match trial.ending.as_ref().map(|ending| ending.checksum.to_string()).zip(theirs.last()) {
            Some((ours, theirs)) if ours != theirs.checksum => Err(self.refuse(format_args!(
                "it does different work: {} ends in the checksum {} there, and {ours} here",
                trial.workload.name,
                text::quote(&theirs.checksum)
            ))),
            _ => Ok(()),
        }
    }

    /// Runs one repeat of its `bench`.
    fn bench(&self, arguments: &[impl AsRef<OsStr>], watcher: &dyn Watcher) -> MeasureResult<Measurement> {
        let [output, messages] = ["results.json", "messages.txt"].map(|name| self.folder.path().join(name));
        let run = || {
            let mut command = Command::new(&self.program);
            command.arg("bench").args(arguments).args(["--repeats=1", "--json"]);
            command.stdin(Stdio::null()).stdout(File::create(&output)?).stderr(File::create(&messages)?);
            wait(command.spawn()?, watcher)
        };
        let status =
            run().map_err(|error| self.refuse(format_args!("it cannot be run: {error}{}", self.path_hint())))?;
        if watcher.should_stop() {
            return Err(MeasureError::Interrupted);
        } else if !status.success() {
            let messages = text::read(&messages, 1 << 20).unwrap_or_default();
            let cause = messages.lines().find(|line| line.starts_with("error")).or(messages.lines().next());
            return Err(self.refuse(format_args!("it failed ({status}): {}", cause.unwrap_or("it gave no reason"))));
        }
        let result = Results::load(&output).ok().and_then(|results| results.results.into_iter().next());
        result
            .filter(|result| result.step_ms.mean > 0.0)
            .ok_or_else(|| self.refuse("it did not print the results of `carom bench`"))
    }

    /// A bare name is looked up in `PATH`, as a shell would.
    fn path_hint(&self) -> String {
        let is_here = self.program.components().count() == 1 && self.program.is_file();
        let hint = format!("; write ./{} for the file in this folder", self.program.display());
        if is_here { hint } else { String::new() }
    }

    fn refuse(&self, cause: impl std::fmt::Display) -> MeasureError {
        MeasureError::OtherProgram { program: self.program.clone(), cause: cause.to_string() }
    }
}

/// The naive engine leaves overlaps, and the first release refuses a snapshot that has them.
fn takes_whole_warmup(options: &Options) -> bool {
    options.engine == Engine::Naive
}

/// Waits for `child`, and ends it if the watcher says to stop.
fn wait(mut child: Child, watcher: &dyn Watcher) -> std::io::Result<ExitStatus> {
    while child.try_wait()?.is_none() {
        if watcher.should_stop() {
            child.kill()?;
        }
        std::thread::sleep(POLL);
    }
    child.wait()
}

/// The flags that give `options`.
pub(super) fn flags_of(options: &Options) -> Vec<String> {
    let values = [
        ("--engine", Some(options.engine.name().into())),
        ("--threads", options.threads.map(|threads| threads.to_string())),
        ("--cell-size", options.cell_size.map(|size| size.to_string())),
        ("--simd", (!options.simd).then(|| "off".into())),
        ("--tile-balls", options.tile_balls.map(|balls| balls.to_string())),
        ("--halo", options.halo.map(|halo| halo.to_string())),
        ("--windows", options.windows.map(|windows| windows.to_string())),
    ];
    values.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect()
}

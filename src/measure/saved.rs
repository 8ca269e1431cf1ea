//! Reads what `--json` printed.

use std::path::Path;

use serde::Deserialize;

use super::race::Ranking;
use super::{JSON_FORMAT, Machine, Measurement, Results, StepTimes};
use crate::formats::text::{self, quote};
use crate::formats::{LoadError, Problem};

const MAX_FILE_BYTES: u64 = 256 << 20;
/// No run gives a figure beyond these, and a chart could not show one.
const LEAST_FIGURE: f64 = 1e-30;
const GREATEST_FIGURE: f64 = 1e30;

pub enum SavedResults {
    /// Of `bench`, `sweep` or `stress`.
    Timings(Box<Results>),
    Race(Box<Ranking>),
}

impl SavedResults {
    pub fn load(path: &Path) -> Result<Self, LoadError> {
        Self::parse(&text::read(path, MAX_FILE_BYTES)?).map_err(|problem| problem.in_file(path.display()))
    }

    pub fn machine(&self) -> &Machine {
        match self {
            Self::Timings(results) => &results.machine,
            Self::Race(results) => &results.machine,
        }
    }

    fn parse(text: &str) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        struct FormatProbe {
            format: u64,
            grids: Option<serde::de::IgnoredAny>,
            first_missed: Option<serde::de::IgnoredAny>,
        }
        let FormatProbe { format, grids, first_missed } = serde_json::from_str(text).map_err(problem_of)?;
        if format != JSON_FORMAT {
            let cause = format!("it has format {format}, and this carom reads format {JSON_FORMAT}: use a newer carom");
            return Err(Problem::new(cause));
        }
        let saved = match grids {
            Some(_) => Self::Race(serde_json::from_str(text).map_err(problem_of)?),
            None if first_missed.is_some() => {
                return Err(Problem::new("it is the result of --check alone, which times nothing: add --times"));
            }
            None => Self::Timings(serde_json::from_str(text).map_err(problem_of)?),
        };
        let Some(name) = saved.first_unsound().map(quote) else { return Ok(saved) };
        Err(Problem::new(format!("a time, size or count of {name} is not positive, or is out of range")))
    }

    /// The name of a result that no run can have given.
    fn first_unsound(&self) -> Option<&str> {
        match self {
            Self::Timings(results) => {
                let mut all = results.results.iter().chain(&results.automatic).chain(&results.best);
                let has_bad_rate = results
                    .stress
                    .as_ref()
                    .is_some_and(|verdict| verdict.all_budgets().iter().any(|budget| !is_positive(budget.budget_ms)));
                all.find(|result| has_bad_rate || !is_sound(result)).map(|result| &result.scene[..])
            }
            Self::Race(ranking) => {
                let mut all = ranking.results.iter().chain(&ranking.best).chain(&ranking.tied);
                let unsound =
                    all.find(|result| !are_sound(&result.frame_ms) || !result.cell_size.is_none_or(is_positive));
                unsound.map(|result| &result.method[..])
            }
        }
    }
}

fn problem_of(error: serde_json::Error) -> Problem {
    if error.is_eof() {
        return Problem::at(error.line(), "the JSON is empty or cut short");
    }
    let cause: String = error.to_string().chars().take(300).collect();
    Problem::at(error.line(), format!("this is not the --json output of bench, sweep, stress or broadphase: {cause}"))
}

fn is_positive(figure: f64) -> bool {
    (LEAST_FIGURE..=GREATEST_FIGURE).contains(&figure)
}

fn are_sound(times: &StepTimes) -> bool {
    [times.mean, times.median, times.p99].into_iter().chain(times.quiet_mean).chain(times.busiest).all(is_positive)
}

fn is_sound(result: &Measurement) -> bool {
    let mut amounts = result.phases_ms.values().chain([&result.candidates_per_step]);
    let fits_balls = |cells: &super::Occupancy| {
        cells.worst <= result.balls && cells.histogram.iter().all(|&(balls, _)| balls <= cells.worst)
    };
    are_sound(&result.step_ms)
        && are_sound(result.frame_times())
        && is_positive(result.judged_p99())
        && result.balls <= crate::model::limits::BALLS
        && result.given_cell_size().is_none_or(is_positive)
        && amounts.all(|amount| (0.0..=GREATEST_FIGURE).contains(amount))
        && result.occupancy.as_ref().is_none_or(fits_balls)
}

impl Results {
    /// Reads the output of `bench`, `sweep` or `stress`.
    pub fn load(path: &Path) -> Result<Self, LoadError> {
        let SavedResults::Timings(results) = SavedResults::load(path)? else {
            let cause = "results of broadphase can be compared only with others of broadphase, by `carom compare`";
            return Err(Problem::new(cause).in_file(path.display()));
        };
        Ok(*results)
    }
}

//! The sentences that a run ends in, for the terminal and the HTML page alike.

use statrs::statistics::Statistics;

use super::figures::{abbreviated, counted, grouped, rounded};
use crate::measure::{CellVerdict, Limit, Measurement, Results, StressVerdict};

const NAIVE_SEARCH: &str = "The naive engine searches as many cells as the largest ball needs, so it misses no overlap at \
    any size. A search of nine cells does miss pairs once cells are narrower than the greatest diameter. For a game's \
    grid, ask `carom broadphase`.";

/// The answer to the question that was asked.
pub fn of(results: &Results) -> Vec<String> {
    let mut sentences: Vec<String> = results.verdicts.iter().map(cell_size).collect();
    if let Some(verdict) = &results.stress {
        sentences.push(stress(verdict));
    } else if sentences.is_empty() {
        let best = results.results.iter().max_by(|a, b| a.collisions_per_second.total_cmp(&b.collisions_per_second));
        sentences.extend(best.map(|best| {
            format!(
                "{} {} collisions a second, in {} with {} on {}.",
                if results.results.len() > 1 { "At best" } else { "This machine does" },
                abbreviated(best.collisions_per_second),
                best.scene,
                counted(best.balls, "ball"),
                counted(best.threads, "thread")
            )
        }));
    }
    if !results.verdicts.is_empty() && results.results.iter().any(|result| result.engine == "naive") {
        sentences.push(NAIVE_SEARCH.into());
    }
    sentences.extend(against(&results.results));
    if results.interrupted {
        sentences.push("The run was interrupted: these are its results so far.".into());
    }
    sentences
}

fn against(results: &[Measurement]) -> Option<String> {
    let others: Vec<_> = results.iter().filter_map(|result| result.against.as_ref()).collect();
    let ratio = others.iter().map(|other| other.ratio).geometric_mean();
    let over =
        if others.len() > 1 { format!(", as the geometric mean of {} scenes", others.len()) } else { String::new() };
    Some(format!("A step takes {ratio:.3} times as long as with {}{over}.", others.first()?.program))
}

fn cell_size(verdict: &CellVerdict) -> String {
    let [low, high] = verdict.as_good;
    let range = if low < high {
        format!("From {low} to {high} is as good within noise")
    } else {
        "No other size is as good".into()
    };
    let edge =
        if verdict.is_bracketed { "" } else { " That is an end of the range, so a better size may lie beyond it." };
    let percent = 100.0 * (verdict.automatic_over_best - 1.0);
    format!(
        "With {} on {}, the best cell size is {} world units ({} ball diameters).{edge} {range}. \
         The automatic choice, {}, is {:.1}% {}.",
        counted(verdict.balls, "ball"),
        counted(verdict.threads, "thread"),
        verdict.best_cell_size,
        rounded(verdict.best_in_diameters),
        rounded(verdict.automatic_cell_size),
        percent.abs(),
        if percent < 0.0 { "faster" } else { "slower" }
    )
}

fn stress(&StressVerdict { max_balls, fps, limited_by }: &StressVerdict) -> String {
    let reason = match limited_by {
        Limit::Time => "With more, the p99 time no longer fits a frame",
        Limit::Memory => "More would not fit in memory",
        Limit::Room => "More do not fit in this scene's world",
        Limit::Request => "No more were tried",
        Limit::Unknown => "The search did not finish",
    };
    format!("The most balls that keep {fps} frames a second: {}. {reason}.", grouped(max_balls))
}

//! The sentences that a run ends in, and a few words on its terms, for the terminal and the HTML page alike.

use statrs::statistics::Statistics;

use super::figures::{abbreviated, counted, grouped, rounded};
use super::sweeps;
use crate::engine::Engine;
use crate::measure::{
    BudgetVerdict, CellVerdict, Flow, Gate, Measurement, Results, StressLimit, StressVerdict, and_cell_size,
};
use crate::model::Settings;

const NAIVE_SEARCH: &str = "The naive engine searches as many cells as the largest ball needs, so it misses no overlap at \
    any size. A search of nine cells does miss pairs once cells are narrower than the greatest diameter. For a game's \
    grid, ask `carom broadphase`.";

const TOO_BUSY: &str =
    "the machine is too busy for an answer, so more balls may fit: close other programs, or use fewer --threads";

/// The answer to the question that was asked, apart from that of a gate.
pub fn of(results: &Results) -> Vec<String> {
    let mut sentences = sweeps::speed_ups(results);
    let has_curve = |verdict: &&CellVerdict| {
        let is_own = |result: &&Measurement| (result.balls, result.threads) == (verdict.balls, verdict.threads);
        results.results.iter().filter(is_own).count() > 1
    };
    sentences.extend(results.verdicts.iter().filter(has_curve).map(cell_size));
    sentences.extend(results.stress.iter().flat_map(StressVerdict::all_budgets).map(stress));
    sentences.extend(against(&results.results));
    sentences.extend(results.comparison.as_ref().map(super::comparison::answer));
    if sentences.is_empty() {
        sentences.extend(throughput(&results.results));
    }
    if !results.verdicts.is_empty() && results.results.iter().any(|result| result.ran_on(Engine::Naive)) {
        sentences.push(NAIVE_SEARCH.into());
    }
    if results.interrupted {
        sentences.push("The run was interrupted: these are its results so far.".into());
    }
    sentences
}

pub fn gate(gate: &Gate) -> String {
    match (gate.passed, gate.doubts.is_empty()) {
        (false, _) => format!("The gate FAILED: {}.", gate.failures.join("; ")),
        (true, true) => "The gate passed.".into(),
        (true, false) => format!("The gate passed, but {}.", gate.doubts.join("; ")),
    }
}

/// The first warning of each kind, with how many more results have it.
pub fn warnings(results: &Results) -> Vec<String> {
    let mut kinds: Vec<(&str, String, usize)> = Vec::new();
    let all = results.results.iter().flat_map(|result| result.warnings.iter().map(move |text| (result, text)));
    for (result, text) in all {
        // A warning ends in its advice, which has no figures.
        let advice = text.rsplit(": ").next().unwrap_or(text);
        match kinds.iter_mut().find(|(known, ..)| *known == advice) {
            Some((.., more)) => *more += 1,
            None => {
                let (balls, cell_size) = (counted(result.balls, "ball"), and_cell_size(result.given_cell_size()));
                kinds.push((advice, format!("{}, {balls}{cell_size}: {text}", result.scene), 0));
            }
        }
    }
    let with_count = |(_, text, more)| {
        if more > 0 { format!("{text} (and likewise {})", counted(more, "other result")) } else { text }
    };
    let too_busy = results.stress.as_ref().is_some_and(|verdict| verdict.is_too_busy).then(|| TOO_BUSY.into());
    kinds.into_iter().map(with_count).chain(too_busy).collect()
}

fn throughput(results: &[Measurement]) -> Option<String> {
    let best = results.iter().max_by(|a, b| a.collisions_per_second.total_cmp(&b.collisions_per_second))?;
    Some(format!(
        "{} {} collisions a second, in {} with {} on {}.",
        if results.len() > 1 { "At best" } else { "This machine does" },
        abbreviated(best.collisions_per_second),
        best.scene,
        counted(best.balls, "ball"),
        counted(best.threads, "thread")
    ))
}

fn against(results: &[Measurement]) -> Option<String> {
    let others: Vec<_> = results.iter().filter_map(|result| result.against.as_ref()).collect();
    let ratio = others.iter().map(|other| other.ratio).geometric_mean();
    let over = match others[..] {
        [only] => only.ci95.map(|[low, high]| format!(" (95% interval {low:.3} to {high:.3})")).unwrap_or_default(),
        _ => format!(", as the geometric mean of {} scenes", others.len()),
    };
    Some(format!("A step takes {ratio:.3} times as long as with {}{over}.", others.first()?.program))
}

fn cell_size(verdict: &CellVerdict) -> String {
    let [low, high] = verdict.as_good;
    let range = if low < high {
        format!("From {low} to {high} is as good within noise")
    } else {
        "No size next to it is as good".into()
    };
    let edge =
        if verdict.is_bracketed { "" } else { " That is an end of the range, so a better size may lie beyond it." };
    let doubt = " The times contradict each other, so do not trust small differences.";
    let doubt = if verdict.is_contradicted { doubt } else { "" };
    let percent = 100.0 * (verdict.automatic_over_best - 1.0);
    format!(
        "With {} on {}, the best cell size is {} world units ({} ball diameters).{edge} {range}. \
         The automatic cells (the row `auto {}`) are {:.1}% {}.{doubt}",
        counted(verdict.balls, "ball"),
        counted(verdict.threads, "thread"),
        verdict.best_cell_size,
        rounded(verdict.best_in_diameters),
        rounded(verdict.automatic_cell_size),
        percent.abs(),
        if percent < 0.0 { "faster" } else { "slower" }
    )
}

fn stress(BudgetVerdict { budget_ms, fps, max_balls, range, limited_by }: BudgetVerdict) -> String {
    let reason = match limited_by {
        StressLimit::Time => "With more, the p99 time no longer fits a frame",
        StressLimit::Memory => "More would not fit in memory",
        StressLimit::Room => "More do not fit in this scene's world",
        StressLimit::Request => "No more were tried",
        StressLimit::Unknown => "The search did not finish",
    };
    let aim = fps.map_or(format!("fit in {budget_ms} ms a frame"), |fps| format!("keep {fps} frames a second"));
    let range = range.map(|[low, high]| format!(" (from {} to {})", grouped(low), grouped(high))).unwrap_or_default();
    format!("The most balls that {aim}: {}{range}. {reason}.", grouped(max_balls))
}

/// docs/terms.md defines the terms in full.
pub(super) const PAIRS: &str =
    "Candidates are the pairs that the grid offers, and hits the collisions that exact tests foresee.";
pub(super) const TILES: &str = "A thread steps a tile of the world through a window of time, with copies of the balls in a halo around \
    it.\nA tile is redone if its halo was too thin.";

/// For each exception to the plain rules and each kind of flow that occurred, its name, and its count with its meaning.
pub fn exceptions(
    guarded: u64,
    squeezed: u64,
    pinned: u64,
    flow: Flow,
) -> impl Iterator<Item = (&'static str, String)> {
    let all = [
        ("guarded", guarded, "collisions made elastic, so that a cluster cannot collapse"),
        ("squeezed", squeezed, "times that a jammed ball shrank by 0.05% for a substep"),
        ("pinned", pinned, "times that a jammed ball was held still for a substep"),
        ("emitted", flow.emitted, "balls that emitters made"),
        ("absorbed", flow.absorbed, "balls that obstacles took away"),
        ("blocked", flow.blocked, "balls that were put off, because their place was taken"),
        ("stalls", flow.stalls, "substeps in which an obstacle stood still, so as not to crush a ball"),
    ];
    let occurred = all.into_iter().filter(|&(_, count, _)| count > 0);
    occurred.map(|(name, count, meaning)| (name, format!("{} ({meaning})", grouped(count))))
}

/// Why the emitters of a world with these `settings` have stopped.
pub fn full(settings: &Settings) -> String {
    let balls = counted(settings.ball_limit(), "ball");
    format!("the world has reached its limit of {balls}, so its emitters rest until some go: `max_balls` sets that")
}

/// What follows a number of steps, if each is cut into several.
pub fn of_substeps(substeps: u32) -> String {
    if substeps > 1 { format!(" of {} substeps each", grouped(substeps)) } else { String::new() }
}

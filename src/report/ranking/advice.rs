//! The answer of a race, in sentences.

use crate::broadphase::check::CheckFindings;
use crate::broadphase::methods::Method;
use crate::counting::counted_as;
use crate::measure::race::{GridVerdict, MethodResult, Ranking, YOURS};
use crate::report::figures::{abbreviated, counted, grouped, rounded};

/// The methods that are simple enough to write into a game.
const TEXTBOOK: [Method; 6] =
    [Method::Grid, Method::Grid3x3, Method::Hash, Method::Levels, Method::Sap, Method::Quadtree];

/// What was raced.
pub(super) fn subject(ranking: &Ranking) -> String {
    let each = |count: u64| (count as f64 / ranking.frames.max(1) as f64).round() as u64;
    let boxes = |count| counted_as(each(count), "box", "boxes");
    let mut text = format!(
        "{}: {} at dt {}, with {} and {} in the mean one. Diameters: mean {}, greatest {}.",
        ranking.input,
        counted(ranking.frames, "frame"),
        rounded(ranking.dt),
        boxes(ranking.boxes as u64),
        counted(each(ranking.pairs), "overlapping pair"),
        rounded(ranking.mean_diameter),
        rounded(ranking.greatest_diameter)
    );
    text.extend((ranking.statics > 0).then(|| format!(" It has {}.", counted(ranking.statics, "static"))));
    text.extend(
        (!ranking.layer_pairs.is_empty())
            .then(|| format!(" Only these layers pair: {}.", ranking.layer_pairs.join(",").replace(',', ", "))),
    );
    text.extend((ranking.queries > 0).then(|| {
        let queries = counted_as(each(ranking.queries as u64), "query finds", "queries find");
        format!(" The mean frame's {queries} {}.", boxes(ranking.answers))
    }));
    text
}

pub(super) fn findings(findings: &CheckFindings) -> String {
    let [missed, extra, repeated] = [findings.missed, findings.extra, findings.repeated].map(grouped);
    format!(
        "{missed} missed, {extra} extra, {repeated} repeated, {} that only rounding decides",
        counted(findings.grazes, "graze")
    )
}

/// Which method to take.
pub fn headline(ranking: &Ranking) -> String {
    let Some(best) = &ranking.best else {
        return match ranking.results.iter().any(MethodResult::is_right) {
            true => "Only a software adapter was timed, so there is no best method.".into(),
            false if ranking.results.is_empty() => "Every setting was skipped.".into(),
            false => "No setting that ran found exactly the true pairs.".into(),
        };
    };
    if ranking.boxes == 0 {
        return "There are no boxes to choose a method by.".into();
    }
    let busiest =
        best.frame_ms.busiest.filter(|_| ranking.frames > 1).map(|ms| format!(", and {} for the busiest", rounded(ms)));
    let mut text = format!(
        "The best is {}, at {} ms a frame{}.",
        setting(best),
        rounded(best.frame_ms.mean),
        busiest.unwrap_or_default()
    );
    if ranking.is_lucky(best) {
        text += &format!(" But it was right by luck: it is safe only from cell size {}.", ranking.safe_cell_size);
    }
    text.extend(ties(ranking, best));
    if let Some(yours) = ranking.results.iter().find(|result| result.method == YOURS && !ranking.is_tied(result)) {
        let times = rounded(yours.frame_ms.mean / best.frame_ms.mean);
        text +=
            &format!(" Yours takes {times} times as long{}.", if yours.is_right() { "" } else { ", and MISSES pairs" });
    }
    let is_textbook = |result: &&MethodResult| TEXTBOOK.into_iter().any(|method| result.is(method));
    let textbook = ranking.leaders().into_iter().find(is_textbook);
    if let Some(simple) = textbook.filter(|result| result.is_right() && !is_textbook(&best) && best.method != YOURS) {
        text += &format!(" To write into a game, take {}, at {} ms.", setting(simple), rounded(simple.frame_ms.mean));
    }
    text
}

fn ties(ranking: &Ranking, best: &MethodResult) -> Option<String> {
    let mut others: Vec<&MethodResult> = ranking.results.iter().filter(|result| ranking.is_tied(result)).collect();
    others.retain(|other| other.setting() != best.setting());
    let named = others.chunk_by(|a, b| a.method == b.method && a.cell_size.is_some()).map(|same| {
        let more = same[1..].iter().filter_map(|result| result.cell_size).map(|size| format!(" or {size}"));
        setting(same[0]) + &more.collect::<String>()
    });
    (!others.is_empty()).then(|| format!(" It cannot be told from {}.", named.collect::<Vec<_>>().join("; ")))
}

fn setting(result: &MethodResult) -> String {
    match result.cell_size {
        Some(size) => format!("{} with cell size {size}", result.method),
        None if result.is(Method::Tuned) => format!("tuned on {}", counted(result.threads, "thread")),
        None => result.method.clone(),
    }
}

fn size_in_all_units(size: f64, ranking: &Ranking) -> String {
    if ranking.greatest_diameter == 0.0 {
        return format!("{size} world units");
    }
    let [mean, greatest] = [ranking.mean_diameter, ranking.greatest_diameter].map(|diameter| rounded(size / diameter));
    format!("{size} world units ({mean} mean diameters, {greatest} of the greatest)")
}

/// Which cell size to take, and why.
pub(super) fn cell_size(verdict: &GridVerdict, ranking: &Ranking) -> Vec<String> {
    let curve = ranking.curve(&verdict.method);
    let mut sentences = Vec::new();
    if let Some(at) = curve.iter().position(|&(size, _)| Some(size) == verdict.best_cell_size) {
        let (size, best) = curve[at];
        let range = verdict.as_good.filter(|[low, high]| low < high);
        let range = range.map_or(String::new(), |[low, high]| format!(" From {low} to {high} is as good."));
        sentences.push(format!("The best cell size is {}.{range}", size_in_all_units(size, ranking)));
        if curve.len() > 1 && (at + 1 == curve.len() || (at == 0 && size > verdict.smallest_safe)) {
            sentences.push("That is an end of the range, so a better size may lie beyond it.".into());
        }
        let ends = [curve[at.saturating_sub(2)], curve[(at + 2).min(curve.len() - 1)]];
        sentences.extend(ends.into_iter().filter_map(|(size, other)| why_slower(size, other, best)));
    }
    let safe = format!("The smallest safe size is {}", size_in_all_units(verdict.smallest_safe, ranking));
    sentences.push(match curve.iter().rev().find(|(_, result)| !result.is_right()) {
        None if verdict.smallest_safe == 0.0 => "Any size is safe.".into(),
        Some(_) if verdict.smallest_safe == 0.0 => "It gave WRONG answers.".into(),
        Some((size, result)) => {
            format!("{safe}: at {size} it MISSES {} of {}.", grouped(result.missed), counted(ranking.pairs, "pair"))
        }
        None => format!("{safe}; a smaller one can miss pairs."),
    });
    sentences
}

/// Names the count that has grown most at a size that is clearly slower than the best.
fn why_slower(size: f64, other: &MethodResult, best: &MethodResult) -> Option<String> {
    let counts = |result: &MethodResult| {
        let cells = result.stats.cells.unwrap_or_default();
        [result.stats.box_tests.unwrap_or_default(), cells.count, cells.entries, cells.fullest]
            .map(|count| count as f64)
    };
    let names = ["box tests", "cells to visit", "entries in the cells", "boxes in the fullest cell"];
    let changes = names.into_iter().zip(counts(other)).zip(counts(best));
    let grown = changes.filter(|&((_, now), before)| before > 0.0 && now > before);
    let ((name, now), before) = grown.max_by(|a, b| (a.0.1 - a.1).total_cmp(&(b.0.1 - b.1)))?;
    let slowdown = other.frame_ms.mean / best.frame_ms.mean;
    let [now, before] = [now, before].map(abbreviated);
    (slowdown > 1.05 && other.is_right())
        .then(|| format!("At {size} it takes {slowdown:.2} times as long, with {now} {name} instead of {before}."))
}

/// What the reader must know before trusting the figures.
pub(super) fn caveats(ranking: &Ranking) -> Vec<String> {
    let mut caveats = Vec::new();
    if ranking.interrupted {
        let checked = ranking.results.iter().map(|result| result.frames_checked).min().unwrap_or_default();
        caveats.push(format!("The run was interrupted: these are its results so far, from {checked} of its frames."));
    }
    caveats.extend(
        ranking.is_too_busy.then(|| "Other work kept the cores busy, so more threads may gain more than this.".into()),
    );
    if let Some(adapter) = ranking.adapter.as_ref().filter(|adapter| adapter.software) {
        caveats.push(format!("gpu ran on {}, a SOFTWARE adapter, so its times are not a GPU's.", adapter.name));
    }
    if let Some(check) = &ranking.check {
        caveats.push(format!("Yours: {}.", findings(check)));
        let differences = [
            (true, "it timed itself, at another moment and in its own language"),
            (check.discs, "it tests the discs, where the others stop at their boxes"),
            (ranking.queries > 0, "the others' times include the queries, and its answers to them are not checked"),
        ];
        let differences: Vec<&str> =
            differences.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect();
        caveats.push(format!("Compare yours with care: {}.", differences.join("; ")));
    }
    if ranking.frames == 1 && ranking.results.iter().any(|result| result.is(Method::Sap)) {
        caveats.push("With one frame nothing moves, so sap finds its order ready. Record several.".into());
    }
    for same in ranking.skipped.chunk_by(|a, b| a.method == b.method) {
        let sizes: Vec<String> = same.iter().filter_map(|skipped| Some(skipped.cell_size?.to_string())).collect();
        let (at, reason) = match &sizes[..] {
            [] => (String::new(), same[0].reason.clone()),
            [only] => (format!(" at cell size {only}"), same[0].reason.clone()),
            [first, ..] => (format!(" at cell sizes {}", sizes.join(", ")), format!("at {first} {}", same[0].reason)),
        };
        caveats.push(format!("Skipped {}{at}: {reason}.", same[0].method));
    }
    caveats
}

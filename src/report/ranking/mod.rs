//! The results of `carom broadphase`, laid out for a terminal and as an HTML page.

mod advice;
mod comparison;
mod tables;

use std::fmt;

use maud::{Markup, html};

pub(super) use self::advice::headline;
pub use self::comparison::comparison;
pub use self::tables::write_csv;
use super::charts::{self, CELL_AXIS, Series};
use super::figures::{counted, rounded};
use super::markup::{self, Bar, PageFigure};
use super::terminal::{bar, render};
use crate::broadphase::check::{CheckFindings, MissedPair, PairCheck};
use crate::measure::race::{MethodResult, RaceResults, Ranking};

/// The answer, then the ranking, and last the curves.
pub fn text(ranking: &Ranking) -> String {
    let answer = [advice::headline(ranking)].into_iter().chain(advice::caveats(ranking));
    let answer: Vec<String> = answer.chain(ranking.check.iter().flat_map(missed_pairs)).collect();
    let mut parts = vec![answer.join("\n"), format!("{}\n{}", ranking.machine, advice::subject(ranking))];
    parts.extend((!ranking.results.is_empty()).then(|| render(&tables::leaders(ranking))));
    for verdict in &ranking.grids {
        let (mut table, curve) = (tables::curve(ranking, &verdict.method), ranking.curve(&verdict.method));
        let slowest = curve.iter().map(|(_, result)| result.frame_ms.mean).fold(0.0, f64::max);
        let bars = curve.into_iter().map(|(size, result)| {
            bar(0.5 * result.frame_ms.mean / slowest) + if Some(size) == verdict.best_cell_size { " best" } else { "" }
        });
        table.add_column("", bars);
        parts.push(format!("{}\n{}", render(&table), advice::cell_size(verdict, ranking).join("\n")));
    }
    parts.join("\n\n")
}

impl fmt::Display for RaceResults {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&text(&self.0))
    }
}

pub fn check(check: &PairCheck) -> String {
    let (pairs, frames) = (counted(check.pairs, "true pair"), counted(check.frames, "frame"));
    let of_what = if check.findings.discs { "of discs".into() } else { format!("at dt {}", rounded(check.dt)) };
    let summary = format!("{pairs} in {frames} {of_what}: {}", advice::findings(&check.findings));
    [summary].into_iter().chain(missed_pairs(&check.findings)).collect::<Vec<_>>().join("\n")
}

fn missed_pairs(findings: &CheckFindings) -> impl Iterator<Item = String> {
    let heading =
        (findings.missed > 0).then(|| "The first missed pairs, with boxes as [left, top, right, bottom]:".into());
    let line = |MissedPair { frame, ids: [a, b], boxes: [first, second] }: &MissedPair| {
        format!("  frame {frame}: {a} {first:?} and {b} {second:?}")
    };
    heading.into_iter().chain(findings.first_missed.iter().map(line))
}

pub fn page(ranking: &Ranking) -> String {
    markup::document(&format!("carom broadphase: {}", ranking.input), &body(ranking))
}

pub(super) fn body(ranking: &Ranking) -> Markup {
    html! {
        p.machine { (ranking.machine) br; (advice::subject(ranking)) }
        p.answer.failed[!ranking.results.iter().any(MethodResult::is_right)] { (advice::headline(ranking)) }
        @for caveat in advice::caveats(ranking) { p.warning { (caveat) } }
        div.charts {
            (markup::bars("Milliseconds for the mean frame", bars(ranking), "Each method at its advised setting. Shorter is better."))
            @if let Some(figure) = curves(ranking) { (figure) }
        }
        (markup::table(&tables::leaders(ranking)))
        @for verdict in &ranking.grids {
            @let table = tables::curve(ranking, &verdict.method);
            h2 { (table.title) }
            p { (advice::cell_size(verdict, ranking).join(" ")) }
            (markup::cells(&table))
        }
        (markup::command(&ranking.command))
    }
}

fn bars(ranking: &Ranking) -> impl Iterator<Item = Bar> {
    let bar = |result: &MethodResult| {
        let threads = if result.threads > 1 { format!(", {} threads", result.threads) } else { String::new() };
        let text = rounded(result.frame_ms.mean) + if result.is_right() { "" } else { ", wrong" };
        Bar { label: tables::name(result) + &threads, value: result.frame_ms.mean, text, is_bad: !result.is_right() }
    };
    ranking.leaders().into_iter().map(bar)
}

fn curves(ranking: &Ranking) -> Option<PageFigure> {
    // Far slower points would flatten the part that matters.
    const SHOWN_SLOWDOWN: f64 = 4.0;
    let curve_of = |method: &str| {
        let mut curve = ranking.curve(method);
        curve.retain(|(_, result)| result.is_right());
        let fastest = curve.iter().map(|(_, result)| result.frame_ms.mean).reduce(f64::min)?;
        let points = curve.iter().map(|&(size, result)| (size, result.frame_ms.mean));
        let points = points.filter(|&(_, time)| time <= SHOWN_SLOWDOWN * fastest).collect();
        Some(Series { label: tables::name(curve[0].1), points })
    };
    let curves: Vec<Series> = ranking.grids.iter().filter_map(|verdict| curve_of(&verdict.method)).collect();
    (!curves.is_empty()).then(|| {
        let caption = format!(
            "Sizes that miss pairs, or take over {SHOWN_SLOWDOWN} times as long as the best, are only in the tables."
        );
        PageFigure::new("Time against cell size", charts::curves([CELL_AXIS, "ms a frame"], &curves), caption)
    })
}

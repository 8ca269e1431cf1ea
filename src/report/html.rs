//! The HTML page of `bench`, `sweep` and `stress`: the answer, then its evidence, and the details last.

use maud::{Markup, html};

use super::figures::{abbreviated, counted};
use super::markup::{self, Bar, PageFigure};
use super::{comparison, plots, sweeps, tables, verdicts};
use crate::measure::{Measurement, Results};

pub fn page(results: &Results, pictures: &[PageFigure]) -> String {
    markup::document(&title(results), &body(results, pictures))
}

fn title(results: &Results) -> String {
    let mut scenes: Vec<&str> = results.results.iter().map(|result| result.scene.as_str()).collect();
    scenes.dedup();
    let command = match (&results.stress, &results.best) {
        (Some(_), _) => "stress",
        (None, Some(_)) => "sweep",
        (None, None) => "bench",
    };
    format!("carom {command}: {}", results.suite.clone().unwrap_or(scenes.join(", ")))
}

pub(super) fn body(results: &Results, pictures: &[PageFigure]) -> Markup {
    let all = &results.results[..];
    let has_failed = results.gate.as_ref().is_some_and(|gate| !gate.passed);
    let is_plain = results.stress.is_none() && results.best.is_none();
    html! {
        p.machine { (results.machine) }
        @for sentence in results.gate.iter().map(verdicts::gate).chain(verdicts::of(results)) {
            p.answer.failed[has_failed] { (sentence) }
        }
        @for warning in verdicts::warnings(results) { p.warning { (warning) } }
        @if let Some(table) = tables::against(all) { (markup::table(&table)) }
        @if let Some(compared) = &results.comparison {
            (markup::table(&comparison::table(compared)))
            p.machine { @for remark in comparison::remarks(compared) { (remark) br; } }
        }
        div.charts {
            @if is_plain && all.len() > 1 {
                (rates("Collisions a second", all, |result| result.collisions_per_second))
                (rates("Ball-steps a second", all, |result| result.ball_steps_per_second))
            }
            @for figure in plots::leading(results) { (figure) }
        }
        @if results.stress.is_some() { (markup::table(&tables::stress(results))) }
        @for table in sweeps::scaling_table(results).into_iter().chain(sweeps::curves(results).iter().map(sweeps::SweepCurve::table)) {
            (markup::table(&table))
        }
        @if is_plain { @for table in tables::bench(all) { (markup::table(&table)) } }
        @if let Some(table) = tables::frames(all) { (markup::table(&table)) }
        p.machine { (verdicts::PAIRS) @if is_plain { " " (verdicts::TILES) } }
        details open[all.len() == 1] {
            summary { "Phases, cells and scenes" }
            div.charts {
                @for figure in plots::further(results) { (figure) }
                @for picture in pictures { (picture) }
            }
        }
        (markup::command(&results.command))
    }
}

fn rates(title: &str, results: &[Measurement], rate: fn(&Measurement) -> f64) -> Markup {
    let bar = |result: &Measurement| {
        let label = format!("{}, {}", result.scene, counted(result.balls, "ball"));
        Bar { label, value: rate(result), text: abbreviated(rate(result)), is_bad: false }
    };
    markup::bars(title, results.iter().map(bar), "Longer is faster.")
}

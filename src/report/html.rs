//! The HTML page of `bench`, `sweep` and `stress`.

use std::collections::BTreeMap;

use maud::html;

use super::charts::{self, Curve};
use super::figures::{counted, rounded};
use super::markup::{self, Figure};
use super::tables::{self, Table};
use super::verdicts;
use crate::measure::{Measurement, Results};

/// `kind` is the command that was run.
pub fn page(kind: &str, results: &Results, pictures: &[Figure]) -> String {
    let all = &results.results;
    let mut scenes: Vec<&str> = all.iter().map(|result| result.scene.as_str()).collect();
    scenes.dedup();
    let title = format!("carom {kind}: {}", results.suite.clone().unwrap_or(scenes.join(", ")));
    let warnings: Vec<&String> = all.iter().flat_map(|result| &result.warnings).collect();
    let body = html! {
        p.machine { (results.machine) }
        @for sentence in verdicts::of(results) { p.answer { (sentence) } }
        @if let Some(first) = warnings.first() {
            p.warning { (counted(warnings.len(), "warning")) ". The first: " (first) "." }
        }
        div.charts {
            @for item in pictures { (item) }
            @for item in figures(results) { (item) }
        }
        @for item in all_tables(results) { (markup::table(&item)) }
        @for note in results.comparison.iter().flat_map(|comparison| &comparison.notes) { p.warning { (note) } }
        (markup::command(&results.command))
    };
    markup::document(&title, &body)
}

fn setting(result: &Measurement) -> String {
    format!("{}, {}, {}", result.scene, counted(result.balls, "ball"), counted(result.threads, "thread"))
}

/// The runs of a sweep that differ only in their cell size.
fn cell_size_curves(results: &Results) -> impl Iterator<Item = &[Measurement]> {
    let same_curve =
        |a: &Measurement, b: &Measurement| (&a.scene, a.balls, a.threads) == (&b.scene, b.balls, b.threads);
    results
        .results
        .chunk_by(same_curve)
        .filter(|curve| curve.iter().any(|result| result.cell_size != curve[0].cell_size))
}

fn all_tables(results: &Results) -> Vec<Table> {
    let all = &results.results;
    let mut tables: Vec<Table> = match results.stress {
        Some(_) => vec![tables::stress(results)],
        None if results.best.is_some() => {
            cell_size_curves(results).map(|curve| tables::curve(setting(&curve[0]), curve)).collect()
        }
        None => Vec::new(),
    };
    if tables.is_empty() {
        tables.extend(tables::against(all));
        tables.extend([tables::times(all), tables::checks(all), tables::phases(all), tables::work(all)]);
    }
    tables.extend(tables::frames(all));
    tables.extend(results.comparison.as_ref().map(tables::comparison));
    tables
}

/// Every chart that the run has the measurements for.
fn figures(results: &Results) -> Vec<Figure> {
    let mut figures = Vec::new();
    for curve in cell_size_curves(results) {
        let mut by_size: Vec<_> = curve.iter().filter_map(|result| Some((result.cell_size?, result))).collect();
        by_size.sort_by(|a, b| a.0.total_cmp(&b.0));
        let caption = format!("{}. Small cells cost grid time, and large ones cost pair tests.", setting(&curve[0]));
        figures.push(Figure::new("Time against cell size, by phase", charts::phases_by_cell_size(&by_size), caption));
        let points = by_size.iter().map(|&(size, result)| (size, result.candidates_per_step)).collect();
        let chart = charts::curves(
            ["cell size (world units)", "candidate pairs a step"],
            &[Curve { label: String::new(), points }],
        );
        figures.push(Figure::new(
            "Candidates against cell size",
            chart,
            format!("{}. This count has no noise.", setting(&curve[0])),
        ));
    }
    let largest_fitting =
        results.stress.as_ref().and_then(|_| results.results.iter().max_by_key(|result| result.balls));
    let featured = results.best.as_ref().or(largest_fitting).map_or(&results.results[..], std::slice::from_ref);
    for result in featured {
        figures.push(Figure::new("Time by phase", charts::phases(result), format!("{}.", setting(result))));
        if let (Some(occupancy), Some(size)) = (&result.occupancy, result.cell_size) {
            let caption = format!("{}, at cell size {}.", setting(result), rounded(size));
            figures.push(Figure::new("Cell occupancy", charts::occupancy(occupancy), caption));
        }
    }
    figures.extend(speed_up(&results.results));
    figures.extend(cost_by_ball_count(&results.results));
    figures
}

/// The fastest step at each `x`, as a curve for each `label` that has several.
fn fastest_by(results: &[Measurement], label: fn(&Measurement) -> String, x: fn(&Measurement) -> usize) -> Vec<Curve> {
    let mut curves = BTreeMap::<String, BTreeMap<usize, f64>>::new();
    for result in results.iter().filter(|result| x(result) > 0) {
        let fastest = curves.entry(label(result)).or_default().entry(x(result)).or_insert(f64::INFINITY);
        *fastest = fastest.min(result.step_ms.mean);
    }
    let several = curves.into_iter().filter(|(_, points)| points.len() > 1);
    several
        .map(|(label, points)| Curve { label, points: points.into_iter().map(|(x, time)| (x as f64, time)).collect() })
        .collect()
}

fn speed_up(results: &[Measurement]) -> Option<Figure> {
    let mut curves = fastest_by(results, |result| counted(result.balls, "ball"), |result| result.threads);
    for curve in &mut curves {
        let slowest = curve.points[0].1;
        curve.points.iter_mut().for_each(|(_, time)| *time = slowest / *time);
    }
    let caption =
        format!("Against {}, each at its best cell size.", counted(curves.first()?.points[0].0 as u64, "thread"));
    Some(Figure::new("Speed-up against threads", charts::curves(["threads", "speed-up"], &curves), caption))
}

fn cost_by_ball_count(results: &[Measurement]) -> Option<Figure> {
    let mut curves = fastest_by(
        results,
        |result| format!("{}, {}", result.scene, counted(result.threads, "thread")),
        |result| result.balls,
    );
    for (balls, time) in curves.iter_mut().flat_map(|curve| &mut curve.points) {
        *time *= 1e6 / *balls;
    }
    let caption = format!(
        "{}. A level line means linear scaling.",
        curves.first().map(|first| if curves.len() == 1 { &first.label } else { "Each at its best cell size" })?
    );
    Some(Figure::new("Cost against ball count", charts::curves(["balls", "ns a ball and step"], &curves), caption))
}

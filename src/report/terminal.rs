//! Results as text for a terminal.

use comfy_table::{CellAlignment, presets};

use super::figures::{abbreviated, counted, grouped, megabytes, or_dash, rounded};
use super::tables::{self, ColumnSpec, TextTable, tabulate};
use super::{comparison, phases_in_order, sweeps, verdicts};
use crate::engine::Engine;
use crate::measure::laws::LawCheck;
use crate::measure::{Comparison, Gate, Measurement, Results, and_cell_size};

/// The longest bar of a curve, in characters.
const BAR_WIDTH: f64 = 36.0;

pub fn bench(results: &Results) -> String {
    let title = results.suite.as_ref().map(|name| format!("Suite {name}"));
    let body = match &results.results[..] {
        [only] => vec![details(only)],
        all => tables::bench(all).iter().map(render).collect(),
    };
    let frames = tables::frames(&results.results).as_ref().map(render);
    let against = tables::against(&results.results).as_ref().map(render);
    let has_tiles = results.results.iter().any(|result| result.ran_on(Engine::Exact));
    let legend = if has_tiles { [verdicts::PAIRS, verdicts::TILES].join("\n") } else { verdicts::PAIRS.into() };
    page(results, title.into_iter().chain(body).chain([legend]).chain(frames).chain(against))
}

pub fn sweep(results: &Results) -> String {
    let curves = sweeps::curves(results).into_iter().map(|curve| {
        let slowest = curve.results.iter().map(|result| result.step_ms.timing().time).fold(0.0, f64::max);
        let mut table = curve.table();
        table.add_column("", curve.results.iter().map(|result| bar(result.step_ms.timing().time / slowest)));
        table
    });
    answer_first(results, curves.chain(sweeps::scaling_table(results)).map(|table| render(&table)))
}

pub fn stress(results: &Results) -> String {
    let tables = [tables::stress(results)].into_iter().chain(tables::frames(&results.results));
    answer_first(results, tables.map(|table| render(&table)))
}

/// A comparison of two saved results, and last its answer.
pub fn comparison(compared: &Comparison, gate: Option<&Gate>) -> String {
    let answers: Vec<String> = [comparison::answer(compared)].into_iter().chain(gate.map(verdicts::gate)).collect();
    format!("{}\n\n{}", changes(compared), answers.join("\n"))
}

fn changes(compared: &Comparison) -> String {
    let table = (!compared.rows.is_empty()).then(|| render(&comparison::table(compared)));
    table.into_iter().chain([comparison::remarks(compared).join("\n")]).collect::<Vec<_>>().join("\n\n")
}

pub fn laws(checks: &[LawCheck]) -> String {
    fn exactly(value: f64) -> String {
        if value.fract() == 0.0 { value.to_string() } else { format!("{value:.5}") }
    }
    let columns: [ColumnSpec<LawCheck>; _] = [
        ("case", |check| check.case.clone()),
        ("measured", |check| exactly(check.measured)),
        ("theory", |check| exactly(check.theory)),
        ("tolerance", |check| format!("±{}", rounded(check.tolerance))),
        ("result", |check| if check.passed { "ok" } else { "FAILED" }.into()),
    ];
    let mut sorted: Vec<&LawCheck> = checks.iter().collect();
    sorted.sort_by_key(|check| checks.iter().position(|first| first.law == check.law));
    let by_law = sorted.chunk_by(|a, b| a.law == b.law);
    let tables = by_law.map(|checks| render(&tabulate(checks[0].law, checks.iter().copied(), &columns)));
    tables.collect::<Vec<_>>().join("\n\n")
}

fn answer_first(results: &Results, body: impl Iterator<Item = String>) -> String {
    let head = [verdicts::of(results).join("\n"), results.machine.to_string()];
    head.into_iter().chain(body).collect::<Vec<_>>().join("\n\n")
}

/// The machine, the body, any comparison, and last the answer.
fn page(results: &Results, body: impl Iterator<Item = String>) -> String {
    let parts = [results.machine.to_string()].into_iter().chain(body).chain(results.comparison.as_ref().map(changes));
    let answers: Vec<String> =
        verdicts::of(results).into_iter().chain(results.gate.as_ref().map(verdicts::gate)).collect();
    parts.chain([answers.join("\n")]).collect::<Vec<_>>().join("\n\n")
}

pub(super) fn bar(share: f64) -> String {
    "█".repeat((share * BAR_WIDTH).round() as usize)
}

pub(super) fn render(table: &TextTable) -> String {
    let mut text = comfy_table::Table::new();
    text.load_style(presets::NOTHING).set_header(&table.header).add_rows(&table.rows);
    let columns = text.column_iter_mut().zip(&table.header).skip(1);
    for (column, heading) in columns.filter(|(_, heading)| !heading.is_empty()) {
        column.set_cell_alignment(if *heading == "verdict" { CellAlignment::Left } else { CellAlignment::Right });
    }
    format!("{}\n{}", table.title, text.trim_fmt())
}

/// One measurement in full.
fn details(result: &Measurement) -> String {
    let Measurement { step_ms: times, counts, .. } = result;
    let cell_size = match result.cell_size {
        Some(size) if result.cell_size_is_automatic => format!(", cell size {} (automatic)", rounded(size)),
        size => and_cell_size(size),
    };
    let (balls, threads) = (counted(result.balls, "ball"), counted(result.threads, "thread"));
    let (repeats, steps) = (counted(result.repeats, "repeat"), counted(result.steps, "step"));
    let mut lines = vec![
        format!("{}: {balls}, {} engine, {threads}{cell_size}", result.scene, result.engine),
        format!(
            "{repeats} of {steps}{}, after {} of warm-up\n",
            verdicts::of_substeps(result.substeps),
            grouped(result.warmup)
        ),
    ];
    let mut line = |label: &str, text: String| lines.push(format!("  {label:<11}{text}"));
    let margin = times.relative_margin().map(|margin| format!(" ± {:.1}%", 100.0 * margin)).unwrap_or_default();
    let [mean, median, p99, worst] = [times.mean, times.median, times.p99, times.worst].map(rounded);
    line("step", format!("{mean} ms{margin}, median {median}, p99 {p99}, worst {worst}"));
    let [collisions, ball_steps] = [result.collisions_per_second, result.ball_steps_per_second].map(abbreviated);
    let multiple = rounded(result.real_time_multiple);
    line("rate", format!("{collisions} collisions/s, {ball_steps} ball-steps/s, {multiple} times real time"));
    line("checksum", result.checksum.clone());
    let tunnelled =
        result.tunnelled.map(|count| format!(", {} through an obstacle", grouped(count))).unwrap_or_default();
    let (drift, overlap) = (or_dash(result.energy_drift, rounded), rounded(result.max_overlap));
    let escaped = grouped(result.escaped);
    line("accuracy", format!("energy drift {drift}, worst overlap {overlap}, {escaped} escaped{tunnelled}"));
    for (name, text) in verdicts::exceptions(result.collisions.guarded, result.squeezed, result.pinned, result.flow) {
        line(name, text);
    }
    line("memory", format!("{} at the peak", or_dash(result.peak_memory_bytes, megabytes)));
    let [candidates, tests, hits] = [result.candidates_per_step, counts.exact_tests, counts.hits].map(abbreviated);
    line("pairs", format!("{candidates} candidates, {tests} exact tests and {hits} hits a step"));
    if let Some(occupancy) = &result.occupancy {
        let (cells, mean) = (abbreviated(counts.cells), rounded(occupancy.mean));
        line("grid", format!("{cells} cells, {mean} balls in each, {} at worst", occupancy.worst));
    }
    if result.ran_on(Engine::Exact) {
        let [tiles, balls, halo, windows, copies, redone] =
            [counts.tiles, counts.tile_balls, counts.halo, counts.windows, counts.halo_copies, counts.redone_tiles]
                .map(rounded);
        let each_step = format!("{windows} windows, {copies} halo copies and {redone} redone a step");
        line("tiles", format!("{tiles} of {balls} balls, halo {halo}; {each_step}"));
    }
    lines.push(String::new());
    for (phase, time) in phases_in_order(result) {
        let share = time / times.mean;
        lines.push(format!("  {phase:<11}{time:>9.3} ms {:>4.0}%  {}", 100.0 * share, bar(share)).trim_end().into());
    }
    lines.join("\n")
}

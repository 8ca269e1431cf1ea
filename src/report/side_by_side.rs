//! One page from several saved results, with the same work of different runs next to each other.

use maud::{Markup, html};
use statrs::statistics::Statistics;

use super::figures::{counted, grouped, or_dash, rounded};
use super::markup::{self, Bar};
use super::tables::TextTable;
use super::{html as timings, ranking, verdicts};
use crate::engine::Engine;
use crate::measure::{Change, Measurement, Results, SavedResults, and_cell_size, partners};

/// One piece of work, and each run's result for it.
type WorkRow<'a> = Vec<Option<&'a Measurement>>;

/// Each run has the name of its file.
pub fn page(runs: &[(String, SavedResults)]) -> String {
    match runs {
        [(_, SavedResults::Timings(results))] => return timings::page(results, &[]),
        [(_, SavedResults::Race(results))] => return ranking::page(results),
        _ => {}
    }
    let timed = runs.iter().filter_map(|(name, saved)| match saved {
        SavedResults::Timings(results) => Some((&name[..], &**results)),
        SavedResults::Race(_) => None,
    });
    let (searches, timed): (Vec<_>, Vec<_>) = timed.partition(|(_, results)| results.stress.is_some());
    let (names, lines): (Vec<&str>, _) = (timed.iter().map(|&(name, _)| name).collect(), lines(&timed));
    let body = html! {
        @for sentence in (1..names.len()).map(|run| ratio_to_first(&names, &lines, run)) { p.answer { (sentence) } }
        @for (name, saved) in runs {
            @let (has_failed, answer) = answer_of(saved);
            @if has_failed || names.len() < 2 || !names.contains(&&name[..]) { p.answer.failed[has_failed] { (name) ": " (answer) } }
        }
        p.machine { @for (name, saved) in runs { (name) ": " (saved.machine()) br; } }
        @if searches.len() > 1 { (most_balls(&searches)) }
        @if names.len() > 1 {
            (markup::table(&times(&names, &lines)))
            div.charts { @for line in lines.iter().filter(|line| line.iter().flatten().count() > 1) { (time_bars(&names, line)) } }
        }
        h2 { "Each run in full" }
        @for (name, saved) in runs {
            details {
                summary { (name) }
                @match saved {
                    SavedResults::Timings(results) => (timings::body(results, &[])),
                    SavedResults::Race(results) => (ranking::body(results)),
                }
            }
        }
    };
    markup::document(&format!("carom: {} side by side", counted(runs.len(), "run")), &body)
}

/// Whether its gate failed, and what it found.
fn answer_of(saved: &SavedResults) -> (bool, String) {
    match saved {
        SavedResults::Race(results) => (false, ranking::headline(results)),
        SavedResults::Timings(results) => match results.gate.as_ref().filter(|gate| !gate.passed) {
            Some(gate) => (true, verdicts::gate(gate)),
            None => (false, verdicts::of(results).join(" ")),
        },
    }
}

fn first<'a>(line: &WorkRow<'a>) -> &'a Measurement {
    line.iter().flatten().next().expect("a line begins with a result")
}

fn lines<'a>(runs: &[(&str, &'a Results)]) -> Vec<WorkRow<'a>> {
    let mut lines: Vec<WorkRow> = Vec::new();
    for (run, (_, results)) in runs.iter().enumerate() {
        let known: Vec<Measurement> = lines.iter().map(first).cloned().collect();
        for (result, partner) in results.results.iter().zip(partners(&results.results, &known)) {
            let line = partner.unwrap_or(lines.len());
            lines.resize(lines.len().max(line + 1), vec![None; runs.len()]);
            lines[line][run] = Some(result);
        }
    }
    lines
}

fn ratio_to_first(names: &[&str], lines: &[WorkRow], run: usize) -> String {
    let changes: Vec<Change> =
        lines.iter().filter_map(|line| Some(Change::of_times(&line[0]?.step_ms, &line[run]?.step_ms))).collect();
    if changes.is_empty() {
        return format!("{} shares no work with {}.", names[run], names[0]);
    }
    format!(
        "{} is {} times as fast as {}, over {} of the same work, with {} beyond noise.",
        names[run],
        rounded(changes.iter().map(|change| change.old / change.new).geometric_mean()),
        names[0],
        counted(changes.len(), "result"),
        changes.iter().filter(|change| change.beyond_noise == Some(true)).count()
    )
}

/// The options of `result` that its whole line shares if `are_shared`, and otherwise the rest.
fn options(result: &Measurement, line: &WorkRow, are_shared: bool) -> String {
    let parts: [fn(&Measurement) -> String; 3] = [
        |result| format!(", {}", counted(result.threads, "thread")),
        |result| if result.ran_on(Engine::Exact) { String::new() } else { format!(", {} engine", result.engine) },
        |result| and_cell_size(result.given_cell_size()),
    ];
    let wanted =
        parts.into_iter().filter(|part| line.iter().flatten().all(|other| part(other) == part(result)) == are_shared);
    wanted.map(|part| part(result)).collect()
}

fn label(line: &WorkRow) -> String {
    let result @ Measurement { scene, balls, steps, .. } = first(line);
    format!("{scene}, {}, {}{}", counted(*balls, "ball"), counted(*steps, "step"), options(result, line, true))
}

fn times(names: &[&str], lines: &[WorkRow]) -> TextTable {
    let row = |line: &WorkRow| {
        let cell = |result: &Measurement| rounded(result.step_ms.median) + &options(result, line, false);
        let cells = line.iter().map(|&result| or_dash(result, cell));
        [label(line)].into_iter().chain(cells).chain([first(line).checksum.clone()]).collect()
    };
    let header = [&["work"], names, &["checksum"]].concat();
    TextTable::new("Median milliseconds a step", &header, lines.iter().map(row).collect())
}

fn time_bars(names: &[&str], line: &WorkRow) -> Markup {
    let bar = |(name, result): (&&str, &Option<&Measurement>)| {
        let (label, value) = (format!("{name}{}", options((*result)?, line, false)), (*result)?.step_ms.median);
        Some(Bar { label, value, text: rounded(value), is_bad: false })
    };
    let bars = names.iter().zip(line).filter_map(bar);
    markup::bars(&label(line), bars, "Median milliseconds a step. Shorter is better.")
}

fn most_balls(searches: &[(&str, &Results)]) -> Markup {
    let bar = |&(name, results): &(&str, &Results)| {
        let (verdict, scene) = (results.stress.as_ref()?, &results.results.first()?.scene);
        let label = format!("{name}: {scene} at {} fps", verdict.fps);
        Some(Bar { label, value: verdict.max_balls as f64, text: grouped(verdict.max_balls), is_bad: false })
    };
    markup::bars("The most balls that keep the frame rate", searches.iter().filter_map(bar), "Longer is better.")
}

//! A comparison of old and new results, as a table and in words.

use statrs::statistics::Statistics;

use super::figures::{abbreviated, counted, grouped, or_dash, rounded};
use super::tables::{TextTable, percent};
use crate::measure::{Change, Comparison, Unmatched, and_cell_size};

pub(super) const TIMES: [&str; 2] = ["slower", "faster"];
pub(super) const COUNTS: [&str; 2] = ["more", "fewer"];

pub(super) fn answer(comparison: &Comparison) -> String {
    if let Some(change) = &comparison.max_balls {
        let [old, new] = [change.old, change.new].map(|balls| grouped(balls as u64));
        return format!("The most balls that keep the frame rate went from {old} to {new} ({}).", percent(change));
    }
    if comparison.rows.is_empty() {
        return "No two results have the same cell size, so none were compared.".into();
    }
    let changes = || comparison.rows.iter().map(|row| &row.step_ms);
    let ratio = changes().map(|change| change.new / change.old).geometric_mean();
    let sure = |is_slower| {
        changes().filter(|change| change.beyond_noise == Some(true) && (change.new > change.old) == is_slower).count()
    };
    let left_out = match comparison.only_old.len() + comparison.only_new.len() {
        0 => String::new(),
        count => format!(" Not compared: {} on one side only.", counted(count, "result")),
    };
    format!(
        "A step takes {ratio:.3} times as long as in the old results, over {}; beyond noise, {} slower and {} faster.{left_out}",
        counted(comparison.rows.len(), "result"),
        sure(true),
        sure(false)
    )
}

/// Both machines, and all that the table leaves out.
pub(super) fn remarks(comparison: &Comparison) -> Vec<String> {
    let machines = [("Old", &comparison.old_machine), ("New", &comparison.new_machine)];
    let mut remarks: Vec<String> =
        machines.into_iter().filter_map(|(side, machine)| Some(format!("{side}: {}", machine.as_ref()?))).collect();
    remarks.extend(comparison.notes.iter().map(|note| format!("Note: {note}")));
    for (side, results) in [("old", &comparison.only_old), ("new", &comparison.only_new)] {
        remarks.extend(results.iter().map(|Unmatched { scene, balls, threads, cell_size }| {
            let (balls, threads) = (counted(*balls, "ball"), counted(*threads, "thread"));
            format!("Only in the {side} results: {scene}, {balls}, {threads}{}", and_cell_size(*cell_size))
        }));
    }
    remarks
}

pub(super) fn table(comparison: &Comparison) -> TextTable {
    let mut rows = Vec::new();
    for row in &comparison.rows {
        let mut setting =
            [row.scene.clone(), grouped(row.balls), row.threads.to_string(), or_dash(row.cell_size, rounded)];
        for (figure, change, words) in [
            ("median step ms", Some(&row.step_ms), TIMES),
            ("median frame ms", row.frame_ms.as_ref(), TIMES),
            ("collisions/s", row.collisions_per_second.as_ref(), COUNTS),
            ("candidates", Some(&row.candidates_per_step), COUNTS),
            ("exact tests", row.exact_tests_per_step.as_ref(), COUNTS),
        ] {
            rows.extend(change.map(|change| {
                std::mem::take(&mut setting).into_iter().chain(cells_of(figure, change, words)).collect()
            }));
        }
    }
    let header = ["scene", "balls", "threads", "cell size", "figure", "old", "new", "change", "verdict"];
    TextTable::new("Against the old results", &header, rows)
}

pub(super) fn cells_of(figure: &str, change: &Change, words: [&str; 2]) -> [String; 5] {
    let show = if words == TIMES { rounded } else { abbreviated };
    [figure.into(), show(change.old), show(change.new), percent(change), judge(change, words)]
}

fn judge(change: &Change, [up, down]: [&str; 2]) -> String {
    let direction = if change.new > change.old { up } else { down };
    match (change.beyond_noise, change.noise_percent) {
        _ if change.new == change.old => "the same".into(),
        (_, Some(0.0)) => direction.into(),
        (Some(true), Some(noise)) => format!("{direction}, beyond noise (±{noise:.1}%)"),
        (_, Some(noise)) => format!("within noise (±{noise:.1}%)"),
        (_, None) => "noise unknown: one repeat".into(),
    }
}

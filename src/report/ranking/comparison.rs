//! A comparison of two races, for a terminal.

use statrs::statistics::Statistics;

use crate::measure::Gate;
use crate::measure::race::RaceComparison;
use crate::report::comparison::{COUNTS, TIMES, cells_of};
use crate::report::figures::{counted, or_dash};
use crate::report::tables::TextTable;
use crate::report::terminal::render;
use crate::report::verdicts;

pub fn comparison(compared: &RaceComparison, gate: Option<&Gate>) -> String {
    let ratio = compared.rows.iter().map(|row| row.frame_ms.new / row.frame_ms.old).geometric_mean();
    let answer = match compared.rows.len() {
        0 => "The two races share no setting, so none were compared.".into(),
        count => {
            format!("A frame takes {ratio:.3} times as long as in the old race, over {}.", counted(count, "method"))
        }
    };
    let mut lines = vec![answer];
    lines.extend(gate.map(verdicts::gate));
    lines.push(format!(
        "\n{}\n\nOld: {}\nNew: {}",
        render(&table(compared)),
        compared.old_machine,
        compared.new_machine
    ));
    lines.extend(compared.notes.iter().map(|note| format!("Note: {note}")));
    for (side, settings) in [("old", &compared.only_old), ("new", &compared.only_new)] {
        lines.extend(settings.iter().map(|setting| format!("Only in the {side} results: {setting}")));
    }
    lines.join("\n")
}

fn table(compared: &RaceComparison) -> TextTable {
    let mut rows = Vec::new();
    for row in &compared.rows {
        let method = row.method.clone() + if row.has_become_wrong { " (WRONG)" } else { "" };
        let mut setting = [method, row.threads.to_string(), or_dash(row.cell_size, |size| size.to_string())];
        for (figure, change, words) in
            [("mean ms", Some(&row.frame_ms), TIMES), ("box tests", row.box_tests.as_ref(), COUNTS)]
        {
            rows.extend(change.map(|change| {
                std::mem::take(&mut setting).into_iter().chain(cells_of(figure, change, words)).collect()
            }));
        }
    }
    let header = ["method", "threads", "cell size", "figure", "old", "new", "change", "verdict"];
    TextTable::new("Each method, with the setting that the old race advised", &header, rows)
}

//! Results as CSV, with raw numbers.

use std::io::{self, Write};

use super::tables::{ColumnSpec, TextTable, tabulate};
use super::{phase_ms, phase_names};
use crate::formats::safe_output::as_cell;
use crate::measure::Measurement;

/// The columns that say what was measured.
const SETTING: [ColumnSpec; 5] = [
    ("scene", |result| as_cell(&result.scene)),
    ("balls", |result| result.balls.to_string()),
    ("engine", |result| result.engine.clone()),
    ("threads", |result| result.threads.to_string()),
    ("cell_size", |result| or_empty(result.cell_size)),
];

const FIGURES: [ColumnSpec; 20] = [
    ("cell_size_is_automatic", |result| result.cell_size_is_automatic.to_string()),
    ("warmup", |result| result.warmup.to_string()),
    ("steps", |result| result.steps.to_string()),
    ("checksum", |result| result.checksum.clone()),
    ("mean_ms", |result| result.step_ms.mean.to_string()),
    ("median_ms", |result| result.step_ms.median.to_string()),
    ("p99_ms", |result| result.step_ms.p99.to_string()),
    ("worst_ms", |result| result.step_ms.worst.to_string()),
    ("ci95_low_ms", |result| or_empty(result.step_ms.ci95.map(|[low, _]| low))),
    ("ci95_high_ms", |result| or_empty(result.step_ms.ci95.map(|[_, high]| high))),
    ("frame_ms", |result| or_empty(result.render.as_ref().map(|render| render.frame_ms.mean))),
    ("collisions_per_second", |result| result.collisions_per_second.to_string()),
    ("candidates_per_step", |result| result.candidates_per_step.to_string()),
    ("exact_tests_per_step", |result| result.counts.exact_tests.to_string()),
    ("hits_per_step", |result| result.counts.hits.to_string()),
    ("cells", |result| result.counts.cells.to_string()),
    ("balls_per_cell", |result| or_empty(result.occupancy.as_ref().map(|cells| cells.mean))),
    ("energy_drift", |result| or_empty(result.energy_drift)),
    ("max_overlap", |result| format!("{:?}", result.max_overlap)),
    ("peak_memory_bytes", |result| or_empty(result.peak_memory_bytes)),
];

/// They come last, and only if there is another program.
const AGAINST: [ColumnSpec; 3] = [
    ("against_ratio", |result| or_empty(result.against.as_ref().map(|other| other.ratio))),
    ("against_ci95_low", |result| or_empty(result.against.as_ref().and_then(|other| Some(other.ci95?[0])))),
    ("against_ci95_high", |result| or_empty(result.against.as_ref().and_then(|other| Some(other.ci95?[1])))),
];

/// A row for each result.
pub fn write_results(results: &[Measurement], out: impl Write) -> io::Result<()> {
    let mut table = tabulate("", results, &[&SETTING[..], &FIGURES].concat());
    for name in phase_names() {
        table.add_column(format!("{name}_ms"), results.iter().map(|result| phase_ms(result, name).to_string()));
    }
    if results.iter().any(|result| result.against.is_some()) {
        AGAINST.into_iter().for_each(|(name, cell)| table.add_column(name, results.iter().map(cell)));
    }
    write_table(&table, out)
}

pub(super) fn write_table(table: &TextTable, out: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    [&table.header].into_iter().chain(&table.rows).try_for_each(|row| csv.write_record(row))?;
    csv.flush()
}

/// A row for each timed step.
pub fn write_step_times(results: &[Measurement], out: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(SETTING.iter().map(|&(name, _)| name).chain(["repeat", "step", "ms"]))?;
    for result in results {
        let setting = SETTING.map(|(_, cell)| cell(result));
        for (repeat, times) in (1_u64..).zip(&result.samples) {
            for (step, time) in (result.warmup + 1..).zip(times) {
                csv.write_record(setting.iter().chain(&[repeat.to_string(), step.to_string(), time.to_string()]))?;
            }
        }
    }
    csv.flush()
}

pub(super) fn or_empty(value: Option<impl std::fmt::Debug>) -> String {
    value.map(|value| format!("{value:?}")).unwrap_or_default()
}

//! A race as CSV, with a row for each result.

use std::io::{self, Write};

use crate::measure::race::{MethodResult, Ranking};
use crate::report::spreadsheet::{or_empty, write_table};
use crate::report::tables::{ColumnSpec, tabulate};

const COLUMNS: [ColumnSpec<MethodResult>; 20] = [
    ("method", |result| result.method.clone()),
    ("cell_size", |result| or_empty(result.cell_size)),
    ("threads", |result| result.threads.to_string()),
    ("software", |result| result.software.to_string()),
    ("median_ms", |result| result.frame_ms.median.to_string()),
    ("mean_ms", |result| result.frame_ms.mean.to_string()),
    ("worst_ms", |result| result.frame_ms.worst.to_string()),
    ("build_ms", |result| result.build_ms.to_string()),
    ("search_ms", |result| result.search_ms.to_string()),
    ("missed", |result| result.missed.to_string()),
    ("extra", |result| result.extra.to_string()),
    ("box_tests", |result| or_empty(result.stats.box_tests)),
    ("memory_bytes", |result| or_empty(result.stats.memory_bytes)),
    ("cells", |result| or_empty(result.stats.cells.map(|cells| cells.count))),
    ("occupied_cells", |result| or_empty(result.stats.cells.map(|cells| cells.occupied))),
    ("entries", |result| or_empty(result.stats.cells.map(|cells| cells.entries))),
    ("fullest_cell", |result| or_empty(result.stats.cells.map(|cells| cells.fullest))),
    ("upload_ms", |result| or_empty(result.stats.device_ms.map(|times| times.upload))),
    ("kernels_ms", |result| or_empty(result.stats.device_ms.map(|times| times.kernels))),
    ("download_ms", |result| or_empty(result.stats.device_ms.map(|times| times.download))),
];

pub fn write_csv(ranking: &Ranking, out: impl Write) -> io::Result<()> {
    write_table(&tabulate("", &ranking.results, &COLUMNS), out)
}

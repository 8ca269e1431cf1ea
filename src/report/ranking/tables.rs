//! The tables of a race, and its CSV.

use std::io::{self, Write};

use crate::measure::race::{MethodResult, Ranking, YOURS};
use crate::report::figures::{abbreviated, grouped, megabytes, or_dash, rounded};
use crate::report::spreadsheet::{or_empty, write_table};
use crate::report::tables::{ColumnSpec, TextTable, tabulate};

const METHOD: ColumnSpec<MethodResult> = ("method", name);
const TIME: ColumnSpec<MethodResult> = ("mean ms", |result| rounded(result.frame_ms.mean));
const BUSIEST: ColumnSpec<MethodResult> = ("busiest", |result| or_dash(result.frame_ms.busiest, rounded));
const BUILD: ColumnSpec<MethodResult> = ("build", |result| share(result.build_ms, result));
const QUERIES: ColumnSpec<MethodResult> = ("queries", |result| share(result.query_ms, result));
const TESTS: ColumnSpec<MethodResult> =
    ("box tests", |result| or_dash(result.stats.box_tests, |tests| abbreviated(tests as f64)));
const MEMORY: ColumnSpec<MethodResult> = ("memory", |result| or_dash(result.stats.memory_bytes, megabytes));
const CELL_SIZE: ColumnSpec<MethodResult> = ("cell size", |result| or_dash(result.cell_size, |size| size.to_string()));
const CHECK: ColumnSpec<MethodResult> = ("check", |result| match (result.missed, result.extra) {
    (0, 0) => "right".into(),
    (0, extra) if result.is_right() => format!("right, {} extra", grouped(extra)),
    (missed, 0) => format!("MISSED {}", grouped(missed)),
    (0, extra) => format!("EXTRA {}", grouped(extra)),
    (missed, extra) => format!("MISSED {}, EXTRA {}", grouped(missed), grouped(extra)),
});

fn share(part_ms: f64, result: &MethodResult) -> String {
    or_dash((result.method != YOURS).then_some(100.0 * part_ms / result.frame_ms.mean), |share| format!("{share:.0}%"))
}

pub(super) fn name(result: &MethodResult) -> String {
    format!("{}{}", result.method, if result.software { " (software)" } else { "" })
}

pub(super) fn leaders(ranking: &Ranking) -> TextTable {
    let threads: ColumnSpec<MethodResult> =
        ("threads", |result| or_dash((result.method != YOURS).then_some(result.threads), |count| count.to_string()));
    let mut columns = vec![METHOD, threads, CELL_SIZE, TIME, BUSIEST, CHECK, BUILD];
    columns.extend((ranking.queries > 0).then_some(QUERIES).into_iter().chain([TESTS, MEMORY]));
    let mut table = tabulate("Each method, at its advised cell size if one is right", ranking.leaders(), &columns);
    let standing = |result: &MethodResult| match &ranking.best {
        Some(best) if best.setting() == result.setting() => "best",
        _ if ranking.is_tied(result) => "tied",
        _ => "",
    };
    table.add_column("", ranking.leaders().into_iter().map(|result| standing(result).into()));
    table
}

pub(super) fn curve(ranking: &Ranking, method: &str) -> TextTable {
    let results: Vec<&MethodResult> = ranking.curve(method).into_iter().map(|(_, result)| result).collect();
    let mut columns: Vec<ColumnSpec<MethodResult>> = vec![
        CELL_SIZE,
        TIME,
        BUSIEST,
        CHECK,
        BUILD,
        ("cells", |result| or_dash(result.stats.cells, |cells| abbreviated(cells.count as f64))),
        ("occupancy", |result| {
            or_dash(result.stats.cells, |cells| rounded(cells.entries as f64 / cells.occupied.max(1) as f64))
        }),
        ("fullest", |result| or_dash(result.stats.cells, |cells| grouped(cells.fullest))),
        MEMORY,
    ];
    if results.iter().any(|result| result.stats.device_ms.is_some()) {
        columns.push(("kernels ms", |result| or_dash(result.stats.device_ms, |times| rounded(times.kernels))));
        columns.push(("transfers ms", |result| or_dash(result.stats.device_ms, |ms| rounded(ms.upload + ms.download))));
    } else {
        columns.insert(5, TESTS);
    }
    tabulate(results.first().map(|first| name(first)).unwrap_or_default(), results, &columns)
}

const CSV_COLUMNS: [ColumnSpec<MethodResult>; 22] = [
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
    ("busiest_ms", |result| or_empty(result.frame_ms.busiest)),
    ("query_ms", |result| result.query_ms.to_string()),
];

pub fn write_csv(ranking: &Ranking, out: impl Write) -> io::Result<()> {
    let mut table = tabulate("", &ranking.results, &CSV_COLUMNS);
    table.add_column("tied", ranking.results.iter().map(|result| ranking.is_tied(result).to_string()));
    write_table(&table, out)
}

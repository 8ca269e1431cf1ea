//! The tables of a race.

use crate::measure::race::{MethodResult, Ranking};
use crate::report::figures::{abbreviated, grouped, megabytes, or_dash, rounded};
use crate::report::tables::{ColumnSpec, TextTable, tabulate};

const METHOD: ColumnSpec<MethodResult> = ("method", name);
const TIME: ColumnSpec<MethodResult> = ("median ms", |result| rounded(result.frame_ms.median));
const BUILD: ColumnSpec<MethodResult> =
    ("build", |result| format!("{:.0}%", 100.0 * result.build_ms / (result.build_ms + result.search_ms)));
const TESTS: ColumnSpec<MethodResult> =
    ("box tests", |result| or_dash(result.stats.box_tests, |tests| abbreviated(tests as f64)));
const MEMORY: ColumnSpec<MethodResult> = ("memory", |result| or_dash(result.stats.memory_bytes, megabytes));
const CELL_SIZE: ColumnSpec<MethodResult> = ("cell size", |result| or_dash(result.cell_size, |size| size.to_string()));
const CHECK: ColumnSpec<MethodResult> = ("check", |result| match (result.missed, result.extra) {
    (0, 0) => "right".into(),
    (missed, 0) => format!("MISSED {}", grouped(missed)),
    (0, extra) => format!("EXTRA {}", grouped(extra)),
    (missed, extra) => format!("MISSED {}, EXTRA {}", grouped(missed), grouped(extra)),
});

pub(super) fn name(result: &MethodResult) -> String {
    format!("{}{}", result.method, if result.software { " (software)" } else { "" })
}

pub(super) fn leaders(ranking: &Ranking) -> TextTable {
    let threads: ColumnSpec<MethodResult> = ("threads", |result| result.threads.to_string());
    let columns = [METHOD, threads, CELL_SIZE, TIME, CHECK, BUILD, TESTS, MEMORY];
    tabulate("Each method, at its advised cell size if one is right", ranking.leaders(), &columns)
}

pub(super) fn curve(ranking: &Ranking, method: &str) -> TextTable {
    let results: Vec<&MethodResult> = ranking.curve(method).into_iter().map(|(_, result)| result).collect();
    let mut columns: Vec<ColumnSpec<MethodResult>> = vec![
        CELL_SIZE,
        TIME,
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
        columns.push(("transfers ms", |result| {
            or_dash(result.stats.device_ms, |times| rounded(times.upload + times.download))
        }));
    } else {
        columns.insert(4, TESTS);
    }
    tabulate(results.first().map(|first| name(first)).unwrap_or_default(), results, &columns)
}

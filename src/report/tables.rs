//! The tables of a report, as plain cells for the terminal, the HTML page and CSV.

use statrs::statistics::Statistics;

use super::figures::{abbreviated, counted, grouped, megabytes, or_dash, rounded};
use super::{phase_ms, phase_names};
use crate::measure::{Against, Change, Measurement, Results, StepTimes, StressVerdict};

pub(super) struct TextTable {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl TextTable {
    pub fn new(title: impl Into<String>, header: &[&str], rows: Vec<Vec<String>>) -> Self {
        Self { title: title.into(), header: header.iter().map(|&heading| heading.into()).collect(), rows }
    }

    /// Adds a column on the right, with one of `cells` for each row.
    pub fn add_column(&mut self, heading: impl Into<String>, cells: impl Iterator<Item = String>) {
        self.header.push(heading.into());
        self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
}

/// A column's heading, and how to fill its cell.
pub(super) type ColumnSpec<T = Measurement> = (&'static str, fn(&T) -> String);

const SCENE: ColumnSpec = ("scene", |result| result.scene.clone());
const BALLS: ColumnSpec = ("balls", |result| grouped(result.balls));
const THREADS: ColumnSpec = ("threads", |result| result.threads.to_string());
const CELL_SIZE: ColumnSpec = ("cell size", |result| match result.cell_size {
    Some(size) if result.cell_size_is_automatic => format!("auto {}", rounded(size)),
    size => or_dash(size, |size| size.to_string()),
});
const MEAN: ColumnSpec = ("mean ms", |result| rounded(result.step_ms.mean));
const MARGIN: ColumnSpec = ("95%", |result| margin(&result.step_ms));
const COLLISION_RATE: ColumnSpec = ("collisions/s", |result| abbreviated(result.collisions_per_second));
const CANDIDATES: ColumnSpec = ("candidates", |result| abbreviated(result.candidates_per_step));
const CELLS: ColumnSpec = ("cells", |result| abbreviated(result.counts.cells));
const BALLS_PER_CELL: ColumnSpec =
    ("balls/cell", |result| or_dash(result.occupancy.as_ref(), |cells| rounded(cells.mean)));
const ENERGY_DRIFT: ColumnSpec = ("energy drift", |result| or_dash(result.energy_drift, rounded));
const OVERLAP: ColumnSpec = ("worst overlap", |result| rounded(result.max_overlap));
const MEMORY: ColumnSpec = ("peak memory", |result| or_dash(result.peak_memory_bytes, megabytes));

pub(super) fn tabulate<'a, T: 'a>(
    title: impl Into<String>,
    results: impl IntoIterator<Item = &'a T>,
    columns: &[ColumnSpec<T>],
) -> TextTable {
    let header: Vec<&str> = columns.iter().map(|&(heading, _)| heading).collect();
    let rows = results.into_iter().map(|result| columns.iter().map(|(_, cell)| cell(result)).collect());
    TextTable::new(title, &header, rows.collect())
}

fn margin(times: &StepTimes) -> String {
    or_dash(times.relative_margin(), |margin| format!("±{:.1}%", 100.0 * margin))
}

/// All that `bench` shows of several results.
pub(super) fn bench(results: &[Measurement]) -> [TextTable; 4] {
    [times, checks, phases, work].map(|table| table(results))
}

fn times(results: &[Measurement]) -> TextTable {
    let columns: [ColumnSpec; _] = [
        SCENE,
        BALLS,
        THREADS,
        MEAN,
        MARGIN,
        ("median", |result| rounded(result.step_ms.median)),
        ("p99", |result| rounded(result.step_ms.p99)),
        ("worst", |result| rounded(result.step_ms.worst)),
        COLLISION_RATE,
        ("ball-steps/s", |result| abbreviated(result.ball_steps_per_second)),
        ("real time", |result| format!("{}x", rounded(result.real_time_multiple))),
    ];
    tabulate("Time for a step", results, &columns)
}

/// `None` unless the results were timed against another program.
pub(super) fn against(results: &[Measurement]) -> Option<TextTable> {
    let program = &results.first()?.against.as_ref()?.program;
    let mut table = tabulate(format!("Time over that of {program}"), results, &[SCENE, BALLS, MEAN]);
    let mut add = |heading, cell: fn(&Against, &Measurement) -> String| {
        let cells = results.iter().map(|result| or_dash(result.against.as_ref(), |other| cell(other, result)));
        table.add_column(heading, cells);
    };
    add("other's ms", |other, _| rounded(other.repeat_means.iter().mean()));
    add("rounds", |other, _| grouped(other.repeat_means.len()));
    add("trimmed ratio", |other, _| format!("{:.3}", other.ratio));
    add("95% interval", |other, _| or_dash(other.ci95, |[low, high]| format!("{low:.3} to {high:.3}")));
    add("verdict", |other, _| match other.ci95 {
        Some([_, ..1.0]) => format!("{:.2} times as fast", 1.0 / other.ratio),
        Some([low, _]) if low > 1.0 => format!("{:.2} times as slow", other.ratio),
        _ => "within noise".into(),
    });
    add("candidates", |other, own| percent(&Change::exact(other.candidates_per_step, own.candidates_per_step)));
    add("exact tests", |other, own| percent(&Change::exact(other.exact_tests_per_step, own.counts.exact_tests)));
    Some(table)
}

pub(super) fn percent(change: &Change) -> String {
    or_dash(change.percent, |percent| format!("{percent:+.1}%"))
}

fn checks(results: &[Measurement]) -> TextTable {
    let columns: [ColumnSpec; _] = [
        SCENE,
        BALLS,
        ("steps", |result| format!("{} + {}", result.warmup, result.steps)),
        ("checksum", |result| result.checksum.clone()),
        ENERGY_DRIFT,
        OVERLAP,
        ("escaped", |result| grouped(result.escaped)),
        ("through an obstacle", |result| or_dash(result.tunnelled, grouped)),
        MEMORY,
    ];
    tabulate("Checks", results, &columns)
}

fn phases(results: &[Measurement]) -> TextTable {
    let mut table = tabulate("Milliseconds by phase", results, &[SCENE, BALLS]);
    for name in phase_names() {
        table.add_column(name, results.iter().map(|result| format!("{:.3}", phase_ms(result, name))));
    }
    table
}

fn work(results: &[Measurement]) -> TextTable {
    let columns: [ColumnSpec; _] = [
        SCENE,
        CELL_SIZE,
        BALLS_PER_CELL,
        CANDIDATES,
        ("exact tests", |result| abbreviated(result.counts.exact_tests)),
        ("hits", |result| abbreviated(result.counts.hits)),
        ("tiles", |result| format!("{:.0}", result.counts.tiles)),
        ("windows", |result| format!("{:.1}", result.counts.windows)),
        ("halo", |result| rounded(result.counts.halo)),
        ("copies", |result| abbreviated(result.counts.halo_copies)),
        ("redone", |result| format!("{:.2}", result.counts.redone_tiles)),
    ];
    tabulate("Work in a step", results, &columns)
}

pub(super) fn setting(result: &Measurement) -> String {
    format!("{}, {}, {}", result.scene, counted(result.balls, "ball"), counted(result.threads, "thread"))
}

/// One curve of a sweep.
pub(super) fn curve(title: String, results: &[&Measurement]) -> TextTable {
    let diameters: ColumnSpec =
        ("diameters", |result| or_dash(result.cell_size, |size| rounded(size / result.mean_diameter)));
    tabulate(title, results.iter().copied(), &[CELL_SIZE, diameters, BALLS_PER_CELL, CELLS, CANDIDATES, MEAN, MARGIN])
}

pub(super) fn scaling<'a>(results: impl IntoIterator<Item = &'a Measurement>) -> TextTable {
    let cost: ColumnSpec = ("ns a ball", |result| rounded(1e6 * result.step_ms.mean / result.balls.max(1) as f64));
    let columns = [SCENE, BALLS, THREADS, CELL_SIZE, MEAN, MARGIN, COLLISION_RATE, cost];
    tabulate("Each ball count and thread count, at its best cell size", results, &columns)
}

pub(super) fn stress(results: &Results) -> TextTable {
    let median: ColumnSpec = ("median ms", |result| rounded(result.frame_times().median));
    let p99: ColumnSpec = ("p99 ms", |result| rounded(result.frame_times().p99));
    let own_p99: ColumnSpec = ("own p99 ms", |result| rounded(result.judged_p99()));
    let repeats: ColumnSpec = ("repeats", |result| result.repeats.to_string());
    let mut sizes: Vec<&Measurement> = results.results.iter().collect();
    sizes.sort_by_key(|result| result.balls);
    let columns = [BALLS, repeats, median, p99, own_p99, COLLISION_RATE, ENERGY_DRIFT, OVERLAP, MEMORY];
    let title = format!(
        "Sizes of {} tried; the own p99 is without the machine's bursts",
        sizes.first().map_or("", |first| &first.scene)
    );
    let mut table = tabulate(title, sizes.clone(), &columns);
    let budgets =
        Vec::from_iter(results.stress.iter().flat_map(StressVerdict::all_budgets).map(|budget| budget.budget_ms));
    let least_kept =
        |result: &&Measurement| budgets.iter().copied().filter(|&ms| result.judged_p99() <= ms).reduce(f64::min);
    table.add_column(
        "fits",
        sizes.iter().map(|result| least_kept(result).map_or("no".into(), |ms| rounded(ms) + " ms")),
    );
    table
}

/// `None` unless frames were drawn.
pub(super) fn frames(results: &[Measurement]) -> Option<TextTable> {
    let target = &results.first()?.render.as_ref()?.target;
    let kind = if target.software { ": a SOFTWARE adapter, so these are not a GPU's times" } else { "" };
    let [width, height] = target.size;
    let title = format!("Frames of {width}x{height} on {} ({}){kind}", target.adapter, target.backend);
    let mut table = tabulate(title, results, &[SCENE, BALLS]);
    let renders = || results.iter().filter_map(|result| result.render.as_ref());
    table.add_column("upload ms", renders().map(|render| rounded(render.upload_ms)));
    table.add_column("draw ms", renders().map(|render| rounded(render.draw_ms)));
    table.add_column("GPU timer ms", renders().map(|render| or_dash(render.gpu_ms, rounded)));
    table.add_column("bytes uploaded", renders().map(|render| rounded(render.bytes_uploaded)));
    table.add_column("frame ms", renders().map(|render| rounded(render.frame_ms.mean)));
    table.add_column("95%", renders().map(|render| margin(&render.frame_ms)));
    Some(table)
}

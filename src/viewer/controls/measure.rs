//! The panel's tab on the engine and its speed.

use egui::{Button, RichText, Ui};

use super::plots::{self, phase_color};
use super::widgets::{NumberField, table};
use crate::choice::Choice;
use crate::engine::{Engine, Phase};
use crate::report::figures::{abbreviated, or_dash, rounded};
use crate::viewer::notices::Notices;
use crate::viewer::platform::IS_BROWSER;
use crate::viewer::simulation::{BenchmarkKind, MOST_REFERENCE_BALLS, Request, SimulationClient, round_size};
use crate::viewer::stats::PerfStats;

/// By [`Phase`].
const PHASE_MEANINGS: [&str; Phase::ALL.len()] = [
    "Sorting the balls into cells. Smaller cells make it slower",
    "Looking through neighbouring cells for pairs that may meet. Larger cells make it slower",
    "Working out when those pairs collide, and when balls meet walls and obstacles",
    "Resolving collisions in the order of their times, and predicting again after each",
    "Storing where the balls end up",
    "Checking that each thread saw far enough past its tile, and redoing those that did not",
];

/// The size that the slider shows. `radius` is that of the smallest ball.
fn cell_size(SimulationClient { frame, options, .. }: &SimulationClient, radius: f64) -> f64 {
    let measured = frame.cell_curve.as_ref().map(|curve| curve.automatic.size);
    options.cell_size.or(frame.world_view.cell_size).or(measured).unwrap_or(4.0 * radius)
}

pub fn engine(ui: &mut Ui, client: &mut SimulationClient, radius: f64, notices: &mut Notices) {
    let mut size = cell_size(client, radius);
    let SimulationClient { frame, options, .. } = client;
    ui.horizontal(|ui| {
        for &engine in Engine::ALL {
            let meaning = format!("{}{}", engine.meaning(), if engine == Engine::Reference { "" } else { " (E)" });
            let is_usable = engine != Engine::Reference || frame.world_view.balls.len() <= MOST_REFERENCE_BALLS;
            let choice = ui.add_enabled(is_usable, egui::RadioButton::new(options.engine == engine, engine.name()));
            let choice = choice.on_disabled_hover_text(format!("It is too slow for over {MOST_REFERENCE_BALLS} balls"));
            if choice.on_hover_text(meaning).clicked() {
                options.engine = engine;
            }
        }
    });
    if !IS_BROWSER {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let meaning = "How many threads step the world. The result is the same for any number";
        let old = options.threads.unwrap_or(frame.threads);
        let mut new = old as f64;
        NumberField::new("threads", meaning, 1.0..=1024.0)
            .spanning(1.0..=2.0 * cores as f64)
            .slider(ui, &mut new, notices);
        options.threads = Some(new.round() as usize).filter(|&new| new != old).or(options.threads);
    }
    ui.horizontal(|ui| {
        let meaning = "The side of a grid cell. It changes a step's time, but never its result";
        let field = NumberField::new("cell size", meaning, 1e-12..=1e15).spanning(radius / 2.0..=100.0 * radius);
        if field.slider(ui, &mut size, notices) {
            options.cell_size = Some(size);
        }
        let mut is_automatic = options.cell_size.is_none();
        if ui.toggle_value(&mut is_automatic, "auto").on_hover_text("Let the engine choose the cell size").changed() {
            options.cell_size = (!is_automatic).then(|| round_size(size));
        }
    });
}

pub fn phases(ui: &mut Ui, stats: &PerfStats) {
    plots::step_times(ui, &stats.history);
    let figures = Phase::ALL.map(|phase| {
        let time = or_dash(stats.readings, |now| format!("{:.3} ms", now.phases[phase as usize]));
        (RichText::new(phase.name().replace('_', " ")).color(phase_color(phase)), time, PHASE_MEANINGS[phase as usize])
    });
    table(ui, "phases", &figures);
    let drawing = format!("Drawing takes another {} ms a frame.", or_dash(stats.draw_ms, rounded));
    ui.weak(drawing).on_hover_text("The processor's time to pack the balls, lay out the panel and hand both over");
}

pub fn work(ui: &mut Ui, stats: &PerfStats) {
    let meaning = "The pairs of balls that the grid offers for testing in one step. Larger cells offer more";
    let candidates = ("candidates", or_dash(stats.readings, |now| abbreviated(now.candidates_per_step)), meaning);
    let meaning =
        "The collisions that were made elastic, so that a crowd of inelastic balls cannot collide without end";
    let guarded = ("guarded", or_dash(stats.readings, |now| format!("{:.1}%", 100.0 * now.guarded_share)), meaning);
    table(ui, "work", &[candidates, guarded]);
}

/// A button that begins a benchmark, or its progress and a button that stops it.
fn benchmark_button(ui: &mut Ui, client: &mut SimulationClient, kind: BenchmarkKind, label: &str, meaning: &str) {
    ui.horizontal(|ui| match client.frame.benchmark {
        Some((running, done)) if running == kind => {
            if ui.button("Stop").on_hover_text("Stop measuring, and let the world go on").clicked() {
                client.send(Request::Benchmark(None));
            }
            ui.add(egui::ProgressBar::new(done).show_percentage());
        }
        running => {
            let can_begin =
                running.is_none() && (kind == BenchmarkKind::Machine || client.options.engine != Engine::Reference);
            let begin = ui.add_enabled(can_begin, Button::new(label)).on_hover_text(meaning);
            if begin.on_disabled_hover_text("This needs an engine with a grid, and no other measurement").clicked() {
                client.send(Request::Benchmark(Some(kind)));
            }
        }
    });
}

pub fn cell_curve(ui: &mut Ui, client: &mut SimulationClient, radius: f64) {
    let meaning = "Hold the world, and time the same few steps from here at a dozen cell sizes";
    benchmark_button(ui, client, BenchmarkKind::CellSizes, "Time the cell sizes", meaning);
    let Some(curve) = &client.frame.cell_curve else { return };
    if let Some(size) = plots::cell_sizes(ui, curve, client.frame.best_cell().is_some(), cell_size(client, radius)) {
        client.options.cell_size = Some(size);
    }
    let Some(best) = client.frame.best_cell() else { return };

    let [size, time, automatic_time] = [best.size, best.step_ms, curve.automatic.step_ms].map(rounded);
    let tied = curve.tied_sizes().filter(|[least, most]| least < most).map(|sizes| sizes.map(rounded));
    let as_good = tied.map(|[least, most]| format!(" Sizes from {least} to {most} come too close to tell apart."));
    ui.label(format!(
        "The best size is {size}, at {time} ms; auto takes {automatic_time} ms.{} Smaller cells are more to visit, \
         and larger ones offer more pairs to scan.",
        as_good.unwrap_or_default()
    ));
}

pub fn machine(ui: &mut Ui, client: &mut SimulationClient) {
    let meaning = "Hold the world, and time the standard suite's scenes of 10,000 balls. It may take a minute or two";
    benchmark_button(ui, client, BenchmarkKind::Machine, "Time this machine", meaning);
    egui::Grid::new("timings").min_row_height(16.0).spacing([14.0, 0.0]).show(ui, |ui| {
        for timing in &client.frame.timings {
            let meaning =
                format!("`{}` does the same work, and ends in the checksum {}", timing.command, timing.checksum);
            let rate = format!("{} collisions/s", abbreviated(timing.collisions_per_second));
            for text in [timing.scene.into(), format!("{} ms a step", rounded(timing.step_ms)), rate] {
                ui.label(text).on_hover_text(&meaning);
            }
            ui.end_row();
        }
    });
}

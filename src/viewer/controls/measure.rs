//! The panel's tab on the engine and its speed.

use egui::{Button, RichText, Ui};

use super::fields::NumberField;
use super::plots::{self, phase_color};
use crate::choice::Choice;
use crate::engine::{Engine, Phase};
use crate::report::figures::{abbreviated, or_dash, rounded};
use crate::viewer::platform::IS_BROWSER;
use crate::viewer::session::Session;
use crate::viewer::simulation::{BenchmarkKind, CellCurve, CellPoint, MOST_REFERENCE_BALLS, Request, round_size};

/// Times within this factor of each other may change places in the next measurement.
const NOISE: f64 = 1.1;

/// By [`Phase`].
const PHASE_MEANINGS: [&str; Phase::ALL.len()] = [
    "Sorting the balls into cells. Smaller cells make it slower",
    "Looking through neighbouring cells for pairs that may meet. Larger cells make it slower",
    "Working out when those pairs collide, and when balls meet walls and obstacles",
    "Resolving collisions in the order of their times, and predicting again after each",
    "Storing where the balls end up",
    "Checking that each thread saw far enough past its tile, and redoing those that did not",
];

impl Session {
    pub(super) fn swap_engine(&mut self) {
        self.options.engine = if self.options.engine == Engine::Naive { Engine::Exact } else { Engine::Naive };
        self.simulation.send(Request::Configure(self.options));
    }

    /// The size that the slider shows.
    fn cell_size(&self) -> f64 {
        let measured = self.frame.cell_curve.as_ref().map(|curve| curve.automatic.size);
        self.options.cell_size.or(self.frame.world_view.cell_size).or(measured).unwrap_or(4.0 * self.scale.radii[0])
    }

    pub(super) fn engine_controls(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for &engine in Engine::ALL {
                let meaning = format!("{}{}", engine.meaning(), if engine == Engine::Reference { "" } else { " (E)" });
                let is_usable =
                    engine != Engine::Reference || self.frame.world_view.balls.len() <= MOST_REFERENCE_BALLS;
                let choice =
                    ui.add_enabled(is_usable, egui::RadioButton::new(self.options.engine == engine, engine.name()));
                let choice =
                    choice.on_disabled_hover_text(format!("It is too slow for over {MOST_REFERENCE_BALLS} balls"));
                if choice.on_hover_text(meaning).clicked() {
                    self.options.engine = engine;
                }
            }
        });
        if !IS_BROWSER {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let meaning = "How many threads step the world. The result is the same for any number";
            let field = NumberField { name: "threads", meaning, span: 1.0..=2.0 * cores as f64, limits: 1.0..=1024.0 };
            let threads = self.options.threads.unwrap_or(self.frame.threads);
            let new = self.slide(ui, &field, threads as f64).map(|new| new.round() as usize);
            self.options.threads = new.filter(|&new| new != threads).or(self.options.threads);
        }
        ui.horizontal(|ui| {
            let (radius, meaning) =
                (self.scale.radii[0], "The side of a grid cell. It changes a step's time, but never its result");
            let field =
                NumberField { name: "cell size", meaning, span: radius / 2.0..=100.0 * radius, limits: 1e-12..=1e15 };
            let size = self.cell_size();
            self.options.cell_size = self.slide(ui, &field, size).or(self.options.cell_size);
            let mut is_automatic = self.options.cell_size.is_none();
            if ui.toggle_value(&mut is_automatic, "auto").on_hover_text("Let the engine choose the cell size").changed()
            {
                self.options.cell_size = (!is_automatic).then(|| round_size(size));
            }
        });
    }

    pub(super) fn phases(&mut self, ui: &mut Ui) {
        plots::step_times(ui, &self.stats.history);
        let readings = self.stats.readings;
        egui::Grid::new("phases").min_col_width(64.0).min_row_height(16.0).spacing([6.0, 0.0]).show(ui, |ui| {
            for (index, (phase, meaning)) in Phase::ALL.into_iter().zip(PHASE_MEANINGS).enumerate() {
                ui.label(RichText::new(phase.name().replace('_', " ")).color(phase_color(phase)))
                    .on_hover_text(meaning);
                ui.strong(or_dash(readings, |now| format!("{:.3} ms", now.phases[index]))).on_hover_text(meaning);
                if index % 2 == 1 {
                    ui.end_row();
                }
            }
        });
        let drawing = format!("Drawing takes another {} ms a frame.", or_dash(self.stats.draw_ms, rounded));
        ui.weak(drawing).on_hover_text("The processor's time to pack the balls, lay out the panel and hand both over");
    }

    /// A button that begins a benchmark, or its progress and a button that stops it.
    fn benchmark_button(&mut self, ui: &mut Ui, benchmark: BenchmarkKind, label: &str, meaning: &str) {
        ui.horizontal(|ui| match self.frame.benchmark {
            Some((running, done)) if running == benchmark => {
                if ui.button("Stop").on_hover_text("Stop measuring, and let the world go on").clicked() {
                    self.simulation.send(Request::Benchmark(None));
                }
                ui.add(egui::ProgressBar::new(done).show_percentage());
            }
            running => {
                let can_begin = running.is_none()
                    && (benchmark == BenchmarkKind::Machine || self.options.engine != Engine::Reference);
                let begin = ui.add_enabled(can_begin, Button::new(label)).on_hover_text(meaning);
                if begin.on_disabled_hover_text("This needs an engine with a grid, and no other measurement").clicked()
                {
                    self.simulation.send(Request::Benchmark(Some(benchmark)));
                }
            }
        });
    }

    /// None while the sizes are being timed, since the first rounds can be far off.
    pub(super) fn best_cell(&self) -> Option<CellPoint> {
        let is_timing = matches!(self.frame.benchmark, Some((BenchmarkKind::CellSizes, _)));
        self.frame.cell_curve.as_ref().filter(|_| !is_timing)?.best().copied()
    }

    pub(super) fn cell_curve(&mut self, ui: &mut Ui) {
        let meaning = "Hold the world, and time the same few steps from here at a dozen cell sizes";
        self.benchmark_button(ui, BenchmarkKind::CellSizes, "Time the cell sizes", meaning);
        let Some(curve) = &self.frame.cell_curve else { return };
        if let Some(size) = plots::cell_sizes(ui, curve, self.best_cell().is_some(), self.cell_size()) {
            self.options.cell_size = Some(size);
        }
        let Some(best) = self.best_cell() else { return };
        let CellCurve { automatic, .. } = curve;
        let [size, time, automatic_time] = [best.size, best.step_ms, automatic.step_ms].map(rounded);
        let mut rivals =
            curve.points.iter().filter(|point| point.step_ms <= NOISE * best.step_ms).map(|point| rounded(point.size));
        let as_good = rivals
            .next()
            .zip(rivals.next_back())
            .map(|(least, most)| format!(" Sizes from {least} to {most} come too close to tell apart."));
        ui.label(format!(
            "The best size is {size}, at {time} ms; auto takes {automatic_time} ms.{} Smaller cells are more to visit, \
             and larger ones offer more pairs to scan.",
            as_good.unwrap_or_default()
        ));
    }

    pub(super) fn machine_timings(&mut self, ui: &mut Ui) {
        let meaning =
            "Hold the world, and time the standard suite's scenes of 10,000 balls. It may take a minute or two";
        self.benchmark_button(ui, BenchmarkKind::Machine, "Time this machine", meaning);
        egui::Grid::new("timings").min_row_height(16.0).spacing([14.0, 0.0]).show(ui, |ui| {
            for timing in &self.frame.timings {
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
}

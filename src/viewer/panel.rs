//! The panel of controls and figures, and the card of the selected ball.

use egui::{Align2, DragValue, Slider, SliderClamping, Ui};

use super::hand::{Hand, ProbeShape, Tool};
use super::keys::{SPEEDS, VIEWS};
use super::plots;
use super::session::{Session, WARNING_COLOR};
use super::simulation::Order;
use crate::engine::Engine;
use crate::model::Party;
use crate::render::{ColorBy, Gpu, captions};
use crate::report::figures::{abbreviated, grouped, or_dash, rounded};
use crate::scene::{BUILT_IN, Scene};

const WIDTH: f32 = 310.0;
/// Above this, one step of the reference engine would hold up every other order for seconds.
const MOST_REFERENCE_BALLS: usize = 20_000;

impl Session {
    pub(super) fn panel(&mut self, ui: &mut Ui, gpu: &Gpu) {
        let before = (self.options, self.physics);
        egui::Panel::left("panel").resizable(false).exact_size(WIDTH).show(ui, |ui| {
            let spacing = ui.spacing_mut();
            (spacing.slider_width, spacing.interact_size.y) = (135.0, 18.0);
            (spacing.button_padding, spacing.item_spacing) = (egui::vec2(4.0, 1.0), egui::vec2(6.0, 3.0));
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.transport(ui);
                section(ui, "Scene", |ui| self.scene_controls(ui));
                section(ui, "Engine", |ui| self.engine_controls(ui));
                section(ui, "Tools", |ui| self.tool_controls(ui));
                section(ui, "View", |ui| self.look_controls(ui));
                section(ui, "Figures", |ui| self.figures(ui, gpu));
            });
        });
        if self.options != before.0 {
            self.simulation.send(Order::Configure(self.options));
        }
        if self.physics != before.1 {
            self.simulation.send(Order::SetPhysics(self.physics));
        }
    }

    pub(super) fn swap_engine(&mut self) {
        self.options.engine = if self.options.engine == Engine::Naive { Engine::Exact } else { Engine::Naive };
        self.simulation.send(Order::Configure(self.options));
    }

    /// The frame rate and the time of a step.
    pub(super) fn rate_line(&self) -> String {
        let readings = &self.meters.readings;
        let fps = or_dash(readings.fps.filter(|_| self.is_running()), |fps| format!("{fps:.0}"));
        format!("{fps} FPS   {} ms a step", or_dash(readings.step_ms, rounded))
    }

    fn transport(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.heading("carom");
            ui.label(self.rate_line());
        });
        type Button = (&'static str, fn(&mut Session));
        let rows: [&[Button]; 2] = [
            &[
                (if self.is_paused { "Go on" } else { "Pause" }, Self::toggle_pause),
                ("Step", Self::step_once),
                ("Restart", |session| session.load(session.scene.clone(), true)),
                ("Fit", |session| session.view.fit()),
            ],
            &[
                ("Save state", Self::save),
                ("Screenshot", |session| session.wants_screenshot = true),
                ("Hide", |session| session.shows_panel = false),
                ("Keys", |session| session.shows_keys ^= true),
            ],
        ];
        for row in rows {
            ui.horizontal(|ui| {
                for (label, action) in row {
                    if ui.add_sized([68.0, 18.0], egui::Button::new(*label)).clicked() {
                        action(self);
                    }
                }
            });
        }
    }

    fn scene_controls(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let picker = egui::ComboBox::from_id_salt("scene").width(80.0).height(400.0).truncate();
            picker.selected_text(self.scene.name().rsplit(std::path::is_separator).next().unwrap_or_default()).show_ui(
                ui,
                |ui| {
                    for entry in BUILT_IN {
                        let choice = ui
                            .selectable_label(entry.name == self.scene.name(), entry.name)
                            .on_hover_text(entry.summary());
                        if let Some(scene) = choice.clicked().then(|| Scene::built_in(entry.name).ok()).flatten() {
                            self.load(scene, false);
                        }
                    }
                },
            );
            let Some(balls) = self.scene.generated_balls() else { return };
            if let Some(balls) =
                settled_number(ui, "balls ", balls as u64, 1..=10_000_000, (balls as f64 / 100.0).max(1.0))
            {
                self.load(self.scene.clone().with_balls(balls as usize), true);
                self.view.fit();
            }
            if let Some(seed) = settled_number(ui, "seed ", self.scene.seed(), 0..=u64::MAX, 0.1) {
                self.load(self.scene.clone().with_seed(seed), true);
            }
        });
        // A scene's own value may lie outside a slider's range, and must stay as it is until the user moves that slider.
        let strongest = self.frame.sight.settings.height.max(100.0).round();
        ui.add(
            Slider::new(&mut self.physics.gravity.y, -strongest..=strongest)
                .clamping(SliderClamping::Never)
                .text("gravity"),
        );
        ui.add(
            Slider::new(&mut self.physics.restitution, 0.0..=1.0).clamping(SliderClamping::Edits).text("restitution"),
        );
        ui.checkbox(&mut self.physics.settle, "settle").on_hover_text("Balls under gravity come to rest and sleep");
        let time_step =
            Slider::new(&mut self.physics.dt, 0.001..=0.2).logarithmic(true).clamping(SliderClamping::Edits);
        ui.add(time_step.custom_formatter(|dt, _| rounded(dt)).text("time step, s"));
        ui.add(
            Slider::new(&mut self.clock.speed, SPEEDS)
                .logarithmic(true)
                .custom_formatter(|speed, _| rounded(speed))
                .text("playback speed"),
        );
    }

    fn engine_controls(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for engine in Engine::ALL {
                let is_usable = engine != Engine::Reference || self.frame.sight.balls.len() <= MOST_REFERENCE_BALLS;
                ui.add_enabled_ui(is_usable, |ui| ui.radio_value(&mut self.options.engine, engine, engine.name()));
            }
        });
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut threads = self.options.threads.unwrap_or(self.frame.threads);
        if ui.add(Slider::new(&mut threads, 1..=2 * cores).clamping(SliderClamping::Edits).text("threads")).changed() {
            self.options.threads = Some(threads);
        }
        ui.horizontal(|ui| {
            let radius = self.scale.radii[0];
            let mut size = self.options.cell_size.or(self.frame.sight.cell_size).unwrap_or(4.0 * radius);
            let slider =
                Slider::new(&mut size, radius / 2.0..=100.0 * radius).logarithmic(true).clamping(SliderClamping::Never);
            let is_moved = ui.add(slider.custom_formatter(|size, _| rounded(size)).text("cell size")).changed();
            let mut is_automatic = self.options.cell_size.is_none() && !is_moved;
            ui.toggle_value(&mut is_automatic, "auto");
            self.options.cell_size = (!is_automatic).then_some(size);
        });
    }

    fn tool_controls(&mut self, ui: &mut Ui) {
        egui::Grid::new("tools").spacing([4.0, 2.0]).show(ui, |ui| {
            for row in Tool::ALL.chunks(4) {
                for &tool in row {
                    ui.selectable_value(&mut self.hand.tool, tool, tool.name())
                        .on_hover_text(format!("Key {}", tool.key().name()));
                }
                ui.end_row();
            }
        });
        ui.weak(self.hand.tool.hint());
        if self.hand.tool == Tool::Probe {
            ui.horizontal(|ui| {
                for (shape, name) in ProbeShape::ALL {
                    ui.radio_value(&mut self.hand.probe, shape, name);
                }
            });
        }
        if matches!(self.hand.tool, Tool::Probe | Tool::Attract | Tool::Repel | Tool::AddBalls) {
            ui.add(
                Slider::new(&mut self.hand.size, Hand::SIZES)
                    .logarithmic(true)
                    .custom_formatter(|size, _| format!("{size:.0}"))
                    .text("size"),
            );
        }
    }

    fn look_controls(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.label("Colour by");
            for color_by in ColorBy::ALL {
                ui.selectable_value(&mut self.look.color_by, color_by, color_by.name());
            }
        });
        egui::Grid::new("views").spacing([12.0, 2.0]).show(ui, |ui| {
            ui.checkbox(&mut self.look.trails, "Trails");
            for (index, (view, key, name)) in VIEWS.into_iter().enumerate() {
                ui.checkbox(&mut self.look.views[view as usize], name).on_hover_text(format!("Key {}", key.name()));
                if index % 2 == 0 {
                    ui.end_row();
                }
            }
        });
    }

    fn figures(&mut self, ui: &mut Ui, gpu: &Gpu) {
        let readings = self.meters.readings;
        let figures = [
            ("collisions/s", or_dash(readings.collisions_per_second, abbreviated)),
            ("candidates", or_dash(readings.candidates_per_step, abbreviated)),
            (
                "energy drift",
                or_dash(
                    self.frame.energy_drift,
                    |drift| if drift == 0.0 { "0".into() } else { format!("{drift:+.1e}") },
                ),
            ),
            ("guarded", or_dash(readings.guarded_share, |share| format!("{:.1}%", 100.0 * share))),
        ];
        egui::Grid::new("figures").min_col_width(62.0).spacing([6.0, 0.0]).show(ui, |ui| {
            for row in figures.chunks(2) {
                for (name, value) in row {
                    ui.label(*name);
                    ui.strong(value);
                }
                ui.end_row();
            }
        });
        plots::frame_times(ui, &self.meters.history);
        plots::speeds(ui, &self.frame.sight, self.scale.top_speed);
        ui.label(egui::RichText::new(gpu.describe()).small().color(if gpu.is_software() {
            WARNING_COLOR
        } else {
            ui.visuals().weak_text_color()
        }));
    }

    pub(super) fn selection_card(&self, ui: &Ui, area: egui::Rect) {
        let Some(selected) = self.frame.selected else { return };
        let (id, ball) = (selected.id as usize, selected.ball);
        captions::card(ui, area, Align2::RIGHT_TOP, |ui| {
            let [speed, radius, mass] = [ball.velocity.length(), ball.radius, ball.mass].map(rounded);
            ui.strong(format!("Ball {id}: speed {speed}, radius {radius}, mass {mass}"));
            if self.frame.recent.is_empty() {
                ui.label("No collision since it was picked");
            }
            egui::Grid::new("recent").spacing([12.0, 0.0]).show(ui, |ui| {
                for (step, collision) in &self.frame.recent {
                    let partner = if collision.ball == id { collision.other } else { Party::Ball(collision.ball) };
                    let part = collision
                        .feature
                        .map(|feature| format!(", {feature} {}", if feature.is_corner() { "corner" } else { "side" }));
                    ui.label(format!("step {}", grouped(*step)));
                    ui.label(format!("+{:.2} ms", 1000.0 * collision.time));
                    ui.label(format!("{partner}{}", part.unwrap_or_default()));
                    ui.end_row();
                }
            });
        });
    }
}

fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(egui::RichText::new(title).strong()).default_open(true).show_unindented(ui, contents);
}

/// A number whose change is costly, so it is returned only once the user has let go of it.
fn settled_number(
    ui: &mut Ui,
    label: &str,
    current: u64,
    range: std::ops::RangeInclusive<u64>,
    speed: f64,
) -> Option<u64> {
    let id = egui::Id::unique(label);
    let mut value = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(current);
    let field = DragValue::new(&mut value).prefix(label).range(range).clamp_existing_to_range(false).speed(speed);
    let response = ui.add(field.update_while_editing(false));
    if response.dragged() || response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, value));
        return None;
    }
    (value != current).then_some(value)
}

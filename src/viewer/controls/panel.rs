//! The panel: its place, its buttons and tabs, and the choices of how the world looks.

use egui::{Button, Ui};

use super::fields::NumberField;
use super::keys::VIEWS;
use crate::choice::Choice;
use crate::model::{ColorBy, Palette};
use crate::report::figures::{or_dash, rounded};
use crate::viewer::clock::SPEEDS;
use crate::viewer::device::DeviceInfo;
use crate::viewer::session::Session;
use crate::viewer::simulation::{Edit, Request};

const WIDTH: f32 = 310.0;
/// In a narrower window, the panel lies under the world.
const LEAST_WIDTH_FOR_SIDE: f32 = 600.0;
/// The heights of a phone's main buttons, and of the rows in its tabs.
const TOUCH_HEIGHTS: [f32; 2] = [32.0, 26.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PanelLayout {
    /// A panel beside the world, sized for a mouse.
    Desktop,
    /// Two rows of large buttons under the world, and the open tab above them.
    Portrait,
    /// One row of large buttons under the world, and the open tab beside it.
    Landscape,
}

impl PanelLayout {
    pub fn of(window: egui::Vec2, device: &DeviceInfo) -> Self {
        match device.is_touch {
            true if window.x > window.y => Self::Landscape,
            false if window.x >= LEAST_WIDTH_FOR_SIDE => Self::Desktop,
            _ => Self::Portrait,
        }
    }
}

/// A part of the panel, with its title.
type Section = (&'static str, fn(&mut Session, &mut Ui));
/// A tab with its name and its meaning.
type Tab = (&'static str, &'static str, &'static [Section]);

const SCENE: Section = ("Scene", Session::scene_controls);
const TOOLS: Section = ("Tools", Session::tool_controls);
const LOOK: Section = ("Look", Session::look_controls);
const FIGURES: Section = ("Figures", Session::figures);
const MEASURE: Tab = (
    "Measure",
    "The engine, where a step's time goes, and which cell size is best",
    &[
        ("Engine", Session::engine_controls),
        ("Phases of a step", Session::phases),
        ("Step time against cell size", Session::cell_curve),
        ("This machine", Session::machine_timings),
        ("Work in a step", Session::work_figures),
    ],
);
const SIDE_TABS: [Tab; 2] = [("Play", "The scene, the tools and the colours", &[SCENE, TOOLS, LOOK, FIGURES]), MEASURE];
const TOUCH_TABS: [Tab; 4] = [
    ("Scene", "The scene, its files and its physics", &[SCENE]),
    ("Tools", "What a touch does to the world", &[TOOLS]),
    ("Look", "Colours, debug views and figures", &[LOOK, FIGURES]),
    MEASURE,
];

impl Session {
    pub(super) fn panel(&mut self, ui: &mut Ui, layout: PanelLayout, device: &DeviceInfo) {
        let before = (self.options, self.physics);
        if layout == PanelLayout::Desktop {
            egui::Panel::left("panel").resizable(false).exact_size(WIDTH).show(ui, |ui| self.side_panel(ui, device));
        } else {
            self.touch_panel(ui, layout);
        }
        if self.options != before.0 {
            self.simulation.send(Request::Configure(self.options));
        }
        if self.physics != before.1 {
            self.edit(Edit::SetPhysics(self.physics));
        }
    }

    fn side_panel(&mut self, ui: &mut Ui, device: &DeviceInfo) {
        set_spacing(ui, 18.0);
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.heading("carom").on_hover_text(format!("Drawn by {}", device.adapter));
            ui.label(self.rate_line()).on_hover_text("Frames drawn in a second, and the time that one step takes");
            if device.is_software {
                let meaning = format!("{} draws on the processor, so frames are slow", device.adapter);
                ui.colored_label(super::status::WARNING_COLOR, "no GPU").on_hover_text(meaning);
            }
        });
        row(ui, 4, |ui, size| self.transport_buttons(ui, size));
        row(ui, 4, |ui, size| {
            self.history_buttons(ui, size);
            self.shows_keys ^= button(ui, size, "Keys", "List all the keys (F1)");
            self.shows_panel ^= button(ui, size, "Hide", "Hide the panel and the caption, to see only the world (H)");
        });
        ui.add_space(3.0);
        let tab = row(ui, 2, |ui, size| tabs(ui, size, &SIDE_TABS, false));
        self.sections(ui, SIDE_TABS[tab.unwrap_or_default()].2);
    }

    fn touch_panel(&mut self, ui: &mut Ui, layout: PanelLayout) {
        let height = (0.32 * ui.available_height()).min(240.0);
        let buttons = egui::Panel::bottom("buttons").resizable(false).show(ui, |ui| {
            set_spacing(ui, TOUCH_HEIGHTS[0]);
            // The smallest phone has room for these words, and little more.
            let spacing = ui.spacing_mut();
            (spacing.interact_size.x, spacing.item_spacing.x, spacing.button_padding.x) = (0.0, 3.0, 0.0);
            ui.add_space(4.0);
            let is_one_row = layout == PanelLayout::Landscape;
            let tab = row(ui, if is_one_row { 10 } else { 6 }, |ui, size| {
                self.transport_buttons(ui, size);
                self.history_buttons(ui, size);
                is_one_row.then(|| tabs(ui, size, &TOUCH_TABS, true))
            });
            tab.unwrap_or_else(|| {
                ui.add_space(3.0);
                row(ui, 4, |ui, size| tabs(ui, size, &TOUCH_TABS, true))
            })
        });
        let Some(tab) = buttons.inner else { return };
        let panel = match layout {
            PanelLayout::Landscape => egui::Panel::left("tab at the side").exact_size(WIDTH),
            _ => egui::Panel::bottom("tab").exact_size(height),
        };
        panel.resizable(false).show(ui, |ui| {
            set_spacing(ui, TOUCH_HEIGHTS[1]);
            self.sections(ui, TOUCH_TABS[tab].2);
        });
    }

    fn sections(&mut self, ui: &mut Ui, sections: &[Section]) {
        egui::ScrollArea::vertical().id_salt(sections[0].0).auto_shrink(false).show(ui, |ui| {
            for (title, contents) in sections {
                ui.add_space(5.0);
                if sections.len() > 1 {
                    ui.strong(*title);
                }
                contents(self, ui);
            }
        });
    }

    /// The way back to a hidden panel for someone with no keyboard.
    pub(super) fn panel_button(&mut self, ui: &Ui, area: egui::Rect) {
        let corner = egui::Area::new(egui::Id::unique("show panel")).pivot(egui::Align2::RIGHT_BOTTOM);
        corner.fixed_pos(area.shrink(4.0).right_bottom()).fade_in(false).show(ui.ctx(), |ui| {
            self.shows_panel ^= ui.small_button("Panel").on_hover_text("Show the panel again (H)").clicked();
        });
    }

    /// The frame rate and the time of a step.
    pub(super) fn rate_line(&self) -> String {
        let fps = or_dash(self.stats.fps.filter(|_| self.is_running()), |fps| format!("{fps:.0}"));
        format!("{fps} FPS   {} ms a step", or_dash(self.stats.readings, |readings| rounded(readings.step_ms)))
    }

    fn transport_buttons(&mut self, ui: &mut Ui, size: egui::Vec2) {
        if button(ui, size, if self.is_paused { "Go on" } else { "Pause" }, "Stop or start the world's time (Space)") {
            self.toggle_pause();
        }
        if button(ui, size, "Step", "Pause, and take one time step (N)") {
            self.step_once();
        }
        if button(ui, size, "Restart", "Start the scene again, reading its file anew. Undo brings back your edits (R)")
        {
            self.restart();
        }
        if button(ui, size, "Fit", "Zoom so that the whole world is in view (F)") {
            self.view.fit();
        }
    }

    fn history_buttons(&mut self, ui: &mut Ui, size: egui::Vec2) {
        let ways = [
            ("Undo", Request::Undo, "Take the world back to just before", "Ctrl+Z"),
            ("Redo", Request::Redo, "Return to the world as it was when you undid", "Ctrl+Y"),
        ];
        for ((label, order, meaning, key), edit) in ways.into_iter().zip(self.frame.history) {
            let response = ui.add_enabled_ui(edit.is_some(), |ui| ui.add_sized(size, Button::new(label))).inner;
            let response = response.on_disabled_hover_text(format!("There is nothing to {}", label.to_lowercase()));
            if response.on_hover_text(format!("{meaning} {} ({key})", edit.unwrap_or_default())).clicked() {
                self.simulation.send(order);
            }
        }
    }

    /// Shows a slider, and complains of what it refuses. Returns the new value, if there is one.
    pub(super) fn slide(&mut self, ui: &mut Ui, field: &NumberField, current: f64) -> Option<f64> {
        let new = field.slider(ui, current).map_err(|cause| self.complain(cause)).ok()??;
        self.notice.take_if(|notice| notice.is_error);
        Some(new)
    }

    fn look_controls(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            chooser::<ColorBy>(ui, "colour", "What a ball's colour shows (C)", &mut self.look.color_by);
            chooser::<Palette>(ui, "palette", "The colours for low to high values (L)", &mut self.look.palette);
        });
        egui::Grid::new("views").min_col_width(140.0).spacing([6.0, 2.0]).show(ui, |ui| {
            ui.checkbox(&mut self.look.trails, "Trails").on_hover_text("Each ball leaves a trace that fades (T)");
            for (index, (view, key, name, meaning)) in VIEWS.into_iter().enumerate() {
                ui.checkbox(&mut self.look.views[view as usize], name)
                    .on_hover_text(format!("{meaning} ({})", key.name()));
                if index % 2 == 0 {
                    ui.end_row();
                }
            }
        });
        let meaning = "Slow or fast motion. The steps themselves stay the same (comma and full stop)";
        let speed = NumberField { name: "playback speed", meaning, span: SPEEDS, limits: SPEEDS };
        self.clock.speed = self.slide(ui, &speed, self.clock.speed).unwrap_or(self.clock.speed);
    }
}

fn set_spacing(ui: &mut Ui, row_height: f32) {
    let slider_width = (ui.available_width() - 165.0).max(60.0);
    let spacing = ui.spacing_mut();
    (spacing.slider_width, spacing.interact_size) = (slider_width, egui::vec2(50.0, row_height));
    (spacing.button_padding, spacing.item_spacing) = (egui::vec2(4.0, 1.0), egui::vec2(6.0, 3.0));
}

/// A row of `count` equal places, whose size it gives to `contents`.
pub(super) fn row<R>(ui: &mut Ui, count: u8, contents: impl FnOnce(&mut Ui, egui::Vec2) -> R) -> R {
    let (gap, height) = (ui.spacing().item_spacing.x, ui.spacing().interact_size.y);
    let width = ((ui.available_width() + gap) / f32::from(count) - gap).floor().max(1.0);
    ui.horizontal(|ui| contents(ui, egui::vec2(width, height))).inner
}

/// Returns whether it was clicked.
pub(super) fn button(ui: &mut Ui, size: egui::Vec2, label: &str, meaning: &str) -> bool {
    ui.add_sized(size, Button::new(label)).on_hover_text(meaning).clicked()
}

/// Returns the open tab. If they `can_close`, they start closed, and a click on the open one closes it.
fn tabs(ui: &mut Ui, size: egui::Vec2, tabs: &[Tab], can_close: bool) -> Option<usize> {
    let id = egui::Id::unique(("open tab", can_close));
    let mut open = ui.data(|data| data.get_temp(id)).unwrap_or((!can_close).then_some(0));
    for (index, &(name, meaning, _)) in tabs.iter().enumerate() {
        let is_open = open == Some(index);
        if ui.add_sized(size, Button::new(name).selected(is_open)).on_hover_text(meaning).clicked() {
            open = Some(index).filter(|_| !(is_open && can_close));
        }
    }
    ui.data_mut(|data| data.insert_temp(id, open));
    open
}

/// A list of the values of a flag, each explained as `--help` explains it.
fn chooser<T: Choice>(ui: &mut Ui, label: &str, meaning: &str, chosen: &mut T) {
    ui.label(label).on_hover_text(meaning);
    let list = egui::ComboBox::from_id_salt(label).width(86.0).height(400.0).selected_text(chosen.name());
    let shown = list.show_ui(ui, |ui| {
        for &value in T::ALL {
            ui.selectable_value(chosen, value, value.name()).on_hover_text(value.meaning());
        }
    });
    shown.response.on_hover_text(meaning);
}

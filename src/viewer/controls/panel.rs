//! The panel: its place, its buttons and its tabs.

use egui::{Button, Ui};

use super::widgets::{button, row};
use super::{figures, look, measure, scene, status, tools};
use crate::render::Gpu;
use crate::viewer::platform;
use crate::viewer::session::Session;
use crate::viewer::simulation::{Edit, Request, SimulationClient};
use crate::viewer::tools::ToolAction;

const WIDTH: f32 = 310.0;
/// In a narrower window, the panel lies under the world.
const LEAST_WIDTH_FOR_SIDE: f32 = 600.0;
/// The heights of a phone's main buttons, and of the rows in its tabs.
const TOUCH_HEIGHTS: [f32; 2] = [32.0, 26.0];

/// What the panel needs to know of the machine that shows it.
#[derive(Default)]
pub struct DeviceInfo {
    /// The graphics adapter's name.
    pub adapter: String,
    /// Whether the processor does the drawing.
    pub is_software: bool,
    /// Whether it is worked mainly with fingers.
    pub is_touch: bool,
}

impl DeviceInfo {
    pub fn of(gpu: &Gpu) -> Self {
        Self { adapter: gpu.name(), is_software: gpu.is_software(), is_touch: platform::is_touch_device() }
    }
}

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
type Section = (&'static str, fn(&mut Ui, &mut Session));
/// A tab with its name and its meaning.
type Tab = (&'static str, &'static str, &'static [Section]);

const SCENE: Section = ("Scene", scene::show);
const TOOLS: Section =
    ("Tools", |ui, s| tools::show(ui, &mut s.toolbox, &s.client.frame.world_view.settings, &mut s.notices));
const LOOK: Section = ("Look", |ui, s| {
    look::show(ui, &mut s.display.look, &s.display.scale, &mut s.playback.clock.speed, &mut s.notices)
});
const FIGURES: Section = ("Figures", figures::show);
const MEASURE: Tab = (
    "Measure",
    "The engine, where a step's time goes, and which cell size is best",
    &[
        ("Engine", |ui, s| measure::engine(ui, &mut s.client, s.display.scale.radii[0], &mut s.notices)),
        ("Phases of a step", |ui, s| measure::phases(ui, &s.stats)),
        ("Step time against cell size", |ui, s| measure::cell_curve(ui, &mut s.client, s.display.scale.radii[0])),
        ("This machine", |ui, s| measure::machine(ui, &mut s.client)),
        ("Work in a step", |ui, s| measure::work(ui, &s.stats)),
    ],
);
const SIDE_TABS: [Tab; 2] = [("Play", "The scene, the tools and the colours", &[SCENE, TOOLS, LOOK, FIGURES]), MEASURE];
const TOUCH_TABS: [Tab; 4] = [
    ("Scene", "The scene, its files and its physics", &[SCENE]),
    ("Tools", "What a touch does to the world", &[TOOLS]),
    ("Look", "Colours, debug views and figures", &[LOOK, FIGURES]),
    MEASURE,
];

pub fn show(ui: &mut Ui, session: &mut Session, layout: PanelLayout, device: &DeviceInfo) {
    let before = (session.client.options, session.client.physics);
    if layout == PanelLayout::Desktop {
        egui::Panel::left("panel").resizable(false).exact_size(WIDTH).show(ui, |ui| side_panel(ui, session, device));
    } else {
        touch_panel(ui, session, layout);
    }
    if session.client.options != before.0 {
        session.client.send(Request::Configure(session.client.options));
    }
    if session.client.physics != before.1 {
        session.apply(ToolAction::Edit(Edit::SetPhysics(session.client.physics), session.toolbox.pointer.gesture()));
    }
}

fn side_panel(ui: &mut Ui, session: &mut Session, device: &DeviceInfo) {
    set_spacing(ui, 18.0);
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.heading("carom").on_hover_text(format!("Drawn by {}", device.adapter));
        let meaning = "Frames drawn in a second, and the time that one step takes";
        ui.label(status::rate_line(session)).on_hover_text(meaning);
        if device.is_software {
            let meaning = format!("{} draws on the processor, so frames are slow", device.adapter);
            ui.colored_label(status::WARNING_COLOR, "no GPU").on_hover_text(meaning);
        }
    });
    row(ui, 4, |ui, size| transport_buttons(ui, size, session));
    row(ui, 4, |ui, size| {
        history_buttons(ui, size, &mut session.client);
        session.flags.shows_keys ^= button(ui, size, "Keys", "List all the keys (F1)");
        session.flags.shows_panel ^=
            button(ui, size, "Hide", "Hide the panel and the caption, to see only the world (H)");
    });
    ui.add_space(3.0);
    let tab = row(ui, 2, |ui, size| tabs(ui, size, &SIDE_TABS, false));
    sections(ui, session, SIDE_TABS[tab.unwrap_or_default()].2);
}

fn touch_panel(ui: &mut Ui, session: &mut Session, layout: PanelLayout) {
    let height = (0.32 * ui.available_height()).min(240.0);
    let buttons = egui::Panel::bottom("buttons").resizable(false).show(ui, |ui| {
        set_spacing(ui, TOUCH_HEIGHTS[0]);
        // The smallest phone has room for these words, and little more.
        let spacing = ui.spacing_mut();
        (spacing.interact_size.x, spacing.item_spacing.x, spacing.button_padding.x) = (0.0, 3.0, 0.0);
        ui.add_space(4.0);
        let is_one_row = layout == PanelLayout::Landscape;
        let tab = row(ui, if is_one_row { 10 } else { 6 }, |ui, size| {
            transport_buttons(ui, size, session);
            history_buttons(ui, size, &mut session.client);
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
        sections(ui, session, TOUCH_TABS[tab].2);
    });
}

fn sections(ui: &mut Ui, session: &mut Session, sections: &[Section]) {
    egui::ScrollArea::vertical().id_salt(sections[0].0).auto_shrink(false).show(ui, |ui| {
        for (title, contents) in sections {
            ui.add_space(5.0);
            if sections.len() > 1 {
                ui.strong(*title);
            }
            contents(ui, session);
        }
    });
}

/// The way back to a hidden panel for someone with no keyboard. Returns whether it was clicked.
pub fn show_again_button(ui: &Ui, area: egui::Rect) -> bool {
    let corner = egui::Area::new(egui::Id::unique("show panel")).pivot(egui::Align2::RIGHT_BOTTOM);
    let corner = corner.fixed_pos(area.shrink(4.0).right_bottom()).fade_in(false);
    corner.show(ui.ctx(), |ui| ui.small_button("Panel").on_hover_text("Show the panel again (H)").clicked()).inner
}

fn transport_buttons(ui: &mut Ui, size: egui::Vec2, Session { client, playback, display, .. }: &mut Session) {
    if button(ui, size, if playback.is_paused { "Go on" } else { "Pause" }, "Stop or start the world's time (Space)") {
        playback.toggle_pause(client);
    }
    if button(ui, size, "Step", "Pause, and take one time step (N)") {
        playback.step_once();
    }
    if button(ui, size, "Restart", "Start the scene again, reading its file anew. Undo brings back your edits (R)") {
        client.send(Request::RESTART);
    }
    if button(ui, size, "Fit", "Zoom so that the whole world is in view (F)") {
        display.camera.fit_at(1.0);
    }
}

fn history_buttons(ui: &mut Ui, size: egui::Vec2, client: &mut SimulationClient) {
    let buttons = [
        ("Undo", Request::Undo, "Take the world back to just before", "Ctrl+Z"),
        ("Redo", Request::Redo, "Return to the world as it was when you undid", "Ctrl+Y"),
    ];
    for ((label, request, meaning, key), edit) in buttons.into_iter().zip(client.frame.history) {
        let response = ui.add_enabled_ui(edit.is_some(), |ui| ui.add_sized(size, Button::new(label))).inner;
        let response = response.on_disabled_hover_text(format!("There is nothing to {}", label.to_lowercase()));
        if response.on_hover_text(format!("{meaning} {} ({key})", edit.unwrap_or_default())).clicked() {
            client.send(request);
        }
    }
}

fn set_spacing(ui: &mut Ui, row_height: f32) {
    let slider_width = (ui.available_width() - 165.0).max(60.0);
    let spacing = ui.spacing_mut();
    (spacing.slider_width, spacing.interact_size) = (slider_width, egui::vec2(50.0, row_height));
    (spacing.button_padding, spacing.item_spacing) = (egui::vec2(4.0, 1.0), egui::vec2(6.0, 3.0));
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

//! All that the user sees beside the world, and all that they do to it. Each file adds methods to the session.

mod fields;
mod figures;
mod keys;
mod measure;
mod panel;
mod plots;
mod pointer;
mod scene;
mod status;
mod tools;

use egui::{Key, Ui};

use self::panel::PanelLayout;
#[cfg(target_family = "wasm")]
pub(super) use self::{pointer::is_dragging, scene::place_open_button};
use super::device::DeviceInfo;
use super::input_queue::is_file_shortcut;
use super::session::Session;
use crate::geometry::Rect;
use crate::render::captions;

impl Session {
    /// Handles this frame's input, and lays out everything that egui draws.
    pub(super) fn interact(&mut self, ui: &mut Ui, device: &DeviceInfo) {
        self.pixels_per_point = ui.pixels_per_point().into();
        self.stats.note_adapter(device.is_software);
        let is_typing = self.is_typing(ui);
        // The panel may close a list before the press that did so gets here.
        let mut has_open_list = egui::Popup::is_any_open(ui.ctx());
        // A press, or Enter or Tab in a field, begins what is undone as one.
        let ends_typing = |input: &egui::InputState| input.key_pressed(Key::Enter) || input.key_pressed(Key::Tab);
        self.gesture.0 += u64::from(ui.input(|input| input.pointer.any_pressed() || ends_typing(input)));
        let (shows_panel, layout) = (self.shows_panel, PanelLayout::of(ui.available_size(), device));
        if shows_panel {
            self.panel(ui, layout, device);
        }
        let whole = ui.available_rect_before_wrap();
        let caption = self.frame.scene.presentation().caption.unwrap_or_else(|| self.frame.scene.name().into());
        let usual_lines = if whole.width() < 760.0 && layout != PanelLayout::Landscape { 3 } else { 2 };
        let caption_lines = captions::lines_for(ui, whole.width(), &caption, &self.look).max(usual_lines);
        let strip_height = if shows_panel { captions::strip_height(whole.width(), caption_lines) } else { 0.0 };
        let (area, strip) = whole.split_top_bottom_at_y(whole.bottom() - strip_height.min(whole.height() / 2.0));
        let [left, top, right, bottom] = [area.left(), area.top(), area.right(), area.bottom()]
            .map(|edge| (f64::from(edge) * self.pixels_per_point).round());
        let viewport = Rect::new(left, top, right.max(left + 1.0), bottom.max(top + 1.0));
        let selected = self.frame.selected.map(|stored| (stored.id, self.picture().position_of(&stored)));
        self.view.update(&self.frame.world_view.settings.bounds(), viewport, selected);
        // A slow frame may hold several drags with keys between them, so the events are taken in their order.
        for event in ui.input(|input| input.events.clone()) {
            self.obey_pointer(ui, area, &event, &mut has_open_list);
            if !self.cancel_drag(ui, &event) && (!is_typing || is_file_shortcut(&event)) {
                self.obey_key(&event);
            }
            ui.request_repaint();
        }
        self.track_pointer(ui, area);

        if shows_panel {
            captions::strip(ui, strip, &caption, &self.picture(), &self.drawn);
        } else {
            self.panel_button(ui, area);
        }
        self.cards(ui, area, !shows_panel || layout != PanelLayout::Desktop);
        self.key_list(ui);
        self.request_work();
    }
}

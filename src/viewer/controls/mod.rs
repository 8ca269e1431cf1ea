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

use egui::Ui;

use super::session::Session;
use crate::geometry::Rect;
use crate::render::{Gpu, captions};

impl Session {
    /// Handles this frame's input, and lays out everything that egui draws.
    pub(super) fn interact(&mut self, ui: &mut Ui, gpu: &Gpu) {
        self.pixels_per_point = ui.pixels_per_point().into();
        self.meters.note_adapter(gpu.is_software());
        self.obey_keys(ui);
        if self.shows_panel {
            self.panel(ui, gpu);
        }
        let whole = ui.available_rect_before_wrap();
        let caption_lines = if whole.width() < 760.0 { 3 } else { 2 };
        let strip_height = if self.shows_panel { captions::strip_height(whole.width(), caption_lines) } else { 0.0 };
        let (area, strip) = whole.split_top_bottom_at_y(whole.bottom() - strip_height.min(whole.height() / 2.0));
        let [left, top, right, bottom] = [area.left(), area.top(), area.right(), area.bottom()]
            .map(|edge| (f64::from(edge) * self.pixels_per_point).round());
        let viewport = Rect::new(left, top, right.max(left + 1.0), bottom.max(top + 1.0));
        let selected = self.frame.selected.map(|stored| (stored.id, self.picture().position_of(&stored)));
        self.view.update(&self.frame.sight.settings.bounds(), viewport, selected);
        self.use_pointer(ui, area);

        if self.shows_panel {
            let caption = self.frame.scene.presentation().caption.unwrap_or_else(|| self.frame.scene.name().into());
            captions::strip(ui, strip, &caption, &self.picture(), &self.drawn);
        } else {
            self.panel_button(ui, area);
        }
        self.cards(ui, area);
        self.key_list(ui);
        self.request_work();
    }
}

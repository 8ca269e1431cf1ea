//! Small parts that the panel uses in several places.

use egui::{Button, RichText, Ui};

/// A row of `count` equal places, whose size it gives to `contents`.
pub fn row<R>(ui: &mut Ui, count: u8, contents: impl FnOnce(&mut Ui, egui::Vec2) -> R) -> R {
    let (gap, height) = (ui.spacing().item_spacing.x, ui.spacing().interact_size.y);
    let width = ((ui.available_width() + gap) / f32::from(count) - gap).floor().max(1.0);
    ui.horizontal(|ui| contents(ui, egui::vec2(width, height))).inner
}

/// Returns whether it was clicked.
pub fn button(ui: &mut Ui, size: egui::Vec2, label: &str, meaning: &str) -> bool {
    ui.add_sized(size, Button::new(label)).on_hover_text(meaning).clicked()
}

/// Figures, two to a row. Each has a name, a value and a meaning.
pub fn table(ui: &mut Ui, id: &str, figures: &[(impl Into<RichText> + Clone, String, &str)]) {
    egui::Grid::new(id).min_col_width(64.0).min_row_height(16.0).spacing([6.0, 0.0]).show(ui, |ui| {
        for row in figures.chunks(2) {
            for (name, value, meaning) in row {
                ui.label(name.clone().into()).on_hover_text(*meaning);
                ui.strong(value).on_hover_text(*meaning);
            }
            ui.end_row();
        }
    });
}

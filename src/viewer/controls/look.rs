//! The panel's choices of how the world looks.

use egui::Ui;

use super::keys::VIEWS;
use super::widgets::NumberField;
use crate::choice::Choice;
use crate::render::{ColorScale, Look};
use crate::viewer::clock::SPEEDS;
use crate::viewer::notices::Notices;

pub fn show(ui: &mut Ui, look: &mut Look, scale: &ColorScale, speed: &mut f64, notices: &mut Notices) {
    ui.horizontal(|ui| {
        chooser(ui, "colour", "What a ball's colour shows (C)", &mut look.color_by);
        chooser(ui, "palette", "The colours for low to high values (L)", &mut look.palette);
    });
    egui::Grid::new("views").min_col_width(140.0).spacing([6.0, 2.0]).show(ui, |ui| {
        ui.checkbox(&mut look.trails, "Trails").on_hover_text("Each ball leaves a trace that fades (T)");
        for (index, (view, key, name, meaning)) in VIEWS.into_iter().enumerate() {
            ui.checkbox(&mut look.views[view as usize], name).on_hover_text(format!("{meaning} ({})", key.name()));
            if index % 2 == 0 {
                ui.end_row();
            }
        }
    });
    let meaning = "Slow or fast motion. The steps themselves stay the same (comma and full stop)";
    NumberField::new("playback speed", meaning, SPEEDS).slider(ui, speed, notices);
    if let Some(ends) = look.ends(scale).filter(|[low, high]| low < high) {
        let (mut is_pinned, meaning) =
            (look.pinned().is_some(), "The colours keep their meaning, and no longer follow the world");
        if ui.checkbox(&mut is_pinned, "Pin the colour scale").on_hover_text(meaning).changed() {
            look.range = is_pinned.then_some((look.color_by, ends));
        }
    }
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

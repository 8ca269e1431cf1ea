//! The panel's figures on the world.

use egui::Ui;

use super::plots;
use crate::model::Settings;
use crate::report::figures::{abbreviated, or_dash};
use crate::viewer::session::Session;

/// A name, a value, and what it means.
pub type PanelFigure<'a> = (&'a str, String, &'a str);

/// Two to a row.
pub fn table(ui: &mut Ui, figures: &[PanelFigure]) {
    egui::Grid::new(figures[0].0).min_col_width(64.0).min_row_height(16.0).spacing([6.0, 0.0]).show(ui, |ui| {
        for row in figures.chunks(2) {
            for (name, value, meaning) in row {
                ui.label(*name).on_hover_text(*meaning);
                ui.strong(value).on_hover_text(*meaning);
            }
            ui.end_row();
        }
    });
}

impl Session {
    pub(super) fn figures(&mut self, ui: &mut Ui) {
        let collisions = or_dash(self.stats.readings, |now| abbreviated(now.collisions_per_step));
        let collisions = ("collisions", collisions, "Collisions in one step, of every kind");
        table(ui, &[collisions, energy(self.frame.energy_change, &self.frame.world_view.settings)]);
        plots::speeds(ui, &self.frame.world_view, self.scale.top_speed);
    }

    pub(super) fn work_figures(&mut self, ui: &mut Ui) {
        let readings = self.stats.readings;
        let figures = [
            (
                "candidates",
                or_dash(readings, |now| abbreviated(now.candidates_per_step)),
                "The pairs of balls that the grid offers for testing in one step. Larger cells offer more",
            ),
            (
                "guarded",
                or_dash(readings, |now| format!("{:.1}%", 100.0 * now.guarded_share)),
                "The collisions that were made elastic, so that a crowd of inelastic balls cannot collide without end",
            ),
        ];
        table(ui, &figures);
    }
}

fn energy(change: Option<f64>, settings: &Settings) -> PanelFigure<'static> {
    let is_driven = settings.gravity != settings.gravity_with_potential();
    if settings.restitution == 1.0 && !settings.is_settling() && !is_driven {
        let meaning =
            "The relative change of energy since the start or the last edit. Without gravity it is only rounding";
        return (
            "energy drift",
            or_dash(change, |drift| if drift == 0.0 { "0".into() } else { format!("{drift:+.1e}") }),
            meaning,
        );
    }
    let name = if change.is_some_and(|change| change > 0.0005) { "energy gain" } else { "energy lost" };
    let meaning = "As a share of the energy at the start or the last edit. Inelastic collisions take it away, and gravity along a periodic axis adds it";
    (name, or_dash(change, |change| format!("{:.1}%", 100.0 * change.abs())), meaning)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_elastic_world_drifts() {
        let elastic = Settings::new(1.0, 1.0);
        let shown = |change, settings| {
            let (name, value, _) = energy(Some(change), &settings);
            format!("{name} {value}")
        };
        assert_eq!(shown(-2e-16, elastic), "energy drift -2.0e-16");
        assert_eq!(shown(-0.375, Settings { restitution: 0.5, ..elastic }), "energy lost 37.5%");
        assert_eq!(shown(0.25, Settings { restitution: 0.5, ..elastic }), "energy gain 25.0%");
        assert_eq!(
            shown(1.5, Settings { gravity: [9.0, 0.0].into(), periodic: [true; 2], ..elastic }),
            "energy gain 150.0%"
        );
    }
}

//! The panel's figures on the world.

use egui::Ui;

use super::plots;
use super::widgets::table;
use crate::model::Settings;
use crate::report::figures::{abbreviated, or_dash};
use crate::viewer::session::Session;

pub fn show(ui: &mut Ui, Session { client, display, stats, .. }: &mut Session) {
    let (frame, collisions) = (&client.frame, or_dash(stats.readings, |now| abbreviated(now.collisions_per_step)));
    let collisions = ("collisions", collisions, "Collisions in one step, of every kind");
    let is_open = frame.world_view.obstacles.all().exchange_energy() || !frame.world_view.emitters.is_empty();
    table(ui, "world", &[collisions, energy(frame.energy_change, &frame.world_view.settings, is_open)]);
    plots::speeds(ui, &frame.world_view, display.scale.top_speed);
}

/// A name, a value and a meaning. In a world that `is_open`, obstacles or emitters change the energy.
fn energy(change: Option<f64>, settings: &Settings, is_open: bool) -> (&'static str, String, &'static str) {
    let is_driven = is_open || settings.gravity != settings.gravity_with_potential();
    if settings.restitution == 1.0 && !is_driven {
        let meaning =
            "The relative change of energy since the start or the last edit. Without gravity it is only rounding";
        let drift = or_dash(change, |drift| if drift == 0.0 { "0".into() } else { format!("{drift:+.1e}") });
        return ("energy drift", drift, meaning);
    }
    let name = if change.is_some_and(|change| change > 0.0005) { "energy gain" } else { "energy lost" };
    let meaning = "As a share of the energy at the start or the last edit. Losses and drains take it away. Movers, hot walls, emitters and gravity along a periodic axis can add it";
    (name, or_dash(change, |change| format!("{:.1}%", 100.0 * change.abs())), meaning)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_elastic_world_drifts() {
        let elastic = Settings::new(1.0, 1.0);
        let shown = |change, settings| {
            let (name, value, _) = energy(Some(change), &settings, false);
            format!("{name} {value}")
        };
        assert_eq!(shown(-2e-16, elastic), "energy drift -2.0e-16");
        assert_eq!(shown(-0.375, Settings { restitution: 0.5, ..elastic }), "energy lost 37.5%");
        assert_eq!(shown(0.25, Settings { restitution: 0.5, ..elastic }), "energy gain 25.0%");
        let falling_forever = Settings { gravity: [9.0, 0.0].into(), periodic: [true; 2], ..elastic };
        assert_eq!(shown(1.5, falling_forever), "energy gain 150.0%");
    }
}

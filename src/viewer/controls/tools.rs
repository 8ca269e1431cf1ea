//! The panel's choice of tools.

use egui::{Button, Ui};

use super::widgets::{NumberField, row};
use crate::model::Settings;
use crate::viewer::notices::Notices;
use crate::viewer::tools::{ProbeShape, TOOLS, Tool, Toolbox};

pub fn show(ui: &mut Ui, toolbox: &mut Toolbox, world: &Settings, notices: &mut Notices) {
    for tools in TOOLS.chunks(5) {
        row(ui, tools.len() as u8, |ui, size| {
            for &(tool, key, name, hint) in tools {
                let choice = ui.add_sized(size, Button::new(name).selected(toolbox.tool == tool));
                if choice.on_hover_text(format!("{hint} ({})", key.name())).clicked() {
                    toolbox.tool = tool;
                }
            }
        });
    }
    let tool = toolbox.tool;
    ui.weak(TOOLS[tool as usize].3);
    // Every tool takes the same two rows, so that choosing one moves nothing below.
    ui.add_enabled_ui(matches!(tool, Tool::Probe | Tool::Attract | Tool::Repel | Tool::Pour | Tool::Erase), |ui| {
        let meaning = "The size of the ring on the screen (Shift and the wheel)";
        NumberField::new("ring size", meaning, Toolbox::SIZES).slider(ui, &mut toolbox.size, notices);
    });
    if tool == Tool::Probe {
        ui.horizontal(|ui| {
            for (shape, name) in ProbeShape::ALL {
                ui.radio_value(&mut toolbox.probe, shape, name)
                    .on_hover_text("The shape that is tested for overlap (Q)");
            }
        });
    } else {
        ui.add_enabled_ui(matches!(tool, Tool::Pour | Tool::Launch | Tool::Peg | Tool::Emitter), |ui| {
            let (side, meaning) = (world.width.min(world.height), "The radius of new balls and pegs, in world units");
            let field = NumberField::new("radius", meaning, side * 1e-9..=side / 2.0);
            field.spanning(side / 500.0..=side / 8.0).slider(ui, &mut toolbox.radius, notices);
        });
    }
}

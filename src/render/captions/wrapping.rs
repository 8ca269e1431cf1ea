//! The room that a long caption needs in a window.

use egui::Ui;

use super::{LEAST_WIDTH_FOR_ONE_ROW, MARGIN, RAMP_SIZE, caption_text};
use crate::render::{DebugView, Look};

/// How many lines `caption` may need in a [`strip`](super::strip) of this width.
pub fn lines_for(ui: &Ui, width: f32, caption: &str, look: &Look) -> u8 {
    let legends = match look.shows(DebugView::Grid) {
        _ if width < LEAST_WIDTH_FOR_ONE_ROW => 0.0,
        true => 2.0,
        false => 1.0,
    };
    let room = width - 2.0 * MARGIN.x - legends * (RAMP_SIZE.x + 2.0 * MARGIN.x);
    ui.painter().layout_job(caption_text(ui, caption, room)).rows.len().try_into().unwrap_or(u8::MAX)
}

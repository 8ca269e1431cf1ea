//! The text that goes with a picture: a strip under the world with a caption and the legends, and cards over it.

#[cfg(feature = "viewer")]
mod wrapping;

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Ui};

#[cfg(feature = "viewer")]
pub use self::wrapping::lines_for;
use super::legend::Legend;
use super::palette::{self, Rgba};
use super::{DebugView, DrawStats, Picture};
use crate::report::figures::{printable, rounded};

/// In a narrower strip, the legends go under the caption and not beside it.
const LEAST_WIDTH_FOR_ONE_ROW: f32 = 560.0;
const LINE_HEIGHT: f32 = 16.0;
const RAMP_SIZE: egui::Vec2 = egui::vec2(175.0, 23.0);
const MARGIN: egui::Vec2 = egui::vec2(10.0, 5.0);

/// The height of a [`strip`] whose caption may take this many lines.
pub fn strip_height(width: f32, lines: u8) -> f32 {
    let caption = LINE_HEIGHT * f32::from(lines);
    2.0 * MARGIN.y
        + if width < LEAST_WIDTH_FOR_ONE_ROW { caption + MARGIN.y + RAMP_SIZE.y } else { caption.max(RAMP_SIZE.y) }
}

fn caption_text(ui: &Ui, caption: &str, width: f32) -> LayoutJob {
    LayoutJob::simple(printable(caption), FontId::proportional(13.0), ui.visuals().text_color(), width)
}

/// Fills `area` with a caption, and with the legends that explain the colours.
pub fn strip(ui: &Ui, area: egui::Rect, caption: &str, picture: &Picture, drawn: &DrawStats) {
    let painter = ui.painter_at(area);
    painter.rect_filled(area, 0.0, ui.visuals().panel_fill);
    let (mut free, is_one_row) = (area.shrink2(MARGIN), area.width() >= LEAST_WIDTH_FOR_ONE_ROW);
    let (mut right, top) =
        (free.right(), if is_one_row { free.center().y - RAMP_SIZE.y / 2.0 } else { free.bottom() - RAMP_SIZE.y });
    // Two legends share a narrow strip.
    let shared = if drawn.notes.fullest_cell.is_some() { free.width() / 2.0 - MARGIN.x } else { f32::INFINITY };
    let size = egui::vec2(RAMP_SIZE.x.min(shared), RAMP_SIZE.y);
    let mut next_place = || {
        right -= size.x + 2.0 * MARGIN.x;
        egui::Rect::from_min_size(egui::pos2(right + 2.0 * MARGIN.x, top), size)
    };
    if let Some(legend) = picture.legend() {
        ramp(ui, next_place(), legend, |share| picture.look.shade(share));
    }
    if let Some((fullest, size)) = drawn.notes.fullest_cell.zip(picture.world_view.cell_size) {
        let title = format!("balls in a cell of {}", rounded(size));
        let meaning = "How many balls a cell of the grid holds. Fuller cells offer more pairs to scan";
        let legend = Legend { title: &title, ends: ["0".into(), fullest.to_string()], meaning };
        ramp(ui, next_place(), legend, palette::heat);
    }
    if is_one_row {
        free.set_right(right)
    } else {
        free.set_bottom(top - MARGIN.y)
    }

    let mut text = caption_text(ui, caption, free.width());
    text.wrap.max_rows = (free.height() / LINE_HEIGHT).round().max(1.0) as usize;
    let text = painter.layout_job(text);
    painter.galley(Align2::LEFT_CENTER.align_size_within_rect(text.size(), free).min, text, ui.visuals().text_color());
}

/// What had to be left out of a picture.
pub fn omissions(picture: &Picture, drawn: &DrawStats) -> impl Iterator<Item = String> + use<> {
    let lacks_grid = picture.look.shows(DebugView::Grid) && picture.world_view.cell_size.is_none();
    let omissions = [
        drawn.notes.needs_zoom.then(|| "zoom in to see the debug view".into()),
        lacks_grid.then(|| "no grid has been built".into()),
    ];
    omissions.into_iter().flatten()
}

/// A dark card in one corner of `area`, which the pointer passes through.
pub fn card(ui: &Ui, area: egui::Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let floating = egui::Area::new(egui::Id::unique(("card", corner))).interactable(false).fade_in(false);
    floating.pivot(corner).fixed_pos(corner.pos_in_rect(&area.shrink(10.0))).show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        egui::Frame::new().fill(Color32::from_black_alpha(225)).corner_radius(5).inner_margin(7).show(ui, contents);
    });
}

fn ramp(ui: &Ui, rect: egui::Rect, legend: Legend, shade: impl Fn(f64) -> Rgba) {
    const STOPS: u32 = 24;
    let Legend { title, ends: [low, high], meaning } = legend;
    ui.interact(rect, egui::Id::unique(("legend", meaning)), egui::Sense::hover()).on_hover_text(meaning);
    let mut mesh = egui::Mesh::default();
    for stop in 0..=STOPS {
        let share = f64::from(stop) / f64::from(STOPS);
        let ([red, green, blue, _], x) = (shade(share), rect.left() + rect.width() * share as f32);
        for y in [rect.top(), rect.top() + 8.0] {
            mesh.colored_vertex(egui::pos2(x, y), Color32::from_rgb(red, green, blue));
        }
    }
    (0..2 * STOPS).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    ui.painter().add(mesh);
    let (font, color) = (FontId::proportional(11.5), ui.visuals().text_color());
    for (corner, text) in [(Align2::LEFT_BOTTOM, &*low), (Align2::CENTER_BOTTOM, title), (Align2::RIGHT_BOTTOM, &high)]
    {
        ui.painter().text(corner.pos_in_rect(&rect), corner, text, font.clone(), color);
    }
}

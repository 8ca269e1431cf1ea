//! All that egui draws beside the world, and the input that it gathers.

mod figures;
pub mod input;
mod keys;
mod look;
mod measure;
mod panel;
mod plots;
pub mod scene;
pub mod status;
mod tools;
mod widgets;

use egui::Ui;

pub use self::panel::DeviceInfo;
use self::panel::PanelLayout;
use super::session::Session;
use crate::render::captions;

/// Handles this frame's input, and lays out everything that egui draws.
pub fn run_frame(ui: &mut Ui, session: &mut Session, device: &DeviceInfo) {
    session.display.camera.pixels_per_point = ui.pixels_per_point().into();
    let focus = input::begin_frame(ui, session);
    let (shows_panel, layout) = (session.flags.shows_panel, PanelLayout::of(ui.available_size(), device));
    if shows_panel {
        panel::show(ui, session, layout, device);
    }
    let (whole, frame) = (ui.available_rect_before_wrap(), &session.client.frame);
    let caption = frame.scene.presentation().caption.unwrap_or_else(|| frame.scene.name().into());
    let usual_lines = if whole.width() < 760.0 && layout != PanelLayout::Landscape { 3 } else { 2 };
    let caption_lines = captions::lines_for(ui, whole.width(), &caption, &session.display.look).max(usual_lines);
    let strip_height = if shows_panel { captions::strip_height(whole.width(), caption_lines) } else { 0.0 };
    let (area, strip) = whole.split_top_bottom_at_y(whole.bottom() - strip_height.min(whole.height() / 2.0));
    let selected = frame.selected.map(|stored| (stored.id, session.picture().position_of(&stored)));
    session.display.camera.update(&frame.world_view.settings.bounds(), area, selected);
    input::take_events(ui, area, focus, session);

    if shows_panel {
        captions::strip(ui, strip, &caption, &session.picture(), &session.display.drawn);
    } else {
        session.flags.shows_panel ^= panel::show_again_button(ui, area);
    }
    session.notices.expire().inspect(|&left| ui.request_repaint_after(left));
    status::cards(ui, area, !shows_panel || layout != PanelLayout::Desktop, session);
    keys::list(ui, &mut session.flags.shows_keys);
    session.request_work();
}

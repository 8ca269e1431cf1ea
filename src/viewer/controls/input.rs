//! Hands a frame's events to the tool, the camera and the keys.

use egui::{Event, Key, PointerButton, Ui};

use super::keys;
use crate::viewer::input_queue::is_file_shortcut;
use crate::viewer::session::Session;
use crate::viewer::tools::{ToolAction, Toolbox};

/// Zoom and size change by a factor of e for this many points of scrolling.
const SCROLL_POINTS: f64 = 300.0;

/// What the panel had hold of as the frame began. It may let go before the event that makes it do so is handled.
pub struct PanelFocus {
    /// Whether the keys belong to a field or a list. So does the key that closes one.
    is_typing: bool,
    /// While it has, a press on the world only closes that.
    has_open_list: bool,
}

/// It comes before the panel.
pub fn begin_frame(ui: &Ui, session: &mut Session) -> PanelFocus {
    // A press, or Enter or Tab in a field, begins what is undone as one.
    if ui.input(|input| input.pointer.any_pressed() || input.key_pressed(Key::Enter) || input.key_pressed(Key::Tab)) {
        session.toolbox.pointer.begin_gesture();
    }
    let has_open_list = egui::Popup::is_any_open(ui.ctx());
    let is_typing = ui.egui_wants_keyboard_input() || has_open_list;
    PanelFocus { is_typing: std::mem::replace(&mut session.flags.was_typing, is_typing) || is_typing, has_open_list }
}

/// `area` is the world's part of the window.
pub fn take_events(ui: &mut Ui, area: egui::Rect, mut focus: PanelFocus, session: &mut Session) {
    let now = ui.input(|input| input.time);
    // A slow frame may hold several drags with keys between them, so the events are taken in their order.
    for event in ui.input(|input| input.events.clone()) {
        let is_on_world = |position| {
            let is_bare =
                area.contains(position) && ui.ctx().layer_id_at(position).is_none_or(|layer| layer == ui.layer_id());
            let closes_list = is_bare && std::mem::take(&mut focus.has_open_list);
            if closes_list {
                egui::Popup::close_all(ui.ctx());
            }
            is_bare && !closes_list
        };
        session.use_toolbox(|toolbox, picker| toolbox.take_event(&event, picker, now, is_on_world));
        // Esc takes back a drag, on the world or on a slider.
        let gesture = session.toolbox.pointer.gesture();
        if matches!(event, Event::Key { key: Key::Escape, pressed: true, .. })
            && (session.toolbox.pointer.press.take().is_some() || is_dragging(ui.ctx()))
        {
            session.apply(ToolAction::Cancel(gesture));
        } else if !focus.is_typing || is_file_shortcut(&event) {
            keys::take_event(&event, session);
        }
        ui.request_repaint();
    }
    let response = ui.allocate_rect(area, egui::Sense::CLICK | egui::Sense::DRAG);
    steer_camera(ui, area, &response, session);
    let is_busy = session.client.backlog() > 1;
    session.use_toolbox(|toolbox, picker| toolbox.update(response.hover_pos(), picker, now, is_busy));
    if session.toolbox.pointer.press.is_some_and(|press| press.waits_until.is_some()) {
        ui.request_repaint();
    }
}

/// Two fingers, the wheel and the other buttons.
fn steer_camera(ui: &Ui, area: egui::Rect, response: &egui::Response, session: &mut Session) {
    let Session { display, toolbox, client, .. } = session;
    let world = client.frame.world_view.settings.bounds();
    if let Some(fingers) = ui.input(|input| input.multi_touch()).filter(|fingers| area.contains(fingers.start_pos)) {
        display.camera.pan(fingers.translation_delta);
        display.camera.zoom(fingers.center_pos, fingers.zoom_delta.into(), &world, &display.scale);
    } else if let Some(position) = response.hover_pos() {
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
        let factor = |points: f32| (f64::from(points) / SCROLL_POINTS).exp();
        // With shift held, egui turns the wheel sideways. A trackpad also scrolls sideways by itself, a little all the time.
        if ui.input(|input| input.modifiers.shift) && scroll.is_finite() {
            toolbox.size = (toolbox.size * factor(scroll.x)).clamp(*Toolbox::SIZES.start(), *Toolbox::SIZES.end());
        }
        display.camera.zoom(position, factor(scroll.y) * f64::from(pinch), &world, &display.scale);
    }
    if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
        display.camera.pan(response.drag_delta());
    }
}

/// Whether a button or a finger is down. To egui, one whose release was never reported stays down.
pub fn is_dragging(context: &egui::Context) -> bool {
    context.input(|input| input.pointer.any_down() && input.pointer.has_pointer() && input.focused)
}

//! The mouse and the fingers over the world: what steers the camera, and what is handed to the tool.

use egui::{Event, PointerButton, Pos2, Ui};

use crate::geometry::Vec2;
use crate::viewer::hand::{Hand, Press, Tool};
use crate::viewer::session::Session;
use crate::viewer::simulation::Request;

/// A press that strays further than this many points is a drag.
const CLICK_POINTS: f32 = 6.0;
/// The two fingers of a pinch land within about this many seconds of each other.
const SECOND_FINGER_SECONDS: f64 = 0.25;
/// Zoom and size change by a factor of e for this many points of scrolling.
const SCROLL_POINTS: f64 = 300.0;

impl Session {
    fn pixels(&self, points: egui::Vec2) -> Vec2 {
        Vec2::new(points.x.into(), points.y.into()) * self.pixels_per_point
    }

    fn point_under(&self, position: Pos2) -> Vec2 {
        self.view.camera.point_at(self.pixels(position.to_vec2()))
    }

    /// While the panel `has_open_list`, a press on the world only closes that.
    pub(super) fn obey_pointer(&mut self, ui: &Ui, area: egui::Rect, event: &Event, has_open_list: &mut bool) {
        self.hand.fingers.take_event(event);
        match *event {
            _ if self.hand.fingers.is_multi_touch() => self.cancel_press(),
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                self.gesture.0 += u64::from(area.contains(pos));
                let is_covered = ui.ctx().layer_id_at(pos).is_some_and(|layer| layer != ui.layer_id());
                let is_on_world = area.contains(pos) && !is_covered;
                if is_on_world && std::mem::take(has_open_list) {
                    return egui::Popup::close_all(ui.ctx());
                }
                self.hand.press = is_on_world.then(|| self.press_at(pos, ui.input(|input| input.time)));
            }
            Event::PointerMoved(position) => self.drag_to(position),
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. } => {
                self.drag_to(pos);
                if let Some(press) = self.hand.press {
                    self.release_tool(&press, self.point_under(pos));
                }
                self.hand.press = None;
            }
            Event::Touch { phase: egui::TouchPhase::Cancel, .. } => self.cancel_press(),
            Event::WindowFocused(false) => self.hand.press = None,
            _ => {}
        }
    }

    /// Esc takes back a drag, on the world or on a slider. Returns whether `event` did that.
    pub(super) fn cancel_drag(&mut self, ui: &Ui, event: &Event) -> bool {
        let cancels = matches!(event, Event::Key { key: egui::Key::Escape, pressed: true, .. })
            && (self.hand.press.is_some() || is_dragging(ui.ctx()));
        if cancels {
            let gesture = self.hand.press.take().map_or(self.gesture, |press| press.gesture);
            self.simulation.send(Request::Cancel(gesture));
        }
        cancels
    }

    /// Ends the press on the world, and takes back what its tool has done.
    fn cancel_press(&mut self) {
        if let Some(press) = self.hand.press.take() {
            self.simulation.send(Request::Cancel(press.gesture));
        }
    }

    /// What goes on from frame to frame: the wheel, two fingers, a pan, and a tool that is held.
    pub(super) fn track_pointer(&mut self, ui: &mut Ui, area: egui::Rect) {
        let response = ui.allocate_rect(area, egui::Sense::CLICK | egui::Sense::DRAG);
        if let Some(fingers) = ui.input(|input| input.multi_touch()).filter(|fingers| area.contains(fingers.start_pos))
        {
            self.view.pan(self.pixels(fingers.translation_delta));
            self.zoom(fingers.center_pos, fingers.zoom_delta.into());
        } else if let Some(position) = response.hover_pos() {
            self.use_wheel(ui, position);
        }
        if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
            self.view.pan(self.pixels(response.drag_delta()));
        }
        if let Some(press) = &mut self.hand.press {
            press.waits_until.take_if(|until| press.is_drag || *until <= ui.input(|input| input.time));
            if press.waits_until.is_some() {
                ui.request_repaint();
            }
        }
        let position = self.hand.press.map(|press| press.latest).or(response.hover_pos());
        let position = position.filter(|_| !self.hand.fingers.is_multi_touch());
        self.hold_tool(position.map(|position| self.point_under(position)));
    }

    fn press_at(&self, origin: Pos2, now: f64) -> Press {
        let anchor = self.point_under(origin);
        Press {
            anchor,
            origin,
            latest: origin,
            is_drag: false,
            grip: self.obstacle_at(anchor),
            gesture: self.gesture,
            waits_until: self.hand.fingers.are_down().then_some(now + SECOND_FINGER_SECONDS),
        }
    }

    fn drag_to(&mut self, position: Pos2) {
        let Some(press) = &mut self.hand.press else { return };
        let moved = position - if press.is_drag { press.latest } else { press.origin };
        press.is_drag |= moved.length() > CLICK_POINTS;
        press.latest = position;
        match self.hand.tool {
            _ if !press.is_drag => {}
            Tool::Inspect => self.view.pan(self.pixels(moved)),
            Tool::Delete => self.delete_along(self.point_under(position - moved), self.point_under(position)),
            _ => {}
        }
    }

    fn use_wheel(&mut self, ui: &Ui, position: Pos2) {
        let (scroll, pinch, shift) =
            ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta(), input.modifiers.shift));
        let factor = |points: f32| (f64::from(points) / SCROLL_POINTS).exp();
        // With shift held, egui turns the wheel sideways. A trackpad also scrolls sideways by itself, a little all the time.
        if shift && scroll.is_finite() {
            self.hand.size = (self.hand.size * factor(scroll.x)).clamp(*Hand::SIZES.start(), *Hand::SIZES.end());
        }
        self.zoom(position, factor(scroll.y) * f64::from(pinch));
    }

    fn zoom(&mut self, position: Pos2, factor: f64) {
        self.view.zoom(self.pixels(position.to_vec2()), factor, &self.frame.world_view.settings.bounds(), &self.scale);
    }
}

/// Whether a button or a finger is down. To egui, one whose release was never reported stays down.
pub fn is_dragging(context: &egui::Context) -> bool {
    context.input(|input| input.pointer.any_down() && input.pointer.has_pointer() && input.focused)
}

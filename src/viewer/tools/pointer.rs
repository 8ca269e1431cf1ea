//! The mouse or the fingers on the world. One finger uses the tool, and several move the camera.

use egui::{Event, Pos2, TouchId, TouchPhase};

use super::picker::{Picked, Picker};
use crate::geometry::Vec2;
use crate::viewer::simulation::Gesture;

/// A press that strays further than this many points is a drag.
const CLICK_POINTS: f32 = 6.0;
/// The two fingers of a pinch land within about this many seconds of each other.
const SECOND_FINGER_SECONDS: f64 = 0.25;

/// A press on the world that has not ended.
#[derive(Clone, Copy, Debug)]
pub struct Press {
    /// Where in the world it began, and what was there.
    pub anchor: Vec2,
    pub picked: Option<Picked>,
    /// Where on the screen it began and where it was last, in points.
    origin: Pos2,
    pub latest: Pos2,
    /// Whether it has strayed too far to be a click.
    pub is_drag: bool,
    pub gesture: Gesture,
    /// Until this time of egui's, a finger that lies still may be the first of two, so no brush acts yet.
    pub waits_until: Option<f64>,
}

impl Press {
    /// Returns where the drag has come from, once it is one.
    pub fn move_to(&mut self, position: Pos2) -> Option<Pos2> {
        let from = if self.is_drag { self.latest } else { self.origin };
        self.is_drag |= from.distance(position) > CLICK_POINTS;
        self.latest = position;
        self.is_drag.then_some(from)
    }
}

#[derive(Default)]
pub struct Pointer {
    pub press: Option<Press>,
    fingers: Vec<TouchId>,
    /// From when a second finger lands until the last one lifts.
    pub is_multi_touch: bool,
    latest_gesture: Gesture,
}

impl Pointer {
    /// What an edit that is made now is undone or cancelled as.
    pub fn gesture(&self) -> Gesture {
        self.press.map_or(self.latest_gesture, |press| press.gesture)
    }

    pub fn begin_gesture(&mut self) {
        self.latest_gesture.0 += 1;
    }

    pub(super) fn begin_press(&mut self, origin: Pos2, picker: &Picker, now: f64) {
        self.begin_gesture();
        let anchor = picker.point_under(origin);
        self.press = Some(Press {
            anchor,
            picked: picker.fixture_at(anchor),
            origin,
            latest: origin,
            is_drag: false,
            gesture: self.latest_gesture,
            waits_until: (!self.fingers.is_empty()).then_some(now + SECOND_FINGER_SECONDS),
        });
    }

    pub(super) fn count_fingers(&mut self, event: &Event) {
        match *event {
            Event::Touch { id, phase: TouchPhase::Start, .. } if !self.fingers.contains(&id) => self.fingers.push(id),
            Event::Touch { id, phase: TouchPhase::End | TouchPhase::Cancel, .. } => self.fingers.retain(|&f| f != id),
            // Their lifting may never be reported.
            Event::WindowFocused(false) => self.fingers.clear(),
            _ => {}
        }
        self.is_multi_touch = self.fingers.len() > 1 || (self.is_multi_touch && !self.fingers.is_empty());
    }
}

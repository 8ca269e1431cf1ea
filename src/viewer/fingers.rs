//! Tells one finger, which uses the tool, from several, which move the camera.

use egui::{Event, TouchId, TouchPhase};

#[derive(Default)]
pub(super) struct Fingers {
    down: Vec<TouchId>,
    is_multi_touch: bool,
}

impl Fingers {
    pub fn take_event(&mut self, event: &Event) {
        match *event {
            Event::Touch { id, phase: TouchPhase::Start, .. } if !self.down.contains(&id) => self.down.push(id),
            Event::Touch { id, phase: TouchPhase::End | TouchPhase::Cancel, .. } => {
                self.down.retain(|&down| down != id)
            }
            // Their lifting may never be reported.
            Event::WindowFocused(false) => self.down.clear(),
            _ => {}
        }
        self.is_multi_touch = self.down.len() > 1 || (self.is_multi_touch && self.are_down());
    }

    pub fn are_down(&self) -> bool {
        !self.down.is_empty()
    }

    /// From when a second finger lands until the last one lifts.
    pub fn is_multi_touch(&self) -> bool {
        self.is_multi_touch
    }
}

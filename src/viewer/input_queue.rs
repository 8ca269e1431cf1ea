//! Ends the typing of a number before the click or the key that follows it.
//!
//! egui takes a field's text only as a click elsewhere ends, by when the press has acted on the old value. So Enter is
//! put in for the user, and the rest waits for the next frame.

use egui::{Event, Key, Modifiers};

#[derive(Default)]
pub(super) struct InputQueue {
    waiting: Vec<Event>,
}

/// The one text field that holds no number. Enter there would open its file.
pub(super) fn path_field() -> egui::Id {
    egui::Id::unique("typed path")
}

/// Whether it is Ctrl+S or Ctrl+O, which work even while a field has the keyboard.
pub(super) fn is_file_shortcut(event: &Event) -> bool {
    matches!(event, Event::Key { key: Key::S | Key::O, pressed: true, modifiers, .. } if modifiers.command)
}

/// A key that goes down and comes up.
pub fn stroke(key: Key, modifiers: Modifiers) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
}

impl InputQueue {
    /// Turns the events that have come since the last frame into those for this one.
    pub fn admit(&mut self, context: &egui::Context, events: &mut Vec<Event>) {
        events.splice(..0, self.waiting.drain(..));
        let focused = context.memory(|memory| memory.focused());
        let focused = focused.filter(|&id| id != path_field() && context.text_edit_focused());
        let Some(field) = focused.and_then(|id| context.read_response(id)) else { return };
        let leaves = |event: &Event| match event {
            Event::PointerButton { pos, pressed: true, .. } => !field.rect.contains(*pos),
            _ => is_file_shortcut(event),
        };
        if let Some(first) = events.iter().position(leaves) {
            self.waiting = events.split_off(first);
            events.extend(stroke(Key::Enter, Modifiers::NONE));
            context.request_repaint();
        }
    }
}

//! The keys, and the list of them. Both come from one table, so they cannot drift apart.

use egui::{Key, Ui};

use crate::choice::Choice;
use crate::engine::Engine;
use crate::formats::StateFormat;
use crate::render::DebugView;
use crate::viewer::platform::IS_BROWSER;
use crate::viewer::session::Session;
use crate::viewer::simulation::Request;
use crate::viewer::tools::TOOLS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Chord {
    Alone(Key),
    /// With Ctrl, or on a Mac with Cmd.
    Command(Key),
}

use Chord::{Alone, Command};

type Binding = (Chord, &'static str, fn(&mut Session));

const BINDINGS: [Binding; 20] = [
    (Alone(Key::Space), "Pause or go on", |session| session.playback.toggle_pause(&mut session.client)),
    (Alone(Key::N), "Take one step", |session| session.playback.step_once()),
    (Alone(Key::R), "Restart", |session| session.client.send(Request::RESTART)),
    (Command(Key::Z), "Undo", |session| session.client.send(Request::Undo)),
    (Command(Key::Y), "Redo", |session| session.client.send(Request::Redo)),
    (Alone(Key::Comma), "Halve the speed", |session| session.playback.clock.scale_speed(0.5)),
    (Alone(Key::Period), "Double the speed", |session| session.playback.clock.scale_speed(2.0)),
    (Alone(Key::F), "Fit the world to the window", |session| session.display.camera.fit_at(1.0)),
    (Alone(Key::C), "Next colouring", |session| cycle(&mut session.display.look.color_by)),
    (Alone(Key::L), "Next palette", |session| cycle(&mut session.display.look.palette)),
    (Alone(Key::T), "Trails", |session| session.display.look.trails ^= true),
    (Alone(Key::E), "The exact or the naive engine", swap_engine),
    (Alone(Key::Q), "Next shape of the probe", |session| session.toolbox.next_probe()),
    (Command(Key::O), "Open a file", |session| session.files.pick()),
    (Command(Key::S), "Save a scene file", |session| session.save(StateFormat::Scene)),
    (Alone(Key::S), "Save a snapshot", |session| session.save(StateFormat::Snapshot)),
    (Alone(Key::P), "Save a picture", |session| session.flags.wants_screenshot = true),
    (Alone(Key::H), "Hide or show the panel", |session| session.flags.shows_panel ^= true),
    (Alone(Key::F1), "This list", |session| session.flags.shows_keys ^= true),
    (
        Alone(Key::Escape),
        if IS_BROWSER { "Cancel a drag, or close this" } else { "Cancel a drag, close this, or quit" },
        |session| {
            if !std::mem::take(&mut session.flags.shows_keys) && !IS_BROWSER {
                session.ask_to_quit();
            }
        },
    ),
];

/// Each with its key, its name and its meaning.
pub(super) const VIEWS: [(DebugView, Key, &str, &str); DebugView::ALL.len()] = [
    (DebugView::Grid, Key::G, "Grid heat map", "The cells of the broad phase, the brighter the more balls they hold"),
    (
        DebugView::Tiles,
        Key::B,
        "Tiles and halos",
        "The part of the world that each thread steps, and how far past it that looks",
    ),
    (DebugView::Paths, Key::W, "Swept paths", "The path of each ball through one step, with its bounces"),
    (DebugView::Contacts, Key::K, "Contacts", "Where the collisions of one step happened, and which way they pushed"),
    (DebugView::Clearance, Key::O, "Grown obstacles", "Where the centre of the selected ball cannot go"),
];

const MOUSE: [(&str, &str); 3] =
    [("Wheel, pinch", "Zoom"), ("Right drag, two fingers", "Pan"), ("Shift + wheel", "Resize the ring")];

fn cycle<T: Choice>(value: &mut T) {
    let all = T::ALL;
    *value = all[all.iter().position(|other| other == value).map_or(0, |place| (place + 1) % all.len())];
}

fn swap_engine(Session { client, .. }: &mut Session) {
    client.options.engine = if client.options.engine == Engine::Naive { Engine::Exact } else { Engine::Naive };
    client.send(Request::Configure(client.options));
}

pub fn take_event(event: &egui::Event, session: &mut Session) {
    let Some(chord) = pressed_chord(event) else { return };
    for (_, _, action) in BINDINGS.iter().filter(|binding| binding.0 == chord) {
        action(session);
    }
    for (view, ..) in VIEWS.iter().filter(|view| Alone(view.1) == chord) {
        session.display.look.views[*view as usize] ^= true;
    }
    session.toolbox.tool = TOOLS.iter().find(|tool| Alone(tool.1) == chord).map_or(session.toolbox.tool, |tool| tool.0);
}

pub fn list(ui: &Ui, is_open: &mut bool) {
    if !*is_open {
        return;
    }
    let keys = BINDINGS.iter().map(|&(chord, text, _)| match chord {
        Alone(key) => (key.name().into(), text),
        Command(key) => (format!("Ctrl+{}", key.name()), text),
    });
    let tools = TOOLS.iter().map(|&(_, key, name, _)| (key.name(), name));
    let others = tools.chain(VIEWS.iter().map(|&(_, key, name, _)| (key.name(), name))).chain(MOUSE);
    let columns: [Vec<(String, _)>; 2] = [keys.collect(), others.map(|(key, text)| (key.into(), text)).collect()];
    let window =
        egui::Window::new("Keys").collapsible(false).resizable(false).anchor(egui::Align2::CENTER_CENTER, [0.0; 2]);
    window.open(is_open).show(ui.ctx(), |ui| {
        ui.horizontal_top(|ui| {
            for (index, column) in columns.into_iter().enumerate() {
                egui::Grid::new(index).show(ui, |ui| {
                    for (key, text) in column {
                        ui.strong(key);
                        ui.label(text);
                        ui.end_row();
                    }
                });
                ui.add_space(12.0);
            }
        });
    });
}

/// Only stepping and undoing repeat while a key is held.
fn pressed_chord(event: &egui::Event) -> Option<Chord> {
    let &egui::Event::Key { key, physical_key, pressed: true, repeat, modifiers } = event else { return None };
    // Some layouts, such as AZERTY, have punctuation on the row of digits. Letters go by what is printed on them.
    let key = physical_key.filter(|physical| (Key::Num0..=Key::Num9).contains(physical)).unwrap_or(key);
    let chord = match key {
        _ if modifiers.alt => return None,
        Key::Z if modifiers.command && modifiers.shift => Command(Key::Y),
        _ if modifiers.command => Command(key),
        _ => Alone(key),
    };
    (!repeat || matches!(chord, Alone(Key::N) | Command(Key::Z | Key::Y))).then_some(chord)
}

#[cfg(test)]
mod tests {
    use egui::Modifiers;

    use super::*;

    #[test]
    fn on_azerty_digits_go_by_their_place_and_letters_by_their_name() {
        let chord = |key, physical_key, modifiers| {
            pressed_chord(&egui::Event::Key { key, physical_key, pressed: true, repeat: false, modifiers })
        };
        assert_eq!(chord(Key::Quote, Some(Key::Num4), Modifiers::NONE), Some(Alone(Key::Num4)));
        assert_eq!(chord(Key::Minus, Some(Key::Num6), Modifiers::NONE), Some(Alone(Key::Num6)));
        assert_eq!(chord(Key::Z, Some(Key::W), Modifiers::COMMAND), Some(Command(Key::Z)));
        assert_eq!(chord(Key::Z, Some(Key::W), Modifiers::COMMAND | Modifiers::SHIFT), Some(Command(Key::Y)));
    }
}

//! The keys, and the list of them. Both come from one table, so they cannot drift apart.

use egui::{Key, Ui};

use super::hand::Tool;
use super::session::Session;
use crate::render::{ColorBy, DebugView};

type Binding = (Key, &'static str, fn(&mut Session));

const BINDINGS: [Binding; 15] = [
    (Key::Space, "Pause or go on", Session::toggle_pause),
    (Key::N, "Take one step", Session::step_once),
    (Key::R, "Restart", |session| session.load(session.scene.clone(), true)),
    (Key::Comma, "Halve the speed", |session| session.clock.speed = (session.clock.speed / 2.0).max(*SPEEDS.start())),
    (Key::Period, "Double the speed", |session| session.clock.speed = (session.clock.speed * 2.0).min(*SPEEDS.end())),
    (Key::F, "Fit the world to the window", |session| session.view.fit()),
    (Key::C, "Next colouring", |session| {
        session.look.color_by = ColorBy::ALL[(session.look.color_by as usize + 1) % ColorBy::ALL.len()]
    }),
    (Key::T, "Trails", |session| session.look.trails ^= true),
    (Key::E, "Switch between the exact and the naive engine", Session::swap_engine),
    (Key::Q, "Next shape of the probe", |session| session.hand.next_probe()),
    (Key::S, "Save the state as a snapshot", Session::save),
    (Key::P, "Save a screenshot", |session| session.wants_screenshot = true),
    (Key::H, "Hide or show the panel", |session| session.shows_panel ^= true),
    (Key::F1, "This list", |session| session.shows_keys ^= true),
    (Key::Escape, "Quit", |session| session.wants_to_quit = true),
];

/// The range of slow and fast motion.
pub(super) const SPEEDS: std::ops::RangeInclusive<f64> = 1.0 / 1024.0..=4.0;

pub(super) const VIEWS: [(DebugView, Key, &str); DebugView::ALL.len()] = [
    (DebugView::Grid, Key::G, "Grid heat map"),
    (DebugView::Tiles, Key::B, "Tiles and halos"),
    (DebugView::Paths, Key::W, "Swept paths"),
    (DebugView::Contacts, Key::K, "Contacts"),
    (DebugView::Clearance, Key::O, "Grown obstacles"),
];

const MOUSE: [(&str, &str); 4] = [
    ("Wheel", "Zoom at the cursor"),
    ("Right drag", "Pan"),
    ("Shift + wheel", "Resize the probe or brush"),
    ("Drop a file", "Open a scene or a snapshot"),
];

impl Session {
    pub(super) fn obey_keys(&mut self, ui: &Ui) {
        // While a number is being typed into the panel, the keys belong to it.
        if ui.egui_wants_keyboard_input() || std::mem::take(&mut self.hand.was_typing) {
            self.hand.was_typing = ui.egui_wants_keyboard_input();
            return;
        }
        for key in ui.input(|input| input.events.iter().filter_map(pressed_key).collect::<Vec<_>>()) {
            for (_, _, action) in BINDINGS.iter().filter(|binding| binding.0 == key) {
                action(self);
            }
            for (view, ..) in VIEWS.iter().filter(|view| view.1 == key) {
                self.look.views[*view as usize] ^= true;
            }
            self.hand.tool = Tool::ALL.into_iter().find(|tool| tool.key() == key).unwrap_or(self.hand.tool);
        }
    }

    pub(super) fn key_list(&mut self, ui: &Ui) {
        let keys = BINDINGS.iter().map(|&(key, text, _)| (key.name(), text));
        let views = VIEWS.iter().map(|&(_, key, text)| (key.name(), text));
        let tools = Tool::ALL.into_iter().map(|tool| (tool.key().name(), tool.name()));
        let columns: [Vec<_>; 2] = [keys.collect(), tools.chain(views).chain(MOUSE).collect()];
        let window =
            egui::Window::new("Keys").collapsible(false).resizable(false).anchor(egui::Align2::CENTER_CENTER, [0.0; 2]);
        window.open(&mut self.shows_keys).show(ui.ctx(), |ui| {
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
}

/// A key that was pressed on its own. Only stepping repeats while a key is held.
fn pressed_key(event: &egui::Event) -> Option<Key> {
    match *event {
        egui::Event::Key { key, pressed: true, repeat, modifiers, .. } if !(modifiers.command || modifiers.alt) => {
            (!repeat || key == Key::N).then_some(key)
        }
        _ => None,
    }
}

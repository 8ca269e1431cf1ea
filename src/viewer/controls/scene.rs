//! The panel's controls for the scene, its files and its physics.

use std::path::Path;
use std::sync::Arc;

use egui::Ui;

use super::fields::NumberField;
use super::panel::{button, row};
use crate::model::limits;
use crate::report::figures::printable;
use crate::scene::BUILT_IN;
use crate::viewer::clock::time_unit;
use crate::viewer::launch::listed_scene;
use crate::viewer::platform::{self, MOST_BALLS};
use crate::viewer::session::{Session, ViewerMessage};
use crate::viewer::simulation::Request;
use crate::viewer::user_file::UserFile;

/// A field is an `f64`, which holds whole numbers up to here.
const MOST_SEED: f64 = 9e15;

const OPEN_MEANING: &str = "Open a scene file, a snapshot or a table of balls. Dropping one works too (Ctrl+O)";

/// Has the page lay its own Open button over the one that the last frame drew, unless something covers that.
#[cfg(target_family = "wasm")]
pub fn place_open_button(context: &egui::Context) {
    let place = context.data_mut(|data| {
        let place = data.get_temp::<egui::Rect>(egui::Id::unique(OPEN_MEANING));
        data.remove::<egui::Rect>(egui::Id::unique(OPEN_MEANING));
        place
    });
    let is_bare = |place: &egui::Rect| {
        let layer = context.layer_id_at(place.center());
        !egui::Popup::is_any_open(context) && layer.is_none_or(|layer| layer.order == egui::Order::Background)
    };
    let place = place.filter(|place| place.is_positive() && is_bare(place));
    let sides = place.map(|place| [place.left(), place.top(), place.width(), place.height()]);
    platform::page::place_open_button(sides.as_ref().map_or(&[], |sides| sides), OPEN_MEANING);
}

impl Session {
    pub(super) fn scene_controls(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            self.scene_list(ui);
            if let Err(cause) = self.generator_fields(ui) {
                self.complain(cause);
            }
        });
        row(ui, 4, |ui, size| self.file_buttons(ui, size));
        ui.horizontal(|ui| {
            let meaning = "Push overlapping balls apart when a file is opened, as a frame from a game needs";
            if ui.checkbox(&mut self.files.separates, "separate").on_hover_text(meaning).changed()
                && self.files.separates
            {
                self.retry_refused_file();
            }
            self.path_or_link(ui);
        });
        self.physics_controls(ui);
    }

    fn scene_list(&mut self, ui: &mut Ui) {
        let (current, files) = (Arc::clone(&self.frame.scene), self.files.listed.clone());
        let short_name = |path: &Path| printable(&path.file_name().unwrap_or_default().to_string_lossy());
        let list = egui::ComboBox::from_id_salt("scene").width(100.0).height(440.0).truncate();
        let list = list.selected_text(short_name(current.name().as_ref()));
        let contents = |ui: &mut Ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().item_spacing.y = 0.0;
            for file in files {
                let choice = ui.selectable_label(Path::new(current.name()) == file.path, short_name(&file.path));
                if choice.on_hover_text(printable(&file.path.to_string_lossy())).clicked() {
                    self.open(file);
                }
            }
            let (blank, others): (Vec<_>, Vec<_>) = BUILT_IN.iter().partition(|entry| entry.name == "empty");
            for entry in blank.into_iter().chain(others) {
                let choice =
                    ui.selectable_label(entry.name == current.name(), entry.name).on_hover_text(entry.summary());
                if let Some(scene) = choice.clicked().then(|| listed_scene(entry.name).ok()).flatten() {
                    self.simulation.send(Request::Load(scene.into()));
                }
            }
        };
        let shown = ui.allocate_ui(egui::vec2(100.0, ui.available_height()), |ui| list.show_ui(ui, contents));
        shown.inner.response.on_hover_text("Your files and the built-in scenes. Choose \"empty\" to build a machine");
    }

    fn generator_fields(&mut self, ui: &mut Ui) -> Result<(), String> {
        let Some(balls) = self.frame.scene.generated_balls() else { return Ok(()) };
        let (meaning, span) = ("How many balls the scene generates. A change restarts it", 1.0..=MOST_BALLS as f64);
        ui.label("balls").on_hover_text(meaning);
        let field = NumberField { name: "number of balls", meaning, limits: span.clone(), span };
        let balls = field.settled_count(ui, balls as u64, (balls as f64 / 100.0).max(1.0));
        let meaning = "Each seed gives another start, and the same one on every machine";
        ui.label("seed").on_hover_text(meaning);
        let field = NumberField { name: "seed", meaning, span: 0.0..=MOST_SEED, limits: 0.0..=MOST_SEED };
        let (seed, balls) =
            (field.settled_count(ui, self.frame.scene.seed(), 0.1)?, balls?.map(|balls| balls as usize));
        if balls.is_some() || seed.is_some() {
            self.simulation.send(Request::Restart { balls, seed });
        }
        Ok(())
    }

    pub(super) fn pick_file(&mut self) {
        let sender = Arc::clone(&self.sender);
        platform::pick_file(move |picked| {
            sender(picked.map(UserFile::at).map_or_else(ViewerMessage::Complain, ViewerMessage::Open))
        });
    }

    fn file_buttons(&mut self, ui: &mut Ui, size: egui::Vec2) {
        let open = ui.add_sized(size, egui::Button::new("Open")).on_hover_text(OPEN_MEANING);
        if open.clicked() {
            self.pick_file();
        }
        #[cfg(target_family = "wasm")]
        ui.data_mut(|data| data.insert_temp(egui::Id::unique(OPEN_MEANING), open.interact_rect));
        if button(ui, size, "Save scene", "Save the world as a scene file, which can be edited as text (Ctrl+S)") {
            self.save_scene();
        }
        if button(ui, size, "Snapshot", "Save the world in a file from which it goes on bit for bit (S)") {
            self.save_snapshot();
        }
        self.wants_screenshot |= button(ui, size, "Picture", "Save what is in view as a PNG, without any text (P)");
    }

    #[cfg(target_family = "wasm")]
    fn path_or_link(&mut self, ui: &mut Ui) {
        let meaning = "Copy the page's address. It holds the scene and its settings, but not your drawing";
        let link = ui.add_enabled(self.frame.file.is_none(), egui::Button::new("Copy link"));
        if link.on_hover_text(meaning).on_disabled_hover_text("A link cannot hold a file: share the file").clicked() {
            let Self { frame, look, clock, .. } = self;
            platform::page::copy_link(&crate::viewer::link::Link::query_of(frame, look, clock.speed));
        }
    }

    #[cfg(not(target_family = "wasm"))]
    fn path_or_link(&mut self, ui: &mut Ui) {
        let id = crate::viewer::input_queue::path_field();
        let mut path: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let field = egui::TextEdit::singleline(&mut path)
            .id(id)
            .hint_text("or type a file's path")
            .desired_width(f32::INFINITY);
        let field = ui.add(field).on_hover_text("Press Enter to open it. A path may start from the current folder");
        if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) && !path.trim().is_empty() {
            self.open(UserFile::at(path.trim()));
        }
        ui.data_mut(|data| data.insert_temp(id, path));
    }

    fn physics_controls(&mut self, ui: &mut Ui) {
        let (mut physics, own) = (self.physics, self.frame.scene_settings);
        // The sliders suit the scene's own units.
        let unit = time_unit(own.dt);
        let usual = if unit == 1.0 { own.height.max(200.0).round() } else { own.height / (unit * unit) };
        let strongest = usual.max(2.0 * own.gravity.max_abs()).min(limits::GRAVITY);
        let gravity = NumberField {
            name: "gravity",
            meaning: "The downward acceleration, in world units a second squared",
            span: -strongest..=strongest,
            limits: -limits::GRAVITY..=limits::GRAVITY,
        };
        let restitution = NumberField {
            name: "restitution",
            meaning: "The share of their closing speed that two things keep when they collide. At 1 no energy is lost",
            span: 0.0..=1.0,
            limits: 0.0..=1.0,
        };
        let dt = NumberField {
            name: "time step",
            meaning: "The seconds in one step. Collisions are exact at any length, but gravity needs a short one",
            span: if (0.001..=0.2).contains(&own.dt) { 0.001..=0.2 } else { own.dt / 16.0..=own.dt * 12.0 },
            limits: limits::DT,
        };
        physics.gravity.y = self.slide(ui, &gravity, physics.gravity.y).unwrap_or(physics.gravity.y);
        if own.gravity.x != 0.0 || physics.gravity.x != 0.0 {
            let sideways = NumberField { name: "side gravity", meaning: "The acceleration to the right", ..gravity };
            physics.gravity.x = self.slide(ui, &sideways, physics.gravity.x).unwrap_or(physics.gravity.x);
        }
        physics.restitution = self.slide(ui, &restitution, physics.restitution).unwrap_or(physics.restitution);
        physics.dt = self.slide(ui, &dt, physics.dt).unwrap_or(physics.dt);
        ui.checkbox(&mut physics.settle, "settle")
            .on_hover_text("Balls under gravity come to rest and sleep, and then cost no time");
        self.physics = physics;
    }
}

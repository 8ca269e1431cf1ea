//! The panel's controls for the scene, its files and its physics.

#[cfg_attr(target_family = "wasm", path = "copy_link.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "typed_path.rs")]
mod location;

use std::path::Path;

use egui::Ui;

use super::widgets::{NumberField, button, row};
use crate::formats::StateFormat;
use crate::model::{Settings, limits};
use crate::render::pace::time_unit;
use crate::report::figures::printable;
use crate::scene::BUILT_IN;
use crate::viewer::files::FileList;
use crate::viewer::launch::listed_scene;
use crate::viewer::notices::Notices;
use crate::viewer::platform::MOST_BALLS;
use crate::viewer::session::Session;
use crate::viewer::simulation::{Request, SimulationClient};

/// A field is an `f64`, which holds whole numbers up to here.
const MOST_SEED: f64 = 9e15;
/// In points. It holds every built-in scene and a few files.
const LIST_HEIGHT: f32 = 540.0;

/// The Open button's tooltip, and the id under which egui keeps its place for a page.
pub const OPEN_MEANING: &str = "Open a scene file, a snapshot or a table of balls. Dropping one works too (Ctrl+O)";

pub fn show(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        scene_list(ui, &mut session.files, &mut session.client);
        generator_fields(ui, &mut session.client, &mut session.notices);
    });
    row(ui, 4, |ui, size| file_buttons(ui, size, session));
    ui.horizontal(|ui| {
        let Session { files, client, .. } = session;
        let meaning = "Push overlapping balls apart when a file is opened, as a frame from a game needs";
        let is_ticked =
            ui.checkbox(&mut files.separates, "separate").on_hover_text(meaning).changed() && files.separates;
        if let Some(refused) = files.unopened.take_if(|_| is_ticked) {
            files.open(refused, client);
        }
        location::show(ui, session);
    });
    physics(ui, &mut session.client.physics, &session.client.frame.scene_settings, &mut session.notices);
}

fn scene_list(ui: &mut Ui, files: &mut FileList, client: &mut SimulationClient) {
    let current = client.frame.scene.name().to_owned();
    let short_name = |path: &Path| printable(&path.file_name().unwrap_or_default().to_string_lossy());
    // A popup grows no taller than this, whatever its list asks for.
    ui.ctx().all_styles_mut(|style| style.spacing.default_area_size.y = LIST_HEIGHT);
    let list = egui::ComboBox::from_id_salt("scene").width(100.0).height(LIST_HEIGHT).truncate();
    let list = list.selected_text(short_name(current.as_ref()));
    let contents = |ui: &mut Ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 0.0;
        for file in files.listed.clone() {
            let choice = ui.selectable_label(Path::new(&current) == file.path, short_name(&file.path));
            if choice.on_hover_text(printable(&file.path.to_string_lossy())).clicked() {
                files.open(file, client);
            }
        }
        let (blank, others): (Vec<_>, Vec<_>) = BUILT_IN.iter().partition(|entry| entry.name == "empty");
        for entry in blank.into_iter().chain(others) {
            let choice = ui.selectable_label(entry.name == current, entry.name).on_hover_text(entry.summary());
            if let Some(scene) = choice.clicked().then(|| listed_scene(entry.name).ok()).flatten() {
                client.send(Request::Load(scene.into()));
            }
        }
    };
    let shown = ui.allocate_ui(egui::vec2(100.0, ui.available_height()), |ui| list.show_ui(ui, contents));
    shown.inner.response.on_hover_text("Your files and the built-in scenes. Choose \"empty\" to build a machine");
}

fn generator_fields(ui: &mut Ui, client: &mut SimulationClient, notices: &mut Notices) {
    let Some(balls) = client.frame.scene.generated_balls() else { return };
    let meaning = "How many balls the scene generates. A change restarts it";
    ui.label("balls").on_hover_text(meaning);
    let field = NumberField::new("number of balls", meaning, 1.0..=MOST_BALLS as f64);
    let balls = field.count(ui, balls as u64, (balls as f64 / 100.0).max(1.0), notices).map(|balls| balls as usize);
    let meaning = "Each seed gives another start, and the same one on every machine";
    ui.label("seed").on_hover_text(meaning);
    let seed = NumberField::new("seed", meaning, 0.0..=MOST_SEED).count(ui, client.frame.scene.seed(), 0.1, notices);
    if balls.is_some() || seed.is_some() {
        client.send(Request::Restart { balls, seed });
    }
}

fn file_buttons(ui: &mut Ui, size: egui::Vec2, session: &mut Session) {
    let open = ui.add_sized(size, egui::Button::new("Open")).on_hover_text(OPEN_MEANING);
    ui.data_mut(|data| data.insert_temp(egui::Id::unique(OPEN_MEANING), open.interact_rect));
    if open.clicked() {
        session.files.pick();
    }
    if button(ui, size, "Save scene", "Save the world as a scene file, which can be edited as text (Ctrl+S)") {
        session.save(StateFormat::Scene);
    }
    if button(ui, size, "Snapshot", "Save the world in a file from which it goes on bit for bit (S)") {
        session.save(StateFormat::Snapshot);
    }
    session.flags.wants_screenshot |=
        button(ui, size, "Picture", "Save what is in view as a PNG, without any text (P)");
}

/// The sliders suit the units of the scene's `own` settings.
fn physics(ui: &mut Ui, physics: &mut Settings, own: &Settings, notices: &mut Notices) {
    let unit = time_unit(own.dt);
    let usual = if unit == 1.0 { own.height.max(200.0).round() } else { own.height / (unit * unit) };
    let strongest = usual.max(2.0 * own.gravity.max_abs()).min(limits::GRAVITY);
    let gravity = |name, meaning| {
        NumberField::new(name, meaning, -limits::GRAVITY..=limits::GRAVITY).spanning(-strongest..=strongest)
    };
    let meaning = "The downward acceleration, in world units a second squared";
    gravity("gravity", meaning).slider(ui, &mut physics.gravity.y, notices);
    if own.gravity.x != 0.0 || physics.gravity.x != 0.0 {
        gravity("side gravity", "The acceleration to the right").slider(ui, &mut physics.gravity.x, notices);
    }
    let meaning = "The share of their closing speed that two things keep when they collide. At 1 no energy is lost";
    NumberField::new("restitution", meaning, 0.0..=1.0).slider(ui, &mut physics.restitution, notices);
    let meaning = "The seconds in one step. It says how often you see the world, and not what happens there";
    let span = if (0.001..=0.2).contains(&own.dt) { 0.001..=0.2 } else { own.dt / 16.0..=own.dt * 12.0 };
    NumberField::new("time step", meaning, limits::DT).spanning(span).slider(ui, &mut physics.dt, notices);
    ui.checkbox(&mut physics.settle, "settle").on_hover_text(
        "Balls that have come to rest fall asleep, and then cost no time. It needs gravity, and a restitution below 1",
    );
}

//! The panel's lists, fields and figures.

use egui::Key;

use super::rig::Rig;
use crate::render::Look;
use crate::scene::Scene;

#[test]
fn a_scene_is_chosen_from_the_list_and_stepped_with_a_key() {
    let mut rig = Rig::built_in("bounce");
    rig.choose("cradle").press(Key::N);
    assert!(rig.session.title().contains("cradle | 7 balls | 0 rects | step 1 | paused") && rig.shows("Two in"));
}

#[test]
fn a_scene_opens_with_its_own_look_and_a_restart_keeps_the_users() {
    let mut rig = Rig::built_in("cradle");
    let chosen = rig.press(Key::C).press(Key::L).press(Key::T).press(Key::G).session.look;
    assert_eq!(rig.press(Key::R).session.look, chosen);
    assert_eq!(rig.choose("bounce").session.look, Look::of(&Scene::built_in("bounce").unwrap().presentation()));
}

#[test]
fn swarm_in_the_list_is_the_first_screen() {
    assert!(Rig::built_in("cradle").choose("swarm").session.title().contains("swarm | 1,200 balls"));
}

#[test]
fn the_engines_own_figures_are_under_measure() {
    let mut rig = Rig::built_in("cradle");
    let shown = |rig: &Rig| ["energy drift", "candidates", "guarded"].map(|name| rig.shows(name));
    assert_eq!(shown(&rig), [true, false, false]);
    assert_eq!(shown(rig.click_on("Measure")), [false, true, true]);
}

//! The panel's lists, fields and figures.

use egui::{Event, Key, Modifiers, Pos2};

use super::rig::{Rig, button, stroke};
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

#[test]
fn a_typed_number_is_an_edit_of_its_own_before_the_click_that_follows_it() {
    for is_quick in [false, true] {
        let mut rig = Rig::built_in("empty");
        let field = Pos2::new(165.0, rig.place_of("gravity").y);
        let (typing, at) = (Event::Text("7".into()), rig.press(Key::Num0).click(field).on_screen([80.0, 50.0]));
        if is_quick {
            rig.frame([typing, Event::PointerMoved(at), button(at, true), button(at, false)]).idle(2);
        } else {
            rig.frame([typing]).click(at);
        }
        for expected in [(7.0, 1), (7.0, 0), (100.0, 0)] {
            let sight = &rig.session.frame.sight;
            assert_eq!((sight.settings.gravity.y, sight.obstacles.all().len()), expected, "{is_quick}");
            rig.frame(stroke(Key::Z, Modifiers::COMMAND)).idle(1);
        }
    }
}

#[test]
fn a_click_away_from_a_half_typed_path_opens_nothing() {
    let mut rig = Rig::built_in("empty");
    rig.click_on("or type a file's path").frame([Event::Text("half".into())]).click_on("Fit");
    assert!(rig.shows("half") && rig.session.notice.is_none());
}

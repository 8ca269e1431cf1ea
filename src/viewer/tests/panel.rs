//! The panel's lists, fields and figures.

use egui::{Event, Key, Modifiers, Pos2};

use super::rig::{Rig, button, stroke};
use crate::render::Look;
use crate::scene::Scene;
use crate::viewer::simulation::Order;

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
            let world_view = &rig.session.frame.world_view;
            assert_eq!((world_view.settings.gravity.y, world_view.obstacles.all().len()), expected, "{is_quick}");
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

#[test]
fn a_click_on_the_curve_of_cell_sizes_takes_a_size_that_was_timed_as_it_is_named() {
    let mut rig = Rig::of(Scene::built_in("gas").unwrap().with_balls(100));
    rig.click_on("Measure").click_on("Time the cell sizes");
    while rig.session.is_study_due() {
        rig.session.simulation.send(Order::GoOnStudying);
        rig.idle(1);
    }
    let (curve, top) = (rig.idle(2).session.frame.cell_curve.clone().unwrap(), rig.place_of("Time the cell sizes").y);
    let mut sizes = Vec::new();
    for x in (20..300).step_by(8) {
        sizes.extend(rig.click(Pos2::new(x as f32, top + 60.0)).session.frame.options.cell_size);
    }
    sizes.dedup();
    assert_eq!(sizes, curve.points.iter().map(|point| point.size).collect::<Vec<_>>());
    assert!(sizes.iter().all(|&size| crate::report::figures::rounded(size).parse() == Ok(size)), "{sizes:?}");
}

#[test]
fn the_count_of_tunnelled_balls_names_its_engine() {
    let mut rig = Rig::built_in("bullets");
    let leaked = rig.press(Key::E).press(Key::N).press(Key::N).session.frame.tunnelled.clone().unwrap().len();
    let title = rig.press(Key::E).press(Key::N).session.title();
    let counts = format!(
        "| 0 balls passed through a rect under the exact engine | {leaked} balls passed through a rect under the naive"
    );
    assert!(leaked > 1 && title.contains(&counts), "{title}");
}

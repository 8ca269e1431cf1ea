//! The panel's lists, fields and figures.

use egui::{Event, Key, Modifiers, Pos2};

use super::harness::{TestViewer, button};
use crate::render::Look;
use crate::scene::Scene;
use crate::viewer::input_queue::stroke;
use crate::viewer::simulation::Request;

#[test]
fn a_scene_is_chosen_from_the_list_and_stepped_with_a_key() {
    let mut viewer = TestViewer::built_in("bounce");
    viewer.choose("cradle").press(Key::N);
    assert!(viewer.title().contains("cradle | 7 balls | 0 rects | step 1 | paused") && viewer.shows("Two in"));
}

#[test]
fn a_scene_opens_with_its_own_look_and_a_restart_keeps_the_users() {
    let mut viewer = TestViewer::built_in("cradle");
    let chosen = viewer.press(Key::C).press(Key::L).press(Key::T).press(Key::G).session.display.look;
    assert_eq!(viewer.press(Key::R).session.display.look, chosen);
    let own_look = Look::of(&Scene::built_in("bounce").unwrap().presentation());
    assert_eq!(viewer.choose("bounce").session.display.look, own_look);
}

#[test]
fn swarm_in_the_list_is_the_first_screen() {
    assert!(TestViewer::built_in("cradle").choose("swarm").title().contains("swarm | 1,200 balls"));
}

#[test]
fn the_engines_own_figures_are_under_measure() {
    let mut viewer = TestViewer::built_in("cradle");
    let shown = |viewer: &TestViewer| ["energy drift", "candidates", "guarded"].map(|name| viewer.shows(name));
    assert_eq!(shown(&viewer), [true, false, false]);
    assert_eq!(shown(viewer.click_on("Measure")), [false, true, true]);
}

#[test]
fn a_typed_number_is_an_edit_of_its_own_before_the_click_that_follows_it() {
    for is_quick in [false, true] {
        let mut viewer = TestViewer::built_in("empty");
        let field = Pos2::new(165.0, viewer.place_of("gravity").y);
        let (typing, at) = (Event::Text("7".into()), viewer.press(Key::Num0).click(field).on_screen([80.0, 50.0]));
        if is_quick {
            viewer.frame([typing, Event::PointerMoved(at), button(at, true), button(at, false)]).idle(2);
        } else {
            viewer.frame([typing]).click(at);
        }
        for expected in [(7.0, 1), (7.0, 0), (100.0, 0)] {
            let world_view = &viewer.world().world_view;
            assert_eq!((world_view.settings.gravity.y, world_view.obstacles.all().len()), expected, "{is_quick}");
            viewer.frame(stroke(Key::Z, Modifiers::COMMAND)).idle(1);
        }
    }
}

#[test]
fn a_click_away_from_a_half_typed_path_opens_nothing() {
    let mut viewer = TestViewer::built_in("empty");
    viewer.click_on("or type a file's path").frame([Event::Text("half".into())]).click_on("Fit");
    assert!(viewer.shows("half") && viewer.session.notices.current.is_none());
}

#[test]
fn a_click_on_the_curve_of_cell_sizes_takes_a_size_that_was_timed_as_it_is_named() {
    let mut viewer = TestViewer::of(Scene::built_in("gas").unwrap().with_balls(100));
    viewer.click_on("Measure").click_on("Time the cell sizes");
    while viewer.session.is_benchmark_due() {
        viewer.session.client.send(Request::ContinueBenchmark);
        viewer.idle(1);
    }
    let (curve, top) = (viewer.idle(2).world().cell_curve.clone().unwrap(), viewer.place_of("Time the cell sizes").y);
    let mut sizes = Vec::new();
    for x in (20..300).step_by(8) {
        sizes.extend(viewer.click(Pos2::new(x as f32, top + 60.0)).world().options.cell_size);
    }
    sizes.dedup();
    assert_eq!(sizes, curve.points.iter().map(|point| point.size).collect::<Vec<_>>());
    assert!(sizes.iter().all(|&size| crate::report::figures::rounded(size).parse() == Ok(size)), "{sizes:?}");
}

#[test]
fn the_count_of_tunnelled_balls_names_its_engine() {
    let mut viewer = TestViewer::built_in("bullets");
    let leaked = viewer.press(Key::E).press(Key::N).press(Key::N).world().tunnelled.clone().unwrap().len();
    let title = viewer.press(Key::E).press(Key::N).title();
    let counts = format!(
        "| 0 balls passed through a rect under the exact engine | {leaked} balls passed through a rect under the naive"
    );
    assert!(leaked > 1 && title.contains(&counts), "{title}");
}

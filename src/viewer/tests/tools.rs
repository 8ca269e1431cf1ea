//! The tools, under the mouse and under fingers.

use egui::{Event, Key, Pos2, TouchPhase, vec2};

use super::harness::{TestViewer, button, finger};
use crate::model::{Checksum, Obstacles};
use crate::scene::Scene;
use crate::viewer::autosave::{Autosave, DraftAction};
use crate::viewer::simulation::Request;
use crate::viewer::tools::TOOLS;

/// Its middle has a ball, a peg and some room, so that every tool finds work there.
const BENCH: &str = "world = { width = 40, height = 20 }
    peg = [{ x = 20, y = 10, radius = 0.5 }]
    ball = [{ x = 21, y = 10, radius = 0.25 }]";

fn viewer_of(text: &str) -> TestViewer {
    TestViewer::of(Scene::from_toml(text).unwrap())
}

fn obstacles(viewer: &TestViewer) -> Obstacles {
    viewer.world().world_view.obstacles.all().clone()
}

/// All that an edit would change.
fn contents(viewer: &TestViewer) -> (Checksum, Obstacles, [Option<&'static str>; 2], bool) {
    let frame = viewer.world();
    (frame.checksum(), obstacles(viewer), frame.history, frame.unsaved.is_some())
}

#[test]
fn two_fingers_move_only_the_camera_with_any_tool_however_late_the_second_lands() {
    for (tool, key, ..) in TOOLS {
        for frames_between in [0, 3, 40] {
            let mut viewer = viewer_of(BENCH);
            viewer.press(Key::Num0).draw(&[[5.0, 5.0]]).session.client.send(Request::Undo);
            viewer.press(key);
            let (before, scale) = (contents(&viewer), viewer.session.display.camera.current.scale);
            let first = viewer.on_screen([20.0, 10.0]);
            let second = |spread: f32| first + vec2(spread, 0.0);

            viewer.frame(finger(1, TouchPhase::Start, first, true)).idle(frames_between);
            assert!(frames_between > 3 || contents(&viewer) == before, "{tool:?} did not wait for a second finger");
            viewer.frame(finger(2, TouchPhase::Start, second(50.0), false)).idle(1);
            viewer.frame(finger(2, TouchPhase::Move, second(100.0), false)).idle(1);
            // The first finger lifts and lands again, to pinch some more.
            viewer.frame(finger(1, TouchPhase::End, first, true)).frame(finger(3, TouchPhase::Start, first, true));
            viewer.frame(finger(2, TouchPhase::End, second(100.0), false)).idle(40);
            viewer.frame(finger(3, TouchPhase::End, first, true)).idle(1);

            assert_eq!(contents(&viewer), before, "{tool:?} after {frames_between} frames");
            assert!(viewer.world().selected.is_none());
            assert!((viewer.session.display.camera.current.scale / scale - 2.0).abs() < 0.01, "{tool:?}");
        }
    }
}

#[test]
fn one_finger_pours_by_a_tap_and_for_as_long_as_it_is_held_unless_the_system_takes_it() {
    let mut viewer = viewer_of(BENCH);
    let at = viewer.press(Key::Num5).on_screen([10.0, 10.0]);
    let balls = |viewer: &TestViewer| viewer.world().world_view.balls.len();
    let tapped =
        balls(viewer.frame(finger(1, TouchPhase::Start, at, true)).frame(finger(1, TouchPhase::End, at, true)));
    let held = balls(viewer.frame(finger(2, TouchPhase::Start, at, true)).idle(30));
    assert!(1 < tapped && tapped + 12 < held, "{tapped}, and then {held}");
    assert_eq!(balls(viewer.frame(finger(2, TouchPhase::Cancel, at, true))), tapped);
}

#[test]
fn a_press_that_closes_a_list_does_nothing_else() {
    for is_quick in [false, true] {
        let mut viewer = TestViewer::built_in("empty");
        let at = viewer.press(Key::Num0).click_on("empty").on_screen([80.0, 50.0]);
        assert!(viewer.shows("hourglass"));
        if is_quick {
            viewer.frame([Event::PointerMoved(at), button(at, true), button(at, false)]).idle(2);
        } else {
            viewer.click(at);
        }
        assert!(!viewer.shows("hourglass") && obstacles(&viewer).is_empty());
        assert_eq!(obstacles(viewer.click(at)).len(), 1);
    }
}

#[test]
fn escape_cancels_a_drag_with_any_tool_or_on_a_slider_and_does_not_quit() {
    let mut viewer = viewer_of(BENCH);
    let before = contents(&viewer);
    for (tool, key, ..) in TOOLS {
        let end = viewer.press(key).drag(&[[20.0, 10.0], [16.0, 6.0]]).press(Key::Escape).on_screen([16.0, 6.0]);
        assert_eq!(contents(viewer.frame([button(end, false)]).idle(1)), before, "{tool:?}");
    }
    let knob = Pos2::new(60.0, viewer.place_of("restitution").y);
    viewer
        .frame([Event::PointerMoved(knob)])
        .frame([button(knob, true)])
        .frame([Event::PointerMoved(knob - vec2(20.0, 0.0))]);
    assert!(viewer.world().world_view.settings.restitution < 1.0);
    viewer.press(Key::Escape).frame([button(knob, false)]).idle(1);
    assert_eq!((viewer.world().world_view.settings.restitution, contents(&viewer)), (1.0, before));
    assert!(!viewer.session.is_over(false) && viewer.press(Key::Escape).session.is_over(false));
}

#[test]
fn no_drag_makes_an_obstacle_too_small_to_see() {
    let mut viewer = viewer_of("world = { width = 40, height = 20 }\nsegment = [{ from = [5, 5], to = [10, 10] }]");
    let there_and_back = [[20.0, 5.0], [25.0, 8.0], [20.0, 5.0]];
    viewer.press(Key::Num9).draw(&[[9.8, 10.0], [10.2, 10.0]]).draw(&there_and_back);
    assert_eq!(obstacles(viewer.press(Key::Num7).draw(&there_and_back)).len(), 1);
    let radius = obstacles(viewer.press(Key::Num0).draw(&there_and_back)).segments[1].radius;
    assert_eq!(radius, viewer.session.toolbox.radius);
}

#[test]
fn delete_takes_one_obstacle_for_a_click_and_all_that_a_drag_passes_as_one_edit() {
    let mut viewer = viewer_of(
        "world = { width = 40, height = 20 }
        rect = [{ x = 30, y = 4, width = 0, height = 9 }]
        peg = [{ x = 5, y = 5, radius = 0.5, repeat = [10, 2], spacing = [2, 5] }]",
    );
    assert_eq!(obstacles(viewer.press(Key::Num8).draw(&[[5.0, 10.0]])).len(), 20);
    let left = obstacles(viewer.draw(&[[2.0, 5.0], [12.0, 5.0], [35.0, 5.0]]));
    assert!(left.len() == 9 && left.segments.iter().all(|peg| peg.from.y == 10.0), "{left:?}");
    viewer.session.client.send(Request::Undo);
    assert_eq!(obstacles(viewer.idle(1)).len(), 20);
}

#[test]
fn an_obstacle_is_refused_outside_the_walls_and_comes_round_past_a_seam() {
    let mut viewer =
        viewer_of(&BENCH.replace("height = 20", "height = 20, periodic = [false, true]").replace("40", "22"));
    let before = contents(&viewer);
    for (key, path) in [
        (Key::Num7, [[-3.0, 5.0], [-1.0, 8.0]]),
        (Key::Num9, [[23.0, 5.0], [24.0, 9.0]]),
        (Key::Num0, [[-2.0, 5.0], [-1.0, 5.0]]),
        (Key::M, [[20.0, 10.0], [26.0, 10.0]]),
    ] {
        viewer.session.notices.current = None;
        assert!(viewer.press(key).draw(&path).title().contains("outside the walls"), "{key:?}");
        assert_eq!(contents(&viewer), before);
    }
    let peg = obstacles(viewer.draw(&[[20.0, 10.0], [20.0, 23.0]])).segments[0];
    assert!((peg.from.y - 3.0).abs() < 0.01, "{peg:?}");
    assert_eq!(obstacles(viewer.press(Key::Num7).draw(&[[-3.0, 5.0], [1.0, 8.0]])).rects.len(), 1);
}

#[test]
fn a_draft_is_stored_once_after_each_edit_and_removed_when_nothing_is_unsaved() {
    let (mut viewer, mut autosave) = (viewer_of(BENCH), Autosave::default());
    let mut due = |viewer: &TestViewer, is_dragging| autosave.due(viewer.world(), is_dragging);
    assert_eq!(due(viewer.press(Key::N), false), None);
    assert_eq!(due(viewer.press(Key::Num0).draw(&[[5.0, 5.0]]), true), None);
    assert_eq!([due(&viewer, false), due(viewer.press(Key::N), false)], [Some(DraftAction::Store), None]);
    assert_eq!(due(viewer.draw(&[[9.0, 5.0]]), false), Some(DraftAction::Store));
    for expected in [DraftAction::Store, DraftAction::Remove] {
        viewer.session.client.send(Request::Undo);
        assert_eq!(due(viewer.idle(1), false), Some(expected));
    }
}

#[test]
fn an_obstacle_across_a_seam_is_picked_on_either_side() {
    let text = "world = { width = 40, height = 20, periodic = true }
        rect = [{ x = 0.5, y = 2, width = 6, height = 6 }]
        segment = [{ from = [36, 5], to = [43, 5] }]";
    // The second place is inside the rect too, but nearer to the segment.
    for x in [38.0, 2.0] {
        let left = obstacles(viewer_of(text).press(Key::Num8).draw(&[[x, 5.0]]));
        assert_eq!((left.rects.len(), left.segments.len()), (1, 0));
        let moved = obstacles(viewer_of(text).press(Key::M).draw(&[[x, 5.0], [x, 15.0]])).segments[0];
        assert!((moved.from - [36.0, 15.0].into()).length() < 0.01, "{moved:?}");
    }
    let joined = obstacles(viewer_of(text).press(Key::Num9).draw(&[[3.1, 5.1], [12.0, 12.0]])).segments[1];
    assert_eq!(joined.from, [3.0, 5.0].into());
}

//! The tools that change a world, undo and redo, and keeping the result.

use carom::{Scene, State, Vec2};

use super::display::{Display, STILL, Viewer};
use crate::drawing::Image;
use crate::drawing::lost_device::FailingDriver;

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn edits_change_the_world_and_leave_no_overlap() {
    let display = Display::start();
    let viewer = display.view(STILL);
    viewer.act("key 7").drag([8.0, 8.0], [15.0, 12.0]).drag([2.0, 15.0], [8.0, 18.0]).shows("2 rects");
    viewer.act("key 8").point_at(30.0, 14.0).act("sleep 0.3 click 1").shows("1 rect ");
    viewer.act("key 6").drag([10.5, 10.0], [20.0, 10.0]).drag([20.0, 5.0], [24.0, 5.0]).shows("4 balls");
    viewer
        .act("key 5")
        .point_at(9.0, 13.0)
        .act("sleep 0.3 mousedown 1")
        .title_where(|title| !title.contains("4 balls"));
    viewer
        .act("mouseup 1 key 3")
        .point_at(31.5, 5.0)
        .act("sleep 0.3 mousedown 1 sleep 0.3 key n")
        .shows("step 1")
        .act("mouseup 1");

    let state = carom::Scene::open(display.desk.path(&viewer.save_with("s"))).unwrap().build().unwrap();
    assert!(state.audit().max_overlap <= 0.001 && state.balls().len() > 4);
    assert!((state.rects()[0].left - 2.0).abs() < 0.1 && (state.rects()[0].bottom - 18.0).abs() < 0.1);
    assert!(state.balls()[2].velocity.x > 0.0, "the attractor must pull it");
    assert!((state.balls()[3].velocity - [12.0, 0.0].into()).length() < 0.3, "{:?}", state.balls()[3]);
    viewer.act("key r").shows("3 balls | 1 rect | step 0");
    viewer.quit(0);
}

fn saved(display: &Display, viewer: &Viewer, key: &str) -> (String, State) {
    let name = viewer.save_with(key);
    let state = Scene::open(display.desk.path(&name)).unwrap().build().unwrap();
    (name, state)
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn a_funnel_is_built_undone_redone_saved_and_reopened() {
    let display = Display::start();
    display.desk.write("still.toml", "world = { width = 40, height = 20, gravity = [0, 30], restitution = 0.5 }");
    let viewer = display.view(STILL);
    // The second segment starts a little off the end of the first.
    viewer.act("key 9").drag([8.0, 4.0], [19.0, 11.0]).shows("1 segment");
    viewer.drag([19.2, 11.1], [19.0, 13.0]).drag([32.0, 4.0], [21.0, 11.0]).shows("3 segments");
    viewer.act("key 0").drag([28.0, 16.0], [29.0, 16.0]).shows("4 segments");
    viewer.act("key m").drag([28.0, 16.0], [20.0, 16.0]);
    viewer.act("key 7").drag([2.0, 15.0], [8.0, 18.0]).shows("1 rect");
    viewer.act("key 5").drag([16.0, 4.0], [24.0, 4.0]).title_where(|title| !title.contains("| 0 balls |"));
    let (_, poured) = saved(&display, &viewer, "s");
    viewer.act("key x").drag([13.5, 4.0], [14.0, 4.0]).act("key --repeat 5 n").shows("step 5 | paused");
    let (_, built) = saved(&display, &viewer, "s");
    let [first, second, _, peg] = built.segments() else { panic!("{:?}", built.segments()) };
    assert_eq!(second.from, first.to);
    assert!((peg.from - Vec2::new(20.0, 16.0)).length() < 0.1 && (peg.radius - 1.0).abs() < 0.1, "{peg:?}");
    assert!((1..poured.balls().len()).contains(&built.balls().len()));
    assert!(built.balls().iter().all(|ball| ball.radius == 0.25 && ball.velocity.y > 0.0));

    viewer.act("key r").shows("0 balls | 0 rects | step 0").shows("Undo (Ctrl+Z) brings them back");
    viewer.act("key ctrl+z").shows("Undid the restart").act("key ctrl+z").shows("Undid the erasing");
    assert_eq!(saved(&display, &viewer, "s").1, poured);
    viewer.act("key --repeat 7 ctrl+z").shows("0 balls | 0 rects | step 0").act("key ctrl+z").shows("nothing to undo");
    viewer.act("key --repeat 7 ctrl+y key ctrl+shift+z").shows("step 5");
    let (name, file) = saved(&display, &viewer, "ctrl+s");
    assert!(name.ends_with(".toml"));
    assert_eq!((file.balls(), file.rects(), file.segments()), (built.balls(), built.rects(), built.segments()));
    let checksum = viewer.quit(0)["checksum"].clone();

    let viewer = display.view(&format!("{name} --paused"));
    viewer.shows("1 rect | 4 segments");
    assert_eq!(viewer.quit(0)["checksum"], checksum);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn unsaved_edits_hold_the_window_open_once_and_restart_comes_back_to_a_saved_scene() {
    let display = Display::start();
    let viewer = display.open(&mut display.carom(&format!("view {STILL}")));
    viewer.act("key 0").drag([20.0, 5.0], [21.0, 5.0]).act("key 9").drag([2.0, 2.0], [9.0, 2.0]).shows("2 segments");
    let name = viewer.act("key Escape").shows("Your edits are not saved").save_with("ctrl+s");
    let text = display.desk.read(&name);
    assert!(text.contains("[[peg]]"), "{text}");
    display.desk.write(&name, text + "\n[[peg]]\nx = 5\ny = 15\nradius = 1");
    viewer.act("key r").shows("3 segments").act("key Escape");
    crate::expect_exit(0, viewer.wait());
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn a_ball_that_is_erased_while_paused_leaves_no_trail() {
    let display = Display::start();
    let viewer = display.view(&format!("{STILL} --trails"));
    viewer.act("key n").shows("step 1 | paused");
    viewer.act("key x").drag([10.0, 10.0], [11.0, 10.0]).shows("1 ball |");
    let picture = Image::open(&display.desk.path(&viewer.save_with("p")));
    assert_eq!(picture.at(206, 200), picture.at(100, 200));
    viewer.quit(0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn a_lost_device_leaves_unsaved_edits_in_a_snapshot() {
    let (display, driver) = (Display::start(), FailingDriver::compile());
    // A paused viewer draws few frames, so the loss comes once it runs, in the midst of a frame's uploads.
    let viewer = display.open(&mut driver.failing_after([1000, 5], display.carom(&format!("view {STILL}"))));
    viewer.act("key 9").drag([2.0, 2.0], [9.0, 2.0]).shows("1 segment").act("key space");
    let error = crate::expect_exit(3, viewer.wait()).1;
    let name = display.desk.file_names().into_iter().find(|name| name.ends_with(".snap")).unwrap();
    crate::assert_has(&error, &["it was lost", "Your edits are saved in", &name]);
    assert_eq!(Scene::open(display.desk.path(&name)).unwrap().build().unwrap().segments().len(), 1);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn a_snapshot_opens_with_its_look_and_the_heights_at_which_its_balls_began() {
    let display = Display::start();
    let swapping = "world = { width = 40, height = 20, dt = 1 }
        ball = [{ x = 10, y = 5, vy = 10, radius = 1 }, { x = 30, y = 15, vy = -10, radius = 1 }]";
    display.desk.write("still.toml", swapping);
    let colors = |viewer: &Viewer| {
        let picture = Image::open(&display.desk.path(&viewer.save_with("p")));
        [picture.at(206, 297), picture.at(594, 103)].map(|color| color.to_vec())
    };
    let viewer = display.view(&format!("{STILL} --color start --palette ember"));
    let (before, name) = (colors(viewer.act("key n").shows("step 1 | paused")), viewer.save_with("s"));
    assert_ne!(before[0], before[1]);
    viewer.quit(0);

    let viewer = display.view(&STILL.replace("still.toml", &name));
    assert_eq!(colors(&viewer), before);
    assert_eq!(colors(viewer.act("key n").shows("step 2").act("key r").shows("step 1 | paused")), before);
    viewer.quit(0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn a_pile_that_the_naive_engine_has_squashed_is_saved_as_a_scene_that_opens() {
    let display = Display::start();
    display.desk.json("run pile --balls 500 --engine naive --steps 300 --save pile.snap");
    let viewer = display.view("pile.snap --engine naive --paused");
    let name = viewer.save_with("ctrl+s");
    let title = viewer.shows("Saved").act("key r").title_where(|title| title.contains("500 balls | 0 rects | step 0"));
    assert_eq!(title.matches("moved").count(), 1, "{title}");
    viewer.quit(0);
    assert_eq!(display.view(&format!("{name} --paused")).quit(0)["balls"], 500);
}

//! Drawing, the camera, and what a window survives.

use serde_json::Value;

use super::display::{Display, STILL};
use crate::drawing::lost_device::FailingDriver;
use crate::drawing::{Image, without_drivers};
use crate::{Desk, Launch, WEDGED_SCENE, assert_has, expect_exit, number};

fn draws_pauses_steps_and_quits(backend: &str) {
    let display = Display::start();
    let viewer = display.view(&format!("gas --balls 2000 --size 800x500 --backend {backend}"));
    viewer.step_where(|step| step > 10);
    let paused_at = viewer.act("key space").shows("paused").step_where(|_| true);
    viewer.act("key n").step_where(|step| step == paused_at + 1);
    let picture = Image::open(&display.desk.path(&viewer.save_with("p")));
    assert!(picture.pixels.chunks(4).filter(|pixel| pixel[1] > 150).count() > 10_000, "the balls must show");

    let ending = viewer.quit(0);
    assert_has(ending["adapter"].as_str().unwrap(), &[&format!("on {backend}")]);
    assert_eq!(
        ending["checksum"],
        display.desk.json(&format!("run gas --balls 2000 --steps {}", paused_at + 1))["checksum"]
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn on_vulkan_it_draws_pauses_steps_and_quits() {
    draws_pauses_steps_and_quits("vulkan");
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn on_gl_it_draws_pauses_steps_and_quits() {
    draws_pauses_steps_and_quits("gl");
}

#[test]
#[ignore = "needs Xvfb and an adapter: run tests/run.sh"]
fn with_no_input_it_closes_by_itself_with_the_checksum_of_run() {
    let display = Display::start();
    let ending = |line: &str| serde_json::from_str::<Value>(&expect_exit(0, display.carom(line).run()).0).unwrap();
    assert_eq!(ending("view --frames 7 --json")["frames"], 7);
    let viewed = ending(
        "view pile --balls 800 --steps 90 --show grid,tiles,paths,contacts,clearance --trails --follow 3 --json",
    );
    assert_eq!(viewed["checksum"], display.desk.json("run pile --balls 800 --steps 90")["checksum"]);
    assert_has(
        &expect_exit(0, without_drivers(&mut display.carom("")).run()).1,
        &["no graphics adapter", "benchmark instead"],
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn at_scale_factor_2_the_probe_is_under_the_cursor() {
    let display = Display::start();
    let viewer = display.open(display.carom(&format!("view {STILL} --json")).env("WINIT_X11_SCALE_FACTOR", "2"));
    let point_at = |x: f64, y: f64| {
        viewer.act(&format!("mousemove {:.0} {:.0}", 800.0 + (x - 20.0) * 38.8, 400.0 + (y - 10.0) * 38.8))
    };
    // The circle's radius is 60 points, or 3.09 world units.
    point_at(11.5, 10.0).act("key 2").shows("probe: 2 balls, 0 rects");
    point_at(25.5, 9.5).shows("probe: 0 balls, 0 rects");
    point_at(26.0, 10.5).shows("probe: 0 balls, 1 rect");
    point_at(11.5, 10.0).act("key q").shows("probe: 2 balls").act("key q").shows("probe: 0 balls");
    point_at(10.9, 10.0).shows("probe: 1 ball,");
    point_at(11.1, 10.0).shows("probe: 0 balls");
    viewer.act("mousemove 1650 880").title_where(|title| !title.contains("probe"));
    viewer.quit(0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn the_wheel_zooms_at_the_cursor_and_a_click_picks_a_ball_without_moving_the_camera() {
    let display = Display::start();
    let viewer = display.view(STILL);
    viewer
        .point_at(10.0, 10.0)
        .act("key 2 key q key q")
        .shows("probe: 1 ball")
        .act("click --repeat 4 4 sleep 1")
        .shows("probe: 1 ball");
    // Where the second ball was, the first one has now grown to.
    viewer.point_at(11.5, 10.0).act("sleep 0.5").shows("probe: 1 ball").act("key f").shows("probe: 0 balls");
    viewer.act("key 1").point_at(30.0, 5.0).act("sleep 0.3 click 1").shows("ball 2 selected");
    let ending = viewer.quit(0);
    assert_eq!((&ending["center"], number(&ending["scale"])), (&serde_json::json!([20.0, 10.0]), 19.4));

    let viewer = display.view(STILL);
    viewer.drag([20.0, 15.0], [25.0, 15.0]).act("sleep 0.3");
    assert!((number(&viewer.quit(0)["center"][0]) - 15.0).abs() < 0.1);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn it_survives_being_resized_hidden_and_made_larger_than_a_texture() {
    for backend in ["vulkan", "gl"] {
        let display = Display::start();
        let viewer = display.view(&format!("cradle --trails --size 600x400 --backend {backend}"));
        for round in 0..40 {
            viewer.act(&format!("windowsize @ {} {}", 1 + round * 37 % 900, 1 + round * 91 % 700));
        }
        for change in
            ["windowsize @ 1 1", "windowsize @ 20000 60", "windowunmap @ sleep 0.5 windowmap @", "windowsize @ 600 400"]
        {
            let before = viewer.act(change).step_where(|_| true);
            viewer.step_where(|step| step > before + 20);
        }
        let hidden_at = viewer.act("windowunmap --sync @ sleep 2").step_where(|_| true);
        assert_eq!(viewer.act("sleep 1").step_where(|_| true), hidden_at, "a hidden window must idle");
        viewer.act("windowmap --sync @ windowfocus --sync @").step_where(|step| step > hidden_at);
        viewer.quit(0);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn a_wedge_stops_the_world_but_not_the_window() {
    let display = Display::start();
    display.desk.write("wedged.toml", WEDGED_SCENE);
    let viewer = display.view("wedged.toml --size 500x400");
    viewer.shows("step 0 | paused | wedged");
    assert_has(viewer.quit(3)["wedge"].as_str().unwrap(), &["ball 0 is wedged"]);
}

#[test]
#[ignore = "needs Xvfb and Vulkan and GL adapters: run tests/run.sh"]
fn a_lost_device_closes_the_window_and_the_ending_is_still_printed() {
    let (display, driver) = (Display::start(), FailingDriver::compile());
    for (backend, calls_before_drawing) in [("vulkan", 32), ("gl", 15)] {
        // A frame gets its texture, uploads its instances and its text, and takes two submissions: to draw and to show.
        // The first three calls open the device, and the next ones prepare the text.
        let in_first_frame = (3..calls_before_drawing).map(|calls| ([0, calls], 0));
        for (after, frames) in in_first_frame.chain((0..=4).map(|calls| ([8, calls], 4))) {
            let view = display.carom(&format!("view gas --balls 100 --size 400x300 --backend {backend} --json"));
            let ending: Value = serde_json::from_str(&driver.expect_loss(after, view)).unwrap();
            assert_has(ending["fault"].as_str().unwrap(), &["it was lost"]);
            assert_eq!(ending["frames"], frames, "after {after:?} on {backend}");
            let run = display.desk.json(&format!("run gas --balls 100 --steps {}", ending["steps"]));
            assert_eq!(ending["checksum"], run["checksum"]);
        }
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn losing_the_x_server_is_an_error_and_no_panic() {
    for backend in ["vulkan", "gl", "gl", "gl"] {
        let display = Display::start();
        let viewer = display.view(&format!("gas --balls 100 --size 400x300 --backend {backend}"));
        viewer.step_where(|step| step > 10);
        display.pull_plug();
        let output = viewer.wait();
        let message = String::from_utf8_lossy(&output.stderr);
        // If Xlib is the first to notice, it ends the program with 1. Its words depend on how the socket failed.
        let expected = match output.status.code() {
            Some(1) if message.starts_with("XIO:") => "on X server",
            Some(1) => "X connection",
            _ => "the connection to the display was lost",
        };
        assert!(
            matches!(output.status.code(), Some(1 | 3)) && !message.contains("panicked"),
            "{}: {message}",
            output.status
        );
        assert_has(&message, &[expected]);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn debug_views_that_are_turned_on_while_paused_are_drawn() {
    let display = Display::start();
    let scene =
        "world = { width = 40, height = 20, dt = 1 }\nball = [{ x = 10, y = 10, vx = 20, radius = 1, color = 'red' }]";
    display.desk.write("still.toml", scene);
    let viewer = display.view(STILL);
    viewer.act("key w").shows("step 0 | paused | showing the coming step");
    let picture = Image::open(&display.desk.path(&viewer.save_with("p")));
    // The path runs from 206 to 594 pixels.
    assert_eq!([150, 300, 580, 620].map(|x| picture.at(x, 200)[0] > 150), [false, true, true, false]);
    viewer.act("key g sleep 0.5").title_where(|title| !title.contains("no grid"));
    viewer.quit(0);
}

#[test]
fn with_no_display_view_says_what_to_do_and_bare_carom_runs_a_benchmark() {
    let desk = Desk::new();
    assert_has(&desk.expect(3, "view").1, &["no display", "carom render"]);
    let (out, error) = desk.expect(0, "");
    assert_has(&error, &["no display", "benchmark instead"]);
    assert_has(&out, &["collisions a second"]);
}

//! A real window under Xvfb, driven with keys, clicks and the wheel. The window's title says what follows.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::drawing::{Image, lose_device_after, without_drivers};
use crate::{Desk, WEDGED_SCENE, assert_has, eventually, expect_exit, number};

/// Fitted into 800 by 400 points, a point of this world is at `screen(x, y)`.
const STILL_SCENE: &str = "
    world = { width = 40, height = 20 }
    rect = [{ x = 28, y = 12, width = 6, height = 4 }]
    ball = [{ x = 10, y = 10, radius = 1, color = '#ff8000' }, { x = 13, y = 10, radius = 1 }, { x = 30, y = 5, radius = 1 }]";
const STILL: &str = "still.toml --paused --no-panel --size 800x400";

fn screen(x: f64, y: f64) -> String {
    format!("{:.0} {:.0}", 400.0 + (x - 20.0) * 19.4, 200.0 + (y - 10.0) * 19.4)
}

/// A process that ends with the test.
struct Owned(Option<Child>);

impl Drop for Owned {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// An X server of the test's own.
struct Display {
    name: String,
    desk: Desk,
    _server: Owned,
}

struct Viewer<'a> {
    display: &'a Display,
    window: String,
    process: Owned,
}

impl Display {
    fn start() -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1700x900x24"]);
        let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let desk = Desk::new();
        desk.write("still.toml", STILL_SCENE);
        Self { name: format!(":{number}"), desk, _server: Owned(Some(server)) }
    }

    fn carom(&self, line: &str) -> Command {
        let mut command = self.desk.command(line);
        command
            .env("DISPLAY", &self.name)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn xdotool(&self, line: &str) -> Result<String, String> {
        let output = Command::new("xdotool")
            .args(line.split(' '))
            .env("DISPLAY", &self.name)
            .output()
            .expect("xdotool is installed");
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    fn view(&self, arguments: &str) -> Viewer<'_> {
        self.open(&mut self.carom(&format!("view {arguments} --json")))
    }

    fn open(&self, command: &mut Command) -> Viewer<'_> {
        let process = Owned(Some(command.spawn().unwrap()));
        let window = eventually(|| self.xdotool("search --onlyvisible --name carom.*step"));
        self.xdotool(&format!("windowfocus --sync {window}")).unwrap();
        Viewer { display: self, window, process }
    }
}

impl Viewer<'_> {
    /// Runs xdotool, with `@` standing for the window.
    fn act(&self, line: &str) -> &Self {
        self.display.xdotool(&line.replace('@', &self.window)).unwrap();
        self
    }

    fn point_at(&self, x: f64, y: f64) -> &Self {
        self.act(&format!("mousemove {}", screen(x, y)))
    }

    /// The pauses give the press and the move frames of their own, as a hand would.
    fn drag(&self, from: [f64; 2], to: [f64; 2]) -> &Self {
        self.point_at(from[0], from[1])
            .act("sleep 0.3 mousedown 1 sleep 0.3")
            .point_at(to[0], to[1])
            .act("sleep 0.3 mouseup 1")
    }

    #[track_caller]
    fn title_where(&self, accepts: impl Fn(&str) -> bool) -> String {
        eventually(|| {
            self.display
                .xdotool(&format!("getwindowname {}", self.window))
                .and_then(|title| if accepts(&title) { Ok(title) } else { Err(title) })
        })
    }

    #[track_caller]
    fn shows(&self, part: &str) -> &Self {
        self.title_where(|title| title.contains(part));
        self
    }

    #[track_caller]
    fn step_where(&self, accepts: impl Fn(u64) -> bool) -> u64 {
        let step = |title: &str| {
            title.split(" | ").find_map(|part| part.strip_prefix("step ")?.replace(',', "").parse().ok()).unwrap()
        };
        step(&self.title_where(|title| accepts(step(title))))
    }

    /// Presses a key that saves a file, and returns its name.
    fn save_with(&self, key: &str) -> String {
        let before = self.display.desk.file_names();
        self.act(&format!("key {key}"));
        eventually(|| {
            self.display
                .desk
                .file_names()
                .into_iter()
                .find(|name| name.starts_with("carom-") && !before.contains(name))
                .ok_or("no new file")
        })
    }

    fn quit(mut self, code: i32) -> Value {
        self.act("key Escape");
        let mut process = self.process.0.take().unwrap();
        eventually(|| process.try_wait().unwrap().ok_or("still open"));
        serde_json::from_str(&expect_exit(code, process.wait_with_output().unwrap()).0).unwrap()
    }
}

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
    let ending =
        |line: &str| serde_json::from_str::<Value>(&expect_exit(0, display.carom(line).output().unwrap()).0).unwrap();
    assert_eq!(ending("view --frames 7 --json")["frames"], 7);
    let viewed = ending(
        "view pile --balls 800 --steps 90 --show grid,tiles,paths,contacts,clearance --trails --follow 3 --json",
    );
    assert_eq!(viewed["checksum"], display.desk.json("run pile --balls 800 --steps 90")["checksum"]);
    assert_has(
        &expect_exit(0, without_drivers(&mut display.carom("")).output().unwrap()).1,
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
fn the_wheel_zooms_at_the_cursor_and_a_click_follows_a_ball() {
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
    assert_eq!(viewer.quit(0)["center"], serde_json::json!([30.0, 5.0]));

    let viewer = display.view(STILL);
    viewer.drag([20.0, 15.0], [25.0, 15.0]).act("sleep 0.3");
    assert!((number(&viewer.quit(0)["center"][0]) - 15.0).abs() < 0.1);
}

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

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn the_panel_steers_the_world_and_the_naive_engine_lets_bullets_out() {
    let display = Display::start();
    let viewer = display.view("bullets --dt 0.2");
    viewer.step_where(|step| step > 3);
    viewer
        .shows("| 0 balls passed through a rect")
        .act("key e")
        .title_where(|title| !title.contains("| 0 balls passed"));
    // The first button of the panel pauses, and the third restarts.
    viewer
        .act("mousemove 40 38 sleep 0.3 click 1")
        .shows("paused")
        .act("mousemove 190 38 sleep 0.3 click 1")
        .shows("step 0");
    viewer.quit(0);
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
    let display = Display::start();
    for backend in ["vulkan", "gl"] {
        // One call prepares the text, and each frame takes two: its texture and its text.
        for (calls, frames) in [(0, 0), (1, 0), (2, 0), (9, 4), (10, 4)] {
            let view = display.carom(&format!("view gas --balls 100 --size 400x300 --backend {backend} --json"));
            let ending: Value = serde_json::from_str(&lose_device_after(calls, view)).unwrap();
            assert_has(ending["fault"].as_str().unwrap(), &["it was lost"]);
            assert_eq!(ending["frames"], frames);
            let run = display.desk.json(&format!("run gas --balls 100 --steps {}", ending["steps"]));
            assert_eq!(ending["checksum"], run["checksum"]);
        }
    }
}

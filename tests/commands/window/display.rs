//! An X server, and hands for the viewer on it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use crate::child::Running;
use crate::{Desk, Launch, eventually, expect_exit};

/// Fitted into 800 by 400 points, a point of this world is at `screen(x, y)`.
const STILL_SCENE: &str = "
    world = { width = 40, height = 20 }
    rect = [{ x = 28, y = 12, width = 6, height = 4 }]
    ball = [{ x = 10, y = 10, radius = 1, color = '#ff8000' }, { x = 13, y = 10, radius = 1 }, { x = 30, y = 5, radius = 1 }]";
pub const STILL: &str = "still.toml --paused --no-panel --size 800x400";

fn screen(x: f64, y: f64) -> String {
    format!("{:.0} {:.0}", 400.0 + (x - 20.0) * 19.4, 200.0 + (y - 10.0) * 19.4)
}

/// An X server of the test's own.
pub struct Display {
    name: String,
    pub desk: Desk,
    server: Running,
}

pub struct Viewer<'a> {
    display: &'a Display,
    window: String,
    process: Running,
}

impl Display {
    pub fn start() -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1700x900x24"]);
        let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).start();
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let desk = Desk::new();
        desk.write("still.toml", STILL_SCENE);
        Self { name: format!(":{number}"), desk, server }
    }

    /// Ends the X server under its clients.
    pub fn pull_plug(&self) {
        crate::send(&["TERM"], self.server.id());
    }

    pub fn carom(&self, line: &str) -> Command {
        let mut command = self.desk.command(line);
        command
            .env("DISPLAY", &self.name)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn xdotool(&self, line: &str) -> Result<String, String> {
        let output = Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.name).run();
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    /// Has another program offer `text` on the clipboard, for as long as the result is kept.
    pub fn copy(&self, text: &str) -> Running {
        self.desk.write("copied.txt", text);
        let xclip = || {
            let mut xclip = Command::new("xclip");
            xclip.args(["-selection", "clipboard"]).env("DISPLAY", &self.name).stderr(Stdio::null());
            xclip
        };
        let owner = xclip().arg("-quiet").arg(self.desk.path("copied.txt")).start();
        eventually(|| (xclip().arg("-out").run().stdout == text.as_bytes()).then_some(()).ok_or("not copied"));
        owner
    }

    pub fn view(&self, arguments: &str) -> Viewer<'_> {
        self.open(&mut self.carom(&format!("view {arguments} --json")))
    }

    pub fn open(&self, command: &mut Command) -> Viewer<'_> {
        let process = command.start_piped();
        let window = eventually(|| self.xdotool("search --onlyvisible --name carom.*step"));
        self.xdotool(&format!("windowfocus --sync {window}")).unwrap();
        Viewer { display: self, window, process }
    }
}

impl Viewer<'_> {
    /// Runs xdotool, with `@` standing for the window.
    pub fn act(&self, line: &str) -> &Self {
        self.display.xdotool(&line.replace('@', &self.window)).unwrap();
        self
    }

    pub fn point_at(&self, x: f64, y: f64) -> &Self {
        self.act(&format!("mousemove {}", screen(x, y)))
    }

    /// The pauses give the press and the move frames of their own, as a hand would.
    pub fn drag(&self, from: [f64; 2], to: [f64; 2]) -> &Self {
        self.point_at(from[0], from[1])
            .act("sleep 0.3 mousedown 1 sleep 0.3")
            .point_at(to[0], to[1])
            .act("sleep 0.3 mouseup 1")
    }

    #[track_caller]
    pub fn title_where(&self, accepts: impl Fn(&str) -> bool) -> String {
        eventually(|| {
            self.display
                .xdotool(&format!("getwindowname {}", self.window))
                .and_then(|title| if accepts(&title) { Ok(title) } else { Err(title) })
        })
    }

    #[track_caller]
    pub fn shows(&self, part: &str) -> &Self {
        self.title_where(|title| title.contains(part));
        self
    }

    #[track_caller]
    pub fn step_where(&self, accepts: impl Fn(u64) -> bool) -> u64 {
        let step = |title: &str| {
            title.split(" | ").find_map(|part| part.strip_prefix("step ")?.replace(',', "").parse().ok()).unwrap()
        };
        step(&self.title_where(|title| accepts(step(title))))
    }

    /// Presses a key that saves a file, and returns its name.
    pub fn save_with(&self, key: &str) -> String {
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

    /// Clicks at a place in the window, such as a part of the panel.
    pub fn click(&self, [x, y]: [u32; 2]) -> &Self {
        self.act(&format!("mousemove {x} {y} sleep 0.3 click 1 sleep 0.3"))
    }

    /// Replaces the text of the field at `place`.
    pub fn fill_in(&self, place: [u32; 2], text: &str) -> &Self {
        self.click(place).act("sleep 0.5 key ctrl+a").act(&format!("type {text}")).act("key Return sleep 0.5")
    }

    pub fn quit(self, code: i32) -> Value {
        self.act("key Escape");
        serde_json::from_str(&expect_exit(code, self.wait()).0).unwrap()
    }

    pub fn wait(self) -> Output {
        self.process.finish()
    }
}

//! The `carom` program, run as a user runs it.

mod bad_input;
mod broadphase;
mod child;
mod crossing;
#[cfg(feature = "render")]
mod drawing;
mod flowing;
mod game_frames;
#[cfg(unix)]
mod guides;
mod help;
mod measuring;
#[cfg(unix)]
mod outputs;
mod reporting;
mod running;
mod tables;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use self::child::Launch;

/// An empty folder to run commands in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A column of numbers of a CSV file.
    fn column(&self, file: &str, name: &str) -> Vec<f64> {
        let mut reader = csv::Reader::from_path(self.path(file)).unwrap();
        let index = reader.headers().unwrap().iter().position(|heading| heading == name).unwrap();
        reader.records().map(|row| row.unwrap()[index].parse().unwrap()).collect()
    }

    fn file_names(&self) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.0.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// `carom` with the words of `line`, and no display.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET")
            .env_remove("WGPU_BACKEND");
        command
    }

    /// A shell script, in which `$0` is `carom`.
    #[cfg(unix)]
    fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_carom")]).current_dir(self.0.path());
        command
    }

    /// Returns standard output and standard error.
    #[track_caller]
    fn expect(&self, code: i32, line: &str) -> (String, String) {
        expect_exit(code, self.command(line).run())
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        let json: Value = serde_json::from_str(&self.expect(0, &format!("{line} --json")).0).unwrap();
        assert_eq!(json["format"], 1);
        json
    }
}

#[track_caller]
fn expect_exit(code: i32, output: Output) -> (String, String) {
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.code() == Some(code) && !error.contains("panicked"), "{}\n{out}\n{error}", output.status);
    (out, error)
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from:\n{text}");
    }
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// Polls until `probe` gives something. The limit only keeps a broken test from hanging.
#[cfg(unix)]
#[track_caller]
fn eventually<T, E: std::fmt::Debug>(mut probe: impl FnMut() -> Result<T, E>) -> T {
    let start = std::time::Instant::now();
    loop {
        match probe() {
            Ok(value) => return value,
            Err(state) => assert!(start.elapsed().as_secs() < 90, "gave up at {state:?}"),
        }
        std::thread::sleep(std::time::Duration::from_millis(30));
    }
}

/// Sends signals to a process, one straight after another.
#[cfg(unix)]
fn send(signals: &[&str], process: u32) {
    let kills: Vec<_> = signals.iter().map(|signal| format!("kill -{signal} {process}")).collect();
    assert!(Command::new("sh").args(["-c", &kills.join(" && ")]).run().status.success());
}

/// Starts a command, and presses Ctrl-C once `is_ready` says so.
#[cfg(unix)]
fn interrupt(mut command: Command, mut is_ready: impl FnMut(u32) -> bool) -> (String, String) {
    let child = command.start_piped();
    eventually(|| is_ready(child.id()).then_some(()).ok_or("waiting to interrupt"));
    send(&["INT"], child.id());
    expect_exit(130, child.finish())
}

/// Writes a program that is carom, after a line of shell and with its output passed through `filter`.
#[cfg(unix)]
fn write_other_program(desk: &Desk, first_line: &str, filter: &str) {
    let carom = shlex::try_quote(env!("CARGO_BIN_EXE_carom")).unwrap();
    desk.write("rival.txt", format!("#!/bin/sh\n{first_line}\n{carom} \"$@\" | {filter}\n"));
    // Another process makes the copy, since a file that a forked thread still has open cannot be run.
    expect_exit(0, desk.shell("cp rival.txt rival && chmod +x rival").run());
}

/// A filter that replaces the other program's mean step time.
#[cfg(unix)]
fn with_mean(milliseconds: &str) -> String {
    format!("sed 's/\"mean\": [0-9.e-]*/\"mean\": {milliseconds}/'")
}

const WEDGED_SCENE: &str = "world = { width = 2, height = 9 }\nball = [{ x = 1, y = 4, vx = 1, radius = 1 }]";

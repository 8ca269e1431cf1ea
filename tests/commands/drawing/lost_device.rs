//! What the commands keep when the graphics driver fails under them.

use std::process::Command;

use serde_json::Value;

use super::probe;
use crate::{Desk, Launch, assert_has, expect_exit, number};

/// Values of `VkResult`.
const OUT_OF_DEVICE_MEMORY: i32 = -2;
const DEVICE_LOST: i32 = -4;

/// failing_driver.c, compiled in a folder of its own.
pub struct FailingDriver {
    desk: Desk,
    failure: i32,
}

impl FailingDriver {
    pub fn compile() -> Self {
        let desk = Desk::new();
        desk.write("driver.c", include_str!("../failing_driver.c"));
        let driver = serde_json::json!({ "library_path": desk.path("driver.so"), "api_version": "1.3.0" });
        desk.write("driver.json", serde_json::json!({ "file_format_version": "1.0.0", "ICD": driver }).to_string());
        let flags = ["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "driver.c", "-o", "driver.so"];
        expect_exit(0, Command::new("cc").args(flags).current_dir(desk.path("")).run());
        Self { desk, failure: DEVICE_LOST }
    }

    /// Makes `command` lose its device after so many submissions, and then so many more calls to the driver.
    pub fn failing_after(&self, [submissions, calls]: [i32; 2], mut command: Command) -> Command {
        let settings = [("GOOD_SUBMISSIONS", submissions), ("GOOD_CALLS", calls), ("FAILURE", self.failure)];
        command.envs(settings.map(|(name, value)| (name, value.to_string())));
        command.envs(super::DRIVER_LISTS.map(|name| (name, self.desk.path("driver.json"))));
        command
    }

    /// Runs a command that must report the loss, and returns its standard output.
    #[track_caller]
    pub fn expect_loss(&self, after: [i32; 2], command: Command) -> String {
        let (out, error) = expect_exit(3, self.failing_after(after, command).run());
        assert_has(&error, &["error: the graphics device failed: it was lost"]);
        out
    }
}

/// [`FailingDriver::expect_loss`], for a test that needs the driver only once.
#[track_caller]
pub fn lose_device_after(submissions: i32, command: Command) -> String {
    FailingDriver::compile().expect_loss([submissions, 0], command)
}

#[test]
#[ignore = "needs Mesa's software Vulkan and OpenGL, and ffmpeg: run tests/run.sh"]
fn a_lost_device_leaves_a_movie_its_frames() {
    let driver = FailingDriver::compile();
    for (backend, calls_before_drawing) in [("vulkan", 29), ("gl", 15)] {
        let desk = Desk::new();
        let render =
            |name| desk.command(&format!("render bounce -o {name} --every 1 --size 64x64 --backend {backend}"));
        // A frame uploads its instances and its text, and takes two submissions: its drawing and its reading.
        // The first three calls open the device, and the next ones prepare the text.
        let in_first_frame = (3..=calls_before_drawing).map(|calls| [0, calls]).chain([[1, 0], [2, 0]]);
        for (after, name) in in_first_frame.zip(["old.mp4", "old.gif", "old.png"].into_iter().cycle()) {
            desk.write(name, "old");
            driver.expect_loss(after, render(name));
            assert_eq!(desk.read(name), "old", "after {after:?} on {backend}");
        }
        // The first call after a frame's submissions still reads that frame.
        let in_fifth_frame = (1..=7).map(|calls| [8, calls]).chain([[9, 0], [10, 0]]);
        for (after, name) in in_fifth_frame.zip(["a.mp4", "a.gif"].into_iter().cycle()) {
            driver.expect_loss(after, render(name));
            assert_eq!(probe(&desk.path(name), "nb_read_frames"), "4", "after {after:?} on {backend}");
            std::fs::remove_file(desk.path(name)).unwrap();
        }
        assert_eq!(desk.file_names(), ["old.gif", "old.mp4", "old.png"]);
    }
}

#[test]
#[ignore = "needs Mesa's software Vulkan and OpenGL: run tests/run.sh"]
fn a_lost_device_leaves_bench_and_stress_their_measurements() {
    let driver = FailingDriver::compile();
    for backend in ["vulkan", "gl"] {
        let results = |after, line: &str| {
            let line = format!("{line} --balls 100 --steps 2 --render --size 64x64 --backend {backend} --json");
            serde_json::from_str::<Value>(&driver.expect_loss(after, Desk::new().command(&line))).unwrap()
        };
        // A repeat draws three frames, and each takes three submissions: a timestamp, its drawing, and reading the times.
        for after in [[21, 1], [22, 0], [23, 0], [24, 0]] {
            assert_eq!(results(after, "bench gas --repeats 9")["results"][0]["repeats"], 2);
            assert_eq!(results(after, "stress gas --fps 1e-6")["max_balls"], 200);
        }
    }
}

#[test]
#[ignore = "needs Mesa's software Vulkan: run tests/run.sh"]
fn a_driver_that_fails_during_a_wait_leaves_bench_its_measurements() {
    for failure in [OUT_OF_DEVICE_MEMORY, DEVICE_LOST] {
        let driver = FailingDriver { failure, ..FailingDriver::compile() };
        let line = "bench bounce --steps 2 --repeats 99 --render --size 64x64 --backend vulkan --json";
        let out = driver.expect_loss([31, 0], Desk::new().command(line));
        let repeats = number(&serde_json::from_str::<Value>(&out).unwrap()["results"][0]["repeats"]);
        assert!((1.0..99.0).contains(&repeats), "{repeats} repeats");
    }
}

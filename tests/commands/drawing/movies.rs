//! Movies keep the world's time, and one colour scale.

use super::{frames_of, probe};
use crate::{Desk, assert_has};

/// At ten pixels a unit, the ball goes 100 pixels a second. It meets the wall after 1.25 seconds.
const SCENE: &str =
    "world = { width = 16, height = 4 }\nball = [{ x = 2.5, y = 2, vx = 10, radius = 1, color = 'white' }]";

#[test]
#[ignore = "needs a graphics adapter and ffmpeg: run tests/run.sh"]
fn a_movie_of_two_seconds_lasts_two_seconds_at_any_step() {
    let desk = Desk::new();
    desk.write("a.toml", SCENE);
    for (name, flags, rate, speed) in [
        ("a.mp4", "--dt 1/60", 60, 1.0),
        ("a.mp4", "--dt 1/1000 --fps 24", 24, 1.0),
        ("a.mp4", "--dt 0.7 --trails", 60, 1.0),
        ("a.gif", "--dt 1/6000", 25, 1.0),
        ("a.gif", "--dt 1/7 --fps 30", 30, 1.0),
        ("a.gif", "--speed 0.5 --fps 10", 10, 0.5),
    ] {
        desk.expect(0, &format!("render a.toml -o {name} --time {} --size 160x40 --plain {flags}", 2.0 * speed));
        let seconds: f64 = probe(&desk.path(name), "duration").parse().unwrap();
        let frames = frames_of(&desk.path(name), [160, 40]);
        assert!(
            (seconds - 2.0).abs() < 0.001 && frames.len() == 2 * rate,
            "{flags}: {seconds} s, {} frames",
            frames.len()
        );
        for (number, frame) in frames.iter().enumerate() {
            let time = speed * if number + 1 == frames.len() { 2.0 } else { number as f64 / rate as f64 };
            let lit: Vec<usize> = (0..160).filter(|&x| frame.at(x, 20)[1] > 200).collect();
            let middle = (lit[0] + lit[lit.len() - 1] + 1) as f64 / 2.0;
            assert!(
                (middle - (150.0 - 100.0 * (time - 1.25).abs())).abs() <= 1.0,
                "{flags}: at {middle} in frame {number}"
            );
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter and ffmpeg: run tests/run.sh"]
fn every_picks_steps_and_says_if_they_cannot_play_in_real_time() {
    let desk = Desk::new();
    desk.write("a.toml", SCENE);
    for (flags, rate) in [("--every 6", 10), ("--every 6 --speed 2", 20), ("--every 6 --fps 7", 7)] {
        let summary = desk.json(&format!("render a.toml -o a.gif --steps 18 --size 16x4 {flags}"));
        assert!(summary["frames"] == 4 && (crate::number(&summary["fps"]) - f64::from(rate)).abs() < 1e-9, "{summary}");
    }
    assert_has(&desk.expect(0, "render a.toml -o a.gif --steps 2 --size 16x4 --every 1").1, &["plays at 0.833 times"]);
    assert_has(&desk.expect(0, "render a.toml -o a.gif --size 16x4 --dt 1e-9").1, &["lower --speed"]);
}

#[test]
#[ignore = "needs a graphics adapter and ffmpeg: run tests/run.sh"]
fn a_ball_that_keeps_its_speed_keeps_its_colour_while_the_others_stop() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "world = { width = 40, height = 10, restitution = 0 }
        ball = [{ x = 5, y = 2.5, vx = 1, radius = 2 }, { x = 5, y = 7.5, vx = 33, radius = 2 }]",
    );
    desk.expect(0, "render a.toml -o a.gif --time 2 --fps 5 --size 200x50 --plain");
    let frames = frames_of(&desk.path("a.gif"), [200, 50]);
    assert!(frames.iter().all(|frame| frame.at(30, 12) == frames[0].at(30, 12)));
    assert_ne!(frames[0].at(25, 37), frames[9].at(190, 37));
}

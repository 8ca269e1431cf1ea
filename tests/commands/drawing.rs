//! `render`, `--render`, and what happens with no adapter.

mod colors;
pub mod lost_device;
mod movies;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

pub use self::lost_device::lose_device_after;
use crate::{Desk, Launch, assert_has, expect_exit, number};

pub struct Image {
    pub size: [u32; 2],
    pub pixels: Vec<u8>,
}

impl Image {
    pub fn open(path: &Path) -> Self {
        let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut pixels).unwrap();
        Self { size: [info.width, info.height], pixels }
    }

    pub fn at(&self, x: usize, y: usize) -> &[u8] {
        &self.pixels[4 * (y * self.size[0] as usize + x)..][..3]
    }
}

/// What ffprobe says of a movie, in its own order.
fn probe(movie: &Path, entries: &str) -> String {
    let mut ffprobe = Command::new("ffprobe");
    ffprobe.args(["-v", "error", "-count_frames", "-of", "csv=p=0", "-show_entries", &format!("stream={entries}")]);
    expect_exit(0, ffprobe.arg(movie).run()).0.trim().into()
}

/// The frames of a movie of this size.
fn frames_of(movie: &Path, size: [u32; 2]) -> Vec<Image> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.arg("-i").arg(movie).args(["-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgba", "-"]);
    let frames = ffmpeg.run().stdout;
    frames.chunks((4 * size[0] * size[1]) as usize).map(|pixels| Image { size, pixels: pixels.into() }).collect()
}

/// The variables that tell the Vulkan and EGL loaders which drivers there are.
const DRIVER_LISTS: [&str; 3] = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"];

#[cfg(target_os = "linux")]
pub fn without_drivers(command: &mut Command) -> &mut Command {
    command.envs(DRIVER_LISTS.map(|name| (name, "/nonexistent")))
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_adapter_the_message_says_what_to_install() {
    let desk = Desk::new();
    for line in ["render bounce -o a.png", "bench bounce --render"] {
        assert_has(
            &expect_exit(3, without_drivers(&mut desk.command(line)).run()).1,
            &["no graphics adapter", "mesa-vulkan-drivers"],
        );
    }
    assert_eq!(desk.file_names(), [""; 0]);
}

#[test]
fn bad_picture_flags_are_refused() {
    for (flags, cause) in [
        ("-o a.jpg", ".png, .gif or .mp4"),
        ("-o a.png --size 0x9", "1280x720"),
        ("-o a.png --size 99999x9", "16384"),
        ("-o a.png --follow 1", "has 1 ball,"),
        ("-o a.png --center 3", "two numbers"),
        ("-o a.png --center 3,1e30", "within 1e18"),
        ("-o a.png --color-range 5,5", "rising from 0"),
        ("-o a.png --color-range 0,5 --color tile", "`tile` has no scale"),
        ("-o a.png --color-range 0,5 --color size", "cannot begin at 0"),
        ("-o a.png --color picture", "--picture"),
        ("-o a.png --fps 30", "--fps is for a movie"),
        ("-o a.gif --fps 60", "no more than 50"),
        ("-o a.mp4 --fps 0", "from 1 to 240"),
        ("-o a.mp4 --speed 0", "positive"),
        ("-o a.mp4 --speed 1e-9", "raise --speed"),
        ("-o a.mp4 --fps 9 --speed 2 --every 3", "leave one out"),
    ] {
        assert_has(&Desk::new().expect(2, &format!("render bounce {flags}")).1, &[cause]);
    }
}

#[test]
#[ignore = "needs a graphics adapter: run tests/run.sh"]
fn a_png_shows_the_state_after_its_steps_fitted_and_centred() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "world = { width = 20, height = 20 }\nball = [{ x = 5, y = 12, vx = 6, radius = 2, color = '#ff8000' }]",
    );
    let summary = desk.json("render a.toml -o plain.png --steps 60 --size 333x200 --plain");
    assert_eq!(summary["checksum"], desk.json("run a.toml --steps 60")["checksum"]);
    let plain = Image::open(&desk.path("plain.png"));
    assert_eq!(plain.size, [333, 200]);
    // The world starts 66.5 pixels in, at ten pixels a unit.
    assert_eq!([155, 157, 195, 197].map(|x| plain.at(x, 120) == [255, 128, 0]), [false, true, true, false]);

    let mut seen = vec![plain.pixels];
    for flags in [
        "",
        "--plain --trails",
        "--plain --color speed",
        "--plain --show grid --cell-size 5",
        "--plain --show tiles",
        "--plain --show paths",
        "--plain --show clearance",
        "--plain --follow 0 --zoom 2",
        "--plain --center -1,7 --zoom 2",
    ] {
        desk.expect(0, &format!("render a.toml -o b.png --steps 60 --size 333x200 {flags}"));
        let pixels = Image::open(&desk.path("b.png")).pixels;
        assert!(!seen.contains(&pixels), "{flags} changes nothing");
        seen.push(pixels);
    }
}

#[test]
#[ignore = "needs a graphics adapter and ffmpeg: run tests/run.sh"]
fn movies_have_a_frame_for_each_step_that_was_asked_for() {
    let desk = Desk::new();
    for (name, flags, expected) in [
        ("a.gif", "--every 2", "201,99,11"),
        ("-a:b.mp4", "--every 1", "202,100,21"),
        ("c.mp4", "--every 5", "202,100,5"),
    ] {
        desk.expect(0, &format!("render bullets --output={name} --steps 20 --size 201x99 --trails {flags}"));
        assert_eq!(probe(&desk.path(name), "width,height,nb_read_frames"), expected);
    }
    let without_ffmpeg = desk.command("render bullets -o d.mp4").env("PATH", "/nonexistent").run();
    assert_has(&expect_exit(3, without_ffmpeg).1, &["needs ffmpeg"]);
    assert_eq!(desk.file_names().len(), 3);
}

#[cfg(unix)]
#[test]
#[ignore = "needs a graphics adapter and ffmpeg: run tests/run.sh"]
fn an_mp4_is_tagged_as_srgb_and_is_sharp_with_or_without_libx264() {
    // It stands in for a build without libx264, whose default for MP4 is the MPEG-4 encoder.
    const WITHOUT_LIBX264: &str = r#"#!/bin/sh
        for word; do shift; case $word in file:*) set -- "$@" -c:v mpeg4;; esac; set -- "$@" "$word"; done
        PATH=${PATH#*:} exec ffmpeg "$@""#;
    let desk = Desk::new();
    // A child writes the script: one that another test forks meanwhile would hold it open, and it could not be run.
    let install = ["-c", r#"printf %s "$0" > ffmpeg && chmod +x ffmpeg"#, WITHOUT_LIBX264];
    expect_exit(0, Command::new("sh").args(install).current_dir(desk.path("")).run());
    let render = "render gas --balls 300 --steps 60 --size 320x240 --plain";
    desk.expect(0, &format!("{render} -o last.png"));
    let drawn = Image::open(&desk.path("last.png")).pixels;

    let path = std::env::var("PATH").unwrap();
    let with_script = format!("{}:{path}", desk.path("").display());
    // libx264's own default is out by 7.5 levels here. MPEG-4 is out by 3.9, and at its own default by 11.4.
    for (codec, path, most_error) in [("h264", path, 9.0), ("mpeg4", with_script, 5.0)] {
        expect_exit(0, desk.command(&format!("{render} -o a.mp4")).env("PATH", path).run());
        assert_eq!(
            probe(&desk.path("a.mp4"), "codec_name,color_range,color_space,color_transfer,color_primaries"),
            format!("{codec},tv,bt709,iec61966-2-1,bt709")
        );
        let last = frames_of(&desk.path("a.mp4"), [320, 240]).pop().unwrap().pixels;
        let error: f64 = last.iter().zip(&drawn).map(|(&seen, &drawn)| f64::from(seen.abs_diff(drawn))).sum();
        let mean_error = error / drawn.len() as f64;
        assert!(mean_error < most_error, "{codec} is out by {mean_error} levels");
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn bench_times_whole_frames_on_the_chosen_back_end() {
    let desk = Desk::new();
    for backend in ["vulkan", "gl"] {
        let render =
            desk.json(&format!("bench gas --balls 1000 --steps 2 --repeats 2 --render --backend {backend}"))["results"]
                [0]["render"]
                .clone();
        assert!(
            render["backend"] == backend
                && render["size"] == serde_json::json!([1920, 1080])
                && render["driver"].is_string()
        );
        assert_eq!(render["software"], render["adapter"].as_str().unwrap().contains("llvmpipe"));
        assert!(
            number(&render["upload_ms"]) > 0.0 && number(&render["draw_ms"]) > 0.0 && number(&render["gpu_ms"]) > 0.0
        );
        assert!((16_000.0..16_500.0).contains(&number(&render["bytes_uploaded"])));
    }
    desk.write("old.json", desk.json("bench bounce --steps 2 --render --size 64x64").to_string());
    assert_has(&desk.expect(1, "bench bounce --steps 2 --baseline old.json --fail-above 1e9").1, &["for its frames"]);
    assert_has(&desk.expect(3, "bench bounce --render --adapter nonesuch").1, &["can choose among"]);
    assert!(
        desk.json("stress --render --size 64x64 --fps 1e-6 --max-balls 1000 --steps 2")["results"][0]["render"]
            .is_object()
    );
}

#[test]
#[ignore = "needs Mesa's OpenGL: run tests/run.sh"]
fn opengl_3_3_draws_and_says_that_it_cannot_compute() {
    let desk = Desk::new();
    let on_old_gl = |code, line: &str| {
        let mut command = desk.command(&format!("{line} --balls 100 --backend gl --adapter llvmpipe"));
        command.env("MESA_GL_VERSION_OVERRIDE", "3.3").env("MESA_GLSL_VERSION_OVERRIDE", "330");
        expect_exit(code, command.run()).1
    };
    let render = "render gas --steps 5 --size 160x90 --trails -o";
    on_old_gl(0, &format!("{render} old.png"));
    desk.expect(0, &format!("{render} new.png --balls 100 --backend gl --adapter llvmpipe"));
    assert!(Image::open(&desk.path("old.png")).pixels == Image::open(&desk.path("new.png")).pixels);
    let refusal = on_old_gl(3, "broadphase gas --method gpu");
    assert_has(&refusal, &["cannot run the compute shaders; try another --backend"]);
}

#[test]
#[ignore = "needs a graphics adapter: run tests/run.sh"]
fn a_snapshot_is_drawn_in_the_look_of_its_scene_with_the_heights_at_which_its_balls_began() {
    let desk = Desk::new();
    let balls = "ball = [{ x = 5, y = 3, vy = 14, radius = 2 }, { x = 15, y = 17, vy = -14, radius = 2 }]";
    desk.write(
        "a.toml",
        format!("world = {{ width = 20, height = 20 }}\nview = {{ color = 'start', palette = 'ice' }}\n{balls}"),
    );
    desk.expect(0, "run a.toml --steps 30 --save a.snap");
    desk.expect(0, "run a.snap --steps 30 --save a.snap");
    let [resumed, unbroken] = ["a.snap", "a.toml --steps 60"].map(|words| {
        desk.expect(0, &format!("render {words} -o a.png --size 200x200 --plain"));
        Image::open(&desk.path("a.png"))
    });
    // The two have changed places, and the one that began lower is the whiter.
    assert!(resumed.pixels == unbroken.pixels && resumed.at(150, 30)[0] > 200 && resumed.at(50, 170)[0] < 100);
}

#[test]
#[ignore = "needs a graphics adapter: run tests/run.sh"]
fn an_obstacle_on_a_seam_is_drawn_on_both_sides() {
    let desk = Desk::new();
    desk.write("a.toml", "world = { width = 20, height = 20, periodic = true }\npeg = [{ x = 0, y = 0, radius = 5 }]");
    desk.expect(0, "render a.toml -o a.png --size 200x200 --plain");
    let image = Image::open(&desk.path("a.png"));
    assert!([[20, 180], [180, 20], [180, 180]].iter().all(|&[x, y]| image.at(x, y) == image.at(20, 20)));
    assert_ne!(image.at(20, 20), image.at(100, 100));
}

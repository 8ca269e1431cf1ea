//! `--color density`, `temperature` and `picture`, and `--color-range`.

use super::Image;
use crate::{Desk, assert_has};

/// The first and the last colour of the palette `ice`.
const LOWEST: [u8; 3] = [0x24, 0x40, 0xa8];
const HIGHEST: [u8; 3] = [255; 3];

fn png_of([width, height]: [u32; 2], color: png::ColorType, depth: png::BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header().unwrap();
    if !samples.is_empty() {
        writer.write_image_data(samples).unwrap();
    }
    drop(writer);
    file
}

/// How many pixels of each quarter have `color`, in the order of reading.
fn counts_of(image: &Image, color: [u8; 3]) -> [usize; 4] {
    let [width, height] = image.size.map(|side| side as usize / 2);
    let is_it = |found: &[u8]| found.iter().zip(color).all(|(found, wanted)| found.abs_diff(wanted) <= 1);
    [[0, 0], [width, 0], [0, height], [width, height]].map(|[left, top]| {
        let pixels = (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y)));
        pixels.filter(|&(x, y)| is_it(image.at(x, y))).count()
    })
}

#[test]
#[ignore = "needs a graphics adapter: run tests/run.sh"]
fn a_pinned_scale_tells_a_dense_cold_stream_from_a_thin_hot_one() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "world = { width = 200, height = 100 }
        swarm = [
            { count = 1500, deviation = 1, velocity = [90, 0], region = { right = 100 } },
            { count = 300, deviation = 10, velocity = [90, 0], region = { left = 100 } },
        ]",
    );
    // The area fractions are 0.47 and 0.09, and the temperatures 1 and 100.
    for (flags, left, right) in
        [("density --color-range 0.2,0.35", HIGHEST, LOWEST), ("temperature --color-range 5,40", LOWEST, HIGHEST)]
    {
        desk.expect(0, &format!("render a.toml -o a.png --size 800x400 --plain --palette ice --color {flags}"));
        let image = Image::open(&desk.path("a.png"));
        let [on_left, on_right] = [left, right].map(|color| counts_of(&image, color));
        assert!(
            on_left[0] > 20_000 && on_right[1] > 3000 && on_left[1] + on_right[0] < 1500,
            "{flags}: {on_left:?} {on_right:?}"
        );
    }
}

#[test]
#[ignore = "needs a graphics adapter: run tests/run.sh"]
fn balls_begin_mixed_and_end_as_the_picture() {
    let desk = Desk::new();
    let colors = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];
    desk.write("p.png", png_of([2, 2], png::ColorType::Rgb, png::BitDepth::Eight, colors.as_flattened()));
    desk.write("a.toml", "world = { width = 80, height = 80 }\nswarm = [{ count = 400, deviation = 60 }]");
    let render = "render a.toml --time 2 --size 320x320 --plain --color picture --picture p.png -o";
    let checksum = desk.json(&format!("{render} a.png"))["checksum"].clone();
    assert_eq!(checksum, desk.json("run a.toml --time 2")["checksum"]);
    desk.expect(0, &format!("{render} a.gif --fps 1"));
    let (start, end) = (&super::frames_of(&desk.path("a.gif"), [320, 320])[0], Image::open(&desk.path("a.png")));
    for (quarter, color) in colors.into_iter().enumerate() {
        let share_in =
            |image| counts_of(image, color)[quarter] as f64 / counts_of(image, color).iter().sum::<usize>() as f64;
        assert!(share_in(&end) > 0.93 && share_in(start) < 0.7, "{} then {}", share_in(start), share_in(&end));
    }

    // White, and a transparent black, in 16 bits of grey.
    desk.write(
        "p.png",
        png_of([2, 1], png::ColorType::GrayscaleAlpha, png::BitDepth::Sixteen, &[255, 255, 255, 255, 0, 0, 0, 0]),
    );
    desk.expect(0, &format!("{render} a.png"));
    let image = Image::open(&desk.path("a.png"));
    assert!(counts_of(&image, [255; 3])[0] > 2000 && counts_of(&image, [128; 3])[1] > 2000);

    // Stripes that are far finer than a ball are grey.
    desk.write("p.png", png_of([9000, 1], png::ColorType::Grayscale, png::BitDepth::Eight, &[0, 200].repeat(4500)));
    desk.expect(0, &format!("{render} a.png"));
    assert!(counts_of(&Image::open(&desk.path("a.png")), [100; 3]).iter().all(|&count| count > 2000));
}

#[test]
fn a_broken_or_vast_picture_is_refused() {
    let desk = Desk::new();
    let whole = png_of([9, 9], png::ColorType::Grayscale, png::BitDepth::Eight, &[7; 81]);
    desk.write("whole.png", &whole);
    desk.write("cut.png", &whole[..whole.len() - 20]);
    desk.write("text.png", "GIF89a, and so on");
    desk.write("vast.png", png_of([900_000, 900_000], png::ColorType::Rgb, png::BitDepth::Eight, &[]));
    for (flags, cause) in [
        ("cut.png -o a.png", "cut.png: it cannot be read as a PNG"),
        ("text.png -o a.png", "text.png: it cannot be read as a PNG"),
        ("vast.png -o a.png", "vast.png: it is 900000x900000, and the limit is 64 million pixels"),
        ("none.png -o a.png", "none.png: "),
        ("whole.png -o whole.png", "would overwrite the input"),
        ("whole.png -o a.png --color speed", "--picture goes with --color picture"),
    ] {
        assert_has(&desk.expect(2, &format!("render bounce --picture {flags}")).1, &[cause]);
    }
}

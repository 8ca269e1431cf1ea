//! Balls, obstacles and the probe, and what happens at the device's limits.

use super::harness::*;
use crate::geometry::{Circle, Vec2};
use crate::render::palette::{FLOOR, HIGHLIGHT, OBSTACLE, OUTSIDE, WARNING};
use crate::render::*;

const SHAPES: &str = r##"
    world = { width = 40, height = 20 }
    rect = [{ x = 20, y = 12, width = 6, height = 4 }, { x = 30, y = 2, width = 0, height = 6 }]
    ball = [
        { x = 6.3, y = 5.1, radius = 3, color = "#ff4020" },
        { x = 14, y = 14.7, radius = 1.25, color = "#20c060" },
        { x = 35.5, y = 15.5, radius = 0.004, color = "#ffffff" },
    ]"##;

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn circles_have_the_place_size_and_colour_of_their_balls() {
    for gpu in adapters() {
        // The width is no multiple of 64, and the world is narrower than the picture.
        let image = TestRenderer::new(&gpu, [501, 200]).render(&world(SHAPES), |_| ());
        for (circle, channel, full) in
            [(Circle::new([6.3, 5.1].into(), 3.0), 0, 255), (Circle::new([14.0, 14.7].into(), 1.25), 1, 192)]
        {
            let (area, center) = image.measure(circle, channel, full);
            let exact = std::f64::consts::PI * circle.radius.powi(2);
            assert!((area / exact - 1.0).abs() < 0.005, "{area} for {circle:?}");
            assert!((center - circle.center).length() < 0.005, "{center:?} for {circle:?}");
        }
        assert_color(image.at(-2.0, 10.0), OUTSIDE);
        assert!(image.at(30.0, 5.0)[0] > 90, "a rect with no thickness must show");
        let (speck, gain) =
            (Circle::new([35.5, 15.5].into(), 0.004), ColorScale::of(&world(SHAPES).world_view()).speck_gain());
        let light = image.measure(speck, 0, 255).0 / (std::f64::consts::PI * speck.radius.powi(2));
        assert!(
            gain > 5.0 && (light / gain - 1.0).abs() < 0.05,
            "a speck gives {light} times its light, at a gain of {gain}"
        );
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn colours_are_the_same_on_every_format() {
    for gpu in adapters() {
        for format in Canvas::FORMATS {
            let image = TestRenderer::with_format(&gpu, [200, 100], format).render(&world(SHAPES), |_| ());
            assert_color(image.at(6.3, 5.1), [255, 64, 32, 255]);
            assert_color(image.at(14.0, 14.7), [32, 192, 96, 255]);
            assert_color(image.at(23.0, 14.0), OBSTACLE);
            assert_color(image.at(20.0, 5.0), FLOOR);
        }
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn deep_zoom_in_a_huge_world_is_exact_and_skips_what_is_off_screen() {
    let circle = Circle::new(Vec2::new(987_654_321.125, 876_543_210.5), 0.25);
    let mut world = world(
        "world = { width = 1e9, height = 1e9 }
        ball = [{ x = 987654321.125, y = 876543210.5, radius = 0.25, color = 'red' }]
        swarm = [{ count = 50000 }]",
    );
    world.step().unwrap();
    for gpu in adapters() {
        let zoom_in = |picture: &mut Picture| {
            (picture.camera.center, picture.camera.scale) = (circle.center + Vec2::new(0.1, 0.2), 100.0)
        };
        let image = TestRenderer::new(&gpu, [200, 200]).render(&world, zoom_in);
        assert!((image.measure(circle, 0, 255).1 - circle.center).length() < 0.001);
        assert!(image.drawn.bytes < 16 * 100, "{} bytes", image.drawn.bytes);
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn instances_and_pixels_may_outgrow_a_buffer() {
    let world = world("world = { area_fraction = 0.3 }\nswarm = [{ count = 5000 }]");
    for gpu in adapters() {
        let whole = TestRenderer::new(&gpu, [300, 300]).render(&world, |_| ());
        let limits = wgpu::Limits { max_buffer_size: 16 * 1000, ..gpu.adapter.limits() };
        let cramped = pollster::block_on(Gpu::connect(limits, gpu.adapter.clone())).unwrap();
        let split = TestRenderer::new(&cramped, [300, 300]).render(&world, |_| ());
        assert!(whole.pixels == split.pixels);
        assert!((16 * 5000..16 * 5000 + 500).contains(&split.drawn.bytes), "{} bytes", split.drawn.bytes);
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn trails_fade_to_the_floor_with_no_residue() {
    for gpu in adapters() {
        let mut world = world(
            "world = { width = 100, height = 10 }\nball = [{ x = 3, y = 5, vx = 60, radius = 2, color = 'white' }]",
        );
        let mut renderer = TestRenderer::new(&gpu, [400, 40]);
        let mut start_after = |steps| {
            let shots = (0..steps).map(|_| {
                world.step().unwrap();
                renderer.render(&world, |picture| picture.look.trails = true).at(3.0, 5.0)
            });
            shots.reduce(|_, last| last).unwrap()
        };
        assert!(start_after(8)[0] > FLOOR[0] + 40);
        assert_eq!(start_after(50), FLOOR);
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn the_probe_lights_exactly_what_it_overlaps() {
    for gpu in adapters() {
        let mut renderer = TestRenderer::new(&gpu, [400, 200]);
        // The rect's corner is 3.61 from the probe's centre, and 3 from it along x.
        for (radius, rects, rect_color) in [(3.5, 0, OBSTACLE), (3.7, 1, HIGHLIGHT)] {
            let probe = ToolPreview::Probe(Circle::new(Vec2::new(17.0, 18.0), radius).into());
            let image = renderer.render(&world(SHAPES), |picture| picture.sketch = Some(probe));
            assert_eq!(image.drawn.probed, Some([1, rects]));
            assert_color(image.at(13.7, 14.4), HIGHLIGHT);
            assert_color(image.at(24.0, 14.0), rect_color);
            assert_color(image.at(6.3, 5.1), [255, 64, 32, 255]);
        }
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn a_lost_device_or_too_large_a_picture_is_an_error() {
    for gpu in adapters() {
        let too_wide = Canvas::new(&gpu, [gpu.max_side() + 1, 1], Canvas::FORMATS[0]);
        assert!(matches!(too_wide, Err(GpuError::TooLarge { .. })));
        let canvas = Canvas::new(&gpu, [8, 8], Canvas::FORMATS[0]).unwrap();
        gpu.device.destroy();
        assert!(canvas.read(&gpu).unwrap_err().to_string().starts_with("the graphics device failed"));
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn text_on_a_lost_device_is_an_error() {
    let format = Canvas::FORMATS[0];
    for gpu in adapters() {
        gpu.device.destroy();
        assert!(matches!(TextPainter::new(&gpu, format), Err(GpuError::Fault(_))));
    }
    for gpu in adapters() {
        let (canvas, mut text) =
            (Canvas::new(&gpu, [64, 64], format).unwrap(), TextPainter::new(&gpu, format).unwrap());
        gpu.device.destroy();
        // The first try finds the loss, and the second knows of it.
        for label in ["first", "second"] {
            let mut output = text.context.run_ui(Default::default(), |ui| drop(ui.label(label)));
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let error = text.paint(&gpu, &mut encoder, &canvas.texture, &mut output).unwrap_err();
            assert_eq!(error.to_string(), "the graphics device failed: it was lost (Destroyed)");
        }
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
#[should_panic(expected = "a bug")]
fn a_panic_on_a_sound_device_is_not_hidden() {
    let _ = adapters()[0].guard(|| panic!("a bug"));
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn segments_are_drawn_and_a_ball_on_a_seam_shows_on_both_sides() {
    let world = world(
        r##"world = { width = 40, height = 20, periodic = true }
        segment = [{ from = [10, 4], to = [22, 13], radius = 1 }]
        peg = [{ x = 30, y = 10, radius = 2 }]
        ball = [{ x = 39, y = 1, radius = 3, color = "#ff4020" }]"##,
    );
    for gpu in adapters() {
        let image = TestRenderer::new(&gpu, [501, 200]).render(&world, |_| ());
        image.assert_color_at(OBSTACLE, &[[16.0, 8.5], [16.4, 7.9], [22.6, 13.4], [31.7, 10.0]]);
        image.assert_color_at(FLOOR, &[[16.8, 7.4], [23.1, 13.8], [31.7, 11.7], [12.0, 12.0]]);
        image.assert_color_at([255, 64, 32, 255], &[[39.0, 1.0], [1.0, 1.0], [39.0, 19.0], [0.5, 19.5]]);
        image.assert_color_at(OUTSIDE, &[[41.0, 1.0], [-1.0, 1.0]]);
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn an_obstacle_across_a_seam_shows_and_lights_up_on_both_sides_and_not_outside() {
    let world = world(
        "world = { width = 40, height = 20, periodic = true }
        rect = [{ x = 37, y = 8, width = 6, height = 4 }]
        peg = [{ x = 0, y = 0, radius = 3 }]",
    );
    let peg = world.obstacles().get(1);
    let (probe, doomed) = (ToolPreview::Probe(Vec2::new(1.0, 9.0).into()), ToolPreview::Deletion(peg));
    for gpu in adapters() {
        let mut renderer = TestRenderer::new(&gpu, [501, 200]);
        for (sketch, rect_color, peg_color) in
            [(None, OBSTACLE, OBSTACLE), (Some(probe), HIGHLIGHT, OBSTACLE), (Some(doomed), OBSTACLE, WARNING)]
        {
            let image = renderer.render(&world, |picture| picture.sketch = sketch);
            image.assert_color_at(rect_color, &[[38.0, 11.0], [2.0, 11.0]]);
            image.assert_color_at(peg_color, &[[1.0, 1.0], [39.0, 1.0], [1.0, 19.0], [39.0, 19.0]]);
            image.assert_color_at(FLOOR, &[[4.0, 11.0], [36.0, 1.0]]);
            image.assert_color_at(OUTSIDE, &[[41.0, 11.0], [-1.0, 11.0], [-1.0, 1.0], [41.0, 19.0]]);
        }
    }
}

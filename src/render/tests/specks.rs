//! The light of small balls, and what it takes to show the same balls again.

use std::f64::consts::PI;

use super::harness::*;
use crate::geometry::{Rect, Vec2};
use crate::render::*;

/// Each adapter, and each again with no room for sums, so that it draws points.
fn devices() -> Vec<Gpu> {
    let cramped = |adapter: wgpu::Adapter| {
        let limits = wgpu::Limits { max_storage_buffer_binding_size: 1024, ..adapter.limits() };
        pollster::block_on(Gpu::connect(limits, adapter)).unwrap()
    };
    // Two devices of one OpenGL adapter would share a context.
    adapters().map(|gpu| gpu.adapter.clone()).map(cramped).into_iter().chain(adapters()).collect()
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn four_times_the_specks_give_four_times_the_light() {
    // The second is so thin that it needs a gain.
    for radius in [1.0, 0.2] {
        let world = world(&format!(
            "world = {{ width = 1200, height = 600 }}
            swarm = [
                {{ count = 40000, radius = {radius}, color = 'white', region = {{ right = 600 }} }},
                {{ count = 10000, radius = {radius}, color = 'white', region = {{ left = 600 }} }},
            ]"
        ));
        let gain = ColorScale::of(&world.world_view()).speck_gain();
        assert_eq!(gain > 1.0, radius < 1.0);
        for gpu in devices() {
            let image = TestRenderer::new(&gpu, [240, 120]).render(&world, |_| ());
            for (left, balls) in [(20.0, 40_000.0), (620.0, 10_000.0)] {
                let (found, expected) = (
                    image.white_cover(Rect::new(left, 20.0, left + 560.0, 580.0)),
                    gain * balls * PI * radius * radius / 360_000.0,
                );
                assert!((found / expected - 1.0).abs() < 0.02, "{found} is not {expected} on {}", gpu.name());
            }
        }
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn the_light_stays_the_same_from_specks_to_circles() {
    let world = world("world = { area_fraction = 0.4, periodic = true }\nswarm = [{ count = 2000, color = 'white' }]");
    let bounds = world.settings().bounds();
    for gpu in devices() {
        for radius in [0.2, 0.4, 0.55, 0.58, 0.7, 1.0, 1.5, 3.0] {
            let image = TestRenderer::new(&gpu, [(bounds.width() * radius) as u32; 2]).render(&world, |_| ());
            let found = image.white_cover(bounds.grown(-1.0 / radius));
            assert!((found / 0.4 - 1.0).abs() < 0.02, "{found} at a radius of {radius} pixels on {}", gpu.name());
        }
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn the_gain_of_a_thin_gas_fades_out_before_its_specks_become_circles() {
    let world = world("world = { area_fraction = 0.01 }\nswarm = [{ count = 1000, color = 'white' }]");
    let bounds = world.settings().bounds();
    for gpu in adapters() {
        let cover_at = |radius: f64| {
            let image = TestRenderer::new(&gpu, [(bounds.width() * radius) as u32; 2]).render(&world, |_| ());
            image.white_cover(bounds.grown(-1.0 / radius)) / 0.01
        };
        let [small, speck, circle] = [0.1, 0.55, 0.58].map(cover_at);
        assert!(
            small > 10.0 && (speck - 1.0).abs() < 0.03 && (circle - 1.0).abs() < 0.03,
            "{small}, {speck}, {circle}"
        );
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn the_same_balls_are_uploaded_again_only_for_a_deep_zoom() {
    let world = world("world = { area_fraction = 0.3 }\nswarm = [{ count = 5000 }]");
    let edge = world.ball(7).unwrap().position + Vec2::new(1.0, 0.0);
    for gpu in adapters() {
        let mut renderer = TestRenderer::new(&gpu, [100, 100]);
        for (revision, center, scale, is_uploaded) in [
            (1, Vec2::new(100.0, 100.0), 0.4, true),
            (1, Vec2::new(100.0, 100.0), 0.4, false),
            (1, Vec2::new(30.3, 170.7), 0.5, false),
            (1, edge, 9.0, false),
            (1, edge, 5000.0, true),
            (1, edge + Vec2::new(0.004, 0.001), 5000.0, false),
            (2, edge, 9.0, true),
        ] {
            let aim = |picture: &mut Picture| (picture.camera.center, picture.camera.scale) = (center, scale);
            let image = renderer.render(&world, |picture| {
                aim(picture);
                picture.revision = Some(revision);
            });
            let fresh = TestRenderer::new(&gpu, [100, 100]).render(&world, aim);
            let walls = TestRenderer::new(&gpu, [100, 100]).render(
                &super::harness::world(&format!("world = {{ width = {0}, height = {0} }}", world.settings().width)),
                aim,
            );
            assert_eq!(image.drawn.bytes > walls.drawn.bytes, is_uploaded, "at {center:?} and {scale}");
            assert!(
                image.pixels.iter().zip(&fresh.pixels).all(|(kept, fresh)| kept.abs_diff(*fresh) <= 2),
                "at {scale}"
            );
        }
    }
}

//! Where the debug views, the marks and the trails are drawn.

use super::harness::*;
use crate::choice::Choice;
use crate::engine::Options;
use crate::geometry::Vec2;
use crate::model::StartHeights;
use crate::render::palette::{ACCENT, FLOOR, HIGHLIGHT, Rgba, WARNING, heat, tile_color};
use crate::render::*;

const GREEN: Rgba = [0, 255, 0, 255];
/// Ten pixels a unit.
const SIZE: [u32; 2] = [400, 200];

/// In one step, the ball goes from (10, 4) to the rect at (19, 10), and back to (10, 16).
const BOUNCE: &str = "world = { width = 40, height = 20, dt = 1 }
    rect = [{ x = 20, y = 5, width = 4, height = 10 }]
    ball = [{ x = 10, y = 4, vx = 18, vy = 12, radius = 1, color = 'lime' }]";

fn showing(view: DebugView) -> Look {
    Look { views: std::array::from_fn(|index| DebugView::ALL[index] == view), ..Look::default() }
}

impl Screenshot {
    /// Asserts that `color` covers over half of a pixel next to each of `on`, as a thin line does, and that each of
    /// `off` is bare.
    #[track_caller]
    fn has_line(&self, color: Rgba, on: &[[f64; 2]], off: &[[f64; 2]]) {
        let distance = |a: Rgba, b: Rgba| (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel]))).sum::<u32>();
        let around =
            |[x, y]: [f64; 2]| [-0.1, 0.0, 0.1].map(|dx| [-0.1, 0.0, 0.1].map(|dy| self.at(x + dx, y + dy))).concat();
        for &place in on {
            let is_there = around(place).into_iter().any(|found| distance(found, color) < distance(found, FLOOR));
            assert!(is_there, "no {color:?} at {place:?}: {:?}", around(place));
        }
        off.iter().flat_map(|&place| around(place)).for_each(|found| assert_color(found, FLOOR));
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn a_path_has_its_balls_colour_and_bends_at_the_contact_in_the_last_step_and_the_coming_one() {
    let before = world(BOUNCE);
    let (start, step) = (before.world_view(), RecordedStep::take(&mut world(BOUNCE), &|| false).unwrap());
    for gpu in adapters() {
        let mut renderer = TestRenderer::new(&gpu, SIZE);
        let mut both = |view| {
            let (look, paths, collisions) = (showing(view), Some(&step.paths), &step.collisions[..]);
            [
                renderer.render_view(&step.world_view, |picture| {
                    *picture = Picture { look, paths, collisions, ..*picture }
                }),
                renderer.render_view(&start, |picture| *picture = Picture { look, coming: Some(&step), ..*picture }),
            ]
        };
        for image in both(DebugView::Paths) {
            let on_path = [[13.0, 6.0], [19.0, 10.0], [16.0, 12.0]];
            image.has_line(GREEN, &on_path, &[[10.0, 10.0], [13.0, 7.0], [19.6, 10.0]]);
        }
        for image in both(DebugView::Contacts) {
            image.has_line(HIGHLIGHT, &[[20.0, 10.0]], &[[13.0, 6.0]]);
            image.has_line(ACCENT, &[[19.3, 10.0]], &[[19.3, 11.0], [18.0, 10.0]]);
        }
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn clearance_is_one_radius_from_obstacles_and_walls_and_only_a_tunnelled_ball_is_ringed() {
    let mut world = world(BOUNCE);
    world.add_ball(crate::Ball::new(Vec2::new(32.0, 10.0), 2.0)).unwrap();
    for gpu in adapters() {
        let mut renderer = TestRenderer::new(&gpu, SIZE);
        let image = renderer.render(&world, |picture| picture.look = showing(DebugView::Clearance));
        let on_line = [[19.0, 10.0], [22.0, 16.0], [19.29, 4.29], [1.0, 10.0], [30.0, 19.0]];
        image.has_line(ACCENT, &on_line, &[[19.0, 4.0], [18.5, 10.0]]);
        let image = renderer.render(&world, |picture| picture.tunnelled = &[1]);
        image.has_line(WARNING, &[[34.2, 10.0], [32.0, 7.8]], &[[11.3, 4.0], [34.7, 10.0]]);
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn the_heat_map_counts_each_cell_and_dims_the_balls_over_it() {
    let mut world = world(
        "world = { width = 40, height = 20 }
        ball = [{ x = 12, y = 2, radius = 1 }, { x = 18, y = 2, radius = 1 }, { x = 35, y = 15, radius = 1, color = 'lime' }]",
    );
    world.set_options(Options { cell_size: Some(10.0), ..Options::default() }).unwrap();
    for gpu in adapters() {
        let image = TestRenderer::new(&gpu, SIZE).render(&world, |picture| picture.look = showing(DebugView::Grid));
        assert_eq!(image.drawn.notes.fullest_cell, Some(2));
        image.assert_color_at(heat(1.0), &[[10.5, 9.5]]);
        image.assert_color_at(heat(0.5), &[[30.5, 10.5]]);
        image.assert_color_at(FLOOR, &[[9.5, 9.5], [20.5, 5.0]]);
        assert!((heat(0.5)[1] + 30..128).contains(&image.at(35.0, 15.0)[1]), "{:?}", image.at(35.0, 15.0));
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn a_ball_keeps_the_colour_of_where_it_began_when_it_moves_and_another_is_removed() {
    let mut world = world(
        "world = { width = 40, height = 20, dt = 1 }
        ball = [{ x = 5, y = 9, radius = 1 }, { x = 15, y = 15, vy = -10, radius = 1 }, { x = 25, y = 5, vy = 10, radius = 1 }]",
    );
    let start_heights = StartHeights::of(&world.world_view());
    world.step().unwrap();
    world.remove_ball(0).unwrap();
    let (world_view, look) = (world.world_view(), Look { color_by: crate::model::ColorBy::Start, ..Look::default() });
    for gpu in adapters() {
        let mut renderer = TestRenderer::new(&gpu, SIZE);
        let image = renderer
            .render_view(&world_view, |picture| (picture.look, picture.start_heights) = (look, Some(&start_heights)));
        assert_color(image.at(15.0, 5.0), look.shade(1.0));
        assert_color(image.at(25.0, 15.0), look.shade(0.0));
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn tiles_are_outlined_where_the_engine_has_them_with_a_halo_beyond() {
    let mut world = world(
        "world = { width = 40, height = 20 }
        swarm = [{ count = 200, radius = 0.05, deviation = 0.01, region = { bottom = 3 } }]",
    );
    world.set_options(Options { tile_balls: Some(100), halo: Some(2.0), ..Options::default() }).unwrap();
    world.step().unwrap();
    let tiles = world.world_view().tiles;
    let border = tiles[0].region.right;
    assert!(tiles.len() == 2 && (10.0..30.0).contains(&border), "{tiles:?}");
    for gpu in adapters() {
        let image = TestRenderer::new(&gpu, SIZE).render(&world, |picture| picture.look = showing(DebugView::Tiles));
        image.has_line(HIGHLIGHT, &[[border, 8.0], [border, 17.0]], &[[border - 2.6, 12.0], [border + 2.6, 12.0]]);
        for (tile, x) in [(0, border + 1.0), (1, border - 1.0)] {
            let tint = |channel: usize| {
                (f64::from(tile_color(tile)[channel]) * 80.0 + f64::from(FLOOR[channel]) * 175.0) / 255.0
            };
            assert_color(image.at(x, 12.0), std::array::from_fn(|channel| tint(channel).round() as u8));
        }
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn a_fast_balls_trail_is_unbroken_round_a_bounce_and_stays_in_the_world_as_the_camera_moves() {
    let is_trail = |found: Rgba| found[1] > FLOOR[1] + 60;
    let before = world(BOUNCE);
    let mut world = world(BOUNCE);
    let (start, step) = (before.world_view(), RecordedStep::take(&mut world, &|| false).unwrap());
    let turns: Vec<_> = step.paths.turns(&world).collect();
    for gpu in adapters() {
        let mut renderer = TestRenderer::new(&gpu, SIZE);
        let mut render = |world_view, zoom: f64, generation| {
            renderer.render_view(world_view, |picture| {
                (picture.look.trails, picture.turns, picture.generation) = (true, Some(&turns[..]), generation);
                picture.scale.top_speed = 1.0;
                picture.camera.zoom_at(Vec2::new(150.0, 80.0), 10.0 * zoom);
            })
        };
        render(&start, 1.0, 0);
        for zoom in [1.0, 1.3, 0.7] {
            let image = render(&step.world_view, zoom, 0);
            for along in (0..=16).map(|part| f64::from(part) / 2.0) {
                let (x, rise) = (19.0 - along, along / 1.5);
                let is_unbroken = is_trail(image.at(x, 10.0 - rise)) && is_trail(image.at(x, 10.0 + rise));
                assert!(is_unbroken, "a gap at {x}, at zoom {zoom}");
            }
            assert_color(image.at(10.0, 10.0), FLOOR);
        }
        assert_color(render(&step.world_view, 1.0, 1).at(16.0, 8.0), FLOOR);
    }
}

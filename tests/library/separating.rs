//! Separation succeeds where there is room, moves balls little, and otherwise names the cause.

use std::f64::consts::PI;
use std::fmt::Write;
use std::fs;

use carom::{Ball, LoadError, Rect, Scene, Separation, State, Vec2};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;
use tempfile::tempdir;

use crate::from_toml;

fn ball(x: f64, y: f64, radius: f64) -> Ball {
    Ball::new(Vec2::new(x, y), radius)
}

/// Numbers from `low` to `high`, from a stream that never changes.
fn uniform() -> impl FnMut(f64, f64) -> f64 {
    let mut random = Pcg64Mcg::new(1);
    move |low, high| low + (high - low) * (random.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
}

/// Loads a square world with the balls in a table.
fn try_separating(side: f64, balls: &[Ball], rects: &[Rect]) -> Result<(State, Separation), LoadError> {
    let mut scene = format!("[world]\nwidth = {side:?}\nheight = {side:?}\n[[swarm]]\nfile = 'balls.csv'\n");
    for Rect { left, top, right, bottom } in rects {
        writeln!(scene, "[[rect]]\nleft = {left:?}\ntop = {top:?}\nright = {right:?}\nbottom = {bottom:?}").unwrap();
    }
    let mut table = String::from("x,y,radius\n");
    for ball in balls {
        writeln!(table, "{},{},{}", ball.position.x, ball.position.y, ball.radius).unwrap();
    }
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("scene.toml"), scene).unwrap();
    fs::write(folder.path().join("balls.csv"), table).unwrap();
    Scene::open(folder.path().join("scene.toml"))?.with_separation().build_with_report()
}

fn assert_apart(state: &State) {
    let audit = state.audit();
    assert!(audit.max_overlap < 1e-12 && audit.escaped == 0, "{audit:?}");
}

fn separated(side: f64, balls: &[Ball], rects: &[Rect]) -> (State, Separation) {
    let (state, separation) = try_separating(side, balls, rects).unwrap();
    assert_apart(&state);
    assert!(state.balls().iter().map(|ball| ball.radius).eq(balls.iter().map(|ball| ball.radius)));
    (state, separation)
}

fn assert_says(error: &LoadError, line: usize, cause: &str) {
    assert!(error.line() == Some(line) && error.to_string().contains(cause), "{error}");
}

/// Upright walls with no thickness.
fn bars(places: impl IntoIterator<Item = f64>, top: f64, bottom: f64) -> Vec<Rect> {
    places.into_iter().map(|x| Rect::new(x, top, x, bottom)).collect()
}

/// Clumps of units with radii from 4 to 40, with thin walls through them, in a world of side 8,000.
fn game_frame() -> (Vec<Ball>, Vec<Rect>) {
    let (mut between, mut balls, mut walls) = (uniform(), Vec::new(), Vec::new());
    let centers: Vec<Vec2> = (0..8).map(|_| Vec2::new(between(1000.0, 7000.0), between(1000.0, 7000.0))).collect();
    let mut near = |center: Vec2| {
        let mut offset = || between(-450.0, 450.0) + between(-450.0, 450.0);
        center + Vec2::new(offset(), offset())
    };
    for &center in &centers {
        balls.extend([4.0, 6.0, 8.0, 16.0, 40.0].repeat(80).into_iter().map(|radius| Ball::new(near(center), radius)));
    }
    for &center in &centers {
        for size in [Vec2::new(500.0, 2.0), Vec2::new(0.0, 500.0)].repeat(15) {
            let corner = near(center);
            walls.push(Rect::spanning(corner, corner + size));
        }
    }
    (balls, walls)
}

#[test]
fn scenes_that_pushing_separates_keep_the_bits_of_the_first_release() {
    let heap = separated(2000.0, &[ball(1000.0, 1000.0, 1.0); 1000], &[]).0;
    assert_eq!(heap.checksum().to_string(), "10cbf1da74513512");
    let swarm = from_toml("world = { area_fraction = 0.75 }\nswarm = [{ count = 2000, radius = [1, 3] }]");
    assert_eq!(swarm.checksum().to_string(), "b86ad8f95986bc5b");
}

#[test]
fn a_heap_becomes_a_compact_patch() {
    let mut between = uniform();
    let mixed: Vec<Ball> = (0..4000).map(|_| ball(1e4, 1e4, between(4.0, 40.0))).collect();
    // The side of the world, the heap, and the angle that is open around it.
    let heaps = [
        (2000.0, vec![ball(1000.0, 1000.0, 1.0); 2000], 2.0 * PI),
        (2000.0, vec![ball(0.0, 0.0, 1.0); 10_000], PI / 2.0),
        (2e4, mixed, 2.0 * PI),
    ];
    for (side, balls, angle) in heaps {
        let separation = separated(side, &balls, &[]).1;
        let covered: f64 = balls.iter().map(|ball| PI * ball.radius * ball.radius).sum();
        let patch = angle / 2.0 * separation.furthest * separation.furthest;
        assert!(covered / patch > 0.65, "{separation}");
    }
}

#[test]
fn a_heap_can_fill_most_of_the_world() {
    let separation = separated(100.0, &[ball(5.0, 5.0, 1.0); 2500], &[]).1;
    assert_eq!(separation.moved, 2500);
}

#[test]
fn a_wedged_ball_goes_to_the_nearest_free_place_and_no_other_moves() {
    let block = [Rect::new(20.0, 10.0, 50.0, 90.0), Rect::new(50.0, 10.0, 70.0, 90.0)];
    // The obstacles, where a ball of radius 2 starts, and how far the nearest free place is.
    let cases = [
        (bars([47.0, 48.5, 50.0, 51.5], 10.0, 90.0), 49.5, 4.0),
        (vec![Rect::new(3.0, 10.0, 30.0, 90.0)], 1.5, 30.5),
        (block.to_vec(), 49.0, 23.0),
        (vec![block[0], Rect::new(49.0, 10.0, 70.0, 90.0)], 49.5, 22.5),
    ];
    for (rects, x, nearest) in cases {
        let separation = separated(100.0, &[ball(90.0, 95.0, 1.0), ball(x, 50.0, 2.0)], &rects).1;
        assert!(separation.moved == 1 && (separation.furthest - nearest).abs() < 0.05, "{rects:?}: {separation}");
    }
}

#[test]
fn the_only_place_is_found_though_the_ball_fits_it_exactly() {
    let rects = bars([3.0, 6.0, 9.0, 12.0, 15.3, 19.3], 0.0, 21.0);
    let state = separated(21.0, &[ball(4.0, 10.0, 2.0)], &rects).0;
    assert!((state.balls()[0].position - Vec2::new(17.3, 10.0)).length() < 0.05, "{:?}", state.balls());
}

#[test]
fn balls_leave_a_block_of_flush_tiles_by_the_nearest_side() {
    let corners = (0..400).map(|tile| Vec2::new(f64::from(tile % 20 + 2), f64::from(tile / 20 + 2)) * 50.0);
    let tiles: Vec<Rect> = corners.map(|corner| Rect::spanning(corner, corner + Vec2::new(50.0, 50.0))).collect();
    let mut between = uniform();
    let balls: Vec<Ball> = (0..200).map(|_| ball(between(100.0, 1100.0), between(100.0, 1100.0), 2.0)).collect();
    let state = separated(1200.0, &balls, &tiles).0;
    for (before, after) in balls.iter().zip(state.balls()) {
        let depth = 500.0 - (before.position.x - 600.0).abs().max((before.position.y - 600.0).abs());
        assert!((after.position - before.position).length() < depth + 8.0, "{before:?} to {after:?}");
    }
}

#[test]
fn an_overfull_room_stays_full_and_spills_the_rest() {
    let room = Rect::new(200.0, 200.0, 260.0, 260.0);
    let mut walls = bars([room.left, room.right], room.top, room.bottom);
    walls.extend([room.top, room.bottom].map(|y| Rect::new(room.left, y, room.right, y)));
    let mut between = uniform();
    let balls: Vec<Ball> = (0..400).map(|_| ball(between(203.0, 257.0), between(203.0, 257.0), 2.0)).collect();
    let (state, separation) = separated(500.0, &balls, &walls);
    let inside = state.balls().iter().filter(|ball| room.contains(ball.position)).count();
    assert!(inside > 140 && separation.furthest < 60.0, "{inside} inside; {separation}");
}

#[test]
fn a_game_frame_among_thin_walls_is_separated_by_short_moves() {
    let (balls, walls) = game_frame();
    let open = separated(8000.0, &balls, &[]).1;
    let (state, walled) = separated(8000.0, &balls, &walls);
    assert!(walled.mean < 2.0 * open.mean, "{walled}, but without walls {open}");

    // By brute force, the ball that went furthest had no free place that was much nearer.
    let has_gone_furthest = |&id: &usize| (state.balls()[id].position - balls[id].position).length() == walled.furthest;
    let id = (0..balls.len()).find(has_gone_furthest).unwrap();
    let (start, radius) = (balls[id].position, balls[id].radius);
    let is_free = |place: Vec2| {
        let is_clear_of = |other: &Ball| (other.position - place).length() >= other.radius + radius;
        walls.iter().all(|wall| (wall.nearest_point(place) - place).length() >= radius)
            && state.balls().iter().filter(|other| other.radius >= radius).all(is_clear_of)
    };
    let offsets = (-100..100).flat_map(|x| (-100..100).map(move |y| Vec2::new(f64::from(x), f64::from(y)) * 0.01));
    let mut nearer = offsets.filter(|offset| offset.length() < 0.95).map(|offset| start + offset * walled.furthest);
    assert_eq!(nearer.find(|&place| is_free(place)), None, "{walled}");
}

#[test]
fn a_ball_that_fits_nowhere_is_named_with_its_line() {
    let rects = bars((1..10).map(|bar| f64::from(bar) * 10.0), 0.0, 100.0);
    let balls = [ball(5.0, 5.0, 1.0), ball(5.0, 5.0, 1.0), ball(50.0, 50.0, 8.0)];
    let error = try_separating(100.0, &balls, &rects).unwrap_err();
    assert!(error.file().ends_with("balls.csv"), "{error}");
    assert_says(&error, 4, "ball 2: a ball of radius 8 fits nowhere");
}

#[test]
fn a_ball_after_a_generated_swarm_is_named_by_its_own_id() {
    let folder = tempdir().unwrap();
    let scene = "world = { width = 20, height = 20 }\nrect = [{ x = 10, y = 0, width = 0, height = 20 }]
        swarm = [{ count = 5 }, { file = 'balls.csv' }]";
    fs::write(folder.path().join("scene.toml"), scene).unwrap();
    fs::write(folder.path().join("balls.csv"), "x,y,radius\n10,10,6\n").unwrap();
    let error = Scene::open(folder.path().join("scene.toml")).unwrap().with_separation().build().unwrap_err();
    assert_says(&error, 2, "ball 5: a ball of radius 6 fits nowhere");
}

#[test]
fn a_world_that_is_too_full_is_blamed_rather_than_a_ball() {
    let half = [Rect::new(20.0, 0.0, 40.0, 40.0), Rect::new(25.0, -5.0, 50.0, 30.0)];
    for (count, cause) in
        [(382, "cover 1.50 times the area that is free"), (224, "cover 0.88 of the area that is free")]
    {
        let error = try_separating(40.0, &vec![ball(5.0, 5.0, 1.0); count], &half).unwrap_err();
        assert!(error.file().ends_with("scene.toml"), "{error}");
        assert_says(&error, 1, cause);
    }
}

#[test]
fn too_few_wide_gaps_are_not_called_a_full_world() {
    let rects = bars((2..20).map(|bar| f64::from(bar) * 5.0), 0.0, 100.0);
    let error = try_separating(100.0, &[ball(5.0, 50.0, 4.9); 11], &rects).unwrap_err();
    assert!(error.to_string().contains("taken every gap that is wide enough for a ball of radius 4.9"), "{error}");
}

#[test]
fn a_search_along_endless_cracks_ends_and_says_so() {
    let slabs: Vec<Rect> = (1..9).map(|slab| f64::from(slab) * 1e8).map(|x| Rect::new(x, 0.0, x + 1e8, 1e9)).collect();
    let error = try_separating(1e9, &[ball(5e8, 5e8, 1.0)], &slabs).unwrap_err();
    assert_says(&error, 2, "was given up");
}

#[test]
fn a_generated_ball_that_is_wedged_does_not_fail_the_swarm() {
    assert_apart(&from_toml(
        "world = { area_fraction = 0.55 }
        swarm = [{ count = 20000, radius = [0.3, 2] }]
        scatter = [{ count = 100, line_share = 0.5 }]",
    ));
}

#[test]
fn rescued_swarms_keep_to_their_regions_and_leave_given_balls_alone() {
    let state = from_toml(
        "world = { width = 100, height = 50 }
        rect = [{ x = 1, y = 0, width = 0, height = 50, repeat = [20, 1], spacing = [1, 0] }]
        ball = [{ x = 50, y = 25, radius = 9 }]
        swarm = [{ count = 230, radius = [0.8, 1.3], region = { right = 50 } }, { count = 50, region = { left = 50 } }]",
    );
    assert_apart(&state);
    assert_eq!(state.balls()[0].position, Vec2::new(50.0, 25.0));
    assert!(state.balls()[1..231].iter().all(|ball| ball.position.x + ball.radius <= 50.0 + 1e-12));
    assert!(state.balls()[231..].iter().all(|ball| ball.position.x - ball.radius >= 50.0 - 1e-12));
}

#[test]
fn the_generator_blames_the_swarm_that_is_short_of_room() {
    let refusal = |rect: &str| {
        let scene = format!(
            "world = {{ width = 80, height = 40 }}\nrect = [{{ y = 0, height = 40, {rect} }}]
            [[swarm]]\ncount = 20\nregion = {{ right = 40 }}
            [[swarm]]\ncount = 191\nregion = {{ left = 40 }}"
        );
        Scene::from_toml(&scene).unwrap().build().unwrap_err()
    };
    assert_says(&refusal("x = 50, width = 30"), 6, "191 balls cannot fit: the balls cover 1.50 times the area");
    let comb = "x = 41, width = 0, repeat = [39, 1], spacing = [1, 0]";
    assert_says(&refusal(comb), 6, "191 balls cannot fit: a ball of radius 1 fits nowhere");
}

#[test]
fn a_ball_between_four_pegs_goes_to_the_nearest_place_where_it_fits() {
    let scene = "world = { width = 20, height = 20 }
        peg = [{ x = 8, y = 8, radius = 1, repeat = [2, 2], spacing = [4, 4] }]
        ball = [{ x = 10.2, y = 10.1, radius = 2 }]";
    let state = Scene::from_toml(scene).unwrap().with_separation().build().unwrap();
    assert_apart(&state);
    // There it touches the two pegs on the right.
    assert!((state.balls()[0].position - Vec2::new(12.0 + 5_f64.sqrt(), 10.0)).length() < 0.05, "{:?}", state.balls());
}

#[test]
fn a_swarm_finds_the_room_above_pegs_that_it_cannot_fit_between() {
    assert_apart(&from_toml(
        "world = { width = 100, height = 100 }
        peg = [{ x = 2, y = 30, radius = 1, repeat = [25, 18], spacing = [4, 4] }]
        swarm = [{ count = 130, radius = [1.5, 2.5] }]",
    ));
}

#[test]
fn no_start_has_an_overlap_among_obstacles_of_any_shape() {
    let (mut between, mut built) = (uniform(), 0);
    for case in 0..90 {
        let (gap, size) = (between(2.5, 6.0), between(0.0, 1.0));
        let lattice = format!("repeat = [{}, 5], spacing = [{gap}, {gap}]", (40.0 / gap) as u32);
        let obstacles = match case % 3 {
            0 => format!("peg = [{{ x = 0, y = 12, radius = {size}, {lattice} }}]"),
            1 => format!("rect = [{{ x = -0.5, y = 12, width = {size}, height = 1, {lattice} }}]"),
            _ => format!("segment = [{{ from = [-1, 12], to = [0, 14], radius = {}, {lattice} }}]", size / 2.0),
        };
        let given = format!("{{ x = {}, y = {}, radius = 2 }}", between(0.0, 40.0), between(12.0, 30.0));
        let (count, radius) = (between(5.0, 45.0) as u32, ["1.6", "[1, 2.5]", "1.6, clumps = 2"][case / 3 % 3]);
        let text = format!(
            "world = {{ width = 40, height = 40, periodic = {}, seed = {case} }}\n{obstacles}
            ball = [{given}]\nswarm = [{{ count = {count}, radius = {radius} }}]",
            case % 2 == 0
        );
        match Scene::from_toml(&text).unwrap().with_separation().build() {
            Ok(state) => {
                assert!(state.audit().max_overlap < 1e-12, "{text}");
                built += 1;
            }
            Err(error) => assert!(error.to_string().contains("cannot fit"), "{text}: {error}"),
        }
    }
    assert!(built > 60, "{built}");
}

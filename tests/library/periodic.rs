//! Worlds whose edges are joined.

use carom::{Ball, Circle, Engine, Party, Rect, Scene, Segment, State, Vec2};

use crate::{both_engines, from_toml, refusal, world, world_with};

fn gas(balls: usize, fraction: f64, keys: &str) -> State {
    from_toml(&format!(
        "world = {{ area_fraction = {fraction}, periodic = true }}\nswarm = [{{ count = {balls}, {keys} }}]"
    ))
}

fn in_a_box(contents: &str) -> State {
    from_toml(&format!("world = {{ width = 20, height = 10, dt = 1, periodic = true }}\n{contents}"))
}

fn momentum(state: &State) -> Vec2 {
    state.balls().iter().fold(Vec2::ZERO, |sum, ball| sum + ball.velocity * ball.mass)
}

fn assert_inside(state: &State) {
    let (width, height) = (state.settings().width, state.settings().height);
    assert!(
        state
            .balls()
            .iter()
            .all(|ball| (0.0..width).contains(&ball.position.x) && (0.0..height).contains(&ball.position.y))
    );
}

#[test]
fn a_bullet_makes_laps_and_they_are_counted_but_not_as_collisions() {
    let start = in_a_box("ball = [{ x = 5, y = 5, vx = 215, vy = -37, radius = 1 }]");
    for engine in [Engine::Exact, Engine::Reference, Engine::Naive] {
        let mut world = world_with(&start, |options| options.engine = engine);
        assert_eq!(world.step().unwrap().total(), 0);
        let unwrapped = world.ball(0).unwrap().position
            + Vec2::new(20.0 * world.image(0)[0] as f64, 10.0 * world.image(0)[1] as f64);
        assert!((unwrapped - Vec2::new(220.0, -32.0)).length() < 1e-12, "{engine:?}: {unwrapped:?}");
        assert_inside(&world.state());
    }
}

#[test]
fn balls_meet_balls_and_obstacles_across_a_seam_and_its_corner() {
    let ball = "{ x = 17, y = 7, vx = 3, vy = 3, radius = 1 }";
    for (contents, velocity) in [
        (format!("ball = [{ball}, {{ x = 1, y = 1, radius = 1 }}]"), Vec2::ZERO),
        (format!("ball = [{ball}]\npeg = [{{ x = 1, y = 1, radius = 1 }}]"), Vec2::new(-3.0, -3.0)),
        (format!("ball = [{ball}]\nrect = [{{ x = 0, y = 0, width = 2, height = 2 }}]"), Vec2::new(-3.0, -3.0)),
        (format!("ball = [{ball}]\nsegment = [{{ from = [0, 0], to = [0, 10] }}]"), Vec2::new(-3.0, 3.0)),
    ] {
        for mut world in both_engines(&in_a_box(&contents)) {
            assert_eq!(world.step().unwrap().total(), 1, "{contents}");
            assert!((world.ball(0).unwrap().velocity - velocity).length() < 1e-12, "{contents}");
        }
    }
}

#[test]
fn a_periodic_gas_keeps_its_momentum_its_energy_and_its_distance() {
    for (start, steps) in [
        (gas(5000, 0.4, "radius = [1, 3], velocity = [9, -4]"), 500),
        (gas(4, 0.3, "deviation = 3000, velocity = [900, 400]"), 200),
    ] {
        let mut world = world(&start);
        let counts = world.advance(steps).unwrap();
        let end = world.state();
        assert!(counts.ball > 10_000 && counts.wall == 0, "{counts:?}");
        assert!((momentum(&end) - momentum(&start)).length() < 1e-10 * momentum(&start).length());
        assert!((end.energy() / start.energy() - 1.0).abs() < 1e-10 && end.audit().max_overlap < 1e-9);
        assert_inside(&end);
    }
}

#[test]
fn the_naive_engine_keeps_balls_apart_across_the_seams() {
    let start = in_a_box("ball = [{ x = 18, y = 9, vx = 2.5, radius = 1 }, { x = 1.5, y = 9, radius = 1 }]");
    let mut world = world_with(&start, |options| options.engine = Engine::Naive);
    world.set_position(1, Vec2::new(19.5, 0.75)).unwrap();
    assert_eq!(world.step().unwrap().ball, 0);
    world.set_position(0, Vec2::new(16.5, 9.5)).unwrap();
    assert_eq!(world.step().unwrap().ball, 1);
}

#[test]
fn threads_tiles_and_cell_sizes_change_no_bit_of_a_large_periodic_world() {
    let strip = "world = { width = 6.5, height = 9000, periodic = true }\nswarm = [{ count = 6000 }]";
    let maze =
        "world = { area_fraction = 0.3, periodic = true }\nswarm = [{ count = 9000 }]\nscatter = [{ count = 900 }]";
    for start in
        [gas(30_000, 0.3, "velocity = [40, 25]"), gas(6000, 0.3, "deviation = 200"), from_toml(strip), from_toml(maze)]
    {
        let balls = start.balls().len();
        let ends =
            [(1, Some(balls), None), (2, None, None), (3, Some(400), Some(3.0)), (2, Some(balls / 3), Some(11.0))].map(
                |plan| {
                    let mut world = world_with(&start, |options| {
                        (options.threads, options.tile_balls, options.cell_size) = (Some(plan.0), plan.1, plan.2)
                    });
                    (world.advance(12).unwrap(), world.state())
                },
            );
        assert!(ends.iter().all(|end| *end == ends[0]) && ends[0].1.audit().max_overlap < 1e-9, "{balls} balls");
    }
}

#[test]
fn generated_balls_lie_on_the_seams_as_densely_as_anywhere() {
    for (fraction, keys) in [(0.3, ""), (0.7, ""), (0.75, "radius = [1, 1.5]")] {
        let start = gas(4000, fraction, keys);
        let side = start.settings().width;
        let is_on_seam = |ball: &&Ball| {
            [ball.position.x, ball.position.y].iter().any(|&at| at < ball.radius || at > side - ball.radius)
        };
        let expected: f64 = start.balls().iter().map(|ball| 4.0 * ball.radius / side).sum();
        let found = start.balls().iter().filter(is_on_seam).count() as f64;
        assert!(
            (0.7..1.3).contains(&(found / expected)) && start.audit().max_overlap <= 0.0,
            "{fraction}: {found} for {expected}"
        );
        assert_inside(&start);
    }
}

#[test]
fn a_dense_lattice_closes_on_itself_with_a_whole_row_on_a_seam() {
    let start = gas(4000, 0.85, "");
    let side = start.settings().height;
    let on_seam = start.balls().iter().filter(|ball| ball.position.y < 1.0 || ball.position.y > side - 1.0).count();
    assert!(on_seam as f64 > side / 2.2 && start.audit().max_overlap <= 0.0, "{on_seam}");
    assert_inside(&start);
}

#[test]
fn overlaps_across_a_seam_are_refused_or_separated() {
    let pair = "world = { width = 20, height = 10, periodic = [true, false] }
        ball = [{ x = 0.5, y = 5, radius = 1 }, { x = 19.5, y = 5, radius = 1 }]";
    assert!(refusal(pair).contains("overlaps ball 1"));
    let (state, report) = Scene::from_toml(pair).unwrap().with_separation().build_with_report().unwrap();
    assert!(state.audit().max_overlap <= 0.0 && report.furthest < 0.6, "{report}");

    let heap = format!(
        "world = {{ width = 40, height = 40, periodic = true }}\nball = [{}]",
        "{ x = 0, y = 0, radius = 1 },".repeat(150)
    );
    let (state, report) = Scene::from_toml(&heap).unwrap().with_separation().build_with_report().unwrap();
    // Packed into the one corner on this side of the seams, they would move at least 17 on average.
    assert!(state.audit().max_overlap < 1e-9 && report.mean < 12.0, "{report}");
    assert_inside(&state);
}

#[test]
fn queries_casts_and_edits_reach_across_the_seams() {
    let mut world =
        world(&in_a_box("ball = [{ x = 0.5, y = 9.5, radius = 1 }]\nrect = [{ x = 0, y = 3, width = 1, height = 1 }]"));
    for shape in [
        Circle::new(Vec2::new(19.5, 0.5), 0.5),
        Circle::new(Vec2::new(100.5, -30.5), 0.1),
        Circle::new(Vec2::ZERO, 1e9),
    ] {
        assert_eq!(world.balls_overlapping(shape).len(), 1, "{shape:?}");
    }
    assert_eq!(world.rects_overlapping(Rect::new(19.0, 13.0, 20.5, 13.5)), [0]);
    let (party, hit) = world.cast_ray(Vec2::new(5.0, 3.5), Vec2::new(1000.0, 0.0)).unwrap();
    assert_eq!((party, hit.position), (Party::Rect(0), Vec2::new(20.0, 3.5)));
    let (party, hit) = world.cast_ray(Vec2::new(5.0, 5.0), Vec2::new(2000.0, 5.0)).unwrap();
    assert!(party == Party::Ball(0) && hit.position.x > 1000.0, "{hit:?}");
    assert_eq!(world.cast_ray(Vec2::new(5.0, 6.0), Vec2::new(1e30, 0.0)), None);

    assert!(world.add_ball(Ball::new(Vec2::new(19.5, 0.5), 1.0)).is_err());
    assert!(world.add_segment(Segment::peg(Vec2::new(19.5, 0.5), 0.5)).is_err());
    assert_eq!(world.add_ball(Ball::new(Vec2::new(-10.0, 25.0), 1.0)), Ok(1));
    world.remove_ball(0).unwrap();
    assert_eq!((world.ball(0).unwrap().position, world.image(0)), (Vec2::new(10.0, 5.0), [-1, 2]));
}

#[test]
fn seams_can_be_turned_on_and_off_where_the_balls_allow_it() {
    let mut world = world(&in_a_box("ball = [{ x = 0.5, y = 5, vx = -2, radius = 1 }]"));
    let (periodic, mut walled) = (*world.settings(), *world.settings());
    walled.periodic = [false; 2];
    assert!(world.set_settings(walled).is_err());
    world.step().unwrap();
    world.set_settings(walled).unwrap();
    assert_eq!((world.advance(10).unwrap().wall, world.image(0)), (1, [0, 0]));
    world.set_settings(periodic).unwrap();
    assert_eq!((world.advance(10).unwrap().wall, world.image(0)), (0, [1, 0]));
}

#[test]
fn gravity_along_a_periodic_axis_has_no_potential() {
    let start = from_toml(
        "world = { width = 20, height = 10, gravity = [0, 6], periodic = [false, true] }
        ball = [{ x = 5, y = 1, radius = 1 }]",
    );
    let mut world = world(&start);
    world.advance(600).unwrap();
    assert!(start.energy() == 0.0 && (world.state().energy() - 1800.0).abs() < 1e-9 && world.image(0) == [0, 30]);
}

#[test]
fn a_ball_that_would_make_a_million_laps_stops_the_step() {
    for mut world in both_engines(&in_a_box("ball = [{ x = 5, y = 5, radius = 1 }]")) {
        world.set_velocity(0, Vec2::new(1e25, 0.0)).unwrap();
        assert!(world.step().unwrap_err().to_string().contains("around the world a million times"));
    }
}

#[test]
fn bad_periodic_worlds_are_refused_with_their_cause() {
    for (keys, table, cause) in [
        ("true", "ball = [{ x = 5, y = 5, radius = 1.7 }]", "line 2: ball 0: the periodic height 10 is too short"),
        ("true", "swarm = [{ count = 1, radius = 2 }]", "at least 3 times"),
        (
            "[true, false]",
            "rect = [{ x = 19, y = 1, width = 20, height = 1 }]",
            "line 2: rect 0: it covers x from 19 to 39, but may cross the seams only as far as -15 and 35",
        ),
        ("[false, true]", "peg = [{ x = 5, y = -8, radius = 1 }]", "peg 0: it covers y from -9 to -7"),
        ("[true]", "", "`periodic` must be true or false"),
        ("\"x\"", "", "like [true, false]"),
    ] {
        let error = refusal(&format!("world = {{ width = 20, height = 10, periodic = {keys} }}\n{table}"));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_peg_on_the_corner_is_hit_from_every_side() {
    let start = from_toml(
        "world = { width = 10, height = 10, periodic = true }
        peg = [{ x = 0, y = 0, radius = 2.5 }]
        ball = [{ x = 5, y = 0, radius = 0.5, vx = 4 }]",
    );
    for mut world in both_engines(&start) {
        assert_eq!(world.advance(60).unwrap().segment, 1);
        let ball = world.ball(0).unwrap();
        assert!((ball.position.x - 5.0).abs() < 1e-12 && ball.velocity == Vec2::new(-4.0, 0.0), "{ball:?}");
        for corner in [Vec2::new(9.0, 9.0), Vec2::new(1.0, 9.0), Vec2::new(9.0, 1.0)] {
            assert_eq!(world.segments_overlapping(corner), [0]);
            assert_eq!(world.cast_ray(Vec2::new(5.0, 5.0), corner - Vec2::new(5.0, 5.0)).unwrap().0, Party::Segment(0));
            assert!(world.add_ball(Ball::new(corner, 0.5)).is_err());
        }
        assert!(world.add_rect(Rect::new(14.0, 9.0, 16.0, 11.0)).is_err(), "the ball is under its image");
    }
}

#[test]
fn a_ball_rolls_along_an_endless_floor_as_if_it_had_no_seam() {
    for floor in [
        "segment = [{ from = [0, 40], to = [100, 40], radius = 1 }]",
        "segment = [{ from = [-1000, 40], to = [1000, 40], radius = 1 }]",
        "segment = [{ from = [30, 40], to = [130, 40], radius = 1 }]",
        "rect = [{ left = -1e6, right = 1e6, top = 39, bottom = 45 }]",
    ] {
        let start = from_toml(&format!(
            "world = {{ width = 100, height = 50, periodic = [true, false], gravity = [0, 10], restitution = 0.5 }}
            ball = [{{ x = 50, y = 38, radius = 1, vx = 3 }}]\n{floor}"
        ));
        for mut world in both_engines(&start) {
            world.advance(2000).unwrap();
            let ball = world.ball(0).unwrap();
            assert!((ball.position - Vec2::new(50.0, 38.0)).length() < 1e-9, "{floor}: {ball:?}");
            assert!((ball.velocity.x - 3.0).abs() < 1e-12 && world.image(0) == [1, 0], "{floor}: {ball:?}");
        }
    }
}

#[test]
fn a_large_gas_keeps_out_of_obstacles_that_cross_the_seams_under_any_tiling() {
    let start = from_toml(
        "world = { width = 300, height = 200, periodic = true }
        peg = [{ x = 0, y = 0, radius = 60 }]
        segment = [{ from = [-100, 80], to = [200, 130], radius = 2 }]
        rect = [{ x = 140, y = 180, width = 5, height = 70 }]
        swarm = [{ count = 4000, deviation = 60 }]",
    );
    let ends = [(1, 4000), (2, 300)].map(|(threads, tile_balls)| {
        let mut world =
            world_with(&start, |options| (options.threads, options.tile_balls) = (Some(threads), Some(tile_balls)));
        (world.advance(60).unwrap(), world.state())
    });
    let (counts, end) = &ends[0];
    assert!(ends[0] == ends[1] && counts.segment > 1000 && counts.rect > 100, "{counts:?}");
    for state in [&start, end] {
        let is_in_peg = |ball: &Ball| {
            ball.position.x.min(300.0 - ball.position.x).hypot(ball.position.y.min(200.0 - ball.position.y)) < 60.999
        };
        assert!(state.audit().max_overlap < 1e-9 && !state.balls().iter().any(is_in_peg));
    }
}

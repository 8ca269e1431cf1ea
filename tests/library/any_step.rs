//! The time step says only how often the caller looks: gases cool, and balls rest or move, alike at any of them.

use carom::{Ball, Engine, Scene, Settings, State, Vec2, World};

use crate::{both_engines, from_toml, refusal, world, world_with};

const STEPS_A_SECOND: [f64; 3] = [5.0, 60.0, 1000.0];

fn start_at(rate: f64, text: &str) -> State {
    Scene::from_toml(text).unwrap().with_dt(1.0 / rate).build().unwrap()
}

fn run_for(seconds: f64, mut world: World) -> World {
    world.advance((seconds / world.settings().dt).round() as u64).unwrap();
    world
}

/// The scene after so many seconds, at each rate and by each exact engine.
fn ends_of(seconds: f64, text: &str) -> impl Iterator<Item = World> {
    STEPS_A_SECOND
        .into_iter()
        .flat_map(|rate| both_engines(&start_at(rate, text)))
        .map(move |world| run_for(seconds, world))
}

#[track_caller]
fn assert_near(found: Vec2, right: [f64; 2], tolerance: f64, world: &World) {
    assert!((found - right.into()).length() <= tolerance, "{found:?}, not {right:?}, in {world:?}");
}

#[test]
fn a_gas_cools_as_it_does_with_a_short_step_and_almost_no_guard() {
    // With the weak gravity, a long step holds more collisions for each ball than make one give that rattles.
    for (fraction, deviation, restitution, gravity) in [
        (0.1, 240, 0.8, 0),
        (0.3, 240, 0.9, 0),
        (0.6, 60, 0.99, 0),
        (0.75, 15, 0.9, 0),
        (0.75, 15, 0.99, 0),
        (0.6, 240, 0.998, 1),
    ] {
        let energy_left = |rate: f64, guard: u32| {
            let start = start_at(rate, &format!(
                "world = {{ area_fraction = {fraction}, restitution = {restitution}, gravity = [0, {gravity}], collapse_guard = {guard} }}
                swarm = [{{ count = 4000, deviation = {deviation} }}]"
            ));
            run_for(0.2, world(&start)).state().energy() / start.energy()
        };
        let right = energy_left(6000.0, 1000);
        for rate in [5.0, 60.0, 6000.0] {
            let found = energy_left(rate, 4);
            assert!((found / right - 1.0).abs() < 0.05, "{fraction}, {restitution}, {rate}: {found}, not {right}");
        }
    }
}

#[test]
fn a_pile_sleeps_as_soon_and_lies_as_high_at_any_step_and_in_any_units() {
    let settle = |rate: f64, radius: f64, gravity: f64, seed: u64| {
        let (unit, deviation) = ((radius / gravity).sqrt(), 1.5 * (radius * gravity).sqrt());
        let mut world = world(&start_at(
            rate,
            &format!(
                "world = {{ area_fraction = 0.3, gravity = [0, {gravity}], restitution = 0.5, seed = {seed} }}
            swarm = [{{ count = 1600, radius = {radius}, deviation = {deviation} }}]"
            ),
        ));
        while world.asleep_count() < 1552 {
            world.step().unwrap();
            assert!(world.steps() as f64 / rate < 50.0 * unit);
        }
        let height: f64 = world.balls().map(|(_, ball)| (world.settings().height - ball.position.y) / radius).sum();
        (world.steps() as f64 / rate / unit, height)
    };
    // One pile's time is off by up to 15% by chance.
    let settle = |rate, radius, gravity| {
        let piles = (1..=3).map(|seed| settle(rate, radius, gravity, seed));
        piles.fold((0.0, 0.0), |sum, (time, height)| (sum.0 + time, sum.1 + height))
    };
    let (usual_time, usual_height) = settle(60.0, 1.0, 100.0);
    for (rate, (radius, gravity)) in
        STEPS_A_SECOND.into_iter().flat_map(|rate| [(rate, (0.05, 9.81)), (rate, (8.0, 980.0))])
    {
        let (time, height) = settle(rate, radius, gravity);
        assert!((time / usual_time - 1.0).abs() < 0.2, "{rate}, {radius}: {time}, not {usual_time}");
        assert!((height / usual_height - 1.0).abs() < 0.02, "{rate}, {radius}: {height}, not {usual_height}");
    }
}

#[test]
fn a_step_is_its_substeps_bit_for_bit() {
    let text = "world = { area_fraction = 0.3, gravity = [0, 64], restitution = 0.5, periodic = [true, false] }
        swarm = [{ count = 200 }]";
    for engine in [Engine::Exact, Engine::Reference, Engine::Naive] {
        let [mut long, mut short] =
            [4.0, 32.0].map(|rate| world_with(&start_at(rate, text), |options| options.engine = engine));
        assert_eq!([long.substeps(), short.substeps()], [8, 1]);
        assert_eq!(long.advance(12), short.advance(96), "{engine:?}");
        assert_eq!((long.checksum(), long.asleep_count()), (short.checksum(), short.asleep_count()), "{engine:?}");
        assert!((0..200).all(|id| long.image(id) == short.image(id)), "{engine:?}");
    }
}

#[test]
fn the_collisions_of_a_step_with_substeps_are_listed_in_order_with_their_true_times() {
    let mut world = world(&start_at(
        1.0,
        "world = { width = 9, height = 9, gravity = [0, 100], restitution = 0.5 }\nball = [{ x = 4, y = 3.5, radius = 1 }]",
    ));
    world.record_collisions(true);
    assert_eq!(world.step().unwrap().total() as usize, world.collisions().len());
    let times: Vec<f64> = world.collisions().iter().map(|collision| collision.time).collect();
    assert!(times.is_sorted() && (times[0] - 0.3).abs() < 1e-3 && (times[1] - 0.6).abs() < 5e-3, "{times:?}");
}

#[test]
fn the_smallest_ball_decides_the_substeps_and_too_many_are_refused() {
    let mut world = world(&from_toml("world = { width = 10, height = 10, dt = 0.1, gravity = [60, 80] }"));
    let mut substeps = vec![world.substeps()];
    for (x, radius) in [(2.0, 1.0), (5.0, 0.01)] {
        world.add_ball(Ball::new(Vec2::new(x, 5.0), radius)).unwrap();
        substeps.push(world.substeps());
    }
    let mut settings: Settings = *world.settings();
    settings.dt = 251.0;
    let too_long = world.set_settings(settings).unwrap_err().to_string();
    let too_small = world.add_ball(Ball::new(Vec2::new(8.0, 5.0), 1e-9)).unwrap_err().to_string();
    let in_a_file = refusal(
        "world = { width = 9, height = 9, dt = 9999, gravity = [0, 9] }\nball = [{ x = 4, y = 4, radius = 1 }]",
    );
    for (message, ball, dt) in
        [(too_long, "ball 1", "dt = 251"), (too_small, "ball 2", "dt = 0.1"), (in_a_file, "ball 0", "dt = 9999")]
    {
        assert!([ball, dt, "100000"].iter().all(|part| message.contains(part)), "{message}");
    }
    world.remove_ball(1).unwrap();
    substeps.push(world.substeps());
    assert_eq!(substeps, [1, 4, 40, 4]);
}

#[test]
fn beads_in_metres_come_to_rest_two_centimetres_deep() {
    let beads = "world = { width = 0.1, height = 0.2, gravity = [0, 9.81], restitution = 0.5 }
        swarm = [{ count = 500, radius = 0.001, deviation = 0.1 }]";
    for rate in STEPS_A_SECOND {
        let world = run_for(2.0, world(&start_at(rate, beads)));
        let top = world.balls().map(|(_, ball)| ball.position.y).fold(1.0, f64::min);
        assert!(world.asleep_count() >= 495 && (0.178..0.183).contains(&top), "{rate}: {top}");
    }
}

#[test]
fn a_slow_ball_slides_on_and_reports_no_velocity_into_the_floor() {
    for (restitution, speed) in [(0.5, 0.04), (0.0, 0.002), (1.0, 0.04)] {
        let slider = format!(
            "world = {{ width = 10, height = 2, gravity = [0, 9.81], restitution = {restitution} }}
            ball = [{{ x = 1, y = 1.9, vx = {speed}, radius = 0.1 }}]"
        );
        for world in ends_of(10.0, &slider) {
            assert_near(world.ball(0).unwrap().position, [1.0 + 10.0 * speed, 1.9], 1e-9, &world);
            assert_eq!(world.ball(0).unwrap().velocity, Vec2::new(speed, 0.0));
        }
    }
}

#[test]
fn the_floor_bears_the_whole_weight_of_a_ball_that_lies_on_it() {
    let slider = "world = { width = 99, height = 9, gravity = [0, 10], restitution = 0.5 }
        ball = [{ x = 2, y = 8, vx = 1, radius = 1, mass = 3 }]";
    for mut world in ends_of(1.0, slider) {
        world.record_collisions(true);
        world.step().unwrap();
        let force = world.collisions().iter().map(|collision| collision.impulse).sum::<f64>() / world.settings().dt;
        assert!((force - 30.0).abs() < 1e-9, "{force}");
    }
}

#[test]
fn a_ball_that_is_sent_up_a_slope_comes_back_down() {
    for degrees in [10.0, 1.0, 0.01] {
        let (sine, cosine) = f64::to_radians(degrees).sin_cos();
        let (along, speed) = (Vec2::new(cosine, -sine), 480.0 * sine);
        let (top, start) = (
            Vec2::new(0.0, 300.0) + along * 1000.0,
            Vec2::new(0.0, 300.0) + along * 300.0 - Vec2::new(sine, cosine) * 10.0,
        );
        let ramp = format!(
            "world = {{ width = 1000, height = 400, gravity = [0, 100], restitution = 0.5 }}
            segment = [{{ from = [0, 300], to = [{}, {}] }}]
            ball = [{{ x = {}, y = {}, vx = {}, vy = {}, radius = 10 }}]",
            top.x,
            top.y,
            start.x,
            start.y,
            speed * along.x,
            speed * along.y
        );
        for world in ends_of(9.6, &ramp) {
            assert_near(world.ball(0).unwrap().position, [start.x, start.y], 1e-6, &world);
            assert_near(world.ball(0).unwrap().velocity, [-speed * along.x, -speed * along.y], 1e-6, &world);
        }
    }
}

#[test]
fn a_ball_just_off_the_top_of_a_peg_falls() {
    let text = "world = { width = 40, height = 20, gravity = [0, 100], restitution = 0.5 }
        peg = [{ x = 20, y = 10, radius = 3 }]\nball = [{ x = 20.000001, y = 6, radius = 1 }]";
    assert!(ends_of(6.0, text).all(|world| world.ball(0).unwrap().position.y > 15.0));
}

#[test]
fn a_bouncy_ball_falls_asleep_on_the_floor() {
    for (restitution, seconds) in [(0.9, 20.0), (0.95, 40.0), (0.99, 140.0)] {
        let text = format!(
            "world = {{ width = 10, height = 10, gravity = [0, 9.81], restitution = {restitution} }}
            ball = [{{ x = 5, y = 7.8, radius = 0.2 }}]"
        );
        for world in ends_of(seconds, &text) {
            assert!(world.is_asleep(0), "{world:?}");
            assert_near(world.ball(0).unwrap().position, [5.0, 9.8], 0.002, &world);
        }
    }
}

#[test]
fn a_slow_push_passes_down_a_row_of_sleepers() {
    let row = "world = { width = 40, height = 9, gravity = [0, 100], restitution = 0.9 }
        ball = [{ x = 10, y = 8, vx = 0.1, radius = 1 }, { x = 12.1, y = 8, radius = 1 }, { x = 14.15, y = 8, radius = 1 }]";
    assert!(ends_of(0.8, row).all(|world| world.asleep_count() == 2));
    for world in ends_of(2.0, row) {
        assert_near(world.ball(2).unwrap().velocity, [0.1 * 0.95 * 0.95, 0.0], 1e-6, &world);
    }
}

#[test]
fn a_pebble_falls_with_the_boulder_whose_prop_is_shot_away() {
    let tower = "world = { width = 8000, height = 300, gravity = [0, 100], restitution = 0 }
        ball = [
            { x = 4000, y = 203, radius = 1 }, { x = 4000, y = 244, radius = 40 }, { x = 4000, y = 292, radius = 8 },
            { x = 984, y = 292, vx = 600, radius = 8 },
        ]";
    for world in ends_of(11.6, tower) {
        let [pebble, boulder] = [0, 1].map(|id| world.ball(id).unwrap().position.y);
        assert!(pebble > 218.95 && boulder > 259.9, "{pebble}, {boulder}, {world:?}");
    }
}

#[test]
fn a_dead_ball_that_is_shot_into_a_narrow_v_loses_its_energy() {
    let text = "world = { width = 1200, height = 700, restitution = 0 }
        segment = [{ points = [[1100, 600], [100, 600], [1100, 477.215439]] }]
        ball = [{ x = 900, y = 595, vx = -300, radius = 1 }]";
    assert!(ends_of(4.4, text).all(|world| world.state().energy() < 0.001 * 45_000.0));
}

#[test]
fn dead_balls_do_not_wedge_in_gaps_of_exactly_one_diameter() {
    let text = "world = { width = 100, height = 100, restitution = 0 }
        peg = [{ x = 2, y = 60, radius = 1, repeat = [25, 3], spacing = [4, 4] }]
        swarm = [{ count = 100, region = { bottom = 50 } }]";
    for rate in STEPS_A_SECOND {
        let audit = run_for(7.0, world(&start_at(rate, text))).state().audit();
        assert!(audit.max_overlap <= 0.0005 + 1e-9 && audit.escaped == 0, "{audit:?}");
    }
}

/// The velocity of the centre of mass along x.
fn drift(world: &World) -> f64 {
    let sum = |of: fn(&Ball) -> f64| world.balls().map(|(_, ball)| of(ball)).sum::<f64>();
    sum(|ball| ball.mass * ball.velocity.x) / sum(|ball| ball.mass)
}

#[test]
fn nothing_smooth_and_level_takes_momentum_from_a_cluster() {
    let row: String = (10..19).map(|place| format!("{{ x = {}, y = 39, radius = 1 }}, ", 2 * place)).collect();
    for (height, restitution, balls) in [
        // A light ball rattles between two heavy ones in mid-air, or under a heavy one on the floor.
        (
            4000,
            0.5,
            "{ x = 20, y = 10, radius = 3, mass = 1000, vx = 22 }, { x = 45, y = 10, radius = 1, vx = 20 }, { x = 50, y = 10, radius = 3, mass = 1000, vx = 18 }",
        ),
        (
            4000,
            0.9,
            "{ x = 20, y = 10, radius = 3, mass = 1e6, vx = 22 }, { x = 45, y = 10, radius = 1, vx = 20 }, { x = 50, y = 10, radius = 3, mass = 1e6, vx = 18 }",
        ),
        (40, 0.5, "{ x = 20000, y = 39, radius = 1 }, { x = 20000.01, y = 30, radius = 4, mass = 1000 }"),
        (40, 0.5, "{ x = 20000, y = 39, radius = 1 }, { x = 20000.01, y = 30, radius = 4, mass = 10000 }"),
        // A slider runs into a row that sleeps.
        (
            40,
            0.0,
            "{ x = 10, y = 39, radius = 1, vx = 3 }, { x = 20, y = 39, radius = 1 }, { x = 22, y = 39, radius = 1 }",
        ),
        (40, 0.5, &format!("{row}{{ x = 12, y = 39, radius = 1, vx = 1 }}")),
        (40, 0.9, &format!("{row}{{ x = 12, y = 39, radius = 1, vx = 1 }}")),
    ] {
        let text = format!(
            "world = {{ width = 40000, height = {height}, gravity = [0, 10], restitution = {restitution} }}\nball = [{balls}]"
        );
        let right = drift(&world(&from_toml(&text)));
        for world in ends_of(12.0, &text) {
            assert!(
                (drift(&world) - right).abs() < 0.003,
                "{}, not {right}, at {}: {text}",
                drift(&world),
                world.settings().dt
            );
        }
    }
}

#[test]
fn a_pile_on_an_endless_floor_sleeps_only_if_it_does_not_drift() {
    for rate in [0.5, 10.0, 60.0] {
        for (tilt, speed) in [(0.0, 0.0), (0.0, 0.1), (0.0, 4.0), (0.2, 0.0), (1.0, 0.0)] {
            let text = format!(
                "world = {{ width = 30, height = 40, gravity = [{tilt}, 10], restitution = 0.5, periodic = [true, false] }}
                swarm = [{{ count = 100, radius = 1, deviation = 1, velocity = [{speed}, 0] }}]"
            );
            let (world, right) = (run_for(24.0, world(&start_at(rate, &text))), speed + 24.0 * tilt);
            assert!((drift(&world) - right).abs() < 0.01, "{}, not {right}, at {rate}: {text}", drift(&world));
            assert_eq!(world.asleep_count() > 95, right == 0.0, "{} sleep at {rate}: {text}", world.asleep_count());
        }
    }
}

#[test]
fn heavy_balls_sink_as_far_into_light_ones_at_any_step() {
    let [long, short] = [10.0, 300.0].map(|rate| {
        let energy = |seed| {
            let text = format!(
                "world = {{ width = 40, height = 40, gravity = [0, 10], restitution = 0.5, seed = {seed} }}
                swarm = [
                    {{ count = 60, radius = 1, deviation = 1, region = {{ top = 20 }} }},
                    {{ count = 40, radius = 1, mass = 1000, deviation = 1, region = {{ bottom = 20 }} }},
                ]"
            );
            run_for(20.0, world(&start_at(rate, &text))).state().energy()
        };
        (1..=6).map(energy).sum::<f64>()
    });
    assert!((long / short - 1.0).abs() < 0.1, "{long} against {short}");
}

//! Obstacles that slide, oscillate and stall, and those with a restitution or a temperature of their own.

use carom::{Behavior, Party, Scene, State, Surface, Vec2, World};

use crate::{both_engines, from_toml, refusal, world};

fn reopened(state: &State, name: &str) -> State {
    let folder = tempfile::tempdir().unwrap();
    state.save(folder.path().join(name)).unwrap();
    Scene::open(folder.path().join(name)).unwrap().build().unwrap()
}

#[track_caller]
fn assert_sound(world: &World, balls: usize) {
    let audit = world.state().audit();
    assert!(world.ball_count() == balls && audit.escaped == 0 && audit.max_overlap <= 0.0005 + 1e-9, "{audit:?}");
}

#[test]
fn a_bat_of_any_shape_and_speed_hits_a_ball_once_and_doubles_its_own_speed() {
    let shapes = [
        "[[rect]]\nleft = 1\nright = 1\ntop = 0\nbottom = 20",
        "[[segment]]\nfrom = [1, 2]\nto = [1, 18]",
        "[[segment]]\npoints = [[0, 2], [1, 10], [0, 18]]",
        "[[peg]]\nx = 2\ny = 10\nradius = 1",
    ];
    for (shape, speed) in shapes.iter().flat_map(|shape| [5000.0, 1e6].map(|speed| (shape, speed))) {
        let text = format!(
            "world = {{ width = 1e6, height = 20 }}\nball = [{{ x = 50, y = 10, radius = 1 }}]\n{shape}\nvelocity = [{speed}, 0]"
        );
        for mut world in both_engines(&from_toml(&text)) {
            assert_eq!(world.advance(5).unwrap().total(), 1, "{shape}");
            assert!((world.ball(0).unwrap().velocity - Vec2::new(2.0 * speed, 0.0)).length() < 1e-9 * speed, "{shape}");
        }
    }
}

#[test]
fn a_mover_is_at_its_true_place_after_any_step_and_in_any_saved_file() {
    let text = "world = { width = 100, height = 100 }
        [[peg]]
        x = 20
        y = 50
        radius = 1
        velocity = [3, 0]
        until = 4.1
        oscillate = { amplitude = [0, 5], frequency = 2 }";
    let place_at = |time: f64| Vec2::new(20.0 + 3.0 * time, 50.0 + 5.0 * (std::f64::consts::TAU * 2.0 * time).sin());
    for (dt, substeps) in [(0.3, 39), (0.005, 1)] {
        let mut first = world(&Scene::from_toml(text).unwrap().with_dt(dt).build().unwrap());
        assert_eq!(first.substeps(), substeps);
        first.advance((0.9 / dt).round() as u64).unwrap();
        for name in ["a.snap", "a.toml"] {
            let mut world = world(&reopened(&first.state(), name));
            for (seconds, time) in [(0.0, 0.9), (1.2, 2.1), (6.0, 4.1)] {
                world.advance((seconds / dt).round() as u64).unwrap();
                assert!((world.segments()[0].from - place_at(time)).length() < 1e-9, "{name} at {time}");
            }
        }
    }
}

#[test]
fn a_mover_that_has_gone_far_away_is_still_saved() {
    let mut world = world(&from_toml(
        "world = { width = 10, height = 10 }\nsegment = [{ from = [1, 1], to = [2, 9], velocity = [1e6, 0] }]",
    ));
    world.advance(600).unwrap();
    for name in ["a.snap", "a.toml"] {
        assert_eq!(reopened(&world.state(), name).segments(), world.segments());
    }
}

#[test]
fn a_mover_goes_round_a_periodic_world_and_meets_balls_across_the_seam() {
    let text = "world = { width = 40, height = 10, periodic = [true, false], restitution = 0 }
        ball = [{ x = 1.5, y = 5, radius = 1 }]
        rect = [{ left = 30, right = 32, top = 0, bottom = 10, velocity = [900, 0] }]";
    for mut world in both_engines(&from_toml(text)) {
        assert_eq!(world.advance(60).unwrap().stalls, 0);
        let (ball, rect) = (world.ball(0).unwrap(), world.rects()[0]);
        assert!((rect.left - 10.0).abs() < 1e-9 && (ball.position.x - 13.0).abs() < 1e-9, "{ball:?}, {rect:?}");
        assert_eq!((ball.velocity.x, world.image(0)), (900.0, [22, 0]));
    }
}

#[test]
fn a_press_on_a_full_box_stalls_and_goes_on_once_there_is_room() {
    for physics in ["restitution = 0.5", "restitution = 0.3, gravity = [0, 50]", "restitution = 1"] {
        let mut world = world(&from_toml(&format!(
            "world = {{ width = 9, height = 12, {physics} }}
            rect = [{{ left = 0, top = -5, right = 9, bottom = 0, velocity = [0, 6] }}]
            swarm = [{{ count = 12, radius = [0.8, 1.1], deviation = 2 }}]"
        )));
        let stalls = world.advance(150).unwrap().stalls;
        let stalled_at = world.rects()[0].bottom;
        assert!(stalls > 60 && (stalled_at - 0.1 * (150 - stalls) as f64).abs() < 1e-9, "{physics}: {stalls}");
        assert_sound(&world, 12);

        world.remove_balls(&Vec::from_iter(1..12)).unwrap();
        world.advance(30).unwrap();
        assert!(world.rects()[0].bottom > stalled_at + 1.0, "{physics}");
        assert_sound(&world, 1);
    }
}

#[test]
fn a_stall_ends_soon_after_the_ball_has_slid_out_of_the_way() {
    let mut world = world(&from_toml(
        "world = { width = 100, height = 10, restitution = 0 }
        ball = [{ x = 5, y = 9, vx = 1, radius = 1 }]
        rect = [{ left = 0, top = 0, right = 35, bottom = 7, velocity = [0, 1], until = 3 }]",
    ));
    world.advance(29 * 60).unwrap();
    assert!(world.rects()[0].bottom < 8.01);
    world.advance(4 * 60).unwrap();
    assert!((world.rects()[0].bottom - 10.0).abs() < 1e-9);
}

#[test]
fn a_heavy_load_is_no_jam() {
    // The light ball takes some 30,000 collisions to set the heavy one going.
    let mut world = world(&from_toml(
        "world = { width = 1000, height = 10 }
        ball = [{ x = 5, y = 5, radius = 1 }, { x = 8, y = 5, radius = 1, mass = 1e8 }]
        rect = [{ left = 0, top = 0, right = 3, bottom = 10, velocity = [5, 0] }]",
    ));
    let counts = world.advance(60).unwrap();
    assert!(counts.stalls == 0 && counts.total() > 30_000, "{counts:?}");
    assert!((world.ball(1).unwrap().velocity.x - 10.0).abs() < 0.01);
}

#[test]
fn a_pile_wakes_when_its_floor_moves_and_sleeps_when_that_stops() {
    let mut world = world(&from_toml(
        "world = { width = 20, height = 60, gravity = [0, 100], restitution = 0.3 }
        rect = [{ left = 0, top = 55, right = 20, bottom = 90 }]
        swarm = [{ count = 40, radius = [0.8, 1.1], deviation = 1, region = { top = 35 } }]",
    ));
    let floor = world.obstacle_handle(Party::Rect(0)).unwrap();
    world.advance(400).unwrap();
    assert!(world.asleep_count() > 30);
    world.set_obstacle_velocity(floor, Vec2::new(0.0, -2.0)).unwrap();
    for _ in 0..300 {
        let counts = world.step().unwrap();
        assert_eq!((world.asleep_count(), counts.pinned, counts.stalls), (0, 0, 0));
    }
    world.set_obstacle_velocity(floor, Vec2::ZERO).unwrap();
    world.advance(400).unwrap();
    assert!(world.asleep_count() > 30 && (world.rects()[0].top - 45.0).abs() < 1e-9);
    assert_sound(&world, 40);
}

#[test]
fn an_obstacle_has_its_own_restitution_even_where_it_lies_flush_with_a_wall() {
    for (y, world_restitution, own) in [(8, 1.0, 0.5), (10, 1.0, 0.5), (10, 0.2, 1.0)] {
        let text = format!(
            "world = {{ width = 10, height = 10, restitution = {world_restitution} }}
            ball = [{{ x = 5, y = 5, vy = 10, radius = 1 }}]
            segment = [{{ from = [0, {y}], to = [10, {y}], restitution = {own} }}]"
        );
        for mut world in both_engines(&from_toml(&text)) {
            let counts = world.advance(30).unwrap();
            assert_eq!((world.ball(0).unwrap().velocity.y, counts.segment, counts.wall), (-10.0 * own, 1, 0));
        }
    }
}

#[test]
fn a_ball_comes_to_rest_on_a_lossy_floor_in_an_elastic_world() {
    let mut world = world(&from_toml(
        "world = { width = 10, height = 10, gravity = [0, 100] }
        ball = [{ x = 5, y = 2, radius = 1 }]
        rect = [{ left = 0, top = 9, right = 10, bottom = 10 }]",
    ));
    let (floor, mut behavior) = (world.obstacle_handle(Party::Rect(0)).unwrap(), Behavior::default());
    behavior.surface = Surface::Restitution(0.5);
    world.set_behavior(floor, behavior).unwrap();
    world.advance(300).unwrap();
    assert!(world.is_asleep(0) && reopened(&world.state(), "a.snap") == world.state());
}

#[test]
fn plain_obstacles_that_are_changed_together_become_one_piece() {
    let mut world = world(&from_toml(
        "world = { width = 100, height = 10 }
        peg = [{ x = 5, y = 5, radius = 1, repeat = [4, 1], spacing = [5, 0] }, { x = 50, y = 5, radius = 1, name = 'last' }]",
    ));
    let pegs = [0, 1, 2, 3, 4].map(|index| world.obstacle_handle(Party::Segment(index)).unwrap());
    let (chosen, before) = ([4, 0, 3, 2].map(|index| pegs[index]), world.state());
    let too_hot_for_the_last =
        |own: &mut Behavior| own.surface = Surface::Thermal(if own.name.is_some() { -1.0 } else { 1.0 });
    assert!(world.change_behaviors(&chosen, too_hot_for_the_last).is_err() && world.state() == before);
    world.change_behaviors(&chosen, |own| own.surface = Surface::Absorbing).unwrap();
    assert_eq!(pegs.map(|peg| world.attached(peg).unwrap()), [0..1, 1..2, 2..4, 2..4, 4..5]);
    assert_eq!(
        pegs.map(|peg| world.behavior(peg).unwrap().surface == Surface::Absorbing),
        [true, false, true, true, true]
    );
}

#[test]
fn thermal_walls_give_a_gas_their_temperature_by_the_seed_alone() {
    let text = "world = { width = 1000, height = 10, dt = 0.1 }
        segment = [{ from = [0, 0], to = [1000, 0], repeat = [1, 2], spacing = [0, 10], temperature = 100 }]
        swarm = [{ count = 500, radius = 0.5, mass = 4, deviation = 1 }]";
    let mut gas = world(&from_toml(text));
    gas.advance(300).unwrap();
    let energies = (0..100).map(|_| gas.advance(10).map(|_| gas.state().energy() / 500.0).unwrap());
    assert!((energies.sum::<f64>() / 100.0 - 100.0).abs() < 3.0);

    let lone = "world = { width = 10, height = 10 }
        ball = [{ x = 5, y = 5, vy = 60, radius = 1 }]
        segment = [{ from = [0, 9], to = [10, 9], temperature = 100 }]";
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let mut world = world(&Scene::from_toml(lone).unwrap().with_seed(seed).build().unwrap());
        world.advance(5).map(|_| world.checksum()).unwrap()
    });
    assert!(first == again && first != other);
}

#[test]
fn a_bad_behaviour_is_refused_at_its_line() {
    for (keys, line, cause) in [
        ("temperature = -1", 6, "`temperature` must be finite and not negative"),
        ("temperature = 1e99", 2, "temperature must be from 0 to 1e60"),
        ("restitution = 1.5", 6, "from 0 to 1"),
        ("oscillate = { amplitude = [0, 1], frequency = 1e9 }", 2, "frequency 1000000000.0 cuts a step"),
        ("oscillate = { amplitude = [0, 1] }", 6, "`frequency` is missing"),
        ("oscilate = 3", 6, "did you mean `oscillate`"),
        ("velocity = [1e20, 0]", 2, "its speed reaches 1e20"),
        ("velocity = [nan, 0]", 6, "finite"),
        ("until = 3", 2, "`until` needs"),
        ("absorb = true\ntemperature = 1", 2, "only one of"),
        ("attached = true", 2, "needs a table of the same kind before it"),
        ("name = '=1+1'", 2, "a `name` is a letter"),
    ] {
        let message =
            refusal(&format!("world = {{ width = 10, height = 10 }}\n[[peg]]\nx = 5\ny = 5\nradius = 1\n{keys}"));
        assert!(message.contains(&format!("line {line}:")) && message.contains(cause), "{keys}: {message}");
    }
}

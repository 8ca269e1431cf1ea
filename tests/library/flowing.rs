//! Emitters, drains and serial numbers.

use carom::{Ball, Party, Scene, State, StateError, Vec2};

use crate::{both_engines, from_toml, refusal, world};

#[test]
fn an_emitter_keeps_its_rate_and_its_count_at_any_step() {
    let text = "world = { width = 1000, height = 20 }
        emitter = [{ x = 5, y = 10, rate = 20, count = 70, velocity = [100, 0], deviation = 0, color = 'red', name = 'shot' }]";
    for dt in [0.5, 1.0 / 60.0, 0.001] {
        let mut world = world(&Scene::from_toml(text).unwrap().with_dt(dt).build().unwrap());
        let [first, rest] = [(); 2].map(|()| world.advance((2.0 / dt).round() as u64).unwrap());
        assert_eq!([first.emitted, rest.emitted, first.blocked + rest.blocked], [40, 30, 0], "dt {dt}");
        assert!((0..70).all(|id| world.group(id) == Some("shot") && world.color(id).unwrap().rgb == [255, 0, 0]));
    }
}

#[test]
fn a_point_that_was_blocked_catches_up_at_any_step() {
    // The ball covers the point for the first two seconds.
    let text = "world = { width = 5000, height = 100 }
        ball = [{ x = 20, y = 50, vy = 5, radius = 9 }]
        emitter = [{ x = 20, y = 50, rate = 10, velocity = [100, 0], deviation = 0 }]";
    for dt in [1.0, 0.1, 1.0 / 60.0] {
        let mut world = world(&Scene::from_toml(text).unwrap().with_dt(dt).build().unwrap());
        let counts = world.advance((6.0 / dt).round() as u64).unwrap();
        assert!(counts.blocked >= 19 && counts.emitted == 60, "dt {dt}: {counts:?}");
    }
}

#[test]
fn a_ball_whose_place_is_taken_waits_and_is_counted_once() {
    let mut world = world(&from_toml(
        "world = { width = 100, height = 10 }
        ball = [{ x = 5, y = 5, radius = 1 }]
        emitter = [{ x = 5, y = 5, rate = 6, count = 6, velocity = [60, 0], deviation = 0 }]",
    ));
    let counts = world.advance(120).unwrap();
    assert_eq!((counts.emitted, counts.blocked), (0, 6));
    world.remove_ball(0).unwrap();
    let counts = world.advance(30).unwrap();
    assert_eq!((counts.emitted, counts.blocked), (6, 0));
}

#[test]
fn crossing_emitters_never_make_an_overlap_even_across_a_seam() {
    let mut world = world(&from_toml(
        "world = { width = 30, height = 30, periodic = [true, false] }
        peg = [{ x = 15, y = 15, radius = 3 }]
        emitter = [
            { from = [0, 15], to = [30, 15], rate = 1e5, radius = [0.3, 1] },
            { from = [0, 0], to = [0, 30], rate = 1e5, radius = 0.5 },
            { from = [30, 0], to = [1, 30], rate = 1e5, radius = 0.7 },
        ]",
    ));
    for _ in 0..30 {
        world.step().unwrap();
        assert!(world.state().audit().max_overlap < 1e-12);
    }
    assert!(world.ball_count() > 100, "{world:?}");
}

#[test]
fn an_absorbed_ball_is_gone_from_that_instant() {
    // Had the first stayed for the rest of the step, the second would have hit it.
    let text = "world = { width = 100, height = 10, dt = 1 }
        ball = [{ x = 45, y = 5, vx = 40, radius = 1 }, { x = 20, y = 5, vx = 40, radius = 1 }, { x = 9, y = 2, radius = 1 }]
        segment = [{ from = [50, 0], to = [50, 10], absorb = true }]";
    for mut world in both_engines(&from_toml(text)) {
        let handles = [0, 1, 2].map(|id| world.handle(id).unwrap());
        world.record_collisions(true);
        let counts = world.step().unwrap();
        assert_eq!((counts.ball, counts.segment, counts.absorbed, world.absorbed()), (0, 2, 2, &handles[..2]));
        let hits: Vec<_> =
            world.collisions().iter().map(|hit| (hit.ball, hit.serials().0, hit.time, hit.impulse)).collect();
        assert_eq!(hits, [(Party::REMOVED, 0, 0.1, 40.0), (Party::REMOVED, 1, 0.725, 40.0)]);
        assert_eq!(
            handles.map(|handle| world.id_of(handle)),
            [Err(StateError::StaleHandle), Err(StateError::StaleHandle), Ok(0)]
        );
        assert_eq!(world.balls_overlapping(Vec2::new(9.0, 2.0))[0].0, 0);
    }
}

#[test]
fn a_ball_that_slides_along_the_floor_goes_down_a_drain_in_it() {
    for floor in ["", "rect = [{ left = 0, top = 10, right = 50, bottom = 12 }]"] {
        let mut world = world(&from_toml(&format!(
            "world = {{ width = 50, height = {}, gravity = [0, 100], restitution = 0.2 }}
            ball = [{{ x = 5, y = 9, vx = 10, radius = 1 }}]
            segment = [{{ from = [20, 10], to = [25, 10], absorb = true }}]
            {floor}",
            if floor.is_empty() { 10 } else { 12 }
        )));
        assert_eq!([world.advance(85), world.advance(10)].map(|counts| counts.unwrap().absorbed), [0, 1]);
    }
}

#[test]
fn a_serial_follows_its_ball_through_a_long_flow_and_a_snapshot() {
    let mut flow = world(&from_toml(
        "world = { width = 30, height = 200, periodic = [false, true] }
        emitter = [{ from = [2, 0], to = [2, 200], rate = 1000, radius = [0.4, 0.6], velocity = [80, 0], deviation = 5 }]
        segment = [{ from = [30, 0], to = [30, 200], absorb = true }]",
    ));
    // No two balls have the same radius.
    let mut radii = Vec::new();
    let folder = tempfile::tempdir().unwrap();
    for step in 0..400 {
        if step == 300 {
            flow.state().save(folder.path().join("a.snap")).unwrap();
            flow = world(&Scene::open(folder.path().join("a.snap")).unwrap().build().unwrap());
        }
        flow.step().unwrap();
        for (id, ball) in flow.balls() {
            let serial = flow.serial(id).unwrap();
            radii.extend((serial == radii.len() as u64).then_some(ball.radius));
            assert_eq!((radii[serial as usize], flow.id_of_serial(serial)), (ball.radius, Some(id)));
        }
    }
    assert!(radii.len() > 6000 && flow.ball_count() < 500);
    let last = flow.ball_count() - 1;
    flow.remove_ball(last).unwrap();
    let added = (0..200).find_map(|y| flow.add_ball(Ball::new(Vec2::new(15.0, y.into()), 0.1)).ok()).unwrap();
    assert_eq!((added, flow.serial(added)), (last, Some(radii.len() as u64)));
}

#[test]
fn an_endless_emitter_rests_at_the_limit_and_goes_on_below_it() {
    let mut world = world(&from_toml(
        "world = { width = 200, height = 200, max_balls = 50 }
        emitter = [{ from = [5, 5], to = [195, 5], rate = 600, velocity = [0, 100] }]",
    ));
    let counts = world.advance(60).unwrap();
    assert!(world.is_full() && (counts.emitted, counts.blocked) == (50, 0), "{counts:?}");
    world.remove_balls(&[0, 1, 2]).unwrap();
    assert!(!world.is_full() && world.advance(60).unwrap().emitted == 3);
}

#[test]
fn a_state_equals_its_snapshot_after_the_last_ball_with_a_color_has_gone() {
    let mut world = world(&from_toml(
        "world = { width = 20, height = 10 }
        ball = [{ x = 5, y = 5, radius = 1 }, { x = 15, y = 5, vx = 10, radius = 1, color = 'red' }]
        segment = [{ from = [20, 0], to = [20, 10], absorb = true }]",
    ));
    assert_eq!(world.advance(60).unwrap().absorbed, 1);
    assert!(State::from_snapshot(&world.state().to_snapshot()).unwrap() == world.state());
}

#[test]
fn a_bad_emitter_is_refused_at_its_line() {
    for (keys, line, cause) in [
        ("x = 50\ny = 5\nrate = 1", 2, "(50.0, 5.0) lies outside the world"),
        ("from = [0, 0]\nto = [10, 0]\nrate = 1", 2, "too near a wall"),
        ("x = 5\nrate = 1", 2, "both `x` and `y`"),
        ("x = 5\ny = 5", 2, "`rate` is missing"),
        ("x = 5\ny = 5\nrate = -1", 5, "not negative"),
        ("x = 5\ny = 5\nrate = 1e30", 2, "its rate must be from 0 to"),
        ("x = 5\ny = 5\nrate = 1\nradius = 20", 2, "cannot fit"),
        ("x = 5\ny = 5\nrate = 1\ncount = -1", 6, "whole number"),
        ("x = 5\ny = 5\nrate = 1\ndeviation = 1e25", 2, "deviation must be at most"),
    ] {
        let message = refusal(&format!("world = {{ width = 10, height = 10 }}\n[[emitter]]\n{keys}"));
        assert!(message.contains(&format!("line {line}:")) && message.contains(cause), "{keys}: {message}");
    }
}

#[test]
fn an_emitter_that_is_added_again_at_another_rate_has_no_backlog() {
    let text = "world = { width = 100, height = 100 }
        emitter = [{ from = [2, 2], to = [2, 98], rate = 2, count = 100, velocity = [9, 0] }]";
    let mut world = world(&from_toml(text));
    assert_eq!(world.advance(300).unwrap().emitted, 10);
    let mut emitter = world.remove_emitter(0).unwrap();
    emitter.rate = 6.0;
    world.add_emitter(emitter).unwrap();
    assert_eq!((world.advance(60).unwrap().emitted, world.emitters()[0].count), (6, Some(90)));
}

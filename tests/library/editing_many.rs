//! An edit of many balls is as many edits of one, and changes nothing if it fails.

use carom::{Ball, State, StateError, Vec2, World};

use crate::{built_in, from_toml, world};

/// Some of it sleeps, and its ids have gaps.
fn resting_pile() -> World {
    let mut pile = world(&built_in("pile", 300));
    pile.advance(1500).unwrap();
    pile.remove_balls(&[5, 77]).unwrap();
    pile.advance(200).unwrap();
    assert!(pile.asleep_count() > 100);
    pile
}

#[track_caller]
fn assert_go_on_alike(mut worlds: [World; 2]) {
    assert_eq!(worlds[0].advance(40).unwrap(), worlds[1].advance(40).unwrap());
    assert!(worlds[0].state() == worlds[1].state());
}

#[test]
fn setting_all_velocities_is_setting_those_that_differ() {
    let [mut at_once, mut singly] = [resting_pile(), resting_pile()];
    let mut velocities = vec![Vec2::ZERO; at_once.ball_count()];
    at_once.for_each_ball(|id, ball| velocities[id] = ball.velocity);
    for id in [3, 100, 250] {
        velocities[id] = Vec2::new(2.0, -9.0);
        singly.set_velocity(id, velocities[id]).unwrap();
    }
    at_once.set_velocities(&velocities).unwrap();
    assert!(matches!(at_once.set_velocities(&velocities[1..]), Err(StateError::WrongCount { count: 297, .. })));
    assert_go_on_alike([at_once, singly]);
}

#[test]
fn adding_few_balls_or_many_is_adding_each() {
    for count in [10, 300] {
        let [mut at_once, mut singly] = [resting_pile(), resting_pile()];
        let ball =
            |index: u32| Ball::new(Vec2::new(1.0 + f64::from(index % 30), 1.0 + f64::from(index / 30)) * 0.5, 0.2);
        let (balls, before) = ((0..count).map(ball).collect::<Vec<_>>(), at_once.state());
        assert!(at_once.add_balls(&[&balls[..], &balls[..1]].concat()).is_err() && at_once.state() == before);
        assert_eq!(at_once.add_balls(&balls).unwrap(), 298..298 + count as usize);
        assert!(balls.into_iter().all(|ball| singly.add_ball(ball).is_ok()));
        assert_go_on_alike([at_once, singly]);
    }
}

#[test]
fn tables_that_are_added_give_the_scene_that_has_them() {
    let size = "world = { width = 50, height = 40, periodic = true }";
    let tables =
        "rect = [{ x = 5, y = 5, width = 3, height = 3 }, { x = 15, y = 5, width = 3, height = 3, velocity = [2, 0] }]
        segment = [{ points = [[5, 20], [10, 22], [15, 20]], temperature = 50, name = 'cup' }]
        emitter = [{ x = 30, y = 30, rate = 9, velocity = [9, 0] }]
        ball = [{ x = 40, y = 9, radius = 3 }]
        swarm = [{ count = 100, color = 'red' }]";
    let mut added = world(&from_toml(size));
    added.add_toml(tables).unwrap();
    assert_go_on_alike([added, world(&from_toml(&format!("{size}\n{tables}")))]);
}

#[test]
fn a_table_that_is_refused_is_named_by_its_line_and_none_is_added() {
    let mut world = world(&from_toml("world = { width = 20, height = 20 }\nball = [{ x = 9, y = 9, radius = 1 }]"));
    let before = world.state();
    for table in ["peg = [{ x = 9, y = 9, radius = 1 }]", "swarm = [{ count = 500 }]", "scatter = [{ count = 1 }]"] {
        let error =
            world.add_toml(&format!("rect = [{{ x = 1, y = 1, width = 1, height = 1 }}]\n{table}")).unwrap_err();
        assert!(error.line() == Some(2) && world.state() == before, "{error}");
    }
}

#[test]
fn a_snapshot_in_memory_holds_the_whole_state() {
    let state = resting_pile().state();
    let bytes = state.to_snapshot();
    assert!(State::from_snapshot(&bytes).unwrap() == state);
    assert!(State::from_snapshot(&bytes[..bytes.len() - 1]).unwrap_err().cause().contains("cut short"));
}

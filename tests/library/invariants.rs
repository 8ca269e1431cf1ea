//! What an elastic world without gravity must keep.

use std::f64::consts::PI;

use carom::{Scene, Vec2};

use crate::{built_in, world};

#[test]
fn elastic_scenes_keep_their_energy_and_their_distance_for_a_thousand_steps() {
    let mut tested = Vec::new();
    for name in Scene::built_in_names() {
        let start = Scene::built_in(name).unwrap().build().unwrap();
        if start.settings().gravity != Vec2::ZERO {
            continue;
        }
        let mut world = world(&start);
        assert!(world.advance(1000).unwrap().total() > 0, "{name}");
        let (end, audit) = (world.state(), world.state().audit());
        let gain = end.energy() / start.energy() - 1.0;
        // The piston does work on its gas.
        assert!(if name == "piston" { gain > 0.01 } else { gain.abs() < 1e-10 }, "{name} gains {gain}");
        assert!(audit.max_overlap < 1e-9 && audit.escaped == 0, "{name}: {audit:?}");
        tested.push(name);
    }
    assert_eq!(
        tested,
        [
            "swarm", "gas", "dilute", "dense", "fast", "mixed", "maze", "blast", "crowd", "melt", "piston", "cradle",
            "bounce", "bullets"
        ]
    );
}

#[test]
fn no_bullet_leaves_its_cell_at_any_time_step() {
    let cell = |position: Vec2| ((position.x / 120.0) as u32, (position.y / 135.0) as u32);
    for dt in [1.0 / 60.0, 0.2, 3.0] {
        let start = Scene::built_in("bullets").unwrap().with_dt(dt).build().unwrap();
        let mut world = world(&start);
        assert!(world.advance(100).unwrap().rect > 1000);
        for (before, after) in start.balls().iter().zip(world.state().balls()) {
            assert_eq!(cell(before.position), cell(after.position), "dt {dt}");
        }
    }
}

#[test]
fn no_ball_of_the_maze_crosses_a_rect() {
    let start = built_in("maze", 1000);
    let mut world = world(&start);
    let mut positions: Vec<Vec2> = start.balls().iter().map(|ball| ball.position).collect();
    for _ in 0..1000 {
        world.step().unwrap();
        // To cross even a rect with no thickness, a centre would have to move two radii between two checks.
        let state = world.state();
        for (position, ball) in positions.iter_mut().zip(state.balls()) {
            assert!((ball.position - std::mem::replace(position, ball.position)).length() < 2.0 * ball.radius);
        }
        assert!(state.audit().max_overlap < 1e-9);
    }
}

#[test]
fn a_large_gas_collides_at_enskogs_rate() {
    const BALLS: f64 = 100_000.0;
    // The compressibility at area fraction 0.3, from Kolafa and Rottner's 2006 fit.
    const Z: f64 = 2.06326;
    let (fraction, diameter, deviation) = (0.3, 2.0, 15.0);
    let per_disc_and_second = 2.0 * (fraction / PI) * diameter * deviation * PI.sqrt() * (Z - 1.0) / (2.0 * fraction);
    let measured = world(&built_in("gas", BALLS as usize)).advance(120).unwrap().ball as f64 / 2.0;
    let ratio = measured / (per_disc_and_second * BALLS / 2.0);
    assert!((ratio - 1.0).abs() < 0.01, "{ratio}");
}

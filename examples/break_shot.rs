//! Builds a pool table in code, strikes the cue ball, lists the collisions and pockets balls at the corners.

use carom::{Ball, Circle, Options, Settings, State, Vec2, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut table = Settings::new(100.0, 50.0);
    table.restitution = 0.95;
    let mut world = World::new(&State::new(table, vec![], vec![])?, Options::default())?;
    let cue = world.add_ball(Ball::new(Vec2::new(25.0, 25.1), 1.0))?;
    for row in 0..5 {
        for place in 0..=row {
            let position =
                Vec2::new(70.0 + 1.75 * f64::from(row), 25.0 + 2.02 * f64::from(place) - 1.01 * f64::from(row));
            world.add_ball(Ball::new(position, 1.0))?;
        }
    }

    world.apply_impulse(cue, Vec2::new(200.0, 0.0))?;
    world.record_collisions(true);
    for step in 1..=120 {
        world.step()?;
        for hit in world.collisions() {
            println!(
                "step {step} + {:.4} s: ball {} meets {} with impulse {:.1}",
                hit.time, hit.ball, hit.other, hit.impulse
            );
        }
        for corner in [[0.0, 0.0], [100.0, 0.0], [0.0, 50.0], [100.0, 50.0]] {
            // Removing a ball moves the later ids down, so go from the highest.
            for (id, _) in world.balls_overlapping(Circle::new(corner.into(), 4.0)).into_iter().rev() {
                world.remove_ball(id)?;
                println!("step {step}: ball {id} is pocketed");
            }
        }
    }
    Ok(())
}

//! `cargo bench --bench rain`: what a few balls cost on 100,000 sleepers, over a step of a gas of as many.

use std::error::Error;
use std::time::Instant;

use carom::{Ball, Options, Scene, State, Vec2, World};

const BED: &str = "world = { width = 8000, height = 1000, gravity = [0, 100], restitution = 0.5 }
    swarm = [{ count = 100000, deviation = 5, region = { top = 930 } }]
    segment = [{ from = [0, 100], to = [8000, 100] }]";
const DROPS: u32 = 100;
const STEPS: usize = 180;
const ROUNDS: usize = 5;

/// A name, and a ball's height above the bed and its velocity, given a share from 0 to 1 that differs for each.
type Case = (&'static str, fn(f64, f64) -> (f64, Vec2));

const CASES: [Case; 4] = [
    ("in the air", |share, _| (500.0 + 100.0 * share, Vec2::ZERO)),
    ("sliding on a shelf", |_, top| (top - 99.0, Vec2::new(5.0, 0.0))),
    ("dropped from up to 5 radii", |share, _| (2.0 + 3.0 * share, Vec2::ZERO)),
    ("dropped from up to 400 radii", |share, _| (2.0 + 398.0 * share, Vec2::ZERO)),
];

/// The mean step in milliseconds, and the collisions in it.
fn time(world: &mut World) -> Result<(f64, u64), Box<dyn Error>> {
    world.step()?;
    let clock = Instant::now();
    let collisions = world.advance(STEPS as u64)?.total();
    Ok((clock.elapsed().as_secs_f64() * 1000.0 / STEPS as f64, collisions / STEPS as u64))
}

fn rained_on(bed: &State, (_, drop): Case) -> Result<World, Box<dyn Error>> {
    let top = bed.balls().iter().map(|ball| ball.position.y).fold(f64::INFINITY, f64::min);
    let mut world = World::new(bed, Options::default())?;
    for index in 0..DROPS {
        let (height, velocity) = drop(f64::from(index * 37 % DROPS) / f64::from(DROPS), top);
        let x = bed.settings().width * (f64::from(index) + 0.5) / f64::from(DROPS);
        world.add_ball(Ball::new(Vec2::new(x, top - height), 1.0).with_velocity(velocity))?;
    }
    Ok(world)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut bed = World::new(&Scene::from_toml(BED)?.build()?, Options::default())?;
    bed.advance(600)?;
    let mut gas = World::new(&Scene::built_in("gas")?.with_balls(100_000).build()?, Options::default())?;
    println!("{DROPS} balls on {} sleepers, for {STEPS} steps", bed.asleep_count());
    println!("  {:<30}{:>19}{:>11}{:>10}", "balls", "collisions a step", "ms a step", "over gas");
    for case in CASES {
        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            let (step_ms, collisions) = time(&mut rained_on(&bed.state(), case)?)?;
            rounds.push((step_ms / time(&mut gas)?.0, step_ms, collisions));
        }
        rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (ratio, step_ms, collisions) = rounds[ROUNDS / 2];
        println!("  {:<30}{collisions:>19}{step_ms:>11.3}{ratio:>10.3}", case.0);
    }
    Ok(())
}

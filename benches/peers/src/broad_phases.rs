//! Races carom's broad phases against crates that are too heavy to depend on, and against broccoli at other depths: on
//! all pairs, and on a game's frame with layers, statics and queries.
//!
//!     cargo bench --manifest-path benches/peers/Cargo.toml --bench broad_phases

mod rivals;

use std::error::Error;

use carom::broadphase::{Aabb, BroadPhase, Frame, Layered, Layers, Recording};
use carom::{Options, Scene, World};

use self::rivals::{Broccoli, Packed, Parry};

const BULLET: u8 = 0;
const ENEMY: u8 = 1;
const COIN: u8 = 2;

fn record(scene: &str, balls: usize) -> Result<Recording, Box<dyn Error>> {
    let mut world = World::new(&Scene::built_in(scene)?.with_balls(balls).build()?, Options::default())?;
    world.advance(60)?;
    let mut recording = Recording::default();
    for _ in 0..10 {
        recording.push(world.balls().map(|(_, ball)| ball), world.settings().dt)?;
        world.step()?;
    }
    Ok(recording)
}

/// Half of the units are bullets, 40% enemies and the rest coins. For every 20 there is a wall and a query.
fn as_game(plain: &Recording) -> Result<Recording, Box<dyn Error>> {
    let first = plain.frames()[0].boxes();
    let side = first.iter().map(|own| own.right - own.left).sum::<f32>() / first.len() as f32;
    let around = |own: &Aabb, [x, y]: [f32; 2]| {
        Aabb::new(own.left - x * side, own.top - y * side, own.left + x * side, own.top + y * side)
    };
    let walls = first
        .iter()
        .step_by(20)
        .zip([[4.0, 0.5], [0.5, 4.0]].into_iter().cycle())
        .map(|(own, reach)| around(own, reach));
    let pairs = [[BULLET, ENEMY], [ENEMY, ENEMY], [BULLET, Layers::STATIC], [ENEMY, Layers::STATIC]];
    let (layers, mut game) = (Layers::only(pairs).with_statics(walls)?, Recording::default());
    for plain in plain.frames() {
        let mut frame = Frame::new(plain.boxes().iter().copied())?;
        frame.set_layers(
            &layers,
            [[BULLET; 5], [ENEMY, ENEMY, ENEMY, ENEMY, COIN]].as_flattened().iter().copied().cycle(),
        );
        frame.set_queries(plain.boxes().iter().skip(7).step_by(20).map(|own| around(own, [4.0; 2])))?;
        game.push_frame(frame);
    }
    Ok(game)
}

fn compare(title: &str, recording: &Recording) -> Result<(), Box<dyn Error>> {
    let mut rivals: Vec<(String, Box<dyn BroadPhase>)> =
        vec![("parry".into(), Box::new(Layered::new(Parry::default())))];
    for size in [8, 16, 32] {
        rivals.push((format!("packed/{size}"), Box::new(Layered::new(Packed::new(size)))));
    }
    for size in [16, 32, 64, 128, 256, 512] {
        rivals.push((format!("broccoli/{size}"), Box::new(Broccoli::new(size))));
    }
    let mut guests: Vec<(&str, &mut dyn BroadPhase)> =
        rivals.iter_mut().map(|(name, method)| (name.as_str(), &mut **method as _)).collect();
    let results = carom::race(recording, &mut guests)?;

    let tuned = results.milliseconds("tuned").ok_or("tuned has no result")?;
    println!("\n{title}, one thread\n  method        ms a frame  over tuned");
    for name in ["tuned", "grid", "bvh", "broccoli"].into_iter().chain(guests.iter().map(|(name, _)| *name)) {
        match results.milliseconds(name) {
            Some(time) => println!("  {name:<14}{time:>10.3}{:>12.2}", time / tuned),
            None => println!("  {name:<14}skipped or wrong"),
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    for (scene, balls) in [("gas", 100_000), ("mixed", 10_000), ("crowd", 10_000)] {
        let recording = record(scene, balls)?;
        compare(&format!("{scene}, {balls} balls, all pairs"), &recording)?;
        compare(&format!("{scene}, {balls} balls, as a game"), &as_game(&recording)?)?;
    }
    Ok(())
}

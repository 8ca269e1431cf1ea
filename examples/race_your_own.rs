//! Races a broad phase of your own against carom's, on your frames or else on the `crowd` scene.
//!
//!     cargo run --release --example race_your_own -- frames.csv

use carom::broadphase::{Aabb, BroadPhase, Frame, Pair, Recording};
use carom::{Options, Scene, World};

/// Sorts the boxes from left to right in every frame, and sweeps.
#[derive(Default)]
struct SortAndSweep(Vec<(Aabb, u32)>);

impl BroadPhase for SortAndSweep {
    fn build(&mut self, frame: &Frame) {
        self.0.clear();
        self.0.extend(frame.boxes().iter().copied().zip(0..));
        self.0.sort_unstable_by(|a, b| a.0.left.total_cmp(&b.0.left));
    }

    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        for (place, (own, index)) in self.0.iter().enumerate() {
            let near = self.0[place + 1..].iter().take_while(|(other, _)| other.left <= own.right);
            pairs.extend(near.filter(|(other, _)| own.overlaps(other)).map(|&(_, other)| [*index, other]));
        }
    }
}

fn record_a_crowd() -> Result<Recording, Box<dyn std::error::Error>> {
    let mut world = World::new(&Scene::built_in("crowd")?.build()?, Options::default())?;
    let mut recording = Recording::default();
    for _ in 0..10 {
        world.step()?;
        recording.push(world.balls().map(|(_, ball)| ball), world.settings().dt)?;
    }
    Ok(recording)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let recording = match std::env::args_os().nth(1) {
        Some(path) => Recording::open(path, 1.0 / 60.0)?,
        None => record_a_crowd()?,
    };
    println!("{}", carom::race(&recording, &mut [("mine", &mut SortAndSweep::default())])?);
    Ok(())
}

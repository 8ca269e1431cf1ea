//! Steps a built-in scene, and shows that it keeps its energy.

use carom::{Options, Scene, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start = Scene::built_in("gas")?.with_balls(50_000).build()?;
    let mut world = World::new(&start, Options::default())?;
    let collisions = world.advance(600)?.total();
    let drift = world.state().energy() / start.energy() - 1.0;
    println!("{collisions} collisions, energy drift {drift:e}, checksum {}", world.checksum());
    Ok(())
}

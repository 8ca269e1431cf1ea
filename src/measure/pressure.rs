//! The pressure in one step, from its collisions.

use crate::engine::World;
use crate::model::{Party, Settings};
use crate::physics::Collision;

/// The force on the walls in one step, over their length. `None` if there are none.
pub fn wall_pressure(collisions: &[Collision], settings: &Settings) -> Option<f64> {
    let [no_sides, no_floor] = settings.periodic;
    let length = 2.0 * (if no_floor { 0.0 } else { settings.width } + if no_sides { 0.0 } else { settings.height });
    let on_walls = collisions.iter().filter(|collision| matches!(collision.other, Party::Wall(_)));
    (length > 0.0).then(|| on_walls.fold(0.0, |sum, collision| sum + collision.impulse) / settings.dt / length)
}

/// The pressure among the balls, by the virial theorem, in the step that `world` has just recorded.
pub fn virial_pressure(world: &World, kinetic_energy: f64) -> f64 {
    let (settings, seams) = (world.settings(), world.settings().seams());
    // Against a surface both centres are the same, so that adds nothing.
    let term = |collision: &Collision| {
        seams.shortest(collision.centers[0] - collision.centers[1]).length() * collision.impulse
    };
    let virial: f64 = world.collisions().iter().map(term).sum();
    (kinetic_energy + virial / (2.0 * settings.dt)) / settings.bounds().area()
}

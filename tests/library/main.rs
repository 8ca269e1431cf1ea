//! The library, through its public API.

mod any_step;
mod columns;
mod editing;
mod editing_many;
mod files;
mod flowing;
mod game_loop;
mod generators;
mod geometry;
mod invariants;
mod known_answers;
mod moving;
mod periodic;
#[cfg(feature = "tools")]
mod racing;
mod released_bits;
mod resting;
mod rollback;
mod same_bits;
mod segments;
mod separating;
mod settling;
mod support;

use carom::{Engine, Options, Scene, State, World};

fn built_in(name: &str, balls: usize) -> State {
    Scene::built_in(name).unwrap().with_balls(balls).build().unwrap()
}

fn from_toml(text: &str) -> State {
    Scene::from_toml(text).unwrap().build().unwrap()
}

fn refusal(text: &str) -> String {
    Scene::from_toml(text).and_then(|scene| scene.build()).unwrap_err().to_string()
}

fn world_with(start: &State, adjust: impl FnOnce(&mut Options)) -> World {
    let mut options = Options::default();
    adjust(&mut options);
    World::new(start, options).unwrap()
}

fn world(start: &State) -> World {
    world_with(start, |_| ())
}

/// The two engines that must give the one right answer.
fn both_engines(start: &State) -> [World; 2] {
    [Engine::Exact, Engine::Reference].map(|engine| world_with(start, |options| options.engine = engine))
}

//! The host owns the threads. This is a program of its own, because it counts them for the whole process.
#![cfg(target_os = "linux")]

use carom::{Engine, Options, Scene, World};

fn threads_running() -> usize {
    std::fs::read_dir("/proc/self/task").unwrap().count()
}

fn stepped_world(engine: Engine, threads: Option<usize>) -> World {
    let mut options = Options::default();
    (options.engine, options.threads) = (engine, threads);
    let mut world = World::new(&Scene::built_in("gas").unwrap().with_balls(15_000).build().unwrap(), options).unwrap();
    world.advance(2).unwrap();
    world.step().unwrap();
    assert_eq!(world.checksum(), world.state().checksum());
    world
}

#[test]
fn a_world_starts_no_threads_unless_it_is_asked_for_several() {
    let at_start = threads_running();
    let alone = [Engine::Exact, Engine::Naive].map(|engine| stepped_world(engine, Some(1)));
    assert_eq!(threads_running(), at_start);

    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let hosted: Vec<World> = pool.install(|| (0..10).map(|_| stepped_world(Engine::Exact, None)).collect());
    assert_eq!(threads_running(), at_start + 3);
    assert_eq!(pool.install(|| hosted[0].checksum()), alone[0].checksum());
}

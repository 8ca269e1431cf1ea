//! A steady step allocates nothing. This is a program of its own, because it counts for the whole process.

use std::alloc::System;

use carom::{Options, Scene, World};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_steady_step_allocates_nothing() {
    for (name, balls, tile_balls) in
        [("gas", 30_000, None), ("gas", 30_000, Some(500)), ("fast", 3000, None), ("maze", 10_000, None)]
    {
        let mut options = Options::default();
        (options.threads, options.tile_balls) = (Some(2), tile_balls);
        let mut world =
            World::new(&Scene::built_in(name).unwrap().with_balls(balls).build().unwrap(), options).unwrap();
        world.advance(300).unwrap();
        // A buffer still grows when a tile sets a new record, so look for one quiet stretch among several.
        let allocations_in_ten_steps = |_| {
            let region = Region::new(ALLOCATOR);
            world.advance(10).unwrap();
            region.change().allocations + region.change().reallocations
        };
        let counts: Vec<usize> = (0..10).map(allocations_in_ten_steps).collect();
        assert!(counts.contains(&0), "{name}: {counts:?}");
    }
}

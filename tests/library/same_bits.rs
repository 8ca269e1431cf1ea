//! No option changes the result, on scenes large enough to reach the parallel paths.

use carom::{Options, State};

use crate::{built_in, world_with};

fn checksum_after(start: &State, steps: u64, adjust: impl FnOnce(&mut Options)) -> String {
    let mut world = world_with(start, adjust);
    world.advance(steps).unwrap();
    world.checksum().to_string()
}

#[test]
fn a_large_gas_has_one_checksum_for_all_threads_cell_sizes_and_vectors() {
    // Users compare this across machines and releases. It may change only with a corrected rule of physics.
    const PINNED: &str = "7080a829250a91bd";
    let start = built_in("gas", 100_000);
    for threads in [1, 2, 3, 8] {
        assert_eq!(checksum_after(&start, 20, |options| options.threads = Some(threads)), PINNED, "{threads} threads");
    }
    for size in [0.5, 1.0, 2.0, 3.7, 10.0, 50.0] {
        assert_eq!(checksum_after(&start, 20, |options| options.cell_size = Some(size)), PINNED, "cell size {size}");
    }
    assert_eq!(checksum_after(&start, 20, |options| options.simd = false), PINNED, "no vectors");
    for balls in [300, 100_000] {
        assert_eq!(checksum_after(&start, 20, |options| options.tile_balls = Some(balls)), PINNED, "tiles of {balls}");
    }
}

#[test]
fn every_benchmark_scene_gives_the_same_bits_in_one_tile_as_in_many() {
    for (name, steps) in
        [("swarm", 40), ("dilute", 40), ("dense", 20), ("fast", 10), ("mixed", 40), ("maze", 40), ("pile", 200)]
    {
        let start = built_in(name, 6000);
        let whole =
            checksum_after(&start, steps, |options| (options.tile_balls, options.windows) = (Some(6000), Some(1)));
        assert_eq!(checksum_after(&start, steps, |_| ()), whole, "{name}");
        assert_eq!(checksum_after(&start, steps, |options| options.tile_balls = Some(400)), whole, "{name}");
    }
}

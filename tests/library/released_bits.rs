//! A scene keeps its bits. The elastic ones have those of the first release, which may never change.

use std::path::Path;

use carom::{CollisionCounts, Scene};

use crate::world;

/// Ball, rect, wall, guarded and squeezed.
type Counts = [u64; 5];

/// From `carom run NAME --steps STEPS --json`.
const BUILT_IN: [(&str, u64, &str, Counts); 10] = [
    ("swarm", 120, "71a559762898669a", [69167, 2199, 1904, 0, 0]),
    ("gas", 120, "fc5b197ae67fb694", [180215, 0, 3058, 0, 0]),
    ("dilute", 120, "c3974f14d18a2ab3", [18140, 0, 666, 0, 0]),
    ("dense", 120, "7b4cbc1b8d04e576", [916010, 0, 13694, 0, 0]),
    ("fast", 30, "481f609fa6e101bd", [720949, 0, 12261, 0, 0]),
    ("mixed", 120, "0bc1a6dc5841d76f", [26282, 0, 590, 0, 0]),
    ("maze", 120, "968b8a6eea94eec4", [193022, 43991, 3563, 0, 0]),
    ("cradle", 600, "d3a2cd697e3e844a", [65, 0, 10, 0, 0]),
    ("bounce", 600, "26c9b5025b4894ec", [0, 0, 6, 0, 0]),
    ("bullets", 120, "77e1eb117b2f830a", [4605, 2192, 1305, 0, 0]),
];

fn outcome(scene: Scene, steps: u64) -> (String, Counts) {
    let mut world = world(&scene.build().unwrap());
    let CollisionCounts { ball, rect, wall, guarded, squeezed, .. } = world.advance(steps).unwrap();
    (world.checksum().to_string(), [ball, rect, wall, guarded, squeezed])
}

#[test]
fn the_built_in_scenes_keep_their_checksums_and_counts() {
    for (name, steps, checksum, counts) in BUILT_IN {
        assert_eq!(outcome(Scene::built_in(name).unwrap(), steps), (checksum.into(), counts), "{name}");
    }
}

/// These change with the rules of losses and rest. The standard suite then needs a new name, and the changelog a row.
#[test]
fn the_lossy_scenes_keep_their_checksums() {
    let stored = Scene::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/scene.toml")).unwrap();
    assert_eq!(
        [outcome(Scene::built_in("pile").unwrap(), 155).0, outcome(stored, 1200).0],
        ["85f6bbc4df3f3682", "f972f3c27791d499"]
    );
}

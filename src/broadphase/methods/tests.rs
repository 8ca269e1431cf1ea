//! The methods, and the independent search that checks them in a race, against all pairs.

use super::Method;
use crate::broadphase::tests::{all_pairs, assert_exact, awkward_frames, found_by};
use crate::broadphase::truth::{PairErrors, TruePairs};
use crate::broadphase::{Aabb, Frame};
use crate::choice::Choice;
use crate::engine::Threads;

#[test]
fn the_independent_search_finds_what_all_pairs_does() {
    let mut pairs = 0;
    for frame in (0..400).flat_map(|seed| awkward_frames(seed, 400).0) {
        let expected = all_pairs(&frame);
        assert!(TruePairs::of(&frame).unwrap().pairs() == expected);
        pairs += expected.len();
    }
    assert!(pairs > 1_000_000);
}

#[test]
fn each_method_but_the_nine_cells_finds_exactly_the_true_pairs() {
    for seed in 0..300 {
        let (frames, cell_size) = awkward_frames(seed, 400);
        for kind in Method::ALL.iter().filter(|kind| ![Method::Grid3x3, Method::Gpu].contains(kind)) {
            let mut method = kind.start(cell_size, &Threads::One).unwrap();
            for frame in &frames {
                assert_exact(&mut *method, frame, &format!("{kind:?}, seed {seed}"));
                method.stats().unwrap();
            }
        }
    }
}

#[test]
fn nine_cells_miss_pairs_only_below_the_safe_size() {
    let mut missed = 0;
    let frames_of = |seed| awkward_frames(seed, 300).0.into_iter().map(move |frame| (seed, frame));
    for (seed, frame) in (0..200).flat_map(frames_of) {
        let least = frame.bounds().longer_side() / 1000.0 + 1e-12;
        let [safe, small] = [1.000_001, 0.3].map(|share| {
            let mut grid = Method::Grid3x3.start((share * frame.safe_cell_size()).max(least), &Threads::One).unwrap();
            TruePairs::of(&frame).unwrap().errors_in(&found_by(&mut *grid, &frame), &frame)
        });
        assert!(safe == PairErrors::default() && small.extra + small.repeated == 0, "seed {seed}");
        missed += small.missed.len();
    }
    assert!(missed > 1000);
}

#[test]
fn faults_are_told_apart() {
    let square = |x: f32| Aabb::new(x, 0.0, x + 1.0, 1.0);
    let frame = Frame::new([0.0, 1.0, 2.0, 9.0].map(square)).unwrap();
    let truth = TruePairs::of(&frame).unwrap();
    assert_eq!(truth.errors_in(&[[2, 1], [0, 1]], &frame), PairErrors::default());
    assert_eq!(truth.errors_in(&[[1, 0], [0, 1]], &frame), PairErrors { missed: vec![[1, 2]], extra: 0, repeated: 1 });
    let errors = truth.errors_in(&[[0, 3], [1, 2], [3, 3], [7, 99]], &frame);
    assert_eq!(errors, PairErrors { missed: vec![[0, 1]], extra: 3, repeated: 0 });
}

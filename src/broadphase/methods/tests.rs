//! The methods, and the independent search that checks them in a race, against all pairs.

use super::Method;
use crate::broadphase::flattened::Flattened;
use crate::broadphase::tests::{all_answers, all_pairs, assert_exact, awkward_frames, awkward_game, found_by};
use crate::broadphase::truth::{PairErrors, TruePairs, answers_as_pairs};
use crate::broadphase::{Aabb, Frame};
use crate::choice::Choice;
use crate::engine::Threads;

#[test]
fn the_independent_search_finds_what_all_pairs_does() {
    let mut pairs = 0;
    for frame in (0..400).flat_map(|seed| [awkward_frames(seed, 400).0, awkward_game(seed, 200).0].concat()) {
        let (expected, mut answers) = (all_pairs(&frame), all_answers(&frame));
        answers_as_pairs(&mut answers, &frame);
        assert_eq!(TruePairs::of_queries(&frame).unwrap().errors_in(&answers, &frame), PairErrors::default());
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
fn each_method_takes_layers_statics_and_queries() {
    let (mut pairs, mut answers) = (0, 0);
    for seed in 0..300 {
        let (frames, cell_size) = awkward_game(seed, 300);
        let safe_size = frames.iter().map(|frame| 1.000_001 * frame.safe_cell_size()).fold(cell_size, f64::max);
        for kind in Method::ALL.iter().filter(|&&kind| kind != Method::Gpu) {
            let mut method =
                kind.start(if *kind == Method::Grid3x3 { safe_size } else { cell_size }, &Threads::One).unwrap();
            for frame in &frames {
                assert_exact(&mut *method, frame, &format!("{kind:?}, seed {seed}"));
                method.stats().unwrap();
            }
        }
        let mut unaware = Method::Sap.start(cell_size, &Threads::One).unwrap();
        let mut flattened = Flattened::new(&mut *unaware);
        for frame in &frames {
            assert_exact(&mut flattened, frame, &format!("flattened, seed {seed}"));
            (pairs, answers) = (pairs + all_pairs(frame).len(), answers + all_answers(frame).len());
        }
    }
    assert!(pairs > 100_000 && answers > 100_000, "{pairs} pairs, {answers} answers");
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

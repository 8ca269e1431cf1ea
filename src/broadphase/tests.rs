//! Seeded awkward frames, and `Tuned` against all pairs on them.

use fearless_simd::Level;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::item::Item;
use super::{Aabb, BroadPhase, Frame, Layers, Pair, Tuned};
use crate::engine::Threads;
use crate::engine::tests::matching::vector_levels;
use crate::geometry::Vec2;
use crate::model::Ball;

/// A few frames of units that come and go, and a cell size that suits them more or less.
pub fn awkward_frames(seed: u64, most_boxes: usize) -> (Vec<Frame>, f64) {
    let random = &mut Pcg64Mcg::seed_from_u64(seed);
    let mut pick = |choices: &[f64]| *choices.choose(random).unwrap();
    let (scale, origin) = (pick(&[1.0, 1.0, 1e-6, 4096.0]), pick(&[0.0, -20.0, -3e4, 1e7, -1e9]));
    let (side, giant, speed) = (pick(&[0.0, 4.0, 40.0, 150.0]), pick(&[1.0, 30.0, 1000.0]), pick(&[0.0, 0.0, 8.0]));
    let (flatness, far) = (pick(&[1.0, 1.0, 0.0]), pick(&[0.0, 0.0, 600.0]));
    let cell_size = (pick(&[0.5, 1.0, 2.0, 3.7, 16.0]) + giant / 100.0 - 0.01).max(origin.abs() / 1e7) * scale;
    // On a lattice, boxes touch, coincide and lie on the edges of cells.
    let step = pick(&[0.5, 1e-9]);
    let frames = (0..3).map(|_| {
        let count = *[0, 1, 2, 17, most_boxes / 3, most_boxes].choose(random).unwrap();
        let (mut frame, mut unit) = (Frame::default(), 0);
        for _ in 0..count {
            let radius = [0.0, 0.5, 0.5, 0.5, 1.0, 0.5 * giant][random.random_range(0..if unit < 40 { 6 } else { 5 })];
            let mut within = |reach: f64| (random.random_range(-0.5..0.5) * reach / step).round() * step;
            let (place, velocity) =
                (Vec2::new(within(side), within(side * flatness)), Vec2::new(within(speed), within(speed)));
            let clump = origin + if unit % 7 == 0 { far } else { 0.0 };
            let ball = Ball::new((place + Vec2::new(clump, clump)) * scale, radius * scale);
            frame.push_item(&Item::of_ball(unit, &ball.with_velocity(velocity * scale), 1.0)).unwrap();
            unit += random.random_range(1..3);
        }
        frame
    });
    (frames.collect(), cell_size)
}

/// The same with layers of which some are empty, with statics of any size that change once, and with queries.
pub fn awkward_game(seed: u64, most_boxes: usize) -> (Vec<Frame>, f64) {
    const LAYERS: [u8; 6] = [0, 1, 2, 3, 200, Layers::STATIC];
    let ((mut frames, cell_size), random) = (awkward_frames(seed, most_boxes), &mut Pcg64Mcg::seed_from_u64(!seed));
    let all: Vec<Aabb> = frames.iter().flat_map(|frame| frame.boxes()).copied().collect();
    let some_boxes = |random: &mut Pcg64Mcg| {
        let count = *[0, 1, 60].choose(random).unwrap();
        let mut pick = |place| {
            let [a, b] = [all.choose(random)?, all.choose(random)?];
            Some(if place % 20 == 0 { Aabb::around(a.as_rect().union(&b.as_rect())) } else { *a })
        };
        (0..count).filter_map(&mut pick).collect::<Vec<_>>()
    };
    let pairs: Vec<[u8; 2]> =
        (0..random.random_range(0..8)).map(|_| [(); 2].map(|()| *LAYERS.choose(random).unwrap())).collect();
    let mut layers = if seed.is_multiple_of(5) { Layers::all() } else { Layers::only(pairs) };
    for (place, frame) in frames.iter_mut().enumerate() {
        if place % 2 == 0 {
            layers = layers.with_statics(some_boxes(random)).unwrap();
        }
        let used = &LAYERS[..random.random_range(1..LAYERS.len())];
        let by_box: Vec<u8> = frame.boxes().iter().map(|_| *used.choose(random).unwrap()).collect();
        if !seed.is_multiple_of(7) {
            frame.set_layers(&layers, by_box);
        }
        frame.set_queries(some_boxes(random)).unwrap();
    }
    (frames, cell_size)
}

fn with_statics(frame: &Frame) -> Vec<(u32, Aabb)> {
    (0..).zip(frame.boxes().iter().chain(frame.layers().map_or(&[][..], Layers::statics)).copied()).collect()
}

fn are_apart(a: &Aabb, b: &Aabb) -> bool {
    a.right < b.left || b.right < a.left || a.bottom < b.top || b.bottom < a.top
}

pub fn all_pairs(frame: &Frame) -> Vec<Pair> {
    let (all, mut pairs) = (with_statics(frame), Vec::new());
    for &(a, first) in &all {
        for &(b, second) in &all[a as usize + 1..] {
            let is_wanted = || frame.layers().is_none_or(|layers| layers.pair(frame.layer_of(a), frame.layer_of(b)));
            pairs.extend((!are_apart(&first, &second) && is_wanted()).then_some([a, b]));
        }
    }
    pairs
}

pub fn all_answers(frame: &Frame) -> Vec<Pair> {
    let (all, mut answers) = (with_statics(frame), Vec::new());
    for (place, area) in (0..).zip(frame.queries()) {
        answers.extend(all.iter().filter(|(_, aabb)| !are_apart(area, aabb)).map(|&(index, _)| [place, index]));
    }
    answers
}

pub fn found_by(method: &mut dyn BroadPhase, frame: &Frame) -> Vec<Pair> {
    let mut pairs = Vec::new();
    method.build(frame);
    method.search(frame, &mut pairs);
    pairs.iter_mut().for_each(|pair| pair.sort_unstable());
    pairs.sort_unstable();
    pairs
}

pub fn assert_exact(method: &mut dyn BroadPhase, frame: &Frame, context: &str) {
    let (found, expected) = (found_by(method, frame), all_pairs(frame));
    assert!(found == expected, "{context}: {} pairs for {}", found.len(), expected.len());
    let mut answers = Vec::new();
    if !frame.queries().is_empty() {
        method.query(frame, frame.queries(), &mut answers);
    }
    answers.sort_unstable();
    assert!(answers == all_answers(frame), "{context}: {} answers", answers.len());
}

#[test]
fn tuned_is_exact_on_any_threads_and_vector_instructions() {
    for (seed, simd) in (0..200).zip(vector_levels().into_iter().chain([Level::fallback()]).cycle()) {
        let mut tuned = Tuned::with_simd(Threads::One, simd);
        let frames = [awkward_frames(seed, 700).0, awkward_game(seed, 500).0].concat();
        frames.iter().for_each(|frame| assert_exact(&mut tuned, frame, &format!("seed {seed}")));
    }
    let random = &mut Pcg64Mcg::seed_from_u64(0);
    let frame = Frame::new((0..9000).map(|index| {
        let far = if index % 3 == 0 { 1e6 } else { 0.0 };
        let [x, y] = [(); 2].map(|()| far + random.random_range(-200.0..200.0_f32));
        Aabb::new(x, y, x + 2.0, y + if index % 1000 == 1 { 1e5 } else { 2.0 })
    }));
    let (mut frame, mut tuned) = (frame.unwrap(), Tuned::on(Threads::start(Some(4)).unwrap()));
    assert_exact(&mut tuned, &frame, "four threads");
    let layers =
        Layers::only([[0, 0], [0, 1], [1, Layers::STATIC]]).with_statics(frame.boxes()[..4200].to_vec()).unwrap();
    frame.set_layers(&layers, [0, 1].into_iter().cycle());
    frame.set_queries(frame.boxes()[4000..].to_vec()).unwrap();
    (0..2).for_each(|_| assert_exact(&mut tuned, &frame, "a game on four threads"));
}

#[test]
fn a_box_holds_the_whole_sweep_and_no_more_than_rounding_needs() {
    let ball = Ball::new(Vec2::new(0.1, -7.0), 1.0).with_velocity(Vec2::new(0.0, -4.0));
    let aabb = Aabb::around(Item::of_ball(0, &ball, 0.5).swept());
    assert_eq!((aabb.top, aabb.bottom), (-10.0, -6.0));
    assert!(f64::from(aabb.left) <= -0.9 && f64::from(aabb.left.next_up()) > -0.9);
    assert!(f64::from(aabb.right) >= 1.1 && f64::from(aabb.right.next_down()) < 1.1);
    for bad in [Aabb::new(1.0, 0.0, 0.0, 1.0), Aabb::new(0.0, f32::NAN, 1.0, 1.0), Aabb::new(0.0, 0.0, 1e30, 1.0)] {
        assert_eq!(Frame::new([aabb, bad]).unwrap_err().index, 1);
    }
}

//! Seeded awkward frames, and `Tuned` against all pairs on them.

use fearless_simd::Level;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Aabb, BroadPhase, Frame, Pair, Tuned};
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
            frame.push_ball(unit, &ball.with_velocity(velocity * scale), 1.0).unwrap();
            unit += random.random_range(1..3);
        }
        frame
    });
    (frames.collect(), cell_size)
}

pub fn all_pairs(frame: &Frame) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (a, first) in (0..).zip(frame.boxes()) {
        for (b, second) in (0..).zip(frame.boxes()).skip(a as usize + 1) {
            let is_apart = first.right < second.left
                || second.right < first.left
                || first.bottom < second.top
                || second.bottom < first.top;
            pairs.extend((!is_apart).then_some([a, b]));
        }
    }
    pairs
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
}

#[test]
fn tuned_is_exact_on_any_threads_and_vector_instructions() {
    for (seed, simd) in (0..200).zip(vector_levels().into_iter().chain([Level::fallback()]).cycle()) {
        let mut tuned = Tuned::single_threaded().with_simd(simd);
        awkward_frames(seed, 700).0.iter().for_each(|frame| assert_exact(&mut tuned, frame, &format!("seed {seed}")));
    }
    let random = &mut Pcg64Mcg::seed_from_u64(0);
    let frame = Frame::new((0..9000).map(|index| {
        let far = if index % 3 == 0 { 1e6 } else { 0.0 };
        let [x, y] = [(); 2].map(|()| far + random.random_range(-200.0..200.0_f32));
        Aabb::new(x, y, x + 2.0, y + if index % 1000 == 1 { 1e5 } else { 2.0 })
    }));
    assert_exact(&mut Tuned::on(Threads::start(Some(4)).unwrap()), &frame.unwrap(), "four threads");
}

#[test]
fn a_box_holds_the_whole_sweep_and_no_more_than_rounding_needs() {
    let ball = Ball::new(Vec2::new(0.1, -7.0), 1.0).with_velocity(Vec2::new(0.0, -4.0));
    let aabb = Aabb::swept(&ball, 0.5);
    assert_eq!((aabb.top, aabb.bottom), (-10.0, -6.0));
    assert!(f64::from(aabb.left) <= -0.9 && f64::from(aabb.left.next_up()) > -0.9);
    assert!(f64::from(aabb.right) >= 1.1 && f64::from(aabb.right.next_down()) < 1.1);
    for bad in [Aabb::new(1.0, 0.0, 0.0, 1.0), Aabb::new(0.0, f32::NAN, 1.0, 1.0), Aabb::new(0.0, 0.0, 1e30, 1.0)] {
        assert_eq!(Frame::new([aabb, bad]).unwrap_err().index, 1);
    }
}

//! Every method against all pairs, on seeded awkward frames.

use fearless_simd::Level;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::methods::Method;
use super::truth::{PairErrors, TruePairs};
use super::{Aabb, BroadPhase, Frame, Instrumented, Pair, Tuned};
use crate::choice::Choice;
use crate::engine::Threads;
use crate::geometry::Vec2;
use crate::model::Ball;

/// A few frames of units that come and go, and a cell size that suits them more or less.
fn awkward_frames(seed: u64, most_boxes: usize) -> (Vec<Frame>, f64) {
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

fn all_pairs(frame: &Frame) -> Vec<Pair> {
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

fn found_by(method: &mut dyn BroadPhase, frame: &Frame) -> Vec<Pair> {
    let mut pairs = Vec::new();
    method.build(frame);
    method.search(frame, &mut pairs);
    pairs.iter_mut().for_each(|pair| pair.sort_unstable());
    pairs.sort_unstable();
    pairs
}

fn assert_exact(method: &mut dyn Instrumented, frames: &[Frame], context: &str) {
    for frame in frames {
        let (found, expected) = (found_by(method, frame), all_pairs(frame));
        assert!(found == expected, "{context}: {} pairs for {}, {:?}", found.len(), expected.len(), method.stats());
        method.stats().unwrap();
    }
}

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
            assert_exact(
                &mut *kind.start(cell_size, &Threads::One).unwrap(),
                &frames,
                &format!("{kind:?}, seed {seed}"),
            );
        }
    }
}

#[test]
fn nine_cells_miss_pairs_only_below_the_safe_size() {
    let mut missed = 0;
    for (seed, frame) in
        (0..200).flat_map(|seed| awkward_frames(seed, 300).0.into_iter().map(move |frame| (seed, frame)))
    {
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
fn tuned_is_exact_on_any_threads_and_vector_instructions() {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let narrower = [best.as_avx2().map(Level::Avx2), best.as_sse2().map(Level::Sse2)];
    #[cfg(not(target_arch = "x86_64"))]
    let narrower = [None];
    for (seed, simd) in (0..200).zip(narrower.into_iter().flatten().chain([best, Level::fallback()]).cycle()) {
        assert_exact(
            &mut Tuned::single_threaded().with_simd(simd),
            &awkward_frames(seed, 700).0,
            &format!("seed {seed}"),
        );
    }
    let random = &mut Pcg64Mcg::seed_from_u64(0);
    let frame = Frame::new((0..9000).map(|index| {
        let far = if index % 3 == 0 { 1e6 } else { 0.0 };
        let [x, y] = [(); 2].map(|()| far + random.random_range(-200.0..200.0_f32));
        Aabb::new(x, y, x + 2.0, y + if index % 1000 == 1 { 1e5 } else { 2.0 })
    }));
    assert_exact(&mut Tuned::on(Threads::start(Some(4)).unwrap()), &[frame.unwrap()], "four threads");
}

#[cfg(feature = "render")]
#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn the_gpu_grid_finds_exactly_the_true_pairs_as_its_buffers_grow() {
    use super::methods::{GpuGrid, Kernels};
    use crate::gpu::{AdapterChoice, Gpu};

    for backends in [wgpu::Backends::VULKAN, wgpu::Backends::GL] {
        let gpu = Gpu::headless(&AdapterChoice { backends, name: None }).unwrap();
        let kernels = std::rc::Rc::new(Kernels::new(gpu).unwrap());
        for seed in 0..40 {
            let (frames, cell_size) = awkward_frames(seed, 400);
            assert_exact(&mut GpuGrid::new(kernels.clone(), cell_size), &frames, &format!("{backends:?}, seed {seed}"));
        }
        let mut too_fine = GpuGrid::new(kernels, 0.001);
        found_by(&mut too_fine, &Frame::new([Aabb::new(0.0, 0.0, 1.0, 1.0)]).unwrap());
        assert!(too_fine.stats().unwrap_err().contains("too many for one GPU thread"));
    }
}

#[test]
fn faults_are_told_apart() {
    let square = |x: f32| Aabb::new(x, 0.0, x + 1.0, 1.0);
    let frame = Frame::new([0.0, 1.0, 2.0, 9.0].map(square)).unwrap();
    let truth = TruePairs::of(&frame).unwrap();
    assert_eq!(truth.errors_in(&[[2, 1], [0, 1]], &frame), PairErrors::default());
    assert_eq!(truth.errors_in(&[[1, 0], [0, 1]], &frame), PairErrors { missed: vec![[1, 2]], extra: 0, repeated: 1 });
    assert_eq!(
        truth.errors_in(&[[0, 3], [1, 2], [3, 3], [7, 99]], &frame),
        PairErrors { missed: vec![[0, 1]], extra: 3, repeated: 0 }
    );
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

//! `cargo bench`: the narrow phase, the grid and the whole step.

use std::hint::black_box;

use carom::geometry::{Circle, Rect, Vec2, sweep_circle_circle, sweep_circle_rect, sweep_point_rect, sweep_rect_rect};
use carom::{Options, Scene, State, World};
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

fn start(name: &str, balls: usize) -> State {
    Scene::built_in(name).unwrap().with_balls(balls).build().unwrap()
}

fn on_one_thread(state: &State, cell_size: Option<f64>) -> World {
    let mut options = Options::default();
    (options.threads, options.cell_size) = (Some(1), cell_size);
    let mut world = World::new(state, options).unwrap();
    world.advance(60).unwrap();
    world
}

/// The circle sweeps wrap the very functions that the engine predicts with.
fn narrow_phase(criterion: &mut Criterion) {
    let state = start("gas", 1000);
    let middle = state.settings().bounds().center();
    let moves: Vec<(Circle, Vec2)> =
        state.balls().iter().map(|ball| (Circle::new((ball.position - middle) * 0.2, 1.0), ball.velocity)).collect();
    let (block, disc) = (Rect::new(-3.0, -2.0, 3.0, 2.0), Circle::new(Vec2::ZERO, 3.0));
    let mut group = criterion.benchmark_group("narrow phase");
    group.throughput(Throughput::Elements(moves.len() as u64));
    let mut time = |name, hits: &dyn Fn(&Circle, Vec2) -> bool| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| black_box(&moves).iter().filter(|(circle, motion)| hits(circle, *motion)).count())
        });
    };
    time("circle against circle", &|circle, motion| sweep_circle_circle(circle, motion, &disc, Vec2::ZERO).is_some());
    time("circle against rect", &|circle, motion| sweep_circle_rect(circle, motion, &block).is_some());
    time("point against rect", &|circle, motion| sweep_point_rect(circle.center, motion, &block).is_some());
    time("rect against rect", &|circle, motion| {
        sweep_rect_rect(&Rect::spanning(circle.center, circle.center + Vec2::new(1.0, 1.0)), motion, &block, Vec2::ZERO)
            .is_some()
    });
}

/// With every ball at rest there are no events, so a step is the sort, the scan and the write-back.
fn grid(criterion: &mut Criterion) {
    let gas = start("gas", 10_000);
    let resting = gas.balls().iter().map(|ball| ball.with_velocity(Vec2::ZERO)).collect();
    let state = State::new(*gas.settings(), vec![], resting).unwrap();
    let mut group = criterion.benchmark_group("grid");
    group.throughput(Throughput::Elements(10_000));
    for cell_size in [2.0, 6.0, 18.0] {
        let mut world = on_one_thread(&state, Some(cell_size));
        group.bench_function(BenchmarkId::new("build and scan", cell_size), |bencher| {
            bencher.iter(|| world.step().unwrap())
        });
    }
}

fn whole_step(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("step");
    group.throughput(Throughput::Elements(10_000));
    for name in ["gas", "dilute", "dense", "fast", "mixed", "maze"] {
        let mut world = on_one_thread(&start(name, 10_000), None);
        group.bench_function(name, |bencher| bencher.iter(|| world.step().unwrap()));
    }
}

criterion_group!(stages, narrow_phase, grid, whole_step);
criterion_main!(stages);

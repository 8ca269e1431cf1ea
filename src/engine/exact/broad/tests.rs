//! The grid and the filter against testing every pair exactly.

use std::collections::BTreeSet;

use fearless_simd::{Level, dispatch, prelude::*};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::filter::{coming_to_rect, coming_within_reach};
use super::grid::Grid;
use super::layout::Layout;
use super::scan::{SLOTS_PER_SCAN, Scan};
use super::survivors::Survivors;
use super::track::{FIRST_PHASE, LocalFrame, with_slack};
use crate::engine::exact::local_balls::{GatherBuffers, LocalBalls};
use crate::engine::exact::window::{Interval, WindowJob};
use crate::engine::options::Options;
use crate::engine::step::StepContext;
use crate::engine::store::Store;
use crate::engine::threads::Threads;
use crate::geometry::{Rect, Seams, Vec2};
use crate::model::{Ball, Contacts, Obstacles, Settings, State};
use crate::physics::{Body, Rules};

const SPAN: Interval = Interval { start: 0.0, end: 0.1 };

fn settings() -> Settings {
    Settings { dt: SPAN.end, ..Settings::new(100.0, 100.0) }
}

/// Mostly small and slow, but with a few that belong to each coarser level.
fn random_ball(random: &mut Pcg64Mcg) -> Ball {
    let mut rarely =
        |usual: f64, most: f64| if random.random_bool(0.03) { random.random_range(usual..most) } else { usual };
    let (radius, speed) = (rarely(0.5, 12.0), rarely(8.0, 900.0));
    let mut vector = |low: f64, high: f64| Vec2::new(random.random_range(low..high), random.random_range(low..high));
    Ball::new(vector(0.0, 100.0), radius).with_velocity(vector(-speed, speed))
}

/// Returns how many levels hold balls, and the pairs of ids that pass.
fn scan_all<S: Simd>(simd: S, balls: &[Ball], cell_size: f64) -> (usize, Vec<[u32; 2]>) {
    let (source, context) = (
        &Store::load(&State::unchecked(settings(), Obstacles::default(), balls.to_vec()), &Threads::One),
        &StepContext::of(&State::unchecked(settings(), Obstacles::default(), Vec::new())),
    );
    let job = WindowJob {
        lists_footprints: false,
        source,
        context,
        options: &Options::default(),
        simd: simd.level(),
        is_cancelled: &|| false,
        window: SPAN,
        reach: 1.0,
        interior: settings().bounds(),
    };
    let (memory, mut grid) = (&mut GatherBuffers::default(), Grid::default());
    let local = &mut LocalBalls::gather(Rect::EVERYWHERE, Rect::EVERYWHERE, None, &job, memory);
    let layout = Layout::with_given_cells(cell_size, Rect::new(10.0, 10.0, 90.0, 90.0), local);
    grid.bin(
        simd,
        local,
        LocalFrame::new(layout.area.top_left(), 1.0, &SPAN, job.position_slack(), Seams::default()),
        &layout,
    );
    grid.sort(simd, local);

    let mut strips: Vec<usize> = grid.strips(7.0).flatten().collect();
    strips.sort_unstable();
    assert!(strips.into_iter().eq(0..balls.len()), "the strips hold every slot once");

    let (mut scan, survivors, mut pairs) = (Scan::default(), &mut Survivors::default(), Vec::new());
    for (depth, level) in grid.levels().iter().enumerate() {
        for first in level.slots.clone().step_by(SLOTS_PER_SCAN) {
            scan.find_pairs(simd, &grid, (depth, first..level.slots.end), survivors, &mut pairs);
        }
    }
    let ids = pairs.into_iter().map(|pair| pair.map(|slot| local.current(grid.entry_in_slot[..][slot]).0.id));
    (grid.levels().len(), ids.map(|[a, b]| [a.min(b), a.max(b)]).collect())
}

#[test]
fn the_scan_offers_each_colliding_pair_once_at_any_cell_size() {
    let (rules, random) = (Rules::new(&settings(), 1, false), &mut Pcg64Mcg::seed_from_u64(1));
    let balls: Vec<Ball> = (0..900).map(|_| random_ball(random)).collect();
    let bodies: Vec<Body> =
        (0..).zip(&balls).map(|(id, ball)| rules.begin_step(id, ball, Contacts::default())).collect();
    let all_pairs = bodies.iter().flat_map(|a| bodies[a.id as usize + 1..].iter().map(move |b| (a, b)));
    let colliding = all_pairs.filter(|(a, b)| rules.time_of_pair(a, b).is_some_and(|time| time < SPAN.end));
    let colliding: BTreeSet<[u32; 2]> = colliding.map(|(a, b)| [a.id, b.id]).collect();
    assert!(colliding.len() > 300);
    for level in [Level::new(), Level::fallback()] {
        for cell_size in [0.3, 2.0, 7.0, 1000.0] {
            let (levels, pairs) = dispatch!(level, simd => scan_all(simd, &balls, cell_size));
            let distinct = BTreeSet::from_iter(pairs.iter().copied());
            assert!(distinct.len() == pairs.len() && distinct.is_superset(&colliding), "cell size {cell_size}");
            assert!(pairs.len() < 3 * colliding.len() && (levels >= 3 || cell_size > 100.0), "cell size {cell_size}");
        }
    }
}

/// Whether the filter passes a pair, and the first ball against `rect`.
fn passes<S: Simd>(simd: S, bodies: [&Body; 2], rect: &Rect, origin: Vec2) -> [bool; 2] {
    let frame = LocalFrame::new(origin, 1.0, &SPAN, 0.0, Seams::default());
    let [a, b] = bodies.map(|body| with_slack::<S>(frame.bare_track_of(body, [0.0; 2]).splat(simd)));
    let pair = coming_within_reach::<S>(&a, &b, S::f32s::splat(simd, FIRST_PHASE));
    [pair, coming_to_rect::<S>(frame.edges(rect), &a)].map(|lanes| lanes.all_true())
}

#[test]
fn the_filter_passes_the_barest_touch_far_from_its_origin_and_rejects_a_clear_miss() {
    let random = &mut Pcg64Mcg::seed_from_u64(2);
    let body = |center: Vec2, speed: f64| {
        Body::resume(0, &Ball::new(center, 1.0).with_velocity(Vec2::new(speed, 0.0)), Contacts::default(), 0.0, 0)
    };
    for _ in 0..2000 {
        let (origin, speed) = (
            Vec2::new(-random.random_range(0.0..3000.0), -random.random_range(0.0..3000.0)),
            random.random_range(20.0..9000.0),
        );
        let (still, rect) = (body(Vec2::ZERO, 0.0), Rect::new(-1.0, -1.0, 1.0, 1.0));
        let passes = |moving: Body| dispatch!(Level::new(), simd => passes(simd, [&moving, &still], &rect, origin));
        let travel = speed * SPAN.end;
        assert_eq!(passes(body(Vec2::new(1e-9 - 2.0 - travel, 0.0), speed)), [true; 2], "at the very end");
        assert_eq!(passes(body(Vec2::new(-travel / 2.0, 2.0 - 1e-9), speed)), [true; 2], "in passing");
        assert_eq!(passes(body(Vec2::new(-2.1 - travel, 0.0), speed)), [false; 2], "falling short");
        assert_eq!(passes(body(Vec2::new(2.1, 0.0), speed)), [false; 2], "leaving");
    }
}

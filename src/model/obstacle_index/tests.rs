use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;
use crate::geometry::{Segment, Vec2};

const SIDE: f64 = 1000.0;

fn point(random: &mut Pcg64Mcg) -> Vec2 {
    Vec2::new(random.random_range(-100.0..SIDE + 100.0), random.random_range(-100.0..SIDE + 100.0))
}

fn index_of(obstacles: impl IntoIterator<Item = Obstacle>, side: f64) -> ObstacleIndex {
    let mut all = Obstacles::default();
    obstacles.into_iter().for_each(|obstacle| all.push(obstacle));
    ObstacleIndex::new(all, &Settings::new(side, side))
}

fn line(from: Vec2, to: Vec2) -> Obstacle {
    Obstacle::Segment(Segment::new(from, to, 0.0))
}

/// Of any length, direction and kind. Some lie in a heap, and some far away.
fn any_obstacle(random: &mut Pcg64Mcg) -> Obstacle {
    let start = point(random) * [1.0, 1.0, 1.0, 1e-3, 0.0, 90.0][random.random_range(0..6)];
    let end = start + (point(random) - point(random)) * [0.0, 0.01, 0.01, 1.0][random.random_range(0..4)];
    match random.random_range(0..3) {
        0 => Obstacle::Rect(Rect::spanning(start, end)),
        radius => Obstacle::Segment(Segment::new(start, end, f64::from(radius - 1))),
    }
}

/// Checks that all that touch `area` are found, and none twice. Returns how many were offered.
fn add(index: &mut ObstacleIndex, obstacle: Obstacle) {
    index.add(obstacle.kind(), &[obstacle], Default::default());
}

fn search(index: &ObstacleIndex, area: &Rect) -> usize {
    let mut times = vec![0; index.all().len()];
    index.for_each_index(area, |found| times[found as usize] += 1);
    for ((_, obstacle), &times) in index.all().iter().zip(&times) {
        assert!(times == 1 || (times == 0 && !obstacle.shape().overlaps(&(*area).into())), "{obstacle:?}, {area:?}");
    }
    times.iter().sum()
}

#[test]
fn long_slopes_are_found_once_and_only_along_their_length() {
    let random = &mut Pcg64Mcg::seed_from_u64(1);
    let slopes =
        (0..40).map(|count| Obstacle::Segment(Segment::new(point(random), point(random), f64::from(count % 3))));
    let index = index_of(slopes, SIDE);
    let (mut offered, mut within_bounds) = (0, 0);
    for _ in 0..300 {
        search(&index, &Rect::around(point(random), 200.0));
        for area in [(); 9].map(|()| Rect::around(point(random), 3.0)) {
            offered += search(&index, &area);
            within_bounds += index.all().iter().filter(|(_, obstacle)| obstacle.bounds().overlaps(&area)).count();
        }
    }
    assert!(5 * offered < within_bounds, "{offered} of {within_bounds}");
}

#[test]
fn any_mixture_is_searched_rightly_after_any_edits() {
    for seed in 0..30 {
        let random = &mut Pcg64Mcg::seed_from_u64(seed);
        let mut index = index_of((0..[0, 5, 400][seed as usize % 3]).map(|_| any_obstacle(random)), SIDE);
        for _ in 0..150 {
            if index.all().is_empty() || random.random_bool(0.6) {
                add(&mut index, any_obstacle(random));
            } else {
                let (kind, number) =
                    index.all().party(random.random_range(0..index.all().len() as u32)).as_obstacle().unwrap();
                index.remove(kind, number);
            }
            search(&index, &any_obstacle(random).bounds());
        }
        assert_eq!(search(&index, &Rect::EVERYWHERE), index.all().len());
    }
}

#[test]
fn no_spread_or_length_makes_a_small_search_dear() {
    let pegs = |corner: f64| {
        let place = move |count: u32| Vec2::new(corner + f64::from(count % 60) * 16.0, f64::from(count / 60) * 16.0);
        (0..3600).map(move |count| Obstacle::Segment(Segment::peg(place(count), 1.0)))
    };
    let along = |step: f64| (0..2000).map(move |count| f64::from(count) * step);
    let stripes = || along(1.0).map(|x| line(Vec2::new(x - SIDE, 0.0), Vec2::new(x, SIDE)));
    let staggered =
        along(1.0).map(|x| [0.0, SIDE].map(|y| Vec2::new(x - SIDE + y, y) + Vec2::new(1.0, 1.0) * (x * x % 499.0)));
    let bars = along(0.5).map(|x| Rect::new(x, 0.0, x, SIDE)).flat_map(|bar| [bar, bar.transposed()]);
    let fan = along(0.5).map(|y| line(Vec2::new(-SIDE, 500.0), Vec2::new(SIDE, y)));
    let kinds: [(&str, Vec<Obstacle>); 7] = [
        ("a far peg", pegs(0.0).chain(pegs(9e6).take(1)).collect()),
        ("two far fields", pegs(0.0).chain(pegs(9e6)).collect()),
        ("stripes", stripes().collect()),
        ("stripes among pegs", stripes().chain(pegs(0.0)).collect()),
        ("staggered stripes", staggered.map(|[from, to]| line(from, to)).collect()),
        ("crossed bars", bars.map(Obstacle::Rect).collect()),
        ("a fan", fan.collect()),
    ];
    for (name, obstacles) in kinds {
        let (index, random) = (index_of(obstacles, 1e7), &mut Pcg64Mcg::seed_from_u64(2));
        for area in [(); 50].map(|()| Rect::around(point(random), 0.1)) {
            assert!(search(&index, &area) <= 16 && index.can_search_within(&area, 40), "{name}: {area:?}");
        }
    }
}

#[test]
fn a_new_obstacle_leaves_the_large_tree_as_it_is() {
    let random = &mut Pcg64Mcg::seed_from_u64(3);
    let mut index = index_of((0..3000).map(|_| any_obstacle(random)), SIDE);
    for _ in 0..1000 {
        add(&mut index, any_obstacle(random));
        assert!(index.trees[0].len == 3000 && index.trees.len() <= 11);
    }
}

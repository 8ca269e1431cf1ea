//! How closely the balls lie where they are, judged from a sample of them.

use std::f64::consts::PI;

use crate::engine::{StoredBall, WorldView};
use crate::geometry::{Circle, Rect};

/// The sample is cut into groups of neighbours with at least this many balls.
const LEAST_GROUP: usize = 32;

/// So many of its balls also count their neighbours, in a square that reaches this many of their radii.
const PROBES: usize = 48;
const PROBE_RADII: f64 = 6.0;
/// With the ball itself, even a thin gas has this many in such a square now and then.
const BALLS_BY_CHANCE: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Crowding {
    /// The share of the area that balls cover in the densest parts.
    pub top_cover: f64,
    /// The side of the square that a typical ball has to itself.
    pub spacing: f64,
}

impl Crowding {
    pub fn of(sample: &mut [Circle], world_view: &WorldView) -> Self {
        let world = world_view.settings.bounds();
        let balls_per_sample = world_view.balls.len().max(1) as f64 / sample.len().max(1) as f64;
        let of_group = |group: &[Circle], area: f64| {
            let covered: f64 = group.iter().map(|disc| PI * disc.radius.powi(2)).sum();
            let spacing = (area / (balls_per_sample * group.len().max(1) as f64)).sqrt();
            Self { top_cover: (balls_per_sample * covered / area).clamp(f64::MIN_POSITIVE, 1.0), spacing }
        };
        let even = of_group(sample, world.area());
        if sample.is_empty() {
            return Self { top_cover: 1.0, ..even };
        } else if sample.len() < LEAST_GROUP {
            return even;
        }
        let (mut groups, in_clusters) = (Vec::new(), cover_in_clusters(sample, world_view));
        for_each_group(sample, &mut |group, centers| {
            // The outermost of a few random points fall short of the edges.
            let size = centers.size() * ((group.len() + 1) as f64 / (group.len() - 1) as f64);
            let diameter = 2.0 * group[0].radius;
            groups.push(of_group(group, (size.x + diameter) * (size.y + diameter)));
        });
        let count = groups.len();
        // The very densest may only have a giant in its sample.
        let top_cover =
            groups.select_nth_unstable_by(count / 32, |a, b| b.top_cover.total_cmp(&a.top_cover)).1.top_cover;
        let median = groups.select_nth_unstable_by(count / 2, |a, b| a.spacing.total_cmp(&b.spacing)).1.spacing;
        // The thin gas between clusters counts too, but not the void around a lone clump.
        Self { top_cover: top_cover.max(in_clusters), spacing: even.spacing.min(2.0 * median) }
    }
}

/// The cover around the most crowded tenth of the balls. It finds clusters that are far smaller than a group.
fn cover_in_clusters(sample: &[Circle], world_view: &WorldView) -> f64 {
    let cover_around = |&Circle { center, radius }: &Circle| {
        let (square, mut balls) = (Rect::around(center, PROBE_RADII * radius), 0.0);
        world_view.balls.for_each_within(
            |extent| extent.centers.overlaps(&square),
            |StoredBall { ball, .. }| {
                balls += f64::from(square.contains(ball.position)) * (ball.radius / radius).min(1.0).powi(2)
            },
        );
        (balls - BALLS_BY_CHANCE) * PI / (2.0 * PROBE_RADII).powi(2)
    };
    let mut covers: Vec<f64> = sample.iter().step_by(sample.len().div_ceil(PROBES)).map(cover_around).collect();
    let place = covers.len() / 10;
    covers.select_nth_unstable_by(place, |a, b| b.total_cmp(a)).1.min(1.0)
}

/// Halves `balls` across their longer side again and again, and visits each group with the box around its centres.
fn for_each_group(balls: &mut [Circle], visit: &mut impl FnMut(&[Circle], Rect)) {
    let centers = Rect::bounding(balls.iter().map(|disc| disc.center));
    if balls.len() < 2 * LEAST_GROUP {
        return visit(balls, centers);
    }
    let is_wide = centers.width() > centers.height();
    let along = |disc: &Circle| if is_wide { disc.center.x } else { disc.center.y };
    let middle = balls.len() / 2;
    balls.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)));
    let (first, second) = balls.split_at_mut(middle);
    for_each_group(first, visit);
    for_each_group(second, visit);
}

#[test]
fn many_small_clusters_in_a_thin_world_count_as_dense() {
    use crate::{Ball, Options, Settings, State, Vec2, World};

    let place = |cluster: u32, ball: u32| f64::from(10 + 200 * cluster) + 2.1 * f64::from(ball);
    let ball = |id: u32| Ball::new(Vec2::new(place(id / 64 % 20, id % 8), place(id / 1280, id / 8 % 8)), 1.0);
    let start = State::new(Settings::new(4000.0, 4000.0), vec![], (0..25_600).map(ball).collect()).unwrap();
    let view = World::new(&start, Options::default()).unwrap().world_view();
    let mut sample: Vec<Circle> = view.balls.sample(2048).map(|stored| stored.disc()).collect();
    assert!(Crowding::of(&mut sample, &view).top_cover > 0.4);
}

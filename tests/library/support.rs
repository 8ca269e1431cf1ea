//! No sleeper is without support, after any run or edit.

use carom::{Ball, Scene, Segment, Vec2, World};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::world;

/// A sleeper may be this share of its radius from its right place.
const SLACK: f64 = 0.0501;

/// The directions from a ball to all that lies within the slack of it.
fn nearby(id: usize, ball: &Ball, world: &World) -> Vec<Vec2> {
    let (settings, Ball { position, radius, .. }) = (world.settings(), *ball);
    let lap = if settings.periodic[0] { settings.width } else { f64::INFINITY };
    let to_balls = world.balls().filter(|&(other, _)| other != id).map(|(_, other)| {
        let offset = other.position - position;
        (
            Vec2::new(offset.x - if offset.x.abs() > lap / 2.0 { lap.copysign(offset.x) } else { 0.0 }, offset.y),
            other.radius,
        )
    });
    let to_segments = world.segments().iter().map(|&Segment { from, to, radius }| {
        let share = ((position - from).dot(to - from) / (to - from).dot(to - from).max(1e-30)).clamp(0.0, 1.0);
        (from + (to - from) * share - position, radius)
    });
    let to_rects = world.rects().iter().map(|rect| rect.nearest_point(position) - position);
    let sides = [-position.x, settings.width - position.x].into_iter().filter(|_| !settings.periodic[0]);
    let to_walls = sides.map(|x| Vec2::new(x, 0.0)).chain([Vec2::new(0.0, settings.height - position.y)]);
    let all = to_balls.chain(to_segments).chain(to_walls.chain(to_rects).map(|offset| (offset, 0.0)));
    all.filter(|(offset, other)| offset.length() - other <= (1.0 + SLACK) * radius).map(|(offset, _)| offset).collect()
}

/// Each sleeper must be still, with gravity pointing at something near it or between two such things.
#[track_caller]
pub fn assert_sleepers_are_held(world: &World, context: &str) {
    for (id, ball) in world.balls().filter(|&(id, _)| world.is_asleep(id)) {
        let angles: Vec<f64> = nearby(id, ball, world).iter().map(|offset| offset.x.atan2(offset.y)).collect();
        let nearest_on =
            |side: f64| angles.iter().map(|angle| side * angle).filter(|&angle| angle > -1e-6).fold(9.0, f64::min);
        let is_held = nearest_on(1.0) + nearest_on(-1.0) < std::f64::consts::PI;
        assert!(
            is_held && ball.velocity == Vec2::ZERO,
            "{context}: ball {id} at step {}, {ball:?}, {angles:?}",
            world.steps()
        );
    }
}

fn edit(world: &mut World, random: &mut Pcg64Mcg) {
    let (id, mut settings) = (random.random_range(0..world.ball_count()), *world.settings());
    let place = Vec2::new(random.random_range(2.0..settings.width - 2.0), random.random_range(2.0..38.0));
    let velocity = Vec2::new(random.random_range(-1.0..1.0), random.random_range(-1.0..1.0))
        * *[0.1, 3.0, 60.0].choose(random).unwrap();
    // An edit that would make an overlap is refused, and then changes nothing.
    let _ = match random.random_range(0..8) {
        0 | 1 => world.remove_ball(id).map(drop),
        2 => world.set_position(id, place),
        3 => world.set_velocity(id, velocity),
        4 => world.add_ball(Ball::new(place, random.random_range(0.2..2.0)).with_velocity(velocity)).map(drop),
        5 => world.remove_segment(0).map(drop),
        6 => world.add_segment(Segment::peg(place, 1.0)).map(drop),
        _ => {
            (settings.dt, settings.restitution) = (random.random_range(0.005..0.2), random.random_range(0.0..0.8));
            world.set_settings(settings)
        }
    };
}

#[test]
fn no_sleeper_is_without_support_after_any_step_or_edit() {
    let mut sleepers_seen = 0;
    for seed in 0..40 {
        let random = &mut Pcg64Mcg::seed_from_u64(seed);
        let text = format!(
            "world = {{ width = {}, height = 40, gravity = [0, 50], restitution = {}, periodic = [{}, false] }}
            segment = [{{ points = [[4, 30], [9, 33], [13, 31]] }}]
            swarm = [{{ count = 2, radius = 2.2, region = {{ bottom = 10 }} }}, {{ count = 40, radius = {}, deviation = 1, region = {{ top = 11, bottom = 28 }} }}]",
            [16, 25].choose(random).unwrap(),
            [0.0, 0.4, 0.7].choose(random).unwrap(),
            random.random_bool(0.3),
            ["0.5", "[0.15, 0.9]"].choose(random).unwrap(),
        );
        let dt = *[0.01, 1.0 / 60.0, 0.2].choose(random).unwrap();
        let mut world = world(&Scene::from_toml(&text).unwrap().with_seed(seed).with_dt(dt).build().unwrap());
        for seconds in [4.0, 0.1, 1.0, 0.3, 2.0, 0.1, 1.0, 2.0] {
            for _ in 0..(seconds / world.settings().dt).ceil() as u32 {
                world.step().unwrap();
                assert_sleepers_are_held(&world, &format!("seed {seed}"));
            }
            edit(&mut world, random);
            assert_sleepers_are_held(&world, &format!("seed {seed}, after an edit"));
            sleepers_seen += world.asleep_count();
        }
    }
    assert!(sleepers_seen > 4000, "{sleepers_seen}");
}

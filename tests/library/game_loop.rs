//! What a game does between steps: remove what was hit, keep hold of a ball, move it, and look along a ray.

use carom::geometry::{Feature, sweep_circle_circle, sweep_circle_rect};
use carom::{Ball, Circle, Color, Party, StateError, Vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::{built_in, from_toml, world};

#[test]
fn a_loop_that_removes_each_ball_that_was_hit_removes_just_those() {
    let [mut one_by_one, mut at_once] = [(); 2].map(|()| world(&built_in("maze", 800)));
    for world in [&mut one_by_one, &mut at_once] {
        world.record_collisions(true);
        world.step().unwrap();
    }
    let hit: Vec<usize> = at_once.collisions().iter().map(|collision| collision.ball).collect();
    let before = at_once.state();
    let balls_where =
        |was_hit| (0..800).filter(|id| hit.contains(id) == was_hit).map(|id| before.balls()[id]).collect::<Vec<_>>();
    assert_eq!(at_once.remove_balls(&hit).unwrap(), balls_where(true));
    assert_eq!(at_once.state().balls(), balls_where(false));

    let mut repeats = 0;
    for index in 0..hit.len() {
        let id = one_by_one.collisions()[index].ball;
        assert_eq!(one_by_one.remove_ball(id).is_err(), id == Party::REMOVED);
        repeats += usize::from(id == Party::REMOVED);
    }
    assert!(repeats > 0 && one_by_one.state() == at_once.state() && one_by_one.collisions() == at_once.collisions());
    assert_eq!(one_by_one.advance(5), world(&at_once.state()).advance(5));
}

#[test]
fn the_collisions_follow_the_removal_of_a_rect() {
    let mut world = world(&built_in("maze", 800));
    world.record_collisions(true);
    world.step().unwrap();
    let rects_hit = |world: &carom::World| -> Vec<_> {
        let hit = world
            .collisions()
            .iter()
            .filter_map(|hit| if let Party::Rect(index) = hit.other { Some(index) } else { None });
        hit.map(|index| world.rects().get(index).copied()).collect()
    };
    let before = rects_hit(&world);
    let doomed = before.iter().flatten().min_by(|a, b| a.top.total_cmp(&b.top)).copied();
    world.remove_rect(world.rects().iter().position(|&rect| Some(rect) == doomed).unwrap()).unwrap();
    assert_eq!(rects_hit(&world), before.iter().map(|&rect| rect.filter(|_| rect != doomed)).collect::<Vec<_>>());
}

#[test]
fn handles_survive_removals_and_are_refused_once_stale() {
    let start = built_in("dilute", 200);
    let (mut world, other, random) = (world(&start), world(&start), &mut Pcg64Mcg::seed_from_u64(1));
    let mut held: Vec<_> = (0..200).map(|id| (world.handle(id).unwrap(), Some(start.balls()[id]))).collect();
    for _ in 0..300 {
        let id = random.random_range(0..world.ball_count());
        let ball = world.remove_ball(id).unwrap();
        held.iter_mut().filter(|(_, held)| *held == Some(ball)).for_each(|(_, held)| *held = None);
        let id = world.add_ball(ball).unwrap();
        held.push((world.handle(id).unwrap(), Some(ball)));
    }
    for (handle, ball) in held {
        assert_eq!(world.id_of(handle).map(|id| *world.ball(id).unwrap()), ball.ok_or(StateError::StaleHandle));
        assert_eq!(other.id_of(handle), Err(StateError::StaleHandle));
    }
    assert_eq!(world.handle(200), Err(StateError::Missing(Party::Ball(200))));
}

#[test]
fn setters_change_one_ball_or_nothing() {
    let start = from_toml(
        "world = { width = 20, height = 9 }\nball = [{ x = 2, y = 2, radius = 1 }, { x = 8, y = 2, radius = 1 }]",
    );
    let (mut world, red) = (world(&start), Color { rgb: [255, 0, 0] });
    assert!(matches!(
        world.set_position(0, Vec2::new(7.0, 2.0)),
        Err(StateError::Overlap { other: Party::Ball(1), .. })
    ));
    assert!(matches!(
        world.set_position(0, Vec2::new(30.0, 2.0)),
        Err(StateError::Overlap { other: Party::Wall(_), .. })
    ));
    assert!(matches!(world.set_position(0, Vec2::new(f64::NAN, 2.0)), Err(StateError::Invalid { .. })));
    assert!(matches!(world.set_velocity(0, Vec2::new(1e31, 0.0)), Err(StateError::Invalid { .. })));
    let missing = Err(StateError::Missing(Party::Ball(2)));
    assert_eq!(
        [world.set_velocity(2, Vec2::ZERO), world.set_color(2, red), world.remove_balls(&[0, 2]).map(drop)],
        [(); 3].map(|()| missing.clone())
    );
    assert_eq!(world.state(), start);

    world.set_position(0, Vec2::new(2.5, 2.0)).unwrap();
    world.set_position(0, Vec2::new(10.5, 2.0)).unwrap();
    world.set_velocity(0, Vec2::new(-60.0, 0.0)).unwrap();
    world.set_color(1, red).unwrap();
    assert_eq!(world.balls_overlapping(Vec2::new(11.0, 2.0)).len(), 1);
    assert_eq!((world.step().unwrap().ball, world.color(0), world.state().color(1)), (1, None, Some(red)));
}

#[test]
fn a_cast_finds_what_sweeping_against_everything_finds() {
    let (mut world, random) = (world(&built_in("swarm", 3000)), &mut Pcg64Mcg::seed_from_u64(2));
    world.advance(3).unwrap();
    let (state, mut kinds) = (world.state(), [0; 3]);
    for round in 0..3000 {
        let start = Vec2::new(
            random.random_range(2.0..state.settings().width - 2.0),
            random.random_range(2.0..state.settings().height - 2.0),
        );
        let (circle, motion) = (
            Circle::new(start, [0.0, 1.5][round % 2]),
            Vec2::new(random.random_range(-30.0..30.0), random.random_range(-30.0..30.0)),
        );
        let sweep_ball = |(id, ball): (usize, &Ball)| {
            Some((
                Party::Ball(id),
                sweep_circle_circle(&circle, motion, &Circle::new(ball.position, ball.radius), Vec2::ZERO)?,
            ))
        };
        let rects = state
            .rects()
            .iter()
            .enumerate()
            .filter_map(|(index, rect)| Some((Party::Rect(index), sweep_circle_rect(&circle, motion, rect)?)));
        let expected = state
            .balls()
            .iter()
            .enumerate()
            .filter_map(sweep_ball)
            .chain(rects)
            .min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction));
        match world.cast_circle(circle, motion) {
            Some((Party::Wall(_), hit)) => {
                assert!(expected.is_none_or(|(_, other)| other.fraction >= hit.fraction));
                kinds[0] += 1;
            }
            found => {
                assert_eq!(found, expected);
                kinds[1 + usize::from(matches!(found, Some((Party::Rect(_), _))))] += 1;
            }
        }
    }
    assert!(kinds.iter().all(|&count| count > 10), "{kinds:?}");

    let empty = crate::world(&from_toml("world = { width = 10, height = 10 }"));
    let (party, hit) = empty.cast_circle(Circle::new(Vec2::new(5.0, 5.0), 1.0), Vec2::new(8.0, 0.0)).unwrap();
    assert_eq!((party, hit.fraction, hit.normal), (Party::Wall(Feature::Right), 0.5, Vec2::new(-1.0, 0.0)));
    assert_eq!(
        [Vec2::new(1.0, 0.0), Vec2::new(f64::NAN, 0.0)].map(|motion| empty.cast_ray(Vec2::new(5.0, 5.0), motion)),
        [None; 2]
    );
}

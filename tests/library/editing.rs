//! Reading, querying and editing a world between steps.

use carom::geometry::Feature;
use carom::{Ball, Circle, Engine, Party, Rect, Settings, Shape, State, StateError, Vec2, World};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::{both_engines, built_in, from_toml, world, world_with};

fn random_point(random: &mut Pcg64Mcg, world: &World) -> Vec2 {
    Vec2::new(random.random_range(0.0..world.settings().width), random.random_range(0.0..world.settings().height))
}

#[test]
fn queries_find_what_testing_everything_finds() {
    let (mut world, random) = (world(&built_in("swarm", 9000)), &mut Pcg64Mcg::seed_from_u64(3));
    let mut found = 0;
    for round in 0..300 {
        let (point, size) = (random_point(random, &world), random.random_range(0.0..40.0));
        let shape: Shape =
            [point.into(), Circle::new(point, size).into(), Rect::spanning(point, point + Vec2::new(size, 9.0)).into()]
                [round % 3];
        let balls = world
            .state()
            .balls()
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, ball)| shape.overlaps(&Circle::new(ball.position, ball.radius).into()))
            .collect::<Vec<_>>();
        let rects: Vec<usize> =
            (0..world.rects().len()).filter(|&index| shape.overlaps(&world.rects()[index].into())).collect();
        found += balls.len().min(rects.len());
        assert_eq!((world.balls_overlapping(shape), world.rects_overlapping(shape)), (balls, rects));
        world.step().unwrap();
    }
    assert!(found > 10);
    assert_eq!(world.balls_overlapping(Vec2::new(f64::NAN, 1.0)), []);
    assert_eq!(world.rects_overlapping(Rect::new(500.0, 400.0, 1.0, 1.0)), [0_usize; 0]);
}

#[test]
fn random_edits_never_leave_an_overlap_and_keep_the_engines_in_step() {
    let mut worlds = both_engines(&built_in("maze", 300));
    let mut outcomes = [0, 0];
    for round in 0..400 {
        for world in &mut worlds {
            let random = &mut Pcg64Mcg::seed_from_u64(round);
            let (point, id) = (random_point(random, world), random.random_range(0..world.ball_count() + 20));
            let outcome = match round % 6 {
                0 | 1 => world.add_ball(Ball::new(point, random.random_range(0.2..1.5))).map(drop),
                2 => world.remove_ball(id).map(drop),
                3 => world.apply_impulse(id, point),
                4 => world.add_rect(Rect::spanning(point, point + Vec2::new(2.0, 0.0))).map(drop),
                _ => world.remove_rect(id / 8).map(drop),
            };
            outcomes[usize::from(outcome.is_ok())] += 1;
            assert!(world.state().audit().max_overlap <= 0.001 + 1e-9);
            world.step().unwrap();
        }
        assert_eq!(worlds[0].state(), worlds[1].state());
    }
    assert!(outcomes[0] > 100 && outcomes[1] > 300, "{outcomes:?}");
}

#[test]
fn removing_a_ball_moves_later_ids_and_colours_down() {
    let balls = "ball = [{ x = 2, y = 2, radius = 1 }, { x = 5, y = 2, radius = 1, color = 'red' }, { x = 8, y = 2, radius = 1 }]";
    let mut world = world(&from_toml(&format!("world = {{ width = 10, height = 10 }}\n{balls}")));
    assert_eq!(world.remove_ball(0).unwrap().position.x, 2.0);
    assert_eq!([0, 1, 2].map(|id| world.ball(id).map(|ball| ball.position.x)), [Some(5.0), Some(8.0), None]);
    assert_eq!([0, 1].map(|id| world.state().color(id).map(|color| color.rgb)), [Some([255, 0, 0]), None]);
}

#[test]
fn bad_edits_are_typed_errors_and_change_nothing() {
    let start = from_toml("world = { width = 10, height = 10 }\nball = [{ x = 5, y = 5, radius = 1, mass = 4 }]");
    let mut world = world(&start);
    let at = |x, y, radius| Ball::new(Vec2::new(x, y), radius);
    assert!(matches!(world.add_ball(at(6.0, 5.0, 1.0)), Err(StateError::Overlap { other: Party::Ball(0), .. })));
    assert!(matches!(
        world.add_ball(at(-3.0, 5.0, 1.0)),
        Err(StateError::Overlap { other: Party::Wall(Feature::Left), .. })
    ));
    assert!(matches!(world.add_ball(at(f64::NAN, 2.0, 1.0)), Err(StateError::Invalid { .. })));
    assert!(matches!(world.add_ball(at(2.0, 2.0, 0.0)), Err(StateError::Invalid { .. })));
    assert!(matches!(world.add_rect(Rect::new(0.0, 0.0, 10.0, 10.0)), Err(StateError::Overlap { ball: 0, .. })));
    assert!(matches!(world.add_rect(Rect::new(3.0, 0.0, 1.0, 1.0)), Err(StateError::Invalid { .. })));
    assert!(matches!(world.apply_impulse(0, Vec2::new(f64::INFINITY, 0.0)), Err(StateError::Invalid { .. })));
    assert_eq!(world.remove_ball(1), Err(StateError::Missing(Party::Ball(1))));
    assert_eq!(world.remove_rect(0), Err(StateError::Missing(Party::Rect(0))));
    assert!(matches!(world.set_settings(Settings::new(5.0, 10.0)), Err(StateError::Overlap { .. })));
    assert!(matches!(world.set_settings(Settings::new(10.0, -1.0)), Err(StateError::Setting { name: "height", .. })));
    assert_eq!(world.state(), start);

    world.apply_impulse(0, Vec2::new(8.0, 0.0)).unwrap();
    assert_eq!(world.ball(0).unwrap().velocity, Vec2::new(2.0, 0.0));
}

#[test]
fn collisions_come_in_time_order_and_account_for_all_momentum() {
    let start = built_in("maze", 8000);
    let mut world = world(&start);
    world.record_collisions(true);
    let counts = world.step().unwrap();
    assert_eq!(world.collisions().len() as u64, counts.total());
    assert!(world.collisions().is_sorted_by(|a, b| a.time <= b.time));

    let mut velocities: Vec<Vec2> = start.balls().iter().map(|ball| ball.velocity).collect();
    for collision in world.collisions() {
        velocities[collision.ball] += collision.normal * collision.impulse;
        match collision.other {
            Party::Ball(other) => velocities[other] -= collision.normal * collision.impulse,
            Party::Rect(index) => {
                assert!(
                    collision.feature.is_some()
                        && Circle::new(collision.point, 1e-9).overlaps_rect(&start.rects()[index])
                );
            }
            _ => {}
        }
    }
    assert!(world.balls().all(|(id, ball)| (ball.velocity - velocities[id]).length() < 1e-9));
}

#[test]
fn every_engine_steps_an_empty_world() {
    let empty = State::new(Settings::new(1.0, 1.0), vec![], vec![]).unwrap();
    for engine in [Engine::Exact, Engine::Reference, Engine::Naive] {
        let mut world = world_with(&empty, |options| options.engine = engine);
        assert_eq!(world.advance(3).unwrap().total(), 0);
        world.add_ball(Ball::new(Vec2::new(0.5, 0.5), 0.25).with_velocity(Vec2::new(20.0, 0.0))).unwrap();
        assert_eq!(world.step().unwrap().wall, 1);
    }
}

#[test]
fn a_ball_keeps_its_group_as_others_are_removed_and_through_a_snapshot() {
    let text = "world = { width = 40, height = 40 }\nswarm = [{ count = 2, name = 'a' }, { count = 2, name = 'b' }, { count = 1 }]";
    let (mut world, folder) = (crate::world(&crate::from_toml(text)), tempfile::tempdir().unwrap());
    world.remove_balls(&[0, 3]).unwrap();
    assert_eq!([0, 1, 2].map(|id| world.group(id)), [Some("a"), Some("b"), None]);
    world.state().save(folder.path().join("a.snap")).unwrap();
    assert_eq!(carom::Scene::open(folder.path().join("a.snap")).unwrap().build().unwrap(), world.state());
}

//! Clones of a world, and the handles that hold in them.

use carom::{Party, Rect, Scene, StateError, Vec2, World};

use crate::{from_toml, world};

#[test]
fn going_back_and_stepping_again_gives_the_same_bits() {
    for name in ["fountain", "shaker", "convection", "hourglass"] {
        let mut world = world(&Scene::built_in(name).unwrap().build().unwrap());
        let party = if world.segments().is_empty() { Party::Rect(0) } else { Party::Segment(0) };
        let paddle = world.obstacle_handle(party).unwrap();
        let play = |world: &mut World| {
            for step in 0..30 {
                world.set_obstacle_velocity(paddle, Vec2::new(f64::from(step % 7) - 3.0, 0.0)).unwrap();
                world.step().unwrap();
            }
            world.state()
        };
        world.advance(200).unwrap();
        let (saved, before, ball) = (world.clone(), world.state(), world.handle(0).unwrap());
        let first = play(&mut world);
        assert!(saved.state() == before && first != before, "{name}");
        world.clone_from(&saved);
        assert_eq!(world.id_of(ball), Ok(0));
        let others = [world, saved, crate::world(&before)];
        assert!(others.into_iter().all(|mut world| play(&mut world) == first), "{name}");
    }
}

#[test]
fn handles_hold_in_a_clone_and_in_a_world_made_from_its_state() {
    let start = from_toml(
        "world = { width = 50, height = 50 }
        rect = [{ x = 1, y = 1, width = 1, height = 1, repeat = [3, 1], spacing = [5, 0], velocity = [0, 60] }]
        swarm = [{ count = 5, region = { top = 30 } }]",
    );
    let mut first = world(&start);
    let (ball, [gone, last]) =
        (first.handle(4).unwrap(), [0, 2].map(|index| first.obstacle_handle(Party::Rect(index)).unwrap()));
    first.remove_ball(1).unwrap();
    first.remove_rect(0).unwrap();
    first.add_rect(Rect::new(40.0, 1.0, 41.0, 2.0)).unwrap();
    for mut world in [first.clone(), world(&first.state())] {
        assert_eq!((world.id_of(ball), world.party_of(last)), (Ok(3), Ok(Party::Rect(1))));
        assert_eq!(world.set_obstacle_velocity(gone, Vec2::ZERO), Err(StateError::StaleHandle));
        world.step().unwrap();
        assert_eq!(world.rects().iter().map(|rect| rect.top).collect::<Vec<_>>(), [2.0, 2.0, 1.0]);
    }
    assert_eq!(world(&start).party_of(last), Err(StateError::StaleHandle));
}

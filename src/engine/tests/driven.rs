//! The exact engine against the reference engine, among movers, thermal walls, emitters and drains.

use std::sync::atomic::{AtomicU32, Ordering};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::awkward::{self, pick};
use super::matching::lower_limits;
use crate::engine::{Engine, Options, StepError, World};
use crate::geometry::{Obstacle, Rect, Segment, Vec2};
use crate::model::{Behavior, Color, Emitter, Movement, Party, State, Surface};
use crate::physics::CollisionCounts;
use crate::scene::Scene;

const STEPS: usize = 10;

fn any_behavior(random: &mut Pcg64Mcg, may_move: bool) -> Behavior {
    let mut vector = |sizes: &[f64]| {
        let direction = pick(random, &[[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0], [0.6, -0.8], [-0.3, 0.9]]);
        Vec2::from(direction) * pick(random, sizes)
    };
    let (velocity, amplitude) = (vector(&[0.0, 1.0, 4.0, 16.0, 300.0]), vector(&[0.0, 0.0, 0.5, 2.0]));
    let (frequency, until) = (pick(random, &[0.25, 1.0]), pick(random, &[None, None, Some(0.3)]));
    let surfaces = [Surface::Plain, Surface::Restitution(0.4), Surface::Thermal(30.0), Surface::Absorbing];
    let movement = Movement { velocity, amplitude, frequency, until, ..Movement::default() };
    Behavior {
        name: None,
        movement: (may_move && random.random_bool(0.6)).then_some(movement),
        surface: pick(random, &surfaces),
    }
}

/// Gives a scene behaviours and emitters. What does not fit is refused, and changes nothing.
fn with_flow(start: &State, random: &mut Pcg64Mcg, may_move: bool) -> State {
    let mut world = World::new(start, Options { threads: Some(1), ..Options::default() }).unwrap();
    let Vec2 { x: width, y: height } = start.settings.bounds().size();
    let point = |random: &mut Pcg64Mcg| Vec2::new(random.random_range(0.0..width), random.random_range(0.0..height));
    // A piston at a wall, a floor that is flush with one, and a bar.
    for shape in [
        Obstacle::Rect(Rect::new(-1.0, 0.0, 0.0, height)),
        Obstacle::Segment(Segment::new(Vec2::new(0.0, height), Vec2::new(pick(random, &[4.0, width]), height), 0.0)),
        Obstacle::Segment(Segment::new(point(random), point(random), 0.0)),
    ] {
        random.random_bool(0.7).then(|| world.add_group(shape.kind(), &[shape], any_behavior(random, may_move)).ok());
    }
    for index in (0..start.obstacles.len() as u32).step_by(2) {
        let (kind, number) = start.obstacles.party(index).as_obstacle().unwrap();
        let handle = world.obstacle_handle(Party::obstacle(kind, number)).unwrap();
        world.set_behavior(handle, any_behavior(random, may_move)).ok();
    }
    for _ in 0..pick(random, &[0, 1, 3]) {
        let (from, far) = (point(random), point(random));
        let emitter = Emitter {
            count: pick(random, &[None, Some(5)]),
            radius: pick(random, &[[0.5, 0.5], [0.2, 0.9]]),
            deviation: pick(random, &[0.0, 4.0]),
            color: pick(random, &[None, Some(Color { rgb: [1, 2, 3] })]),
            name: random.random_bool(0.5).then(|| "new".into()),
            ..Emitter::new(from, pick(random, &[from, far]), pick(random, &[3.0, 40.0]))
        };
        world.add_emitter(emitter).ok();
    }
    world.state()
}

/// Half way, the exact engine's world goes through a snapshot. Before each step it begins one that is cancelled.
fn compare_engines(scenes: u64, make: impl Fn(&mut Pcg64Mcg) -> State) -> (CollisionCounts, u32) {
    let scenes = std::env::var("CAROM_TEST_SCENES").map_or(scenes, |count| count.parse().unwrap());
    let (folder, mut counts, mut island_steps) = (tempfile::tempdir().unwrap(), CollisionCounts::default(), 0);
    for seed in 0..scenes {
        let random = &mut Pcg64Mcg::seed_from_u64(seed);
        let (start, options) = (make(random), awkward::options(random, 1.0));
        let mut exact = World::new(&start, options).unwrap();
        let mut reference = World::new(&start, Options { engine: Engine::Reference, ..options }).unwrap();
        reference.record_collisions(true);
        for step in 0..STEPS {
            let context = format!("seed {seed}, step {step}, {options:?}");
            if step == STEPS / 2 {
                let path = folder.path().join("a.snap");
                exact.state().save(&path).unwrap();
                exact = World::new(&Scene::open(&path).unwrap().build().expect(&context), options).unwrap();
            }
            exact.stepper.exact.cores = usize::MAX;
            exact.record_collisions(true);
            [&mut exact, &mut reference].into_iter().for_each(|world| lower_limits(world, Some(4000)));
            let (asked, patience) = (AtomicU32::new(0), pick(random, &[3, 30, u32::MAX, u32::MAX, u32::MAX]));
            let found = match exact.step_unless(&|| asked.fetch_add(1, Ordering::Relaxed) > patience) {
                Err(StepError::Cancelled) => exact.step_unless(&|| false),
                other => other,
            };
            assert_eq!(found, reference.step_unless(&|| false), "{context}");
            assert!(exact.collisions() == reference.collisions(), "{context}");
            assert!(
                exact.state() == reference.state() && exact.checksum() == reference.state().checksum(),
                "{context}"
            );
            let audit = exact.state().audit();
            assert!(audit.max_overlap < 0.0005 + 1e-9 && audit.escaped == 0, "{context}: {audit:?}");
            let Ok(step_counts) = found else { break };
            counts += step_counts;
            let profile = &exact.last_step.profile;
            island_steps +=
                u32::from(step_counts.absorbed > 0 && 2 * profile.owned < profile.windows * exact.ball_count() as u64);
        }
    }
    (counts, island_steps)
}

#[test]
fn the_exact_engine_matches_the_reference_among_things_that_move_and_flow() {
    let (counts, _) = compare_engines(400, |random| {
        let mut start =
            pick::<fn(&mut Pcg64Mcg) -> State>(random, &[awkward::boxed_scene, awkward::open_scene])(random);
        awkward::lull(&mut start, random);
        with_flow(&start, random, true)
    });
    let CollisionCounts { emitted, absorbed, blocked, stalls, .. } = counts;
    assert!([emitted, absorbed, blocked, stalls].iter().all(|&count| count > 1000), "{counts:?}");
}

#[test]
fn the_exact_engine_matches_the_reference_where_balls_flow_past_sleepers() {
    let (counts, island_steps) = compare_engines(100, |random| {
        let mut world = World::new(&awkward::struck_pile(random), Options::default()).unwrap();
        world.advance((2.0 / world.settings().dt) as u64).unwrap();
        let drain =
            Obstacle::Segment(Segment::new(Vec2::new(1.0, 8.0), Vec2::new(pick(random, &[4.0, 8.0]), 8.0), 0.0));
        // A ball may be in its way.
        world.add_group(drain.kind(), &[drain], Behavior { surface: Surface::Absorbing, ..Behavior::default() }).ok();
        let emitter = Emitter::new(Vec2::new(2.0, 6.5), Vec2::new(7.0, 6.5), 20.0);
        world.add_emitter(Emitter { radius: [0.4, 0.6], velocity: Vec2::new(0.0, 20.0), ..emitter }).unwrap();
        if random.random_bool(0.3) { with_flow(&world.state(), random, false) } else { world.state() }
    });
    assert!(counts.absorbed > 300 && island_steps > 30, "{counts:?}, {island_steps} on an island");
}

#[cfg(feature = "tools")]
#[test]
fn no_ball_passes_through_a_mover() {
    let mut tunnels = crate::engine::TunnelCheck::default();
    for seed in 0..200 {
        let random = &mut Pcg64Mcg::seed_from_u64(seed);
        let mut world = World::new(&with_flow(&awkward::open_scene(random), random, true), Options::default()).unwrap();
        for _ in 0..STEPS {
            lower_limits(&mut world, Some(4000));
            tunnels.step(&mut world, &|| false).ok();
        }
        assert_eq!(tunnels.count(), 0, "seed {seed}");
    }
}

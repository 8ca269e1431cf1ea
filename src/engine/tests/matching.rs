//! The exact engine against the reference engine, bit for bit, on seeded awkward scenes.
//!
//! `CAROM_TEST_SCENES=100000 cargo test --release matches_the_reference` runs more of them.

use std::collections::BTreeSet;

use fearless_simd::Level;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::awkward::{self, pick};
use crate::engine::profile::Profile;
use crate::engine::{Engine, Options, World};
use crate::geometry::Vec2;
use crate::model::{Ball, Settings, State};
use crate::physics::{Collision, CollisionCounts};
use crate::scene::Scene;

const STEPS: usize = 6;

/// Every set of vector instructions that this processor has, since other machines will choose the narrower ones.
pub fn vector_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let narrower =
        [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2), best.as_sse2().map(Level::Sse2)];
    #[cfg(not(target_arch = "x86_64"))]
    let narrower = [None];
    narrower.into_iter().flatten().chain([best]).collect()
}

/// Makes pins, and perhaps wedges and stalls, come soon enough for the reference engine. It lasts for one step.
pub fn lower_limits(world: &mut World, wedge_limit: Option<u32>) {
    let rules = &mut world.context.rules;
    rules.wedge_limit = wedge_limit.unwrap_or(rules.wedge_limit);
    if rules.usual_pin_after_hits < u32::MAX {
        rules.usual_pin_after_hits = 128;
        rules.set_driven(false);
    }
}

/// Holds the two engines to each other on scenes from `make`. Returns their collisions, and how many of those were ties.
fn compare_engines(make: fn(&mut Pcg64Mcg) -> State, wedge_limit: Option<u32>) -> (CollisionCounts, usize) {
    let scenes = std::env::var("CAROM_TEST_SCENES").map_or(1500, |count| count.parse().unwrap());
    let (mut profile, mut counts, mut ties) = (Profile::default(), CollisionCounts::default(), 0);
    let levels = vector_levels();
    for seed in 0..scenes {
        let random = &mut Pcg64Mcg::seed_from_u64(seed);
        let (scale, offset) = pick(random, &[(1.0, 0.0), (1.0, 0.0), (1.0, 0.0), (1e-9, 0.0), (1e6, 0.0), (1.0, 1e8)]);
        let mut start = awkward::rescaled(&make(random), scale, offset);
        awkward::lull(&mut start, random);
        let mut options = awkward::options(random, scale);
        // A seam spreads the balls over all of a vast world, and a grid of tiny cells over that takes long to clear.
        options.cell_size.take_if(|_| offset > 0.0 && start.settings.seams().exist());
        let mut exact = World::new(&start, options).unwrap();
        let mut reference = World::new(&start, Options { engine: Engine::Reference, ..options }).unwrap();
        exact.stepper.exact.cores = usize::MAX;
        if options.simd {
            exact.stepper.exact.simd = levels[seed as usize % levels.len()];
        }
        exact.record_collisions(true);
        reference.record_collisions(true);
        for step in 0..STEPS {
            let context = format!("seed {seed}, step {step}, {options:?}");
            [&mut exact, &mut reference].into_iter().for_each(|world| lower_limits(world, wedge_limit));
            let expected = reference.step();
            assert_eq!(exact.step(), expected, "{context}");
            assert!(exact.collisions() == reference.collisions(), "{context}");
            assert!(exact.state() == reference.state() && exact.checksum() == reference.checksum(), "{context}");
            let Ok(step_counts) = expected else { break };
            counts += step_counts;
            profile += &exact.last_step.profile;
            ties += exact.collisions().windows(2).filter(|pair| pair[0].time == pair[1].time).count();
        }
        let audit = exact.state().audit();
        #[cfg(feature = "tools")]
        assert_eq!(
            (exact.audit().max_overlap, exact.audit().escaped),
            (audit.max_overlap, audit.escaped),
            "seed {seed}"
        );
        let may_give = start.settings.gravity != Vec2::ZERO || start.is_lossy();
        let allowed = if may_give { 0.0005 + 1e-9 } else { 1e-9 } + offset * 1e-14;
        assert!(audit.max_overlap < allowed && audit.escaped == 0, "seed {seed}: {audit:?}");
    }
    // The scenes must really reach the hard paths.
    assert!(profile.redone_tiles > 1000 && profile.merged_windows > 100, "{profile:?}");
    assert!(profile.undone_batches > 1000, "{profile:?}");
    assert!(profile.spans > profile.tiles + 100, "tiles must cut spans of their own: {profile:?}");
    assert!(profile.merged_windows < profile.windows / 2, "most windows must stand on the halo check: {profile:?}");
    (counts, ties)
}

#[test]
fn the_exact_engine_matches_the_reference_on_awkward_scenes() {
    let (counts, ties) = compare_engines(awkward::boxed_scene, None);
    assert!(counts.rect > 1000 && counts.guarded > 1000 && counts.squeezed > 0, "{counts:?}");
    assert!(ties > 1000, "{ties} ties");
}

#[test]
fn the_exact_engine_matches_the_reference_among_seams_segments_and_sleepers() {
    // Many of these wedge, and the reference engine would take minutes to count a million collisions in each.
    let (counts, ties) = compare_engines(awkward::open_scene, Some(10_000));
    assert!(counts.rect > 1000 && counts.segment > 10_000 && counts.pinned > 100, "{counts:?}");
    assert!(ties > 1000, "{ties} ties");
}

#[test]
fn the_exact_engine_matches_the_reference_on_struck_piles_and_across_a_snapshot() {
    let scenes = std::env::var("CAROM_TEST_SCENES").map_or(100, |count| count.parse().unwrap());
    let (folder, mut island_steps, mut sleeps) = (tempfile::tempdir().unwrap(), 0, BTreeSet::new());
    for seed in 0..scenes {
        let random = &mut Pcg64Mcg::seed_from_u64(seed);
        let (start, options) = (awkward::struck_pile(random), awkward::options(random, 1.0));
        let mut exact = World::new(&start, options).unwrap();
        let mut reference = World::new(&start, Options { engine: Engine::Reference, ..options }).unwrap();
        for step in 0..16 {
            if step == 8 {
                exact.state().save(folder.path().join("a.snap")).unwrap();
                exact =
                    World::new(&Scene::open(folder.path().join("a.snap")).unwrap().build().unwrap(), options).unwrap();
            }
            exact.stepper.exact.cores = usize::MAX;
            exact.record_collisions(true);
            reference.record_collisions(true);
            let context = format!("seed {seed}, step {step}, {options:?}");
            assert_eq!(exact.step(), reference.step(), "{context}");
            assert!(exact.collisions() == reference.collisions() && exact.state() == reference.state(), "{context}");
            let Profile { owned, windows, .. } = exact.last_step.profile;
            island_steps += u32::from(owned < windows * start.balls.len() as u64);
        }
        sleeps.extend(exact.state().contacts.unwrap().iter().map(|contacts| contacts.activity));
    }
    assert!(island_steps > 100 && sleeps.len() == 3, "{island_steps} steps on an island, {sleeps:?}");
}

/// Takes one step with both engines, and returns its collisions.
fn step_alike(start: &State, seed: u64) -> Vec<Collision> {
    let [exact, reference] = [Engine::Exact, Engine::Reference].map(|engine| {
        let mut world = World::new(start, Options { engine, threads: Some(1), ..Options::default() }).unwrap();
        world.record_collisions(true);
        world.step().unwrap();
        (world.collisions().to_vec(), world.state())
    });
    assert!(exact == reference, "seed {seed}");
    exact.0
}

#[test]
fn chains_of_collisions_at_one_instant_keep_their_order() {
    for seed in 0..50 {
        let random = &mut Pcg64Mcg::seed_from_u64(seed);
        let mut places: Vec<_> = (0..144).map(|index| Vec2::new((index % 12).into(), (index / 12).into())).collect();
        places.shuffle(random);
        let touching = places.into_iter().map(|place| {
            let velocity = Vec2::new(random.random_range(-3.0..3.0), random.random_range(-3.0..3.0));
            Ball::new(place + Vec2::new(4.0, 4.0), 0.5).with_velocity(velocity)
        });
        let collisions = step_alike(&State::new(Settings::new(20.0, 20.0), vec![], touching.collect()).unwrap(), seed);
        assert!(collisions.iter().any(|collision| collision.event.depth > 5), "seed {seed}");
    }
}

#[test]
fn a_pair_that_rounding_leaves_closing_collides_again() {
    let mut repeats = 0;
    for seed in 0..50 {
        let random = &mut Pcg64Mcg::seed_from_u64(seed);
        // They stop dead, so that no speed is left to hide the rounding.
        let (center, way) = (Vec2::new(5.0, 5.0), Vec2::new(random.random_range(1.1..2.0), 0.0));
        let balls = [way, -way]
            .map(|offset| Ball { mass: 3.0, ..Ball::new(center + offset, 1.0).with_velocity(offset * -60.0) });
        let settings = Settings { restitution: 0.0, ..Settings::new(10.0, 10.0) };
        repeats += step_alike(&State::new(settings, vec![], balls.to_vec()).unwrap(), seed).len() - 1;
    }
    assert!(repeats > 0);
}

//! The exact engine against the reference engine, bit for bit, on seeded awkward scenes.
//!
//! `CAROM_TEST_SCENES=100000 cargo test --release matches_the_reference` runs more of them.

use std::sync::atomic::{AtomicU32, Ordering};

use fearless_simd::Level;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Engine, Halt, Options, Profile, World};
use crate::geometry::{Rect, Vec2};
use crate::model::{Ball, Settings, State};
use crate::physics::{Collision, CollisionCounts};
use crate::scene::Scene;

const STEPS: usize = 6;

fn pick<T: Copy>(random: &mut Pcg64Mcg, choices: &[T]) -> T {
    *choices.choose(random).unwrap()
}

/// Rects, mixed radii, gravity, restitution and bullets. Half of the scenes keep to whole numbers, which makes ties.
fn awkward_scene(random: &mut Pcg64Mcg) -> State {
    let on_lattice = random.random_bool(0.5);
    let draw = |random: &mut Pcg64Mcg, low: f64, high: f64| {
        let value = random.random_range(low..high);
        if on_lattice { value.round() } else { value }
    };
    let mut settings = Settings::new(draw(random, 12.0, 60.0), draw(random, 12.0, 60.0));
    settings.dt = pick(random, &[0.125, 0.25, 0.05]);
    settings.gravity = pick(random, &[[0.0, 0.0], [0.0, 0.0], [0.0, 16.0], [-5.0, 9.0]]).into();
    settings.restitution = pick(random, &[1.0, 1.0, 0.9, 0.5, 0.0]);
    settings.collapse_guard = pick(random, &[4, 4, 1, 12]);

    let mut rects = Vec::new();
    for _ in 0..pick(random, &[0, 3, 12]) {
        let corner = Vec2::new(draw(random, -2.0, settings.width), draw(random, -2.0, settings.height));
        let size = Vec2::new(draw(random, 0.0, 9.0), pick(random, &[0.0, 0.0, 1.0, 3.0]));
        rects.push(Rect::spanning(corner, corner + if random.random() { size } else { size.transposed() }));
    }

    let radii =
        pick::<&[f64]>(random, &[&[0.5], &[1.0], &[0.5, 0.5, 0.5, 0.5, 1.0, 2.0], &[0.25, 0.25, 0.5, 0.5, 0.5, 5.0]]);
    let (speed, bullet_share) = (pick(random, &[2.0, 8.0]), pick(random, &[0.0, 0.02]));
    let mut balls: Vec<Ball> = Vec::new();
    for _ in 0..pick(random, &[20, 150, 500]) {
        let center = Vec2::new(draw(random, 0.0, settings.width), draw(random, 0.0, settings.height));
        let radius = pick(random, radii);
        let speed = if random.random_bool(bullet_share) { 300.0 } else { speed };
        let velocity = Vec2::new(draw(random, -speed, speed), draw(random, -speed, speed));
        // Balls may touch each other, but not a surface: one that fits a gap exactly is wedged, which is slow to find.
        let fits = settings.bounds().signed_distance(center) < -radius
            && rects.iter().all(|rect| rect.signed_distance(center) > radius)
            && balls.iter().all(|other| (other.position - center).length() >= other.radius + radius);
        if fits {
            balls.push(Ball::new(center, radius).with_velocity(velocity));
        }
    }
    State::new(settings, rects, balls).unwrap()
}

/// The same scene in other units and, sometimes, in a far corner of a vast world.
fn rescaled(state: &State, scale: f64, offset: f64) -> State {
    let shift = |point: Vec2| (point + Vec2::new(offset, offset)) * scale;
    let corner = shift(state.settings.bounds().size());
    let settings =
        Settings { width: corner.x, height: corner.y, gravity: state.settings.gravity * scale, ..state.settings };
    let rects =
        state.rects().iter().map(|rect| Rect::spanning(shift(rect.top_left()), shift(rect.top_left() + rect.size())));
    let balls = state.balls.iter().map(|ball| Ball {
        position: shift(ball.position),
        velocity: ball.velocity * scale,
        radius: ball.radius * scale,
        ..*ball
    });
    State::new(settings, rects.collect(), balls.collect()).unwrap()
}

fn awkward_options(random: &mut Pcg64Mcg, scale: f64) -> Options {
    Options {
        threads: Some(pick(random, &[1, 2, 3])),
        cell_size: pick(random, &[None, None, Some(0.3), Some(2.0), Some(100.0)]).map(|size| size * scale),
        simd: random.random_bool(0.8),
        tile_balls: pick(random, &[None, Some(3), Some(10), Some(10), Some(40)]),
        halo: pick(random, &[None, Some(0.0), Some(1.5), Some(3.0), Some(6.0)]).map(|halo| halo * scale),
        windows: pick(random, &[None, Some(1), Some(2), Some(7)]),
        ..Options::default()
    }
}

/// Every set of vector instructions that this processor has, since other machines will choose the narrower ones.
fn vector_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let narrower =
        [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2), best.as_sse2().map(Level::Sse2)];
    #[cfg(not(target_arch = "x86_64"))]
    let narrower = [None];
    narrower.into_iter().flatten().chain([best]).collect()
}

#[test]
fn the_exact_engine_matches_the_reference_on_awkward_scenes() {
    let scenes = std::env::var("CAROM_TEST_SCENES").map_or(1500, |count| count.parse().unwrap());
    let (mut profile, mut counts, mut ties) = (Profile::default(), CollisionCounts::default(), 0);
    let levels = vector_levels();
    for seed in 0..scenes {
        let random = &mut Pcg64Mcg::seed_from_u64(seed);
        let (scale, offset) = pick(random, &[(1.0, 0.0), (1.0, 0.0), (1.0, 0.0), (1e-9, 0.0), (1e6, 0.0), (1.0, 1e8)]);
        let start = rescaled(&awkward_scene(random), scale, offset);
        let options = awkward_options(random, scale);
        let mut exact = World::new(&start, options).unwrap();
        let mut reference = World::new(&start, Options { engine: Engine::Reference, ..options }).unwrap();
        exact.exact.cores = usize::MAX;
        if options.simd {
            exact.exact.simd = levels[seed as usize % levels.len()];
        }
        exact.record_collisions(true);
        reference.record_collisions(true);
        for step in 0..STEPS {
            let context = format!("seed {seed}, step {step}, {options:?}");
            let expected = reference.step();
            assert_eq!(exact.step(), expected, "{context}");
            assert!(exact.collisions() == reference.collisions(), "{context}");
            assert!(exact.state() == reference.state() && exact.checksum() == reference.checksum(), "{context}");
            let Ok(step_counts) = expected else { break };
            counts += step_counts;
            profile += exact.profile();
            ties += exact.collisions().windows(2).filter(|pair| pair[0].time == pair[1].time).count();
        }
        let audit = exact.state().audit();
        assert_eq!(
            (exact.audit().max_overlap, exact.audit().escaped),
            (audit.max_overlap, audit.escaped),
            "seed {seed}"
        );
        let allowed = if start.settings.gravity == Vec2::ZERO { 1e-9 } else { 0.0005 + 1e-9 } + offset * 1e-14;
        assert!(audit.max_overlap < allowed && audit.escaped == 0, "seed {seed}: {audit:?}");
    }
    // The scenes must really reach the hard paths.
    assert!(
        profile.redone_tiles > 1000 && profile.merged_windows > 100 && profile.undone_batches > 1000,
        "{profile:?}"
    );
    assert!(profile.spans > profile.tiles + 100, "tiles must cut spans of their own: {profile:?}");
    assert!(profile.merged_windows < profile.windows / 2, "most windows must stand on the halo check: {profile:?}");
    assert!(
        counts.rect > 1000 && counts.guarded > 1000 && counts.squeezed > 0 && ties > 1000,
        "{counts:?}, {ties} ties"
    );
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

fn scene(name: &str, balls: usize) -> State {
    Scene::built_in(name).unwrap().with_balls(balls).build().unwrap()
}

fn from_toml(text: &str) -> State {
    Scene::from_toml(text).unwrap().build().unwrap()
}

/// A world that plans for all of its threads, however few cores this machine has.
fn uncapped(start: &State, options: Options) -> World {
    let mut world = World::new(start, options).unwrap();
    world.exact.cores = usize::MAX;
    world
}

fn on_threads(threads: usize) -> Options {
    Options { threads: Some(threads), ..Options::default() }
}

/// The sum of the profiles of some steps.
fn profile_of(world: &mut World, steps: u32) -> Profile {
    let mut profile = Profile::default();
    for _ in 0..steps {
        world.step().unwrap();
        profile += world.profile();
    }
    profile
}

#[test]
fn the_plans_for_many_threads_give_the_same_bits_and_counts() {
    for name in ["gas", "blast"] {
        let start = scene(name, 10_000);
        let [one, three, eight] = [1, 3, 8].map(|threads| {
            let mut world = uncapped(&start, on_threads(threads));
            let counts = world.advance(10).unwrap();
            assert_eq!(world.profile().tiles, threads as u64 * world.profile().windows, "{name}");
            (counts, world.checksum())
        });
        assert!(one == three && one == eight, "{name}");
    }
}

#[test]
fn a_squeezed_ball_is_counted_whatever_tile_its_partner_is_in() {
    let start = from_toml(
        "world = { width = 20, height = 10, dt = 1, gravity = [0, 1e-30] }
        ball = [
            { x = 5, y = 5, vx = 10.005, radius = 1 },
            { x = 17, y = 5, radius = 1, mass = 1000 },
            { x = 19, y = 5, vx = -0.31, radius = 0.999, mass = 1e-20 },
            { x = 14, y = 2, radius = 1 },
        ]",
    );
    for halo in 0..40 {
        let options = Options { tile_balls: Some(2), halo: Some(f64::from(halo) / 10.0), ..Options::default() };
        assert_eq!(World::new(&start, options).unwrap().step().unwrap().squeezed, 2, "{options:?}");
    }
}

#[test]
fn a_step_that_is_abandoned_at_any_point_leaves_the_world_as_it_was() {
    let tiled = Options { tile_balls: Some(100), windows: Some(3), ..on_threads(2) };
    for engine in Engine::ALL {
        let start = scene("fast", 400);
        let [mut world, mut unbroken] = [(); 2].map(|()| World::new(&start, Options { engine, ..tiled }).unwrap());
        let mut abandoned = 0;
        let counts = loop {
            let asked = AtomicU32::new(0);
            match world.step_unless(&|| asked.fetch_add(1, Ordering::Relaxed) >= abandoned * abandoned) {
                Err(halt) => assert!(halt == Halt::Abandoned && world.state() == start),
                Ok(counts) => break counts,
            }
            abandoned += 1;
        };
        assert!(abandoned > 3 && (Ok(counts), world.state()) == (unbroken.step(), unbroken.state()), "{engine:?}");
    }
}

/// Each ball in each span, and each event, should cost a few dozen candidates, whatever the mix of speeds.
#[test]
fn the_cost_of_a_blast_or_a_bullet_follows_its_balls_and_collisions() {
    let bullet = "world = { width = 450, height = 450 }
        ball = [{ x = 200, y = 200, vx = 15000, vy = 5000, radius = 8 }]
        swarm = [{ count = 20000, deviation = 0 }]";
    for start in [scene("blast", 20_000), from_toml(bullet)] {
        for threads in [1, 2] {
            let mut world = uncapped(&start, Options { simd: false, ..on_threads(threads) });
            let collisions = world.step().unwrap().total();
            let candidates = world.profile().candidates;
            assert!(collisions > 5000 && candidates < 400 * (collisions + 20_000), "{candidates} for {collisions}");
        }
    }
}

#[test]
fn far_clumps_and_a_clump_in_a_haze_cost_no_more_than_a_gas() {
    let candidates = |start: &State| profile_of(&mut uncapped(start, on_threads(1)), 5).candidates;
    let gas = candidates(&scene("gas", 10_000));
    for text in [include_str!("../../benches/cliffs/clumps.toml"), include_str!("../../benches/cliffs/haze.toml")] {
        assert!(candidates(&from_toml(text)) < 2 * gas, "{text}");
    }
}

#[test]
fn redos_stay_rare_among_many_tiles() {
    let mut world = uncapped(&scene("gas", 25_600), Options { tile_balls: Some(200), ..on_threads(2) });
    let profile = profile_of(&mut world, 800);
    assert!(profile.tiles == 128 * 800 && (1..80).contains(&profile.redone_tiles), "{profile:?}");
}

/// A busy machine can stretch the gaps between phases in any one step, but not in all of them.
#[test]
fn the_phases_cover_the_step() {
    let mut world = uncapped(&scene("maze", 20_000), on_threads(1));
    let coverage = |_| {
        let start = std::time::Instant::now();
        world.step().unwrap();
        world.profile().thread_time().as_secs_f64() / start.elapsed().as_secs_f64()
    };
    let best = (0..50).map(coverage).fold(0.0, f64::max);
    assert!((0.97..=1.0).contains(&best) && !world.profile().phases.contains(&std::time::Duration::ZERO), "{best}");
}

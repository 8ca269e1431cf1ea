//! How the exact engine plans and cancels its steps, and how much work they take.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::engine::profile::Profile;
use crate::engine::step::StepError;
use crate::engine::{Engine, Options, World};
use crate::geometry::Vec2;
use crate::model::{Ball, Settings, State};
use crate::scene::Scene;

fn scene(name: &str, balls: usize) -> State {
    Scene::built_in(name).unwrap().with_balls(balls).build().unwrap()
}

fn from_toml(text: &str) -> State {
    Scene::from_toml(text).unwrap().build().unwrap()
}

/// A world that plans for all of its threads, however few cores this machine has.
fn uncapped(start: &State, options: Options) -> World {
    let mut world = World::new(start, options).unwrap();
    world.stepper.exact.cores = usize::MAX;
    world
}

fn on_threads(threads: usize) -> Options {
    Options { threads: Some(threads), ..Options::default() }
}

fn with_substeps(state: State) -> State {
    State { settings: Settings { dt: 0.2, ..state.settings }, ..state }
}

/// A sleeping row of balls on a floor, with some `drops` just above it that fall at `speed`.
fn rained_on(balls: u32, drops: u32, speed: f64) -> State {
    let settings =
        Settings { gravity: Vec2::new(0.0, 100.0), restitution: 0.5, ..Settings::new(2.01 * f64::from(balls), 50.0) };
    let ball_at = |x: f64, y| Ball::new(Vec2::new(x, y), 1.0);
    let row = (0..balls).map(|index| ball_at(2.01 * (f64::from(index) + 0.5), 49.0)).collect();
    let mut world = World::new(&State::new(settings, vec![], row).unwrap(), Options::default()).unwrap();
    world.advance(40).unwrap();
    assert_eq!(world.asleep_count(), balls as usize);
    for index in 0..drops {
        let x = settings.width * (f64::from(index) + 0.51) / f64::from(drops);
        world.add_ball(ball_at(x, 46.0).with_velocity(Vec2::new(0.0, speed))).unwrap();
    }
    with_substeps(world.state())
}

/// The sum of the profiles of some steps.
fn profile_of(world: &mut World, steps: u32) -> Profile {
    let mut profile = Profile::default();
    for _ in 0..steps {
        world.step().unwrap();
        profile += &world.last_step.profile;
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
            assert_eq!(world.last_step.profile.tiles, threads as u64 * world.last_step.profile.windows, "{name}");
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
fn a_step_that_is_cancelled_at_any_point_leaves_the_world_as_it_was() {
    let tiled = Options { tile_balls: Some(100), windows: Some(3), ..on_threads(2) };
    // Among them are substeps on the whole store, on an island, and first on one and then on the other.
    let starts =
        [scene("fast", 400), with_substeps(scene("pile", 100)), rained_on(300, 1, 0.0), rained_on(300, 9, 200.0)];
    let engines = [Engine::Exact, Engine::Reference, Engine::Naive];
    for (start, engine) in starts.into_iter().flat_map(|start| engines.map(|engine| (start.clone(), engine))) {
        let [mut world, mut unbroken] = [(); 2].map(|()| World::new(&start, Options { engine, ..tiled }).unwrap());
        let mut cancelled = 0;
        let counts = loop {
            let asked = AtomicU32::new(0);
            match world.step_unless(&|| asked.fetch_add(1, Ordering::Relaxed) >= cancelled * cancelled) {
                Err(error) => assert!(error == StepError::Cancelled && world.state() == start),
                Ok(counts) => break counts,
            }
            cancelled += 1;
        };
        assert!(cancelled > 3 && (Ok(counts), world.state()) == (unbroken.step(), unbroken.state()), "{engine:?}");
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
            let candidates = world.last_step.profile.candidates;
            assert!(collisions > 5000 && candidates < 400 * (collisions + 20_000), "{candidates} for {collisions}");
        }
    }
}

#[test]
fn far_clumps_and_a_clump_in_a_haze_cost_no_more_than_a_gas() {
    let candidates = |start: &State| profile_of(&mut uncapped(start, on_threads(1)), 5).candidates;
    let gas = candidates(&scene("gas", 10_000));
    for text in [include_str!("../../../benches/cliffs/clumps.toml"), include_str!("../../../benches/cliffs/haze.toml")]
    {
        assert!(candidates(&from_toml(text)) < 2 * gas, "{text}");
    }
}

#[test]
fn a_few_balls_that_fall_on_sleepers_cost_the_same_however_many_sleep() {
    let [few, many] = [5000, 50_000].map(|sleepers| {
        let mut world = uncapped(&rained_on(sleepers, 5, 0.0), on_threads(2));
        let (profile, awake) = (profile_of(&mut world, 3), (world.ball_count() - world.asleep_count()) as u64);
        assert!(profile.resolved > 100 && profile.population() < 2 * awake * profile.windows, "{awake}: {profile:?}");
        profile.population()
    });
    assert!(2 * many < 3 * few, "{many} against {few}");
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
        world.last_step.profile.thread_time().as_secs_f64() / start.elapsed().as_secs_f64()
    };
    let best = (0..50).map(coverage).fold(0.0, f64::max);
    assert!((0.97..=1.0).contains(&best), "{best}");
    assert!(!world.last_step.profile.phases.contains(&std::time::Duration::ZERO));
}

#[test]
fn small_cells_cost_no_more_once_a_clump_has_drifted_over_the_corner_of_a_vast_world() {
    for (side, balls, speed) in [(1e6, 4000, 200), (8000.0, 4000, 200), (1e6, 4000, 900), (8000.0, 20, 10)] {
        let (reach, options) = ((10.0 * f64::from(balls)).sqrt(), Options { cell_size: Some(1.0), ..on_threads(1) });
        let start = from_toml(&format!(
            "world = {{ width = {side}, height = {side}, periodic = true }}
            swarm = [{{ count = {balls}, velocity = [-{speed}, -{speed}], region = {{ right = {reach}, bottom = {reach} }} }}]"
        ));
        let profile = profile_of(&mut uncapped(&start, options), 60);
        let (cells, candidates) = (profile.cells / profile.windows, profile.candidates / profile.owned);
        assert!(cells < 400_000 && candidates < 100, "{side}, {balls}: {cells} cells, {candidates} candidates");
    }
}

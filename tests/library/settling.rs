//! Piles that come to rest, and what wakes them.

use carom::{Ball, Engine, Scene, State, Vec2, World};

use crate::support::assert_sleepers_are_held;
use crate::{both_engines, from_toml, world, world_with};

/// Give shrinks a radius by this share.
const GIVE: f64 = 0.0005 + 1e-9;

/// The built-in `pile` with unit radii made `radius`, under this gravity.
fn pile(balls: usize, radius: f64, gravity: f64, restitution: f64) -> State {
    let deviation = 1.5 * (gravity * radius).sqrt();
    from_toml(&format!(
        "world = {{ area_fraction = 0.3, gravity = [0, {gravity}], restitution = {restitution} }}
        swarm = [{{ count = {balls}, radius = {radius}, deviation = {deviation} }}]"
    ))
}

/// Steps until all but a few balls sleep, and returns how many steps that took. Those few may slide for ever.
fn run_until_asleep(world: &mut World, most_steps: u64) -> u64 {
    let first = world.steps();
    while world.ball_count() - world.asleep_count() > world.ball_count() / 50 {
        world.step().unwrap();
        assert!(world.steps() - first <= most_steps, "{} are asleep", world.asleep_count());
    }
    world.steps() - first
}

fn assert_at_rest(world: &World) {
    assert_sleepers_are_held(world, "at rest");
    let audit = world.state().audit();
    assert!(audit.max_overlap <= GIVE && audit.escaped == 0, "{audit:?}");
}

#[test]
fn the_built_in_pile_is_asleep_by_step_600_and_then_stays_as_it_is() {
    let mut world = world(&Scene::built_in("pile").unwrap().build().unwrap());
    world.advance(600).unwrap();
    assert_eq!(world.asleep_count(), 10_000);
    assert_at_rest(&world);
    let checksum = world.checksum();
    assert_eq!((world.advance(100).unwrap().total(), world.checksum()), (0, checksum));
}

#[test]
fn piles_fall_asleep_at_any_restitution_in_metres_and_in_pixels() {
    for (radius, gravity) in [(1.0, 100.0), (0.05, 9.81), (0.005, 9.81), (8.0, 980.0)] {
        for (restitution, most_steps) in [(0.0, 600), (0.5, 600), (0.9, 1500)] {
            let mut world = world(&pile(1000, radius, gravity, restitution));
            run_until_asleep(&mut world, most_steps);
            assert_at_rest(&world);
        }
    }
}

#[test]
fn none_of_a_hundred_seeded_piles_wedges() {
    for seed in 0..100_usize {
        let (width, radius) = ([8.0, 10.0, 13.7, 20.0][seed % 4], ["0.5", "[0.3, 0.8]", "1"][seed % 3]);
        let (restitution, shelf) =
            ([0.0, 0.2, 0.5, 0.7, 0.8][seed % 5], ["", "{ points = [[0, 50], [4, 59], [8, 50]] }"][seed % 7 % 2]);
        let mut world = world(&from_toml(&format!(
            "world = {{ width = {width}, height = 60, gravity = [0, 30], restitution = {restitution}, seed = {seed} }}
            segment = [{shelf}]
            swarm = [{{ count = 60, radius = {radius}, deviation = 3, region = {{ bottom = 48 }} }}]"
        )));
        world.advance(3000).unwrap();
        assert_at_rest(&world);
        let slides = |ball: &Ball| ball.velocity.x != 0.0 && ball.velocity.y == 0.0;
        assert!(world.balls().all(|(id, ball)| world.is_asleep(id) || slides(ball)), "seed {seed}");
    }
}

#[test]
fn a_ball_dropped_on_a_lighter_one_does_not_rebound() {
    let drop = |upper: &str, lower: &str, world: &str| {
        format!("world = {{ {world}, restitution = 0 }}\nball = [{{ {upper} }}, {{ {lower} }}]")
    };
    let (metres, resting) = ("width = 10, height = 20, gravity = [0, 9.81]", "x = 5, y = 19.5, radius = 0.5, mass = 1");
    let mut drops = vec![
        drop("x = 5, y = 10, radius = 0.5, mass = 1", resting, metres),
        drop(
            "x = 50, y = 30, radius = 20",
            "x = 50, y = 99, radius = 1",
            "width = 100, height = 100, gravity = [0, 980]",
        ),
    ];
    drops.extend(
        [30.0, 60.0, 80.0, 100.0, 150.0, 1e4, 1e9]
            .map(|mass| drop(&format!("x = 5, y = 15, radius = 0.5, mass = {mass}"), resting, metres)),
    );
    for text in drops {
        for mut world in both_engines(&Scene::from_toml(&text).unwrap().build().unwrap()) {
            let start = world.ball(0).unwrap().position.y;
            let (mut lowest, mut rebound) = (start, 0.0_f64);
            for _ in 0..300 {
                world.step().unwrap();
                lowest = lowest.max(world.ball(0).unwrap().position.y);
                rebound = rebound.max(lowest - world.ball(0).unwrap().position.y);
            }
            assert!(rebound < 0.02 * (lowest - start) && world.asleep_count() == 2, "{rebound}: {text}");
        }
    }
}

#[test]
fn a_hopper_empties_about_as_fast_with_settling_as_without() {
    let start = Scene::built_in("hourglass").unwrap().build().unwrap();
    let [with, without] = [true, false].map(|settle| {
        let (mut world, mut settings) = (world(&start), *start.settings());
        settings.settle = settle;
        world.set_settings(settings).unwrap();
        while world.balls().any(|(_, ball)| ball.position.y < 96.0) {
            world.advance(5).unwrap();
            assert!(world.steps() < 3000);
        }
        world.steps() as f64
    });
    assert!((with / without - 1.0).abs() < 0.1, "{with} and {without} steps");
}

#[test]
fn the_galton_board_empties_its_hopper_into_a_bell() {
    for seed in 1..=3 {
        let mut world = world(&Scene::built_in("galton").unwrap().with_seed(seed).build().unwrap());
        run_until_asleep(&mut world, 5000);
        assert!(world.balls().all(|(_, ball)| ball.position.y > 78.0), "seed {seed}");
        let mean = world.balls().map(|(_, ball)| ball.position.x).sum::<f64>() / 900.0;
        let moment = |power| world.balls().map(|(_, ball)| (ball.position.x - mean).powi(power)).sum::<f64>() / 900.0;
        let (skew, kurtosis) = (moment(3) / moment(2).powf(1.5), moment(4) / moment(2).powi(2) - 3.0);
        assert!(skew.abs() < 0.25 && kurtosis.abs() < 0.4, "seed {seed}: {skew}, {kurtosis}");
    }
}

fn pile_on_a_shelf(shelf: &str) -> World {
    let mut world = world(&from_toml(&format!(
        "world = {{ width = 30, height = 120, gravity = [0, 100], restitution = 0.3 }}
        swarm = [{{ count = 200, region = {{ bottom = 60 }} }}]\n{shelf}"
    )));
    world.advance(600).unwrap();
    assert_eq!(world.asleep_count(), 200);
    world
}

const RECT_SHELF: &str = "rect = [{ x = 0, y = 60, width = 30, height = 1 }]";

#[test]
fn removing_the_floor_drops_a_sleeping_pile() {
    let (mut on_rect, mut on_segment) =
        (pile_on_a_shelf(RECT_SHELF), pile_on_a_shelf("segment = [{ from = [0, 60], to = [30, 64] }]"));
    on_rect.remove_rect(0).unwrap();
    on_segment.remove_segment(0).unwrap();
    for mut world in [on_rect, on_segment] {
        assert_eq!(world.asleep_count(), 0);
        run_until_asleep(&mut world, 600);
        assert!(world.balls().all(|(_, ball)| ball.position.y > 90.0));
        assert_at_rest(&world);
    }
}

#[test]
fn each_edit_wakes_what_it_could_affect_and_the_pile_settles_again() {
    let edits: [fn(&mut World, &[usize]); 4] = [
        |world, lowest| drop(world.remove_balls(lowest).unwrap()),
        |world, lowest| world.set_position(lowest[0], Vec2::new(15.0, 5.0)).unwrap(),
        |world, lowest| world.set_velocity(lowest[0], Vec2::new(0.0, -3.0)).unwrap(),
        |world, _| {
            let mut settings = *world.settings();
            settings.gravity.y *= 2.0;
            world.set_settings(settings).unwrap();
        },
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let mut world = pile_on_a_shelf(RECT_SHELF);
        let lowest: Vec<usize> = world.balls().filter(|(_, ball)| ball.position.y > 57.0).map(|(id, _)| id).collect();
        edit(&mut world, &lowest);
        assert!(
            world.asleep_count() + 2 < world.ball_count() && (world.asleep_count() > 100 || index == 3),
            "edit {index}"
        );
        run_until_asleep(&mut world, 900);
        assert_at_rest(&world);
    }
}

/// Whether a sleeper in a V is woken by a ball that lands on it.
fn is_knocked_by(speed: f64, mass: f64, engine: Engine) -> bool {
    let mut world = world(&from_toml(
        "world = { width = 40, height = 20, gravity = [0, 100], restitution = 0.5, dt = 0.001 }
        segment = [{ points = [[15, 10], [20, 15], [25, 10]] }]\nball = [{ x = 20, y = 13.5, radius = 1 }]",
    ));
    run_until_asleep(&mut world, 1000);
    let place = world.ball(0).unwrap().position - Vec2::new(0.0, 2.001);
    world.add_ball(Ball::new(place, 1.0).with_velocity(Vec2::new(0.0, speed)).with_mass(mass)).unwrap();
    let mut world = world_with(&world.state(), |options| options.engine = engine);
    assert!(world.step().unwrap().ball > 0);
    !world.is_asleep(0)
}

#[test]
fn a_caged_sleeper_is_a_peg_unless_it_is_knocked_hard_enough() {
    for engine in [Engine::Exact, Engine::Reference, Engine::Naive] {
        for (speed, mass, is_knocked) in [(4.8, 1.0, false), (5.2, 1.0, true), (2.6, 100.0, true), (25.0, 0.1, false)] {
            assert_eq!(is_knocked_by(speed, mass, engine), is_knocked, "{engine:?}: {speed}, {mass}");
        }
    }
}

#[test]
fn a_shot_sinks_into_a_sleeping_pile_at_any_step_as_into_one_that_is_awake() {
    let mut bed = world(&pile(400, 1.0, 100.0, 0.5));
    bed.advance(400).unwrap();
    let top = bed.balls().map(|(_, ball)| ball.position.y).fold(f64::INFINITY, f64::min);
    let mean_rebound = |dt: f64, settle: bool| {
        let rebound = |shot: u32| {
            let (mut world, mut settings) = (world(&bed.state()), *bed.settings());
            (settings.dt, settings.settle) = (dt, settle);
            world.set_settings(settings).unwrap();
            let start = Vec2::new(10.0 + 2.1 * f64::from(shot), top - 2.1);
            let id = world.add_ball(Ball::new(start, 1.0).with_velocity(Vec2::new(0.0, 150.0))).unwrap();
            world.advance((0.2 / dt).round() as u64).unwrap();
            top - world.ball(id).unwrap().position.y
        };
        (0..20).map(rebound).sum::<f64>() / 20.0
    };
    // Off a bed of pegs it would rebound by seven radii.
    let right = mean_rebound(1.0 / 60.0, false);
    for dt in [0.2, 1.0 / 60.0, 0.001] {
        assert!((mean_rebound(dt, true) - right).abs() < 1.5, "{dt}: {}, not {right}", mean_rebound(dt, true));
    }
}

#[test]
fn a_ball_that_stirs_wakes_just_those_within_its_reach() {
    let start = from_toml(
        "world = { width = 40, height = 20, gravity = [0, 100], restitution = 0.5, periodic = [true, false] }
        ball = [{ x = 39.5, y = 19, radius = 1 }, { x = 5.6, y = 19, radius = 1 }]",
    );
    let mut world = world(&start);
    assert!((30..=31).contains(&run_until_asleep(&mut world, 40)));
    world.add_ball(Ball::new(Vec2::new(2.4, 18.0), 1.0).with_velocity(Vec2::new(0.0, 50.0))).unwrap();
    world.step().unwrap();
    assert_eq!([0, 1].map(|id| world.is_asleep(id)), [false, true]);
}

#[test]
fn only_a_lossy_world_under_gravity_sleeps_and_turning_that_off_changes_nothing_else() {
    for (world_keys, steps) in
        [("restitution = 0.5", 400), ("gravity = [0, 100]", 400), ("gravity = [0, 100], restitution = 0.5", 29)]
    {
        let scene =
            Scene::from_toml(&format!("world = {{ area_fraction = 0.3, {world_keys} }}\nswarm = [{{ count = 200 }}]"))
                .unwrap();
        let [awake, settling] = [scene.clone().without_settling(), scene].map(|scene| {
            let mut world = world(&scene.build().unwrap());
            (world.advance(steps).unwrap(), world.checksum(), world.asleep_count())
        });
        assert_eq!(awake, settling, "{world_keys}");
    }
}

#[test]
fn threads_tiles_and_cell_sizes_change_no_bit_as_a_pile_settles() {
    let start = pile(2500, 1.0, 100.0, 0.5);
    let ends = [(1, Some(2500), None), (2, None, Some(5.0)), (3, Some(200), Some(1.0))].map(|plan| {
        let mut world = world_with(&start, |options| {
            (options.threads, options.tile_balls, options.cell_size) = (Some(plan.0), plan.1, plan.2)
        });
        let counts = world.advance(260).unwrap();
        world.add_ball(Ball::new(Vec2::new(9.0, 2.0), 1.0).with_velocity(Vec2::new(0.0, 300.0))).unwrap();
        (counts, world.advance(60).unwrap(), world.state())
    });
    assert!(ends.iter().all(|end| *end == ends[0]) && ends[0].0.squeezed > 0);
}

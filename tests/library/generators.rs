//! Generated swarms and rects.

use std::f64::consts::PI;

use carom::{Scene, State, Vec2};

use crate::{built_in, from_toml};

fn area_fraction(state: &State) -> f64 {
    let covered: f64 = state.balls().iter().map(|ball| PI * ball.radius * ball.radius).sum();
    covered / (state.settings().width * state.settings().height)
}

fn assert_apart(state: &State, context: &str) {
    let audit = state.audit();
    assert!(audit.max_overlap < 1e-12 && audit.escaped == 0, "{context}: {audit:?}");
}

#[test]
fn swarms_start_without_overlaps_up_to_area_fraction_0_8() {
    for radius in ["1", "[1, 1.3]", "[1, 6]"] {
        for (fraction, count) in [(0.05, 1), (0.4, 30), (0.5, 1000), (0.7, 300), (0.8, 400), (0.8, 5000)] {
            let text = format!("[world]\narea_fraction = {fraction}\n[[swarm]]\ncount = {count}\nradius = {radius}");
            let state = from_toml(&text);
            assert_eq!(state.balls().len(), count);
            assert!((area_fraction(&state) - fraction).abs() < 1e-9);
            assert_apart(&state, &text);
        }
    }
}

#[test]
fn swarms_keep_to_their_regions_and_clear_of_balls_and_rects() {
    let state = from_toml(
        "world = { width = 100, height = 50 }
        rect = [{ x = 10, y = 10, width = 20, height = 0 }, { x = 60, y = 20, width = 8, height = 8 }]
        ball = [{ x = 50, y = 25, radius = 9 }]
        swarm = [{ count = 480, region = { right = 50 } }, { count = 100, radius = [0.5, 2], region = { left = 50 } }]",
    );
    assert_apart(&state, "regions");
    assert_eq!(state.balls()[0].position, [50.0, 25.0].into());
    assert!(state.balls()[1..481].iter().all(|ball| ball.position.x + ball.radius <= 50.0));
    assert!(state.balls()[481..].iter().all(|ball| ball.position.x - ball.radius >= 50.0));
}

#[test]
fn built_in_scenes_keep_their_density_at_any_size() {
    let fractions = [
        ("swarm", 0.22),
        ("gas", 0.3),
        ("dilute", 0.05),
        ("dense", 0.6),
        ("fast", 0.3),
        ("mixed", 0.3),
        ("maze", 0.3),
        ("pile", 0.3),
        ("blast", 0.3),
    ];
    for (name, fraction) in fractions {
        for balls in [1, 10, 100, 1234, 20_000] {
            let state = built_in(name, balls);
            assert_eq!(state.balls().len(), balls);
            assert!((area_fraction(&state) - fraction).abs() < 1e-9, "{name}");
            assert_apart(&state, name);
        }
    }
    let maze = built_in("maze", 10_000);
    assert_eq!(maze.rects().len(), 1000);
    assert!(maze.rects().iter().filter(|rect| rect.width() * rect.height() == 0.0).count() > 400);
}

#[test]
fn a_ball_count_is_shared_out_among_the_swarms_of_a_fixed_world() {
    let scene =
        Scene::from_toml("world = { width = 99, height = 99 }\nswarm = [{ count = 10 }, { count = 20, radius = 2 }]");
    let state = scene.unwrap().with_balls(100).build().unwrap();
    assert_eq!(state.settings().width, 99.0);
    assert_eq!(state.balls().iter().filter(|ball| ball.radius == 1.0).count(), 33);
    assert_eq!(state.balls().len(), 100);
}

#[test]
fn a_region_of_shares_grows_with_the_world() {
    for balls in [1000, 20_000] {
        let state = built_in("blast", balls);
        let (side, fast) = (state.settings().width, &state.balls()[..balls / 100]);
        let off_centre =
            fast.iter().map(|ball| (ball.position.x / side - 0.5).abs().max((ball.position.y / side - 0.5).abs()));
        assert!((0.025..0.05).contains(&off_centre.fold(0.0, f64::max)));
    }
}

#[test]
fn an_empty_region_is_refused_by_its_own_key() {
    for key in ["region", "region_share"] {
        let text = format!("world = {{ width = 9, height = 9 }}\nswarm = [{{ count = 1, {key} = {{ right = 0 }} }}]");
        let error = Scene::from_toml(&text).unwrap().build().unwrap_err().to_string();
        assert!(error.contains(&format!("`{key}` has no area")), "{error}");
    }
}

#[test]
fn the_seed_decides_the_start() {
    let start = |seed| Scene::built_in("mixed").unwrap().with_balls(500).with_seed(seed).build().unwrap();
    assert_eq!(start(5), start(5));
    assert_ne!(start(5).checksum(), start(6).checksum());
}

#[test]
fn clumps_gather_their_balls_and_a_speed_is_the_same_for_all() {
    let neighbours = |keys: &str| {
        let state =
            from_toml(&format!("world = {{ area_fraction = 0.02 }}\nswarm = [{{ count = 2000, speed = 7, {keys} }}]"));
        assert_apart(&state, keys);
        assert!(state.balls().iter().all(|ball| (ball.velocity.length() - 7.0).abs() < 1e-12));
        let near = |own: &carom::Ball| {
            state.balls().iter().filter(|ball| (ball.position - own.position).length() < 8.0).count() - 1
        };
        state.balls().iter().map(near).sum::<usize>() as f64 / 2000.0
    };
    let [even, loose, tight] = ["", "clumps = 5, clump_density = 0.1", "clumps = 5"].map(neighbours);
    assert!(even < 1.5 && loose > 2.0 * even && tight > 2.0 * loose, "{even}, {loose}, {tight}");
    for world in ["area_fraction = 0.6", "area_fraction = 0.1, periodic = true"] {
        assert_apart(
            &from_toml(&format!("world = {{ {world} }}\nswarm = [{{ count = 500, clumps = 2, radius = [1, 3] }}]")),
            world,
        );
    }
    for (keys, cause) in [
        ("clumps = 0", "from 1 to"),
        ("clump_density = 0.2", "needs `clumps`"),
        ("clumps = 1, clump_density = 0.9", "at most 0.5"),
        ("speed = 1, deviation = 1", "either `speed` or `deviation`"),
    ] {
        let error = crate::refusal(&format!("world = {{ area_fraction = 0.1 }}\nswarm = [{{ count = 9, {keys} }}]"));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn along_a_periodic_axis_a_swarm_has_the_mean_velocity_that_was_asked_for() {
    let asked = Vec2::new(3.0, -2.0);
    for (keys, speed) in
        [("", None), ("radius = [1, 4], equal_energy = true", None), ("speed = 7, radius = [1, 2]", Some(7.0))]
    {
        let swarms = |periodic: &str| {
            let swarm = format!("{{ count = 500, velocity = [3, -2], {keys} }}");
            from_toml(&format!("world = {{ area_fraction = 0.3, periodic = {periodic} }}\nswarm = [{swarm}, {swarm}]"))
        };
        for (periodic, is_exact) in
            [("true", [true, true]), ("[false, true]", [false, true]), ("false", [false, false])]
        {
            for swarm in swarms(periodic).balls().chunks(500) {
                let mass: f64 = swarm.iter().map(|ball| ball.mass).sum();
                let drift =
                    swarm.iter().fold(Vec2::ZERO, |sum, ball| sum + (ball.velocity - asked) * (ball.mass / mass));
                assert_eq!(
                    [drift.x, drift.y].map(|drift| drift.abs() < 1e-12),
                    is_exact,
                    "{keys}, {periodic}: {drift:?}"
                );
                let has_speed =
                    |speed: f64| swarm.iter().all(|ball| ((ball.velocity - asked).length() - speed).abs() < 1e-9);
                assert!(speed.is_none_or(has_speed), "{periodic}");
            }
        }
    }
}

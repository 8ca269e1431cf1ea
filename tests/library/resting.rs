//! Balls at rest under gravity keep the clock running, and balls that are truly stuck stop it cleanly.

use std::fmt::Write;

use carom::{CollisionCounts, State, Vec2};

use crate::{both_engines, from_toml, world};

/// Give shrinks a radius by this share.
const GIVE: f64 = 0.0005 + 1e-9;

/// Runs a scene under gravity at each restitution, and hands each end state to `check`.
fn run_at_each_restitution(size: (u32, u32), contents: &str, steps: u64, check: impl Fn(&State, CollisionCounts)) {
    for restitution in [0.0, 0.5, 1.0] {
        let (width, height) = size;
        let header =
            format!("[world]\nwidth = {width}\nheight = {height}\ngravity = [0, 10]\nrestitution = {restitution}\n");
        let mut world = world(&from_toml(&(header + contents)));
        let mut counts = CollisionCounts::default();
        for _ in 0..steps / 10 {
            counts += world.advance(10).unwrap_or_else(|wedge| panic!("restitution {restitution}: {wedge}"));
            let audit = world.state().audit();
            assert!(audit.max_overlap <= GIVE && audit.escaped == 0, "restitution {restitution}: {audit:?}");
        }
        check(&world.state(), counts);
    }
}

fn ball(x: f64, y: f64, mass: f64) -> String {
    format!("[[ball]]\nx = {x}\ny = {y}\nradius = 0.5\nmass = {mass}\n")
}

#[test]
fn a_pile_falls_into_a_box_a_whole_number_of_diameters_wide() {
    run_at_each_restitution((8, 30), "[[swarm]]\ncount = 80\nradius = 0.5\ndeviation = 1\n", 900, |_, counts| {
        assert!(counts.ball > 1000);
    });
}

#[test]
fn a_stacked_pile_that_fits_its_box_exactly_gives_instead_of_jamming() {
    let mut stack = String::new();
    for row in 0..5 {
        for column in 0..6 - row % 2 {
            let (x, y) = (0.5 + f64::from(column) + 0.5 * f64::from(row % 2), 9.5 - 0.8661 * f64::from(row));
            write!(stack, "{}", ball(x, y, 1.0)).unwrap();
        }
    }
    run_at_each_restitution((6, 10), &stack, 600, |_, counts| assert!(counts.squeezed > 0));
}

#[test]
fn a_ball_rests_between_two_corners() {
    for half_gap in [0.3_f64, 0.49, 0.4999] {
        let ledge = |left: f64| format!("[[rect]]\nx = {left}\ny = 6\nwidth = 3\nheight = 1\n");
        let y = 6.0 - (0.25 - half_gap * half_gap).sqrt();
        let contents = ledge(2.0 - half_gap) + &ledge(5.0 + half_gap) + &ball(5.0, y, 1.0);
        run_at_each_restitution((10, 10), &contents, 600, |end, counts| {
            assert!(counts.rect > 0);
            // A gap within give of the diameter lets the ball through.
            assert!(half_gap > 0.499 || (end.balls()[0].position - Vec2::new(5.0, y)).length() < 0.05, "{end:?}");
        });
    }
}

#[test]
fn a_ball_rests_on_one_a_thousandth_of_its_mass() {
    run_at_each_restitution((10, 10), &(ball(5.0, 9.5, 0.001) + &ball(5.0, 8.5, 1.0)), 600, |end, _| {
        assert!((end.balls()[1].position.y - 8.5).abs() < 0.05, "{end:?}");
    });
}

#[test]
fn a_galton_board_fills_bins_two_diameters_wide() {
    let board = "
        [[swarm]]
        count = 120
        radius = 0.5
        deviation = 0.5
        region = { left = 4, right = 16, bottom = 16 }
        [[rect]]
        x = 2
        y = 18
        width = 0.2
        height = 0.2
        repeat = [6, 3]
        spacing = [3, 2.5]
        [[rect]]
        x = 2
        y = 26
        width = 0
        height = 14
        repeat = [9, 1]
        spacing = [2, 0]
    ";
    run_at_each_restitution((20, 40), board, 1200, |end, _| {
        let in_bins = end.balls().iter().filter(|ball| ball.position.y > 26.0).count();
        assert!(in_bins > 100 || end.settings().restitution == 1.0, "{in_bins}");
    });
}

#[test]
fn a_ball_slides_over_seams_and_through_a_corridor_that_fits_it_exactly() {
    // Each place rounds its decimals in another way, and far ones get the narrowest graze.
    for (far, hundredths) in [0.0, 1e3, 1e5, 1e6, 1e8].into_iter().flat_map(|far| (0..100).map(move |n| (far, n))) {
        let top = far + 3.0 + f64::from(hundredths) / 100.0;
        for (thickness, radius) in [(1.0, 0.5), (0.9, 0.35)] {
            let middle = top + thickness + radius;
            let tiles = |y: f64| {
                format!("[[rect]]\nx = 3\ny = {y:.2}\nwidth = 0.7\nheight = {thickness}\n")
                    + "repeat = [20, 1]\nspacing = [0.7, 0]\n"
            };
            let slider = format!("[[ball]]\nx = 1\ny = {middle:.2}\nradius = {radius}\nvx = 3");
            let header = format!("[world]\nwidth = 30\nheight = {}\n", far + 10.0);
            for mut world in both_engines(&from_toml(&(header + &tiles(top) + &tiles(middle + radius) + &slider))) {
                assert_eq!(world.advance(400).map(|counts| counts.total()), Ok(0), "radius {radius} at {middle}");
            }
        }
    }
}

#[test]
fn a_shallow_cut_far_from_the_origin_is_still_a_collision() {
    // The path cuts 5e-7 deep, where coordinates round to 1.5e-8.
    let (x, y) = (1e8, 1e8 + 1.0 - 5e-7);
    let corner = "[[rect]]\nx = 1e8\ny = 1e8\nwidth = 0.5\nheight = 0.5\n".to_owned();
    for target in [ball(1e8, 1e8, 1.0), corner] {
        let start = from_toml(&format!("[world]\nwidth = 2e8\nheight = 2e8\n{target}{}vx = 3", ball(x - 2.0, y, 1.0)));
        for mut world in both_engines(&start) {
            assert_eq!(world.advance(100).unwrap().total(), 1, "{target}");
        }
    }
}

#[test]
fn a_wedged_ball_is_named_and_the_world_is_left_as_it_was() {
    // No room at all gains depth, and a hair of room gains only collisions.
    for width in [1.0, 1.000_000_000_001] {
        let balls = ball(0.5, 1.0, 1.0) + "vy = 1\n" + &ball(0.5, 5.0, 1.0) + "vx = 1";
        let start = from_toml(&format!("[world]\nwidth = {width}\nheight = 10\n{balls}"));
        for mut world in both_engines(&start) {
            let wedge = world.step().unwrap_err();
            assert!(wedge.to_string().starts_with("ball 1 is wedged"), "{wedge}");
            assert_eq!(world.state(), start);
        }
    }
}

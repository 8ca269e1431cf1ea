//! Segments and pegs: how balls bounce off them, and how scenes and edits give them.

use carom::{Ball, Circle, Engine, Party, Rect, Scene, Segment, Settings, State, StateError, Vec2};

use crate::{both_engines, from_toml, refusal, world, world_with};

fn point(x: f64, y: f64) -> Vec2 {
    Vec2::new(x, y)
}

#[test]
fn a_ball_leaves_along_the_line_from_the_nearest_point_of_the_axis() {
    let slope = Segment::new(point(10.0, 10.0), point(18.0, 16.0), 0.5);
    // Each ball falls straight down, and touches where the normal is 0.6 to the side.
    for (segment, x, side) in
        [(slope, 14.0, 1.0), (slope, 9.1, -1.0), (Segment::peg(point(20.0, 10.0), 0.5), 20.9, 1.0)]
    {
        let ball = Ball::new(point(x, 2.0), 1.0).with_velocity(point(0.0, 25.0));
        let mut settings = Settings::new(40.0, 40.0);
        settings.dt = 0.45;
        let start = State::new(settings, vec![], vec![ball]);
        for mut world in both_engines(&start.unwrap().with_segments([segment]).unwrap()) {
            world.record_collisions(true);
            let (counts, collision) = (world.step().unwrap(), world.collisions()[0]);
            assert_eq!((counts.segment, counts.total(), collision.other), (1, 1, Party::Segment(0)));
            assert!((collision.normal - point(0.6 * side, -0.8)).length() < 1e-12, "{collision:?}");
            assert!((world.ball(0).unwrap().velocity - point(24.0 * side, -7.0)).length() < 1e-12);
        }
    }
}

#[test]
fn at_one_instant_rects_come_first_then_segments_and_then_pegs() {
    let start = from_toml(
        "world = { width = 20, height = 20, dt = 1 }
        ball = [{ x = 10, y = 5, vy = 6, radius = 1 }]
        peg = [{ x = 10, y = 11, radius = 1 }]
        segment = [{ from = [0, 10], to = [20, 10] }]
        rect = [{ x = 0, y = 10, width = 20, height = 0 }]",
    );
    let mut world = world(&start);
    world.record_collisions(true);
    for first in [Party::Rect(0), Party::Segment(0)] {
        world.step().unwrap();
        assert_eq!(world.collisions().iter().map(|collision| collision.other).collect::<Vec<_>>(), [first]);
        world.set_position(0, point(10.0, 5.0)).and(world.set_velocity(0, point(0.0, 6.0))).unwrap();
        let _ = world.remove_rect(0);
    }
    assert_eq!(world.segments()[1], Segment::peg(point(10.0, 11.0), 1.0));
}

#[test]
fn a_ball_slides_over_joints_in_line_as_it_does_down_one_segment() {
    for tenths in 1..30 {
        let along = point(1.0, f64::from(tenths) / 10.0) * (1.0 / point(1.0, f64::from(tenths) / 10.0).length());
        let at = |distance: f64| point(5.0, 5.0) + along * distance;
        let ball = Ball::new(at(1.0) + point(along.y, -along.x) * 1.25, 1.0).with_velocity(along * 3.0);
        for gravity in [0.0, 10.0] {
            let [whole, chain] = [1, 37].map(|links| {
                let mut settings = Settings::new(200.0, 200.0);
                (settings.gravity, settings.restitution) = (point(0.0, gravity), 0.5);
                let length = 150.0 / f64::from(links);
                let link = |index| Segment::new(at(f64::from(index) * length), at(f64::from(index + 1) * length), 0.25);
                let mut world = world(
                    &State::new(settings, vec![], vec![ball]).unwrap().with_segments((0..links).map(link)).unwrap(),
                );
                world.advance(280).unwrap();
                *world.ball(0).unwrap()
            });
            assert!((whole.position - ball.position).length() > 13.0);
            assert!((whole.position - chain.position).length() < 1e-9, "{whole:?} and {chain:?}");
        }
    }
}

/// A star of thin segments with sharp points, and a gas on each side of it.
fn star(deviation: f64) -> State {
    let corner = |index: u32| {
        let (angle, reach) = (f64::from(index % 14) * std::f64::consts::PI / 7.0, [45.0, 20.0][index as usize % 2]);
        format!("[{}, {}]", 50.0 + reach * angle.cos(), 50.0 + reach * angle.sin())
    };
    from_toml(&format!(
        "world = {{ width = 100, height = 100 }}
        segment = [{{ points = [{}] }}]
        peg = [{{ x = 44, y = 44, radius = 1.5, repeat = [2, 2], spacing = [12, 12] }}]
        swarm = [{{ count = 200, radius = [0.3, 1], deviation = {deviation} }}]",
        (0..=14).map(corner).collect::<Vec<_>>().join(", ")
    ))
}

fn are_inside_the_star(state: &State) -> Vec<bool> {
    let is_left_of = |ball: &Ball, Segment { from, to, .. }: &Segment| {
        let share = (ball.position.y - from.y) / (to.y - from.y);
        (from.y > ball.position.y) != (to.y > ball.position.y) && ball.position.x < from.x + share * (to.x - from.x)
    };
    let is_inside = |ball| state.segments().iter().filter(|segment| is_left_of(ball, segment)).count() % 2 == 1;
    state.balls().iter().map(is_inside).collect()
}

#[test]
fn nothing_crosses_a_segment_at_any_speed_and_the_energy_is_kept() {
    for (deviation, steps) in [(15.0, 9000), (3e3, 100), (1e6, 1)] {
        let start = star(deviation);
        let mut world = world(&start);
        assert!(world.advance(steps).unwrap().segment > 10_000);
        let end = world.state();
        assert_eq!(are_inside_the_star(&end), are_inside_the_star(&start), "at {deviation}");
        assert!((end.energy() / start.energy() - 1.0).abs() < 1e-10 && end.audit().max_overlap < 1e-9);
    }
}

#[test]
fn the_naive_engine_bounces_slow_balls_off_segments_and_lets_fast_ones_through() {
    for (deviation, is_kept) in [(2.0, true), (300.0, false)] {
        let start = star(deviation);
        let mut world = world_with(&start, |options| options.engine = Engine::Naive);
        assert!(world.advance(600).unwrap().segment > 50);
        assert_eq!(are_inside_the_star(&world.state()) == are_inside_the_star(&start), is_kept);
    }
}

#[test]
fn segments_are_added_found_cast_against_and_removed() {
    let mut world = world(&from_toml("world = { width = 20, height = 20 }\nball = [{ x = 15, y = 5, radius = 1 }]"));
    let slope = Segment::new(point(0.0, 0.0), point(20.0, 20.0), 0.0);
    assert_eq!((world.add_segment(slope), world.add_segment(Segment::peg(point(4.0, 16.0), 1.0))), (Ok(0), Ok(1)));
    let refused = world.add_segment(Segment::peg(point(15.0, 6.0), 0.5));
    assert!(matches!(refused, Err(StateError::Overlap { ball: 0, other: Party::Segment(2), .. })));
    assert!(world.add_segment(Segment::peg(point(f64::NAN, 6.0), 0.5)).is_err());
    assert!(world.add_ball(Ball::new(point(10.0, 11.0), 1.0)).is_err());

    assert_eq!(world.segments_overlapping(Rect::new(0.0, 12.0, 8.0, 20.0)), [1]);
    assert_eq!(world.segments_overlapping(Circle::new(point(10.0, 11.0), 1.0)), [0]);
    assert_eq!(world.balls_overlapping(Segment::new(point(10.0, 0.0), point(20.0, 9.0), 0.0)).len(), 1);
    let (party, hit) = world.cast_ray(point(2.0, 10.0), point(16.0, 0.0)).unwrap();
    assert!(party == Party::Segment(0) && (hit.position - point(10.0, 10.0)).length() < 1e-12);

    assert_eq!((world.remove_segment(0), world.segments().len()), (Ok(slope), 1));
    assert_eq!(world.remove_segment(1), Err(StateError::Missing(Party::Segment(1))));
}

#[test]
fn balls_in_pegs_and_on_slopes_are_separated() {
    let text = "world = { width = 30, height = 30 }
        segment = [{ from = [0, 0], to = [30, 30], radius = 1 }]
        peg = [{ x = 8, y = 22, radius = 4 }, { x = 30, y = 10, radius = 5 }]
        ball = [{ x = 15, y = 15, radius = 1 }, { x = 8, y = 22, radius = 1 }, { x = 30, y = 10, radius = 1 }]";
    let (state, report) = Scene::from_toml(text).unwrap().with_separation().build_with_report().unwrap();
    assert!(state.audit().max_overlap <= 0.0 && report.moved == 3 && report.furthest < 7.0, "{report}");
}

#[test]
fn bad_segments_are_refused_with_their_line_and_cause() {
    for (table, cause) in [
        (
            "peg = [{ x = 5, y = 5, radius = 2 }]\nball = [{ x = 5, y = 5, radius = 1 }]",
            "ball 0 overlaps peg 0 (line 2)",
        ),
        ("segment = [{ points = [[1, 1]] }]", "line 2: a chain of `points` needs at least two"),
        ("segment = [{ from = [1, 1] }]", "needs both `from` and `to`"),
        ("segment = [{ from = [1, 1], to = [2, 2], points = [[1, 1], [2, 2]] }]", "needs both `from` and `to`; or"),
        ("segment = [{ from = [1, 1], to = [2, 2], radius = -1 }]", "`radius` must be finite and not negative"),
        ("segment = [{ from = [1, 1], to = [2, 1e9] }]", "line 2: segment 0: its end (2.0, 1000000000.0)"),
        ("peg = [{ x = 1, y = 1, radius = 1, repeat = [2, 2] }]", "`repeat` and `spacing` go together"),
        ("peg = [{ x = 1, y = 1, radius = 1, repeat = [9000, 9000], spacing = [0, 0] }]", "segments are too many"),
    ] {
        let error = refusal(&format!("world = {{ width = 10, height = 10 }}\n{table}"));
        assert!(error.contains(cause), "{error}");
    }
}

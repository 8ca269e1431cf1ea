//! The worker, given requests as the window gives them.

use std::time::Duration;

use super::Fixture;
use super::runner::Simulation;
use super::*;
use crate::engine::{Engine, Options, World};
use crate::geometry::{Circle, Obstacle, Rect, Segment, Vec2};
use crate::model::{Ball, Settings, State};
use crate::scene::Scene;
use crate::viewer::tests::harness::worker_of;
use crate::viewer::user_file::UserFile;
use crate::{Emitter, Party};

fn worker(name: &str) -> Worker {
    worker_of(Scene::built_in(name).unwrap())
}

impl Worker {
    fn request(&mut self, request: Request) -> Option<Reply> {
        self.handle(request, Duration::from_secs(1000), &|| false).pop()
    }

    /// Returns what the user is told, if anything.
    fn answer(&mut self, request: Request) -> String {
        match self.request(request) {
            Some(Reply::Refused(text)) => format!("refused: {text}"),
            Some(Reply::Jumped(Some(text)) | Reply::Noted(text)) => text,
            _ => String::new(),
        }
    }

    fn take_steps(&mut self, steps: u64, recording: PathRecording) -> WorldFrame {
        assert!(self.request(Request::Advance { steps, recording }).is_none());
        self.frame()
    }

    fn change_physics(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut physics = *self.live.world.settings();
        change(&mut physics);
        assert_eq!(self.answer(Request::Edit(Edit::SetPhysics(physics), Gesture(self.requests_done))), "");
    }

    fn state(&self) -> State {
        self.live.world.state()
    }
}

#[test]
fn a_dropped_file_opens_and_a_bad_one_keeps_the_scene() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut worker) = (folder.path().join("dropped.toml"), worker("cradle"));
    let open = || Request::Open { file: UserFile::at(&path), separate: false };
    std::fs::write(&path, "[world]\nwidht = 9").unwrap();
    assert!(worker.answer(open()).contains("dropped.toml, line 2"));
    assert_eq!(worker.state().balls().len(), 7);

    std::fs::write(&path, "world = { width = 9, height = 9 }\nswarm = [{ count = 3 }]").unwrap();
    assert_eq!(worker.answer(open()), "");
    assert_eq!(worker.state().balls().len(), 3);
}

#[test]
fn a_restart_reads_the_file_again_and_keeps_only_the_physics_that_the_user_set() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    let write = |gravity, count| {
        let text =
            format!("world = {{ width = 20, height = 20, gravity = [0, {gravity}] }}\nswarm = [{{ count = {count} }}]");
        std::fs::write(&path, text).unwrap();
    };
    write("1", 3);
    let mut worker = worker_of(Scene::open(&path).unwrap());
    worker.change_physics(|physics| physics.restitution = 0.25);
    write("7", 5);
    worker.request(Request::RESTART);
    let restarted = worker.state();
    let settings = restarted.settings();
    assert_eq!((restarted.balls().len(), settings.gravity.y, settings.restitution), (5, 7.0, 0.25));
    write("oops", 5);
    assert!(worker.answer(Request::RESTART).starts_with("refused: "));
    assert_eq!(worker.state(), restarted);
}

#[test]
fn the_settings_of_a_file_are_unsaved_for_as_long_as_they_differ_from_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    std::fs::write(&path, "world = { width = 20, height = 20 }\nswarm = [{ count = 3 }]").unwrap();
    let (mut file, mut built_in) = (worker_of(Scene::open(&path).unwrap()), worker("cradle"));
    for (gravity, is_unsaved) in [(5.0, true), (0.0, false)] {
        file.change_physics(|physics| physics.gravity.y = gravity);
        built_in.change_physics(|physics| physics.gravity.y = gravity);
        assert!(!file.answer(Request::RESTART).contains("gone"));
        assert_eq!((file.frame().unsaved.is_some(), built_in.frame().unsaved.is_some()), (is_unsaved, false));
    }
    file.request(Request::Restart { balls: Some(5), seed: None });
    file.request(Request::RESTART);
    assert!(file.frame().unsaved.is_some());
    assert!(file.answer(Request::Load(Scene::built_in("cradle").unwrap().into())).contains("Your edits are gone"));
}

#[test]
fn every_kind_of_edit_is_undone_and_redone_bit_for_bit() {
    let mut worker = worker("empty");
    let (wall, ball) = (Obstacle::Rect(Rect::new(10.0, 60.0, 40.0, 62.0)), |x| Ball::new(Vec2::new(x, 20.0), 1.0));
    let pull = Pull { reach: Circle::new(Vec2::new(90.0, 20.0), 50.0), top_speed: 10.0, is_inward: true };
    let edit = |edit, gesture| Request::Edit(edit, Gesture(gesture));
    // Handles hold across an undo, so a clone can say in advance what they will be.
    let mut ahead = worker.live.world.clone();
    let [drawn, moved] = [0, 1].map(|_| {
        let party = ahead.add_obstacle(wall).map(Party::Rect).unwrap();
        ahead.obstacle_handle(party).unwrap()
    });
    let emitter = Emitter::new(Vec2::new(100.0, 10.0), Vec2::new(110.0, 10.0), 100.0);
    let (stream, shifted) = (emitter.reach(), emitter.reach().moved(Vec2::new(0.0, 3.0)));
    let gestures = [
        vec![edit(Edit::Add(wall), 1)],
        vec![edit(Edit::Add(Obstacle::Segment(Segment::peg(Vec2::new(80.0, 70.0), 3.0))), 2)],
        vec![edit(Edit::Pour(vec![ball(20.0), ball(20.5)]), 3), edit(Edit::Pour(vec![ball(30.0), ball(80.0)]), 3)],
        vec![edit(Edit::Launch(ball(120.0)), 4)],
        vec![edit(Edit::Move(Fixture::Obstacle(drawn), Vec2::new(5.0, 5.0)), 5)],
        vec![edit(Edit::Erase(Circle::new(Vec2::new(20.0, 22.0), 5.0)), 6)],
        vec![
            edit(Edit::Pull(Some(pull)), 7),
            Request::Advance { steps: 3, recording: PathRecording::None },
            edit(Edit::Pull(None), 7),
        ],
        vec![edit(Edit::SetPhysics(Settings { restitution: 0.9, ..*worker.state().settings() }), 8)],
        vec![
            edit(Edit::Drag(Some((moved, Vec2::new(31.0, 66.0)))), 11),
            edit(Edit::Drag(None), 11),
            Request::Advance { steps: 30, recording: PathRecording::None },
        ],
        vec![edit(Edit::Delete(Fixture::Obstacle(moved)), 9)],
        vec![edit(Edit::AddDrain(wall.moved(Vec2::new(100.0, 0.0))), 12)],
        vec![edit(Edit::AddEmitter(emitter), 13)],
        vec![edit(Edit::Move(Fixture::Emitter(stream), Vec2::new(0.0, 3.0)), 14)],
        vec![edit(Edit::Delete(Fixture::Emitter(shifted)), 15)],
        vec![Request::RESTART],
        vec![Request::Load(Scene::built_in("cradle").unwrap().into())],
    ];
    let mut states = Vec::new();
    for requests in gestures {
        worker.take_steps(2, PathRecording::None);
        states.push(worker.state());
        requests.into_iter().for_each(|request| assert!(!worker.answer(request).starts_with("refused")));
        assert_ne!(states.last(), Some(&worker.state()));
    }
    let last = worker.state();
    for state in states.iter().rev() {
        assert!(worker.answer(Request::Undo).starts_with("Undid "));
        assert_eq!(&worker.state(), state);
    }
    assert_eq!(worker.answer(Request::Undo), "refused: There is nothing to undo");
    assert_eq!(worker.frame().scene.name(), "empty");
    for state in states[1..].iter().chain([&last]) {
        worker.request(Request::Redo);
        assert_eq!(&worker.state(), state);
    }
    worker.request(Request::Undo);
    worker.request(edit(Edit::Add(wall), 10));
    assert_eq!(worker.frame().history, [Some("the drawing"), None]);
    assert!(worker.answer(Request::RESTART).contains("Undo (Ctrl+Z) brings them back"));
}

#[test]
fn a_dragged_obstacle_pushes_stalls_at_a_crush_and_is_saved_without_the_drag() {
    let text = "world = { width = 60, height = 10, restitution = 0 }
        ball = [{ x = 20, y = 5, radius = 1 }]
        rect = [{ x = 10, y = 0, width = 2, height = 10, name = 'paddle' }]";
    let mut worker = worker_of(Scene::from_toml(text).unwrap());
    let (before, paddle) = (worker.state(), worker.frame().world_view.obstacle_handle(0));
    let behavior = worker.live.world.behavior(paddle).unwrap();
    worker.request(Request::Edit(Edit::Drag(Some((paddle, Vec2::new(70.0, 5.0)))), Gesture(1)));
    let has_stalled = (0..60).any(|_| worker.take_steps(1, PathRecording::None).has_stall);
    let held = worker.live.state();
    assert!(has_stalled && held.balls()[0].position.x > held.rects()[0].right && held.rects()[0].right > 50.0);
    assert_eq!(held.obstacles.groups[0].behavior, behavior);

    worker.request(Request::Edit(Edit::Drag(None), Gesture(1)));
    (0..3).for_each(|_| drop(worker.take_steps(1, PathRecording::None)));
    assert_eq!(worker.live.world.behavior(paddle).unwrap(), behavior);
    worker.request(Request::Undo);
    assert_eq!(worker.state(), before);
}

#[test]
fn only_the_latest_gesture_is_cancelled_and_what_could_be_redone_still_can() {
    let mut worker = worker("empty");
    let launch = |x, gesture| Request::Edit(Edit::Launch(Ball::new(Vec2::new(x, 20.0), 1.0)), Gesture(gesture));
    let mut balls_after = |request| (worker.request(request), worker.state().balls().len()).1;
    assert_eq!([launch(10.0, 1), Request::Undo, launch(20.0, 2), launch(30.0, 2)].map(&mut balls_after), [1, 0, 1, 2]);
    assert_eq!([Request::Cancel(Gesture(1)), Request::Cancel(Gesture(2)), Request::Redo].map(balls_after), [2, 0, 1]);
}

#[test]
fn undoing_a_restart_names_what_caused_it() {
    let mut worker = worker("gas");
    for (balls, seed, name) in
        [(Some(9), None, "the new number of balls"), (None, Some(2), "the new seed"), (None, None, "the restart")]
    {
        worker.request(Request::Restart { balls, seed });
        assert_eq!(worker.answer(Request::Undo), format!("Undid {name}"));
    }
}

#[test]
fn a_refused_edit_says_why_and_leaves_nothing_to_undo() {
    let text = "world = { width = 20, height = 20, periodic = true }
        ball = [{ x = 5, y = 5, radius = 1 }]
        rect = [{ x = 10, y = 4, width = 2, height = 2 }]";
    let mut worker = worker_of(Scene::from_toml(text).unwrap());
    let (before, rect) = (worker.state(), Fixture::Obstacle(worker.frame().world_view.obstacle_handle(0)));
    for (edit, cause) in [
        (Edit::Move(rect, Vec2::new(-6.0, 0.0)), "A ball is in the way"),
        (Edit::Add(Obstacle::Segment(Segment::peg(Vec2::new(0.0, 15.0), 16.0))), "may cross the seams only"),
        (Edit::AddEmitter(Emitter::new(Vec2::new(25.0, 5.0), Vec2::new(29.0, 5.0), 1.0)), "outside the walls"),
        (Edit::Launch(Ball::new(Vec2::new(5.5, 5.0), 1.0)), "no room"),
        (Edit::Pour(vec![Ball::new(Vec2::new(15.0, 15.0), 4.0)]), "too short for its diameter"),
    ] {
        let answer = worker.answer(Request::Edit(edit, Gesture(1)));
        assert!(answer.contains(cause), "{answer}");
    }
    assert_eq!((worker.state(), worker.frame().history), (before, [None; 2]));
}

#[test]
fn attract_gathers_a_gas_and_repel_clears_it() {
    for (is_inward, expected) in [(true, 1.8..3.1), (false, 0.0..0.25)] {
        let mut worker = worker_of(Scene::built_in("gas").unwrap().with_balls(2000));
        let reach = Circle::new(worker.state().settings().bounds().center(), 25.0);
        let count =
            |worker: &Worker| worker.live.world.balls_overlapping(Circle { radius: 12.5, ..reach }).len() as f64;
        let before = count(&worker);
        worker.request(Request::Edit(Edit::Pull(Some(Pull { reach, top_speed: 45.0, is_inward })), Gesture(1)));
        worker.take_steps(60, PathRecording::None);
        assert!(expected.contains(&(count(&worker) / before)), "from {before} to {}", count(&worker));
    }
}

#[test]
fn tunnelled_balls_stay_marked_on_the_exact_engine_and_when_others_are_erased() {
    let mut worker = worker("bullets");
    let with_engine = |engine| Request::Configure(Options { engine, ..Options::default() });
    worker.request(with_engine(Engine::Naive));
    let tunnelled = worker.take_steps(2, PathRecording::None).tunnelled.unwrap();
    worker.request(with_engine(Engine::Exact));
    assert!(!tunnelled.is_empty() && worker.frame().tunnelled.unwrap() == tunnelled);

    let brush = Circle::new(Vec2::new(60.0, 60.0), 50.0);
    let places = |worker: &mut Worker| -> Vec<Ball> {
        let view = worker.frame().world_view;
        worker.frame().tunnelled.unwrap().iter().filter_map(|&serial| Some(view.find(serial)?.ball)).collect()
    };
    let mut survivors = places(&mut worker);
    survivors.retain(|ball| (ball.position - brush.center).length() > brush.radius + ball.radius);
    worker.request(Request::Edit(Edit::Erase(brush), Gesture(1)));
    assert_eq!(places(&mut worker), survivors);
    worker.request(Request::RESTART);
    assert_eq!(worker.frame().tunnelled, Some(Vec::new()));
}

#[test]
fn the_coming_step_is_the_one_that_is_then_taken() {
    let mut worker = worker("bullets");
    worker.request(Request::PreviewStep);
    let frame = worker.frame();
    let coming = frame.preview.flatten().unwrap();
    assert!(frame.world_view.steps == 0 && frame.world_view.cell_size.is_some() && !frame.world_view.tiles.is_empty());
    let taken = worker.take_steps(1, PathRecording::Last);
    assert_eq!((coming.world_view.checksum(), &coming.collisions), (taken.checksum(), &taken.collisions));
    assert!(taken.preview.is_none());
}

#[test]
fn a_study_of_cell_sizes_spans_the_automatic_one_and_leaves_the_world_alone() {
    let mut gas = worker_of(Scene::built_in("gas").unwrap().with_balls(500));
    let before = gas.state();
    gas.request(Request::Benchmark(Some(BenchmarkKind::CellSizes)));
    while gas.frame().benchmark.is_some() {
        assert_eq!(gas.answer(Request::ContinueBenchmark), "");
    }
    let CellCurve { points, automatic } = gas.frame().cell_curve.unwrap();
    assert!(points.len() == 12 && points.is_sorted_by_key(|point| point.size));
    assert!(points[0].size < automatic.size / 5.0 && points[11].size > 7.0 * automatic.size);
    assert!(points.iter().all(|point| point.grid_ms > 0.0 && point.grid_ms + point.scan_ms <= point.step_ms));
    assert_eq!(gas.state(), before);
    gas.request(Request::RESTART);
    assert!(gas.frame().cell_curve.is_none());

    let mut empty = worker("empty");
    empty.request(Request::Benchmark(Some(BenchmarkKind::CellSizes)));
    assert!(empty.answer(Request::ContinueBenchmark).contains("No ball is moving"));
    assert!(empty.frame().benchmark.is_none());
}

#[test]
fn a_curve_of_cell_sizes_goes_when_it_is_stopped_or_its_world_changes() {
    let mut gas = worker_of(Scene::built_in("gas").unwrap().with_balls(100));
    let stop: fn(&mut Worker) = |gas| drop(gas.request(Request::Benchmark(None)));
    let change_dt: fn(&mut Worker) = |gas| gas.change_physics(|physics| physics.dt *= 2.0);
    let undo: fn(&mut Worker) = |gas| drop(gas.request(Request::Undo));
    for (trials, change, is_kept) in [(6, stop, false), (99, stop, true), (99, change_dt, false), (99, undo, false)] {
        gas.request(Request::Benchmark(Some(BenchmarkKind::CellSizes)));
        (0..trials).for_each(|_| assert_eq!(gas.answer(Request::ContinueBenchmark), ""));
        assert!(gas.frame().cell_curve.is_some());
        change(&mut gas);
        assert_eq!((gas.frame().cell_curve.is_some(), gas.frame().benchmark), (is_kept, None));
    }
}

#[test]
fn the_reference_engine_never_gets_more_balls_than_its_limit() {
    let gas = |balls| Scene::built_in("gas").unwrap().with_balls(balls);
    let reference = || Request::Configure(Options { engine: Engine::Reference, ..Options::default() });
    let (full, too_many) = (MOST_REFERENCE_BALLS, MOST_REFERENCE_BALLS + 1);
    let mut worker = worker_of(gas(full));
    let specks = (1..50).map(|place| Ball::new(Vec2::new(place.into(), 9.0), 0.01)).collect();
    for (request, then) in [
        (Request::Load(gas(too_many).into()), Request::Undo),
        (Request::Redo, Request::Undo),
        (Request::Restart { balls: Some(too_many), seed: None }, Request::Undo),
        (Request::Edit(Edit::Pour(specks), Gesture(1)), Request::Interrupt),
        (reference(), Request::Interrupt),
    ] {
        worker.request(reference());
        assert_eq!(worker.frame().options.engine == Engine::Reference, worker.state().balls().len() == full);
        assert!(worker.answer(request).starts_with("The exact engine takes over"));
        assert_eq!(worker.frame().options.engine, Engine::Exact);
        worker.request(then);
    }
}

#[test]
fn an_order_ends_a_step_that_would_take_minutes() {
    let worker = worker("gas");
    let (before, physics) = (worker.state().checksum(), *worker.state().settings());
    let mut simulation = Simulation::start(worker, || ()).unwrap();
    simulation.send(Request::Edit(Edit::SetPhysics(Settings { gravity: Vec2::new(0.0, 1e9), ..physics }), Gesture(1)));
    simulation.send(Request::Advance { steps: 1, recording: PathRecording::Last });
    simulation.send(Request::Edit(Edit::SetPhysics(physics), Gesture(2)));
    let frame = std::iter::from_fn(|| simulation.receive(Duration::from_secs(1000))).find_map(|reply| match reply {
        Reply::Frame(frame) => Some(frame).filter(|frame| frame.requests_done == 3),
        _ => panic!("the step must be abandoned before it wedges"),
    });
    let world_view = frame.unwrap().world_view;
    assert_eq!((world_view.steps, world_view.checksum(), world_view.settings), (0, before, physics));
}

#[test]
fn a_simulation_that_dies_says_so_and_wakes_the_window() {
    let mut worker = worker("bounce");
    // Counting the next request overflows, which panics in a test's build.
    worker.requests_done = u64::MAX;
    let (waker, woken) = std::sync::mpsc::channel();
    let mut simulation = Simulation::start(worker, move || waker.send(()).unwrap()).unwrap();
    simulation.send(Request::Interrupt);
    woken.recv().unwrap();
    let reply = simulation.receive(Duration::ZERO);
    assert!(matches!(reply, Some(Reply::Aborted { cause, is_fatal: true }) if cause.contains("overflow")));
}

#[test]
fn steps_are_recorded_only_when_asked() {
    let mut worker = worker("gas");
    for recording in [PathRecording::None, PathRecording::Last, PathRecording::Every, PathRecording::None] {
        let (frame, is_recorded) = (worker.take_steps(2, recording), recording != PathRecording::None);
        assert_eq!((frame.paths.is_some(), !frame.collisions.is_empty()), (is_recorded, is_recorded));
        let StepBatch { turns, counts, .. } = frame.batch.unwrap();
        let turns_of_all = if recording == PathRecording::Every { counts.total() + counts.ball } else { 0 };
        assert_eq!(turns.len() as u64, turns_of_all);
    }
}

#[test]
fn a_path_jumps_at_a_seam_and_is_not_taken_for_tunnelling() {
    let text = "world = { width = 20, height = 10, dt = 1, periodic = true }
        ball = [{ x = 16, y = 5, vx = 8, radius = 1 }]
        segment = [{ from = [10, 0], to = [10, 10] }]";
    let frame = worker_of(Scene::from_toml(text).unwrap()).take_steps(1, PathRecording::Last);
    let x_at = |fraction| frame.paths.as_ref().unwrap().position_at(&frame.world_view.find(0).unwrap(), fraction).x;
    assert_eq!(([0.25, 0.75].map(x_at), &frame.tunnelled), ([18.0, 2.0], &Some(Vec::new())));
}

#[test]
fn a_ball_is_drawn_on_its_true_path_within_a_step() {
    let mut worker = worker("bullets");
    let mut short = World::new(&worker.state(), Options::default()).unwrap();
    short.set_settings(Settings { dt: 0.05, ..*short.settings() }).unwrap();
    assert!(short.step().unwrap().rect > 10);
    worker.change_physics(|physics| physics.dt = 0.2);
    let frame = worker.take_steps(1, PathRecording::Last);
    for stored in frame.world_view.balls.iter() {
        let drawn = frame.paths.as_ref().unwrap().position_at(&stored, 0.25);
        assert!((drawn - short.ball(stored.id as usize).unwrap().position).length() < 1e-9);
    }
}

#[test]
fn opening_with_separation_says_how_far_the_balls_moved() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut worker) = (folder.path().join("frame.csv"), worker("cradle"));
    std::fs::write(&path, "x,y,radius\n5,5,1\n6,5,1\n").unwrap();
    let open = |separate| Request::Open { file: UserFile::at(&path), separate };
    assert!(worker.answer(open(false)).contains("the box \"separate\""));
    assert!(worker.answer(open(true)).contains("Separating moved 2 balls"));
}

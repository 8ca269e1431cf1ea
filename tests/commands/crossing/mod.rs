//! Every command, on every kind and size of input, with every feature of a world. Each must agree with `run`.

mod cases;

use std::collections::HashSet;

use carom::{Scene, State};
use serde_json::Value;

use self::cases::{Case, Input, Kind};
use crate::{Desk, Launch, assert_has};

/// Every command takes this many steps.
const STEPS: u64 = 3;
const TIMED: &str = "--warmup 1 --steps 2 --repeats 1";

/// Gives `check` each case, its files, and the JSON of `run` for it.
fn for_each_case(check: impl Fn(&Case, &Input, &Value)) {
    for case in cases::all() {
        // A test that fails shows what it has printed.
        println!("{case:?}");
        let input = case.prepare();
        let run = input.desk.json(&format!("run {} --steps {STEPS}", input.words));
        let [balls, emitted, absorbed] = ["balls", "emitted", "absorbed"].map(|name| run[name].as_u64().unwrap());
        let start_balls = input.desk.json(&format!("run {} --steps 0", input.words))["balls"].clone();
        assert!(start_balls == balls + absorbed - emitted && run["escaped"] == 0, "{run}");
        assert!(start_balls == case.balls || (case.has("flow") && input.source.1 > 0), "{run}");
        check(&case, &input, &run);
    }
}

fn open(desk: &Desk, name: &str) -> State {
    Scene::open(desk.path(name)).unwrap().build().unwrap()
}

/// What any saved file keeps of its balls. A table's may have been moved to fit its world.
#[track_caller]
fn assert_same_balls(found: &State, expected: &State) {
    assert_eq!(found.balls().len(), expected.balls().len());
    let offset = found.balls()[0].position - expected.balls()[0].position;
    for (id, (ball, model)) in found.balls().iter().zip(expected.balls()).enumerate() {
        assert!((ball.position - model.position - offset).length() < 1e-9, "ball {id}");
        assert_eq!((ball.velocity, ball.radius, ball.mass), (model.velocity, model.radius, model.mass), "ball {id}");
        assert_eq!((found.color(id), found.group(id)), (expected.color(id), expected.group(id)), "ball {id}");
    }
}

#[test]
fn an_input_is_the_scene_that_it_was_saved_from() {
    for_each_case(|case, Input { desk, words, source: (source, steps) }, run| {
        if case.kind.holds_world() {
            let unbroken = desk.json(&format!("run {source} --steps {}", steps + STEPS));
            assert_eq!((&run["checksum"], &run["asleep"]), (&unbroken["checksum"], &unbroken["asleep"]));
        } else {
            desk.expect(0, &format!("run {source} --steps {steps} --save source.snap"));
            assert_same_balls(&open(desk, words), &open(desk, "source.snap"));
        }
    });
}

#[test]
fn what_is_saved_opens_again_with_nothing_lost() {
    for_each_case(|_, Input { desk, words, .. }, run| {
        let [snapshot, scene, table, xyz] = ["out.snap", "out.toml", "out.csv", "out.xyz"].map(|name| {
            desk.expect(0, &format!("run {words} --steps {STEPS} --save {name}"));
            open(desk, name)
        });
        for state in [&scene, &table, &xyz] {
            assert_same_balls(state, &snapshot);
        }
        assert!([&snapshot, &scene].iter().all(|state| state.checksum().to_string() == run["checksum"]));
        assert_eq!(
            (scene.settings(), scene.rects(), scene.segments()),
            (snapshot.settings(), snapshot.rects(), snapshot.segments())
        );
        assert_eq!(scene.emitters().len(), snapshot.emitters().len());
        let ids = desk
            .read("out.csv")
            .lines()
            .skip(1)
            .map(|row| row.split(',').next().unwrap().parse().unwrap())
            .collect::<Vec<u64>>();
        assert!(ids.into_iter().eq((0..snapshot.balls().len()).map(|id| snapshot.serial(id))));
        assert_eq!(
            (xyz.settings().bounds(), xyz.settings().periodic),
            (snapshot.settings().bounds(), snapshot.settings().periodic)
        );
        assert!((0..xyz.balls().len()).all(|id| xyz.image(id) == snapshot.image(id)));

        // The `[view]` shows only in the text of a scene file.
        desk.expect(0, "run out.snap --steps 0 --save again.toml");
        assert!(desk.read("again.toml") == desk.read("out.toml"));
    });
}

#[test]
fn the_commands_that_measure_do_the_work_of_run() {
    for_each_case(|case, Input { desk, words, .. }, run| {
        let agrees = |output: &Value| {
            let results = output["results"].as_array().unwrap();
            assert!(
                !results.is_empty() && results.iter().all(|result| result["checksum"] == run["checksum"]),
                "{output}"
            );
        };
        let bench = desk.json(&format!("bench {words} {TIMED} --report bench.html"));
        agrees(&bench);
        agrees(&desk.json(&format!("sweep {words} {TIMED} --cell-size 9,auto --threads 2")));
        assert_eq!(desk.json(&format!("verify {words} --steps {STEPS}"))["scenes"][0]["checksum"], run["checksum"]);

        let first_size = if case.kind == Kind::BuiltIn { String::new() } else { format!("--balls {}", case.balls) };
        let stress = format!("stress {words} {TIMED} {first_size} --max-balls {} --fps 1e-6", case.balls);
        match case.kind {
            Kind::BuiltIn | Kind::Scene => agrees(&desk.json(&stress)),
            _ => assert_has(&desk.expect(2, &stress).1, &["no generated swarm"]),
        }

        desk.write("bench.json", bench.to_string());
        desk.expect(0, "compare bench.json bench.json --fail-counts-above 0");
        desk.expect(0, "report bench.json -o report.html");
    });
}

#[test]
fn broadphase_finds_the_pairs_that_collide_in_run() {
    for_each_case(|case, Input { desk, words, source: (source, steps) }, _| {
        desk.expect(0, &format!("run {words} --steps 0 --save start.snap"));
        let start = open(desk, "start.snap");
        let movers = 2 * usize::from(case.has("movers") && case.kind.holds_world()) + usize::from(case.has("shaker"));
        let frame = format!("broadphase {words} --warmup 0 --frames 1");
        let race = desk.json(&format!("{frame} --method tuned,grid,sap --cell-size 20 --threads 2 --repeats 1"));
        assert!(
            race["boxes"] == start.balls().len() + movers && race["results"].as_array().unwrap().len() == 3,
            "{race}"
        );

        // `broadphase` names a table's balls by its column `id`, which has gaps after a flow. `run` counts them from 0.
        let table = (!case.kind.holds_world()).then(|| {
            desk.expect(0, &format!("run {source} --steps {steps} --save source.snap"));
            open(desk, "source.snap")
        });
        let in_race =
            |id: &str| table.as_ref().map_or(id.into(), |table| table.serial(id.parse().unwrap()).to_string());

        // Until its first collision, a ball stays in its box.
        desk.expect(0, &format!("run {words} --steps 1 --collisions hits.csv"));
        let (mut has_collided, mut pairs) = (HashSet::new(), String::from("a,b\n"));
        for row in desk.read("hits.csv").lines().skip(1) {
            let [_, _, ball, kind, other, ..] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
            let is_new = |id: &str| id.parse::<u64>().unwrap() >= start.serial(start.balls().len());
            let are_first =
                has_collided.insert(ball.to_owned()) & (kind == "ball" && has_collided.insert(other.to_owned()));
            if are_first && !is_new(other) {
                pairs += &format!("{},{}\n", in_race(ball), in_race(other));
            }
        }
        assert!(case.balls < 3000 || pairs.lines().count() > 5, "{pairs}");
        desk.write("pairs.csv", pairs);
        let check: Value =
            serde_json::from_slice(&desk.command(&format!("{frame} --check pairs.csv --json")).run().stdout).unwrap();
        assert!(check["extra"] == 0 && check["pairs"] == race["pairs"], "{check}");
    });
}

#[cfg(feature = "render")]
#[test]
#[ignore = "needs a graphics adapter: run tests/run.sh"]
fn render_draws_the_state_of_run_in_the_look_of_its_scene() {
    for_each_case(|case, Input { desk, words, source: (source, steps) }, run| {
        let render = |words: &str, steps: u64, zoom: f64| {
            let flags = format!("--steps {steps} --zoom {zoom} --color start --size 200x200 --plain");
            let summary = desk.json(&format!("render {words} -o a.png {flags}"));
            (summary["checksum"].clone(), crate::drawing::Image::open(&desk.path("a.png")).pixels)
        };
        let (checksum, pixels) = render(words, STEPS, 1.0);
        assert!(checksum == run["checksum"] && pixels.chunks(4).collect::<HashSet<_>>().len() > 10);
        if case.kind.holds_world() && words != source {
            // Balls that share a pixel are blended in the order of the store, which differs after a resume.
            let zoom = (case.balls as f64 / 20.0).sqrt();
            let [own, expected] =
                [(words, STEPS), (source, steps + STEPS)].map(|(words, steps)| render(words, steps, zoom).1);
            assert!(own.iter().zip(&expected).filter(|(a, b)| a != b).count() < own.len() / 500);
        }
    });
}

#[cfg(all(feature = "viewer", target_os = "linux"))]
#[test]
#[ignore = "needs Xvfb and an adapter: run tests/run.sh"]
fn view_reaches_the_state_of_run() {
    let display = crate::window::Display::start();
    for_each_case(|_, Input { desk, words, .. }, run| {
        let mut view = display.carom(&format!("view {words} --steps {STEPS} --size 320x240 --json"));
        let ending: Value =
            serde_json::from_str(&crate::expect_exit(0, view.current_dir(desk.path("")).run()).0).unwrap();
        assert_eq!(ending["checksum"], run["checksum"]);
    });
}

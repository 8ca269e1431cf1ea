//! `run`, `verify` and `scenes`.

use crate::{Desk, Launch, WEDGED_SCENE, assert_has, expect_exit, number};

#[test]
fn run_reports_the_contracts_fields_and_saves_a_table_that_goes_on_alike() {
    let desk = Desk::new();
    desk.write("a.toml", "world = { width = 60, height = 60 }\nswarm = [{ count = 300 }]");
    let first = desk.json("run a.toml --steps 30 --save half.csv");
    assert_eq!(
        (number(&first["balls"]), number(&first["steps"]), number(&first["escaped"]), number(&first["squeezed"])),
        (300.0, 30.0, 0.0, 0.0)
    );
    assert!(["ball", "wall"].iter().all(|kind| number(&first["collisions"][kind]) > 0.0));
    assert!(["rect", "guarded"].iter().all(|kind| first["collisions"][kind] == 0));
    assert!(
        (number(&first["energy_end"]) / number(&first["energy_start"]) - 1.0).abs() < 1e-13
            && number(&first["max_overlap"]) < 1e-9
    );
    assert!(desk.read("half.csv").starts_with("id,x,y,vx,vy,radius,mass\n0,"));

    desk.write("b.toml", "world = { width = 60, height = 60 }\nswarm = [{ file = 'half.csv' }]");
    assert_eq!(desk.json("run b.toml --steps 0")["checksum"], first["checksum"]);
    assert_eq!(
        desk.json("run b.toml --steps 30 --engine reference")["checksum"],
        desk.json("run a.toml --steps 60")["checksum"]
    );
}

#[test]
fn potential_energy_is_zero_at_the_lowest_corner() {
    let desk = Desk::new();
    desk.write("a.toml", "world = { width = 10, height = 10, gravity = [-2, 3] }\nball = [{ x = 4, y = 5, vx = 1, radius = 1, mass = 2 }]");
    assert_eq!(desk.json("run a.toml --steps 0")["energy_start"], 2.0 * (0.5 + 2.0 * 4.0 + 3.0 * 5.0));
}

#[test]
fn run_streams_a_trace_a_collision_log_and_a_series() {
    let desk = Desk::new();
    let summary =
        desk.json("run maze --balls 200 --steps 25 --trace t.xyz --every 10 --collisions c.csv --series s.csv");
    let steps: Vec<_> =
        desk.read("t.xyz").split_whitespace().filter(|word| word.starts_with("Step=")).map(String::from).collect();
    assert_eq!(steps, ["Step=0", "Step=10", "Step=20"]);

    let numbers = |file, name| desk.column(file, name);
    for (kind, heading) in [("ball", "ball_collisions"), ("rect", "rect_collisions"), ("wall", "wall_collisions")] {
        let expected = number(&summary["collisions"][kind]);
        assert_eq!(
            desk.read("c.csv").lines().filter(|row| row.split(',').nth(3) == Some(kind)).count() as f64,
            expected
        );
        assert_eq!(numbers("s.csv", heading).iter().sum::<f64>(), expected);
    }
    assert!(numbers("c.csv", "time").is_sorted());
    assert!(numbers("s.csv", "wall_pressure").iter().sum::<f64>() > 0.0 && numbers("s.csv", "energy").len() == 25);
}

#[test]
fn run_reports_the_world_the_segments_and_the_sleepers() {
    let desk = Desk::new();
    let summary = desk.json("run hourglass --balls 60 --steps 900 --series s.csv --collisions c.csv");
    assert_eq!([&summary["width"], &summary["height"], &summary["asleep"]].map(number), [120.0, 200.0, 60.0]);
    let segments = number(&summary["collisions"]["segment"]);
    assert!(segments > 0.0 && desk.read("c.csv").matches(",segment,").count() as f64 == segments);
    assert_eq!(desk.column("s.csv", "segment_collisions").iter().sum::<f64>(), segments);
    assert_eq!(desk.column("s.csv", "pinned").iter().sum::<f64>(), number(&summary["pinned"]));
    assert_eq!(desk.column("s.csv", "asleep")[899], 60.0);
}

#[test]
fn the_wall_pressure_counts_what_lies_along_a_wall_and_nothing_further_in() {
    let desk = Desk::new();
    let pressure_with = |obstacles: &str| {
        let balls = "ball = [{ x = 4, y = 3, vx = -4, radius = 1 }, { x = 9, y = 6, vy = 6, radius = 1 }]";
        desk.write("a.toml", format!("world = {{ width = 20, height = 10, dt = 1 }}\n{balls}\n{obstacles}"));
        desk.expect(0, "run a.toml --steps 1 --series s.csv");
        desk.column("s.csv", "wall_pressure")[0]
    };
    let lined = "segment = [{ from = [0, 0], to = [0, 10], name = 'side' }]
        rect = [{ left = 0, top = 10, right = 20, bottom = 12, absorb = true }]";
    let inside = "segment = [{ from = [0.5, 0], to = [0.5, 10], name = 'side' }]";
    assert_eq!(["", lined, inside].map(pressure_with), [8.0 + 12.0, 8.0 + 6.0, 12.0].map(|impulse| impulse / 60.0));
}

#[test]
fn the_pressure_is_the_kinetic_energy_and_the_virial_over_the_area() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "world = { width = 20, height = 10, dt = 0.5, periodic = true }
        ball = [{ x = 18, y = 5, vx = 4, radius = 1, mass = 3 }, { x = 1, y = 5, radius = 1, mass = 3 }]",
    );
    desk.expect(0, "run a.toml --steps 2 --series s.csv");
    // The centres are 2 apart as the momentum 12 passes between them.
    assert_eq!(desk.column("s.csv", "pressure"), [(24.0 + 2.0 * 12.0) / 200.0, 24.0 / 200.0]);
}

#[test]
fn a_pile_sleeps_with_no_flag_and_no_note_unless_sleep_is_turned_off() {
    let desk = Desk::new();
    desk.write("awake.toml", desk.expect(0, "scenes pile").0.replace("[world]", "[world]\nsettle = false"));
    desk.write("elastic.toml", "world = { width = 9, height = 9, gravity = [0, 1] }");
    let asleep = |words: &str| number(&desk.json(&format!("run {words} --balls 100 --time 4"))["asleep"]) > 95.0;
    assert_eq!(
        ["pile", "pile --no-settle", "awake.toml", "awake.toml --settle"].map(asleep),
        [true, false, false, true]
    );
    assert_eq!(desk.expect(0, "run pile --balls 100 --dt 0.2 --steps 20").1, "");
    assert_has(&desk.expect(0, "run gas --balls 300 --settle").1, &["no gravity, so --settle has no effect"]);
    assert_has(&desk.expect(0, "run elastic.toml --settle").1, &["no restitution below 1, so --settle has no effect"]);
}

#[test]
fn a_snapshot_that_is_resumed_with_another_dt_keeps_its_time_in_every_output() {
    let desk = Desk::new();
    desk.expect(0, "run gas --balls 100 --dt 0.5 --steps 4 --save a.snap");
    desk.expect(0, "run a.snap --dt 0.25 --steps 2 --save a.snap");
    desk.expect(0, "run a.snap --steps 1 --series series.csv --collisions hits.csv --trace a.xyz");
    assert_has(&desk.read("series.csv"), &["\n7,2.75,"]);
    assert_has(&desk.read("hits.csv"), &["\n7,2.5", "\n7,2.7"]);
    assert_has(&desk.read("a.xyz"), &["Step=7 Time=2.75"]);
}

#[test]
fn only_the_naive_engine_lets_bullets_through_and_more_as_dt_grows() {
    let desk = Desk::new();
    let tunnelled = |engine, dt| {
        number(
            &desk.json(&format!("run bullets --steps 30 --engine {engine} --dt {dt} --count-tunnelling"))["tunnelled"],
        )
    };
    let naive = ["0.0005", "0.005", "1/60", "0.1"].map(|dt| tunnelled("naive", dt));
    assert!(naive[0] == 0.0 && naive.is_sorted_by(|a, b| a < b), "{naive:?}");
    assert_eq!(["0.005", "1/60", "0.2", "2"].map(|dt| tunnelled("exact", dt)), [0.0; 4]);
}

#[test]
fn a_wedge_names_the_ball_and_keeps_the_old_file() {
    let desk = Desk::new();
    desk.write("a.toml", WEDGED_SCENE);
    desk.write("end.csv", "precious");
    assert_has(&desk.expect(3, "run a.toml --save end.csv").1, &["step 1", "ball 0 is wedged"]);
    assert_eq!((desk.read("end.csv"), desk.file_names().len()), ("precious".into(), 2));
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_the_last_whole_step() {
    let desk = Desk::new();
    let is_tracing =
        |_| desk.file_names().iter().any(|name| desk.path(name).metadata().is_ok_and(|file| file.len() > 200_000));
    let (out, _) = crate::interrupt(
        desk.command("run pile --balls 200 --steps 99999999999 --save a.snap --trace t.xyz --json"),
        is_tracing,
    );
    let stopped: serde_json::Value = serde_json::from_str(&out).unwrap();
    let steps = number(&stopped["steps"]);
    assert!(steps > 0.0 && stopped["interrupted"] == true);
    assert_eq!(
        desk.json("run a.snap --steps 5")["checksum"],
        desk.json(&format!("run pile --balls 200 --steps {}", steps + 5.0))["checksum"]
    );
    assert_eq!(desk.file_names(), ["a.snap", "t.xyz"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_step_that_would_take_minutes() {
    let desk = Desk::new();
    let line = "run gas --dt 10000 --save a.snap --trace t.xyz --json";
    let is_stepping =
        |_| desk.file_names().iter().any(|name| desk.path(name).metadata().is_ok_and(|file| file.len() > 1_000_000));
    let stopped: serde_json::Value =
        serde_json::from_str(&crate::interrupt(desk.command(line), is_stepping).0).unwrap();
    assert_eq!((&stopped["steps"], &stopped["checksum"]), (&0.into(), &desk.json("run gas --steps 0")["checksum"]));
    assert_eq!(desk.json("run a.snap --steps 0")["checksum"], stopped["checksum"]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let desk = Desk::new();
    for line in ["scenes", "run bounce --json --save a.csv", "bench bounce --steps 2"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        expect_exit(0, desk.command(line).stdout(writer.try_clone().unwrap()).stderr(writer).start().finish());
    }
    assert_eq!(desk.file_names(), ["a.csv"]);
}

#[test]
fn verify_uses_the_reference_on_small_scenes_and_one_tile_on_large_ones() {
    let desk = Desk::new();
    let all = desk.json("verify --steps 10");
    assert!(all["passed"] == true && all["scenes"].as_array().unwrap().len() == 21);
    assert!(all["scenes"].as_array().unwrap().iter().all(|scene| scene["standard"] == "--engine reference"));
    assert_has(&desk.expect(0, "verify gas --balls 20000 --steps 5").0, &["gas: ok", "--threads 1 --tile-balls 20000"]);
}

#[test]
fn verify_names_the_first_step_and_ball_that_differ() {
    let desk = Desk::new();
    // Ball 1 reaches the wall in step 3, where the naive engine leaves it touching.
    desk.write("a.toml", "world = { width = 10, height = 10, dt = 1 }\nball = [{ x = 2, y = 2, radius = 1 }, { x = 4, y = 7, vx = 2, radius = 1 }]");
    assert_has(&desk.expect(1, "verify a.toml --engine naive").1, &["step 3, ball 1"]);
}

#[test]
fn the_laws_of_physics_hold() {
    let checks = Desk::new().json("verify --physics");
    assert!(checks["passed"] == true && checks["checks"].as_array().unwrap().len() == 45);
}

#[test]
fn a_printed_scene_is_the_built_in_one() {
    let desk = Desk::new();
    for name in desk.expect(0, "scenes").0.lines().map(|line| line.split(' ').next().unwrap()) {
        desk.write("a.toml", desk.expect(0, &format!("scenes {name}")).0);
        assert_eq!(
            desk.json("run a.toml --steps 2")["checksum"],
            desk.json(&format!("run {name} --steps 2"))["checksum"]
        );
    }
}

const NAMED: &str = "world = { width = 30, height = 30 }
    ball = [{ x = 5, y = 5, vx = 9, radius = 2, name = 'big' }, { x = 25, y = 25, vy = 9, radius = 1 }]
    swarm = [{ count = 20, name = 'red' }, { count = 3, name = 'big', radius = 2 }, { count = 10 }]";

#[test]
fn only_keeps_just_the_rows_of_the_chosen_balls() {
    let desk = Desk::new();
    desk.write("a.toml", NAMED);
    desk.expect(0, "run a.toml --steps 40 --trace all.xyz --collisions all.csv");
    desk.expect(0, "run a.toml --steps 40 --trace few.xyz --collisions few.csv --only 7,30..31,big,7");
    let is_chosen = |id: &str| ["0", "7", "22", "23", "24", "30", "31"].contains(&id);
    let rows = |file: &str, keep: &dyn Fn(Vec<&str>) -> bool| -> Vec<String> {
        desk.read(file).lines().filter(|row| keep(row.split([' ', ',']).collect())).map(String::from).collect()
    };
    let trace = rows("all.xyz", &|fields| fields[0] == "X" && is_chosen(fields[9]));
    assert!(trace.len() == 41 * 7 && trace == rows("few.xyz", &|fields| fields[0] == "X"));
    assert!(desk.read("few.xyz").starts_with("7\n"));
    let hits = rows("all.csv", &|fields| is_chosen(fields[2]) || (fields[3] == "ball" && is_chosen(fields[4])));
    assert!(hits.len() > 5 && hits == rows("few.csv", &|fields| fields[0] != "step"));
    for (only, cause) in [("35", "has 35 balls"), ("blue", "the scene names big, red"), ("9..2", "a rising range")] {
        assert_has(&desk.expect(2, &format!("run a.toml --trace b.xyz --only {only}")).1, &[cause]);
    }
    assert_has(&desk.expect(2, "run a.toml --only 1").1, &["--trace"]);
}

#[test]
fn named_swarms_are_told_apart_in_every_output_and_after_a_resume() {
    let desk = Desk::new();
    desk.write("a.toml", NAMED);
    desk.expect(0, "run a.toml --steps 5 --save a.snap");
    desk.expect(0, "run a.snap --steps 40 --save a.csv --trace a.xyz --collisions c.csv --series s.csv");
    let groups = |file: &str, name: &str| desk.read(file).lines().filter(|row| row.ends_with(name)).count();
    assert_eq!([",group", ",big", ",red", ","].map(|name| groups("a.csv", name)), [1, 4, 20, 11]);
    assert_eq!([" big", " red", " -"].map(|name| groups("a.xyz", name)), [4, 20, 11].map(|count| 41 * count));
    let [vx, vy] = ["vx", "vy"].map(|name| desk.column("a.csv", name));
    let red: f64 = (2..22).map(|id| (vx[id] * vx[id] + vy[id] * vy[id]) / 2.0).sum();
    assert!((desk.column("s.csv", "kinetic_energy_red")[39] / red - 1.0).abs() < 1e-12);
    assert_eq!(
        desk.column("s.csv", "collisions_big").iter().sum::<f64>(),
        desk.read("c.csv").matches(",big").count() as f64
    );
    assert_eq!(desk.json("run a.xyz --steps 0")["checksum"], desk.json("run a.toml --steps 45")["checksum"]);

    desk.expect(0, "run gas --balls 9 --steps 1 --save a.csv --trace a.xyz --collisions c.csv --series s.csv");
    assert!(["a.csv", "a.xyz", "c.csv", "s.csv"].iter().all(|file| !desk.read(file).contains("group")));
    desk.write("a.toml", NAMED.replace("red", "=a,b"));
    assert_has(&desk.expect(2, "run a.toml").1, &["line 3: a `name` is a letter and then"]);
}

#[test]
fn a_saved_scene_file_reopens_with_the_same_state_and_an_elastic_one_goes_on_alike() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        r#"world = { width = 60.5, height = 1e2, dt = 0.03, periodic = [true, false], collapse_guard = 9 }
        view = { caption = "Say \"hi\" \\ [[ball]]", palette = "ice" }
        rect = [{ x = 3, y = 3, width = 0, height = 9 }]
        segment = [{ from = [9, 9], to = [9, 9], radius = 1 }, { from = [20, 20], to = [30, 25] }]
        peg = [{ x = 40, y = 40, radius = 2 }]
        ball = [{ x = 50, y = 50, vx = -0.0, vy = 1e-9, radius = 3, mass = 1e21, color = "tomato", name = "größte" }]
        swarm = [{ count = 200, radius = [0.5, 1.5] }]"#,
    );
    for scene in ["a.toml", "galton", "empty"] {
        desk.expect(0, &format!("run {scene} --steps 50 --save b.snap"));
        desk.expect(0, &format!("run {scene} --steps 50 --save b.toml"));
        let [snapshot, file] =
            ["b.snap", "b.toml"].map(|name| carom::Scene::open(desk.path(name)).unwrap().build().unwrap());
        assert_eq!(
            (file.settings(), file.balls(), file.checksum()),
            (snapshot.settings(), snapshot.balls(), snapshot.checksum())
        );
        assert_eq!((file.rects(), file.segments()), (snapshot.rects(), snapshot.segments()));
        assert!(
            (0..file.balls().len())
                .all(|id| (file.color(id), file.group(id)) == (snapshot.color(id), snapshot.group(id)))
        );
    }
    desk.expect(0, "run a.toml --steps 50 --save b.toml");
    assert_has(&desk.read("b.toml"), &["palette = \"ice\"", "[[peg]]"]);
    assert_eq!(desk.json("run b.toml --steps 30")["checksum"], desk.json("run a.toml --steps 80")["checksum"]);

    assert_has(&desk.expect(2, "run b.toml --save b.toml").1, &["would overwrite the input"]);
    assert_has(&desk.expect(2, "run gas --balls 250001 --steps 99999999 --save c.toml").1, &["up to 250000", ".snap"]);
    assert_eq!(desk.file_names(), ["a.toml", "b.snap", "b.toml"]);
}

#[test]
fn time_gives_the_steps_and_a_long_step_has_substeps() {
    let desk = Desk::new();
    let steps = |words: &str| {
        let summary = desk.json(&format!("run pile --balls 20 {words}"));
        [&summary["steps"], &summary["substeps"]].map(number)
    };
    let lines = ["--time 2", "--time 4/2 --dt 0.2", "--time 0", "--time 1e-9"];
    assert_eq!(lines.map(steps), [[120.0, 1.0], [10.0, 8.0], [0.0, 1.0], [1.0, 1.0]]);
    let (summary, note) = desk.expect(0, "run pile --balls 20 --time 0.45 --dt 0.2");
    assert_has(&(summary + &note), &["2 steps of 8 substeps each", "so it is 2 steps, or 0.400 s"]);
    for (words, cause) in [
        ("--time 1 --steps 5", "cannot be used with"),
        ("--time -1", "not negative"),
        ("--time 1e300", "counted"),
        ("--dt 9999", "dt = 9999"),
    ] {
        assert_has(&desk.expect(2, &format!("run pile --balls 20 {words}")).1, &[cause]);
    }
}

#[test]
fn no_arc_over_an_obstacle_counts_as_tunnelling() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "world = { width = 40, height = 40, gravity = [0, 100], dt = 1 }
        segment = [{ from = [15, 30], to = [15, 40] }]\nball = [{ x = 5, y = 38, vx = 20, vy = -50, radius = 1 }]",
    );
    for engine in ["exact", "naive"] {
        assert_eq!(desk.json(&format!("run a.toml --steps 1 --count-tunnelling --engine {engine}"))["tunnelled"], 0);
    }
}

#[test]
fn verify_goes_on_until_its_scene_has_cooled_or_sleeps() {
    let desk = Desk::new();
    desk.write("cooling.toml", "world = { area_fraction = 0.1, restitution = 0.9 }\nswarm = [{ count = 100 }]");
    let end_of = |scene: &str| {
        let steps = &desk.json(&format!("verify {scene} --balls 100"))["scenes"][0]["steps"];
        desk.json(&format!("run {scene} --balls 100 --steps {steps}"))
    };
    let [gas, pile, cooled] = ["gas", "pile", "cooling.toml"].map(end_of);
    assert!(gas["steps"] == 100 && number(&pile["asleep"]) >= 99.0, "{pile}");
    assert!(number(&cooled["energy_end"]) < 0.1 * number(&cooled["energy_start"]), "{cooled}");
}

#[test]
fn a_scene_file_that_the_naive_engine_has_left_with_overlaps_opens_again() {
    let desk = Desk::new();
    assert!(number(&desk.json("run pile --balls 500 --steps 200 --engine naive --save a.toml")["max_overlap"]) > 0.1);
    let reopened = desk.json("run a.toml --steps 0");
    assert!(reopened["balls"] == 500 && number(&reopened["max_overlap"]) < 1e-9);
}

#[test]
fn a_stored_snapshot_with_sleepers_is_saved_again_byte_for_byte() {
    let (desk, stored) = (Desk::new(), include_bytes!("../released/snapshot-version-4.snap"));
    desk.write("a.snap", stored);
    desk.expect(0, "run a.snap --steps 0 --save b.snap");
    assert!(std::fs::read(desk.path("b.snap")).unwrap() == stored);
}

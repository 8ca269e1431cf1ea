//! `bench`, `sweep`, `stress` and `compare`. Nothing here depends on how long anything takes.

use serde_json::Value;

use crate::{Desk, assert_has, number};
#[cfg(unix)]
use crate::{with_mean, write_other_program};

const QUICK: &str = "--steps 5 --warmup 25 --repeats 2";

#[test]
fn bench_reports_the_contracts_fields_for_the_work_that_run_does() {
    let desk = Desk::new();
    for engine in ["exact", "reference", "naive"] {
        let output =
            desk.json(&format!("bench gas maze --balls 1500 --threads 2 --engine {engine} {QUICK} --step-times t.csv"));
        assert!(output["machine"]["cpu"].is_string() && output["machine"]["debug_build"].is_boolean());
        for (result, scene) in output["results"].as_array().unwrap().iter().zip(["gas", "maze"]) {
            assert_eq!(
                (&result["scene"], number(&result["balls"]), number(&result["steps"])),
                (&scene.into(), 1500.0, 5.0)
            );
            assert_eq!(
                result["checksum"],
                desk.json(&format!("run {scene} --balls 1500 --steps 30 --engine {engine}"))["checksum"]
            );
            let [median, p99, worst, mean] =
                ["median", "p99", "worst", "mean"].map(|key| number(&result["step_ms"][key]));
            assert!(0.0 < median && median <= p99 && p99 <= worst);
            let phases: f64 = result["phases_ms"].as_object().unwrap().values().map(number).sum();
            assert!((phases / mean - 1.0).abs() < 1e-6, "{phases} against {mean}");
            assert!(number(&result["collisions_per_second"]) > 0.0 && number(&result["candidates_per_step"]) > 1500.0);
            assert_eq!(result["tunnelled"].is_number(), engine == "naive" && scene == "maze");
        }
        assert_eq!(desk.read("t.csv").lines().count(), 1 + 2 * 2 * 5);
    }
}

#[test]
fn pinned_choices_are_used_and_the_counts_repeat_exactly() {
    let desk = Desk::new();
    let line = format!("bench gas --cell-size 3.3 --tile-balls 1000 --halo 2 --windows 3 --threads 2 {QUICK}");
    let [first, second] = [(); 2].map(|()| desk.json(&line)["results"][0].clone());
    let counts = &first["counts"];
    assert_eq!(
        [&first["cell_size"], &counts["tiles"], &counts["halo"], &counts["windows"]].map(number),
        [3.3, 10.0, 2.0, 3.0]
    );
    assert!(number(&counts["redone_tiles"]) > 0.0 && number(&counts["halo_copies"]) > 0.0);
    assert!(
        number(&counts["hits"]) < number(&counts["exact_tests"])
            && number(&counts["exact_tests"]) < number(&first["candidates_per_step"])
    );
    assert_eq!(first["candidates_per_step"], second["candidates_per_step"]);
    let balls: f64 =
        first["occupancy"]["histogram"].as_array().unwrap().iter().map(|bin| number(&bin[0]) * number(&bin[1])).sum();
    assert_eq!(balls, 10_000.0);
}

#[test]
fn the_suite_has_its_eight_entries_and_a_pipe_gets_no_progress_bar() {
    let (out, error) = Desk::new().expect(0, "bench --steps 1 --warmup 0 --repeats 1 --json");
    let output: Value = serde_json::from_str(&out).unwrap();
    let entries: Vec<_> = output["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| format!("{} {}", result["scene"].as_str().unwrap(), result["balls"]))
        .collect();
    assert_eq!(
        entries.join(", "),
        "gas 10000, gas 100000, dilute 10000, dense 10000, fast 10000, mixed 10000, maze 10000, pile 10000"
    );
    assert!(output["suite"].is_null(), "changed work is not the suite");
    assert!(error.contains("no confidence interval") && !error.contains(['\r', '\x1b']), "{error}");
}

#[test]
fn sweep_covers_every_setting_and_names_the_best() {
    let desk = Desk::new();
    for engine in ["exact", "naive"] {
        let output = desk.json(&format!("sweep gas --engine {engine} --cell-size 1,4..32:4 --threads 1,2 --balls 1000,3000 {QUICK} --csv a.csv --report a.html"));
        let results = output["results"].as_array().unwrap();
        assert_eq!(
            (results.len(), output["verdicts"].as_array().unwrap().len(), desk.read("a.csv").lines().count()),
            (20, 4, 21)
        );
        // The best is close to the fastest of the advised sizes, each of which is close to the fastest of its curve.
        let time = |result: &Value| number(&result["step_ms"]["quiet_mean"]);
        assert!(
            results.contains(&output["best"])
                && results.iter().all(|result| time(&output["best"]) <= 1.04 * 1.04 * time(result))
        );
        assert!(results[..10].iter().all(|result| result["checksum"] == results[0]["checksum"]));
        assert!(
            results[..5].is_sorted_by(|a, b| number(&a["candidates_per_step"]) < number(&b["candidates_per_step"]))
        );
        let page = desk.read("a.html");
        assert_has(
            &page,
            &[
                "The scene",
                "by phase",
                "Candidates against",
                "Cell occupancy",
                "Speed-up",
                "Cost against ball count",
                "the best cell size is",
                "carom sweep gas",
            ],
        );
        assert!(!page.contains("could not be drawn") && !page.contains("src=") && !page.contains("<link"));
    }
}

#[test]
fn a_sweep_with_no_list_goes_both_ways_from_the_automatic_size() {
    let output = Desk::new().json(&format!("sweep gas --balls 2000 {QUICK}"));
    let sizes: Vec<f64> =
        output["results"].as_array().unwrap().iter().map(|result| number(&result["cell_size"])).collect();
    let automatic = number(&output["automatic"][0]["cell_size"]);
    assert!(sizes.is_sorted() && sizes[0] < 0.6 * automatic && sizes[sizes.len() - 1] > 1.8 * automatic, "{sizes:?}");
}

#[cfg(unix)]
#[test]
fn a_scenes_name_stays_text() {
    let (desk, name) = (Desk::new(), "=1+<script>$(id).toml");
    desk.write(name, "world = { area_fraction = 0.2 }\nswarm = [{ count = 50 }]");
    let output = desk.json(&format!("bench '{name}' {QUICK} --report a.html --csv a.csv --step-times t.csv"));
    assert!(!desk.read("a.html").contains("<script") && desk.read("a.html").contains("&lt;script&gt;"));
    assert!(["a.csv", "t.csv"].iter().all(|file| desk.read(file).contains(&format!("\n'{name},"))));
    assert_eq!(shlex::split(output["command"].as_str().unwrap()).unwrap()[2], name);
}

#[test]
fn stress_stops_at_each_kind_of_limit() {
    let desk = Desk::new();
    let verdict = |line: &str| {
        let output = desk.json(&format!("stress {line} --steps 3 --warmup 2"));
        (number(&output["max_balls"]), output["limited_by"].as_str().unwrap().to_owned())
    };
    assert_eq!(verdict("gas --fps 1e-6 --max-balls 5000 --report a.html"), (5000.0, "request".into()));
    assert_has(&desk.read("a.html"), &["Cost against ball count", "The most balls"]);
    assert_eq!(verdict("gas --fps 1e12"), (0.0, "time".into()));
    desk.write("box.toml", "world = { width = 40, height = 40 }\nswarm = [{ count = 100, deviation = 1 }]");
    let (most, limit) = verdict("box.toml --fps 1e-6");
    assert!((400.0..460.0).contains(&most) && limit == "room", "{most}, {limit}");
}

#[test]
fn one_stress_search_answers_several_budgets() {
    let (desk, line) = (Desk::new(), "stress gas --steps 3 --warmup 2 --max-balls 2000");
    let output = desk.json(&format!("{line} --budget-ms 1e9,1e-9"));
    let answer = |place: usize| ["budget_ms", "max_balls"].map(|field| number(&output["budgets"][place][field]));
    assert_eq!([answer(0), answer(1)], [[1e9, 2000.0], [1e-9, 0.0]]);
    assert!(output["max_balls"] == 2000 && output["range"].is_null() && output["budgets"][1]["range"][0] == 0);
    let out = desk.expect(0, &format!("{line} --fps 1e-6,1e-5")).0;
    assert!(
        out.starts_with("The most balls that keep 0.000001 frames") && out.contains("keep 0.00001 frames"),
        "{out}"
    );
    for (words, cause) in [
        ("--fps 1..1e9", "at most 16"),
        ("--fps 60 --budget-ms 4", "cannot be used with"),
        ("--fps 1e-320", "from 1e-20"),
    ] {
        assert_has(&desk.expect(2, &format!("{line} {words}")).1, &[cause]);
    }
}

#[test]
fn compare_fails_past_its_limit_and_refuses_different_work() {
    let desk = Desk::new();
    let saved = include_str!("../released/bench-format-1.json");
    desk.write("old.json", saved);
    let write_changed = |name: &str, pointer: &str, change: fn(&Value) -> Value| {
        let mut results: Value = serde_json::from_str(saved).unwrap();
        let field = results.pointer_mut(pointer).unwrap();
        *field = change(field);
        desk.write(name, results.to_string());
    };
    write_changed("slow.json", "/results/0/step_ms/median", |time| (number(time) * 1.3).into());
    write_changed("other.json", "/results/0/checksum", |_| "0".into());
    write_changed("newer.json", "/format", |_| 2.into());
    write_changed("hasty.json", "/results/0/step_ms/median", |_| 1e-9.into());
    write_changed("lazy.json", "/results/0/step_ms/median", |_| 1e9.into());

    assert_has(&desk.expect(0, "compare old.json old.json --fail-above 0").0, &["the same"]);
    assert_has(&desk.expect(1, "compare old.json slow.json --fail-above 25").1, &["30.0% slower"]);
    desk.expect(0, "compare old.json slow.json --fail-above 35");
    assert_has(&desk.expect(2, "compare old.json other.json").1, &["different work"]);
    assert_has(&desk.expect(2, "compare newer.json old.json").1, &["newer.json", "format 2"]);

    // The released file still describes work that today's carom does.
    let bench = "bench gas --balls 2000 --steps 100 --repeats 2 --fail-above 25 --baseline";
    assert!(
        desk.json(&format!("{bench} lazy.json"))["comparison"]["rows"][0]["candidates_per_step"]["new"].is_number()
    );
    desk.expect(1, &format!("{bench} hasty.json"));
    desk.expect(2, &format!("{bench} old.json --seed 2"));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_the_results_so_far() {
    let desk = Desk::new();
    // Its memory grows this far only once it has finished with the first scene.
    let is_on_second_scene = |pid: u32| {
        let pages = std::fs::read_to_string(format!("/proc/{pid}/statm")).unwrap();
        pages.split(' ').nth(1).unwrap().parse::<u64>().unwrap() > 20_000
    };
    desk.write("large.toml", "world = { area_fraction = 0.3 }\nswarm = [{ count = 2000000 }]");
    let (out, _) =
        crate::interrupt(desk.command("bench bounce large.toml --steps 5000 --json --csv a.csv"), is_on_second_scene);
    let output: Value = serde_json::from_str(&out).unwrap();
    assert!(
        output["interrupted"] == true && output["results"][0]["scene"] == "bounce" && output["results"][1].is_null()
    );
    assert_eq!(desk.read("a.csv").lines().count(), 2);
}

#[cfg(unix)]
#[test]
fn against_gives_the_other_program_the_same_work_and_pairs_the_rounds() {
    let desk = Desk::new();
    write_other_program(&desk, "echo \"$@\" >> calls", &with_mean("1e9"));
    for engine in ["exact", "naive"] {
        let line =
            format!("bench maze --balls 500 --engine {engine} --threads 2 --against ./rival {QUICK} --csv a.csv");
        let result = &desk.json(&line)["results"][0];
        let ours: f64 = result["step_ms"]["repeat_means"].as_array().unwrap().iter().map(number).product();
        let [low, high] = [0, 1].map(|end| number(&result["against"]["ci95"][end]));
        let ratio = number(&result["against"]["ratio"]);
        assert!((ratio / (ours.sqrt() / 1e9) - 1.0).abs() < 1e-9 && low <= ratio && ratio <= high, "{result}");
        assert_eq!(desk.read("calls").matches(&format!("--steps=5 --engine {engine} --threads 2")).count(), 2);
        assert_has(&desk.read("a.csv"), &["against_ratio"]);
    }
    assert_has(&desk.expect(0, &format!("bench bounce --against ./rival {QUICK}")).0, &["Time over that of ./rival"]);
}

#[cfg(unix)]
#[test]
fn against_refuses_a_program_that_is_no_carom_or_does_other_work() {
    let desk = Desk::new();
    assert_has(&desk.expect(2, "bench gas --against ./missing").1, &["--against ./missing: it cannot be run"]);
    for (first_line, filter, cause) in [
        ("echo broken >&2; exit 7", "cat", "broken"),
        ("exit 0", "cat", "did not print the results"),
        ("", "sed 's/\"checksum\": \"/&0/'", "different work"),
    ] {
        write_other_program(&desk, first_line, filter);
        assert_has(&desk.expect(2, &format!("bench bounce --against ./rival {QUICK}")).1, &[cause]);
    }
    assert_has(&desk.expect(2, "bench gas --against rival").1, &["write ./rival for the file in this folder"]);
}

#[test]
fn stress_warns_when_it_has_timed_only_sleepers() {
    let error = Desk::new().expect(0, "stress pile --warmup 600 --balls 100 --max-balls 100 --fps 1e-6 --steps 2").1;
    assert_has(&error, &["every ball was asleep"]);
}

#[test]
fn a_pile_is_timed_while_it_falls() {
    let result = &Desk::new().json("bench pile --balls 1000 --repeats 1")["results"][0];
    assert!(number(&result["collisions"]["ball"]) > 100_000.0 && result["substeps"] == 1, "{result}");
}

#[test]
fn results_of_two_versions_of_the_suite_are_not_compared() {
    let desk = Desk::new();
    let mut results: serde_json::Value = serde_json::from_str(include_str!("../released/bench-format-1.json")).unwrap();
    for suite in ["standard-1", "standard-2"] {
        results["suite"] = suite.into();
        desk.write(&format!("{suite}.json"), results.to_string());
    }
    for line in ["compare standard-1.json standard-2.json", "bench --baseline standard-1.json"] {
        assert_has(&desk.expect(2, line).1, &["standard-1", "standard-2", "cannot be compared"]);
    }
}

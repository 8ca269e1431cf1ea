//! Gates, comparisons and pages. Times are made up, so nothing here depends on how long anything takes.

use serde_json::{Value, json};

use crate::{Desk, assert_has, number};

const QUICK: &str = "--balls 300 --steps 5 --warmup 5 --repeats 2";
const RELEASED: [(&str, &str); 4] = [
    ("bench.json", include_str!("../released/bench-format-1.json")),
    ("sweep.json", include_str!("../released/sweep-format-1.json")),
    ("stress.json", include_str!("../released/stress-format-1.json")),
    ("race.json", include_str!("../released/broadphase-format-1.json")),
];

fn desk_with_released_results() -> Desk {
    let desk = Desk::new();
    RELEASED.iter().for_each(|(name, text)| desk.write(name, text));
    desk
}

fn write_changed(desk: &Desk, [from, to]: [&str; 2], pointer: &str, value: Value) {
    let mut results: Value = serde_json::from_str(&desk.read(from)).unwrap();
    *results.pointer_mut(pointer).unwrap() = value;
    desk.write(to, results.to_string());
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    assert_has(text, parts);
    assert!(parts.iter().map(|part| text.find(part)).is_sorted(), "{parts:?}");
}

#[cfg(unix)]
#[test]
fn a_paired_gate_fails_when_sure_and_takes_more_rounds_while_in_doubt() {
    let desk = Desk::new();
    let line = "bench bounce --steps 5 --warmup 0 --repeats 5 --against ./rival --fail-above 10 --report a.html";
    crate::write_other_program(&desk, "", &crate::with_mean("1e-20"));
    assert_has(&desk.expect(1, line).1, &["% slower", "--fail-above allows 10%"]);
    assert_in_order(&desk.read("a.html"), &["answer failed\">The gate FAILED", "Time over that of", "Time for a step"]);

    // This one seems far faster and far slower by turns.
    let by_turns = "if [ -e odd ]; then rm odd; mean=1e-20; else touch odd; mean=1e20; fi";
    crate::write_other_program(&desk, by_turns, &crate::with_mean("'$mean'"));
    let output = desk.json(line);
    assert_eq!(output["results"][0]["against"]["repeat_means"].as_array().unwrap().len(), 150);
    assert!(output["gate"]["passed"] == true && output["gate"]["doubts"][0].is_string());
}

#[cfg(unix)]
#[test]
fn counts_are_gated_against_a_program_and_a_baseline() {
    let desk = Desk::new();
    crate::write_other_program(&desk, "", "cat");
    desk.expect(0, &format!("bench gas {QUICK} --against ./rival --fail-counts-above 0"));
    crate::write_other_program(&desk, "", "sed 's/\"exact_tests\": [0-9.]*/\"exact_tests\": 0/'");
    assert_has(
        &desk.expect(1, &format!("bench gas {QUICK} --against ./rival --fail-counts-above 50")).1,
        &["exact tests rose"],
    );

    desk.write("old.json", desk.json(&format!("bench gas {QUICK} --cell-size 4")).to_string());
    let line = format!("bench gas {QUICK} --baseline old.json --fail-counts-above 1 --cell-size");
    desk.expect(0, &format!("{line} 4"));
    assert_has(&desk.expect(1, &format!("{line} 20")).1, &["its candidates rose by"]);
    assert_has(&desk.expect(2, "bench gas --fail-counts-above 1").1, &["--against or --baseline"]);
}

#[test]
fn compare_pairs_by_work_and_lists_what_is_on_one_side_only() {
    let desk = Desk::new();
    desk.write("old.json", desk.json(&format!("bench dilute gas maze {QUICK}")).to_string());
    desk.write("new.json", desk.json(&format!("bench dense gas {QUICK}")).to_string());
    write_changed(&desk, ["old.json"; 2], "/machine/cpu", json!("Elder"));
    let output = desk.json("compare old.json new.json");
    let scenes =
        |list: &str| output[list].as_array().unwrap().iter().map(|item| item["scene"].clone()).collect::<Value>();
    assert_eq!(
        ["rows", "only_old", "only_new"].map(scenes),
        [json!(["gas"]), json!(["dilute", "maze"]), json!(["dense"])]
    );
    assert_has(
        &desk.expect(0, "compare old.json new.json").0,
        &[
            "Old: carom",
            "Elder",
            "New: carom",
            "collisions/s",
            "Only in the old results: maze",
            "3 results on one side only",
        ],
    );
}

#[test]
fn sweeps_pair_only_equal_cell_sizes_and_a_gate_fails_for_one_that_is_missing() {
    let desk = Desk::new();
    for (name, sizes) in [("old.json", "3,6,12"), ("new.json", "6,12,24")] {
        desk.write(name, desk.json(&format!("sweep gas {QUICK} --cell-size {sizes}")).to_string());
    }
    let (out, error) = desk.expect(1, "compare old.json new.json --fail-counts-above 0");
    assert_has(&out, &["over 2 results", "cell size 3\n", "cell size 24\n"]);
    assert_has(&error, &["cell size 3) has an old result, and no new one"]);
}

#[test]
fn a_gate_fails_if_the_new_results_lack_a_scene_of_the_old() {
    let desk = Desk::new();
    desk.write("both.json", desk.json(&format!("bench gas maze {QUICK}")).to_string());
    desk.write("one.json", desk.json(&format!("bench gas {QUICK}")).to_string());
    for line in ["compare both.json one.json".into(), format!("bench gas {QUICK} --baseline both.json")] {
        desk.expect(0, &line);
        assert_has(&desk.expect(1, &format!("{line} --fail-above 1e9")).1, &["maze with", "no new one"]);
    }
    desk.expect(0, "compare one.json both.json --fail-above 1e9");
}

#[test]
fn stress_searches_are_compared_by_their_ball_counts() {
    let desk = desk_with_released_results();
    write_changed(&desk, ["stress.json", "fewer.json"], "/max_balls", json!(3200));
    assert_has(&desk.expect(1, "compare stress.json fewer.json --fail-above 20").1, &["ended at 3200 balls, before"]);
    write_changed(&desk, ["fewer.json"; 2], "/limited_by", json!("time"));
    assert_has(&desk.expect(0, "compare stress.json fewer.json --fail-above 30").0, &["from 4,000 to 3,200 (-20.0%)"]);
    assert_has(&desk.expect(1, "compare stress.json fewer.json --fail-above 20").1, &["fell from 4000 to 3200"]);
    desk.write("odd.json", desk.json("stress gas --balls 300 --max-balls 300 --steps 2").to_string());
    assert_has(&desk.expect(1, "compare stress.json odd.json --fail-counts-above 5").1, &["no counts to judge"]);
    write_changed(&desk, ["stress.json", "other.json"], "/fps", json!(30));
    assert_has(&desk.expect(2, "compare stress.json other.json").1, &["different work"]);
}

#[test]
fn a_baseline_of_different_work_is_refused_before_any_timing() {
    let desk = desk_with_released_results();
    for difference in ["--steps 1000000000000", "--steps 100 --seed 2 --repeats 60000"] {
        let (out, error) = desk.expect(2, &format!("bench gas --balls 2000 --baseline bench.json {difference}"));
        assert!(out.is_empty() && error.contains("different work"), "{error}");
    }
}

#[test]
fn report_shows_released_results_alone_and_side_by_side() {
    let desk = desk_with_released_results();
    let answers = ["collisions a second", "times as fast as 1", "Step time against the frame budget", "The best is"];
    for ((name, _), answer) in RELEASED.into_iter().zip(answers) {
        desk.expect(0, &format!("report {name} -o a.html"));
        assert_has(&desk.read("a.html"), &[answer]);
    }
    let median = number(&serde_json::from_str::<Value>(RELEASED[0].1).unwrap()["results"][0]["step_ms"]["median"]);
    write_changed(&desk, ["bench.json", "new.json"], "/results/0/step_ms/median", json!(median / 2.0));
    write_changed(&desk, ["new.json"; 2], "/machine/cpu", json!("<script>"));
    desk.expect(0, "report bench.json new.json sweep.json stress.json race.json -o a.html");
    let page = desk.read("a.html");
    assert_in_order(
        &page,
        &[
            "new.json is 2.00 times as fast as bench.json",
            "sweep.json shares no work",
            "&lt;script&gt;",
            "Each run in full",
        ],
    );
    assert!(
        answers.iter().all(|answer| page.contains(answer))
            && !page.contains("<script")
            && !page.contains("could not be drawn")
    );
    assert_has(&desk.expect(2, "report bench.json -o bench.json").1, &["would overwrite the input"]);
}

#[test]
fn results_that_no_run_can_have_given_are_refused() {
    let desk = desk_with_released_results();
    for (pointer, value) in [
        ("/results/0/cell_size", json!(0)),
        ("/results/0/step_ms/mean", json!(1e308)),
        ("/best/occupancy/worst", json!(0)),
        ("/results/1/candidates_per_step", json!(-1)),
    ] {
        write_changed(&desk, ["sweep.json", "bad.json"], pointer, value);
        assert_has(&desk.expect(2, "report bad.json -o a.html").1, &["bad.json", "out of range"]);
    }
    desk.write("cut.json", &RELEASED[0].1[..500]);
    assert_has(&desk.expect(2, "report cut.json -o a.html").1, &["cut short"]);
    desk.write("run.json", desk.json("run bounce --steps 1").to_string());
    assert_has(&desk.expect(2, "report run.json -o a.html").1, &["not the --json output of bench"]);
}

#[test]
fn pages_and_tables_lead_with_the_answer() {
    let desk = Desk::new();
    let (out, warnings) = desk.expect(0, "bench gas pile --balls 300 --steps 2 --repeats 1 --report a.html");
    assert_in_order(
        &desk.read("a.html"),
        &["At best", "Collisions a second", "Time for a step", "<details", "The scene"],
    );
    assert_has(&out, &["in a halo around it"]);
    assert_eq!(warnings.matches("no confidence interval").count(), 1);

    let (out, _) = desk.expect(0, &format!("sweep gas {QUICK} --threads 1,2 --cell-size auto"));
    assert_has(&out, &["speed-up", "2 threads are"]);
    assert!(!out.contains("over best"), "a curve of one row is left out");

    let (out, _) = desk.expect(0, &format!("sweep gas {QUICK} --cell-size 2,8"));
    let row = out.lines().find(|line| line.starts_with(" auto ")).unwrap();
    let percent = row.split_whitespace().rfind(|cell| cell.ends_with('%')).unwrap();
    assert_has(&out, &[&format!("`) are {}", &percent[1..])]);

    let (_, warnings) = desk.expect(0, "stress gas --fps 1e-6 --max-balls 4000 --steps 2 --warmup 0");
    assert!(!warnings.contains("repeat"), "{warnings}");
}

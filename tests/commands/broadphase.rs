//! `carom broadphase`. Nothing here depends on how long anything takes.

use serde_json::Value;

use crate::{Desk, assert_has, number};

/// Two frames, out of order, in which units come and go. The true pairs are orc and 7, 7 and -2, and then orc and =x.
const FRAMES: &str = "frame,id,x,y,radius,rotation,team
11,orc,-1000,5,4,90,red
10,orc,-1000,5,4,45,red
10,7,-992,5,4,0,blue
10,-2,-948,49,40,0,blue
10,far,9000,-9000,1,0,red
11,=x,-1001,6,0,0,blue
";

fn results_of<'a>(output: &'a Value, method: &'a str) -> impl Iterator<Item = &'a Value> {
    output["results"].as_array().unwrap().iter().filter(move |result| result["method"] == method)
}

#[test]
fn every_method_is_checked_and_one_that_misses_is_never_the_best() {
    let desk = Desk::new();
    let line = "broadphase crowd --balls 1500 --frames 7 --warmup 5 --cell-size 8,200 --threads 1,2 --repeats 2";
    let output = desk.json(&format!("{line} --csv a.csv --report a.html"));
    assert!(output["frames"] == 7 && output["boxes"] == 10_500 && number(&output["pairs"]) > 1000.0);
    for (method, count) in [
        ("grid", 2),
        ("hash", 2),
        ("levels", 2),
        ("sap", 1),
        ("quadtree", 1),
        ("bvh", 1),
        ("broccoli", 1),
        ("tuned", 2),
    ] {
        let is_right = |result: &&Value| result["missed"] == 0 && result["extra"] == 0 && result["frames_checked"] == 7;
        assert_eq!(results_of(&output, method).filter(is_right).count(), count, "{method}");
    }
    let missed: Vec<f64> = results_of(&output, "grid-3x3").map(|result| number(&result["missed"])).collect();
    assert!(missed[0] > 100.0 && missed[1] == 0.0, "{missed:?}");
    let mean = |result: &Value| number(&result["frame_ms"]["mean"]);
    let right = output["results"].as_array().unwrap().iter().filter(|result| result["missed"] == 0);
    let (fastest, best, tied) =
        (right.map(mean).fold(f64::INFINITY, f64::min), &output["best"], output["tied"].as_array().unwrap());
    assert!(best["missed"] == 0 && mean(best) <= 1.04 * fastest && number(&best["frame_ms"]["busiest"]) >= mean(best));
    assert!(
        mean(&tied[0]) == fastest && tied.contains(best) && tied.iter().all(|result| mean(result) <= 1.25 * fastest)
    );
    assert_eq!(desk.column("a.csv", "missed").iter().sum::<f64>(), missed[0]);
    let answers = ["The best is", "MISSED", "The smallest safe size is", "of the greatest", "box tests"];
    assert_has(&desk.read("a.html"), &answers);
    assert_has(&desk.expect(0, line).0, &answers);
}

#[test]
fn frames_are_taken_as_they_are_and_a_users_pairs_are_checked() {
    let desk = Desk::new();
    desk.write("game.csv", FRAMES);
    assert_has(
        &desk.expect(0, "broadphase game.csv --boxes boxes.csv").1,
        &["ignored the columns \"rotation\", \"team\""],
    );
    assert_has(
        &desk.read("boxes.csv"),
        &[
            "frame,id,left,top,right,bottom\n10,orc,-1004.0,1.0,-996.0,9.0\n",
            "\n10,-2,",
            "\n11,'=x,-1001.0,6.0,-1001.0,6.0\n",
        ],
    );
    desk.write("pairs.csv", "b;a;frame\r\n'=x;orc;11\r\norc;7,0;10\r\n7;orc;10\r\n-2;7;10\r\nfar;7;10\r\n");
    let check = desk.json("broadphase game.csv --check pairs.csv");
    assert_eq!(["pairs", "missed", "extra", "repeated"].map(|field| number(&check[field])), [3.0, 0.0, 1.0, 1.0]);
    desk.write("pairs.csv", "frame,a,b\n10,orc,7\n11,orc,=x\n");
    let listed = "frame 10: 7 [-996.0, 1.0, -988.0, 9.0] and -2 [-988.0, 9.0, -908.0, 89.0]";
    assert_has(&desk.expect(1, "broadphase game.csv --check pairs.csv").0, &["1 missed", listed]);
    assert_eq!(desk.json("broadphase game.csv --frames 1 --method sap --repeats 1")["pairs"], 2);
}

#[test]
fn a_last_pair_that_adds_up_those_above_is_not_taken_for_a_total() {
    let desk = Desk::new();
    desk.write("a.txt", format!("x y radius\n{}", "0 0 1\n".repeat(7)));
    desk.write("pairs.csv", "frame,a,b\n0,0,1\n0,0,2\n0,0,3\n0,0,6\n");
    assert_has(
        &desk.expect(1, "broadphase a.txt --check pairs.csv").0,
        &["21 true pairs in 1 frame at dt 0.0167: 17 missed"],
    );
}

#[test]
fn a_trace_gives_the_boxes_of_its_scene() {
    let desk = Desk::new();
    desk.expect(0, "run mixed --balls 200 --steps 3 --dt 0.5 --trace a.xyz");
    let boxes = |line: &str| desk.expect(0, &format!("broadphase {line} --dt 0.5 --boxes -")).0;
    assert_eq!(boxes("a.xyz"), boxes("mixed --balls 200 --warmup 0 --frames 4"));
    assert_eq!(boxes("a.xyz").lines().count(), 801);
}

#[test]
fn pairs_are_found_across_seams_and_counted_once() {
    let desk = Desk::new();
    let xyz = |pbc: &str, rows: &str| {
        let keys = "Lattice=\"10 0 0 0 10 0 0 0 1\" Origin=\"-20 0 0\" Properties=pos:R:2:velo:R:2:radius:R:1";
        desk.write("a.xyz", format!("{}\n{keys} pbc=\"{pbc}\"\n{rows}\n", rows.lines().count()));
        let race = desk.json("broadphase a.xyz --dt 1 --cell-size 99 --repeats 1");
        assert!(
            race["boxes"] == rows.lines().count()
                && race["results"].as_array().unwrap().iter().all(|result| result["missed"] == 0)
        );
        number(&race["pairs"])
    };
    let (side_by_side, at_corners) = ("-19.8 5 0 0 0.5\n-10.3 5 0 0 0.5", "-19.8 0.1 0 0 0.5\n9.7 -10.2 0 0 0.5");
    assert_eq!(["T T F", "F T F"].map(|pbc| xyz(pbc, side_by_side)), [1.0, 0.0]);
    assert_eq!(["T T F", "T F F"].map(|pbc| xyz(pbc, at_corners)), [1.0, 0.0]);
    assert_eq!(xyz("T T F", "-12 5 90 0 0.5\n-17 5 0 0 0.5\n-17 8 0 0 0.5"), 1.0, "a box of nine laps");
    desk.write("pairs.csv", "a,b\n0,0\n0,1\n");
    assert_eq!(desk.json("broadphase a.xyz --dt 1 --check pairs.csv")["extra"], 0, "it meets its own copy");

    let balls = "ball = [{ x = 0.6, y = 5, vx = -30, radius = 0.5 }, { x = 9.3, y = 5, radius = 0.5 }]";
    desk.write("a.toml", format!("world = {{ width = 10, height = 10, periodic = true }}\n{balls}"));
    let scene = "broadphase a.toml --warmup 0 --frames 1";
    desk.expect(0, &format!("{scene} --boxes b.csv"));
    assert_eq!(desk.column("b.csv", "id"), [0.0, 1.0, 0.0]);
    desk.write("pairs.csv", "a,b\n");
    assert_has(&desk.expect(1, &format!("{scene} --check pairs.csv")).0, &["1 true pair", "1 missed"]);
    assert_eq!(desk.json(&format!("{scene} --check pairs.csv --dt 0"))["pairs"], 0, "the discs themselves are apart");
}

#[cfg(unix)]
#[test]
fn pairs_can_be_piped_in() {
    use crate::{Launch, expect_exit};

    let desk = Desk::new();
    desk.write("a.csv", "x,y,vx,vy,radius\n0,0,0,0,1\n1,0,0,0,1\n9,0,-600,0,1\n");
    let check = |code, dt| {
        expect_exit(
            code,
            desk.shell(&format!("printf 'a,b\\n0,1' | \"$0\" broadphase a.csv --dt {dt} --check -")).run(),
        )
    };
    assert_has(&check(0, "0").0, &["1 true pair", "0 missed"]);
    assert_has(&check(1, "1/60").1, &["standard input lacks 2 pairs"]);
}

#[test]
fn frames_with_no_ball_or_one_have_no_pairs() {
    let desk = Desk::new();
    for rows in ["", "3,4,0\n", "1e17,-1e17,1\n"] {
        desk.write("a.csv", format!("x,y,radius\n{rows}"));
        let output = desk.json("broadphase a.csv --repeats 2 --report a.html");
        assert!(output["pairs"] == 0 && output["best"]["missed"] == 0 && output["frames"] == 1, "{rows}");
    }
}

#[test]
fn a_setting_that_would_exhaust_the_memory_is_skipped_with_its_reason() {
    let desk = Desk::new();
    desk.write("a.csv", "x,y,radius\n0,0,1\n1,1,1\n1e6,1e6,1\n");
    let line = "broadphase a.csv --method grid,hash --cell-size 1e-5,2 --repeats 1";
    assert_has(
        &desk.expect(0, line).0,
        &["Skipped grid at cell sizes 0.00001, 2", "the boxes would touch", "The best is hash"],
    );
    assert_has(&desk.expect(3, &line.replace("grid,hash", "grid")).1, &["no setting could be timed"]);
}

#[test]
fn the_default_sizes_leave_no_gap_between_a_busy_frames_best_and_an_idle_ones() {
    let desk = Desk::new();
    desk.write("a.csv", "frame,x,y,radius\n0,0,0,1\n0,700,700,1\n1,0,0,1\n1,1,1,1\n");
    desk.expect(0, "broadphase a.csv --method grid --repeats 1 --csv b.csv");
    let sizes = desk.column("b.csv", "cell_size");
    assert!(sizes[sizes.len() - 1] > 1000.0 && sizes.windows(2).all(|two| two[1] < 1.55 * two[0]), "{sizes:?}");
}

#[test]
fn what_would_distort_the_answer_is_noted() {
    let desk = Desk::new();
    let crowd: String = (0..200).map(|unit| format!("{unit},0,4\n")).collect();
    let notes = |table: String| {
        desk.write("a.csv", table);
        desk.expect(0, "broadphase a.csv --boxes b.csv").1
    };
    assert_eq!(notes(format!("x,y,radius\n{crowd}")), "");
    assert_has(
        &notes(format!("x,y,radius\n{crowd}1e7,0,4\n")),
        &["id 200 in frame 0 is so far", "id 200 in frame 0 lies far"],
    );
    assert_has(&notes("turn,unit_id,x,y,radius\n1,5,0,0,1\n".into()), &["all rows are one frame", "rows count from 0"]);
    assert_has(&notes("x,y,radius\n".into()), &["it has no balls"]);
}

#[test]
fn bad_frames_and_pairs_are_refused_with_their_line_and_cause() {
    let desk = Desk::new();
    for (frames, cause) in [
        ("id,x,y,radius\n1,0,0,1\n1.0,5,5,1\n", "line 3: id \"1\" is in this frame twice, here and on line 2"),
        ("tick,x,y,radius\n1,0,0,1\n2,5,5,1\n", "name it `frame`"),
        ("x,y,radius\n0,0,-1\n", "line 2: a radius cannot be negative"),
        ("x,y,radius,vx,vy\n0,0,1,1e300,0\n", "line 2: the ball's box reaches further than 1e18"),
        ("id,x,y,radius\n,0,0,1\n", "line 2: column `id` is empty"),
        ("frame,x,y,radius\n1700000000000000001,0,0,1\n", "cannot be told from the next"),
        ("x,y\n0,0\n", "no column `radius`"),
    ] {
        desk.write("a.csv", frames);
        assert_has(&desk.expect(2, "broadphase a.csv").1, &[cause]);
    }
    desk.write("a.csv", FRAMES);
    for (pairs, cause) in [
        ("frame,a,b\n12,7,orc\n", "line 2: frame 12 is not among those taken"),
        ("frame,a,b\n10,7,elf\n", "line 2: the input has no id \"elf\""),
        ("frame,a,b\n10,7,orc\n11,7,orc\n", "line 3: frame 11 has no id \"7\""),
        ("a,b\n7,orc\n", "pairs need a `frame`"),
    ] {
        desk.write("pairs.csv", pairs);
        assert_has(&desk.expect(2, "broadphase a.csv --check pairs.csv").1, &[cause]);
    }
    assert_has(&desk.expect(2, "broadphase a.csv --boxes a.csv").1, &["would overwrite the input"]);
    assert_has(&desk.expect(2, "broadphase a.csv --separate").1, &["is taken as it is"]);
}

#[test]
fn a_naive_sweep_says_what_its_search_covers() {
    let (out, _) = Desk::new().expect(0, "sweep gas --balls 300 --engine naive --cell-size 1,4 --steps 2 --repeats 2");
    assert_has(&out, &["nine cells", "carom broadphase"]);
}

#[cfg(feature = "render")]
#[test]
#[ignore = "needs a software adapter: run tests/run.sh"]
fn a_software_adapter_runs_only_when_named_and_is_marked() {
    let desk = Desk::new();
    let line = "broadphase gas --balls 500 --frames 2 --cell-size 3,9 --repeats 1 --adapter llvmpipe";
    assert_eq!(results_of(&desk.json(line), "gpu").count(), 0);
    let output = desk.json(&format!("{line} --method gpu,sap"));
    let is_sound = |result: &&Value| {
        let is_timed_apart =
            ["upload", "kernels", "download"].iter().all(|part| number(&result["device_ms"][part]) > 0.0);
        result["software"] == true && result["missed"] == 0 && is_timed_apart
    };
    assert!(results_of(&output, "gpu").filter(is_sound).count() == 2 && output["best"]["method"] == "sap");
    let game = "broadphase maze --balls 500 --frames 2 --cell-size 9 --repeats 1 --adapter llvmpipe --method gpu --queries 40 --query-radius 6";
    let game = desk.json(game);
    assert!(
        number(&game["statics"]) > 0.0 && number(&game["answers"]) > 80.0 && is_sound(&&game["results"][0]),
        "{game}"
    );
    assert_has(&desk.expect(0, &format!("{line} --method gpu")).0, &["SOFTWARE", "kernels ms"]);
}

#[cfg(feature = "render")]
#[test]
#[ignore = "needs a software adapter: run tests/run.sh"]
fn a_lost_device_fails_the_race_and_leaves_the_other_results() {
    let line = "broadphase gas --balls 500 --frames 2 --cell-size 3 --repeats 1 --method gpu,sap --json";
    let output: Value = serde_json::from_str(&crate::drawing::lose_device_after(9, Desk::new().command(line))).unwrap();
    assert_eq!(output["best"]["method"], "sap");
}

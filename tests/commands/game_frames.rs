//! `carom broadphase` with layers, statics, queries and a user's own program. Nothing here depends on a measured time.

use serde_json::{Value, json};

use crate::{Desk, assert_has, number};

/// In frame 0 all four units overlap. In frame 1 one bullet is left, and touches only the wall.
const GAME: &str = "frame,id,layer,x,y,radius
0,b1,bullet,0,0,1
0,b2,bullet,1,0,1
0,e1,enemy,0,1,2
0,e2,enemy,1,1,2
1,b1,bullet,50,0,1
1,e1,enemy,20,0,2
";
const WALLS: &str = "id,left,top,right,bottom\nwall,51,-90,60,90\npost,55,0,56,1\n";

fn desk_with_game() -> Desk {
    let desk = Desk::new();
    desk.write("game.csv", GAME);
    desk.write("walls.csv", WALLS);
    desk
}

/// Every method must have been right.
fn race(desk: &Desk, words: &str) -> Value {
    let race = desk.json(&format!("broadphase {words} --cell-size 30 --repeats 1"));
    let results = race["results"].as_array().unwrap();
    assert!(results.len() >= 9 && results.iter().all(|result| result["missed"] == 0 && result["extra"] == 0), "{race}");
    race
}

#[test]
fn only_the_layers_that_are_named_pair() {
    let desk = desk_with_game();
    for (words, pairs) in [
        ("", 6),
        ("--pairs bullet:enemy", 4),
        ("--pairs enemy:enemy --pairs enemy:bullet", 5),
        ("--static walls.csv", 7),
        ("--static walls.csv --pairs bullet:static,bullet:bullet", 2),
    ] {
        assert_eq!(race(&desk, &format!("game.csv {words}"))["pairs"], pairs, "{words}");
    }
    desk.write("teams.csv", GAME.replace("layer", "Team Name"));
    assert_eq!(race(&desk, "teams.csv --layer-column team_name --pairs enemy:enemy")["pairs"], 1);
}

#[test]
fn queries_find_units_and_statics_and_are_timed() {
    let race = race(&desk_with_game(), "game.csv --static walls.csv --pairs enemy:enemy --queries 2 --query-radius 3");
    assert_eq!(["statics", "queries", "answers"].map(|field| number(&race[field])), [2.0, 4.0, 11.0]);
    assert!(race["results"].as_array().unwrap().iter().all(|result| result["query_ms"].is_f64()));
}

#[test]
fn a_file_of_boxes_reads_back_with_its_layers_statics_and_seams() {
    let desk = desk_with_game();
    let scene = "world = { width = 30, height = 30, periodic = true }
        rect = [{ left = 27, top = 4, right = 33, bottom = 9 }]
        swarm = [{ count = 60, deviation = 40, name = 'a' }, { count = 30, deviation = 40, name = 'b' }]";
    desk.write("a.toml", scene);
    for (input, layers) in [("game.csv --static walls.csv", "bullet:enemy,bullet:static"), ("a.toml", "a:b,a:static")] {
        let first = race(&desk, &format!("{input} --pairs {layers} --boxes boxes.txt"));
        let again = race(&desk, &format!("boxes.txt --pairs {layers}"));
        assert!(
            number(&first["pairs"]) > 4.0 && first["pairs"] == again["pairs"] && first["boxes"] == again["boxes"],
            "{input}"
        );
    }
}

#[test]
fn a_static_that_is_listed_once_is_in_whichever_frame_is_taken() {
    let desk = Desk::new();
    desk.write("a.csv", format!("{GAME}0,post,static,51,0,1\n"));
    let columns = "Properties=species:S:1:pos:R:3:radius:R:1:layer:S:1";
    desk.write("a.xyz", format!("1\n{columns}\nA 0 0 0 1 static\n1\n{columns}\nA 1 0 0 1 bullet\n"));
    for input in ["a.csv", "a.xyz"] {
        let race = race(&desk, &format!("{input} --frame 1"));
        assert_eq!([&race["statics"], &race["pairs"]], [1, 1], "{input}");
    }
}

#[test]
fn queries_and_missed_pairs_reach_across_seams() {
    let desk = Desk::new();
    let comment = r#"Lattice="10 0 0 0 10 0 0 0 1" Properties=species:S:1:pos:R:3:radius:R:1 pbc="T T F""#;
    desk.write("a.xyz", format!("2\n{comment}\nA 0.5 5 0 0.25\nB 9.5 5 0 0.75\n"));
    let race = race(&desk, "a.xyz --queries 2 --query-radius 1");
    assert_eq!([&race["queries"], &race["answers"]], [2, 4]);

    desk.write("none.csv", "a,b\n");
    let check = desk.expect(1, "broadphase a.xyz --check none.csv --json").0;
    let boxes = &serde_json::from_str::<Value>(&check).unwrap()["first_missed"][0]["boxes"];
    assert_eq!(boxes[0][0], boxes[1][2], "the boxes that are shown must touch");
    desk.write("check.json", check);
    assert_has(&desk.expect(2, "compare check.json check.json").1, &["times nothing"]);
}

#[test]
fn layer_names_stay_text() {
    let desk = Desk::new();
    desk.write("a.csv", "x,y,radius,layer\n0,0,1,<b>x</b>\n1,0,1,=1+1\n");
    assert_eq!(race(&desk, "a.csv --pairs <b>x</b>:=1+1 --boxes b.csv --report a.html")["pairs"], 1);
    assert!(desk.read("b.csv").ends_with(",'=1+1\n") && !desk.read("a.html").contains("<b>x"));
    assert_eq!(race(&desk, "b.csv --pairs <b>x</b>:=1+1")["pairs"], 1);
}

#[test]
fn bad_layers_statics_and_queries_are_refused_with_their_cause() {
    let desk = desk_with_game();
    desk.write("clash.csv", WALLS.replace("post", "e1"));
    desk.write("inside-out.csv", "left,top,right,bottom\n0,5,1,4\n");
    desk.write("moving.csv", "frame,id,x,y,radius\n0,w,0,0,1\n1,w,5,0,1\n");
    desk.write("twice.csv", "id,left,top,right,bottom\nw,0,0,1,1\nw,5,0,6,1\n");
    desk.write("lone.csv", "id,left,top,right,bottom,seam_copy\nw,0,0,1,1,1\n");
    desk.write("points.csv", "x,y\n0,0\n");
    desk.write("late.csv", format!("{GAME}1,door,static,0,0,1\n"));
    desk.write("door.csv", format!("{GAME}0,door,static,0,0,1\n1,door,static,0,0,1\n2,b1,bullet,0,0,1\n"));
    desk.write(
        "many.csv",
        (0..256).fold("x,y,radius,layer\n".to_owned(), |rows, layer| rows + &format!("0,0,1,{layer}\n")),
    );
    for (words, cause) in [
        ("game.csv --pairs bullet:enmy", "there is no layer \"enmy\"; the layers are \"bullet\", \"enemy\""),
        ("game.csv --pairs bullet:static", "there is no layer \"static\""),
        ("game.csv --pairs bullet", "not two layers around a colon"),
        ("game.csv --static walls.csv --pairs static:static", "statics never pair"),
        ("game.csv --layer-column team", "no column \"team\""),
        ("game.csv --static clash.csv --boxes b.csv", "both have the id \"e1\""),
        ("game.csv --static inside-out.csv", "line 2: a box needs left <= right"),
        ("game.csv --static moving.csv", "line 3: the static \"w\" moves"),
        ("twice.csv", "line 3: id \"w\" is in this frame twice"),
        ("game.csv --static twice.csv", "line 3: two statics have the id \"w\", here and on line 2"),
        ("lone.csv", "line 2: a `seam_copy` needs an earlier row"),
        ("game.csv --static lone.csv", "line 2: a `seam_copy` needs an earlier row"),
        ("game.csv --static points.csv", "left, top, right and bottom\n"),
        ("late.csv", "line 8: the static \"door\" is in only some frames"),
        ("door.csv --frame 2", "line 8: the static \"door\" is in only some frames"),
        ("game.csv --static walls.csv --boxes walls.csv", "would overwrite the input"),
        ("game.csv --queries 5", "--query-radius"),
        ("game.csv --queries 2e6 --query-radius 1", "the limit is 1000000"),
        ("many.csv", "more than 255 layers"),
        ("gas --layer-column team", "is for a file"),
        ("walls.csv --check game.csv --discs", "--discs needs discs"),
    ] {
        assert_has(&desk.expect(2, &format!("broadphase {words}")).1, &[cause]);
    }
}

#[test]
fn a_narrow_phase_is_checked_and_grazes_fail_nobody() {
    let desk = Desk::new();
    // 0 and 1 overlap, and only the boxes of 0 and 2. 3 and 4 touch, but for rounding.
    desk.write("a.csv", "x,y,radius\n0,0,1\n-1,0,1\n1.8,1.8,1\n100.1,0,0.1\n100.3,0,0.1\n");
    let check = |pairs: &str, code, flag| {
        desk.write("pairs.csv", format!("a,b\n{pairs}"));
        let check: Value =
            serde_json::from_str(&desk.expect(code, &format!("broadphase a.csv --check pairs.csv --json {flag}")).0)
                .unwrap();
        ["missed", "extra", "grazes"].map(|field| number(&check[field]))
    };
    assert_eq!(check("0,1\n", 0, "--discs"), [0.0, 0.0, 1.0]);
    assert_eq!(check("0,1\n3,4\n0,2\n", 0, "--discs"), [0.0, 1.0, 1.0]);
    assert_eq!(check("3,4\n", 1, "--discs"), [1.0, 0.0, 1.0]);
    assert_eq!(check("0,1\n", 1, ""), [1.0, 0.0, 1.0]);
}

#[test]
fn a_users_program_is_ranked_by_its_own_times() {
    let desk = desk_with_game();
    let line = "broadphase game.csv --static walls.csv --pairs enemy:enemy,bullet:static --check pairs.csv --times times.csv --repeats 1";
    desk.write("pairs.csv", "frame,a,b\n0,e1,e2\n1,wall,b1\n");
    desk.write("times.csv", "frame,ms\n0,9e6\n1,5e6\n0,1e6\n");
    let race = desk.json(&format!("{line} --report a.html"));
    let yours = &race["results"][0];
    assert_eq!(
        [&yours["method"], &yours["frame_ms"]["mean"], &yours["frame_ms"]["busiest"]],
        [&json!("yours"), &json!(3e6), &json!(5e6)]
    );
    assert!(race["best"]["method"] != "yours" && race["grazes"] == 0);
    assert_has(&desk.read("a.html"), &["Yours takes", "it timed itself"]);

    desk.write("times.csv", "frame,ms\n0,0\n1,0\n");
    assert!(desk.expect(0, line).0.starts_with("The best is yours"));
    desk.write("pairs.csv", "frame,a,b\n0,e1,e2\n");
    let (out, error) = desk.expect(1, line);
    assert!(
        !out.contains("The best is yours") && out.contains("frame 1: b1") && error.contains("lacks 1 pair"),
        "{out}"
    );
    for (times, cause) in [
        ("0,1\n", "no time for frame 1"),
        ("0,1\n1,-1\n", "line 3: column `ms` must be from 0"),
        ("7,1\n", "frame 7 is not among"),
    ] {
        desk.write("times.csv", format!("frame,ms\n{times}"));
        assert_has(&desk.expect(2, line).1, &[cause]);
    }
}

#[test]
fn two_races_are_compared_and_gated() {
    let desk = desk_with_game();
    let old = race(&desk, "game.csv");
    desk.write("old.json", old.to_string());
    let gate = |code, change: &dyn Fn(&mut Value), flags: &str| {
        let mut new = old.clone();
        change(&mut new);
        desk.write("new.json", new.to_string());
        let (out, error) = desk.expect(code, &format!("compare old.json new.json {flags}"));
        out + &error
    };
    let slower = |race: &mut Value| {
        race["results"][0]["frame_ms"]["mean"] = json!(1.3 * number(&old["results"][0]["frame_ms"]["mean"]))
    };
    assert_has(&gate(0, &slower, "--fail-above 31 --fail-counts-above 0"), &["+30.0%", "The gate passed."]);
    assert_has(&gate(1, &slower, "--fail-above 29"), &["grid (threads 1, cell size 30): its time rose by 30.0%"]);
    assert_has(
        &gate(1, &|race| race["results"][0]["box_tests"] = json!(99), "--fail-counts-above 5"),
        &["box tests rose"],
    );
    assert_has(&gate(1, &|race| race["results"][0]["missed"] = json!(1), "--fail-above 5"), &["no longer finds"]);
    assert_has(&gate(1, &|race| race["results"][0]["method"] = json!("x"), "--fail-above 5"), &["and no new one"]);
    assert_has(&gate(2, &|race| race["pairs"] = json!(7), ""), &["different work"]);
    desk.write("released.json", include_str!("../released/broadphase-format-1.json"));
    assert_has(&desk.expect(0, "compare released.json released.json --fail-above 0").0, &["1.000 times as long"]);
}

//! What the commands say of worlds in which things move, and balls come and go.

use std::collections::HashMap;

use crate::{Desk, assert_has};

/// The rows of a table, each by its columns' names.
fn rows(desk: &Desk, name: &str) -> Vec<HashMap<String, String>> {
    let text = desk.read(name);
    let mut lines = text.lines().map(|line| line.split(',').map(String::from));
    let header = lines.next().unwrap();
    lines.map(|cells| header.clone().zip(cells).collect()).collect()
}

#[test]
fn the_impulse_on_an_obstacle_is_the_momentum_that_the_balls_lose() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "world = { width = 60, height = 40, periodic = true }
        segment = [{ from = [50, 0], to = [50, 40], name = 'sink', absorb = true }]
        swarm = [{ count = 30, velocity = [100, 0], deviation = 5, region = { right = 40 } }]",
    );
    let run = desk.json("run a.toml --steps 60 --series s.csv");
    let series = rows(&desk, "s.csv");
    let column = |name: &str| series.iter().map(|row| row[name].parse().unwrap()).collect::<Vec<f64>>();
    let (momenta, impulses) = (column("momentum_x"), column("impulse_sink"));
    assert!((1..60).all(|step| (momenta[step - 1] - momenta[step] - impulses[step]).abs() < 1e-9));
    assert!((impulses.iter().sum::<f64>() - 3000.0).abs() < 1e-9 && column("momentum_y")[0].abs() < 1e-9);
    assert!((column("balls")[0], column("balls")[59]) == (30.0, 0.0) && run["balls"] == 0 && run["absorbed"] == 30);
}

#[test]
fn every_output_follows_a_ball_by_one_id_from_its_emitter_to_its_drain() {
    let desk = Desk::new();
    desk.expect(0, "run fountain --steps 400 --save half.snap");
    desk.expect(0, "run half.snap --steps 30 --save all.csv");
    let whole = desk.json("run fountain --steps 1200 --only 1010 --trace t.xyz --every 10 --collisions c.csv");
    assert!(whole["emitted"] == 3000 && whole["blocked"] == 0, "{whole}");

    let (table, trace, hits) = (rows(&desk, "all.csv"), desk.read("t.xyz"), rows(&desk, "c.csv"));
    let row = table.iter().find(|row| row["id"] == "1010").unwrap();
    let seen: Vec<Vec<&str>> =
        trace.lines().filter(|line| line.starts_with("X ")).map(|line| line.split(' ').collect()).collect();
    assert!(seen.len() > 5 && seen.iter().all(|cells| cells[9] == "1010" && cells[7] == row["radius"]));
    assert!(seen.iter().any(|cells| cells[1] == row["x"]) && trace.ends_with("Time=20.0\n"));
    let last = hits.last().unwrap();
    assert_eq!(["ball", "kind", "group"].map(|name| &last[name]), ["1010", "segment", "spray"]);
    assert!(["2", "3"].contains(&last["other"].as_str()));

    desk.expect(0, "broadphase half.snap --warmup 30 --frames 1 --boxes b.csv --method tuned --repeats 1");
    let mut boxes = rows(&desk, "b.csv");
    boxes.retain(|row| row["layer"] == "spray");
    assert!(boxes.iter().map(|row| &row["id"]).eq(table.iter().map(|row| &row["id"])));
}

#[test]
fn an_emitter_that_reaches_the_limit_says_so_once_and_the_run_keeps_all() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        "world = { width = 90, height = 90, max_balls = 40 }\nemitter = [{ from = [5, 5], to = [85, 5], rate = 200 }]",
    );
    let (out, warnings) = desk.expect(0, "run a.toml --steps 100 --save end.csv");
    assert_has(&warnings, &["limit of 40 balls", "max_balls"]);
    assert!(warnings.lines().count() == 1 && rows(&desk, "end.csv").len() == 40 && out.contains("100 steps"));
    assert_has(&desk.expect(0, "bench a.toml --steps 5 --repeats 1").1, &["its emitters rested"]);
}

#[test]
fn a_flow_is_timed_with_the_balls_that_it_has_and_is_its_own_baseline() {
    let desk = Desk::new();
    let bench = desk.json("bench fountain --steps 50 --repeats 1");
    let result = &bench["results"][0];
    assert!(result["start_balls"] == 0 && result["balls"].as_u64() > Some(400) && result["emitted"] == 125, "{result}");
    desk.write("old.json", bench.to_string());
    desk.expect(0, "bench fountain --steps 50 --repeats 1 --baseline old.json");
}

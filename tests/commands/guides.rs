//! The commands of the guides, run as they are printed.

use std::path::Path;

use crate::{Desk, Launch, assert_has, expect_exit};

/// Runs every `sh` block of `guide`, and returns what they print.
fn follow(guide: &str, desk: &Desk) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    std::os::unix::fs::symlink(root.join("examples"), desk.path("examples")).unwrap();
    let blocks = guide.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let mut shell = desk.shell(&format!("set -e\n{}", blocks.collect::<String>()));
    let folders = [Path::new(env!("CARGO_BIN_EXE_carom")).parent().unwrap().into(), root.join("target/python/bin")];
    let path = std::env::var_os("PATH").unwrap();
    shell.env("PATH", std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&path))).unwrap());
    expect_exit(0, shell.run()).0
}

#[test]
fn the_guide_to_ci_passes_its_gates() {
    let desk = Desk::new();
    crate::write_other_program(&desk, "", &crate::with_mean("1e9"));
    std::fs::rename(desk.path("rival"), desk.path("old-carom")).unwrap();
    assert_has(&follow(include_str!("../../docs/guides/ci.md"), &desk), &["The gate passed.", "the same"]);
    assert_has(&desk.read("gate.html"), &["The gate passed."]);
    assert_has(&desk.read("history.html"), &["times as fast as baseline.json"]);
}

#[test]
fn the_commands_in_the_guide_to_numpy_write_the_pressure_of_theory() {
    let desk = Desk::new();
    follow(include_str!("../../docs/guides/numpy.md"), &desk);
    let series = desk.read("series.csv");
    let sum_of = |name: &str| -> f64 {
        let column = series.lines().next().unwrap().split(',').position(|own| own == name).unwrap();
        series.lines().skip(1).map(|row| row.split(',').nth(column).unwrap().parse::<f64>().unwrap()).sum()
    };
    let z = sum_of("pressure") * (2000.0 * std::f64::consts::PI / 0.4) / sum_of("energy");
    // Kolafa and Rottner's fit gives 2.829.
    assert!((z / 2.829 - 1.0).abs() < 0.005, "{z}");
    assert_eq!(desk.read("paths.xyz").lines().next(), Some("100"));
}

#[test]
#[ignore = "needs Python and NumPy: run tests/run.sh"]
fn the_guide_to_the_piston_prints_what_it_shows_and_agrees_with_theory() {
    let guide = include_str!("../../docs/guides/adiabat.md");
    let out = follow(guide, &Desk::new());
    let printed = &out[out.find("area fraction").unwrap()..];
    assert_has(guide, &[printed]);
    for row in printed.lines().skip(1) {
        let figures: Vec<f64> = row.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
        assert!(
            (figures[1] / figures[2] - 1.0).abs() < 0.04 && (figures[3] / figures[4] - 1.0).abs() < 0.08,
            "{printed}"
        );
    }
    assert_eq!(printed.lines().count(), 5);
}

#[test]
#[ignore = "needs Python: run tests/run.sh"]
fn the_guide_to_broad_phases_leads_from_a_table_to_a_checked_answer() {
    let desk = Desk::new();
    let answers =
        ["The best is", "300 statics", "200 queries", "Yours: 0 missed, 0 extra, 0 repeated", "The gate passed."];
    assert_has(&follow(include_str!("../../docs/broadphase.md"), &desk), &answers);
    assert_has(&desk.read("game.html"), &["The best is", "bullet:enemy"]);
}

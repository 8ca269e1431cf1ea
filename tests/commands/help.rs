//! `-h` and `--help`.

use crate::{Desk, assert_has};

/// Those that `carom -h` lists.
fn commands(desk: &Desk) -> Vec<String> {
    let (out, _) = desk.expect(0, "-h");
    let listed = out.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let commands: Vec<String> = names.filter(|name| *name != "help").map(String::from).collect();
    assert!(commands.len() >= 9, "{out}");
    commands
}

#[test]
fn short_help_fits_one_screen_and_points_to_the_rest() {
    let desk = Desk::new();
    for command in commands(&desk).into_iter().chain([String::new()]) {
        let (out, _) = desk.expect(0, &format!("{command} -h"));
        assert!(out.lines().count() <= 24 && out.lines().all(|line| line.chars().count() <= 100), "{out}");
        assert!(command.is_empty() || out.contains(&format!("`carom {command} --help`")), "{out}");
    }
}

#[test]
fn the_engines_internals_are_only_in_the_long_help_under_their_own_heading() {
    const INTERNALS: [&str; 4] = ["--simd", "--tile-balls", "--halo", "--windows"];
    let desk = Desk::new();
    for command in ["bench", "sweep", "stress", "run", "verify"] {
        let [short, long] = ["-h", "--help"].map(|flag| desk.expect(0, &format!("{command} {flag}")).0);
        let (before, section) = long.split_once("Engine internals:").unwrap();
        assert_has(section, &INTERNALS);
        assert_has(before, &["--threads", "--cell-size"]);
        assert!(!INTERNALS.iter().any(|flag| short.contains(flag) || before.contains(flag)), "{short}\n{long}");
    }
}

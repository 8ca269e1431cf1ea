//! No output destroys data, whatever it is aimed at and however the program is stopped.

use std::fs;
use std::os::unix::fs::symlink;

use crate::child::Running;
use crate::{Desk, Launch, assert_has, eventually, expect_exit, send};

const SERIES_HEADER: &str = "step,time,energy";
const ENDLESS: &str = "run gas --balls 300 --steps 99999999999 --save a.snap --series s.csv --json";

fn desk_with_scene() -> Desk {
    let desk = Desk::new();
    desk.write("balls.csv", "x,y,vx,vy,radius\n5,5,9,0,1\n");
    desk.write("rects.csv", "x,y,width,height\n1,1,1,1\n");
    desk.write(
        "a.toml",
        "world = { width = 9, height = 9 }\nswarm = [{ file = 'balls.csv' }]\nrect = [{ file = 'rects.csv' }]",
    );
    desk
}

/// Starts [`ENDLESS`] after some shell commands, and waits until it has taken steps.
fn start_endless(desk: &Desk, preamble: &str) -> Running {
    let mut command = desk.shell(&format!("{preamble} exec \"$0\" {ENDLESS}"));
    let child = command.start_piped();
    eventually(|| (bytes_written(desk) > 0).then_some(()).ok_or("no output yet"));
    child
}

fn bytes_written(desk: &Desk) -> u64 {
    desk.file_names().iter().flat_map(|name| desk.path(name).metadata()).map(|file| file.len()).sum()
}

#[test]
fn streams_are_appended_to_under_every_name() {
    let desk = desk_with_scene();
    symlink("/dev/stdout", desk.path("link")).unwrap();
    for (name, redirect) in
        [("/dev/stdout", ""), ("-", ""), ("link", ""), ("log", ""), ("/dev/stderr", "2>&1"), ("/dev/fd/7", "7>&1")]
    {
        let line =
            format!("{{ echo keep; \"$0\" run a.toml --steps 2 --json --series {name} {redirect}; echo last; }}");
        for shell_redirect in [">>", ">"] {
            desk.write("log", "");
            expect_exit(0, desk.shell(&format!("{line} {shell_redirect} log")).run());
            let log = desk.read("log");
            let json = log[log.find('{').unwrap()..].strip_suffix("last\n").unwrap();
            assert!(log.starts_with(&format!("keep\n{SERIES_HEADER}")), "{name}: {log}");
            assert_eq!(serde_json::from_str::<serde_json::Value>(json).unwrap()["steps"], 2, "{name}");
        }
    }
}

#[test]
fn a_dash_pipes_a_clean_file() {
    let desk = desk_with_scene();
    for (line, start, lines) in [
        ("run a.toml --steps 2 --series -", SERIES_HEADER, 3),
        ("run a.toml --steps 2 --save -", "id,x,y", 2),
        ("run a.toml --steps 2 --trace -", "1\nLattice", 9),
        ("bench a.toml --steps 2 --csv -", "scene,", 2),
    ] {
        let (out, error) = desk.expect(0, line);
        assert!(out.starts_with(start) && out.lines().count() == lines && error.contains("a.toml"), "{line}: {out}");
    }
    let (out, _) = expect_exit(0, desk.shell("\"$0\" run a.toml --steps 99999999999 --series - | head -n 1").run());
    assert!(out.starts_with(SERIES_HEADER));
}

#[test]
fn two_outputs_on_one_stream_or_a_closed_descriptor_are_refused() {
    let desk = desk_with_scene();
    assert_has(&desk.expect(2, "run a.toml --series - --collisions /dev/stdout").1, &["two different outputs"]);
    let merged = desk.shell("\"$0\" run a.toml --series /dev/stderr --collisions /dev/stdout 2>&1").run();
    assert_has(&expect_exit(2, merged).0, &["two different outputs"]);
    for number in 3..8 {
        let line = format!("\"$0\" run a.toml --save b.csv --series /dev/fd/{number} {number}>&-");
        assert_has(&expect_exit(3, desk.shell(&line).run()).1, &["not open for writing"]);
    }
    desk.expect(0, "run a.toml --series /dev/null --collisions /dev/null");
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let desk = desk_with_scene();
    desk.write("old.json", desk.expect(0, "bench a.toml --steps 2 --json").0);
    desk.expect(0, "run a.toml --steps 2 --save a.snap --trace t.xyz");
    symlink("a.toml", desk.path("soft.csv")).unwrap();
    fs::hard_link(desk.path("a.toml"), desk.path("hard.csv")).unwrap();
    desk.write("moved.toml", "world = { width = 9, height = 9 }\nswarm = [{ file = 'balls.csv', offset = [1, 1] }]");
    let contents = || desk.file_names().iter().map(|name| fs::read(desk.path(name)).unwrap()).collect::<Vec<_>>();
    let before = contents();
    for line in [
        "run a.toml --series a.toml",
        "run a.toml --save soft.csv",
        "run a.toml --series hard.csv",
        "run a.toml --collisions ./balls.csv",
        "run a.toml --save rects.csv",
        "run moved.toml --save balls.csv",
        "run a.snap --series a.snap",
        "run t.xyz --save t.xyz",
        "bench a.toml --steps 2 --baseline old.json --csv old.json",
        "bench gas a.toml --step-times balls.csv",
        "sweep a.toml --report a.toml",
    ] {
        assert_has(&desk.expect(2, line).1, &["would overwrite the input"]);
    }
    assert!(contents() == before);
    for line in ["run a.snap --save a.snap", "run a.toml --save balls.csv", "run balls.csv --save balls.csv"] {
        desk.expect(0, line);
    }
}

#[test]
fn a_dangling_link_is_followed() {
    let desk = desk_with_scene();
    symlink("far.csv", desk.path("near.csv")).unwrap();
    assert_has(&desk.expect(2, "run a.toml --save near.csv --series far.csv").1, &["two different outputs"]);
    desk.expect(0, "run a.toml --save near.csv");
    assert!(desk.path("near.csv").is_symlink() && desk.read("far.csv").starts_with("id,x,y"));
    symlink("round.csv", desk.path("round.csv")).unwrap();
    assert_has(&desk.expect(3, "run a.toml --save round.csv").1, &["circle"]);
}

#[test]
fn termination_and_hangup_save_as_ctrl_c_does() {
    for signals in [&["TERM"][..], &["HUP"], &["TERM", "TERM", "HUP"]] {
        let desk = Desk::new();
        let child = start_endless(&desk, "");
        send(signals, child.id());
        let stopped: serde_json::Value = serde_json::from_str(&expect_exit(130, child.finish()).0).unwrap();
        assert_eq!(desk.file_names(), ["a.snap", "s.csv"]);
        assert_eq!(desk.json("run a.snap --steps 0")["checksum"], stopped["checksum"]);
    }
}

#[test]
fn an_ignored_hangup_stays_ignored() {
    let desk = Desk::new();
    let mut child = start_endless(&desk, "trap '' HUP;");
    send(&["HUP"], child.id());
    let written = bytes_written(&desk);
    eventually(|| (bytes_written(&desk) > written + 300_000).then_some(()).ok_or("it has stopped"));
    assert!(child.status().is_none());
    send(&["TERM"], child.id());
    expect_exit(130, child.finish());
}

#[test]
fn a_second_ctrl_c_leaves_no_temporary_file() {
    let desk = Desk::new();
    // Nobody opens the pipe's other end, so the first Ctrl-C is never acted on.
    expect_exit(0, desk.shell("mkfifo pipe").run());
    let mut child = desk.command("run bounce --save a.snap --series pipe").start();
    eventually(|| (desk.file_names().len() == 2).then_some(()).ok_or("no temporary file yet"));
    let status = eventually(|| {
        send(&["INT"], child.id());
        child.status().ok_or("still running")
    });
    assert_eq!((status.code(), desk.file_names()), (Some(130), vec!["pipe".into()]));
}

#[test]
fn a_failed_rename_keeps_the_finished_file_and_the_other_outputs() {
    let desk = Desk::new();
    let child = start_endless(&desk, "");
    fs::create_dir(desk.path("a.snap")).unwrap();
    send(&["INT"], child.id());
    let (out, error) = expect_exit(3, child.finish());
    let kept = error.trim_end().split_once("is kept as ").unwrap().1;
    let stopped: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert_eq!(desk.json(&format!("run {kept} --steps 0"))["checksum"], stopped["checksum"]);
    assert!(desk.read("s.csv").starts_with(SERIES_HEADER));
}

#[cfg(target_os = "linux")]
#[test]
fn the_last_whole_step_is_saved_whichever_other_output_fails() {
    for (full, other) in [("--series", "--collisions"), ("--collisions", "--series"), ("--trace", "--series")] {
        let desk = Desk::new();
        let line =
            format!("run gas --balls 900 --steps 99999999999 {full} /dev/full {other} b.csv --save a.snap --json");
        let (out, error) = desk.expect(3, &line);
        assert!(error.starts_with("error: cannot write /dev/full") && error.lines().count() == 1, "{error}");
        let steps = serde_json::from_str::<serde_json::Value>(&out).unwrap()["steps"].as_u64().unwrap();
        assert_eq!(
            desk.json("run a.snap --steps 2")["checksum"],
            desk.json(&format!("run gas --balls 900 --steps {}", steps + 2))["checksum"]
        );
        assert_eq!(desk.column("b.csv", "step").last().copied().unwrap_or_default(), steps as f64);
    }
}

#[test]
fn a_wedge_leaves_the_steps_before_it_saved() {
    let desk = Desk::new();
    // The second ball strikes the first, which fits between the walls exactly, in the third step.
    let balls = "ball = [{ x = 1, y = 4, radius = 1 }, { x = 0.6, y = 8, vy = -1, radius = 0.5 }]";
    desk.write("a.toml", format!("world = {{ width = 2, height = 20, dt = 1 }}\n{balls}"));
    assert_has(&desk.expect(3, "run a.toml --save a.snap --series s.csv").1, &["step 3", "wedged"]);
    assert!(desk.json("run a.snap --steps 0")["total_steps"] == 2 && desk.column("s.csv", "step") == [1.0, 2.0]);
}

//! Bad input gets one message that names the place and the cause, and exit code 2.

use crate::{Desk, Launch, assert_has};

#[test]
fn a_bad_scene_is_refused_with_its_file_line_and_cause() {
    let world = "[world]\nwidth = 20\nheight = 10\n";
    let ball = |keys: &str| format!("{world}[[ball]]\nx = 5\ny = 5\n{keys}\n");
    let cases = [
        (format!("{world}gravty = [0, 1]"), 4, "unknown key `gravty`: did you mean `gravity`?"),
        (format!("{world}[[balls]]"), 4, "did you mean `ball`?"),
        (format!("{world}friction = 1"), 4, "the keys here are width"),
        (format!("{world}[ball]"), 4, "double brackets"),
        (format!("{world}dt = nan"), 4, "`dt` must be positive and finite, not NaN"),
        (format!("{world}gravity = [0, inf]"), 4, "`gravity` must be a finite number"),
        (format!("{world}gravity = [0, 1, 2]"), 4, "`gravity` must be two numbers"),
        (format!("{world}restitution = 1.5"), 4, "`restitution` must be from 0 to 1"),
        (format!("{world}collapse_guard = -1"), 4, "`collapse_guard` must be a whole number"),
        (format!("{world}dt = '1/60'"), 4, "expected a number"),
        (format!("{world}area_fraction = 0.3"), 1, "either `width` and `height`, or `area_fraction`"),
        ("[world]\nwidth = 1e300\nheight = 1".into(), 1, "width must be positive, from"),
        (String::new(), 1, "no [world] table"),
        (ball("radius = 0"), 7, "`radius` must be positive"),
        (ball("radius = 1\nmass = -2"), 8, "`mass` must be positive"),
        (ball("radius = 1\nvx = 1e300"), 4, "ball 0: its velocity"),
        (ball("radius = 1\nvx = 1e20"), 4, "ball 0: at its speed it would cross the world"),
        (ball("radius = 1\ncolor = 'blurple'"), 8, "not a color"),
        (ball(""), 4, "the key `radius` is missing"),
        (ball("radius = 6"), 4, "cannot fit"),
        (ball("radius = 1e-12"), 4, "too small for a world this large"),
        (ball("radius = 1\n[[ball]]\nx = 6\ny = 5\nradius = 1"), 4, "ball 0 overlaps ball 1 (line 8)"),
        (ball("radius = 1\n[[rect]]\nx = 0\ny = 0\nwidth = 9\nheight = 9"), 4, "ball 0 overlaps rect 0 (line 8)"),
        (
            ball("radius = 1\n[[segment]]\nfrom = [0, 0]\nto = [1, 1]\n[[peg]]\nx = 5\ny = 6\nradius = 1"),
            4,
            "ball 0 overlaps peg 0 (line 11)",
        ),
        (format!("{world}[[ball]]\nx = 25\ny = 5\nradius = 1"), 4, "outside the world, beyond the right wall"),
        (format!("{world}[[rect]]\nleft = 5\ntop = 1\nright = 2\nbottom = 3"), 4, "rect 0: its right edge (2)"),
        (format!("{world}[[rect]]\nleft = 5\ny = 1"), 4, "a rect needs all of"),
        (format!("{world}[[swarm]]\ncount = 100"), 4, "100 balls cannot fit"),
        (format!("{world}[[swarm]]\ncount = 56"), 4, "56 balls cannot fit"),
        (format!("{world}[[swarm]]\ncount = 1e12"), 4, "too many"),
        (format!("{world}[[swarm]]\ncount = 1\noffset = [1, 1]"), 4, "`offset` is for a swarm with a `file`"),
        (format!("{world}[[swarm]]\nradius = 1"), 4, "needs a `count` or a `file`"),
        (format!("{world}a = {}", "[".repeat(100_000)), 4, "recurs"),
    ];
    let desk = Desk::new();
    for (text, line, cause) in cases {
        desk.write("bad.toml", text);
        let (out, error) = desk.expect(2, "run bad.toml");
        assert_has(&error, &[&format!("error: bad.toml, line {line}: "), cause]);
        assert!(out.is_empty() && error.lines().count() == 1, "{error}");
    }
}

#[test]
fn an_overlap_of_a_thousandth_is_accepted_and_no_more() {
    let desk = Desk::new();
    for (x, code) in [(6.998, 0), (6.997, 2)] {
        desk.write("a.toml", format!("world = {{ width = 20, height = 10 }}\nball = [{{ x = 5, y = 5, radius = 1 }}, {{ x = {x}, y = 5, radius = 1 }}]"));
        assert_eq!(desk.expect(code, "run a.toml --steps 1").1.contains("--separate pushes"), code == 2);
    }
    assert_has(&desk.expect(0, "run a.toml --separate").1, &["moved 2 balls, by at most 0.00"]);
}

#[test]
fn bad_flags_are_refused() {
    let cases = [
        ("run gaz", "did you mean `gas`?"),
        ("run missing.toml", "missing.toml: cannot be read"),
        ("run .", "cannot be read"),
        ("run table.csv", "table.csv: cannot be read"),
        ("run bounce --balls 5", "no generated swarm"),
        ("stress cradle", "no generated swarm"),
        ("run gas --balls 0", "at least 1"),
        ("run gas --balls 1e11", "too many"),
        ("run gas --cell-size 1e-6", "would exhaust memory"),
        ("sweep gas --cell-size 4,1e-6", "would exhaust memory"),
        ("run gas --cell-size nan", "positive, finite"),
        ("run gas --cell-size -1", "positive, finite"),
        ("run gas --dt 0", "positive, finite"),
        ("run gas --threads 0", "at least 1"),
        ("run gas --threads 100000", "from 1 to 1024"),
        ("run gas --windows 0", "from 1 to 65536"),
        ("run gas --save end.txt", ".csv, .xyz or .snap"),
        ("run gas --save a.csv --series ./a.csv", "two different outputs"),
        ("bench gas --steps 0", "--steps"),
        ("bench gas --fail-above 5", "--baseline"),
        ("compare missing.json missing.json", "missing.json"),
    ];
    let desk = Desk::new();
    for (line, cause) in cases {
        assert_has(&desk.expect(2, line).1, &[cause]);
    }
    assert_eq!(desk.file_names(), [""; 0]);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let desk = Desk::new();
    for line in [
        "run gas --save no/a.csv",
        "bench gas --report no/a.html",
        "sweep gas --csv .",
        "stress gas --report no/a.html",
    ] {
        assert_has(&desk.expect(3, &format!("{line} --steps 99999999999")).1, &["cannot write"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn huge_input_is_refused_under_a_memory_cap() {
    let desk = Desk::new();
    std::fs::File::create(desk.path("huge.toml")).unwrap().set_len(1 << 30).unwrap();
    let cases = [
        ("run gas --balls 50000000", 3, "not enough memory"),
        ("run huge.toml", 2, "limit is 64 MiB"),
        ("run /dev/zero", 2, "not a text file"),
    ];
    for (line, code, cause) in cases {
        let mut capped = desk.shell(&format!("ulimit -v 1000000; exec \"$0\" {line}"));
        assert_has(&crate::expect_exit(code, capped.run()).1, &[cause]);
    }
}

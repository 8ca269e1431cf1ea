//! Tables and XYZ files as trackers and other programs write them, in every command that reads one.

use crate::{Desk, assert_has, number};

const THREE_FRAMES: &str = "frame,id,x,y,vx,vy,radius
120,a,2,5,3,0,0.5
120,b,20,5,-3,0,0.5
122,a,8,5,3,0,0.5
121,a,5,5,3,0,0.5
121,b,17,5,-3,0,0.5
122,b,14,5,-3,0,0.5
";

/// As TrackMate writes it.
const FOUR_HEADERS: &str = "LABEL,ID,POSITION_X,POSITION_Y,POSITION_Z,FRAME,RADIUS
Label,Spot ID,X,Y,Z,Frame,Radius
Label,Spot ID,X,Y,Z,Frame,R
,,(micron),(micron),(micron),,(micron)
ID1,1,10,10,0,0,3
ID2,2,14,10,0,0,3
ID3,3,11,10,0,1,3
ID4,4,30,10,0,1,3
";

const WALKERS: &str = "# frames a second: 25\n# id frame x y\n1\t0\t1.0\t1.0\n2\t0\t1.5\t1.0\n";

/// The x of each ball at the start of `run` with these words.
fn places(desk: &Desk, words: &str) -> Vec<f64> {
    desk.expect(0, &format!("run {words} --steps 0 --save out.csv"));
    desk.column("out.csv", "x")
}

/// The frames, the boxes and the pairs that `broadphase` finds with these words.
fn counts(desk: &Desk, words: &str) -> [f64; 3] {
    let race = desk.json(&format!("broadphase {words} --method sap,tuned --repeats 1"));
    ["frames", "boxes", "pairs"].map(|field| number(&race[field]))
}

#[test]
fn one_frame_of_a_table_is_run_and_by_default_the_last() {
    let desk = Desk::new();
    desk.write("a.csv", THREE_FRAMES);
    assert_has(&desk.expect(0, "run a.csv").1, &["took the last of its 3 frames, which is frame 122"]);
    for (flag, expected) in [("", [8.0, 14.0]), ("--frame 120", [2.0, 20.0]), ("--frame -2", [5.0, 17.0])] {
        assert_eq!(places(&desk, &format!("a.csv {flag}")), expected);
    }
    assert_has(&desk.expect(2, "run a.csv --frame 0").1, &["no frame 0", "numbered from 120 to 122"]);
    assert_has(&desk.expect(2, "run a.csv --save a.csv").1, &["would overwrite the input"]);
    assert_has(&desk.expect(2, "run gas --frame 1").1, &["takes no balls from a table"]);
    assert_eq!(
        [counts(&desk, "a.csv --frame 121"), counts(&desk, "a.csv --frame 121 --frames 5")],
        [[1.0, 2.0, 0.0], [2.0, 4.0, 0.0]]
    );

    let scene = |keys: &str| {
        desk.write("a.toml", format!("world = {{ width = 30, height = 9 }}\n[[swarm]]\nfile = 'a.csv'\n{keys}"))
    };
    scene("");
    assert_has(&desk.expect(2, "run a.toml").1, &["has 3 frames", "`frame = 120`"]);
    scene("frame = 121");
    assert_eq!([places(&desk, "a.toml"), places(&desk, "a.toml --frame -1")], [[5.0, 17.0], [8.0, 14.0]]);
}

#[test]
fn frames_that_are_told_apart_in_another_way_are_never_merged() {
    let desk = Desk::new();
    for (heading, cause) in [
        ("time", "name it `frame`"),
        ("Slice n°", "name it `frame`"),
        ("turn", "line 4: this row has the `id` of line 2"),
    ] {
        desk.write("a.csv", THREE_FRAMES.replace("frame", heading));
        assert_has(&desk.expect(2, "run a.csv").1, &[cause]);
    }
    desk.write("a.csv", "particle,x,y,radius,photo\n0,10,10,1,0\n1,30,30,1,0\n0,15,10,1,1\n");
    assert_has(&desk.expect(2, "broadphase a.csv").1, &["line 4: column \"particle\"", "another frame"]);
    desk.write("a.csv", "frame,x,y,width,height\n0,1,1,1,1\n1,2,1,1,1\n");
    desk.write("a.toml", "world = { width = 9, height = 9 }\nrect = [{ file = 'a.csv' }]");
    assert_has(&desk.expect(2, "run a.toml").1, &["line 3", "the same in all frames"]);
}

#[test]
fn rows_of_headings_and_units_under_the_header_are_no_data() {
    let desk = Desk::new();
    let one_row_of_units =
        FOUR_HEADERS.lines().filter(|line| !line.starts_with("Label")).collect::<Vec<_>>().join("\n");
    for text in
        [FOUR_HEADERS.into(), one_row_of_units, FOUR_HEADERS.replace(',', ";"), format!("Spots\n\n{FOUR_HEADERS}")]
    {
        desk.write("a.csv", &text);
        assert_eq!([counts(&desk, "a.csv"), counts(&desk, "a.csv --radius 0.1")], [[2.0, 4.0, 1.0]; 2], "{text}");
        assert_eq!(places(&desk, "a.csv"), [11.0, 30.0]);
    }
    for (rows, cause) in [
        ("mm,mm,cm\n1,1,1", "line 2: `x` is in mm and `radius` in cm"),
        ("1 mm,2 mm,1 mm", "line 2: column `x`"),
        ("NaN,NaN,NaN", "line 2: column `x`"),
        ("NA,NA,NA", "line 2: column `x`"),
        ("1,1,1\nmm,mm,mm", "line 3: column `x`"),
    ] {
        desk.write("a.csv", format!("x,y,radius\n{rows}\n"));
        assert_has(&desk.expect(2, "run a.csv").1, &[cause]);
    }
    desk.write("a.csv", "id x y radius\na,1,1,1\n");
    assert_has(&desk.expect(2, "run a.csv").1, &["line 2: the row has 1 field"]);
}

#[test]
fn tables_are_read_as_pandas_writes_them() {
    let desk = Desk::new();
    for text in [
        "frame,y,x,frame,particle\n0,5,9,0,0\n1,5,10,1,0\n1,5,40,1,1\n",
        ",x,y\n,mean,mean\nparticle,,\n0,10,20\n1,40,40\n",
    ] {
        desk.write("a.csv", text);
        assert_eq!(places(&desk, "a.csv --radius 1"), [10.0, 40.0]);
    }
    desk.write("a.csv", "frame,y,x,frame\n0,5,9,1\n");
    assert_has(&desk.expect(2, "run a.csv --radius 1").1, &["a different `frame`"]);
}

#[test]
fn a_radius_serves_any_file_that_has_none() {
    let desk = Desk::new();
    desk.write("a.csv", "frame,id,x,y,r\n0,1,1.0,1.0,255\n0,2,1.4,1.0,0\n0,3,5,5,0\n");
    desk.write("a.txt", WALKERS);
    desk.write("a.xyz", "2\nplain XYZ\nH 1 1 0\nH 1.5 1 0\n");
    for name in ["a.csv", "a.txt", "a.xyz"] {
        for command in ["broadphase", "run", "bench", "sweep", "verify"] {
            assert_has(&desk.expect(2, &format!("{command} {name}")).1, &["`radius`", "--radius"]);
        }
        assert_eq!(counts(&desk, &format!("{name} --radius 0.25"))[2], 1.0);
        desk.write(
            "a.toml",
            format!("world = {{ width = 9, height = 9 }}\nswarm = [{{ file = '{name}', radius = 0.125 }}]"),
        );
        for words in [format!("{name} --radius 0.125"), "a.toml".into()] {
            places(&desk, &words);
            assert_eq!(desk.column("out.csv", "radius")[..2], [0.125; 2]);
        }
    }
    assert_has(&desk.expect(0, "run out.csv --radius 2").1, &["the radius 2 is not used"]);
}

#[test]
fn a_file_of_no_known_kind_is_called_no_scene() {
    let desk = Desk::new();
    desk.write("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01");
    desk.write("notes.txt", "Dear diary,\n");
    for line in ["broadphase a.png", "run a.png", "run notes.txt"] {
        assert_has(&desk.expect(2, line).1, &["this is no scene"]);
    }
    desk.write("scene.txt", "ball = [{ x = 1, y = 1, radius = 1 }]\n[world]\nwidht = 9\n");
    assert_has(&desk.expect(2, "run scene.txt").1, &["did you mean `width`"]);
}

#[test]
fn a_table_of_any_name_may_be_larger_than_a_scene_file() {
    let desk = Desk::new();
    desk.write("a.dat", format!("x,y,radius,note\n5,5,1,{}\n9,5,1,\n", "a".repeat(65 << 20)));
    assert_eq!(places(&desk, "a.dat"), [5.0, 9.0]);
}

#[test]
fn an_xyz_file_is_periodic_where_ase_says_so() {
    let desk = Desk::new();
    let file = |keys: &str| {
        format!(
            "2\n{keys} Properties=species:S:1:pos:R:3:velo:R:3:radius:R:1\nH 8.5 5 0 4 0 0 0.5\nH 1.5 5 0 0 0 0 0.5\n"
        )
    };
    let lattice = "Lattice=\"10 0 0 0 10 0 0 0 1\"";
    for keys in
        [lattice.into(), format!("{lattice} pbc='T T T'"), "Lattice=[[10, 0, 0], [0, 10, 0], [0, 0, 1]] pbc=T".into()]
    {
        desk.write("a.xyz", file(&keys));
        let run = desk.json("run a.xyz --steps 60 --save out.csv");
        assert!(run["collisions"]["ball"] == 1 && run["collisions"]["wall"] == 0, "{keys}");
        assert!(desk.column("out.csv", "x").iter().zip([0.5, 3.5]).all(|(x, expected)| (x - expected).abs() < 1e-12));
    }
    for keys in [String::new(), format!("{lattice} pbc=\"F F F\"")] {
        desk.write("a.xyz", file(&keys));
        assert_eq!(desk.json("run a.xyz --steps 0")["periodic"], serde_json::json!([false, false]));
    }
    for (keys, cause) in
        [(format!("{lattice} pbc=yes"), "`pbc` must be like"), (lattice.replace("0 10", "5 10"), "upright `Lattice`")]
    {
        desk.write("a.xyz", file(&keys));
        ["run", "broadphase"]
            .iter()
            .for_each(|command| assert_has(&desk.expect(2, &format!("{command} a.xyz")).1, &[cause]));
    }
}

#[test]
fn names_in_any_letters_and_colours_are_read_back() {
    let desk = Desk::new();
    for name in ["pequeño", "pequen\u{303}o", "हिन्दी", "самые_маленькие_шарики", "total"]
    {
        let ball = format!("{{ x = 2, y = 2, radius = 1, name = '{name}', color = '#123456' }}");
        desk.write(
            "a.toml",
            format!("world = {{ width = 9, height = 9 }}\nball = [{{ x = 5, y = 5, radius = 1 }}, {ball}]"),
        );
        for file in ["a.csv", "a.xyz", "a.snap"] {
            desk.expect(0, &format!("run a.toml --steps 0 --save {file}"));
            let (out, notes) = desk.expect(0, &format!("run {file} --steps 0 --save - --trace t.xyz --only {name}"));
            assert!(out.ends_with(&format!("1.0,,\n1,2.0,2.0,0.0,0.0,1.0,1.0,#123456,{name}\n")), "{file}: {out}");
            assert!(!notes.contains("ignored"), "{notes}");
        }
    }
    desk.write("a.csv", "x,y,radius,group,color\n5,5,1,3,120\n");
    let (out, notes) = desk.expect(0, "run a.csv --steps 0 --save -");
    assert!(out.starts_with("id,x,y,vx,vy,radius,mass\n"));
    assert_has(&notes, &["ignored the column \"group\", because of line 2", "\"color\", because of line 2"]);
}

//! Every format round-trips, reads the same however it was saved, and survives damage without a panic.

use std::fs;
use std::path::Path;

use carom::{Ball, LoadError, Rect, Scene, Segment, State, Vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use tempfile::tempdir;

use crate::{built_in, world};

const TABLE: &str = "x,y,vx,vy,radius,mass\n10.5,20.25,-1.5,2,1.25,3\n40,50.5,0,-0.125,2,1\n";

/// Loads `contents` as the file `name`, which a scene in a large world names with `keys`.
fn load_with(name: &str, contents: impl AsRef<[u8]>, keys: &str) -> Result<State, LoadError> {
    let folder = tempdir().unwrap();
    fs::write(
        folder.path().join("scene.toml"),
        format!("[world]\nwidth = 5000\nheight = 5000\n{keys}\nfile = '{name}'"),
    )
    .unwrap();
    fs::write(folder.path().join(name), contents).unwrap();
    let is_whole_scene = name.ends_with(".toml") || name.ends_with(".snap");
    Scene::open(folder.path().join(if is_whole_scene { name } else { "scene.toml" }))?.build()
}

fn load(name: &str, contents: impl AsRef<[u8]>) -> Result<State, LoadError> {
    load_with(name, contents, "[[swarm]]")
}

fn saved(state: &State, name: &str) -> Vec<u8> {
    let folder = tempdir().unwrap();
    state.save(folder.path().join(name)).unwrap();
    fs::read(folder.path().join(name)).unwrap()
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn every_format_gives_back_every_bit() {
    for seed in 0..20 {
        let mut world = world(
            &Scene::built_in(["mixed", "bullets"][seed % 2])
                .unwrap()
                .with_balls(200)
                .with_seed(seed as u64)
                .build()
                .unwrap(),
        );
        world.advance(5).unwrap();
        for (id, size) in [1e-300, 1e-7, 1e20].into_iter().enumerate() {
            world.apply_impulse(id, world.ball(id).map(|ball| ball.velocity * -ball.mass).unwrap()).unwrap();
            world.apply_impulse(id, Vec2::new(size, -size / 3.0)).unwrap();
        }
        let state = world.state();
        assert_eq!(load("a.snap", saved(&state, "a.snap")).unwrap(), state);
        for name in ["a.csv", "a.xyz"] {
            // The step is short enough that the fastest ball stays within the limit on crossings.
            let loaded = load_with(name, saved(&state, name), "dt = 1e-15\n[[swarm]]").unwrap();
            assert_eq!(loaded.balls(), state.balls(), "{name}");
        }
    }
}

#[test]
fn a_ball_that_was_knocked_past_the_limit_on_speed_is_opened_again() {
    let scene = "width = 1e15\nheight = 1e15\ndt = 1e-16\n";
    let balls = "ball = [{ x = 4e14, y = 4e14, vx = 1e30, radius = 1e13, mass = 1e60 }, { x = 5e14, y = 4e14, radius = 1e13, mass = 1 }]";
    let mut world = world(&crate::from_toml(&format!("{balls}\n[world]\n{scene}")));
    world.step().unwrap();
    let state = world.state();
    assert!(state.balls()[1].velocity.x > 1.9e30);
    assert_eq!(load("a.snap", saved(&state, "a.snap")).unwrap(), state);
    for name in ["a.csv", "a.xyz"] {
        let folder = tempdir().unwrap();
        state.save(folder.path().join(name)).unwrap();
        let scene = Scene::open(folder.path().join(name)).unwrap().with_dt(1e-16);
        assert_eq!(scene.build().unwrap().balls(), state.balls(), "{name}");
    }
    assert!(load("a.csv", "x,y,radius,vx\n5,5,1,1e99\n").unwrap_err().to_string().contains("kinetic energy"));
}

#[test]
fn a_snapshot_of_the_naive_engine_resumes_with_its_overlaps() {
    let naive = |state: &State| crate::world_with(state, |options| options.engine = carom::Engine::Naive);
    let mut unbroken = naive(&built_in("maze", 500));
    unbroken.advance(20).unwrap();
    let state = load("a.snap", saved(&unbroken.state(), "a.snap")).unwrap();
    assert!(state.audit().max_overlap > 0.01);
    let mut resumed = naive(&state);
    assert_eq!((resumed.advance(9), resumed.state()), (unbroken.advance(9), unbroken.state()));
    let [exact, reference] = crate::both_engines(&state).map(|mut world| (world.advance(9), world.state()));
    assert_eq!(exact, reference);
}

#[test]
fn resuming_a_snapshot_gives_the_same_bits_as_never_stopping() {
    let mut unbroken = world(&built_in("pile", 1500));
    assert!(unbroken.advance(150).unwrap().guarded > 0, "the collapse guard's memory must matter");
    let mut resumed = world(&load("a.snap", saved(&unbroken.state(), "a.snap")).unwrap());
    assert_eq!(resumed.advance(50), unbroken.advance(50));
    assert_eq!(resumed.state(), unbroken.state());
}

#[test]
fn a_version_1_snapshot_opens_whole_and_goes_on() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/snapshot-version-1.snap");
    let state = Scene::open(path).unwrap().build().unwrap();
    assert_eq!(
        (state.steps(), state.balls().len(), state.rects().len(), state.settings().restitution),
        (200, 41, 1, 0.5)
    );
    assert_eq!((state.color(0).unwrap().rgb, state.color(1)), ([255, 99, 71], None));
    let mut world = world(&state);
    assert_eq!(world.checksum().to_string(), "f775fcadee7acec4");
    world.advance(1000).unwrap();
    assert!(world.asleep_count() > 35 && world.state().audit().max_overlap < 0.001);
}

fn released(name: &str) -> State {
    Scene::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name)).unwrap().build().unwrap()
}

#[test]
fn a_version_2_snapshot_opens_whole_with_its_sleepers() {
    // The swarm of this start has a drift, which scene-2.toml itself no longer gives it.
    let (start, scene) = (released("scene-2-start.snap"), released("scene-2.toml"));
    assert_eq!(
        (start.settings(), start.rects(), start.segments()),
        (scene.settings(), scene.rects(), scene.segments())
    );
    let drift = start.balls()[1].velocity - scene.balls()[1].velocity;
    for (id, (old, new)) in start.balls().iter().zip(scene.balls()).enumerate() {
        assert_eq!(*old, new.with_velocity(old.velocity));
        assert!((old.velocity - new.velocity - drift * f64::from(id > 0)).length() < 1e-12 && drift.y == 0.0);
    }
    let state = released("snapshot-version-2.snap");
    let mut resumed = world(&state);
    assert_eq!((state.settings(), state.segments(), state.steps()), (scene.settings(), scene.segments(), 200));
    assert_eq!((state.checksum().to_string(), resumed.asleep_count()), ("bc4cb27842045a7f".into(), 39));
    assert!((0..61).any(|id| state.image(id) != [0, 0]));
    resumed.advance(1000).unwrap();
    assert!(resumed.asleep_count() > 50 && resumed.state().audit().max_overlap < 0.001);
}

#[test]
fn a_version_6_snapshot_opens_whole_and_keeps_the_time_of_its_shorter_steps() {
    let (state, mut unbroken) = (released("snapshot-version-6.snap"), world(&released("snapshot-version-5.snap")));
    let (mut settings, before) = (*unbroken.settings(), unbroken.time());
    settings.dt = 0.125;
    unbroken.set_settings(settings).unwrap();
    unbroken.advance(8).unwrap();
    assert!(state == unbroken.state() && state.steps() == 158 && state.time() == before + 1.0);
}

#[test]
fn time_counts_each_step_at_the_dt_that_it_had() {
    let mut gas = world(&built_in("gas", 20));
    for (dt, width, time) in [(0.25, 0.0, 1.0), (0.5, 0.0, 3.0), (0.5, 1.0, 5.0), (0.125, 1.0, 5.5)] {
        let mut settings = *gas.settings();
        (settings.dt, settings.width) = (dt, settings.width + width);
        gas.set_settings(settings).unwrap();
        gas.advance(4).unwrap();
        let reopened = load("a.snap", saved(&gas.state(), "a.snap")).unwrap();
        assert_eq!([gas.time(), gas.clone().time(), world(&reopened).time()], [time; 3]);
    }
}

#[test]
fn a_version_5_snapshot_opens_whole_and_goes_on_like_its_scene() {
    let (state, mut unbroken) = (released("snapshot-version-5.snap"), world(&released("scene-5.toml")));
    let counts = unbroken.advance(state.steps()).unwrap();
    assert!(
        state == unbroken.state() && counts.stalls > 0 && state.serial(42) == 50 && state.group(42) == Some("rain")
    );
    let mut resumed = world(&state);
    assert!(resumed.advance(100) == unbroken.advance(100) && resumed.state() == unbroken.state());
}

#[test]
fn a_version_4_snapshot_opens_whole_and_goes_on_like_its_scene() {
    let (state, mut unbroken) = (released("snapshot-version-4.snap"), world(&released("scene-4.toml")));
    unbroken.advance(state.steps()).unwrap();
    assert!(state.checksum() == unbroken.checksum() && state.substeps() == 3 && unbroken.asleep_count() == 30);
    assert!(unbroken.balls().all(|(id, _)| state.is_asleep(id) == unbroken.is_asleep(id)));
}

#[test]
fn a_version_3_snapshot_opens_whole_and_goes_on_like_its_scene() {
    let (state, mut unbroken) = (released("snapshot-version-3.snap"), world(&released("scene-3.toml")));
    let mut settings = *unbroken.settings();
    // The snapshot has stored what was then the default.
    settings.settle = false;
    unbroken.set_settings(settings).unwrap();
    unbroken.advance(state.steps()).unwrap();
    assert!(state == unbroken.state() && state.group(0) == Some("pequeño"));
}

#[test]
fn a_saved_scene_file_opens_whole() {
    let state = released("saved-scene.toml");
    assert_eq!((state.checksum().to_string(), state.segments().len()), ("e26ebf3b688117f7".into(), 868));
    assert!(state.settings().settle && state.settings().restitution == 0.55);
}

#[test]
fn a_snapshot_has_the_oldest_version_that_holds_it() {
    let states = [built_in("maze", 20), released("scene-3.toml"), released("scene-2.toml"), built_in("pile", 20)];
    assert_eq!(states.map(|state| saved(&state, "a.snap")[8]), [1, 2, 4, 4]);
}

#[test]
fn a_snapshot_that_is_cut_altered_or_newer_is_refused() {
    let (whole, fourth) = (saved(&built_in("maze", 20), "a.snap"), saved(&built_in("pile", 20), "a.snap"));
    let second = include_bytes!("../released/snapshot-version-2.snap").to_vec();
    let third = include_bytes!("../released/snapshot-version-3.snap").to_vec();
    let fifth = include_bytes!("../released/snapshot-version-5.snap").to_vec();
    let sixth = include_bytes!("../released/snapshot-version-6.snap").to_vec();
    for (whole, at) in [&whole, &second, &third, &fourth, &fifth, &sixth]
        .into_iter()
        .flat_map(|whole| (0..whole.len()).map(move |at| (whole, at)))
    {
        assert!(load("a.snap", &whole[..at]).unwrap_err().to_string().contains("cut short"), "{at}");
        let mut altered = whole.clone();
        altered[at] ^= 1 << (at % 8);
        assert!(load("a.snap", altered).unwrap_err().to_string().contains("damaged"), "{at}");
    }
    let newer = [&whole[..8], &[7], &whole[9..]].concat();
    assert!(load("a.snap", newer).unwrap_err().to_string().contains("version 7"));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = load("a.csv", TABLE).unwrap();
    assert_eq!(
        expected.balls()[0],
        Ball::new(Vec2::new(10.5, 20.25), 1.25).with_velocity(Vec2::new(-1.5, 2.0)).with_mass(3.0)
    );
    let each_line = |change: fn(usize, &str) -> String| {
        TABLE.lines().enumerate().map(|(row, line)| change(row, line) + "\n").collect::<String>()
    };
    let texts =
        [
            format!("\u{feff}{TABLE}"),
            TABLE.replace('\n', "\r\n"),
            TABLE.replace('\n', "\r"),
            TABLE.trim_end().into(),
            TABLE.replace(',', ";").replace('.', ","),
            format!("sep=;\n{}", TABLE.replace(',', ";")),
            TABLE.replace(',', "\t"),
            TABLE.replace(',', "\t").replace('.', ","),
            TABLE.replace(',', " , "),
            format!("# {}", TABLE.replace(',', "   ")),
            TABLE.to_uppercase().replace("VX", "V_x").replace('-', "\u{2212}"),
            TABLE.replace('\n', "\n\n,,,,,\n  \n# a remark\n"),
            format!("My \"best\" run, with x, y, radius\n\n{TABLE}"),
            each_line(|_, line| format!("\"{}\"", line.replace(',', "\", \""))),
            each_line(|_, line| format!("\"{}\"", line.replace(',', "\",\"").replace('.', ","))),
            each_line(|_, line| line.rsplit(',').collect::<Vec<_>>().join(",")),
            each_line(|_, line| format!("{line},")),
            each_line(|row, line| {
                if row == 0 { format!(",{line},note,id") } else { format!("{row},{line},\"two\nlines, v1.5\",7") }
            }),
        ];
    let marked = format!("\u{feff}{TABLE}");
    let encodings =
        [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), [b"Caf\xe9\n", TABLE.as_bytes()].concat()];
    for bytes in texts.map(String::into_bytes).into_iter().chain(encodings) {
        assert_eq!(load("a.csv", &bytes).as_ref(), Ok(&expected), "{}", String::from_utf8_lossy(&bytes));
    }
    assert!(load("a.csv", utf16(TABLE, u16::to_le_bytes)).unwrap_err().to_string().contains("no header"));
}

#[test]
fn a_doubtful_table_is_refused_with_its_line_and_the_cause() {
    let cases = [
        ("x,y,radius\n5,5,1\n\n\n9,9\n", 5, "has 2 fields"),
        ("x,y,radius\n5,5,1\n9\n", 3, "has 1 field,"),
        ("x,y,radius\n5,5,5,1\n", 2, "decimal commas need semicolons"),
        ("x;y;radius\n1.234;5;1\n9;9,5;1\n", 3, "may group thousands"),
        ("x\ty\tradius\n1,234\t5\t1\n", 2, "could be a decimal or a thousand"),
        ("x,y,radius\n5,abc,1\n", 2, "column `y`: \"abc\" is not a number"),
        ("x,y,radius\n5,NaN,1\n", 2, "not a finite number"),
        ("x,y,radius,mass\n5,5,1,\n", 2, "column `mass` is empty"),
        ("x,y,radius\r5,5,1\r9,9,-1\r", 3, "radius must be positive"),
        ("x,y,radius\n5,5,1\n5,6,1\n", 2, "ball 0 overlaps ball 1 (line 3)"),
        ("title\nx,y,X,radius\n", 2, "two columns named `x`"),
        ("x,y,r\n", 1, "no column `radius`"),
        ("x,y,radius,mass (kg)\n", 1, "meant to be `mass`"),
        ("x,y,radius,vel_x\n", 1, "meant to be `vx`"),
        ("x,y,radius,note\n5,5,1,\"open\n9,9,1,b\n", 2, "never closed"),
        ("5,5,1\n", 1, "no header"),
        ("", 1, "no header"),
    ];
    for (text, line, cause) in cases {
        let error = load("a.csv", text).unwrap_err();
        assert!(
            error.file().ends_with("a.csv") && error.line() == Some(line) && error.to_string().contains(cause),
            "{text:?}: {error}"
        );
    }
}

#[test]
fn rects_come_from_a_table_in_either_form() {
    for text in ["left,top,right,bottom\n1,2,4,2\n", "Width;Height;X;Y\n3,0;0;1;2\n"] {
        assert_eq!(load_with("a.csv", text, "[[rect]]").unwrap().rects(), [Rect::new(1.0, 2.0, 4.0, 2.0)]);
    }
    assert_eq!(load_with("a.csv", "x,y,width,height\n1,1,1,1\n1,2,-3,0\n", "[[rect]]").unwrap_err().line(), Some(3));
}

#[test]
fn segments_come_from_a_table_with_or_without_a_radius() {
    let read = |text: &str, keys: &str| load_with("a.csv", text, &format!("[[segment]]\n{keys}"));
    let segment = |radius| [Segment::new(Vec2::new(1.0, 2.0), Vec2::new(3.5, 4.0), radius)];
    assert_eq!(read("x1,y1,x2,y2\n1,2,3.5,4\n", "").unwrap().segments(), segment(0.0));
    assert_eq!(
        read("Name;Y2;X2;Y_1;X_1;angle\nwall;3;3,5;1;1;39\n", "radius = 2\noffset = [0, 1]").unwrap().segments(),
        segment(2.0)
    );
    assert_eq!(read("x1,y1,x2,y2,radius\n1,2,3.5,4,0.5\n", "radius = 2").unwrap().segments(), segment(0.5));
    for (text, cause) in [
        ("x1,y1,x2\n1,2,3\n", "no column `y2`"),
        ("x1,y1,x2,y2,thickness\n1,2,3,4,1\n", "give half of it in a column `radius`"),
        ("x1,y1,x2,y2,radius\n1,2,3,4,1\n1,2,3,4,-1\n", "line 3: segment 1: its radius"),
        ("x1,y1,z1,x2,y2,z2\n1,2,0,3,4,0\n1,2,0,3,4,5\n", "two-dimensional"),
    ] {
        let error = read(text, "").unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn xyz_carries_the_seams_and_the_images_out_and_in() {
    let mut world = world(&crate::from_toml(
        "world = { width = 30, height = 20, periodic = [true, false] }\nswarm = [{ count = 40 }]",
    ));
    world.advance(300).unwrap();
    let (state, folder) = (world.state(), tempdir().unwrap());
    let text = String::from_utf8(saved(&state, "a.xyz")).unwrap();
    assert!(text.contains("pbc=\"T F F\"") && (0..40).any(|id| state.image(id)[0] < 0));
    let open = |text: String| {
        fs::write(folder.path().join("a.xyz"), text).unwrap();
        Scene::open(folder.path().join("a.xyz")).unwrap().build()
    };
    for pbc in ["\"T F F\"", "[True, False, True]"] {
        let loaded = open(text.replace("\"T F F\"", pbc)).unwrap();
        assert_eq!((loaded.settings(), loaded.balls()), (state.settings(), state.balls()));
        assert!((0..40).all(|id| loaded.image(id) == state.image(id)));
    }
    assert!(open(text.replace("Lattice", "Other")).unwrap_err().to_string().contains("upright `Lattice`"));
    let unwrapped =
        open("1\nLattice=\"9 0 0 0 9 0 0 0 1\" Properties=pos:R:3:radius:R:1 pbc=\"T T T\"\n-1 20 0 1\n".into())
            .unwrap();
    assert_eq!((unwrapped.balls()[0].position, unwrapped.image(0)), (Vec2::new(8.0, 2.0), [-1, 2]));
}

#[test]
fn what_ase_writes_back_is_read() {
    let ours = load("a.xyz", include_bytes!("../released/trace.xyz")).unwrap();
    let with_momenta_only = include_str!("../released/ase-momenta.xyz");
    for text in [include_str!("../released/ase-rewritten.xyz"), with_momenta_only] {
        let theirs = load("a.xyz", text).unwrap();
        assert_eq!(theirs.balls().len(), ours.balls().len());
        for (a, b) in ours.balls().iter().zip(theirs.balls()) {
            let errors = [
                (a.position - b.position).length(),
                (a.velocity - b.velocity).length(),
                a.radius - b.radius,
                a.mass - b.mass,
            ];
            assert!(errors.iter().all(|error| error.abs() < 1e-6), "{a:?}, {b:?}");
        }
    }
}

#[test]
fn a_doubtful_xyz_file_is_refused() {
    let frame = |z: &str, momentum: &str| {
        format!(
            "1\nProperties=species:S:1:pos:R:3:radius:R:1:velo:R:3:masses:R:1:momenta:R:3\nX 5 5 0 1 1 0 {z} 2 {momentum} 0 0\n"
        )
    };
    let (good, other) = (frame("0", "2"), frame("0", "2").replace("X 5", "X 7"));
    let cases = [
        (frame("0", "4"), "disagree"),
        (frame("1", "2"), "two-dimensional"),
        (good.replace("1\nP", "2\nP"), "cut short"),
        (good.clone() + &other, "2 frames"),
        ("1\nplain\nX 5 5 0\n".into(), "Properties"),
    ];
    for (text, cause) in cases {
        assert!(load("a.xyz", &text).unwrap_err().to_string().contains(cause), "{text}");
    }
    assert_eq!(load_with("a.xyz", good + &other, "[[swarm]]\nframe = -1").unwrap().balls()[0].position.x, 7.0);
}

#[test]
fn a_scene_reads_the_same_however_it_was_saved() {
    let text =
        "[world]\nwidth = 80.0\nheight = 60.0\ngravity = [0.0, 9.0]\n[[swarm]]\ncount = 10\nradius = [1.0, 2.0]\n";
    let marked = format!("\u{feff}{text}");
    let variants = [text.replace(".0", ""), text.replace("= 10", "= 1e1"), text.replace('\n', "\r\n"), marked.clone()];
    for bytes in variants.map(String::into_bytes).into_iter().chain([utf16(&marked, u16::to_le_bytes)]) {
        assert_eq!(load("a.toml", bytes), Ok(load("a.toml", text).unwrap()));
    }
}

#[test]
fn overlaps_are_separated_on_request() {
    let balls: String = (0..400)
        .map(|id| {
            format!(
                "[[ball]]\nx = {}\ny = {}\nradius = 1\n",
                0.8 + f64::from(id % 20) * 1.9,
                30.0 + f64::from(id / 20) * 2.1
            )
        })
        .collect();
    let scene = Scene::from_toml(&format!(
        "world = {{ width = 99, height = 99 }}\nrect = [{{ x = 9, y = 71, width = 9, height = 9 }}]\n{balls}"
    ))
    .unwrap();
    let refusal = scene.build().unwrap_err().to_string();
    assert!(refusal.contains("with_separation") && !refusal.contains("--"), "{refusal}");
    let (state, separation) = scene.with_separation().build_with_report().unwrap();
    assert!(state.audit().max_overlap < 1e-12);
    assert!(
        separation.moved > 300 && separation.mean <= separation.furthest && separation.furthest < 4.0,
        "{separation}"
    );
}

#[test]
fn cut_and_altered_text_files_never_panic() {
    const PIECES: [&[u8]; 14] =
        [b"\"", b"\n", b",", b"-", b"e9", b"1e308", b"nan", b"\0", b"\xff", b"[", b"=", b"0", b":", "é".as_bytes()];
    let state = built_in("mixed", 4);
    let scene = "[world]\narea_fraction = 0.2\ngravity = [0, 1]\n[[scatter]]\ncount = 2\n[[ball]]\nx = 3\ny = 3\nradius = 1\ncolor = '#abc'\n[[rect]]\nx = 8\ny = 1\nwidth = 1\nheight = 0\nrepeat = [2, 2]\nspacing = [3, 3]\n[[swarm]]\ncount = 30\nradius = [1, 2]\nregion = { top = 2 }\n";
    let periodic_scene =
        "world = { width = 30, height = 30, periodic = true }\nswarm = [{ count = 6, region = { left = 2, top = 2 } }]";
    let open_scene = include_str!("../released/scene-2.toml").replace("count = 60", "count = 6");
    let random = &mut Pcg64Mcg::seed_from_u64(4);
    for (name, whole) in [
        ("a.csv", saved(&state, "a.csv")),
        ("a.xyz", saved(&state, "a.xyz")),
        ("a.toml", scene.into()),
        ("a.xyz", saved(&crate::from_toml(periodic_scene), "a.xyz")),
        ("a.toml", open_scene.into()),
    ] {
        let mut outcomes = [0, 0];
        for _ in 0..3000 {
            let mut bytes = whole.clone();
            let start = random.random_range(0..bytes.len());
            let end = (start + [0, 1, 5, 9999][random.random_range(0..4)]).min(bytes.len());
            bytes.splice(start..end, PIECES[random.random_range(0..PIECES.len())].iter().copied());
            let loaded = load(name, bytes);
            outcomes[usize::from(loaded.is_ok())] += 1;
            assert!(loaded.is_err() || loaded.is_ok_and(|state| state.audit().max_overlap <= 0.0011));
        }
        assert!(outcomes[0] > 100 && outcomes[1] > 30, "{name}: {outcomes:?}");
    }
}

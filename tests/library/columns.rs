//! A column that matters is read or refused by name, and whatever is left out is said.

use carom::{Ball, LoadError, Rect, Scene, State, Vec2};

/// Loads `contents` as the file `name`, which a scene of 100 by 100 names after `keys`. With no keys it is the scene.
fn load(name: &str, contents: &str, keys: &str) -> Result<(State, String), LoadError> {
    let folder = tempfile::tempdir().unwrap();
    let scene = format!("world = {{ width = 100, height = 100 }}\n{keys}\nfile = '{name}'");
    std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
    std::fs::write(folder.path().join(name), contents).unwrap();
    let scene = Scene::open(folder.path().join(if keys.is_empty() { name } else { "scene.toml" }))?;
    scene.build_with_notes().map(|(state, notes)| (state, notes.join("\n")))
}

fn table(contents: &str) -> Result<(State, String), LoadError> {
    load("a.csv", contents, "[[swarm]]")
}

fn xyz(properties: &str, row: &str) -> Result<(State, String), LoadError> {
    load("a.xyz", &format!("1\npbc=\"F F T\" Properties={properties}\n{row}\n"), "[[swarm]]")
}

#[track_caller]
fn assert_refused(loaded: Result<(State, String), LoadError>, parts: &[&str]) {
    let message = loaded.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?}: {message}");
}

fn the_ball() -> [Ball; 1] {
    [Ball::new(Vec2::new(10.0, 20.0), 1.0).with_velocity(Vec2::new(3.0, 4.0))]
}

#[test]
fn the_common_spellings_of_a_vector_are_read() {
    for velocity in [
        "velocity:0,velocity:1,velocity:2",
        "Velocity.X,Velocity.Y,Velocity.Z",
        "v[0],v[1],v[2]",
        "v[1],v[2],v[3]",
        "vel_x,vel_y,vel_z",
        "xVel,yVel,zVel",
        "linear_velocity.x,linear_velocity.y,angle",
        "v.x,v.y,vz",
    ] {
        for position in ["x,y,z", "Points:0,Points:1,Points:2", "pos_x,pos_y,pos_z"] {
            let (state, notes) = table(&format!("radius,{velocity},{position}\n1,3,4,0,10,20,7\n")).unwrap();
            assert_eq!((state.balls(), notes.as_str()), (&the_ball()[..], ""), "{velocity}, {position}");
        }
    }
}

#[test]
fn a_column_that_would_be_misread_is_refused_by_name() {
    for heading in [
        "Velocity:R:3",
        "velocity",
        "speed",
        "dx",
        "px",
        "v0",
        "velocity:1",
        "vx (m/s)",
        "vel_x",
        "vz",
        "z",
        "Z (mm)",
        "pos.z",
        "angle",
        "rotation_deg",
        "angularVelocity",
        "U:0",
        "v0x",
        "xspd",
        "hsp",
        "change_x",
        "x'",
        "translation.z",
        "cz",
        "z0",
        "Points:2",
    ] {
        assert_refused(table(&format!("x,y,radius,{heading}\n10,20,1,0\n30,20,1,5\n")), &[&format!("{heading:?}")]);
    }
    assert_refused(table("x,y,radius,vx,vy,v.x,v.y\n10,20,1,3,4,3,5\n"), &["\"v.y\"", "different `vy`"]);
    let rects =
        |column: &str, value| load("a.csv", &format!("left,top,right,bottom,{column}\n1,2,3,4,{value}\n"), "[[rect]]");
    assert_refused(rects("angle", 30), &["line 2", "\"angle\"", "segment"]);
    assert_refused(rects("vx", 30), &["\"vx\"", "cannot move"]);
    assert_eq!(rects("angle", 0).unwrap().0.rects(), [Rect::new(1.0, 2.0, 3.0, 4.0)]);
}

#[test]
fn ignored_columns_are_named_in_one_line() {
    let (state, notes) = table("id,level,x,y,vx,vy,speed,radius,hp\n0,1,10,20,3,4,5,1,9\n").unwrap();
    assert_eq!(state.balls(), the_ball());
    assert!(
        notes.ends_with(r#"a.csv: ignored the columns "level", "speed", "hp""#) && !notes.contains('\n'),
        "{notes}"
    );
}

#[test]
fn a_row_of_totals_is_no_ball() {
    let rows = "name,x,y,radius\na,5,5,1\nb,15,5,1\n";
    for totals in ["Total,20,10,2", "SUM:,,,2", "Grand total,20,10,2", "Average,10,5,1", "Total"] {
        let (state, notes) = table(&format!("{rows}{totals}\n")).unwrap();
        assert!(state.balls().len() == 2 && notes.contains("line 4, which is a row of totals"), "{totals}: {notes}");
    }
    let count = |text: &str| table(text).unwrap().0.balls().len();
    assert_eq!(count("x,y,radius\n5,5,1\n15,5,1\nTotal,10,2\n"), 2);
    assert_eq!(count(&format!("{rows}Subtotal,20,10,2\nc,30,30,1\nSubtotal,30,30,1\nTotal,50,40,3\n")), 3);
    assert_eq!(count("id,x,y,radius\n0,5,5,1\n1,15,5,1\n2,25,5,1\n3,45,15,3\n"), 4);
    assert_eq!(count("name,x,y,radius\na,10,10,1\nb,20,25,1\nc,63,41,2\nAverage,31,25,1\n"), 3);
    assert_refused(table("name,x,y,radius\nTotal,20,10,2\na,5,5,1\n"), &["line 2", "totals"]);
    assert_eq!(count("size,x,y,radius\naverage,5,5,1\nsmall,15,15,1\naverage,10,10,1\n"), 3);
    assert_refused(table(&format!("{rows}Total,70,10,2\n")), &["line 4", "\"Total\""]);
}

#[test]
fn an_unlabelled_last_row_is_never_dropped_and_is_refused_only_if_it_is_the_very_sums() {
    let rows = "x,y,radius\n5.1,5,1\n15.2,5,1\n25.3,5,1\n";
    for last in ["45.7,15,3", "45.6,15.01,3", "45.6,15,3\n70,70,1"] {
        let (state, notes) = table(&format!("{rows}{last}\n")).unwrap();
        assert_eq!((state.balls().len(), notes.as_str()), (3 + last.lines().count(), ""), "{last}");
    }
    assert_refused(table(&format!("{rows}45.6,15,3\n")), &["line 5", "the sum of the rows above"]);
    assert_refused(table("name,x,y,radius\na,5,5,1\nb,15,5,1\n,20,10,2\n"), &["line 4", "the sum"]);
    assert_refused(table("id,x,y,radius\n7,5,5,1\n8,15,5,1\n15,20,10,2\n"), &["line 4", "the sum"]);
    assert_refused(table(",x,y,radius\n0,5,5,1\n1,15,5,1\n2,20,10,2\n"), &["line 4", "the sum"]);
    assert_refused(table("name,x,y,radius\na,5,5,1\nb,15,5,1\nAll,20,10,2\n"), &["line 4", "the sum"]);
}

#[test]
fn a_labelled_row_is_left_out_only_if_nothing_speaks_for_its_being_data() {
    let count = |text: &str| load("a.csv", text, "").unwrap().0.balls().len();
    assert_eq!(count("size,x,y,radius\nsmall,1000,1000,1\naverage,1004,1003,1\nsmall,1100,950,1\n"), 3);
    assert_eq!(count("size,x,y,radius\nsmall,1000,1000,1\nsmall,1000,1020,1\naverage,1004,1013,1\n"), 3);
    assert_refused(table("size,x,y,radius\na,10,10,1\nb,30,30,1\naverage,20,20,1\nc,50,50,1\n"), &["line 4 may be"]);
    assert_eq!(count("name,x,y,radius\nAda,10,10,1\nMax,30,30,1\n"), 2);

    // As ImageJ sums up its results.
    let (rows, rest) =
        (" ,x,y,radius\n1,10,20,1\n2,30,50,1\n3,71,33,1\n", "SD,31.1,15.0,0\nMin,10,20,1\nMax,71,50,1\n");
    assert_eq!(count(&format!("{rows}Mean,37,34.333,1\n{rest}")), 3);
    assert_refused(table(&format!("{rows}{rest}")), &["line 5", "\"SD\""]);
}

#[test]
fn a_heading_with_a_unit_is_named_as_the_cause() {
    for (header, heading) in [("X (mm),Y (mm)", "X (mm)"), ("id,x [nm],y [nm]", "x [nm]"), ("x_um,y_um", "x_um")] {
        assert_refused(table(&format!("{header},radius\n")), &["no column `x`", &format!("{heading:?} is meant")]);
    }
}

#[test]
fn xyz_is_read_as_other_programs_write_it() {
    for (properties, row) in [
        ("pos:R:2:velo:R:2:radius:R:1", "10 20 3 4 1"),
        ("pos:R:2:velo:R:2:radius:R:1:orientation:R:4", "10 20 3 4 1 0 0 0 1"),
        ("species:S:1:Position:R:3:Velocity:R:3:Radius:R:1", "X 10 20 0 3 4 0 1"),
        ("pos:R:3:vx:R:1:vy:R:1:radii:R:1:forces:R:3", "1.0d1 2D+1 0d0 30d-1 4 1 7 7 7"),
    ] {
        assert_eq!(xyz(properties, row).unwrap().0.balls(), the_ball(), "{properties}");
    }
    assert_refused(xyz("pos:R:2:radius:R:1:speed:R:1", "10 20 1 5"), &["\"speed\""]);
    assert_refused(xyz("pos:R:2:radius:R:1:angle:R:1", "10 20 1 5"), &["\"angle\""]);
    assert_refused(xyz("pos:R:2:radius:R:1:a:R:99999", "10 20 1"), &["limit"]);
}

#[test]
fn a_lammps_dump_is_named() {
    let dump = "ITEM: TIMESTEP\n0\nITEM: ATOMS id x y radius\n1 10 20 1\n";
    for (name, keys) in [("a.dump", "[[swarm]]"), ("a.xyz", "[[swarm]]"), ("a.dump", "")] {
        assert_refused(load(name, dump, keys), &["LAMMPS dump"]);
    }
}

#[test]
fn a_centred_file_gets_an_offset() {
    let centred = "x,y,radius\n-30,-20,1\n30,20,1\n";
    assert_refused(table(centred), &["line 2", "offset = [50, 50]"]);
    assert_refused(load("a.csv", centred, "[[swarm]]\noffset = [1, 0]"), &["offset = [51, 50]"]);
    let (state, _) = load("a.csv", centred, "[[swarm]]\noffset = [50, 50]").unwrap();
    assert_eq!(state.balls()[0].position, Vec2::new(20.0, 30.0));

    let rects = "x,y,width,height\n-30,-20,1,2\n";
    assert!(load("a.csv", rects, "[[rect]]").unwrap().1.contains("offset = [50, 50]"));
    let (state, _) = load("a.csv", rects, "[[rect]]\noffset = [50, 50]").unwrap();
    assert_eq!(state.rects(), [Rect::new(20.0, 30.0, 21.0, 32.0)]);
}

#[test]
fn a_file_of_balls_is_a_scene_in_a_world_that_fits_it() {
    for name in ["a.csv", "a.txt"] {
        let (state, notes) = load(name, "x,y,vx,vy,radius\n10,20,3,4,1\n", "").unwrap();
        assert!(state.balls() == the_ball() && notes.ends_with("its world is 13 by 23"), "{notes}");
    }
    let (state, notes) = load("a.csv", "x,y,radius\n-30,1e6,1\n30,1e6,1\n", "").unwrap();
    assert_eq!(
        (state.settings().bounds(), state.balls()[1].position),
        (Rect::new(0.0, 0.0, 66.0, 6.0), Vec2::new(63.0, 3.0))
    );
    assert!(notes.contains("moved by [33, -999997]"), "{notes}");

    let frame =
        |x| format!("1\nLattice=\"40 0 0 0 50 0 0 0 1\" Origin=\"-20 0 0\" Properties=pos:R:2:radius:R:1\n{x} 5 1\n");
    let (state, notes) = load("a.xyz", &(frame(1) + &frame(2)), "").unwrap();
    assert_eq!((state.settings().bounds(), state.balls()[0].position.x), (Rect::new(0.0, 0.0, 40.0, 50.0), 22.0));
    assert!(notes.contains("the last of its 2 frames"), "{notes}");
}

#[test]
fn a_fitted_world_has_room_to_separate_a_heap() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.csv"), format!("x,y,radius\n{}", "500,500,0.5\n".repeat(300))).unwrap();
    let state = Scene::open(folder.path().join("a.csv")).unwrap().with_separation().build().unwrap();
    assert!(state.balls().len() == 300 && state.audit().max_overlap < 1e-12);
}

//! The panel's buttons and fields, by their places in a window of the default size.

use super::display::Display;

const MEASURE_TAB: [u32; 2] = [230, 84];
const SCENE_LIST: [u32; 2] = [50, 128];
const SEPARATE: [u32; 2] = [16, 170];
const PATH: [u32; 2] = [200, 170];
const GRAVITY: [u32; 2] = [165, 191];
const TIME_STEP: [u32; 2] = [165, 233];
const CELL_SIZE: [u32; 2] = [165, 170];
const TIME_CELL_SIZES: [u32; 2] = [60, 363];

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn the_panel_steers_the_world_and_the_naive_engine_lets_bullets_out() {
    let display = Display::start();
    let viewer = display.view("bullets --dt 0.2");
    viewer.step_where(|step| step > 3);
    viewer
        .shows("| 0 balls passed through a rect")
        .act("key e")
        .shows("| naive engine")
        .title_where(|title| !title.contains("| 0 balls passed"));
    viewer.act("key e").title_where(|title| {
        let count = |engine| format!("balls passed through a rect under the {engine} engine");
        title.contains(&format!("| 0 {}", count("exact"))) && title.contains(&count("naive"))
    });
    viewer.title_where(|title| !title.contains("| naive engine"));
    // The first button of the panel pauses, and the third restarts.
    viewer
        .act("mousemove 40 38 sleep 0.3 click 1")
        .shows("paused")
        .act("mousemove 190 38 sleep 0.3 click 1")
        .shows("step 0");
    viewer.quit(0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn a_file_opens_from_the_panel_stays_in_the_list_and_is_read_again_on_restart() {
    let display = Display::start();
    let viewer = display.view("cradle --paused");
    viewer.fill_in(PATH, "none.toml").shows("none.toml: cannot be read").shows("cradle | 7 balls");
    viewer.fill_in(PATH, "still.toml").shows("still.toml | 3 balls");
    display.desk.write("still.toml", "world = { width = 20, height = 20 }\nswarm = [{ count = 5 }]");
    viewer.act("key r").shows("still.toml | 5 balls");
    // The list has the file first, then `empty`, and then the other built-in scenes.
    viewer.click(SCENE_LIST).click([50, 214]).shows("carom | gas");
    viewer.click(SCENE_LIST).click([50, 152]).shows("still.toml | 5 balls");
    viewer.quit(0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn ticking_separate_opens_the_file_that_was_refused_for_an_overlap() {
    let display = Display::start();
    display.desk.write("frame.csv", "x,y,radius\n5,5,1\n6,5,1\n");
    let viewer = display.view("cradle --paused");
    viewer.fill_in(PATH, "frame.csv").shows("the box \"separate\"").shows("cradle | 7 balls");
    viewer.click(SEPARATE).shows("frame.csv | 2 balls");
    viewer.quit(0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn fields_say_what_they_refuse_and_a_button_finds_the_best_cell_size() {
    let display = Display::start();
    let viewer = display.view("pile --balls 500 --paused");
    viewer.fill_in(GRAVITY, "nan").shows("The gravity must be a number from").shows("not \"nan\"");
    viewer.fill_in(TIME_STEP, "5000").shows("200000 substeps, and the limit is 100000");
    viewer.click(MEASURE_TAB).fill_in(CELL_SIZE, "0.00001").shows("would exhaust memory");
    viewer.click(TIME_CELL_SIZES).title_where(|title| {
        let has_verdict = title.contains("best cell size");
        assert!(!(has_verdict && title.contains("timing")), "a verdict before the timing has ended: {title}");
        has_verdict
    });
    viewer.shows("step 0 | paused");
    viewer.quit(0);
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and an adapter: run tests/run.sh"]
fn a_path_from_another_program_is_pasted() {
    let display = Display::start();
    let _clipboard = display.copy("still.toml");
    let viewer = display.view("cradle --paused");
    viewer.click(PATH).act("sleep 0.5 key ctrl+v key Return").shows("still.toml | 3 balls");
    viewer.quit(0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter: run tests/run.sh"]
fn a_number_that_is_being_typed_is_saved_with_the_scene() {
    let display = Display::start();
    let viewer = display.view("cradle --paused");
    let name = viewer.click(GRAVITY).act("sleep 0.5 key ctrl+a").save_with("4 2 ctrl+s");
    crate::assert_has(&display.desk.read(&name), &["gravity = [0.0, 42.0]"]);
    viewer.quit(0);
}

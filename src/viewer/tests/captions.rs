//! What the captions of the built-in scenes promise, done as they say.

use egui::{Event, Key, Pos2};

use super::harness::TestViewer;
use crate::model::ColorBy;
use crate::scene::Scene;

fn caption(viewer: &TestViewer) -> String {
    viewer.world().scene.presentation().caption.unwrap()
}

fn take_steps(viewer: &mut TestViewer, steps: usize) -> &mut TestViewer {
    (0..steps).for_each(|_| viewer.session.playback.step_once());
    viewer.idle(1)
}

#[test]
fn no_caption_needs_threads_a_mouse_or_another_colouring_than_its_scenes() {
    for name in Scene::built_in_names() {
        let view = Scene::built_in(name).unwrap().presentation();
        let caption = view.caption.unwrap().to_lowercase();
        for word in ["thread", "tile", "click", "wheel"] {
            assert!(!caption.contains(word), "{name}: {caption}");
        }
        for (color, phrase) in [(ColorBy::Start, "colour \"start\""), (ColorBy::Order, "colour \"order\"")] {
            assert!(!caption.contains(phrase) || view.color == Some(color), "{name}: {caption}");
        }
        // On a phone the cells are too small to draw until then.
        assert!(!caption.contains("heat map") || caption.contains("zoom in"), "{name}: {caption}");
    }
}

#[test]
fn the_maze_leaks_by_the_hundred_in_half_a_second() {
    let mut viewer = TestViewer::built_in("maze");
    assert!(caption(&viewer).contains("Set the time step to 0.1 and choose naive under Measure"));
    let field = Pos2::new(165.0, viewer.place_of("time step").y);
    viewer.click(field).frame([Event::Text("0.1".into())]).click_on("Measure").click_on("naive");
    let leaked = take_steps(&mut viewer, 5).world().tunnelled.clone().unwrap().len();
    assert!(leaked > 300, "{leaked}");
}

#[test]
fn a_fast_ball_has_about_five_collisions_in_a_step() {
    let mut viewer = TestViewer::built_in("fast");
    assert!(caption(&viewer).contains("about five collisions in a step"));
    let balls = &take_steps(&mut viewer, 5).world().world_view.balls;
    let mean = balls.iter().map(|stored| f64::from(stored.recent_hits)).sum::<f64>() / balls.len() as f64;
    assert_eq!(mean.round(), 5.0);
}

#[test]
fn a_drained_hourglass_runs_again_upside_down() {
    let mut viewer = TestViewer::of(Scene::built_in("hourglass").unwrap().with_balls(300));
    assert!(caption(&viewer).contains("set the gravity to -100"));
    let above_neck =
        |viewer: &TestViewer| viewer.world().world_view.balls.iter().filter(|one| one.ball.position.y < 96.0).count();
    assert!(above_neck(take_steps(&mut viewer, 1200)) < 30);
    let field = Pos2::new(165.0, viewer.place_of("gravity").y);
    viewer.click(field).frame([Event::Text("-100".into())]).press(Key::Enter);
    assert!(above_neck(take_steps(&mut viewer, 1200)) > 270);
}

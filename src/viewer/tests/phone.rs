//! The layouts for small screens.

use super::harness::TestViewer;

/// Upright and on their sides, from the smallest.
const PHONES: [[f32; 2]; 5] = [[320.0, 568.0], [390.0, 760.0], [568.0, 320.0], [667.0, 375.0], [844.0, 390.0]];

fn phone(scene: &str, size: [f32; 2]) -> TestViewer {
    let mut viewer = TestViewer::built_in(scene);
    (viewer.size, viewer.device.is_touch) = (size.into(), true);
    viewer.idle(3);
    viewer
}

#[track_caller]
fn assert_nothing_is_cut_off(viewer: &TestViewer) {
    let cut: Vec<_> = viewer.labels().into_iter().filter(|label| label.is_cut_off).map(|label| label.text).collect();
    assert!(cut.is_empty(), "at {:?}: {cut:?}", viewer.size);
}

#[test]
fn every_phone_shows_the_frame_rate_and_whole_buttons_that_suit_a_finger() {
    for size in PHONES {
        let mut viewer = phone("galton", size);
        assert!(viewer.shows("FPS"));
        for tab in ["Scene", "Tools", "Look", "Measure"] {
            assert_nothing_is_cut_off(viewer.click_on(tab));
        }
        let (steps, middle) = (viewer.world().world_view.steps, viewer.place_of("Step"));
        for offset in [[-20.0, -15.0], [20.0, 15.0]] {
            viewer.click(middle + offset.into());
        }
        assert_eq!(viewer.world().world_view.steps, steps + 2, "{size:?}");
    }
}

#[test]
fn every_caption_is_shown_whole_on_every_phone() {
    for name in crate::Scene::built_in_names() {
        let mut viewer = phone(name, PHONES[0]);
        let caption = viewer.world().scene.presentation().caption.unwrap();
        for size in PHONES {
            viewer.size = size.into();
            assert!(viewer.idle(3).shows(&caption));
            assert_nothing_is_cut_off(&viewer);
            assert_nothing_is_cut_off(viewer.click_on("Tools"));
            viewer.click_on("Tools");
        }
    }
}

//! The layouts for small screens.

use super::rig::Rig;

/// Upright and on their sides, from the smallest.
const PHONES: [[f32; 2]; 5] = [[320.0, 568.0], [390.0, 760.0], [568.0, 320.0], [667.0, 375.0], [844.0, 390.0]];

fn phone(scene: &str, size: [f32; 2]) -> Rig {
    let mut rig = Rig::built_in(scene);
    (rig.size, rig.device.is_touch) = (size.into(), true);
    rig.idle(3);
    rig
}

#[track_caller]
fn assert_nothing_is_cut_off(rig: &Rig) {
    let cut: Vec<_> = rig.labels().into_iter().filter(|label| label.is_cut_off).map(|label| label.text).collect();
    assert!(cut.is_empty(), "at {:?}: {cut:?}", rig.size);
}

#[test]
fn every_phone_shows_the_frame_rate_and_whole_buttons_that_suit_a_finger() {
    for size in PHONES {
        let mut rig = phone("galton", size);
        assert!(rig.shows("FPS"));
        for tab in ["Scene", "Tools", "Look", "Measure"] {
            assert_nothing_is_cut_off(rig.click_on(tab));
        }
        let (steps, middle) = (rig.session.frame.world_view.steps, rig.place_of("Step"));
        for offset in [[-20.0, -15.0], [20.0, 15.0]] {
            rig.click(middle + offset.into());
        }
        assert_eq!(rig.session.frame.world_view.steps, steps + 2, "{size:?}");
    }
}

#[test]
fn every_caption_is_shown_whole_on_every_phone() {
    for name in crate::Scene::built_in_names() {
        let mut rig = phone(name, PHONES[0]);
        let caption = rig.session.frame.scene.presentation().caption.unwrap();
        for size in PHONES {
            rig.size = size.into();
            assert!(rig.idle(3).shows(&caption));
            assert_nothing_is_cut_off(&rig);
            assert_nothing_is_cut_off(rig.click_on("Tools"));
            rig.click_on("Tools");
        }
    }
}

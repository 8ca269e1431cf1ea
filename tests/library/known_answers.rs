//! The scenes of tests/cases, whose answers were computed to 50 digits.

use std::collections::BTreeMap;
use std::path::Path;

use carom::Scene;
use serde::Deserialize;

#[derive(Deserialize)]
struct Answer {
    steps: u64,
    balls: Vec<[f64; 4]>,
    collisions: Option<BTreeMap<String, u64>>,
}

#[test]
fn both_engines_give_every_known_answer() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let answers: BTreeMap<String, Answer> = serde_json::from_str(include_str!("../cases/expected.json")).unwrap();
    assert_eq!(answers.len(), 16);
    for (name, answer) in answers {
        let start = Scene::open(folder.join(format!("{name}.toml"))).unwrap().build().unwrap();
        for mut world in crate::both_engines(&start) {
            let counts = world.advance(answer.steps).unwrap();
            let end = world.state();
            assert_eq!(end.balls().len(), answer.balls.len(), "{name}");
            for (ball, &[x, y, vx, vy]) in end.balls().iter().zip(&answer.balls) {
                let errors = [
                    ball.position.x - x,
                    ball.position.y - y,
                    (ball.velocity.x - vx) / vx.abs().max(1.0),
                    (ball.velocity.y - vy) / vy.abs().max(1.0),
                ];
                assert!(errors.iter().all(|error| error.abs() < 1e-6), "{name}: {ball:?} in {world:?}");
            }
            if let Some(expected) = &answer.collisions {
                let expected = (expected["ball"], expected["rect"], expected["wall"]);
                assert_eq!((counts.ball, counts.rect, counts.wall), expected, "{name} in {world:?}");
            }
        }
    }
}

//! Broad phases from outside, raced against the built-in ones.

use carom::broadphase::{BroadPhase, Frame, Pair, Recording, Tuned};

use crate::built_in;

/// `Tuned`, with a change to its answer.
struct Altered(Tuned, fn(&mut Vec<Pair>));

impl BroadPhase for Altered {
    fn build(&mut self, frame: &Frame) {
        self.0.build(frame);
    }

    fn search(&mut self, frame: &Frame, pairs: &mut Vec<Pair>) {
        self.0.search(frame, pairs);
        self.1(pairs);
    }
}

#[test]
fn a_users_method_has_a_time_only_if_it_is_right() {
    let mut recording = Recording::default();
    recording.push(built_in("dense", 300).balls(), 0.05).unwrap();
    let changes: [fn(&mut Vec<Pair>); 3] =
        [|pairs| pairs.reverse(), |pairs| pairs.truncate(5), |pairs| pairs.push([0, u32::MAX])];
    let [mut right, mut short, mut wild] = changes.map(|change| Altered(Tuned::single_threaded(), change));
    let results =
        carom::race(&recording, &mut [("right", &mut right), ("short", &mut short), ("wild", &mut wild)]).unwrap();
    assert_eq!(
        ["right", "short", "wild", "grid"].map(|name| results.milliseconds(name).is_some()),
        [true, false, false, true]
    );
    assert!(results.to_string().contains("EXTRA 1"));
    assert!(carom::race(&recording, &mut [("grid", &mut right)]).unwrap_err().to_string().contains("already"));
    assert_eq!(carom::race(&Recording::default(), &mut []).unwrap().milliseconds("grid"), None);
}

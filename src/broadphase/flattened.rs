//! Lets a method that knows no layers take a game's frame, as a user of it would have to: all is one heap of boxes, and
//! the pairs are sorted out afterwards.

use super::stats::{Instrumented, SearchStats};
use super::{Aabb, BroadPhase, Frame, Pair};

pub(crate) struct Flattened<'a> {
    method: &'a mut dyn Instrumented,
    /// The frame's boxes, then its statics, and then its queries.
    all: Frame,
    found: Vec<Pair>,
    /// What the last search found for the frame's queries.
    answers: Vec<Pair>,
}

impl<'a> Flattened<'a> {
    pub fn new(method: &'a mut dyn Instrumented) -> Self {
        Self { method, all: Frame::default(), found: Vec::new(), answers: Vec::new() }
    }
}

impl BroadPhase for Flattened<'_> {
    fn build(&mut self, frame: &Frame) {
        if !frame.is_game() {
            return self.method.build(frame);
        }
        let (Frame { boxes, units, centers, .. }, extra) =
            (&mut self.all, || frame.statics().iter().chain(frame.queries()));
        boxes.clone_from(&frame.boxes);
        boxes.extend(extra());
        centers.clone_from(&frame.centers);
        centers.extend(extra().map(Aabb::center));
        // The statics take the first units, so that they keep theirs while others come and go.
        let extra_count = (boxes.len() - frame.boxes.len()) as u32;
        units.clear();
        units.extend(frame.units.iter().map(|unit| unit + extra_count).chain(0..extra_count));
        self.method.build(&self.all);
    }

    fn search(&mut self, frame: &Frame, pairs: &mut Vec<Pair>) {
        if !frame.is_game() {
            return self.method.search(frame, pairs);
        }
        self.found.clear();
        self.answers.clear();
        self.method.search(&self.all, &mut self.found);
        let first_query = frame.index_count() as u32;
        for [a, b] in self.found.iter().map(|&[a, b]| [a.min(b), a.max(b)]) {
            if b < first_query && frame.wants([a, b]) {
                pairs.push([a, b]);
            } else if a < first_query && b >= first_query {
                self.answers.push([b - first_query, a]);
            }
        }
    }

    /// The areas must be the frame's own queries, and follow its search.
    fn query(&mut self, _: &Frame, _: &[Aabb], found: &mut Vec<Pair>) {
        found.append(&mut self.answers);
    }
}

impl Instrumented for Flattened<'_> {
    fn stats(&self) -> Result<SearchStats, String> {
        self.method.stats()
    }
}

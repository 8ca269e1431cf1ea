//! What the viewer calls obstacles.

use super::{Obstacles, Party};
use crate::geometry::Segment;

impl Obstacles {
    /// What a user calls `party`. Pegs count from 0 among themselves, and so do the other segments.
    pub fn name_of(&self, party: Party) -> String {
        let is_peg = |segment: &Segment| segment.from == segment.to;
        let Party::Segment(index) = party else { return party.to_string() };
        let Some(own) = self.segments.get(index) else { return party.to_string() };
        let place = self.segments[..index].iter().filter(|earlier| is_peg(earlier) == is_peg(own)).count();
        format!("{} {place}", if is_peg(own) { "peg" } else { "segment" })
    }

    /// The word for one of them.
    pub fn noun(&self) -> &'static str {
        if self.segments.is_empty() { "rect" } else { "obstacle" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Vec2;

    #[test]
    fn pegs_and_segments_are_named_apart() {
        let (peg, slope) = (Segment::peg(Vec2::ZERO, 1.0), Segment::new(Vec2::ZERO, Vec2::new(1.0, 1.0), 0.0));
        let all = Obstacles { rects: Vec::new(), segments: vec![slope, peg, slope, peg] };
        let names = [0, 1, 2, 3].map(|index| all.name_of(Party::Segment(index)));
        assert_eq!(names, ["segment 0", "peg 0", "segment 1", "peg 1"]);
    }
}

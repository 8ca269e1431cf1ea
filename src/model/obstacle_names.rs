//! What the viewer calls obstacles.

use super::{ObstacleGroup, Obstacles, Party};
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

    /// The same with the pegs after the other segments, where a scene file can call them pegs. A group stays together.
    pub fn with_pegs_last(&self) -> Self {
        let (mut runs, mut index) = (Vec::new(), 0);
        while (index as usize) < self.len() {
            let group = self.group_of(index).map(|group| &self.groups[group]);
            runs.push((group.map_or(index..index + 1, |group| self.indices_of(group)), group));
            index = runs[runs.len() - 1].0.end;
        }
        runs.sort_by_cached_key(|(indices, _)| indices.clone().all(|index| self.get(index).is_peg()));
        let mut sorted = Self::default();
        for (indices, group) in runs {
            let first = group.map_or(0, |group| sorted.count(group.kind));
            sorted
                .groups
                .extend(group.map(|group| ObstacleGroup { numbers: first..first + indices.len(), ..group.clone() }));
            indices.for_each(|index| sorted.push(self.get(index)));
        }
        sorted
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
        let all = Obstacles { segments: vec![slope, peg, slope, peg], ..Obstacles::default() };
        let names = [0, 1, 2, 3].map(|index| all.name_of(Party::Segment(index)));
        assert_eq!(names, ["segment 0", "peg 0", "segment 1", "peg 1"]);
    }
}

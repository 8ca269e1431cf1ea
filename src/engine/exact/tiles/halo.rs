//! The check that tiles which ran apart joined into the exact result.
//!
//! A tile simulates the balls of its region, plus copies of those in a halo around it. Copies at the halo's outer edge
//! miss collisions and go wrong, and the error creeps inwards. So afterwards each tile must pass this rule:
//!
//! > Every foreign ball whose disc touched the region, in this tile's version or in its owner's, had the same history
//! > here as in its owner's tile.
//!
//! That is enough. Take the first event, in the global order, at which some owner's history departs from the truth. Its
//! contact point lies in some tile's region, and both balls touch that region, so that tile had both balls' true
//! states up to the event. It therefore resolved the event if it is real, and not if it is spurious; and by the rule,
//! the owners did the same.
//!
//! In a periodic world a region is its outline, and a ball touches it if any of its images does.
//!
//! Histories are compared as 64-bit digests, so a wrong one passes with a chance of about 2^-64.

use crate::geometry::{Rect, Seams};

/// A set of balls with their histories, as the sum of their signatures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct HaloDigest(u64);

impl HaloDigest {
    #[inline(always)]
    pub fn add(&mut self, signature: u64) {
        self.0 = self.0.wrapping_add(signature);
    }
}

/// A tile's own balls that touched the outside of its region.
#[derive(Debug)]
pub(crate) struct Border {
    /// Each ball's footprint and signature.
    balls: Vec<(Rect, u64)>,
    bounds: Rect,
}

impl Default for Border {
    fn default() -> Self {
        Self { balls: Vec::new(), bounds: Rect::NOWHERE }
    }
}

impl Border {
    pub fn clear(&mut self) {
        self.balls.clear();
        self.bounds = Rect::NOWHERE;
    }

    pub fn push(&mut self, footprint: Rect, signature: u64) {
        self.balls.push((footprint, signature));
        self.bounds = self.bounds.union(&footprint);
    }

    /// A box around those of these balls that touched `region`.
    pub fn visits_to(&self, region: &Rect, seams: &Seams) -> Rect {
        let visits =
            self.balls.iter().map(|(footprint, _)| footprint).filter(|footprint| seams.overlap(footprint, region));
        let nearest_image = |footprint: &Rect| footprint.moved(seams.shortening(footprint.center() - region.center()));
        visits.fold(Rect::NOWHERE, |bounds, footprint| bounds.union(&nearest_image(footprint)))
    }

    /// Whether any of these balls may have touched `region`.
    pub fn reaches(&self, region: &Rect, seams: &Seams) -> bool {
        !self.balls.is_empty() && seams.overlap(&self.bounds, region)
    }
}

/// Whether the `visitors` that a tile saw in its `region` are those that the other tiles sent there.
pub(crate) fn holds<'a>(
    region: &Rect,
    seams: &Seams,
    visitors: HaloDigest,
    others: impl Iterator<Item = &'a Border>,
) -> bool {
    let mut sent = HaloDigest::default();
    for border in others.filter(|border| border.reaches(region, seams)) {
        for (footprint, signature) in &border.balls {
            sent.add(if seams.overlap(footprint, region) { *signature } else { 0 });
        }
    }
    sent == visitors
}

#[cfg(test)]
mod tests {
    use super::*;

    const REGION: Rect = Rect::new(0.0, 0.0, 10.0, 10.0);

    fn holds_for(seen: &[u64]) -> bool {
        let (mut left, mut right, mut visitors) = (Border::default(), Border::default(), HaloDigest::default());
        left.push(Rect::new(-2.0, 4.0, 0.0, 6.0), 11);
        left.push(Rect::new(-2.0, -3.0, 1.0, -1.0), 500);
        right.push(Rect::new(9.0, 9.0, 11.0, 11.0), 7000);
        seen.iter().for_each(|&signature| visitors.add(signature));
        holds(&REGION, &Seams::default(), visitors, [&left, &right].into_iter())
    }

    #[test]
    fn a_tile_passes_with_just_the_balls_that_touched_it_in_any_order() {
        assert!(holds_for(&[11, 7000]) && holds_for(&[7000, 11]));
    }

    #[test]
    fn a_missing_spurious_or_different_visitor_fails() {
        for seen in [&[][..], &[7000], &[11, 7000, 500], &[11, 7001], &[11, 11, 7000]] {
            assert!(!holds_for(seen), "{seen:?}");
        }
    }
}

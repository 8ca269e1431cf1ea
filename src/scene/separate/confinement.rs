//! Where the balls may go.

use crate::geometry::Rect;
use crate::model::{Ball, ObstacleIndex};

/// What confines the balls that are being separated.
#[derive(Clone, Copy)]
pub(in crate::scene) struct Confinement<'a> {
    /// The rects that discs must stay in: the world, or the regions of swarms.
    pub regions: &'a [Rect],
    /// By ball id, the index of its region, or `None` if the ball is fixed.
    pub region_of: &'a [Option<u32>],
    pub obstacles: &'a ObstacleIndex,
}

impl Confinement<'_> {
    pub(super) fn region(&self, id: usize) -> Option<Rect> {
        self.region_of[id].map(|region| self.regions[region as usize])
    }

    pub(super) fn fixed(&self) -> impl Iterator<Item = usize> {
        (0..self.region_of.len()).filter(|&id| self.region_of[id].is_none())
    }

    /// The balls that may move, the largest first, since they are the hardest to find room for.
    pub(super) fn movable(&self, balls: &[Ball]) -> Vec<usize> {
        let mut ids: Vec<usize> = (0..balls.len()).filter(|&id| self.region_of[id].is_some()).collect();
        ids.sort_by(|&a, &b| balls[b].radius.total_cmp(&balls[a].radius));
        ids
    }
}

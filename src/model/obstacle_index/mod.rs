//! Finds the obstacles near a box, whatever their lengths and however they are spread.
//!
//! A [uniform grid](grid) is fastest, but only for obstacles that are short and evenly spread. So a [tree](tree) halves
//! them until each part suits a grid, or is one obstacle. In most scenes the whole tree is one grid.

mod grid;
mod key;
#[cfg(test)]
mod tests;
mod tree;

use self::key::ObstacleKey;
use self::tree::Tree;
use super::{Obstacles, Settings, limits};
use crate::geometry::{Obstacle, ObstacleKind, Rect, Seams, Shape};

#[derive(Clone, Debug)]
pub(crate) struct ObstacleIndex {
    all: Obstacles,
    world: Rect,
    seams: Seams,
    /// Around all the obstacles.
    bounds: Rect,
    /// From the largest to the smallest. A new obstacle joins only the smallest, so no edit rebuilds them all.
    trees: Vec<Tree>,
}

impl ObstacleIndex {
    pub fn new(all: Obstacles, settings: &Settings) -> Self {
        let keys_of = |kind| (0..all.count(kind)).map(move |number| ObstacleKey::new(kind, number));
        let (world, keys) = (settings.bounds(), ObstacleKind::ALL.into_iter().flat_map(keys_of).collect());
        let trees = Tree::new(keys, &all, &world).into_iter().collect();
        Self { bounds: all.bounds(), all, world, seams: settings.seams(), trees }
    }

    /// Adds an obstacle after the others of its kind.
    pub fn add(&mut self, obstacle: Obstacle) {
        let mut keys = vec![ObstacleKey::new(obstacle.kind(), self.all.count(obstacle.kind()))];
        self.all.push(obstacle);
        // As with the carries of a counter, an obstacle is rebuilt only when its tree grows by half.
        while let Some(tree) = self.trees.pop_if(|tree| tree.len <= 2 * keys.len()) {
            tree.for_each_near(&Rect::EVERYWHERE, |key| keys.push(key));
        }
        self.trees.extend(Tree::new(keys, &self.all, &self.world));
        self.bounds = self.bounds.union(&obstacle.bounds());
    }

    /// Removes an obstacle. The later ones of its kind move down by one, which takes a pass over all.
    pub fn remove(&mut self, kind: ObstacleKind, number: usize) {
        self.all.remove(kind, number);
        let removed = ObstacleKey::new(kind, number);
        self.trees = std::mem::take(&mut self.trees).into_iter().filter_map(|tree| tree.without(removed)).collect();
        self.bounds = self.all.bounds();
    }

    #[inline(always)]
    pub fn all(&self) -> &Obstacles {
        &self.all
    }

    pub fn seams(&self) -> &Seams {
        &self.seams
    }

    /// A box around all the obstacles.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The world, and as far past its seams as obstacles reach.
    #[inline]
    pub fn extent(&self) -> Rect {
        // Only an endless obstacle goes further, and its nearer part stands for all of it.
        let most = self.seams.period() * limits::SEAM_OVERHANG;
        self.world.union(&self.bounds).clamped_to(&Rect::spanning(-most, self.world.size() + most))
    }

    /// The part of the world that no obstacle reaches through a seam. It is inside out if there is none.
    pub fn interior(&self) -> Rect {
        let (Rect { right: width, bottom: height, .. }, extent) = (self.world, self.extent());
        Rect::new(extent.right - width, extent.bottom - height, width + extent.left, height + extent.top)
    }

    /// Whether a search of `area` would take no more than about `budget` tests of boxes.
    pub fn can_search_within(&self, area: &Rect, mut budget: usize) -> bool {
        self.trees.iter().all(|tree| tree.root.spend_on_search(area, &mut budget))
    }

    /// The indices of the obstacles that share a point with `shape`, in order.
    pub fn overlapping(&self, shape: &Shape) -> Vec<u32> {
        let mut found = Vec::new();
        for image in self.seams.images_onto(*shape, &self.extent()) {
            self.for_each_index(&image.search_box(), |index| {
                found.extend(image.overlaps(&self.all.get(index).shape()).then_some(index));
            });
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Visits at least the obstacles that touch `area`, each with its index. One that does so across a seam is given
    /// as its image there.
    #[inline]
    pub fn for_each_near(&self, area: &Rect, mut visit: impl FnMut(u32, Obstacle)) {
        if !self.seams.exist() {
            return self.for_each_index(area, |index| visit(index, self.all.get(index)));
        }
        for shift in self.seams.shifts_onto(area, &self.extent()) {
            self.for_each_index(&area.moved(shift), |index| visit(index, self.all.get(index).moved(-shift)));
        }
    }

    /// Visits at least the indices of the obstacles that touch `area` itself, each once.
    #[inline(always)]
    pub fn for_each_index(&self, area: &Rect, mut visit: impl FnMut(u32)) {
        if !self.bounds.overlaps(area) {
            return;
        }
        for tree in &self.trees {
            tree.for_each_near(
                area,
                #[inline(always)]
                |key| visit(key.index_in(&self.all)),
            );
        }
    }
}

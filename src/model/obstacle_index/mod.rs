//! Finds the obstacles near a box, whatever their lengths and however they are spread.
//!
//! A [uniform grid](grid) is fastest, but only for obstacles that are short and evenly spread. So a [tree](tree) halves
//! them until each part suits a grid, or is one obstacle. In most scenes the whole tree is one grid.
//! Obstacles that can move have [a tree of their own](movers).

mod grid;
mod key;
mod movers;
#[cfg(test)]
mod tests;
mod tree;

use std::ops::Range;
use std::sync::Arc;

use self::key::ObstacleKey;
use self::movers::MoverIndex;
use self::tree::Tree;
use super::{Behavior, Obstacles, Settings, limits};
use crate::geometry::{Obstacle, ObstacleKind, Rect, Seams, Shape};

#[derive(Clone, Debug)]
pub(crate) struct ObstacleIndex {
    all: Obstacles,
    world: Rect,
    seams: Seams,
    /// Around all the obstacles, and around those that are fixed.
    bounds: Rect,
    fixed_bounds: Rect,
    /// The fixed ones, from the largest tree to the smallest. A new obstacle joins only the smallest, so no edit rebuilds
    /// them all. Copies share them, since each step of a mover changes a copy while the last is being drawn.
    trees: Arc<Vec<Tree>>,
    movers: MoverIndex,
}

impl ObstacleIndex {
    pub fn new(all: Obstacles, settings: &Settings) -> Self {
        let (world, seams, (trees, movers)) = (settings.bounds(), settings.seams(), Default::default());
        let mut index = Self { all, world, seams, bounds: Rect::NOWHERE, fixed_bounds: Rect::NOWHERE, trees, movers };
        index.index_fixed();
        index.reset_movers();
        index
    }

    fn fixed_keys(&self) -> impl Iterator<Item = ObstacleKey> {
        ObstacleKey::all_in(&self.all).filter(|key| !self.all.is_mover(key.index_in(&self.all)))
    }

    fn index_fixed(&mut self) {
        self.trees = Arc::new(Tree::new(self.fixed_keys().collect(), &self.all, &self.world).into_iter().collect());
        self.bound_fixed();
    }

    fn bound_fixed(&mut self) {
        let boxes = self.fixed_keys().map(|key| key.obstacle_in(&self.all).bounds());
        self.fixed_bounds = boxes.fold(Rect::NOWHERE, |bounds, own| bounds.union(&own));
    }

    /// Adds obstacles of one `kind` after the others of it, as a group if they have a `behavior`.
    pub fn add(&mut self, kind: ObstacleKind, obstacles: &[Obstacle], behavior: Behavior) {
        let numbers = self.all.count(kind)..self.all.count(kind) + obstacles.len();
        obstacles.iter().for_each(|&obstacle| self.all.push(obstacle));
        if behavior.movement.is_none() {
            let mut keys: Vec<_> = numbers.clone().map(|number| ObstacleKey::new(kind, number)).collect();
            let trees = Arc::make_mut(&mut self.trees);
            // As with the carries of a counter, an obstacle is rebuilt only when its tree grows by half.
            while let Some(tree) = trees.pop_if(|tree| tree.len <= 2 * keys.len()) {
                tree.for_each_near(&Rect::EVERYWHERE, |key| keys.push(key));
            }
            trees.extend(Tree::new(keys, &self.all, &self.world));
            self.fixed_bounds = obstacles.iter().fold(self.fixed_bounds, |bounds, new| bounds.union(&new.bounds()));
        }
        self.all.set_behavior(kind, numbers, behavior, &self.seams);
        self.reset_movers();
    }

    /// As [`Obstacles::set_behavior`].
    pub fn set_behavior(&mut self, kind: ObstacleKind, numbers: Range<usize>, behavior: Behavior) {
        let changes_trees = self.all.is_mover(self.all.index_of(kind, numbers.start)) != behavior.movement.is_some();
        self.all.set_behavior(kind, numbers, behavior, &self.seams);
        if changes_trees {
            self.index_fixed();
        }
        self.reset_movers();
    }

    /// Removes an obstacle. The later ones of its kind move down by one, which takes a pass over all.
    pub fn remove(&mut self, kind: ObstacleKind, number: usize) {
        self.all.remove(kind, number);
        let (removed, trees) = (ObstacleKey::new(kind, number), Arc::make_mut(&mut self.trees));
        *trees = std::mem::take(trees).into_iter().filter_map(|tree| tree.without(removed)).collect();
        self.bound_fixed();
        self.reset_movers();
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
        self.trees.iter().chain(&self.movers.tree).all(|tree| tree.root.spend_on_search(area, &mut budget))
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
        for tree in self.trees.iter() {
            tree.for_each_near(
                area,
                #[inline(always)]
                |key| visit(key.index_in(&self.all)),
            );
        }
        if self.movers.tree.is_some() {
            self.movers.for_each_index(area, &mut visit);
        }
    }
}

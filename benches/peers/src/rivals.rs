//! Other crates' broad phases, each used as its documentation advises.

use std::ops::ControlFlow;
use std::rc::Rc;

use broccoli::build::{DefaultSorter, TreeEmbryo};
use carom::broadphase::{Aabb, BroadPhase, Frame, Pair};
use packed_spatial_index::{Box2D, Index2DBuilder, SearchWorkspace, SimdIndex2D};
use rapier2d::parry::bounding_volume;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

/// One tree of all boxes, with about this many in a leaf. carom's own `broccoli` has a tree for each group of layers.
pub struct Broccoli {
    leaf_boxes: usize,
    items: Vec<(broccoli::axgeom::Rect<f32>, u32)>,
}

impl Broccoli {
    pub fn new(leaf_boxes: usize) -> Self {
        Self { leaf_boxes, items: Vec::new() }
    }
}

impl BroadPhase for Broccoli {
    fn build(&mut self, frame: &Frame) {
        self.items.clear();
        self.items.extend(
            (0..)
                .zip(frame.boxes())
                .map(|(index, own)| (broccoli::rect(own.left, own.right, own.top, own.bottom), index)),
        );
    }

    /// The tree borrows its boxes, so it is built here.
    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        let levels = 1 + (self.items.len() / self.leaf_boxes).max(1).ilog2();
        let (mut embryo, root) = TreeEmbryo::with_num_level(&mut self.items, levels as usize);
        embryo.recurse(root, &mut DefaultSorter);
        embryo.finish().find_colliding_pairs(|a, b| pairs.push([a.1, b.1]));
    }
}

/// Rapier's broad phase: a tree that is refitted and partly rebuilt in every frame.
#[derive(Clone, Default)]
pub struct Parry {
    tree: Bvh,
    workspace: BvhWorkspace,
}

fn for_parry(own: &Aabb) -> bounding_volume::Aabb {
    bounding_volume::Aabb::new([own.left, own.top].into(), [own.right, own.bottom].into())
}

impl BroadPhase for Parry {
    fn build(&mut self, frame: &Frame) {
        let boxes = frame.boxes().iter().map(for_parry);
        if self.tree.leaf_count() as usize == frame.boxes().len() {
            for (index, aabb) in (0..).zip(boxes) {
                self.tree.insert_or_update_partially(aabb, index, 0.0);
            }
            self.tree.optimize_incremental(&mut self.workspace);
        } else {
            self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate());
        }
        self.tree.refit(&mut self.workspace);
    }

    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        self.tree.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut |a, b| pairs.push([a, b]));
    }

    fn query(&mut self, _: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        for (place, area) in (0..).zip(areas) {
            found.extend(self.tree.intersect_aabb(&for_parry(area)).map(|index| [place, index]));
        }
    }
}

/// A packed Hilbert tree with vector searches, and this many boxes in a node.
#[derive(Clone)]
pub struct Packed {
    node_size: usize,
    index: Option<Rc<SimdIndex2D>>,
}

impl Packed {
    pub fn new(node_size: usize) -> Self {
        Self { node_size, index: None }
    }
}

fn for_packed(own: &Aabb) -> Box2D {
    Box2D::new(own.left.into(), own.top.into(), own.right.into(), own.bottom.into())
}

impl BroadPhase for Packed {
    fn build(&mut self, frame: &Frame) {
        let mut builder = Index2DBuilder::new(frame.boxes().len()).node_size(self.node_size);
        frame.boxes().iter().for_each(|own| builder.add(for_packed(own)));
        self.index = builder.finish_simd().ok().map(Rc::new);
    }

    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        let Some(index) = &self.index else { return };
        _ = index.pairs_each(|a, b| {
            pairs.push([a as u32, b as u32]);
            ControlFlow::<()>::Continue(())
        });
    }

    fn query(&mut self, _: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        let (Some(index), mut workspace) = (&self.index, SearchWorkspace::default()) else { return };
        for (place, area) in (0..).zip(areas) {
            found.extend(index.search_with(for_packed(area), &mut workspace).iter().map(|&own| [place, own as u32]));
        }
    }
}

//! `bvh`: a tree of bounding boxes, packed along a Hilbert curve and rebuilt for each frame, from `static_aabb2d_index`.

use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

use crate::broadphase::stats::{Instrumented, SearchStats};
use crate::broadphase::{Aabb, BroadPhase, Frame, Pair};

const NODE_SIZE: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Bvh {
    tree: Option<StaticAABB2DIndex<f32>>,
    stack: Vec<usize>,
}

impl BroadPhase for Bvh {
    fn build(&mut self, frame: &Frame) {
        let mut builder = StaticAABB2DIndexBuilder::new_with_node_size(frame.boxes().len(), NODE_SIZE);
        for aabb in frame.boxes() {
            builder.add(aabb.left, aabb.top, aabb.right, aabb.bottom);
        }
        self.tree = builder.build().ok();
    }

    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        let Some(tree) = &self.tree else { return };
        // In the tree's own order, each query finds the nodes of the one before in the cache.
        for (aabb, &own) in tree.item_boxes().iter().zip(tree.item_indices()) {
            let mut found = |other: usize| {
                if own < other {
                    pairs.push([own as u32, other as u32]);
                }
            };
            tree.visit_query_with_stack(aabb.min_x, aabb.min_y, aabb.max_x, aabb.max_y, &mut found, &mut self.stack);
        }
    }

    fn query(&mut self, _: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        let Some(tree) = &self.tree else { return };
        for (place, area) in (0..).zip(areas) {
            let mut add = |index: usize| found.push([place, index as u32]);
            tree.visit_query_with_stack(area.left, area.top, area.right, area.bottom, &mut add, &mut self.stack);
        }
    }
}

impl Instrumented for Bvh {
    fn stats(&self) -> Result<SearchStats, String> {
        let tree = self.tree.as_ref().ok_or("the crate could not build its tree")?;
        let bytes = size_of_val(tree.all_boxes()) + size_of_val(tree.all_box_indices());
        Ok(SearchStats { memory_bytes: Some(bytes as u64), ..SearchStats::default() })
    }
}

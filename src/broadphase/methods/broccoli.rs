//! `broccoli`: the crate of that name, a k-d tree with sweep and prune in its nodes, at its own default depth.

use broccoli::axgeom::Rect;
use broccoli::{Tree, TreeData};

use crate::broadphase::stats::{Instrumented, SearchStats, bytes_of};
use crate::broadphase::{BroadPhase, Frame, Pair};

#[derive(Default)]
pub(super) struct Broccoli {
    items: Vec<(Rect<f32>, u32)>,
    /// A tree borrows its items, so it is kept in this form between building and searching.
    tree: Option<TreeData<f32>>,
}

impl BroadPhase for Broccoli {
    fn build(&mut self, frame: &Frame) {
        let rects = frame.boxes().iter().map(|aabb| broccoli::rect(aabb.left, aabb.right, aabb.top, aabb.bottom));
        self.items.clear();
        self.items.extend(rects.zip(0..));
        self.tree = Some(Tree::new(&mut self.items).get_tree_data());
    }

    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        if let Some(tree) = &self.tree {
            Tree::from_tree_data(&mut self.items, tree).find_colliding_pairs(|a, b| pairs.push([a.1, b.1]));
        }
    }
}

impl Instrumented for Broccoli {
    fn stats(&self) -> Result<SearchStats, String> {
        Ok(SearchStats { memory_bytes: Some(bytes_of(&self.items)), ..SearchStats::default() })
    }
}

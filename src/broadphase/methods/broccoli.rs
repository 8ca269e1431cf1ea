//! `broccoli`: the crate of that name, a k-d tree with sweep and prune in its nodes, at its own default depth.

use broccoli::aabb::pin::AabbPin;
use broccoli::axgeom::Rect;
use broccoli::{Tree, TreeData};

use crate::broadphase::stats::{Instrumented, SearchStats, bytes_of};
use crate::broadphase::{Aabb, BroadPhase, Frame, Pair};

#[derive(Clone, Default)]
pub(super) struct Broccoli {
    items: Vec<(Rect<f32>, u32)>,
    /// A tree borrows its items, so it is kept in this form between building and searching.
    tree: Option<TreeData<f32>>,
}

/// The crate's query finds only boxes that share some area with it, so those with none are made one step larger.
fn with_area(aabb: &Aabb) -> Rect<f32> {
    broccoli::rect(aabb.left, aabb.right.max(aabb.left.next_up()), aabb.top, aabb.bottom.max(aabb.top.next_up()))
}

impl BroadPhase for Broccoli {
    fn build(&mut self, frame: &Frame) {
        self.items.clear();
        self.items.extend(frame.boxes().iter().map(with_area).zip(0..));
        self.tree = Some(Tree::new(&mut self.items).get_tree_data());
    }

    fn search(&mut self, frame: &Frame, pairs: &mut Vec<Pair>) {
        let (Some(data), boxes) = (&self.tree, frame.boxes()) else { return };
        let has_grown = boxes.iter().any(|aabb| aabb.left == aabb.right || aabb.top == aabb.bottom);
        Tree::from_tree_data(&mut self.items, data).find_colliding_pairs(|a, b| {
            if !has_grown || boxes[a.1 as usize].overlaps(&boxes[b.1 as usize]) {
                pairs.push([a.1, b.1]);
            }
        });
    }

    fn query(&mut self, frame: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        let Some(data) = &self.tree else { return };
        let mut tree = Tree::from_tree_data(&mut self.items, data);
        for (place, area) in (0..).zip(areas) {
            let mut wider = broccoli::rect(
                area.left.next_down(),
                area.right.next_up(),
                area.top.next_down(),
                area.bottom.next_up(),
            );
            tree.find_all_intersect_rect(AabbPin::new(&mut wider), |_, other| {
                found.extend(area.overlaps(&frame.boxes()[other.1 as usize]).then_some([place, other.1]));
            });
        }
    }
}

impl Instrumented for Broccoli {
    fn stats(&self) -> Result<SearchStats, String> {
        Ok(SearchStats { memory_bytes: Some(bytes_of(&self.items)), ..SearchStats::default() })
    }
}

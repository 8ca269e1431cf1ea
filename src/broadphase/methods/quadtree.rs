//! `quadtree`: each box stays in the smallest node that holds it, and meets the boxes of that node and of those above.

use std::ops::Range;

use crate::broadphase::aabb::IndexedBox;
use crate::broadphase::stats::{Instrumented, SearchStats, bytes_of};
use crate::broadphase::{Aabb, BroadPhase, Frame, Pair};

/// A node with more boxes than this is split.
const LEAF_BOXES: usize = 24;
/// Boxes that coincide could be split for ever.
const MOST_DEPTH: u32 = 48;

#[derive(Clone, Default)]
pub(super) struct Quadtree {
    /// In the order of the nodes, each node's own boxes before those of its children.
    items: Vec<IndexedBox>,
    nodes: Vec<QuadNode>,
    /// A stack with a part for each node on the way down: the boxes from above that reach into it.
    inherited: Vec<IndexedBox>,
    tests: u64,
}

#[derive(Clone)]
struct QuadNode {
    region: Aabb,
    own: Range<usize>,
    children: Range<usize>,
}

impl Quadtree {
    fn split(&mut self, node: usize, depth: u32) {
        let (Aabb { left, top, right, bottom }, all) = (self.nodes[node].region, self.nodes[node].own.clone());
        if all.len() <= LEAF_BOXES || depth == MOST_DEPTH {
            return;
        }
        let [x, y] = self.nodes[node].region.center();
        let is_astride = |aabb: &Aabb| (aabb.left <= x) & (x <= aabb.right) | (aabb.top <= y) & (y <= aabb.bottom);
        let first = self.partition(all.clone(), is_astride);
        let third = self.partition(first..all.end, |aabb| aabb.top < y);
        let [second, fourth] = [first..third, third..all.end].map(|half| self.partition(half, |aabb| aabb.left < x));
        let children = self.nodes.len()..self.nodes.len() + 4;
        (self.nodes[node].own, self.nodes[node].children) = (all.start..first, children.clone());
        for (region, own) in [
            (Aabb::new(left, top, x, y), first..second),
            (Aabb::new(x, top, right, y), second..third),
            (Aabb::new(left, y, x, bottom), third..fourth),
            (Aabb::new(x, y, right, bottom), fourth..all.end),
        ] {
            self.nodes.push(QuadNode { region, own, children: 0..0 });
        }
        children.for_each(|child| self.split(child, depth + 1));
    }

    /// Moves the boxes that go first to the start of `places`, and returns where the others start.
    fn partition(&mut self, places: Range<usize>, goes_first: impl Fn(&Aabb) -> bool) -> usize {
        let mut boundary = places.start;
        for place in places {
            self.items.swap(place, boundary);
            boundary += usize::from(goes_first(&self.items[boundary].aabb));
        }
        boundary
    }

    fn find_in(&mut self, node: usize, area: IndexedBox, found: &mut Vec<Pair>) {
        let QuadNode { region, own, children } = self.nodes[node].clone();
        if region.overlaps(&area.aabb) {
            self.tests += own.len() as u64;
            let overlapping = self.items[own].iter().filter(|other| area.aabb.overlaps(&other.aabb));
            found.extend(overlapping.map(|other| [area.index, other.index]));
            children.for_each(|child| self.find_in(child, area, found));
        }
    }

    /// `from_above` is where the parent's part of the stack starts.
    fn visit(&mut self, node: usize, from_above: usize, pairs: &mut Vec<Pair>) {
        let start = self.inherited.len();
        for place in from_above..start {
            if self.inherited[place].aabb.overlaps(&self.nodes[node].region) {
                self.inherited.push(self.inherited[place]);
            }
        }
        self.tests += (start - from_above) as u64;
        for &own in &self.items[self.nodes[node].own.clone()] {
            let others = &self.inherited[start..];
            self.tests += others.len() as u64;
            let overlapping = others.iter().filter(|other| own.aabb.overlaps(&other.aabb));
            pairs.extend(overlapping.map(|other| [own.index, other.index]));
            self.inherited.push(own);
        }
        self.nodes[node].children.clone().for_each(|child| self.visit(child, start, pairs));
        self.inherited.truncate(start);
    }
}

impl BroadPhase for Quadtree {
    fn build(&mut self, frame: &Frame) {
        self.items.clear();
        self.items.extend(IndexedBox::all(frame.boxes()));
        self.nodes.clear();
        self.tests = 0;
        self.nodes.push(QuadNode { region: frame.bounds(), own: 0..self.items.len(), children: 0..0 });
        self.split(0, 0);
    }

    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        self.visit(0, 0, pairs);
    }

    fn query(&mut self, _: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        IndexedBox::all(areas).for_each(|own| self.find_in(0, own, found));
    }
}

impl Instrumented for Quadtree {
    fn stats(&self) -> Result<SearchStats, String> {
        Ok(SearchStats::counted(self.tests, bytes_of(&self.items) + bytes_of(&self.nodes) + bytes_of(&self.inherited)))
    }
}

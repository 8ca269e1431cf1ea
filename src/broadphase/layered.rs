//! Takes a game's frame with one structure for each group of layers, and one for the statics that is built only once.

use std::sync::Arc;

use super::{Aabb, BroadPhase, Frame, Layers, Pair};

/// A query of one box costs about this much, where building one into a structure costs 2.
const QUERY_COST: usize = 3;
/// A long area costs as much again for every so many boxes' lengths that it has.
const QUERY_LENGTH: f32 = 8.0;

/// Makes a method that can [query](BroadPhase::query) heed a frame's [`Layers`]. It uses clones of it: one for each group
/// of layers that pair alike, and one for the statics. Two groups pair by queries of one group's boxes in the other.
#[derive(Clone, Debug)]
pub struct Layered<M, S = M> {
    blank: M,
    pub(super) groups: Vec<Group<M>>,
    pub(super) statics: Statics<S>,
    /// The group that holds all the boxes, if one does. It then works on the frame itself.
    only_group: Option<usize>,
    /// Whether any frame has been queried, so that every group will have to be built.
    is_queried: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Group<M> {
    pub method: M,
    pub is_built: bool,
    /// Its boxes, and the index of each in the whole frame.
    part: Frame,
    indices: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Statics<S> {
    pub method: S,
    pub frame: Frame,
    /// What that was made from.
    source: Arc<[Aabb]>,
    /// The sum of their widths and heights.
    length: f32,
}

impl<M: BroadPhase + Clone> Layered<M> {
    /// `method` must not have been used yet.
    pub fn new(method: M) -> Self {
        Self::with_statics_in(method.clone(), method)
    }
}

impl<M: BroadPhase + Clone, S: BroadPhase> Layered<M, S> {
    /// The same, with another method `for_statics`.
    pub fn with_statics_in(method: M, for_statics: S) -> Self {
        let statics = Statics { method: for_statics, frame: Frame::default(), source: Arc::default(), length: 0.0 };
        Self { blank: method, groups: Vec::new(), statics, only_group: None, is_queried: false }
    }

    /// Deals the boxes out to their groups.
    fn split(&mut self, frame: &Frame, layers: &Layers) {
        let group_of = |index| usize::from(layers.table.group_of[usize::from(frame.layer_of(index))]);
        let indices = 0..frame.boxes().len() as u32;
        let first = if indices.is_empty() { 0 } else { group_of(0) };
        self.only_group =
            (frame.layer_by_box.is_empty() || indices.clone().all(|index| group_of(index) == first)).then_some(first);
        if self.only_group.is_some() {
            return;
        }
        indices.for_each(|index| self.groups[group_of(index)].indices.push(index));
        fn gather<T: Copy>(part: &mut Vec<T>, whole: &[T], indices: &[u32]) {
            part.extend(indices.iter().map(|&index| whole[index as usize]));
        }
        for Group { part, indices, .. } in &mut self.groups {
            gather(&mut part.boxes, &frame.boxes, indices);
            gather(&mut part.units, &frame.units, indices);
            gather(&mut part.centers, &frame.centers, indices);
        }
    }

    fn boxes_of<'a>(&'a self, group: usize, frame: &'a Frame) -> &'a [Aabb] {
        if self.only_group == Some(group) { frame.boxes() } else { self.groups[group].part.boxes() }
    }

    /// The pairs between two groups that both have boxes. The cheaper way round is taken.
    fn search_between(&mut self, [a, b]: [usize; 2], pairs: &mut Vec<Pair>) {
        let cost = |target: &Group<M>, asking: &Group<M>| {
            let building = if target.is_built || self.is_queried { 0 } else { 2 * target.indices.len() };
            building + QUERY_COST * asking.indices.len()
        };
        let (first, second) = (&self.groups[a], &self.groups[b]);
        let order = if cost(first, second) <= cost(second, first) { [a, b] } else { [b, a] };
        let [target, asking] = self.groups.get_disjoint_mut(order).expect("the groups differ");
        let earlier = pairs.len();
        target.build_part();
        target.method.query(&target.part, asking.part.boxes(), pairs);
        for [own, other] in &mut pairs[earlier..] {
            (*own, *other) = (asking.indices[*own as usize], target.indices[*other as usize]);
        }
    }

    /// The pairs of a group with the statics. If it is built anyway, a few short statics are cheaper to ask for in it.
    fn search_statics(&mut self, group: usize, frame: &Frame, pairs: &mut Vec<Pair>) {
        if self.statics.source.is_empty() {
            return;
        }
        let (group, statics, earlier) = (&mut self.groups[group], &mut self.statics, pairs.len());
        let (part, count) = (if self.only_group.is_some() { frame } else { &group.part }, statics.source.len());
        let sample = part.boxes().iter().step_by(part.boxes().len().div_ceil(32));
        let usual_length = length_of(sample.clone()) / sample.len() as f32;
        if group.is_built && count as f32 + statics.length / (QUERY_LENGTH * usual_length) < part.boxes().len() as f32 {
            group.method.query(part, &statics.source[..], pairs);
            pairs[earlier..].iter_mut().for_each(|pair| *pair = [pair[1], pair[0] + frame.boxes().len() as u32]);
        } else {
            Self::query_statics(statics, frame, part.boxes(), pairs);
        }
        group.renumber(pairs[earlier..].iter_mut().map(|[own, _]| own));
    }

    /// Adds the place of each of `areas` with each static that it overlaps.
    fn query_statics(statics: &mut Statics<S>, frame: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        if !statics.frame.boxes().is_empty() {
            let earlier = found.len();
            statics.method.query(&statics.frame, areas, found);
            found[earlier..].iter_mut().for_each(|[_, index]| *index += frame.boxes().len() as u32);
        }
    }
}

fn length_of<'a>(boxes: impl Iterator<Item = &'a Aabb>) -> f32 {
    boxes.map(|aabb| (aabb.right - aabb.left) + (aabb.bottom - aabb.top)).sum()
}

impl<M: BroadPhase> Group<M> {
    fn build_part(&mut self) {
        if !std::mem::replace(&mut self.is_built, true) {
            self.method.build(&self.part);
        }
    }

    /// Turns its own indices into those of the frame. If it holds all the boxes, they are the same.
    fn renumber<'a>(&self, own: impl Iterator<Item = &'a mut u32>) {
        if !self.indices.is_empty() {
            own.for_each(|index| *index = self.indices[*index as usize]);
        }
    }
}

impl<M: BroadPhase + Clone, S: BroadPhase> BroadPhase for Layered<M, S> {
    fn build(&mut self, frame: &Frame) {
        let layers = frame.layers();
        let blank =
            || Group { method: self.blank.clone(), is_built: false, part: Frame::default(), indices: Vec::new() };
        self.groups.resize_with(layers.map_or(1, |layers| layers.table.members.len()), blank);
        for group in &mut self.groups {
            group.part.refill([]).expect("it has no box");
            group.indices.clear();
            group.is_built = false;
        }
        self.only_group = Some(0);
        layers.inspect(|layers| self.split(frame, layers));

        let source = layers.map(|layers| layers.statics.clone()).unwrap_or_default();
        if !Arc::ptr_eq(&source, &self.statics.source) {
            self.statics.frame.refill(source.iter().copied()).expect("`Layers` has checked them");
            self.statics.method.build(&self.statics.frame);
            (self.statics.length, self.statics.source) = (length_of(source.iter()), source);
        }
        for (index, group) in self.groups.iter_mut().enumerate() {
            let pairs_within = |layers: &Layers| layers.pair(layers.table.members[index], layers.table.members[index]);
            if self.only_group == Some(index) {
                group.is_built = self.is_queried || layers.is_none_or(pairs_within);
                group.is_built.then(|| group.method.build(frame));
            } else if !group.indices.is_empty() && (self.is_queried || layers.is_none_or(pairs_within)) {
                group.build_part();
            }
        }
    }

    fn search(&mut self, frame: &Frame, pairs: &mut Vec<Pair>) {
        let Some(layers) = frame.layers() else { return self.groups[0].method.search(frame, pairs) };
        let members = &layers.table.members;
        for (index, &layer) in members.iter().enumerate() {
            if self.boxes_of(index, frame).is_empty() {
                continue;
            }
            let Self { groups, only_group, .. } = self;
            let (group, earlier) = (&mut groups[index], pairs.len());
            let part = if only_group.is_some() { frame } else { &group.part };
            if layers.pair(layer, layer) {
                group.method.search(part, pairs);
                group.renumber(pairs[earlier..].as_flattened_mut().iter_mut());
            }
            if layers.pair(layer, Layers::STATIC) {
                self.search_statics(index, frame, pairs);
            }
            for other in (0..index).filter(|&other| layers.pair(layer, members[other])) {
                if !self.groups[other].indices.is_empty() {
                    self.search_between([index, other], pairs);
                }
            }
        }
    }

    fn query(&mut self, frame: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        self.is_queried = true;
        for (index, group) in self.groups.iter_mut().enumerate() {
            let (earlier, is_whole) = (found.len(), self.only_group == Some(index));
            if is_whole || !group.indices.is_empty() {
                let part = if is_whole { frame } else { &group.part };
                if !std::mem::replace(&mut group.is_built, true) {
                    group.method.build(part);
                }
                group.method.query(part, areas, found);
                group.renumber(found[earlier..].iter_mut().map(|[_, own]| own));
            }
        }
        Self::query_statics(&mut self.statics, frame, areas, found);
    }

    fn knows_layers(&self) -> bool {
        true
    }
}

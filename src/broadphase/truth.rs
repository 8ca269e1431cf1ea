//! The true pairs of each frame, from a search that shares no code with any method.

use super::{Aabb, Frame, Pair};

/// More pairs than this in one frame mean a heap in which no method can help.
pub(crate) const MOST_PAIRS: usize = 20_000_000;
const LEAF_BOXES: usize = 8;

/// The overlapping pairs of one frame.
#[derive(Debug)]
pub(crate) struct TruePairs {
    /// In order, each with its lower index first. A copy at a seam counts as its original.
    pairs: Vec<Pair>,
    /// The number and the digest of the pairs as a method finds them, in which a copy is a box of its own.
    fingerprint: (usize, u64),
}

/// How a list of pairs differs from the truth.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct PairErrors {
    pub missed: Vec<Pair>,
    /// Pairs that do not overlap.
    pub extra: u64,
    /// Mentions of a pair after its first.
    pub repeated: u64,
}

impl TruePairs {
    /// `None` if the frame has more than [`MOST_PAIRS`].
    pub fn of(frame: &Frame) -> Option<Self> {
        overlaps_in(frame).map(|pairs| Self::of_overlaps(pairs, frame))
    }

    /// The same for the answers to its queries, as [`answers_as_pairs`] gives them.
    pub fn of_queries(frame: &Frame) -> Option<Self> {
        let mut queries: Vec<_> = frame.queries().iter().copied().zip(frame.index_count() as u32..).collect();
        let mut pairs = Vec::new();
        if !queries.is_empty() && frame.index_count() > 0 {
            MedianTree::of(&mut queries).find_against(&MedianTree::of(&mut items_of(frame)), &mut pairs);
        }
        (pairs.len() <= MOST_PAIRS).then(|| Self::of_overlaps(pairs, frame))
    }

    fn of_overlaps(pairs: Vec<Pair>, frame: &Frame) -> Self {
        let fingerprint = (pairs.len(), digest(&pairs));
        let mut pairs = of_originals(distinct(pairs), frame);
        pairs.shrink_to_fit();
        Self { pairs, fingerprint }
    }

    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// `frame` is the one that these are the pairs of.
    pub fn errors_in(&self, found: &[Pair], frame: &Frame) -> PairErrors {
        if found.len() == self.fingerprint.0 && digest(found) == self.fingerprint.1 {
            return PairErrors::default();
        }
        let distinct = distinct(found.into());
        let (repeated, distinct) = ((found.len() - distinct.len()) as u64, of_originals(distinct, frame));
        let mut rest = distinct.iter().peekable();
        let mut missed = self.pairs.clone();
        missed.retain(|pair| {
            while rest.next_if(|&other| other < pair).is_some() {}
            rest.peek() != Some(&pair)
        });
        let extra = distinct.len() + missed.len() - self.pairs.len();
        PairErrors { missed, extra: extra as u64, repeated }
    }
}

/// The pairs as a method finds them, in which a copy at a seam is a box of its own. `None` beyond [`MOST_PAIRS`].
pub(super) fn overlaps_in(frame: &Frame) -> Option<Vec<Pair>> {
    let layer_of = |item: &(Aabb, u32)| frame.layers().map(|_| frame.layer_of(item.1));
    let (mut items, mut pairs) = (items_of(frame), Vec::new());
    items.sort_by_key(layer_of);
    // Each layer has a tree, and one of its boxes that stands for it.
    let trees: Vec<_> =
        items.chunk_by_mut(|a, b| layer_of(a) == layer_of(b)).map(|own| (own[0].1, MedianTree::of(own))).collect();
    for (place, (own, tree)) in trees.iter().enumerate() {
        if frame.wants([*own, *own]) {
            tree.find_within(&mut pairs);
        }
        for (_, other) in trees[..place].iter().filter(|(other, _)| frame.wants([*own, *other])) {
            tree.find_against(other, &mut pairs);
        }
    }
    (pairs.len() <= MOST_PAIRS).then_some(pairs)
}

/// Numbers the queries on from the boxes and the statics, so that an answer is a pair like any other.
pub(crate) fn answers_as_pairs(answers: &mut [Pair], frame: &Frame) {
    answers.iter_mut().for_each(|[query, _]| *query = query.saturating_add(frame.index_count() as u32));
}

fn items_of(frame: &Frame) -> Vec<(Aabb, u32)> {
    frame.boxes().iter().chain(frame.statics()).copied().zip(0..).collect()
}

/// Each pair once, in order.
pub(super) fn distinct(mut pairs: Vec<Pair>) -> Vec<Pair> {
    pairs.iter_mut().for_each(|pair| *pair = ordered(*pair));
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// Puts the originals in place of the copies. A box that spans a periodic world meets its own copy, which is no pair.
fn of_originals(mut pairs: Vec<Pair>, frame: &Frame) -> Vec<Pair> {
    if !frame.has_copies() {
        return pairs;
    }
    pairs.retain(|&[a, b]| frame.original_of(a) != frame.original_of(b));
    pairs.iter_mut().for_each(|pair| *pair = pair.map(|index| frame.original_of(index)));
    distinct(pairs)
}

pub(super) fn ordered([a, b]: Pair) -> Pair {
    [a.min(b), a.max(b)]
}

/// The same for the same pairs in any order, and for others with a chance of about 2^-64.
fn digest(pairs: &[Pair]) -> u64 {
    let hash = |&pair| xxhash_rust::xxh3::xxh3_64(ordered(pair).map(u32::to_le_bytes).as_flattened());
    pairs.iter().map(hash).fold(0, u64::wrapping_add)
}

/// Boxes, halved again and again at their median. No arithmetic decides a pair, only comparisons of edges.
struct MedianTree<'a> {
    bounds: Aabb,
    items: &'a [(Aabb, u32)],
    halves: Option<Box<[Self; 2]>>,
}

impl<'a> MedianTree<'a> {
    fn of(items: &'a mut [(Aabb, u32)]) -> Self {
        let bounds = items.iter().fold(items[0].0, |bounds, item| bounds.union(item.0));
        if items.len() <= LEAF_BOXES {
            return Self { bounds, items, halves: None };
        }
        let corners = items.iter().map(|(aabb, _)| Aabb::new(aabb.left, aabb.top, aabb.left, aabb.top));
        let [width, height] = corners.reduce(Aabb::union).unwrap_or_default().size();
        let (middle, axis) = (items.len() / 2, usize::from(height > width));
        items.select_nth_unstable_by(middle, |a, b| a.0.edges()[axis].total_cmp(&b.0.edges()[axis]));
        let halves = <[_; 2]>::from(items.split_at_mut(middle)).map(Self::of);
        Self { bounds, items: &[], halves: Some(halves.into()) }
    }

    fn find_within(&self, pairs: &mut Vec<Pair>) {
        if let Some([first, second]) = self.halves.as_deref() {
            first.find_within(pairs);
            second.find_within(pairs);
            first.find_against(second, pairs);
        }
        for (place, item) in self.items.iter().enumerate() {
            add_overlaps(item, &self.items[..place], pairs);
        }
    }

    fn find_against(&self, other: &Self, pairs: &mut Vec<Pair>) {
        if pairs.len() > MOST_PAIRS || !self.bounds.overlaps(&other.bounds) {
            return;
        }
        match (self.halves.as_deref(), &other.halves) {
            (Some(halves), _) => halves.iter().for_each(|half| other.find_against(half, pairs)),
            (None, Some(_)) => other.find_against(self, pairs),
            (None, None) => self.items.iter().for_each(|item| add_overlaps(item, other.items, pairs)),
        }
    }
}

fn add_overlaps((aabb, index): &(Aabb, u32), others: &[(Aabb, u32)], pairs: &mut Vec<Pair>) {
    pairs.extend(others.iter().filter(|other| aabb.overlaps(&other.0)).map(|other| ordered([*index, other.1])));
}

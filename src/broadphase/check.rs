//! Holds the pairs that a user's program found to the truth.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::exchange::read_pairs;
use super::item::Item;
use super::truth::{MOST_PAIRS, distinct, ordered, overlaps_in};
use super::{Aabb, Frame, Pair, Recording};
use crate::formats::Problem;
use crate::geometry::{Obstacle, Rect, Vec2};

/// So many missed pairs are listed.
const MOST_LISTED: usize = 10;
/// A program that works in `f32` may be this many of its steps off, at the size of the coordinates.
const ROUNDING_STEPS: f64 = 4.0;

/// A user's pairs, held to the truth.
#[derive(Debug, Default, Serialize)]
pub(crate) struct PairCheck {
    pub dt: f64,
    pub frames: usize,
    pub pairs: u64,
    #[serde(flatten)]
    pub findings: CheckFindings,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CheckFindings {
    /// Whether the true pairs are those of the discs, and not of their boxes.
    pub discs: bool,
    pub missed: u64,
    pub extra: u64,
    pub repeated: u64,
    /// Pairs that only rounding decides. They are neither missed nor extra.
    pub grazes: u64,
    pub first_missed: Vec<MissedPair>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MissedPair {
    pub frame: f64,
    pub ids: [String; 2],
    /// Each is left, top, right and bottom.
    pub boxes: [[f64; 4]; 2],
}

/// In rising order of depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Overlap {
    Apart,
    NearMiss,
    Graze,
    Sure,
}

impl Recording {
    /// Whether its units are discs, and not boxes. It must have kept its items.
    pub(crate) fn has_discs(&self) -> bool {
        self.items.iter().flatten().flatten().all(|item| matches!(item.solid, Obstacle::Segment(_)))
    }
}

impl PairCheck {
    /// Checks the `text` of a table of pairs against a recording that has kept its items.
    pub fn of_table(text: &str, recording: &Recording, discs: bool) -> Result<Self, Problem> {
        let findings = CheckFindings { discs, ..CheckFindings::default() };
        let mut check = Self { dt: recording.dt, frames: recording.frames().len(), pairs: 0, findings };
        for (place, found) in read_pairs(text, recording)?.into_iter().enumerate() {
            check.add_frame(place, found, recording)?;
        }
        Ok(check)
    }

    fn add_frame(&mut self, place: usize, found: Vec<Pair>, recording: &Recording) -> Result<(), Problem> {
        let (frame, number) = (&recording.frames()[place], recording.numbers[place]);
        let items = &recording.items.as_ref().expect("a recording that is checked keeps its items")[place];
        let item = |index: u32| {
            items.get(index as usize).unwrap_or_else(|| &recording.static_items[index as usize - items.len()])
        };
        let overlap_of = |pair: Pair| overlap(pair.map(item), self.findings.discs);
        let too_many = || {
            Problem::new(format!("frame {number} of the input has more than {MOST_PAIRS} pairs, which is the limit"))
        };
        let mut truth = BTreeMap::new();
        let originals_of = |pair: Pair| ordered(pair.map(|index| frame.original_of(index)));
        let overlaps = overlaps_in(frame).ok_or_else(too_many)?;
        for &pair in &overlaps {
            let deepest = truth.entry(originals_of(pair)).or_insert(Overlap::Apart);
            *deepest = overlap_of(pair).max(*deepest);
        }
        let (mentions, found) = (found.len(), distinct(found));
        let mut extra = 0;
        for &pair in &found {
            // A box that spans a periodic world meets its own copy, which is no pair and no fault.
            let usual = || if pair[0] != pair[1] && frame.wants(pair) { overlap_of(pair) } else { Overlap::Apart };
            extra += u64::from(*truth.entry(pair).or_insert_with(usual) == Overlap::Apart);
        }
        truth.retain(|[a, b], _| a != b);
        let count = |wanted: &[Overlap]| truth.values().filter(|overlap| wanted.contains(overlap)).count() as u64;
        let is_missed =
            |&(pair, &overlap): &(&Pair, &Overlap)| overlap == Overlap::Sure && found.binary_search(pair).is_err();
        let missed: Vec<Pair> = truth.iter().filter(is_missed).map(|(&pair, _)| pair).collect();

        self.pairs += count(&[Overlap::Graze, Overlap::Sure]);
        let findings = &mut self.findings;
        findings.grazes += count(&[Overlap::NearMiss, Overlap::Graze]);
        findings.missed += missed.len() as u64;
        findings.extra += extra;
        findings.repeated += (mentions - found.len()) as u64;
        let listed = missed.iter().take(MOST_LISTED - findings.first_missed.len());
        // At a seam, it is a copy that overlaps.
        let listed = listed.filter_map(|&missed| overlaps.iter().find(|&&pair| originals_of(pair) == missed));
        findings.first_missed.extend(listed.map(|&pair| MissedPair::of(pair, frame, number, recording)));
        Ok(())
    }
}

impl MissedPair {
    fn of(pair: Pair, frame: &Frame, number: f64, recording: &Recording) -> Self {
        let ids = pair.map(|index| recording.id_at(frame, index));
        Self { frame: number, ids, boxes: pair.map(|index| frame.aabb_of(index).edges().map(f64::from)) }
    }
}

/// The first of the two must be a unit.
fn overlap(items @ [unit, other]: [&Item; 2], discs: bool) -> Overlap {
    let [a, b] = items.map(Item::swept);
    let (depth, is_true, place) = if discs {
        let depth = unit.diameter() / 2.0 - other.solid.signed_distance(unit.center());
        (
            depth,
            depth >= 0.0,
            unit.center().max_abs() + unit.diameter() + other.diameter().min(other.center().max_abs()),
        )
    } else {
        let shared = Rect::new(a.left.max(b.left), a.top.max(b.top), a.right.min(b.right), a.bottom.min(b.bottom));
        let edges = Vec2::new(shared.left, shared.top).max_abs();
        // How far the boxes would have to move to part, which for a point in a box is not the size of what they share.
        let depth = (a.right - b.left).min(b.right - a.left).min(a.bottom - b.top).min(b.bottom - a.top);
        (depth, Aabb::around(a).overlaps(&Aabb::around(b)), edges + a.size().max_abs())
    };
    // Boxes that needed no rounding leave nothing to it: if they touch, they overlap.
    let is_exact = !discs && [a, b].iter().all(|&rect| Aabb::around(rect).as_rect() == rect);
    let is_close = !is_exact && depth.abs() <= ROUNDING_STEPS * f64::from(f32::EPSILON) * place;
    match (is_true, is_close) {
        (true, false) => Overlap::Sure,
        (true, true) => Overlap::Graze,
        (false, true) => Overlap::NearMiss,
        (false, false) => Overlap::Apart,
    }
}

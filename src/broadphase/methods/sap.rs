//! `sap`: sweep and prune. Boxes are sorted along one axis, starting from the last frame's order, and each is tested
//! against those that begin before it ends.

use crate::broadphase::stats::{Instrumented, SearchStats, bytes_of};
use crate::broadphase::{Aabb, BroadPhase, Frame, Pair};

/// An insertion sort that has moved each box this far on average gives way to a general sort.
const MOST_MOVES: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Sap {
    /// With x and y swapped if the boxes are spread more along y.
    sorted: Vec<SortedBox>,
    is_tall: bool,
    /// Once there has been a query, the greatest right edge up to each place.
    greatest_right: Vec<f32>,
    /// By unit, the index of a box that is still to be listed.
    unlisted: Vec<Option<u32>>,
    tests: u64,
}

#[derive(Clone, Copy)]
struct SortedBox {
    aabb: Aabb,
    index: u32,
    unit: u32,
}

impl BroadPhase for Sap {
    fn build(&mut self, frame: &Frame) {
        let is_tall = variance(frame, |aabb| aabb.top) > 1.5 * variance(frame, |aabb| aabb.left);
        (self.is_tall, self.tests) = (is_tall, 0);
        self.greatest_right.clear();
        let item = |index: u32| SortedBox {
            aabb: along_axis(frame.boxes()[index as usize], is_tall),
            index,
            unit: frame.units()[index as usize],
        };
        let units = frame.units().iter().max().map_or(0, |&last| last as usize + 1);
        self.unlisted.resize(units.max(self.unlisted.len()), None);
        (0..).zip(frame.units()).for_each(|(index, &unit)| self.unlisted[unit as usize] = Some(index));
        // Units that are still here keep their order, and new ones follow.
        self.sorted.retain_mut(|old| self.unlisted[old.unit as usize].take().map(|index| *old = item(index)).is_some());
        self.sorted.extend(frame.units().iter().filter_map(|&unit| self.unlisted[unit as usize].take()).map(item));
        sort_nearly_sorted(&mut self.sorted);
    }

    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        let mut tests = 0;
        for (place, own) in self.sorted.iter().enumerate() {
            for other in self.sorted[place + 1..].iter().take_while(|other| other.aabb.left <= own.aabb.right) {
                tests += 1;
                // One test that nearly always fails is cheaper than two that each go either way.
                if own.aabb.top.max(other.aabb.top) <= own.aabb.bottom.min(other.aabb.bottom) {
                    pairs.push([own.index, other.index]);
                }
            }
        }
        self.tests += tests;
    }

    fn query(&mut self, _: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        if self.greatest_right.is_empty() {
            let mut greatest = f32::NEG_INFINITY;
            self.greatest_right.extend(self.sorted.iter().map(|item| {
                greatest = greatest.max(item.aabb.right);
                greatest
            }));
        }
        for (place, own) in (0..).zip(areas.iter().map(|&area| along_axis(area, self.is_tall))) {
            let later = &self.sorted[self.greatest_right.partition_point(|&right| right < own.left)..];
            for other in later.iter().take_while(|other| other.aabb.left <= own.right) {
                self.tests += 1;
                if own.overlaps(&other.aabb) {
                    found.push([place, other.index]);
                }
            }
        }
    }
}

fn along_axis(aabb: Aabb, is_tall: bool) -> Aabb {
    if is_tall { Aabb::new(aabb.top, aabb.left, aabb.bottom, aabb.right) } else { aabb }
}

fn variance(frame: &Frame, edge: impl Fn(&Aabb) -> f32) -> f64 {
    let (values, count) = (|| frame.boxes().iter().map(|aabb| f64::from(edge(aabb))), frame.boxes().len() as f64);
    let mean = values().sum::<f64>() / count;
    values().map(|value| (value - mean).powi(2)).sum::<f64>() / count
}

fn sort_nearly_sorted(items: &mut [SortedBox]) {
    let mut moves = 0;
    for next in 1..items.len() {
        let (item, mut place) = (items[next], next);
        while place > 0 && items[place - 1].aabb.left > item.aabb.left {
            items[place] = items[place - 1];
            place -= 1;
        }
        items[place] = item;
        moves += next - place;
        if moves > MOST_MOVES * next {
            return items.sort_unstable_by(|a, b| a.aabb.left.total_cmp(&b.aabb.left));
        }
    }
}

impl Instrumented for Sap {
    fn stats(&self) -> Result<SearchStats, String> {
        Ok(SearchStats::counted(self.tests, bytes_of(&self.sorted) + bytes_of(&self.unlisted)))
    }
}

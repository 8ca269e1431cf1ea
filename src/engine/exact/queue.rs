//! The events of one tile and window: a calendar of small buckets by time, and a heap for those that do not fit it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::tile::Window;
use crate::physics::{Body, Event};

const BUCKET_ROOM: usize = 16;
/// Buckets are made this full on average, so that few overflow.
const EVENTS_PER_BUCKET: usize = 6;
/// The most events that may be asked for at once.
pub(super) const MOST_WANTED: usize = 16;
/// A bucket is taken whole, so this many may come.
pub(super) const MOST_TAKEN: usize = MOST_WANTED + BUCKET_ROOM;
/// Stale events are swept out of a heap of this size. Tests sweep often, so that their small scenes reach it.
const LEAST_SWEPT: usize = if cfg!(test) { 16 } else { 1 << 16 };

/// An event with the bodies that it is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(32))]
pub(super) struct Pending {
    pub event: Event,
    /// Indices into the tile's bodies, the lower id first. Against a surface both are the same.
    pub bodies: [u32; 2],
    /// The sum of their collision counts when it was predicted. Counts only rise, so a change makes it stale.
    stamp: u32,
}

impl Pending {
    #[inline(always)]
    pub fn new(event: Event, indices: [u32; 2], [a, b]: [&Body; 2]) -> Self {
        Self { event, bodies: indices, stamp: a.hits + b.hits }
    }

    /// Whether neither ball has collided since the prediction was made.
    #[inline(always)]
    fn is_valid(&self, bodies: &[Body]) -> bool {
        bodies[self.bodies[0] as usize].hits + bodies[self.bodies[1] as usize].hits == self.stamp
    }
}

#[derive(Debug, Default)]
pub(super) struct Queue {
    start: f64,
    buckets_per_second: f64,
    /// There may be more of these than of `counts`, left from earlier windows.
    buckets: Vec<[Pending; BUCKET_ROOM]>,
    counts: Vec<u8>,
    /// Buckets before this one have been opened.
    next_bucket: usize,
    /// The events whose bucket was full or already opened.
    heap: BinaryHeap<Reverse<Pending>>,
    sweep_at: usize,
}

impl Queue {
    /// Empties the queue, and sizes it for about `expected` events.
    pub fn reset(&mut self, window: &Window, expected: usize) {
        let buckets = (expected / EVENTS_PER_BUCKET).clamp(1, 1 << 18);
        self.start = window.start;
        self.buckets_per_second = buckets as f64 / window.duration();
        self.buckets.resize(buckets.max(self.buckets.len()), Default::default());
        self.counts.clear();
        self.counts.resize(buckets, 0);
        self.next_bucket = 0;
        self.heap.clear();
        self.sweep_at = LEAST_SWEPT;
    }

    #[inline(always)]
    pub fn push(&mut self, pending: Pending) {
        let bucket = self.bucket_of(&pending);
        let count = &mut self.counts[bucket];
        match self.buckets[bucket].get_mut(usize::from(*count)) {
            Some(place) if bucket >= self.next_bucket => (*place, *count) = (pending, *count + 1),
            _ => self.heap.push(Reverse(pending)),
        }
    }

    /// Moves the earliest events that are still valid to `taken`, in any order, and returns how many they are. That is
    /// at least `wanted` unless the queue runs out, and at most twice as many. Stale ones are dropped on the way.
    #[inline(always)]
    pub fn take(&mut self, wanted: usize, taken: &mut [Pending; MOST_TAKEN], bodies: &[Body]) -> usize {
        if self.heap.len() >= self.sweep_at {
            // A rattling ball would otherwise fill the memory with stale events that are not yet due.
            self.heap.retain(|Reverse(pending)| pending.is_valid(bodies));
            self.sweep_at = LEAST_SWEPT + 2 * self.heap.len();
        }
        let mut count = 0;
        while count < wanted {
            let heap_bucket = self.heap.peek().map_or(usize::MAX, |Reverse(pending)| self.bucket_of(pending));
            if heap_bucket < self.next_bucket {
                if let Some(Reverse(pending)) = self.heap.pop().filter(|Reverse(pending)| pending.is_valid(bodies)) {
                    (taken[count], count) = (pending, count + 1);
                }
                continue;
            }
            let Some(&filled) = self.counts.get(self.next_bucket) else { break };
            let earlier = count;
            for pending in &self.buckets[self.next_bucket][..usize::from(filled)] {
                (taken[count], count) = (*pending, count + usize::from(pending.is_valid(bodies)));
            }
            // Only the heap can say which events of a bucket come first.
            if heap_bucket == self.next_bucket || count > 2 * wanted {
                self.heap.extend(taken[earlier..count].iter().copied().map(Reverse));
                count = earlier;
            }
            self.next_bucket += 1;
        }
        count
    }

    #[inline(always)]
    fn bucket_of(&self, pending: &Pending) -> usize {
        let bucket = ((pending.event.time() - self.start) * self.buckets_per_second) as u32;
        (bucket as usize).min(self.counts.len() - 1)
    }
}

//! The events of one tile and span: a calendar of small buckets by time, and a heap for those that do not fit it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::exact::index::ActiveIndex;
use crate::engine::exact::local_balls::ActiveBall;
use crate::engine::exact::window::Interval;
use crate::physics::{Body, Event};

const BUCKET_ROOM: usize = 16;
/// Buckets are made this full on average, so that few overflow.
const EVENTS_PER_BUCKET: usize = 8;
/// The most events that may be asked for at once.
pub(crate) const MOST_WANTED: usize = 16;
/// A bucket is taken whole, so this many may come.
pub(crate) const MOST_TAKEN: usize = MOST_WANTED + BUCKET_ROOM;
/// Stale events are swept out of a heap of this size. Tests sweep often, so that their small scenes reach it.
const LEAST_SWEPT: usize = if cfg!(test) { 16 } else { 1 << 16 };

/// An event with the balls that it is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(32))]
pub(crate) struct Pending {
    pub event: Event,
    /// The lower id first. Against a surface both are the same.
    pub active_balls: [ActiveIndex; 2],
    /// The sum of their revisions when it was predicted. Those only rise, so a change makes it stale.
    stamp: u32,
}

impl Pending {
    #[inline(always)]
    pub fn new(event: Event, indices: [ActiveIndex; 2], [a, b]: [&Body; 2]) -> Self {
        Self { event, active_balls: indices, stamp: a.revision.wrapping_add(b.revision) }
    }

    /// Whether neither ball has had an event since the prediction was made.
    #[inline(always)]
    pub fn is_valid(&self, active_balls: &[ActiveBall]) -> bool {
        active_balls[self.active_balls[0]].body.revision.wrapping_add(active_balls[self.active_balls[1]].body.revision)
            == self.stamp
    }

    /// Whether it is an event of one ball: with a wall, a seam or an obstacle.
    #[inline(always)]
    pub fn is_against_surface(&self) -> bool {
        self.active_balls[0] == self.active_balls[1]
    }
}

#[derive(Debug, Default)]
pub(crate) struct Queue {
    start: f64,
    buckets_per_second: f64,
    /// There may be more of these than of `counts`, left from earlier spans.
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
    pub fn reset(&mut self, span: &Interval, expected: usize) {
        let buckets = (expected / EVENTS_PER_BUCKET).clamp(1, 1 << 18);
        self.start = span.start;
        self.buckets_per_second = buckets as f64 / span.duration();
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
    pub fn take(&mut self, wanted: usize, taken: &mut [Pending; MOST_TAKEN], active_balls: &[ActiveBall]) -> usize {
        if self.heap.len() >= self.sweep_at {
            // A rattling ball would otherwise fill the memory with stale events that are not yet due.
            self.heap.retain(|Reverse(pending)| pending.is_valid(active_balls));
            self.sweep_at = LEAST_SWEPT + 2 * self.heap.len();
        }
        let mut count = 0;
        while count < wanted {
            let heap_bucket = self.heap.peek().map_or(usize::MAX, |Reverse(pending)| self.bucket_of(pending));
            if heap_bucket < self.next_bucket {
                if let Some(Reverse(pending)) =
                    self.heap.pop().filter(|Reverse(pending)| pending.is_valid(active_balls))
                {
                    (taken[count], count) = (pending, count + 1);
                }
                continue;
            }
            let Some(&filled) = self.counts.get(self.next_bucket) else { break };
            let earlier = count;
            for pending in &self.buckets[self.next_bucket][..usize::from(filled)] {
                (taken[count], count) = (*pending, count + usize::from(pending.is_valid(active_balls)));
            }
            // Only the heap can say which events of a bucket come first.
            if heap_bucket == self.next_bucket || count > 2 * wanted {
                self.heap.extend(taken[earlier..count].iter().copied().map(Reverse));
                count = earlier;
            }
            self.next_bucket += 1;
        }
        // Fetching the other cache line of each ball now overlaps the waits, which would otherwise come one by one.
        let far_lines = taken[..count]
            .iter()
            .flat_map(|pending| pending.active_balls)
            .map(|active| active_balls[active].in_grid.slot.0);
        std::hint::black_box(far_lines.fold(0, |all, line| all | line));
        count
    }

    #[inline(always)]
    fn bucket_of(&self, pending: &Pending) -> usize {
        let bucket = ((pending.event.time() - self.start) * self.buckets_per_second) as u32;
        (bucket as usize).min(self.counts.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn active_balls(count: u32) -> Vec<ActiveBall> {
        (0..count).map(|id| ActiveBall { body: Body { id, ..Body::default() }, ..ActiveBall::default() }).collect()
    }

    fn pending(time: f64, [a, b]: [u32; 2], active_balls: &[ActiveBall]) -> Pending {
        let pair = [&active_balls[a as usize].body, &active_balls[b as usize].body];
        Pending::new(Event::of_pair(time, pair[0], pair[1]), [ActiveIndex(a), ActiveIndex(b)], pair)
    }

    #[test]
    fn each_take_is_the_earliest_events_however_they_crowd() {
        let (active_balls, random) = (active_balls(100), &mut rand_pcg::Pcg64Mcg::seed_from_u64(1));
        for (expected, instants) in [(0, 1000), (500, 1000), (500, 3), (100_000, 1000)] {
            let (mut queue, mut waiting) = (Queue::default(), Vec::new());
            queue.reset(&Interval { start: 2.0, end: 3.0 }, expected);
            for (first, second) in (0..25).flat_map(|first| (50..70).map(move |second| (first, second))) {
                let time = 2.0 + f64::from(random.random_range(0..instants)) / f64::from(instants);
                waiting.push(pending(time, [first, second], &active_balls));
            }
            waiting.iter().for_each(|&event| queue.push(event));
            waiting.sort();
            while !waiting.is_empty() {
                let (wanted, mut taken) = (random.random_range(1..=MOST_WANTED), [Pending::default(); MOST_TAKEN]);
                let count = queue.take(wanted, &mut taken, &active_balls);
                assert!((wanted.min(waiting.len())..=2 * wanted).contains(&count));
                taken[..count].sort();
                assert_eq!(taken[..count], waiting[..count]);
                // One that is put back, as an undone batch does, comes out again in its turn.
                let kept = if count > 1 { count - 1 } else { count };
                taken[kept..count].iter().for_each(|&event| queue.push(event));
                waiting.drain(..kept);
            }
        }
    }

    #[test]
    fn an_event_is_dropped_once_either_ball_has_collided() {
        let (mut active_balls, mut queue, mut taken) =
            (active_balls(6), Queue::default(), [Pending::default(); MOST_TAKEN]);
        let events = [[0, 1], [2, 3], [4, 5]].map(|pair| pending(0.5, pair, &active_balls));
        queue.reset(&Interval { start: 0.0, end: 1.0 }, 10);
        events.into_iter().for_each(|event| queue.push(event));
        (active_balls[0].body.revision, active_balls[5].body.revision) = (1, 1);
        assert_eq!((queue.take(4, &mut taken, &active_balls), taken[0]), (1, events[1]));
    }
}

//! The events of one tile and window, in order: a calendar of buckets by time, and a heap for the current bucket.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::tile::Window;
use crate::physics::Event;

/// Ends a chain of nodes.
const END: u32 = u32::MAX;
/// Tests sweep often, so that their small scenes reach it.
const PUSHES_PER_SWEEP: usize = if cfg!(test) { 64 } else { 1 << 18 };
const WORD_BITS: usize = u64::BITS as usize;

/// An event with the bodies that it is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pending {
    pub event: Event,
    /// Indices into the tile's bodies, the lower id first. Against a surface both are the same.
    pub bodies: [u32; 2],
    /// The sum of their collision counts when it was predicted. Counts only rise, so a change makes it stale.
    pub stamp: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    pending: Pending,
    next: u32,
}

#[derive(Debug, Default)]
pub(super) struct Queue {
    start: f64,
    buckets_per_second: f64,
    /// The first node of each bucket.
    heads: Vec<u32>,
    /// A bit for each bucket that has a node.
    occupied: Vec<u64>,
    nodes: Vec<Node>,
    /// The first of the nodes that can be used again.
    free: u32,
    /// Buckets before this one have been opened, and their remaining events are in `open`.
    next_bucket: usize,
    open: BinaryHeap<Reverse<Pending>>,
    /// Once this many more events have been pushed, the stale ones are swept out.
    pushes_until_sweep: usize,
}

impl Queue {
    /// Empties the queue, and sizes it for about `expected` events.
    pub fn reset(&mut self, window: &Window, expected: usize) {
        // With few events to a bucket, most never pass through the heap.
        let words = (4 * expected).clamp(1, 1 << 20).div_ceil(WORD_BITS);
        self.start = window.start;
        self.buckets_per_second = (words * WORD_BITS) as f64 / window.duration();
        self.heads.clear();
        self.heads.resize(words * WORD_BITS, END);
        self.occupied.clear();
        self.occupied.resize(words, 0);
        self.nodes.clear();
        self.free = END;
        self.next_bucket = 0;
        self.open.clear();
        self.pushes_until_sweep = PUSHES_PER_SWEEP;
    }

    #[inline(always)]
    pub fn push(&mut self, pending: Pending) {
        self.pushes_until_sweep = self.pushes_until_sweep.saturating_sub(1);
        self.insert(pending);
    }

    #[inline(always)]
    fn insert(&mut self, pending: Pending) {
        let bucket = ((pending.event.time() - self.start) * self.buckets_per_second) as u32;
        let bucket = (bucket as usize).min(self.heads.len() - 1);
        if bucket < self.next_bucket {
            self.open.push(Reverse(pending));
            return;
        }
        let node = Node { pending, next: self.heads[bucket] };
        self.heads[bucket] = match self.nodes.get_mut(self.free as usize) {
            Some(unused) => std::mem::replace(&mut self.free, std::mem::replace(unused, node).next),
            None => {
                self.nodes.push(node);
                self.nodes.len() as u32 - 1
            }
        };
        self.occupied[bucket / WORD_BITS] |= 1 << (bucket % WORD_BITS);
    }

    /// Removes the earliest event that is still valid, and drops stale ones on the way.
    #[inline(always)]
    pub fn pop(&mut self, is_valid: impl Fn(&Pending) -> bool) -> Option<Pending> {
        if self.pushes_until_sweep == 0 {
            self.sweep(&is_valid);
        }
        loop {
            while !self.open.is_empty() {
                if let Some(Reverse(pending)) = self.open.pop().filter(|Reverse(pending)| is_valid(pending)) {
                    return Some(pending);
                }
            }
            let bucket = self.open_next_bucket()?;
            let (mut index, mut earliest) = (self.heads[bucket], None);
            while index != END {
                let Node { pending, next } = self.release(index);
                index = next;
                match earliest {
                    _ if !is_valid(&pending) => {}
                    None => earliest = Some(pending),
                    Some(other) => {
                        earliest = Some(pending.min(other));
                        self.open.push(Reverse(pending.max(other)));
                    }
                }
            }
            if earliest.is_some() {
                return earliest;
            }
        }
    }

    /// Drops all stale events. A rattling ball would otherwise fill the memory with ones that are not yet due.
    #[cold]
    fn sweep(&mut self, is_valid: &dyn Fn(&Pending) -> bool) {
        self.open.retain(|Reverse(pending)| is_valid(pending));
        for bucket in self.next_bucket..self.heads.len() {
            let mut index = std::mem::replace(&mut self.heads[bucket], END);
            while index != END {
                let Node { pending, next } = self.release(index);
                index = next;
                if is_valid(&pending) {
                    self.insert(pending);
                }
            }
        }
        self.pushes_until_sweep = PUSHES_PER_SWEEP + self.open.len() + self.nodes.len() / 2;
    }

    #[inline(always)]
    fn open_next_bucket(&mut self) -> Option<usize> {
        let mut word = self.next_bucket / WORD_BITS;
        while *self.occupied.get(word)? == 0 {
            word += 1;
        }
        let bits = &mut self.occupied[word];
        let bucket = word * WORD_BITS + bits.trailing_zeros() as usize;
        *bits &= *bits - 1;
        self.next_bucket = bucket + 1;
        Some(bucket)
    }

    /// Frees a node and returns what it held.
    #[inline(always)]
    fn release(&mut self, index: u32) -> Node {
        let slot = &mut self.nodes[index as usize];
        let node = *slot;
        slot.next = std::mem::replace(&mut self.free, index);
        node
    }
}

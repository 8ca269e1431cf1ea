//! The strips of one set of boxes: filling them, sweeping them and querying them, on any number of threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, dispatch};

use super::strips::Strips;
use super::sweep::{BoxColumns, StripSweep};
use crate::broadphase::aabb::IndexedBox;
use crate::broadphase::{Aabb, BroadPhase, Frame, Pair};
use crate::engine::Threads;

/// Fewer boxes than this are not worth waking a thread for.
const BOXES_PER_THREAD: usize = 2048;
/// How tall a strip is at first, in heights of a typical box.
const FIRST_TALLNESS: f32 = 8.0;
/// A box's copy in a further strip costs about as much as this many vectors of tests beyond a box's first.
const COPY_COST: f32 = 3.0;

#[derive(Clone, Debug)]
pub(super) struct StripSearch {
    threads: Threads,
    simd: Level,
    tallness: f32,
    strips: Strips,
    /// For each thread's share of the boxes, the entries of each strip.
    pub shares: Vec<Vec<Vec<IndexedBox>>>,
    pub sweeps: Vec<StripSweep>,
    /// The sorted boxes of every strip. They are kept only once there has been a query, since a search alone is faster
    /// with one strip at a time in the cache.
    pub kept: Vec<BoxColumns>,
    /// The tests of two boxes in this frame's queries.
    pub query_tests: usize,
}

impl StripSearch {
    pub fn new(threads: Threads, simd: Level) -> Self {
        let (strips, shares, sweeps, kept) = Default::default();
        Self { threads, simd, tallness: FIRST_TALLNESS, strips, shares, sweeps, kept, query_tests: 0 }
    }

    fn threads_for(&self, boxes: usize) -> usize {
        (boxes / BOXES_PER_THREAD).clamp(1, self.threads.count())
    }

    fn keep_strips(&mut self) {
        self.kept.resize_with(self.strips.count(), BoxColumns::default);
        let share = self.kept.len().div_ceil(self.shares.len());
        self.threads.map(self.kept.chunks_mut(share).zip(&mut self.sweeps).enumerate(), |(task, (kept, sweep))| {
            for (strip, columns) in (task * share..).zip(kept) {
                let parts = self.shares.iter().map(|lists| &lists[strip][..]);
                dispatch!(self.simd, _ => sweep.sort_for_queries(parts, columns));
            }
        });
    }

    /// Copies fall as strips grow taller, and tests rise. Their sum is least about where they cost the same.
    fn retune(&mut self, boxes: usize) {
        let entries: usize = self.shares.iter().flatten().map(Vec::len).sum();
        let vectors: usize = self.sweeps.iter().map(|sweep| sweep.finds.vectors).sum();
        let [copies, further_vectors] =
            [entries.saturating_sub(boxes), vectors.saturating_sub(entries)].map(|count| count as f32 + 1.0);
        let change = (COPY_COST * copies / further_vectors).powf(0.25).clamp(0.5, 1.5);
        self.tallness = (self.tallness * change).clamp(1.0, 64.0);
    }
}

impl BroadPhase for StripSearch {
    fn build(&mut self, frame: &Frame) {
        let (boxes, threads) = (frame.boxes(), self.threads_for(frame.boxes().len()));
        (self.strips, self.query_tests) = (Strips::for_boxes(boxes, self.tallness), 0);
        self.shares.resize_with(threads, Vec::new);
        self.sweeps.resize_with(threads.max(self.sweeps.len()), StripSweep::default);
        self.sweeps.iter_mut().for_each(StripSweep::begin);
        self.threads.map(self.shares.iter_mut().enumerate(), |(share, lists)| {
            let [first, end] = [share, share + 1].map(|share| share * boxes.len() / threads);
            let own: &[Aabb] = &boxes[first..end];
            dispatch!(self.simd, simd => self.strips.assign(simd, own, first as u32, lists));
        });
        if !self.kept.is_empty() {
            self.keep_strips();
        }
    }

    fn search(&mut self, frame: &Frame, pairs: &mut Vec<Pair>) {
        let next_strip = AtomicUsize::new(0);
        self.sweeps.iter_mut().for_each(StripSweep::begin);
        self.threads.map(&mut self.sweeps[..self.shares.len()], |sweep| {
            let taken = std::iter::repeat_with(|| next_strip.fetch_add(1, Ordering::Relaxed));
            for strip in taken.take_while(|&strip| strip < self.strips.count()) {
                let parts = self.shares.iter().map(|lists| &lists[strip][..]);
                if let Some(columns) = self.kept.get(strip) {
                    dispatch!(self.simd, simd => sweep.finds.sweep(simd, columns, self.strips, strip));
                } else if parts.clone().any(|part| !part.is_empty()) {
                    dispatch!(self.simd, simd => sweep.search_strip(simd, parts, self.strips, strip));
                }
            }
        });
        self.sweeps.iter_mut().for_each(|sweep| sweep.finds.move_to(pairs));
        self.retune(frame.boxes().len());
    }

    fn query(&mut self, _: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        if self.kept.is_empty() {
            self.keep_strips();
        }
        let threads = self.threads_for(areas.len());
        self.sweeps.resize_with(threads.max(self.sweeps.len()), StripSweep::default);
        let share = areas.len().div_ceil(threads).max(1);
        let tests = self.threads.map(areas.chunks(share).zip(&mut self.sweeps).enumerate(), |(task, (areas, sweep))| {
            dispatch!(self.simd, simd => sweep.finds.query(simd, areas, (task * share) as u32, &self.kept, self.strips))
        });
        self.query_tests += tests.into_iter().sum::<usize>();
        self.sweeps.iter_mut().for_each(|sweep| sweep.finds.move_to(found));
    }
}

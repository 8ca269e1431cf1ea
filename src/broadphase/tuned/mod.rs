//! `tuned`: the world is cut into horizontal strips, and each strip is swept from left to right a vector at a time.
//!
//! A box goes in every strip that it touches, so a large one costs only its own strips. A strip fits the cache, needs no
//! other, and sorts its boxes over their own range, so clumps and empty space cost nothing extra.

#[cfg(feature = "tools")]
mod stats;
mod strips;
mod sweep;

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, dispatch};

use self::strips::Strips;
use self::sweep::StripSweep;
use super::aabb::IndexedBox;
use super::{Aabb, BroadPhase, Frame, Pair};
use crate::engine::Threads;

/// Fewer boxes than this are not worth waking a thread for.
const BOXES_PER_THREAD: usize = 2048;
/// How tall a strip is at first, in heights of a typical box.
const FIRST_TALLNESS: f32 = 8.0;
/// A box's copy in a further strip costs about as much as this many vectors of tests beyond a box's first.
const COPY_COST: f32 = 3.0;

/// The fastest exact pair finder that carom has. It uses vector instructions, and chooses its own cells by what the last
/// frame took.
///
/// By default it runs on the rayon pool that it is called from. The pairs come in no fixed order.
#[derive(Debug)]
pub struct Tuned {
    threads: Threads,
    simd: Level,
    tallness: f32,
    strips: Strips,
    /// For each thread's share of the boxes, the entries of each strip.
    shares: Vec<Vec<Vec<IndexedBox>>>,
    sweeps: Vec<StripSweep>,
}

impl Default for Tuned {
    fn default() -> Self {
        Self::on(Threads::Callers)
    }
}

impl Tuned {
    /// One that uses only the calling thread.
    pub fn single_threaded() -> Self {
        Self::on(Threads::One)
    }

    pub(crate) fn on(threads: Threads) -> Self {
        let (strips, shares, sweeps) = Default::default();
        Self { threads, simd: Level::new(), tallness: FIRST_TALLNESS, strips, shares, sweeps }
    }

    #[cfg(test)]
    pub(super) fn with_simd(self, simd: Level) -> Self {
        Self { simd, ..self }
    }

    /// Copies fall as strips grow taller, and tests rise. Their sum is least about where they cost the same.
    fn retune(&mut self, boxes: usize) {
        let entries: usize = self.shares.iter().flatten().map(Vec::len).sum();
        let vectors: usize = self.sweeps.iter().map(|sweep| sweep.vectors).sum();
        let [copies, further_vectors] =
            [entries.saturating_sub(boxes), vectors.saturating_sub(entries)].map(|count| count as f32 + 1.0);
        let change = (COPY_COST * copies / further_vectors).powf(0.25).clamp(0.5, 1.5);
        self.tallness = (self.tallness * change).clamp(1.0, 64.0);
    }
}

impl BroadPhase for Tuned {
    fn build(&mut self, frame: &Frame) {
        let boxes = frame.boxes();
        let threads = (boxes.len() / BOXES_PER_THREAD).clamp(1, self.threads.count());
        self.strips = Strips::for_boxes(boxes, self.tallness);
        self.shares.resize_with(threads, Vec::new);
        self.sweeps.resize_with(threads, StripSweep::default);
        self.threads.map(self.shares.iter_mut().enumerate(), |(share, lists)| {
            let [first, end] = [share, share + 1].map(|share| share * boxes.len() / threads);
            let own: &[Aabb] = &boxes[first..end];
            dispatch!(self.simd, simd => self.strips.assign(simd, own, first as u32, lists));
        });
    }

    fn search(&mut self, frame: &Frame, pairs: &mut Vec<Pair>) {
        let next_strip = AtomicUsize::new(0);
        self.threads.map(&mut self.sweeps, |sweep| {
            sweep.begin();
            let taken = std::iter::repeat_with(|| next_strip.fetch_add(1, Ordering::Relaxed));
            for strip in taken.take_while(|&strip| strip < self.strips.count()) {
                let parts = self.shares.iter().map(|lists| &lists[strip][..]);
                if parts.clone().any(|part| !part.is_empty()) {
                    dispatch!(self.simd, simd => sweep.search_strip(simd, parts, self.strips, strip));
                }
            }
        });
        self.sweeps.iter().for_each(|sweep| pairs.extend(sweep.pairs()));
        self.retune(frame.boxes().len());
    }
}

//! `tuned`: the world is cut into horizontal strips, and each strip is swept from left to right a vector at a time.
//!
//! A box goes in every strip that it touches, so a large one costs only its own strips. A strip fits the cache, needs no
//! other, and sorts its boxes over their own range, so clumps and empty space cost nothing extra.

mod search;
mod starts;
#[cfg(feature = "tools")]
mod stats;
mod strips;
mod sweep;

use fearless_simd::Level;

use self::search::StripSearch;
use super::{Aabb, BroadPhase, Frame, Layered, Pair};
use crate::engine::Threads;

/// The fastest exact pair finder that carom has. It uses vector instructions, and chooses its own cells by what the last
/// frame took. It heeds a frame's [`Layers`](super::Layers), indexes their statics once, and answers queries.
///
/// By default it runs on the rayon pool that it is called from. The pairs come in no fixed order.
#[derive(Debug)]
pub struct Tuned(Layered<StripSearch>);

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
        Self::with_simd(threads, Level::new())
    }

    pub(super) fn with_simd(threads: Threads, simd: Level) -> Self {
        Self(Layered::new(StripSearch::new(threads, simd)))
    }
}

impl BroadPhase for Tuned {
    fn build(&mut self, frame: &Frame) {
        self.0.build(frame);
    }

    fn search(&mut self, frame: &Frame, pairs: &mut Vec<Pair>) {
        self.0.search(frame, pairs);
    }

    fn query(&mut self, frame: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        self.0.query(frame, areas, found);
    }

    fn knows_layers(&self) -> bool {
        true
    }
}

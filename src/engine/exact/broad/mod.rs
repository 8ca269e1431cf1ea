//! The broad phase: which balls of a tile may collide in a span of time.

pub(super) mod filter;
pub(super) mod grid;
pub(super) mod layout;
pub(super) mod movers;
pub(super) mod scan;
pub(super) mod seam_search;
pub(super) mod survivors;
#[cfg(test)]
mod tests;
pub(super) mod track;

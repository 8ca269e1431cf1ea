//! The narrow phase and the events: exact predictions, their queue, and their resolution in batches.

pub(super) mod batch;
pub(super) mod pairs;
pub(super) mod queue;
mod resolve;
pub(super) mod surfaces;

//! Removes overlaps, for crowded generators and for frames exported from other programs.

mod push;
mod report;

pub(super) use push::push_apart as separate;
pub use report::Separation;

//! Extended XYZ, which ASE and OVITO read: a count line, a line of `key=value` pairs, and a row for each ball.

mod comment;
mod read;
mod write;

pub(crate) use comment::Cell;
pub(super) use read::{XyzFrame, is_at_start_of, split_frames};
pub(crate) use write::write_frame;

//! What every broad phase does.

use super::Frame;

/// The indices of two boxes of a frame, in either order.
pub type Pair = [u32; 2];

/// A way of finding all pairs of overlapping boxes. It may keep what it likes from one frame to the next, but frames can
/// come in any order.
pub trait BroadPhase {
    /// Builds or updates the structure for `frame`.
    fn build(&mut self, frame: &Frame);

    /// Adds each overlapping pair to `pairs`, once. `frame` is the one that was built last.
    fn search(&mut self, frame: &Frame, pairs: &mut Vec<Pair>);
}

//! What every broad phase does.

use super::{Aabb, Frame};

/// The indices of two boxes of a frame, in either order.
pub type Pair = [u32; 2];

/// A way of finding all pairs of overlapping boxes. It may keep what it likes from one frame to the next, but frames can
/// come in any order.
pub trait BroadPhase {
    /// Builds or updates the structure for `frame`.
    fn build(&mut self, frame: &Frame);

    /// Adds each overlapping pair to `pairs`, once. `frame` is the one that was built last.
    fn search(&mut self, frame: &Frame, pairs: &mut Vec<Pair>);

    /// For each box that overlaps one of `areas`, adds the place of that area and then the index of the box to `found`.
    /// `frame` is the one that was built last. Unless a method has a better way, it tests every box.
    fn query(&mut self, frame: &Frame, areas: &[Aabb], found: &mut Vec<Pair>) {
        for (place, area) in (0..).zip(areas) {
            let overlapping = (0..).zip(frame.boxes()).filter(|(_, aabb)| aabb.overlaps(area));
            found.extend(overlapping.map(|(index, _)| [place, index]));
        }
    }

    /// Whether it heeds a frame's [layers](Frame::layers), statics included, as [`Layered`](super::Layered) does. If not,
    /// a race gives it the statics and the queries as further boxes, and sorts out its pairs within its time.
    fn knows_layers(&self) -> bool {
        false
    }
}

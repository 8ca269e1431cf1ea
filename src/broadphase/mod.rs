//! Ways of finding all pairs of overlapping boxes, and the frames to try them on.
//!
//! [`Tuned`] is the fastest that carom has. To time a method of your own against the others, implement [`BroadPhase`]
//! and pass it to `carom::race`, which needs the feature `tools`.
//!
//! ```
//! use carom::broadphase::{Aabb, BroadPhase, Frame, Tuned};
//!
//! let frame = Frame::new([Aabb::new(0.0, 0.0, 2.0, 2.0), Aabb::new(5.0, 0.0, 6.0, 1.0), Aabb::new(2.0, 1.0, 3.0, 4.0)])?;
//! let (mut tuned, mut pairs) = (Tuned::default(), Vec::new());
//! tuned.build(&frame);
//! tuned.search(&frame, &mut pairs);
//! assert!(pairs == [[0, 2]] || pairs == [[2, 0]]);
//! # Ok::<(), carom::broadphase::InvalidBox>(())
//! ```

mod aabb;
#[cfg(feature = "tools")]
pub(crate) mod exchange;
mod frame;
mod method;
#[cfg(feature = "tools")]
pub(crate) mod methods;
#[cfg(feature = "tools")]
mod properties;
mod recording;
#[cfg(feature = "tools")]
pub(crate) mod stats;
#[cfg(test)]
mod tests;
#[cfg(feature = "tools")]
pub(crate) mod truth;
mod tuned;

pub use aabb::Aabb;
pub use frame::{Frame, InvalidBox};
pub use method::{BroadPhase, Pair};
pub use recording::Recording;
pub use tuned::Tuned;

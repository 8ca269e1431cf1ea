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
//!
//! A game wants only some pairs, has walls that never move, and asks what is near:
//!
//! ```
//! use carom::broadphase::{Aabb, BroadPhase, Frame, Layers, Tuned};
//!
//! const BULLET: u8 = 0;
//! const ENEMY: u8 = 1;
//! let wall = Aabb::new(3.0, 0.0, 4.0, 9.0);
//! let layers = Layers::only([[BULLET, ENEMY], [ENEMY, Layers::STATIC]]).with_statics([wall])?;
//!
//! let mut frame = Frame::new([Aabb::new(0.0, 0.0, 1.0, 1.0), Aabb::new(0.0, 0.0, 2.0, 1.0), Aabb::new(2.0, 0.0, 3.0, 1.0)])?;
//! frame.set_layers(&layers, [BULLET, BULLET, ENEMY]);
//! let (mut tuned, mut pairs, mut near) = (Tuned::default(), Vec::new(), Vec::new());
//! tuned.build(&frame);
//! tuned.search(&frame, &mut pairs);
//! tuned.query(&frame, &[Aabb::new(3.5, 5.0, 6.0, 6.0)], &mut near);
//! assert_eq!(pairs.len(), 2); // The enemy with the second bullet, and with the wall, whose index is 3.
//! assert_eq!(near, [[0, 3]]);
//! # Ok::<(), carom::broadphase::InvalidBox>(())
//! ```

mod aabb;
#[cfg(feature = "tools")]
pub(crate) mod check;
mod discs;
#[cfg(feature = "tools")]
pub(crate) mod exchange;
#[cfg(feature = "tools")]
pub(crate) mod flattened;
mod frame;
mod from_file;
#[cfg(feature = "tools")]
pub(crate) mod game;
mod item;
mod layered;
mod layers;
mod method;
#[cfg(feature = "tools")]
pub(crate) mod methods;
#[cfg(feature = "tools")]
mod properties;
mod recording;
mod statics;
#[cfg(feature = "tools")]
pub(crate) mod stats;
#[cfg(test)]
mod tests;
#[cfg(feature = "tools")]
pub(crate) mod truth;
mod tuned;

pub use aabb::{Aabb, InvalidBox};
pub use discs::{DiscsError, overlapping_discs};
pub use frame::Frame;
pub use layered::Layered;
pub use layers::Layers;
pub use method::{BroadPhase, Pair};
pub use recording::Recording;
pub use tuned::Tuned;

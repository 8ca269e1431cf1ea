//! The side of the viewer that owns the world. It takes orders, and answers each round of them with one frame.

mod cell_study;
mod edits;
mod history;
mod machine_study;
mod orders;
mod origin;
mod reports;
#[cfg_attr(target_family = "wasm", path = "inline.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "threaded.rs")]
mod runner;
mod stepping;
mod studies;
#[cfg(test)]
mod tests;
mod tunnelled;
mod worker;

pub use self::cell_study::{CellCurve, CellPoint, round_size};
pub use self::edits::{Edit, Pull};
pub use self::orders::{Gesture, Order, Recording, Study};
pub use self::reports::{Batch, Frame, Jump, Report};
pub use self::runner::Simulation;
pub use self::worker::{MOST_REFERENCE_BALLS, Worker};

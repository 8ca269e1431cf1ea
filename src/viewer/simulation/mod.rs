//! The side of the viewer that owns the world. It takes requests, and answers each round of them with one frame.

mod benchmarks;
mod cell_benchmark;
mod client;
mod drag;
mod edits;
mod history;
mod live_world;
mod machine_benchmark;
mod protocol;
#[cfg_attr(target_family = "wasm", path = "inline.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "threaded.rs")]
mod runner;
mod source;
#[cfg(test)]
mod tests;
mod worker;

pub use self::cell_benchmark::{CellCurve, CellPoint, round_size};
pub use self::client::SimulationClient;
pub use self::edits::{Edit, Fixture, Pull};
pub use self::protocol::{BenchmarkKind, Gesture, Jump, PathRecording, Reply, Request, StepBatch, WorldFrame};
pub use self::worker::{MOST_REFERENCE_BALLS, Worker};

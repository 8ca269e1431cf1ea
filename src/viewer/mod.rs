//! The visualizer: a window or a web page, with a panel, and a world that is stepped apart from them.
//!
//! ```text
//! winit events → ViewerWindow (egui input) → Session (keys, tools, panel, clock) ── requests ──→ Simulation
//!                   ↑ draws                ↓ picture of the latest frame   ←─ reports ──┘
//! ```
//!
//! On a desktop the simulation has a thread of its own, so the window stays responsive however large the world is. In a
//! browser it runs between frames. Only `start`, `platform`, and parts of `screen` and `simulation` know the difference.

mod app;
#[cfg(any(test, target_family = "wasm"))]
mod autosave;
mod ball_budget;
mod camera;
mod clock;
mod controls;
mod device;
mod fingers;
mod hand;
mod input_queue;
mod launch;
#[cfg(any(test, target_family = "wasm"))]
mod link;
#[cfg_attr(target_family = "wasm", path = "platform/browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "platform/desktop.rs")]
mod platform;
mod session;
mod simulation;
#[cfg_attr(target_family = "wasm", path = "start/browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "start/desktop.rs")]
mod start;
mod stats;
#[cfg(test)]
mod tests;
mod user_file;
mod window;

pub use self::app::Ending;
pub use self::launch::{FIRST_SCREEN, Launch};
pub use self::start::*;

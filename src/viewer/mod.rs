//! The visualizer: a window or a web page, with a panel, and a world that is stepped apart from them.
//!
//! ```text
//! winit events → ViewerWindow → controls (panel, keys, pointer) → Session ── requests ──→ Simulation
//!                     ↑ draws the picture of the latest frame ───────┘    ←── replies ───┘
//! ```
//!
//! On a desktop the simulation has a thread of its own, so the window stays responsive however large the world is. In a
//! browser it runs between frames. Where the two differ, a `mod` line chooses between two files with the same names.

mod app;
#[cfg(any(test, target_family = "wasm"))]
mod autosave;
mod camera;
mod clock;
mod controls;
mod display;
mod files;
mod input_queue;
mod launch;
#[cfg(any(test, target_family = "wasm"))]
mod link;
mod message;
mod notices;
#[cfg_attr(target_family = "wasm", path = "platform/browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "platform/desktop.rs")]
mod platform;
mod playback;
mod session;
mod simulation;
#[cfg_attr(target_family = "wasm", path = "start/browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "start/desktop.rs")]
mod start;
mod stats;
#[cfg(test)]
mod tests;
mod tools;
mod typable;
mod user_file;
mod window;

pub use self::start::*;

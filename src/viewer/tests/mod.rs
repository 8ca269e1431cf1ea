//! The whole viewer but for its window, given input as egui gives it.

mod panel;
mod rig;
mod tools;

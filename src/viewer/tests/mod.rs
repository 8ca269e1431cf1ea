//! The whole viewer but for its window, given input as egui gives it.

mod captions;
pub mod harness;
mod panel;
mod phone;
mod tools;

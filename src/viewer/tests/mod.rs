//! The whole viewer but for its window, given input as egui gives it.

mod captions;
mod harness;
mod panel;
mod phone;
mod tools;

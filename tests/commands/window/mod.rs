//! A real window under Xvfb, driven with keys, clicks and the wheel. The window's title says what follows.

mod building;
mod display;
mod panel;
mod watching;

pub use display::Display;

//! Turns presses and drags on the world into edits. It needs only events and a picture, so no window or simulation.

mod kinds;
mod picker;
mod pointer;
#[cfg(test)]
mod tests;
mod toolbox;

pub use self::kinds::{ProbeShape, TOOLS, Tool};
pub use self::picker::Picker;
pub use self::toolbox::{ToolAction, Toolbox};

//! Plain data: balls, rects, settings, a whole state, and the checks on it.

mod audit;
mod ball;
mod checksum;
mod color;
mod disc_index;
pub(crate) mod limits;
pub(crate) mod overlap;
mod rect_grid;
mod settings;
mod state;

pub use audit::{Audit, Party};
pub use ball::Ball;
pub use checksum::Checksum;
pub use color::Color;
pub(crate) use disc_index::DiscIndex;
pub(crate) use rect_grid::RectGrid;
pub use settings::Settings;
pub use state::{State, StateError};
pub(crate) use state::{check_rect, describe_overlap};

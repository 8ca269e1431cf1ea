//! Plain data: balls, rects, settings, a whole state, and the checks on it.

mod audit;
mod ball;
mod checksum;
mod color;
mod disc_index;
mod error;
pub(crate) mod limits;
pub(crate) mod overlap;
mod party;
mod rect_grid;
mod settings;
mod state;

pub use audit::Audit;
pub use ball::Ball;
pub use checksum::Checksum;
pub use color::Color;
pub(crate) use disc_index::DiscIndex;
pub use error::StateError;
pub(crate) use error::describe_overlap;
pub use party::Party;
pub(crate) use rect_grid::RectGrid;
pub use settings::Settings;
pub use state::State;
pub(crate) use state::check_rect;

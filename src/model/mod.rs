//! Plain data: balls, obstacles, settings, a whole state, and the checks on it.

mod audit;
mod ball;
mod behavior;
mod checksum;
mod color;
#[cfg(feature = "tools")]
mod diagnostics;
mod disc_index;
mod emitter;
mod epoch;
mod error;
mod groups;
pub(crate) mod limits;
mod obstacle_group;
mod obstacle_index;
#[cfg(feature = "viewer")]
mod obstacle_names;
mod obstacles;
pub(crate) mod overlap;
mod party;
mod presentation;
mod rest;
mod serials;
mod settings;
mod state;
pub(crate) mod substeps;

pub use audit::Audit;
pub use ball::Ball;
pub use behavior::{Behavior, Movement, Surface};
pub use checksum::Checksum;
pub use color::Color;
pub(crate) use disc_index::DiscIndex;
pub use emitter::Emitter;
pub(crate) use emitter::Output;
pub(crate) use epoch::Epoch;
pub use error::StateError;
pub(crate) use groups::Groups;
pub(crate) use obstacle_group::{Clock, ObstacleGroup};
pub(crate) use obstacle_index::ObstacleIndex;
pub(crate) use obstacles::{Obstacles, check_obstacle};
pub use party::Party;
pub(crate) use presentation::{Appearance, Presentation, StartHeights};
#[cfg(feature = "render")]
pub(crate) use presentation::{ColorBy, Palette};
pub(crate) use rest::{Activity, Calm, Contacts, Marks};
pub(crate) use serials::{BySerial, Lineage, Serials};
pub use settings::Settings;
pub use state::State;

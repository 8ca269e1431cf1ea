//! The rules that the reference and exact engines share: prediction, response and the order of events.
//!
//! Every function here is pure. A ball's stored state is rewritten only by its own events and by the end of the
//! substep, so a prediction depends on two stored states alone, and not on when or in which tile it is made.

mod body;
mod collision;
mod crossing;
mod event;
mod guard;
mod motion;
mod predict;
mod respond;
mod rules;
mod settling;
mod support;
mod surface;
mod wedge;

pub(crate) use body::Body;
pub use collision::{Collision, CollisionCounts};
pub(crate) use crossing::Crossing;
pub(crate) use event::{Event, Other};
pub(crate) use motion::Motion;
pub(crate) use respond::Response;
pub(crate) use rules::Rules;
pub(crate) use settling::WAKE_REACH;
pub(crate) use support::Support;
pub use wedge::Wedge;

//! What the command line or a link asks of the viewer.

use crate::render::Look;

/// The scene and the number of balls that are shown to someone who has asked for nothing.
pub const FIRST_SCREEN: (&str, usize) = ("swarm", 1200);

/// How the viewer starts, and when it stops by itself.
pub struct Launch {
    pub frames: Option<u64>,
    /// After these, a window closes and a page pauses.
    pub steps: Option<u64>,
    pub paused: bool,
    pub panel: bool,
    /// Whether closing with unsaved edits has to be asked for twice.
    pub guards_edits: bool,
    pub look: Look,
    pub speed: f64,
    pub follow: Option<usize>,
    pub zoom: f64,
}

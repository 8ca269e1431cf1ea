//! What the command line asks of the viewer.

use crate::render::{AdapterChoice, Look};

/// How the viewer starts, and when it closes by itself.
pub struct Launch {
    pub frames: Option<u64>,
    pub steps: Option<u64>,
    pub paused: bool,
    pub panel: bool,
    /// In points.
    pub size: [u32; 2],
    pub look: Look,
    pub follow: Option<usize>,
    pub zoom: f64,
    pub adapter: AdapterChoice,
}

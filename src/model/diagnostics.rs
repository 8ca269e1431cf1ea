//! What the tools need to measure a world, or to warn a user about it.

use super::{Audit, Obstacles, Settings, overlap};

impl Audit {
    pub(crate) fn is_too_deep_for_a_start(&self) -> bool {
        self.max_overlap > overlap::ALLOWED_AT_START
    }
}

impl Obstacles {
    /// What a message calls one of them.
    pub fn any_one(&self) -> &'static str {
        if self.segments.is_empty() { "a rect" } else { "an obstacle" }
    }
}

impl Settings {
    /// The seconds in which a ball falls from rest through the whole world. Without gravity that is not finite.
    pub(crate) fn fall_time(&self) -> f64 {
        let depth = self.bounds().size().dot(self.gravity.abs()) / self.gravity.length();
        (2.0 * depth / self.gravity.length()).sqrt()
    }
}

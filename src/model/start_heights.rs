//! How low each ball began, for the colouring that shows mixing.

use std::sync::Arc;

/// By id, from 0 for the highest ball to 255 for the lowest.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct StartHeights(pub Arc<Vec<u8>>);

impl StartHeights {
    /// Balls that were added later take the colours in turn, so that pouring lays stripes.
    #[inline(always)]
    pub fn of_ball(&self, id: u32) -> u8 {
        self.0.get(id as usize).copied().unwrap_or(id as u8)
    }
}

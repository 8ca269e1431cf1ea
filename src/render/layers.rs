//! How low each ball began, for the colouring that shows mixing.

use std::sync::Arc;

use crate::engine::Sight;
use crate::geometry::Rect;

/// By id, from 0 for the highest ball to 255 for the lowest.
#[derive(Clone, Debug, Default)]
pub struct Layers(Arc<Vec<u8>>);

impl Layers {
    pub fn of(sight: &Sight) -> Self {
        let covered = Rect::bounding(sight.balls.iter().map(|stored| stored.ball.position));
        let mut layers = vec![0; sight.balls.len()];
        for stored in sight.balls.iter() {
            layers[stored.id as usize] = (255.0 * (stored.ball.position.y - covered.top) / covered.height()) as u8;
        }
        Self(layers.into())
    }

    /// Balls that were added later take the colours in turn, so that pouring lays stripes.
    #[inline(always)]
    pub(super) fn of_ball(&self, id: u32) -> u8 {
        self.0.get(id as usize).copied().unwrap_or(id as u8)
    }

    /// Follows the ids of a world that had `count` balls, and has lost those in `removed`, which is in order.
    pub fn forget(&mut self, count: usize, removed: &[usize]) {
        let kept = (0..count).filter(|id| removed.binary_search(id).is_err());
        self.0 = Arc::new(kept.map(|id| self.of_ball(id as u32)).collect());
    }
}

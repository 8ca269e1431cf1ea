//! The heights at which a world's balls began.

use std::sync::Arc;

use crate::engine::WorldView;
use crate::model::StartHeights;

impl StartHeights {
    pub fn of(world_view: &WorldView) -> Self {
        Self::from_places(world_view.balls.len(), || {
            world_view.balls.iter().map(|stored| (stored.id as usize, stored.ball.position))
        })
    }

    /// Follows the ids of a world that had `count` balls, and has lost those in `removed`, which is in order.
    pub fn forget(&mut self, count: usize, removed: &[usize]) {
        let kept = (0..count).filter(|id| removed.binary_search(id).is_err());
        self.0 = Arc::new(kept.map(|id| self.of_ball(id as u32)).collect());
    }
}

//! The paths of a step, as pictures need them: for trails, and for frames between two steps.

use super::paths::{Bend, Paths, TunnelCheck};
use crate::engine::step::{CancelCheck, StepError};
use crate::engine::store::StoredBall;
use crate::engine::world::World;
use crate::geometry::Vec2;
use crate::physics::{CollisionCounts, Motion};

/// A place where a ball's path is not straight, for drawing the trail behind it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathCorner {
    pub id: u32,
    /// In steps since the start.
    pub time: f64,
    /// They differ only at a seam.
    pub arrival: Vec2,
    pub departure: Vec2,
}

impl Paths {
    /// The turns of the step that `world` has just taken, each ball's in time order.
    pub fn turns(&self, world: &World) -> impl Iterator<Item = PathCorner> + use<'_> {
        let began = world.steps().saturating_sub(1) as f64;
        self.first_bend.windows(2).zip(0..).flat_map(move |(range, id)| {
            let bends = self.bends[range[0] as usize..range[1] as usize].iter();
            bends.map(move |&Bend { arrival, departure }| PathCorner {
                id,
                time: began + arrival.fraction,
                arrival: arrival.position,
                departure,
            })
        })
    }

    /// Where a ball was when `fraction` of the step had passed.
    pub fn position_at(&self, end: &StoredBall, fraction: f64) -> Vec2 {
        self.legs(end).find(|[_, to]| to.fraction > fraction).map_or(end.ball.position, |[from, to]| {
            let leg = Motion { position: from.position, velocity: to.position - from.position };
            leg.position_after((fraction - from.fraction) / (to.fraction - from.fraction))
        })
    }
}

impl TunnelCheck {
    /// Steps `world` as cheaply as it can. Either switch leaves the step's paths here.
    pub fn step_with(
        &mut self,
        world: &mut World,
        watch: bool,
        record: bool,
        is_cancelled: CancelCheck,
    ) -> Result<CollisionCounts, StepError> {
        match (watch, record) {
            (true, _) => self.step(world, is_cancelled),
            (false, true) => self.paths.record_step(world, is_cancelled),
            (false, false) => world.step_unless(is_cancelled),
        }
    }
}

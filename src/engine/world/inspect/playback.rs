//! The paths of a step, as pictures need them: for trails, and for frames between two steps.

use super::paths::{Bend, Paths};
use super::tunnelling::TunnelCheck;
use crate::engine::step::{CancelCheck, StepError};
use crate::engine::stepper::SubstepWatch;
use crate::engine::store::{Block, StoredBall};
use crate::engine::world::World;
use crate::geometry::Vec2;
use crate::physics::{CollisionCounts, Motion};

/// Gravity bends a path at the end of every substep. A step keeps up to this many of those bends, which is enough to draw.
const ARC_BENDS: u32 = 16;

/// A place where a ball's path is not straight, for drawing the trail behind it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathCorner {
    pub serial: u64,
    /// In steps since the start.
    pub time: f64,
    /// They differ only at a seam.
    pub arrival: Vec2,
    pub departure: Vec2,
}

impl Paths {
    /// Steps `world` and records the paths.
    pub fn record_step(&mut self, world: &mut World, is_cancelled: CancelCheck) -> Result<CollisionCounts, StepError> {
        self.record_watched(world, is_cancelled, &mut |_| {})
    }

    fn record_watched(
        &mut self,
        world: &mut World,
        is_cancelled: CancelCheck,
        watch: SubstepWatch,
    ) -> Result<CollisionCounts, StepError> {
        world.close_gaps_if_many();
        self.begin(&world.store, &world.context);
        let substeps = world.substeps();
        let counts = world.step_logged(is_cancelled, &mut |end| {
            let (taken, share) = (end.index + 1, f64::from(substeps).recip());
            self.add_bends(end, f64::from(end.index) * share, share);
            if taken < substeps
                && (taken.is_multiple_of(substeps.div_ceil(ARC_BENDS))
                    || (end.input.context.rules.settles && end.store.count_awake() == 0))
            {
                let bend = |position| Bend::at(f64::from(taken) * share, position);
                self.unsorted.extend(end.store.iter().map(|stored| (stored.id as usize, bend(stored.ball.position))));
            }
            watch(end);
        });
        if counts.is_err() {
            self.begin(&world.store, &world.context);
        }
        self.sort_bends();
        let furthest_in = |block: &Block| {
            let bounced = block.iter().filter(|end| end.recent_hits > 0 || self.legs(end).nth(1).is_some());
            let strays = bounced
                .flat_map(|end| self.legs(&end).map(move |[from, _]| (from.position - end.ball.position).max_abs()));
            strays.fold(0.0, f64::max)
        };
        self.furthest_bounce = world.threads.map(world.store.blocks(), furthest_in).into_iter().fold(0.0, f64::max);
        counts
    }

    /// The turns of the step that `world` has just taken, each ball's in time order.
    pub fn turns(&self, world: &World) -> impl Iterator<Item = PathCorner> {
        let began = world.steps().saturating_sub(1) as f64;
        self.first_bend.windows(2).zip(0..).flat_map(move |(range, row)| {
            let bends = self.bends[range[0] as usize..range[1] as usize].iter();
            bends.map(move |&Bend { arrival, departure }| PathCorner {
                serial: world.registry.numbering.serial_at(row),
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
            (true, _) => self.watch(world, |paths, world, watch| paths.record_watched(world, is_cancelled, watch)),
            (false, true) => self.paths.record_step(world, is_cancelled),
            (false, false) => world.step_unless(is_cancelled),
        }
    }
}

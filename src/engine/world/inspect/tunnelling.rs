//! Counts the balls that pass through an obstacle, by watching their paths. It works the same for every engine.

use std::collections::BTreeSet;

use super::paths::Paths;
use crate::engine::options::Engine;
use crate::engine::step::{CancelCheck, StepError};
use crate::engine::stepper::SubstepWatch;
use crate::engine::world::World;
use crate::physics::CollisionCounts;

#[derive(Debug, Default)]
pub(crate) struct TunnelCheck {
    /// Of the last step, if they were recorded for drawing.
    pub paths: Paths,
    /// Of one substep, within which every leg is truly straight.
    substep: Paths,
    /// The serial numbers of the balls that have passed through an obstacle at least once.
    pub culprits: BTreeSet<u64>,
}

impl TunnelCheck {
    /// Only the naive engine is watched unasked, since watching slows a step down.
    pub fn is_needed_for(engine: Engine) -> bool {
        engine == Engine::Naive
    }

    /// Steps `world` under watch.
    pub fn step(&mut self, world: &mut World, is_cancelled: CancelCheck) -> Result<CollisionCounts, StepError> {
        self.watch(world, |_, world, watch| world.step_logged(is_cancelled, watch))
    }

    /// Watches the step that `step` takes. That must keep its log.
    pub(super) fn watch(
        &mut self,
        world: &mut World,
        step: impl FnOnce(&mut Paths, &mut World, SubstepWatch) -> Result<CollisionCounts, StepError>,
    ) -> Result<CollisionCounts, StepError> {
        if world.obstacles().is_empty() {
            return step(&mut self.paths, world, &mut |_| {});
        }
        let mut found = BTreeSet::new();
        world.close_gaps_if_many();
        self.substep.begin(&world.store, &world.context);
        let counts = step(&mut self.paths, world, &mut |end| found.extend(self.substep.tunnelled_in(end)))?;
        self.culprits.extend(found.into_iter().map(|row| world.registry.numbering.serial_at(row)));
        Ok(counts)
    }

    /// How many balls have passed through an obstacle at least once.
    pub fn count(&self) -> usize {
        self.culprits.len()
    }
}

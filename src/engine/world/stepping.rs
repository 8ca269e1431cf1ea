//! Taking steps, and entering in the registry what they did.

use super::World;
use super::by_id::ById;
use crate::engine::step::{CancelCheck, StepError};
use crate::engine::stepper::{StepMeans, SubstepWatch};
use crate::geometry::Vec2;
use crate::model::Party;
use crate::physics::{CollisionCounts, Wedge};

impl World {
    /// Advances by `dt`, resolving every collision at its own instant, and returns how many there were.
    ///
    /// # Errors
    /// If a ball is wedged. The world is then as it was before the call.
    pub fn step(&mut self) -> Result<CollisionCounts, Wedge> {
        self.step_unless(&|| false).map_err(|error| match error {
            StepError::Wedged(wedge) => wedge,
            StepError::Cancelled => unreachable!("it is never cancelled"),
        })
    }

    /// [`step`](Self::step), unless `is_cancelled` says to stop on the way. Every thread asks it often, and once it has
    /// said yes it must keep saying so.
    ///
    /// # Errors
    /// If a ball is wedged, or the step is cancelled. The world is then as it was before the call.
    pub fn step_unless(&mut self, is_cancelled: &(dyn Fn() -> bool + Sync)) -> Result<CollisionCounts, StepError> {
        self.step_watched(is_cancelled, &mut |_| {})
    }

    /// Takes `steps` steps and adds up their collisions. For a small world this is faster than as many calls of
    /// [`step`](Self::step), because the threads stay awake.
    ///
    /// # Errors
    /// If a ball is wedged. The world is then at the end of the last whole step.
    pub fn advance(&mut self, steps: u64) -> Result<CollisionCounts, Wedge> {
        self.on_own_threads(|world| (0..steps).map(|_| world.step()).sum())
    }

    /// Runs `work` on one of this world's threads, so that a run of steps need not wake them for each.
    pub(crate) fn on_own_threads<R: Send>(&mut self, work: impl FnOnce(&mut Self) -> R + Send) -> R {
        self.threads.clone().enter(|| work(self))
    }

    pub(super) fn step_watched(
        &mut self,
        is_cancelled: CancelCheck,
        watch: SubstepWatch,
    ) -> Result<CollisionCounts, StepError> {
        self.close_gaps_if_many();
        let Self { store, context, stepper, threads, last_step, .. } = self;
        let was_restless = context.is_restless();
        self.by_id = ById::default();
        self.absorbed.clear();
        last_step.clear();
        let means = StepMeans { options: &self.options, threads, is_cancelled, steps: self.steps };
        // Gravity and emitters bring several parallel passes, for which the threads had better stay awake.
        let has_passes = store.blocks().len() > 1 && (context.settings.gravity != Vec2::ZERO || was_restless);
        let mut step = || stepper.step((store, context), means, last_step, watch);
        if let Err(error) = if has_passes { threads.enter(step) } else { step() } {
            self.last_step.clear();
            return Err(self.naming_its_ball(error));
        }
        self.register_step();
        if was_restless || !self.absorbed.is_empty() {
            self.context.update_rules();
        }
        self.steps = self.steps.saturating_add(1);
        Ok(self.last_step.counts)
    }

    /// Gives the balls new rows, if many of the old are gaps. Whatever goes by rows across a step must call this first.
    pub(super) fn close_gaps_if_many(&mut self) {
        if self.registry.has_many_gaps() {
            let numbering = &self.registry.numbering;
            let new_row = |row| numbering.id_at(row).map(|id| id as u32);
            self.threads.map(self.store.blocks_mut(), |block| block.renumber(new_row, &mut Vec::new()));
            self.registry.close_gaps();
            self.context.next_id = self.registry.numbering.rows() as u32;
            self.stepper.island.forget();
        }
    }

    fn naming_its_ball(&self, error: StepError) -> StepError {
        let (StepError::Wedged(mut wedge), numbering) = (error, &self.registry.numbering) else { return error };
        let (row, is_new) = (wedge.ball as u32, wedge.ball >= numbering.rows());
        wedge.ball = numbering.id_at(row).filter(|_| !is_new).unwrap_or(Party::REMOVED);
        wedge.serial = numbering.serial_at(row);
        wedge.into()
    }

    fn register_step(&mut self) {
        let Self { registry, last_step: step, context, .. } = self;
        for emitted in step.emitted.chunk_by(|a, b| a.emitter == b.emitter) {
            let emitter = &context.emitters[emitted[0].emitter as usize];
            let group = emitter.name.as_ref().and_then(|name| registry.groups.index_named(name));
            for _ in emitted {
                registry.add([0; 2], emitter.color, group.map_or(0, |index| index as u8 + 1));
            }
        }
        if let Some(images) = &mut registry.images {
            for crossing in &step.crossings {
                let image = &mut images[crossing.ball as usize];
                *image = [0, 1].map(|axis| image[axis].saturating_add(crossing.laps[axis]));
            }
        }
        if !step.absorbed.is_empty() {
            step.absorbed.sort_unstable_by_key(|gone| gone.id);
            registry.remove(step.absorbed.iter().map(|gone| gone.id));
        }
        if step.counts.emitted + step.counts.absorbed > 0 && context.settings.gravity != Vec2::ZERO {
            let has_lost_least = step.absorbed.iter().any(|gone| gone.disc.radius <= context.least_radius);
            let least_new = step.emitted.iter().map(|new| new.disc.radius).fold(context.least_radius, f64::min);
            context.least_radius = if has_lost_least { self.store.least_radius() } else { least_new };
        }
        let numbering = &registry.numbering;
        let id_at = |row: usize| numbering.id_at(row as u32).unwrap_or(Party::REMOVED);
        for collision in &mut step.log {
            let mut rows = [collision.ball; 2];
            if let Party::Ball(other) = &mut collision.other {
                rows[1] = std::mem::replace(other, id_at(*other));
            }
            (collision.ball, collision.event) = (id_at(rows[0]), collision.event.anonymous());
            collision.serials = rows.map(|row| numbering.serial_at(row as u32));
        }
        self.absorbed = self.last_step.absorbed.iter().map(|gone| self.handle_at(gone.id)).collect();
    }
}

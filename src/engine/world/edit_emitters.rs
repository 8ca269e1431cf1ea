//! Adding and removing emitters between steps.

use super::World;
use crate::model::{Emitter, StateError, limits};

impl World {
    /// The emitters, each with its count of what it has made.
    pub fn emitters(&self) -> &[Emitter] {
        &self.context.emitters
    }

    /// Adds an emitter and returns its index, which is the highest. One that has run before starts afresh, with what is left
    /// of its `count`.
    ///
    /// # Errors
    /// If one of its numbers is out of range, or it lies outside the world.
    pub fn add_emitter(&mut self, emitter: Emitter) -> Result<usize, StateError> {
        let index = self.emitters().len();
        let refusal = |cause| StateError::Emitter { index, cause };
        StateError::check_count("emitters", index + 1, limits::EMITTERS)?;
        emitter.check(self.settings()).map_err(refusal)?;
        emitter.name.as_ref().map(|name| self.registry.groups.number_for(name)).transpose().map_err(refusal)?;
        let count = emitter.count.map(|count| count.saturating_sub(emitter.made()));
        self.context.emitters.push(Emitter { count, output: Default::default(), ..emitter });
        self.context.update_rules();
        Ok(index)
    }

    /// Removes an emitter and returns it. Every later index goes down by one.
    ///
    /// # Errors
    /// If there is no such emitter.
    pub fn remove_emitter(&mut self, index: usize) -> Result<Emitter, StateError> {
        if index >= self.emitters().len() {
            return Err(StateError::Emitter { index, cause: "there is no such emitter".into() });
        }
        let emitter = self.context.emitters.remove(index);
        self.context.update_rules();
        Ok(emitter)
    }

    /// Whether an emitter has more to make, but rests because the world has its
    /// [`max_balls`](crate::Settings::max_balls).
    pub fn is_full(&self) -> bool {
        self.emitters().iter().any(Emitter::has_more) && self.ball_count() >= self.settings().ball_limit()
    }
}

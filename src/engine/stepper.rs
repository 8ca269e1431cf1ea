//! Takes a step as its substeps, each with the chosen engine and then the rules of rest.

use web_time::Instant;

use super::exact::ExactEngine;
use super::island::{Island, StorePlace};
use super::naive::NaiveEngine;
use super::options::{Engine, Options};
use super::profile::Phase;
use super::reference;
use super::rest::landing;
use super::rest::sleep::{self, OtherSleepers};
use super::step::{Outcome, StepError, StepInput};
use super::store::{Store, StoredBall};

/// The end of one substep.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "render"), expect(dead_code, reason = "only the tools and pictures watch substeps"))]
pub(crate) struct SubstepEnd<'a> {
    pub index: u32,
    pub store: &'a Store,
    /// Its times count from the start of the substep.
    pub outcome: &'a Outcome,
    pub input: StepInput<'a>,
}

/// Is shown the end of each substep in which a ball was awake.
pub(crate) type SubstepWatch<'a> = &'a mut (dyn FnMut(SubstepEnd) + Send);

pub(super) struct Stepper {
    pub exact: ExactEngine,
    naive: NaiveEngine,
    pub island: Island,
    substep: Outcome,
    undo: Undo,
}

impl Stepper {
    pub fn new(options: Options) -> Self {
        let (naive, island, substep, undo) = Default::default();
        Self { exact: ExactEngine::new(options), naive, island, substep, undo }
    }

    /// If this fails, the balls are as they were.
    pub fn step(
        &mut self,
        store: &mut Store,
        input: StepInput,
        outcome: &mut Outcome,
        watch: SubstepWatch,
    ) -> Result<(), StepError> {
        let rules = &input.context.rules;
        self.undo.clear();
        for index in 0..rules.substeps {
            if rules.settles && store.count_awake() == 0 {
                return if index == 0 { StepError::if_cancelled(input.is_cancelled) } else { Ok(()) };
            }
            // An engine itself changes nothing if it fails, so the last substep need not be kept for an undo.
            if let Err(error) = self.take_substep(store, input, index + 1 < rules.substeps) {
                self.undo.restore(store);
                self.island.forget();
                return Err(error);
            }
            watch(SubstepEnd { index, store, outcome: &self.substep, input });
            outcome.append(&mut self.substep, f64::from(index) * rules.dt);
        }
        Ok(())
    }

    fn take_substep(&mut self, store: &mut Store, input: StepInput, may_be_undone: bool) -> Result<(), StepError> {
        let Self { exact, naive, island, substep: outcome, undo } = self;
        outcome.clear();
        let may_use_island = input.options.engine == Engine::Exact && input.context.rules.settles;
        if may_use_island && island.suits(store) && island.collide(store, exact, input, outcome)? {
            island.with_others(|members, others| finish(members, others, input, outcome));
            let mut clock = Instant::now();
            island.write_back(store, |place, old| {
                if may_be_undone && undo.store.is_none() {
                    undo.balls.push((place, old));
                }
            });
            if undo.balls.len() > store.len() {
                undo.keep_store(store);
            }
            outcome.profile.serial_lap(Phase::WriteBack, &mut clock);
            return Ok(());
        }
        island.forget();
        if may_be_undone {
            undo.keep_store(store);
        }
        match input.options.engine {
            Engine::Exact => exact.step(store, input, outcome),
            Engine::Reference => reference::step(store, input, outcome),
            Engine::Naive => naive.step(store, input, outcome),
        }?;
        finish(store, &|_, _| {}, input, outcome);
        Ok(())
    }
}

/// All that follows the collisions of a substep.
fn finish(store: &mut Store, others: OtherSleepers, input: StepInput, outcome: &mut Outcome) {
    let (StepInput { context, threads, .. }, mut clock) = (input, Instant::now());
    outcome.log.sort_unstable_by_key(|collision| collision.event);
    if context.rules.seams.exist() {
        store.wrap(&context.rules.seams, &mut outcome.crossings);
    }
    landing::hold_landed(store, context, threads, outcome);
    if context.rules.settles {
        sleep::end_substep(store, others, context, threads);
    }
    outcome.profile.lap(Phase::WriteBack, &mut clock);
}

/// What it takes to bring the store back to the start of the step.
#[derive(Default)]
struct Undo {
    /// The balls that were replaced in place, from the first to the last.
    balls: Vec<(StorePlace, StoredBall)>,
    /// The store as it was after those. Nothing later need then be kept.
    store: Option<Store>,
}

impl Undo {
    fn clear(&mut self) {
        self.balls.clear();
        self.store = None;
    }

    fn keep_store(&mut self, store: &Store) {
        self.store.get_or_insert_with(|| store.clone());
    }

    fn restore(&mut self, store: &mut Store) {
        if let Some(kept) = self.store.take() {
            *store = kept;
        }
        for &([block, place], old) in self.balls.iter().rev() {
            store.blocks_mut()[block as usize].set(place as usize, old);
        }
    }
}

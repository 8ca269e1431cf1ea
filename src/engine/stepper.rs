//! Takes a step as its substeps. Each moves the obstacles, runs the chosen engine, and then applies the rules of rest and
//! makes new balls.

use std::sync::Arc;

use web_time::Instant;

use super::drive::Stalls;
use super::emit::emit;
use super::exact::ExactEngine;
use super::island::{Island, StorePlace};
use super::naive::NaiveEngine;
use super::options::{Engine, Options};
use super::profile::Phase;
use super::reference;
use super::rest::landing;
use super::rest::sleep::{self, OtherSleepers};
use super::rest::wake;
use super::step::{CancelCheck, Outcome, StepContext, StepError, StepInput};
use super::store::{Block, Store, StoredBall};
use super::threads::Threads;
use crate::model::{Clock, Output};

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

/// Is shown the end of each substep, unless nothing could change in it.
pub(crate) type SubstepWatch<'a> = &'a mut (dyn FnMut(SubstepEnd) + Send);

/// How a step is to be taken.
#[derive(Clone, Copy)]
pub(super) struct StepMeans<'a> {
    pub options: &'a Options,
    pub threads: &'a Threads,
    pub is_cancelled: CancelCheck<'a>,
    /// How many steps came before.
    pub steps: u64,
}

impl<'a> StepMeans<'a> {
    fn input(self, context: &'a StepContext) -> StepInput<'a> {
        let Self { options, threads, is_cancelled, .. } = self;
        StepInput { context, options, threads, is_cancelled, lists_footprints: false }
    }
}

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

    /// If this fails, the balls and the `context` are as they were.
    pub fn step(
        &mut self,
        (store, context): (&mut Store, &mut StepContext),
        means: StepMeans,
        outcome: &mut Outcome,
        watch: SubstepWatch,
    ) -> Result<(), StepError> {
        let substeps = context.rules.substeps;
        self.undo.begin(context);
        if context.obstacles.all().has_ongoing_movement() || context.obstacles.has_moved_in_step() {
            Arc::make_mut(&mut context.obstacles).begin_step();
        }
        for index in 0..substeps {
            if context.rules.settles && store.count_awake() == 0 && !context.is_restless() {
                return if index == 0 { StepError::if_cancelled(means.is_cancelled) } else { Ok(()) };
            }
            context.rules.tick = means.steps.wrapping_mul(substeps.into()).wrapping_add(index.into());
            // An engine itself changes nothing if it fails, so the last substep need not be kept for an undo.
            if let Err(error) = self.take_substep(store, context, means, index + 1 < substeps) {
                self.undo.restore(store, context);
                self.island.forget();
                return Err(error);
            }
            watch(SubstepEnd { index, store, outcome: &self.substep, input: means.input(context) });
            outcome.append(&mut self.substep, f64::from(index) * context.rules.dt);
        }
        Ok(())
    }

    fn take_substep(
        &mut self,
        store: &mut Store,
        context: &mut StepContext,
        means: StepMeans,
        may_be_undone: bool,
    ) -> Result<(), StepError> {
        let mut stalls = Stalls::begin(store, context, means.is_cancelled)?;
        let stepped = loop {
            match self.collide(store, means.input(context), may_be_undone) {
                Err(StepError::Wedged(wedge)) if context.rules.is_driven => {
                    stalls.give_way(&wedge, store, context, means.is_cancelled)?;
                }
                other => break other?,
            }
        };
        let Self { island, substep: outcome, undo, .. } = self;
        outcome.counts.absorbed = outcome.absorbed.len() as u64;
        outcome.counts.stalls = stalls.end(context, !outcome.absorbed.is_empty());
        let input = means.input(context);
        match stepped {
            Stepped::Nothing => {}
            Stepped::All => finish(store, &|_, _| {}, input, outcome),
            Stepped::Island => {
                island.with_others(|members, others| finish(members, others, input, outcome));
                let mut clock = Instant::now();
                if may_be_undone && !outcome.absorbed.is_empty() {
                    undo.keep_store(store);
                }
                island.write_back(store, &outcome.absorbed, |place, old| {
                    if may_be_undone && undo.store.is_none() {
                        undo.balls.push((place, old));
                    }
                });
                if undo.balls.len() > store.len() {
                    undo.keep_store(store);
                }
                outcome.profile.serial_lap(Phase::WriteBack, &mut clock);
            }
        }
        if context.rules.settles {
            wake::wake_near_absorbed(store, &outcome.absorbed, &context.rules.seams);
        }
        if !context.emitters.is_empty() {
            self.add_emitted(store, context, means.threads, may_be_undone);
        }
        Ok(())
    }

    /// Takes the balls through the collisions of a substep. If this fails, they are as they were.
    fn collide(&mut self, store: &mut Store, input: StepInput, may_be_undone: bool) -> Result<Stepped, StepError> {
        let Self { exact, naive, island, substep: outcome, undo } = self;
        let rules = &input.context.rules;
        outcome.clear();
        if rules.settles && !rules.is_driven {
            if store.count_awake() == 0 {
                return StepError::if_cancelled(input.is_cancelled).map(|()| Stepped::Nothing);
            }
            let may_use_island = input.options.engine == Engine::Exact && island.suits(store);
            if may_use_island && island.collide(store, exact, input, outcome)? {
                return Ok(Stepped::Island);
            }
        }
        island.forget();
        if may_be_undone {
            undo.keep_store(store);
        }
        let asleep = (rules.settles && rules.is_driven && store.count_awake() < store.len()).then(|| store.clone());
        if asleep.is_some() {
            wake::stir_all(store, input.threads);
        }
        let stepped = match input.options.engine {
            Engine::Exact => exact.step(store, input, outcome),
            Engine::Reference => reference::step(store, input, outcome),
            Engine::Naive => naive.step(store, input, outcome),
        };
        if let (Err(_), Some(asleep)) = (stepped, asleep) {
            *store = asleep;
        }
        stepped.map(|()| Stepped::All)
    }

    fn add_emitted(&mut self, store: &mut Store, context: &mut StepContext, threads: &Threads, may_be_undone: bool) {
        let (mut clock, first_id) = (Instant::now(), context.next_id);
        let new = emit(store, context, threads, &mut self.substep);
        if may_be_undone && !new.is_empty() {
            self.undo.keep_store(store);
        }
        let new = (first_id..context.next_id).zip(new).map(|(id, ball)| StoredBall::new(ball, id, &context.rules));
        if self.island.is_in_use() {
            new.for_each(|stored| self.island.push(store.push(stored), &stored));
        } else if new.len() > 0 {
            // In a tile's own block, they would keep it from being read in place.
            store.blocks_mut().push(Block::new(new));
        }
        self.substep.profile.serial_lap(Phase::WriteBack, &mut clock);
    }
}

/// Which balls a substep has taken through its collisions.
enum Stepped {
    Nothing,
    Island,
    All,
}

/// All that follows the collisions of a substep.
fn finish(store: &mut Store, others: OtherSleepers, input: StepInput, outcome: &mut Outcome) {
    let (StepInput { context, threads, .. }, mut clock) = (input, Instant::now());
    outcome.log.sort_unstable_by_key(|collision| collision.event);
    if context.rules.seams.exist() {
        store.wrap(&context.rules.seams, &mut outcome.crossings);
    }
    landing::hold_landed(store, context, threads, outcome);
    if context.rules.settles && context.rules.is_driven {
        wake::stir_all(store, threads);
    } else if context.rules.settles {
        sleep::end_substep(store, others, context, threads);
    }
    outcome.profile.lap(Phase::WriteBack, &mut clock);
}

/// What it takes to bring the world back to the start of the step.
#[derive(Default)]
struct Undo {
    /// The balls that were replaced in place, from the first to the last.
    balls: Vec<(StorePlace, StoredBall)>,
    /// The store as it was after those. Nothing later need then be kept.
    store: Option<Store>,
    clocks: Vec<Clock>,
    outputs: Vec<Output>,
    next_id: u32,
}

impl Undo {
    fn begin(&mut self, context: &StepContext) {
        self.balls.clear();
        self.clocks.clear();
        self.clocks.extend(context.obstacles.all().groups.iter().map(|group| group.clock));
        self.outputs.clear();
        self.outputs.extend(context.emitters.iter().map(|emitter| emitter.output));
        (self.store, self.next_id) = (None, context.next_id);
    }

    fn keep_store(&mut self, store: &Store) {
        self.store.get_or_insert_with(|| store.clone());
    }

    fn restore(&mut self, store: &mut Store, context: &mut StepContext) {
        if !self.clocks.is_empty() {
            Arc::make_mut(&mut context.obstacles).rewind(&self.clocks);
        }
        context.emitters.iter_mut().zip(&self.outputs).for_each(|(emitter, &output)| emitter.output = output);
        context.next_id = self.next_id;
        context.rules.set_driven(false);
        if let Some(kept) = self.store.take() {
            *store = kept;
        }
        for &([block, place], old) in self.balls.iter().rev() {
            store.blocks_mut()[block as usize].set(place as usize, old);
        }
    }
}

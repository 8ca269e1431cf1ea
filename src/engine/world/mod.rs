//! A world that can be stepped.

mod by_id;
mod cast;
mod edit;
mod edit_emitters;
mod edit_many;
mod edit_obstacles;
mod gaps;
mod handles;
#[cfg(feature = "tools")]
pub(super) mod inspect;
mod query;
mod registry;
mod stepping;

use self::by_id::ById;
pub use self::handles::{BallHandle, ObstacleHandle};
use self::registry::Registry;
use super::options::{Options, OptionsError};
use super::step::{Outcome, StepContext};
use super::stepper::Stepper;
use super::store::Store;
use super::threads::Threads;
use crate::geometry::{Rect, Segment, Vec2};
use crate::model::{Ball, Calm, Checksum, Contacts, Epoch, Lineage, Obstacles, Settings, State};
use crate::physics::Collision;

/// Balls, obstacles and walls, with the threads and buffers that step them.
///
/// ```
/// use carom::{Ball, Options, Settings, State, Vec2, World};
///
/// let ball = Ball::new(Vec2::new(5.0, 5.0), 1.0).with_velocity(Vec2::new(600.0, 0.0));
/// let start = State::new(Settings::new(10.0, 10.0), vec![], vec![ball])?;
/// let mut world = World::new(&start, Options::default())?;
/// assert_eq!(world.step()?.wall, 1);
/// assert_eq!(world.state().balls()[0].velocity.x, -600.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct World {
    pub(super) context: StepContext,
    store: Store,
    by_id: ById,
    registry: Registry,
    lineage: Lineage,
    steps: u64,
    epoch: Epoch,
    options: Options,
    threads: Threads,
    pub(super) stepper: Stepper,
    pub(super) last_step: Outcome,
    absorbed: Vec<BallHandle>,
}

impl World {
    /// A world that goes on from `state`.
    ///
    /// # Errors
    /// If an option is out of range, the cell size would exhaust memory, or the threads cannot be started.
    pub fn new(state: &State, options: Options) -> Result<Self, OptionsError> {
        options.check_for(state)?;
        let threads = Threads::start(options.threads)?;
        Ok(Self {
            context: StepContext::of(state),
            store: Store::load(state, &threads),
            by_id: ById::default(),
            registry: Registry::of(state),
            lineage: handles::continue_lineage(&state.lineage),
            steps: state.steps,
            epoch: state.epoch,
            options,
            stepper: Stepper::new(options),
            threads,
            absorbed: Vec::new(),
            last_step: Outcome::default(),
        })
    }

    /// A copy of everything, with the balls in id order.
    pub fn state(&self) -> State {
        let count = self.ball_count();
        let mut balls = vec![Ball::new(Vec2::ZERO, 0.0); count];
        let mut recent_hits = vec![0; count];
        let mut contacts = self.context.rules.is_lossy.then(|| vec![Contacts::default(); count]);
        let mut calms = self.context.rules.settles.then(|| vec![Calm::default(); count]);
        for stored in self.store.iter() {
            let id = self.registry.numbering.id_of_stored(stored.id);
            (balls[id], recent_hits[id]) = (stored.ball, stored.recent_hits);
            contacts.iter_mut().zip(stored.contacts).for_each(|(all, own)| all[id] = own);
            calms.iter_mut().zip(stored.calm).for_each(|(all, own)| all[id] = own);
        }
        let mut state = State {
            emitters: self.context.emitters.clone(),
            balls,
            recent_hits,
            lineage: self.lineage.clone(),
            contacts,
            calms,
            steps: self.steps,
            epoch: self.epoch,
            ..State::unchecked(self.context.settings, self.obstacles().clone(), Vec::new())
        };
        self.registry.clone().write_to(&mut state);
        state
    }

    /// [`state`](Self::state), after freeing the engine's buffers, so that a large world needs less memory.
    pub fn into_state(mut self) -> State {
        self.release_buffers();
        self.state()
    }

    /// Frees all but the balls themselves. The next step has to tune itself anew.
    pub(crate) fn release_buffers(&mut self) {
        self.stepper = Stepper::new(self.options);
    }

    /// The same value as [`State::checksum`], without copying the balls.
    pub fn checksum(&self) -> Checksum {
        let id_of = |row| self.registry.numbering.id_of_stored(row);
        Checksum::joining(self.threads.map(self.store.blocks(), |block| block.checksum(id_of)))
    }

    /// The world's size and physics.
    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    /// The rects, where they are now.
    pub fn rects(&self) -> &[Rect] {
        &self.obstacles().rects
    }

    /// The segments and pegs, where they are now.
    pub fn segments(&self) -> &[Segment] {
        &self.obstacles().segments
    }

    pub(crate) fn obstacles(&self) -> &Obstacles {
        self.context.obstacles.all()
    }

    /// How many balls there are. Their ids count from 0.
    pub fn ball_count(&self) -> usize {
        self.store.len()
    }

    /// How many steps have been taken, including those that led to the starting state.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The seconds that those steps stand for, each at the `dt` that it had.
    pub fn time(&self) -> f64 {
        self.time_at(self.steps)
    }

    /// The time at the end of `step`, which must not come before the last change of `dt`.
    pub(crate) fn time_at(&self, step: u64) -> f64 {
        self.epoch.time_at(step, self.settings().dt)
    }

    /// Into how many substeps the next step is cut, for gravity, oscillations and emitters.
    pub fn substeps(&self) -> u32 {
        self.context.rules.substeps
    }

    /// How the world is stepped.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes how the world is stepped from now on.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The options are then as they were.
    pub fn set_options(&mut self, options: Options) -> Result<(), OptionsError> {
        let extent = self.store.extent();
        options.check()?;
        options.check_grid(&extent.centers.grown(extent.radius), self.ball_count())?;
        if options.threads != self.options.threads {
            self.threads = Threads::start(options.threads)?;
        }
        self.stepper = Stepper::new(options);
        self.options = options;
        Ok(())
    }

    /// Turns the list of each step's [`collisions`](Self::collisions) on or off. It starts off, and then costs nothing.
    pub fn record_collisions(&mut self, record: bool) {
        self.context.keeps_log = record;
    }

    /// The last step's collisions in the order of their resolution, if they were
    /// [recorded](Self::record_collisions). The naive engine has no times for its collisions, and lists none.
    ///
    /// Removing a ball or an obstacle keeps the list true: the others have their new ids, and that one has
    /// [`Party::REMOVED`](crate::Party::REMOVED). So has a ball that was absorbed in the step.
    pub fn collisions(&self) -> &[Collision] {
        &self.last_step.log
    }
}

/// A clone shares its threads with the original, and its balls until either changes them. It goes on with the same bits.
///
/// To go back to a clone, use [`clone_from`](Clone::clone_from), which keeps this world's working memory and tuning.
impl Clone for World {
    fn clone(&self) -> Self {
        Self {
            context: self.context.clone(),
            store: self.store.clone(),
            by_id: ById::default(),
            registry: self.registry.clone(),
            lineage: self.lineage.clone(),
            steps: self.steps,
            epoch: self.epoch,
            options: self.options,
            threads: self.threads.clone(),
            stepper: Stepper::new(self.options),
            last_step: self.last_step.clone(),
            absorbed: self.absorbed.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        let old = std::mem::replace(self, source.clone());
        if old.options == self.options {
            self.stepper = old.stepper;
            self.stepper.island.forget();
        }
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter.debug_struct("World"))
            .field("settings", &self.context.settings)
            .field("balls", &self.ball_count())
            .field("rects", &self.rects().len())
            .field("segments", &self.segments().len())
            .field("steps", &self.steps)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

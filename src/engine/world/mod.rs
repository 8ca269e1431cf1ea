//! A world that can be stepped.

mod by_id;
mod cast;
mod edit;
mod edit_obstacles;
mod handles;
#[cfg(feature = "tools")]
pub(super) mod inspect;
mod query;

use std::sync::Arc;

use self::by_id::ById;
pub use self::handles::BallHandle;
use self::handles::Serials;
use super::options::{Options, OptionsError};
use super::step::{CancelCheck, Outcome, StepContext, StepError, StepInput};
use super::stepper::{Stepper, SubstepWatch};
use super::store::{Block, Store};
use super::threads::Threads;
use crate::geometry::{Rect, Segment, Vec2};
use crate::model::{Ball, Calm, Checksum, Color, Contacts, Groups, Obstacles, Settings, State};
use crate::physics::{Collision, CollisionCounts, Wedge};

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
    colors: Arc<Vec<Option<Color>>>,
    pub(crate) groups: Groups,
    /// As in a [`State`].
    images: Option<Vec<[i64; 2]>>,
    steps: u64,
    options: Options,
    threads: Threads,
    serials: Serials,
    pub(super) stepper: Stepper,
    pub(super) last_step: Outcome,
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
            colors: state.colors.clone().into(),
            groups: state.groups.clone(),
            images: state.images.clone(),
            steps: state.steps,
            options,
            stepper: Stepper::new(options),
            threads,
            serials: Serials::new(state.balls.len()),
            last_step: Outcome::default(),
        })
    }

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

    /// [`step`](Self::step), unless `is_cancelled` says to cancel it on the way.
    pub(crate) fn step_unless(&mut self, is_cancelled: CancelCheck) -> Result<CollisionCounts, StepError> {
        self.step_watched(is_cancelled, &mut |_| {})
    }

    fn step_watched(&mut self, is_cancelled: CancelCheck, watch: SubstepWatch) -> Result<CollisionCounts, StepError> {
        let Self { store, context, stepper, threads, last_step, .. } = self;
        self.by_id = ById::default();
        last_step.clear();
        let input = StepInput { context, options: &self.options, threads, is_cancelled, lists_footprints: false };
        // Gravity brings several parallel passes, for which the threads had better stay awake.
        let has_passes = store.blocks().len() > 1 && context.settings.gravity != Vec2::ZERO;
        let mut step = || stepper.step(store, input, last_step, watch);
        if has_passes { threads.enter(step) } else { step() }.inspect_err(|_| last_step.clear())?;
        if let Some(images) = &mut self.images {
            for crossing in &last_step.crossings {
                let image = &mut images[crossing.ball as usize];
                *image = [0, 1].map(|axis| image[axis].saturating_add(crossing.laps[axis]));
            }
        }
        self.steps = self.steps.saturating_add(1);
        Ok(last_step.counts)
    }

    /// Takes `steps` steps and adds up their collisions. For a small world this is faster than as many calls of
    /// [`step`](Self::step), because the threads stay awake.
    ///
    /// # Errors
    /// If a ball is wedged. The world is then at the end of the last whole step.
    pub fn advance(&mut self, steps: u64) -> Result<CollisionCounts, Wedge> {
        self.on_own_threads(|world| {
            let mut counts = CollisionCounts::default();
            for _ in 0..steps {
                counts += world.step()?;
            }
            Ok(counts)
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
            let id = stored.id as usize;
            (balls[id], recent_hits[id]) = (stored.ball, stored.recent_hits);
            contacts.iter_mut().zip(stored.contacts).for_each(|(all, own)| all[id] = own);
            calms.iter_mut().zip(stored.calm).for_each(|(all, own)| all[id] = own);
        }
        let (obstacles, colors) = (self.obstacles().clone(), self.colors.to_vec());
        State {
            settings: self.context.settings,
            obstacles,
            balls,
            recent_hits,
            colors,
            groups: self.groups.clone(),
            images: self.images.clone(),
            contacts,
            calms,
            steps: self.steps,
        }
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
        Checksum::joining(self.threads.map(self.store.blocks(), Block::checksum))
    }

    /// The world's size and physics.
    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    /// The fixed rects.
    pub fn rects(&self) -> &[Rect] {
        &self.obstacles().rects
    }

    /// The fixed segments and pegs.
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

    /// Into how many substeps gravity cuts each step. The smallest ball decides.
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
    /// [`Party::REMOVED`](crate::Party::REMOVED).
    pub fn collisions(&self) -> &[Collision] {
        &self.last_step.log
    }

    /// Runs `work` on one of this world's threads, so that a run of steps need not wake them for each.
    pub(crate) fn on_own_threads<R: Send>(&mut self, work: impl FnOnce(&mut Self) -> R + Send) -> R {
        self.threads.clone().enter(|| work(self))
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

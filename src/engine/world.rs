//! A world that can be stepped.

use std::sync::{Arc, OnceLock};

use super::exact::ExactEngine;
use super::handles::Serials;
use super::naive::NaiveEngine;
use super::store::{Block, Store};
use super::threads::Threads;
use super::{Engine, Options, OptionsError, Profile, reference};
use crate::geometry::{Rect, Vec2};
use crate::model::{Ball, Checksum, Color, RectGrid, Settings, State};
use crate::physics::{Body, Collision, CollisionCounts, Event, Response, Rules, Wedge};

/// What stays fixed during a step.
#[derive(Debug)]
pub(super) struct Arena {
    pub rules: Rules,
    pub rects: Arc<Vec<Rect>>,
    pub rect_grid: Arc<RectGrid>,
    pub keeps_log: bool,
}

/// What a step, or one tile's share of it, has to report.
#[derive(Debug, Default)]
pub(super) struct Outcome {
    pub counts: CollisionCounts,
    pub log: Vec<Collision>,
    pub profile: Profile,
}

impl Outcome {
    pub fn clear(&mut self) {
        self.counts = CollisionCounts::default();
        self.log.clear();
        self.profile = Profile::default();
    }

    /// Notes a resolved event. `body` is its ball, or the lower of its two.
    #[inline(always)]
    pub fn record(&mut self, event: &Event, body: &Body, response: &Response, keeps_log: bool) {
        self.counts.count(event, response);
        if keeps_log {
            self.log.push(Collision::new(*event, body, response));
        }
    }
}

/// Balls, rects and walls, with the threads and buffers that step them.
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
    pub(super) settings: Settings,
    pub(super) arena: Arena,
    pub(super) store: Store,
    /// By id, each ball's block and index in the store. It is built only when a ball is asked for by id.
    pub(super) places: OnceLock<Vec<[u32; 2]>>,
    pub(super) colors: Arc<Vec<Option<Color>>>,
    steps: u64,
    options: Options,
    pub(super) threads: Threads,
    pub(super) serials: Serials,
    pub(super) exact: ExactEngine,
    naive: NaiveEngine,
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
        let settings = state.settings;
        Ok(Self {
            settings,
            arena: Arena {
                rules: Rules::new(&settings),
                rects: state.rects.clone().into(),
                rect_grid: RectGrid::new(&state.rects, &settings.bounds()).into(),
                keeps_log: false,
            },
            store: Store::load(&state.balls, &state.recent_hits, &threads),
            places: OnceLock::new(),
            colors: state.colors.clone().into(),
            steps: state.steps,
            options,
            exact: ExactEngine::new(options, threads.count()),
            naive: NaiveEngine::default(),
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
        self.forget_places();
        let Self { settings, store, arena, exact, naive, last_step, .. } = self;
        last_step.clear();
        let result = match self.options.engine {
            Engine::Exact => exact.step(store, arena, &self.threads, last_step),
            Engine::Reference => reference::step(store, arena, last_step),
            Engine::Naive => {
                naive.step(store, arena, settings, self.options.cell_size, &self.threads, last_step);
                Ok(())
            }
        };
        if let Err(wedge) = result {
            last_step.clear();
            return Err(wedge);
        }
        last_step.log.sort_unstable_by_key(|collision| collision.event);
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
        for stored in self.store.iter() {
            balls[stored.id as usize] = stored.ball;
            recent_hits[stored.id as usize] = stored.recent_hits;
        }
        let (rects, colors) = (self.arena.rects.to_vec(), self.colors.to_vec());
        State { settings: self.settings, rects, balls, recent_hits, colors, steps: self.steps }
    }

    /// [`state`](Self::state), after freeing the engine's buffers, so that a large world needs less memory.
    pub fn into_state(mut self) -> State {
        self.release_buffers();
        self.state()
    }

    /// Frees all but the balls themselves. The next step has to tune itself anew.
    pub(crate) fn release_buffers(&mut self) {
        (self.exact, self.naive) = (ExactEngine::new(self.options, self.threads()), NaiveEngine::default());
    }

    /// The same value as [`State::checksum`], without copying the balls.
    pub fn checksum(&self) -> Checksum {
        Checksum::joining(self.threads.map(&self.store.blocks, Block::checksum))
    }

    /// The world's size and physics.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The fixed obstacles.
    pub fn rects(&self) -> &[Rect] {
        &self.arena.rects
    }

    /// How many balls there are. Their ids count from 0.
    pub fn ball_count(&self) -> usize {
        self.store.len()
    }

    /// How many steps have been taken, including those that led to the starting state.
    pub fn steps(&self) -> u64 {
        self.steps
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
        self.exact = ExactEngine::new(options, self.threads());
        self.options = options;
        Ok(())
    }

    /// Turns the list of each step's [`collisions`](Self::collisions) on or off. It starts off, and then costs nothing.
    pub fn record_collisions(&mut self, record: bool) {
        self.arena.keeps_log = record;
    }

    /// The last step's collisions in the order of their resolution, if they were
    /// [recorded](Self::record_collisions). The naive engine has no times for its collisions, and lists none.
    ///
    /// Removing a ball or a rect keeps the list true: the others have their new ids, and that one has
    /// [`Party::REMOVED`](crate::Party::REMOVED).
    pub fn collisions(&self) -> &[Collision] {
        &self.last_step.log
    }

    pub(crate) fn profile(&self) -> &Profile {
        &self.last_step.profile
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.count()
    }

    /// Runs `work` on one of this world's threads, so that a run of steps need not wake them for each.
    pub(crate) fn on_own_threads<R: Send>(&mut self, work: impl FnOnce(&mut Self) -> R + Send) -> R {
        self.threads.clone().enter(|| work(self))
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter.debug_struct("World"))
            .field("settings", &self.settings)
            .field("balls", &self.ball_count())
            .field("rects", &self.rects().len())
            .field("steps", &self.steps)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

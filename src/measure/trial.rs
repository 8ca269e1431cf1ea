//! Timing one scene with one set of options: warm up once, then repeat the same steps from the same state.

use std::time::{Duration, Instant};

use super::{AdapterRecord, MeasureError, MeasureResult, Measurement, Occupancy, Watcher, watched_step, watched_steps};
use crate::counting::counted;
use crate::engine::{Engine, Options, Profile, TunnelCheck, World};
use crate::memory::PeakWatch;
use crate::model::{Audit, Checksum, State};
use crate::physics::CollisionCounts;

/// Each repeat takes the last of the warm-up steps again, to fill the caches and let the engine tune itself.
const LEAD_IN_STEPS: u64 = 20;
const STEPS_TO_REST: u64 = 600;

/// How much to measure. A number that is not given follows from the scene alone, so that every machine does the same work.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub warmup: Option<u64>,
    pub steps: Option<u64>,
    pub repeats: usize,
    /// About how many ball-steps a repeat has, if `steps` is left out.
    pub ball_steps: u64,
}

impl Effort {
    /// The warm-up steps and the timed steps.
    pub(super) fn steps_for(&self, start: &State, engine: Engine) -> (u64, u64) {
        let balls = start.balls_within(STEPS_TO_REST as f64 * start.settings().dt).max(1) as u64;
        let usual_steps = match engine {
            Engine::Reference => (10 * self.ball_steps / (balls * balls)).clamp(1, 200),
            _ => (self.ball_steps / balls).clamp(10, 1000),
        };
        let steps = self.steps.unwrap_or(usual_steps.min(steps_to_land(start).unwrap_or(u64::MAX)));
        (self.warmup.unwrap_or(usual_warmup(start, steps)), steps)
    }
}

/// Draws a world off screen, and says what that cost.
pub trait FrameTimer: Send {
    fn target(&self) -> AdapterRecord;
    fn draw(&mut self, world: &World) -> Result<FrameCost, String>;
}

#[derive(Clone, Copy, Debug)]
pub struct FrameCost {
    pub upload: Duration,
    pub draw: Duration,
    pub gpu: Option<Duration>,
    pub bytes: u64,
}

/// What all the measurements of one command share.
pub struct Harness<'a> {
    pub options: Options,
    pub watcher: &'a dyn Watcher,
    /// If there is one, every timed step is also drawn.
    pub frames: Option<Box<dyn FrameTimer>>,
}

impl Harness<'_> {
    /// A world for steps of which only the end matters. The exact engine reaches the reference engine's state much sooner.
    pub(super) fn untimed_world(&self, start: &State) -> MeasureResult<World> {
        let Options { engine, threads, .. } = self.options;
        let engine = if engine == Engine::Reference { Engine::Exact } else { engine };
        Ok(World::new(start, Options { engine, threads, ..Options::default() })?)
    }
}

/// A scene that is warmed up and ready to be timed.
pub struct Workload {
    pub(super) name: String,
    /// The state [`lead_in`](Self::lead_in) steps before the warm-up ends.
    pub state: State,
    pub(super) start_energy: f64,
    /// How many balls the scene began with, if they may come or go.
    pub(super) start_balls: Option<usize>,
    pub(super) warmup: u64,
    pub(super) lead_in: u64,
    pub(super) steps: u64,
    pub(super) repeats: usize,
}

/// The steps to take before `steps` that are measured. A lattice melts within a second, but a pile takes ten to come to
/// rest, and a flow to fill. One that settles would by then be asleep, so its measured steps are the last of its fall.
pub fn usual_warmup(start: &State, steps: u64) -> u64 {
    let unless_settling = if start.settings().gravity.length() > 0.0 || start.has_flow() { STEPS_TO_REST } else { 60 };
    steps_to_land(start).map_or(unless_settling, |landing| landing.saturating_sub(steps))
}

/// In a world that settles, the steps in which a ball falls through all of it.
fn steps_to_land(start: &State) -> Option<u64> {
    let settings = start.settings();
    let steps = (settings.fall_time() / settings.dt).round() as u64;
    (start.is_settling() && !start.is_restless()).then(|| steps.clamp(10, STEPS_TO_REST))
}

impl Workload {
    pub fn prepare(name: &str, start: State, effort: &Effort, harness: &Harness) -> MeasureResult<Self> {
        let Harness { options, watcher, .. } = *harness;
        options.check_for(&start)?;
        let (warmup, steps) = effort.steps_for(&start, options.engine);
        let lead_in = if options.engine == Engine::Reference { 0 } else { warmup.min(LEAD_IN_STEPS) };
        let (start_energy, start_balls) = (start.energy(), start.has_flow().then_some(start.balls().len()));

        watcher.begin(&format!("{name}: warming up"), warmup - lead_in);
        let mut state = start;
        if warmup > lead_in {
            let mut world = harness.untimed_world(&state)?;
            drop(state);
            watched_steps(&mut world, watcher, warmup - lead_in)?;
            state = super::into_state(world);
        }
        Ok(Self {
            name: name.into(),
            state,
            start_energy,
            start_balls,
            warmup,
            lead_in,
            steps,
            repeats: effort.repeats,
        })
    }

    /// All the steps of one repeat, timed or not.
    pub fn steps_per_repeat(&self) -> u64 {
        self.lead_in.saturating_add(self.steps)
    }

    pub(super) fn begin_trial(&self, harness: &Harness) -> Trial<'_> {
        let label = format!("{}, {}", self.name, counted(self.state.balls().len(), "ball"));
        harness.watcher.begin(&label, self.steps_per_repeat().saturating_mul(self.repeats as u64));
        Trial::new(self, harness.options)
    }

    /// Runs all repeats. What was measured before an interruption is kept in `results`.
    pub fn measure(&self, harness: &mut Harness, results: &mut Vec<Measurement>) -> MeasureResult {
        let mut trial = self.begin_trial(harness);
        let outcome = (0..self.repeats).try_for_each(|_| trial.repeat(harness));
        results.extend(trial.summary(harness));
        outcome
    }
}

/// The repeats so far of one workload with one set of options.
pub struct Trial<'a> {
    pub(super) workload: &'a Workload,
    pub options: Options,
    pub(super) repeats: Vec<TimedRepeat>,
    pub(super) ending: Option<TrialEnd>,
    pub(super) memory: PeakWatch,
}

#[derive(Default)]
pub(super) struct TimedRepeat {
    pub step_ms: Vec<f64>,
    pub frames: Vec<FrameCost>,
    pub work: Vec<StepWork>,
    pub counts: CollisionCounts,
    /// The balls at the end of each step, added up.
    pub ball_steps: u64,
    pub profile: Profile,
}

/// The counts that a step's time follows: the balls that it stepped, its candidates and its collisions.
pub(super) type StepWork = [u64; 3];

impl TimedRepeat {
    /// Each step, with its drawing if it was drawn.
    pub fn frame_ms(&self) -> Vec<f64> {
        let drawn = self.frames.iter().map(|frame| milliseconds(frame.upload + frame.draw));
        self.step_ms.iter().zip(drawn.chain(std::iter::repeat(0.0))).map(|(step, drawn)| step + drawn).collect()
    }
}

/// What every repeat ends in.
pub(super) struct TrialEnd {
    pub checksum: Checksum,
    pub is_full: bool,
    pub threads: usize,
    pub cell_size: Option<f64>,
    pub audit: Audit,
    pub occupancy: Option<Occupancy>,
    pub tunnelled: Option<usize>,
}

impl<'a> Trial<'a> {
    pub fn new(workload: &'a Workload, options: Options) -> Self {
        Self { workload, options, repeats: Vec::new(), ending: None, memory: PeakWatch::start() }
    }

    pub fn repeat(&mut self, harness: &mut Harness) -> MeasureResult {
        let mut world = self.start_world(harness.watcher)?;
        let repeat = world.on_own_threads(|world| time_steps(world, self.workload.steps, harness))?;
        self.memory.sample();
        world.release_buffers();
        crate::memory::release_freed();
        match &self.ending {
            None => self.ending = Some(self.inspect(&world, &repeat, harness.watcher)?),
            Some(first) if first.checksum == world.checksum() => {}
            Some(first) => {
                let (name, first, now) = (&self.workload.name, first.checksum, world.checksum());
                return Err(MeasureError::Check(format!("{name}: two repeats gave the checksums {first} and {now}")));
            }
        }
        self.repeats.push(repeat);
        Ok(())
    }

    fn start_world(&self, watcher: &dyn Watcher) -> MeasureResult<World> {
        crate::memory::release_freed();
        let mut world = World::new(&self.workload.state, self.options)?;
        crate::memory::release_freed();
        watched_steps(&mut world, watcher, self.workload.lead_in)?;
        Ok(world)
    }

    fn inspect(&self, world: &World, repeat: &TimedRepeat, watcher: &dyn Watcher) -> MeasureResult<TrialEnd> {
        let has_grid = self.options.engine != Engine::Reference;
        let cell_size = self.options.cell_size.or(repeat.profile.mean_cell_size()).filter(|_| has_grid);
        let threads = if has_grid { world.threads() } else { 1 };
        let is_checked = TunnelCheck::is_needed_for(self.options.engine) && !world.obstacles().is_empty();
        Ok(TrialEnd {
            checksum: world.checksum(),
            is_full: world.is_full(),
            threads,
            cell_size,
            audit: world.audit(),
            occupancy: cell_size.map(|size| Occupancy::of(world, size)),
            tunnelled: is_checked.then(|| self.count_tunnelled(watcher)).transpose()?,
        })
    }

    /// Takes the timed steps once more, with the check that would have slowed them.
    fn count_tunnelled(&self, watcher: &dyn Watcher) -> MeasureResult<usize> {
        let (mut world, mut tunnels) = (self.start_world(watcher)?, TunnelCheck::default());
        for _ in 0..self.workload.steps {
            watched_step(&mut world, watcher, |world, is_cancelled| tunnels.step(world, is_cancelled))?;
        }
        Ok(tunnels.count())
    }
}

pub(super) fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}

fn time_steps(world: &mut World, steps: u64, harness: &mut Harness) -> MeasureResult<TimedRepeat> {
    let mut repeat = TimedRepeat::default();
    // The first frame makes the buffers, which no later one does.
    if let Some(timer) = &mut harness.frames {
        timer.draw(world).map_err(MeasureError::CannotGoOn)?;
    }
    for _ in 0..steps {
        let (counts, elapsed) = watched_step(world, harness.watcher, |world, is_cancelled| {
            let start = Instant::now();
            Ok((world.step_unless(is_cancelled)?, start.elapsed()))
        })?;
        repeat.step_ms.push(milliseconds(elapsed.max(Duration::from_nanos(1))));
        repeat.counts += counts;
        repeat.ball_steps += world.ball_count() as u64;
        let profile = world.profile();
        repeat.work.push([profile.owned + profile.halo_copies, profile.candidates, counts.total()]);
        repeat.profile += profile;
        if let Some(timer) = &mut harness.frames {
            repeat.frames.push(timer.draw(world).map_err(MeasureError::CannotGoOn)?);
        }
    }
    Ok(repeat)
}

//! Timing, statistics, sweeps and verification. Nothing here draws or prints.

mod cell_sizes;
mod compare;
mod gate;
pub mod laws;
mod machine;
mod other_program;
mod quiet;
pub mod race;
mod record;
mod saved;
mod stats;
pub mod stress;
pub mod suite;
mod summary;
pub mod sweep;
pub mod ties;
mod trial;
mod verdict;
pub mod verify;
mod work_id;

pub use cell_sizes::{and_cell_size, by_cell_size};
pub use compare::partners;
pub use gate::GateLimits;
pub use machine::Machine;
pub use other_program::OtherProgram;
pub use record::{
    AdapterRecord, Against, Collisions, Counts, Flow, JSON_FORMAT, Measurement, Occupancy, RenderRecord, Results,
    StepTimes,
};
pub use saved::SavedResults;
pub use trial::{Effort, FrameCost, FrameTimer, Harness, Trial, Workload, usual_warmup};
pub use verdict::{BudgetVerdict, CellVerdict, Change, Comparison, Gate, StressLimit, StressVerdict, Unmatched};
pub use work_id::{DifferentWork, WorkId};

use crate::broadphase::truth::MOST_PAIRS;
use crate::engine::{CancelCheck, OptionsError, StepError, World};
use crate::formats::LoadError;
use crate::model::State;
use crate::physics::Wedge;

/// Why a measurement stopped.
#[derive(Debug, thiserror::Error)]
pub enum MeasureError {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Options(#[from] OptionsError),
    #[error("step {step}: {wedge}")]
    Wedge { step: u64, wedge: Wedge },
    #[error("frame {frame} has more than {MOST_PAIRS} {what}, which is the limit")]
    TooManyPairs { frame: f64, what: &'static str },
    /// Drawing or writing failed, or memory ran short.
    #[error("{0}")]
    CannotGoOn(String),
    /// The program to be timed against is unfit.
    #[error("{}: {cause}", program.display())]
    OtherProgram { program: std::path::PathBuf, cause: String },
    /// The saved results to be compared with are of other work.
    #[error(transparent)]
    Baseline(#[from] DifferentWork),
    /// Something that must hold does not.
    #[error("{0}")]
    Check(String),
    #[error("interrupted")]
    Interrupted,
}

pub type MeasureResult<T = ()> = Result<T, MeasureError>;

/// Follows long work, and may stop it.
pub trait Watcher: Sync {
    /// A new part of the work begins, which takes `steps` steps.
    fn begin(&self, _label: &str, _steps: u64) {}
    /// One step is done.
    fn tick(&self) {}
    fn should_stop(&self) -> bool {
        false
    }
}

/// Takes one step with `step`, unless the watcher says to stop before it or during it.
pub fn watched_step<R>(
    world: &mut World,
    watcher: &dyn Watcher,
    step: impl FnOnce(&mut World, CancelCheck) -> Result<R, StepError>,
) -> MeasureResult<R> {
    if watcher.should_stop() {
        return Err(MeasureError::Interrupted);
    }
    let result = step(world, &|| watcher.should_stop()).map_err(|error| match error {
        StepError::Wedged(wedge) => MeasureError::Wedge { step: world.steps().saturating_add(1), wedge },
        StepError::Cancelled => MeasureError::Interrupted,
    })?;
    watcher.tick();
    Ok(result)
}

/// Takes `steps` steps, unless the watcher says to stop.
pub fn watched_steps(world: &mut World, watcher: &dyn Watcher, steps: u64) -> MeasureResult {
    world
        .on_own_threads(|world| (0..steps).try_for_each(|_| watched_step(world, watcher, World::step_unless).map(drop)))
}

/// The state of `world`, with the engine's memory handed back to the system before the balls are copied, and the
/// store's after that.
pub fn into_state(mut world: World) -> State {
    world.release_buffers();
    crate::memory::release_freed();
    let state = world.into_state();
    crate::memory::release_freed();
    state
}

//! Times the same steps of a world at many cell sizes, one trial at a time.

use std::error::Error;
use std::time::Duration;

use web_time::Instant;

use crate::engine::{CancelCheck, Options, OptionsError, Phase, Profile, StepError, World};
use crate::measure::ties::{self, FlatRange, Timing};
use crate::model::State;
use crate::viewer::typable::typable;

/// The sizes are the automatic one times the root of 2 to these powers. The nearest come first.
const POWERS: [i32; 12] = [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, 6];
/// Each size is timed once in each round, so that a busy moment does not spoil it.
const ROUNDS: usize = 7;
/// After this many, only the sizes that may yet lead are timed.
const ROUNDS_FOR_ALL: usize = 3;
/// They let the engine tune itself.
const UNTIMED_STEPS: u64 = 2;
/// The automatic size's trial lasts at least this long, since a browser's clock is coarse.
const LEAST_TRIAL: Duration = Duration::from_millis(20);
const MOST_STEPS: u64 = 2000;

#[derive(Clone, Debug)]
pub struct CellCurve {
    /// By size, from the smallest.
    pub points: Vec<CellPoint>,
    /// With the size left to the engine.
    pub automatic: CellPoint,
}

/// One cell size in its fastest round.
#[derive(Clone, Copy, Debug)]
pub struct CellPoint {
    pub size: f64,
    pub step_ms: f64,
    /// The part of that which builds the grid, and the part which searches it.
    pub grid_ms: f64,
    pub scan_ms: f64,
}

/// To the digits that the panel shows, so that the size which it names is the size in use.
pub fn round_size(size: f64) -> f64 {
    typable(size).parse().unwrap_or(size)
}

impl CellCurve {
    /// The size that was timed which is nearest to `size`, on a logarithmic scale.
    pub fn nearest_size(&self, size: f64) -> Option<f64> {
        let distance = |other: &f64| (other / size).ln().abs();
        self.points.iter().map(|point| point.size).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The advised one among those that cannot be told apart.
    pub fn best(&self) -> Option<&CellPoint> {
        FlatRange::of(&self.timings()).map(|range| &self.points[range.advised])
    }

    /// The least and the greatest size of those.
    pub fn tied_sizes(&self) -> Option<[f64; 2]> {
        FlatRange::of(&self.timings()).map(|range| range.ends.map(|end| self.points[end].size))
    }

    fn timings(&self) -> Vec<Timing<'static>> {
        self.points.iter().map(|point| Timing { time: point.step_ms, rounds: &[] }).collect()
    }

    fn is_contender(&self, size: f64) -> bool {
        ties::contenders(&self.timings()).into_iter().any(|place| self.points[place].size == size)
    }

    fn note(&mut self, point: CellPoint, is_automatic: bool) {
        let known = match self.points.binary_search_by(|known| known.size.total_cmp(&point.size)) {
            _ if is_automatic => &mut self.automatic,
            Ok(place) => &mut self.points[place],
            Err(place) => return self.points.insert(place, point),
        };
        if point.step_ms < known.step_ms {
            *known = CellPoint { size: known.size, ..point };
        }
    }
}

pub struct CellBenchmark {
    start: State,
    options: Options,
    /// Both are found by the first trial.
    steps: Option<u64>,
    curve: Option<CellCurve>,
    trials_done: usize,
}

impl CellBenchmark {
    const TRIALS_IN_A_ROUND: usize = 1 + POWERS.len();

    pub fn of(world: &World) -> Self {
        Self { start: world.state(), options: *world.options(), steps: None, curve: None, trials_done: 0 }
    }

    pub fn progress(&self) -> f32 {
        self.trials_done as f32 / (ROUNDS * Self::TRIALS_IN_A_ROUND) as f32
    }

    /// Runs one trial, and returns the curve so far. A trial that is abandoned runs again next time.
    pub fn resume(&mut self, is_cancelled: CancelCheck) -> Result<Option<CellCurve>, Box<dyn Error>> {
        let power = (self.trials_done % Self::TRIALS_IN_A_ROUND).checked_sub(1).map(|index| POWERS[index]);
        let cell_size = power
            .zip(self.curve.as_ref())
            .map(|(power, curve)| round_size(curve.automatic.size * 2_f64.sqrt().powi(power)));
        let is_out = cell_size.zip(self.curve.as_ref()).is_some_and(|(size, curve)| !curve.is_contender(size));
        if is_out && self.trials_done >= ROUNDS_FOR_ALL * Self::TRIALS_IN_A_ROUND {
            self.trials_done += 1;
            return Ok(self.curve.clone());
        }
        match World::new(&self.start, Options { cell_size, ..self.options }) {
            Ok(mut world) => match self.time(&mut world, is_cancelled) {
                Ok(point) => {
                    let point = point.ok_or("No ball is moving, so there is no grid to time")?;
                    let curve = self.curve.get_or_insert(CellCurve { points: Vec::new(), automatic: point });
                    curve.note(point, cell_size.is_none());
                }
                Err(StepError::Cancelled) => return Ok(self.curve.clone()),
                Err(StepError::Wedged(wedge)) => return Err(wedge.into()),
            },
            Err(OptionsError::CellSizeTooSmall { .. }) => {}
            Err(error) => return Err(error.into()),
        }
        self.trials_done += 1;
        Ok(self.curve.clone())
    }

    /// `None` if no grid was built.
    fn time(&mut self, world: &mut World, is_cancelled: CancelCheck) -> Result<Option<CellPoint>, StepError> {
        (0..UNTIMED_STEPS).try_for_each(|_| world.step_unless(is_cancelled).map(drop))?;
        let (started, mut steps, mut profile) = (Instant::now(), 0, Profile::default());
        while self.steps.map_or(started.elapsed() < LEAST_TRIAL && steps < MOST_STEPS, |wanted| steps < wanted) {
            world.step_unless(is_cancelled)?;
            profile += world.profile();
            steps += 1;
        }
        let step_ms = 1000.0 * started.elapsed().as_secs_f64() / steps as f64;
        self.steps = Some(steps);
        let [grid_ms, scan_ms] = [Phase::Grid, Phase::Scan].map(|phase| step_ms * profile.share_of(phase));
        let size = world.options().cell_size.or(profile.mean_cell_size());
        Ok(size.map(|size| CellPoint { size, step_ms, grid_ms, scan_ms }))
    }
}

//! How a world is stepped. Among the exact engines, none of it changes the result.

use fearless_simd::Level;

use crate::geometry::Rect;
use crate::model::State;

const MAX_THREADS: usize = 1024;
/// The filter's slack assumes that a window is not a vanishing part of its step.
pub(super) const MAX_WINDOWS: u32 = 1 << 16;

/// The method that steps a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fast engine: a uniform grid, a vector filter and parallel tiles.
    #[default]
    Exact,
    /// Tests every pair on one thread. It gives the same bits as `Exact`, and is the standard for it.
    Reference,
    /// The textbook method of games, for comparison: move, find overlaps, push apart. It is not exact.
    Naive,
}

/// How a [`World`](super::World) is stepped. The default lets the engine choose everything.
///
/// Apart from `engine`, these change only the time that a step takes, never its result.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The method.
    pub engine: Engine,
    /// The number of threads. With `None` the world starts none, and runs on the rayon pool that it is called from.
    /// Outside any pool that is the global one, which has `RAYON_NUM_THREADS` threads, or else one for each core. With
    /// 1 it runs on the calling thread, and with more it starts a pool of its own.
    pub threads: Option<usize>,
    /// The side of a grid cell, in world units. It is used as given or refused.
    pub cell_size: Option<f64>,
    /// Whether to use the widest vector instructions that the processor has.
    pub simd: bool,
    /// About how many balls each parallel tile owns.
    pub tile_balls: Option<usize>,
    /// How far a tile looks past its edges, in world units. A tile that finds this too little is redone with more.
    pub halo: Option<f64>,
    /// Into how many equal windows of time a step is cut, each with a fresh grid.
    pub windows: Option<u32>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            engine: Engine::Exact,
            threads: None,
            cell_size: None,
            simd: true,
            tile_balls: None,
            halo: None,
            windows: None,
        }
    }
}

/// Why a world cannot be stepped with some [`Options`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    /// An option is out of range.
    #[error("{option} must be {expected}, not {given}")]
    #[non_exhaustive]
    OutOfRange {
        /// The option, in words.
        option: &'static str,
        /// What it may be.
        expected: String,
        /// What it was.
        given: String,
    },
    /// The grid would need too much memory.
    #[error(
        "a cell size of {cell_size:?} needs {cells:.2e} grid cells, which would exhaust memory: use {least:.2e} or more"
    )]
    #[non_exhaustive]
    CellSizeTooSmall {
        /// The size that was asked for.
        cell_size: f64,
        /// How many cells it needs to cover the balls.
        cells: f64,
        /// A size that is accepted.
        least: f64,
    },
    /// The operating system refused to start the threads.
    #[error("cannot start the threads: {0}")]
    Threads(String),
}

/// The most cells that a given cell size may make for this many balls. A cell takes four bytes.
pub(super) fn cell_limit(balls: usize) -> f64 {
    ((1 << 26) + 256 * balls).min(1 << 31) as f64
}

impl Options {
    /// Checks each option on its own.
    pub(crate) fn check(&self) -> Result<(), OptionsError> {
        fn require<T: Copy + std::fmt::Debug>(
            option: &'static str,
            value: Option<T>,
            expected: &str,
            accepts: impl Fn(T) -> bool,
        ) -> Result<(), OptionsError> {
            let Some(value) = value.filter(|&value| !accepts(value)) else { return Ok(()) };
            Err(OptionsError::OutOfRange { option, expected: expected.into(), given: format!("{value:?}") })
        }
        let (threads, windows) = (format!("from 1 to {MAX_THREADS}"), format!("from 1 to {MAX_WINDOWS}"));
        require("the thread count", self.threads, &threads, |count| (1..=MAX_THREADS).contains(&count))?;
        require("the cell size", self.cell_size, "positive and finite", |size| size > 0.0 && size.is_finite())?;
        require("the tile size", self.tile_balls, "at least 1 ball", |balls| balls > 0)?;
        require("the halo", self.halo, "finite and not negative", |halo| halo >= 0.0 && halo.is_finite())?;
        require("the window count", self.windows, &windows, |count| (1..=MAX_WINDOWS).contains(&count))
    }

    /// Checks that the grid over `balls` balls that fill `covered` fits in memory.
    pub(super) fn check_grid(&self, covered: &Rect, balls: usize) -> Result<(), OptionsError> {
        let Some(cell_size) = self.cell_size.filter(|_| balls > 0 && self.engine != Engine::Reference) else {
            return Ok(());
        };
        let cells_at = |size: f64| (covered.width() / size + 1.0) * (covered.height() / size + 1.0);
        let limit = cell_limit(balls);
        if cells_at(cell_size) <= limit {
            return Ok(());
        }
        let mut least = (covered.area() / limit).sqrt().max(covered.size().max_abs() / limit);
        while cells_at(least) > limit {
            least *= 1.05;
        }
        // The margin covers the rounding of the figure in the message.
        Err(OptionsError::CellSizeTooSmall { cell_size, cells: cells_at(cell_size), least: least * 1.01 })
    }

    /// Whether a world could be made from `state` with these options, without making it.
    pub(crate) fn check_for(&self, state: &State) -> Result<(), OptionsError> {
        self.check()?;
        let discs = state.balls().iter().map(|ball| Rect::around(ball.position, ball.radius));
        self.check_grid(&discs.fold(Rect::NOWHERE, |covered, disc| covered.union(&disc)), state.balls().len())
    }

    pub(super) fn simd_level(&self) -> Level {
        if self.simd { Level::new() } else { Level::fallback() }
    }
}

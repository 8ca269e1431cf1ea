//! The measurement that is under way, and the results of those before it.

use std::error::Error;
use std::time::Duration;

use super::cell_benchmark::{CellBenchmark, CellCurve};
use super::machine_benchmark::{MachineBenchmark, Timings};
use super::protocol::BenchmarkKind;
use crate::engine::{CancelCheck, World};

#[derive(Default)]
pub struct Benchmarks {
    running: Option<RunningBenchmark>,
    /// It is whole unless the cell sizes are being timed.
    pub cell_curve: Option<CellCurve>,
    pub timings: Timings,
}

enum RunningBenchmark {
    CellSizes(Box<CellBenchmark>),
    Machine(Box<MachineBenchmark>),
}

impl Benchmarks {
    /// Gives up the benchmark that is under way, and begins `benchmark` if there is one.
    pub fn begin(&mut self, benchmark: Option<BenchmarkKind>, world: &World) {
        self.stop();
        self.running = benchmark.map(|benchmark| match benchmark {
            BenchmarkKind::CellSizes => RunningBenchmark::CellSizes(CellBenchmark::of(world).into()),
            BenchmarkKind::Machine => RunningBenchmark::Machine(MachineBenchmark::new(world.options().threads).into()),
        });
    }

    /// A part of a curve says nothing about the best size, so it goes too.
    fn stop(&mut self) {
        if matches!(self.running.take(), Some(RunningBenchmark::CellSizes(_))) {
            self.cell_curve = None;
        }
    }

    /// For when the world is no longer the one that was timed.
    pub fn forget_cell_sizes(&mut self) {
        self.cell_curve = None;
        self.running.take_if(|benchmark| matches!(benchmark, RunningBenchmark::CellSizes(_)));
    }

    /// A benchmark that fails is over.
    pub fn resume(&mut self, time: Duration, is_cancelled: CancelCheck) -> Result<(), Box<dyn Error>> {
        let outcome = match &mut self.running {
            None => Ok(()),
            Some(RunningBenchmark::CellSizes(benchmark)) => {
                benchmark.resume(is_cancelled).map(|curve| self.cell_curve = curve)
            }
            Some(RunningBenchmark::Machine(benchmark)) => {
                benchmark.resume(time, is_cancelled).map(|timings| self.timings = timings)
            }
        };
        if self.progress().is_some_and(|(_, done)| done >= 1.0) {
            self.running = None;
        }
        outcome.inspect_err(|_| self.stop())
    }

    /// The benchmark that is under way, and the share of it that is done.
    pub fn progress(&self) -> Option<(BenchmarkKind, f32)> {
        self.running.as_ref().map(|benchmark| match benchmark {
            RunningBenchmark::CellSizes(benchmark) => (BenchmarkKind::CellSizes, benchmark.progress()),
            RunningBenchmark::Machine(benchmark) => (BenchmarkKind::Machine, benchmark.progress()),
        })
    }
}

//! The measurement that is under way, and the results of those before it.

use std::error::Error;
use std::time::Duration;

use super::cell_study::{CellCurve, CellStudy};
use super::machine_study::{MachineStudy, Timings};
use super::orders::Study;
use crate::engine::{CancelCheck, World};

#[derive(Default)]
pub struct Studies {
    running: Option<Running>,
    /// It is whole unless the cell sizes are being timed.
    pub cell_curve: Option<CellCurve>,
    pub timings: Timings,
}

enum Running {
    CellSizes(Box<CellStudy>),
    Machine(Box<MachineStudy>),
}

impl Studies {
    /// Gives up the study that is under way, and begins `study` if there is one.
    pub fn begin(&mut self, study: Option<Study>, world: &World) {
        self.stop();
        self.running = study.map(|study| match study {
            Study::CellSizes => Running::CellSizes(CellStudy::of(world).into()),
            Study::Machine => Running::Machine(MachineStudy::new(world.options().threads).into()),
        });
    }

    /// A part of a curve says nothing about the best size, so it goes too.
    fn stop(&mut self) {
        if matches!(self.running.take(), Some(Running::CellSizes(_))) {
            self.cell_curve = None;
        }
    }

    /// For when the world is no longer the one that was timed.
    pub fn forget_cell_sizes(&mut self) {
        self.cell_curve = None;
        self.running.take_if(|study| matches!(study, Running::CellSizes(_)));
    }

    /// A study that fails is over.
    pub fn go_on(&mut self, time: Duration, is_cancelled: CancelCheck) -> Result<(), Box<dyn Error>> {
        let outcome = match &mut self.running {
            None => Ok(()),
            Some(Running::CellSizes(study)) => study.go_on(is_cancelled).map(|curve| self.cell_curve = curve),
            Some(Running::Machine(study)) => study.go_on(time, is_cancelled).map(|timings| self.timings = timings),
        };
        if self.progress().is_some_and(|(_, done)| done >= 1.0) {
            self.running = None;
        }
        outcome.inspect_err(|_| self.stop())
    }

    /// The study that is under way, and the share of it that is done.
    pub fn progress(&self) -> Option<(Study, f32)> {
        self.running.as_ref().map(|study| match study {
            Running::CellSizes(study) => (Study::CellSizes, study.progress()),
            Running::Machine(study) => (Study::Machine, study.progress()),
        })
    }
}

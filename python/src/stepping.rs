//! A run of steps, and what happened in them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use carom::geometry::Feature;
use carom::{Collision, CollisionCounts, Party, StepError, Wedge, World};
use numpy::{Element, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::{arrays, errors};

#[derive(Default)]
pub struct Stepped {
    steps: u64,
    counts: CollisionCounts,
    /// Their times are on the clock of the world.
    log: Option<Vec<Collision>>,
    /// Whether emitters have brought the world to its limit of balls.
    has_filled: bool,
    wedge: Option<Wedge>,
}

/// Takes up to `steps`, but begins none after `seconds` by the clock, and abandons one when told to `stop`.
pub fn take(world: &mut World, steps: u64, seconds: f64, logs: bool, stop: &AtomicBool) -> Stepped {
    let (started, mut stepped) = (Instant::now(), Stepped { log: logs.then(Vec::new), ..Stepped::default() });
    let was_full = world.is_full();
    world.record_collisions(logs);
    while stepped.steps < steps && (stepped.steps == 0 || started.elapsed().as_secs_f64() < seconds) {
        let start = world.time();
        match world.step_unless(&|| stop.load(Ordering::Relaxed)) {
            Ok(counts) => stepped.counts += counts,
            Err(StepError::Wedged(wedge)) => return Stepped { wedge: Some(wedge), ..stepped },
            Err(StepError::Cancelled) => break,
        }
        if let Some(log) = &mut stepped.log {
            let earlier = log.len();
            log.extend(world.collisions());
            log[earlier..].iter_mut().for_each(|collision| collision.time += start);
        }
        stepped.steps += 1;
        stepped.has_filled |= world.is_full() && !was_full;
    }
    stepped
}

impl Stepped {
    pub fn into_dict<'py>(self, py: Python<'py>, world: &World) -> PyResult<Bound<'py, PyDict>> {
        if let Some(wedge) = &self.wedge {
            return Err(errors::of_wedge(py, wedge));
        }
        let (counts, dict) = (self.counts, PyDict::new(py));
        let figures = [
            ("steps", self.steps),
            ("ball", counts.ball),
            ("rect", counts.rect),
            ("segment", counts.segment),
            ("wall", counts.wall),
            ("guarded", counts.guarded),
            ("squeezed", counts.squeezed),
            ("pinned", counts.pinned),
            ("emitted", counts.emitted),
            ("absorbed", counts.absorbed),
            ("blocked", counts.blocked),
            ("stalls", counts.stalls),
        ];
        figures.into_iter().try_for_each(|(name, figure)| dict.set_item(name, figure))?;
        dict.set_item("has_filled", self.has_filled)?;
        self.log.map_or(Ok(()), |log| dict.set_item("log", columns_of(py, &log, world)?))?;
        Ok(dict)
    }
}

fn columns_of<'py>(py: Python<'py>, log: &[Collision], world: &World) -> PyResult<Bound<'py, PyDict>> {
    fn column<'py, T: Element>(
        py: Python<'py>,
        log: &[Collision],
        value: impl Fn(&Collision) -> T,
    ) -> Bound<'py, PyArray1<T>> {
        PyArray1::from_vec(py, log.iter().map(value).collect())
    }
    let columns = PyDict::new(py);
    columns.set_item("time", column(py, log, |hit| hit.time))?;
    columns.set_item("ball", column(py, log, |hit| hit.serials().0 as i64))?;
    columns.set_item("kind", column(py, log, |hit| kind_and_number(hit).0))?;
    columns.set_item("other", column(py, log, |hit| kind_and_number(hit).1))?;
    columns.set_item("point", arrays::of_pairs(py, log.iter().map(|hit| arrays::pair(hit.point)).collect()))?;
    columns.set_item("normal", arrays::of_pairs(py, log.iter().map(|hit| arrays::pair(hit.normal)).collect()))?;
    columns.set_item("impulse", column(py, log, |hit| hit.impulse))?;
    let serial_of = |hit: &Collision| world.obstacle_handle(hit.other).map_or(-1, |handle| handle.serial() as i64);
    columns.set_item("_serial", column(py, log, serial_of))?;
    Ok(columns)
}

/// The kind is a place in `_results.KINDS`.
fn kind_and_number(collision: &Collision) -> (u8, i64) {
    match collision.other {
        Party::Rect(index) => (1, index as i64),
        Party::Segment(index) => (2, index as i64),
        Party::Wall(Feature::Left) => (3, 0),
        Party::Wall(Feature::Right) => (3, 1),
        Party::Wall(Feature::Top) => (3, 2),
        Party::Wall(_) => (3, 3),
        _ => (0, collision.serials().1.unwrap_or_default() as i64),
    }
}

//! Reading and changing obstacles.

use carom::{Behavior, Movement, ObstacleHandle, Party, StateError, Surface, World};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::{arrays, errors};

#[pyclass(module = "carom._carom", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Handle {
    own: ObstacleHandle,
    /// "rect" or "segment".
    #[pyo3(get)]
    kind: &'static str,
}

#[pymethods]
impl Handle {
    /// Among its kind. Unlike an index, it stays the same when others are removed.
    #[getter]
    fn serial(&self) -> u64 {
        self.own.serial()
    }
}

/// The rects and then the segments, each from an index on.
pub fn from_on(world: &World, [rects, segments]: [usize; 2]) -> Vec<Handle> {
    let rects = (rects..world.rects().len()).map(|index| (Party::Rect(index), "rect"));
    let segments = (segments..world.segments().len()).map(|index| (Party::Segment(index), "segment"));
    let handle_of = |(party, kind)| Some(Handle { own: world.obstacle_handle(party).ok()?, kind });
    rects.chain(segments).filter_map(handle_of).collect()
}

/// All obstacles, with those that change together in one list.
pub fn pieces(world: &World) -> Vec<Vec<Handle>> {
    let piece_of = |handle: &Handle| (handle.kind, world.attached(handle.own).ok());
    from_on(world, [0, 0]).chunk_by(|a, b| piece_of(a) == piece_of(b)).map(<[_]>::to_vec).collect()
}

/// Those parts of an obstacle that have not been removed. It fails if all have.
pub fn remaining(world: &World, mut parts: Vec<Handle>) -> PyResult<Vec<Handle>> {
    parts.retain(|part| world.party_of(part.own).is_ok());
    if parts.is_empty() { Err(removed()) } else { Ok(parts) }
}

fn removed() -> PyErr {
    errors::invalid("the obstacle has been removed")
}

/// A movement that has ended leaves nothing.
fn movement_left(behavior: &Behavior) -> Movement {
    behavior.movement.filter(|movement| movement.until.is_none_or(|until| until > 0.0)).unwrap_or_default()
}

pub fn describe<'py>(
    py: Python<'py>,
    world: &World,
    Handle { own: handle, .. }: Handle,
) -> PyResult<Bound<'py, PyDict>> {
    let gone = |_| removed();
    let (party, behavior) = (world.party_of(handle).map_err(gone)?, world.behavior(handle).map_err(gone)?);
    let ends = match party {
        Party::Rect(index) => {
            let rect = world.rects()[index];
            [[rect.left, rect.top], [rect.right, rect.bottom]]
        }
        Party::Segment(index) => [world.segments()[index].from, world.segments()[index].to].map(arrays::pair),
        _ => return Err(removed()),
    };
    let Movement { velocity, amplitude, frequency, phase, until, .. } = movement_left(&behavior);
    let facts = PyDict::new(py);
    facts.set_item("ends", ends)?;
    facts.set_item("name", behavior.name)?;
    facts.set_item("velocity", (velocity.x, velocity.y))?;
    facts.set_item("oscillate", ((amplitude.x, amplitude.y), frequency, phase))?;
    facts.set_item("until", until)?;
    match behavior.surface {
        Surface::Restitution(restitution) => facts.set_item("restitution", restitution)?,
        Surface::Thermal(temperature) => facts.set_item("temperature", temperature)?,
        Surface::Absorbing => facts.set_item("absorb", true)?,
        _ => {}
    }
    Ok(facts)
}

/// A dictionary with one of these keys.
#[derive(FromPyObject)]
pub enum BehaviorChange {
    Velocity {
        #[pyo3(item)]
        velocity: [f64; 2],
    },
    /// The amplitude, the frequency and the phase.
    Oscillate {
        #[pyo3(item)]
        oscillate: ([f64; 2], f64, f64),
    },
    Until {
        #[pyo3(item)]
        until: Option<f64>,
    },
    Restitution {
        #[pyo3(item)]
        restitution: Option<f64>,
    },
    Temperature {
        #[pyo3(item)]
        temperature: Option<f64>,
    },
    Absorb {
        #[pyo3(item)]
        absorb: bool,
    },
}

impl BehaviorChange {
    pub fn apply(&self, world: &mut World, handles: &[Handle]) -> Result<(), StateError> {
        let handles: Vec<ObstacleHandle> = handles.iter().map(|handle| handle.own).collect();
        world.change_behaviors(&handles, |behavior| self.change(behavior))
    }

    fn change(&self, behavior: &mut Behavior) {
        let mut movement = movement_left(behavior);
        match (self, behavior.surface) {
            (&Self::Velocity { velocity }, _) => movement.velocity = velocity.into(),
            (&Self::Oscillate { oscillate: (amplitude, frequency, phase) }, _) => {
                (movement.amplitude, movement.frequency, movement.phase) = (amplitude.into(), frequency, phase);
            }
            (&Self::Until { until }, _) => movement.until = until,
            (&Self::Restitution { restitution: Some(share) }, _) => behavior.surface = Surface::Restitution(share),
            (&Self::Temperature { temperature: Some(heat) }, _) => behavior.surface = Surface::Thermal(heat),
            (Self::Absorb { absorb: true }, _) => behavior.surface = Surface::Absorbing,
            (Self::Restitution { .. }, Surface::Restitution(_))
            | (Self::Temperature { .. }, Surface::Thermal(_))
            | (Self::Absorb { .. }, Surface::Absorbing) => behavior.surface = Surface::Plain,
            _ => {}
        }
        if movement != movement_left(behavior) {
            behavior.movement = Some(movement);
        }
    }
}

pub fn remove(world: &mut World, Handle { own: handle, .. }: Handle) -> Result<(), StateError> {
    match world.party_of(handle)? {
        Party::Rect(index) => world.remove_rect(index).map(drop),
        Party::Segment(index) => world.remove_segment(index).map(drop),
        other => Err(StateError::Missing(other)),
    }
}

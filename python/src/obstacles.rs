//! Reading and changing obstacles.

use carom::{ObstacleHandle, Party, StateError, Surface, World};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::{arrays, errors};

#[pyclass(module = "carom._carom", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Handle(ObstacleHandle);

/// The rects and then the segments, each from an index on.
pub fn from_on(world: &World, [rects, segments]: [usize; 2]) -> Vec<Handle> {
    let parties =
        (rects..world.rects().len()).map(Party::Rect).chain((segments..world.segments().len()).map(Party::Segment));
    parties.filter_map(|party| world.obstacle_handle(party).ok()).map(Handle).collect()
}

pub fn describe<'py>(py: Python<'py>, world: &World, Handle(handle): Handle) -> PyResult<Bound<'py, PyDict>> {
    let gone = |_| errors::invalid("the obstacle has been removed");
    let (party, behavior) = (world.party_of(handle).map_err(gone)?, world.behavior(handle).map_err(gone)?);
    let (kind, index, ends) = match party {
        Party::Rect(index) => {
            let rect = world.rects()[index];
            ("rect", index, [[rect.left, rect.top], [rect.right, rect.bottom]])
        }
        Party::Segment(index) => {
            ("segment", index, [world.segments()[index].from, world.segments()[index].to].map(arrays::pair))
        }
        _ => return Err(gone(StateError::StaleHandle)),
    };
    let sliding = behavior.movement.filter(|movement| movement.until != Some(0.0)).unwrap_or_default().velocity;
    let facts = PyDict::new(py);
    facts.set_item("kind", kind)?;
    facts.set_item("index", index)?;
    facts.set_item("ends", ends)?;
    facts.set_item("name", behavior.name)?;
    facts.set_item("velocity", (sliding.x, sliding.y))?;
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
    pub fn apply(&self, world: &mut World, Handle(handle): Handle) -> Result<(), StateError> {
        let mut behavior = world.behavior(handle)?;
        // Those that share a behaviour change together, so after the first of them there is nothing left to do.
        let surface = match (self, behavior.surface) {
            (&Self::Velocity { velocity }, _) => {
                let is_set =
                    behavior.movement.is_some_and(|own| own.velocity == velocity.into() && own.until.is_none());
                return if is_set { Ok(()) } else { world.set_obstacle_velocity(handle, velocity.into()) };
            }
            (&Self::Restitution { restitution: Some(restitution) }, _) => Surface::Restitution(restitution),
            (&Self::Temperature { temperature: Some(temperature) }, _) => Surface::Thermal(temperature),
            (Self::Absorb { absorb: true }, _) => Surface::Absorbing,
            (Self::Restitution { .. }, Surface::Restitution(_))
            | (Self::Temperature { .. }, Surface::Thermal(_))
            | (Self::Absorb { .. }, Surface::Absorbing) => Surface::Plain,
            (_, other) => other,
        };
        if std::mem::replace(&mut behavior.surface, surface) == surface {
            Ok(())
        } else {
            world.set_behavior(handle, behavior)
        }
    }
}

pub fn remove(world: &mut World, Handle(handle): Handle) -> Result<(), StateError> {
    match world.party_of(handle)? {
        Party::Rect(index) => world.remove_rect(index).map(drop),
        Party::Segment(index) => world.remove_segment(index).map(drop),
        other => Err(StateError::Missing(other)),
    }
}

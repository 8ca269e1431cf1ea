//! Names for balls and obstacles that outlive the removal of others.

use std::sync::atomic::{AtomicU64, Ordering};

use super::World;
use crate::geometry::ObstacleKind;
use crate::model::{Lineage, Party, StateError};

/// Names one ball for as long as it is there, while its id changes as others are removed.
///
/// [`World::handle`] makes one, and [`World::id_of`] gives its present id. It is also valid in a clone of that world, and in
/// a world that is made from its [state](World::state).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BallHandle {
    world: Option<u64>,
    serial: u64,
}

impl BallHandle {
    /// The ball's [serial number](World::serial).
    pub fn serial(self) -> u64 {
        self.serial
    }
}

/// Names one obstacle, as a [`BallHandle`] does a ball.
///
/// [`World::obstacle_handle`] makes one, and [`World::party_of`] gives its present index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObstacleHandle {
    world: Option<u64>,
    kind: ObstacleKind,
    serial: u64,
}

impl ObstacleHandle {
    /// How many rects, or segments, its world had been given before it.
    pub fn serial(self) -> u64 {
        self.serial
    }

    pub(super) fn new(lineage: &Lineage, kind: ObstacleKind, number: usize) -> Self {
        Self { world: lineage.world, kind, serial: lineage.obstacles[kind as usize].at(number) }
    }
}

/// That of a world which is made from a state with this `lineage`.
pub(super) fn continue_lineage(lineage: &Lineage) -> Lineage {
    static WORLDS: AtomicU64 = AtomicU64::new(0);
    Lineage { world: lineage.world.or_else(|| Some(WORLDS.fetch_add(1, Ordering::Relaxed))), ..lineage.clone() }
}

impl World {
    /// A name for the ball with this id, which stays true when other balls are removed.
    ///
    /// ```
    /// use carom::{Options, Scene, StateError, World};
    ///
    /// let mut world = World::new(&Scene::built_in("cradle")?.build()?, Options::default())?;
    /// let (first, third) = (world.handle(0)?, world.handle(2)?);
    /// world.remove_ball(0)?;
    /// assert_eq!((world.id_of(first), world.id_of(third)), (Err(StateError::StaleHandle), Ok(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such ball.
    pub fn handle(&self, id: usize) -> Result<BallHandle, StateError> {
        let serial = self.serial(id).ok_or(StateError::Missing(Party::Ball(id)))?;
        Ok(BallHandle { world: self.lineage.world, serial })
    }

    /// The id that the ball of `handle` has now.
    ///
    /// # Errors
    /// If that ball has been removed or absorbed, or the handle is from another world.
    pub fn id_of(&self, handle: BallHandle) -> Result<usize, StateError> {
        self.id_of_serial(handle.serial).filter(|_| handle.world == self.lineage.world).ok_or(StateError::StaleHandle)
    }

    /// The serial number of the ball with this id, by which files name it. It stays the same when other balls go and
    /// across a snapshot, and no later ball gets it.
    pub fn serial(&self, id: usize) -> Option<u64> {
        let numbering = &self.registry.numbering;
        numbering.row_of(id).map(|row| numbering.serial_at(row))
    }

    /// The serial number that the next new ball gets.
    pub(crate) fn next_serial(&self) -> u64 {
        self.registry.numbering.serial_at(self.registry.numbering.rows() as u32)
    }

    /// The id of the ball with this serial number, if it is there.
    pub fn id_of_serial(&self, serial: u64) -> Option<usize> {
        self.registry.numbering.id_of_serial(serial)
    }

    /// The balls that obstacles absorbed in the last step, in the order of their serial numbers.
    pub fn absorbed(&self) -> &[BallHandle] {
        &self.absorbed
    }

    pub(super) fn handle_at(&self, row: u32) -> BallHandle {
        BallHandle { world: self.lineage.world, serial: self.registry.numbering.serial_at(row) }
    }

    /// A name for a [`Party::Rect`] or a [`Party::Segment`], which stays true when other obstacles are removed.
    ///
    /// # Errors
    /// If there is no such obstacle.
    pub fn obstacle_handle(&self, obstacle: Party) -> Result<ObstacleHandle, StateError> {
        let (kind, number) = self.find_obstacle(obstacle)?;
        Ok(ObstacleHandle::new(&self.lineage, kind, number))
    }

    /// The kind and the index that the obstacle of `handle` has now.
    ///
    /// # Errors
    /// If that obstacle has been removed, or the handle is from another world.
    pub fn party_of(&self, ObstacleHandle { world, kind, serial }: ObstacleHandle) -> Result<Party, StateError> {
        let number = self.lineage.obstacles[kind as usize].place_of(serial);
        let number = number.filter(|&number| world == self.lineage.world && number < self.obstacles().count(kind));
        number.map(|number| Party::obstacle(kind, number)).ok_or(StateError::StaleHandle)
    }

    pub(super) fn find_obstacle(&self, party: Party) -> Result<(ObstacleKind, usize), StateError> {
        let exists = |&(kind, number): &(ObstacleKind, usize)| number < self.obstacles().count(kind);
        party.as_obstacle().filter(exists).ok_or(StateError::Missing(party))
    }
}

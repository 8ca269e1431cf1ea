//! What only the viewer does with a world: measuring it for the panel, and pulling at its balls.

use fearless_simd::Fallback;

use super::WorldView;
use crate::engine::profile::{Phase, Profile};
use crate::engine::store::{Block, Size};
use crate::engine::world::by_id::ById;
use crate::engine::world::{ObstacleHandle, World};
use crate::geometry::Vec2;
use crate::model::{Ball, Checksum};
use crate::physics::{Motion, Rules};

impl WorldView {
    /// Of the obstacle at this index among all.
    pub fn obstacle_handle(&self, index: u32) -> ObstacleHandle {
        let (kind, number) = self.obstacles.all().party(index).as_obstacle().expect("it is an obstacle");
        ObstacleHandle::new(&self.lineage, kind, number)
    }

    pub fn checksum(&self) -> Checksum {
        Checksum::joining(
            self.balls.blocks().iter().map(|block| block.checksum(|row| self.numbering.id_of_stored(row))),
        )
    }
}

impl World {
    /// How many rows its balls lie in. If that falls, they have new ones.
    pub(crate) fn rows(&self) -> usize {
        self.registry.numbering.rows()
    }

    /// Kinetic and potential, summed in parallel. Its last digits depend on the tiles.
    pub(crate) fn energy(&self) -> f64 {
        let in_block = |block: &Block| -> f64 {
            let columns = block.columns();
            let energy_at = |(place, &Motion { position, velocity }): (usize, &Motion)| {
                let Size { radius, mass } = columns.size(place);
                Ball { position, velocity, radius, mass }.energy(self.settings())
            };
            columns.motions.iter().enumerate().map(energy_at).sum()
        };
        self.threads.map(self.store.blocks(), in_block).into_iter().sum()
    }

    /// Adds `change` to the velocity of each ball, in parallel. The changes must be finite.
    pub(crate) fn change_velocities(&mut self, change: impl Fn(&Ball) -> Vec2 + Sync) {
        self.threads.map(self.store.blocks_mut(), |block| block.change_velocities(&change));
        self.by_id = ById::default();
    }
}

impl Block {
    /// Adds `change` to each velocity between steps. Any change wakes a sleeper.
    fn change_velocities(&mut self, change: impl Fn(&Ball) -> Vec2) {
        self.rewrite(Fallback::new(), 0.0, |columns| {
            for place in 0..columns.len() {
                let change = change(&columns.get(place).ball);
                columns.motions[place].velocity += change;
                if let Some((contacts, calm)) = columns.contacts.get_mut(place).zip(columns.calms.get_mut(place))
                    && change != Vec2::ZERO
                {
                    Rules::wake(contacts, calm);
                }
            }
        });
    }
}

impl Profile {
    /// A phase's share of the thread time.
    pub fn share_of(&self, phase: Phase) -> f64 {
        self.phases[phase as usize].as_secs_f64() / self.thread_time().as_secs_f64().max(1e-12)
    }
}

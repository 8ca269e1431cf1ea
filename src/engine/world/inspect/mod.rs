//! What the tools read from a world, beyond its public API.

#[cfg(feature = "render")]
mod drawing;
#[cfg(feature = "viewer")]
mod interactive;
mod paths;
#[cfg(feature = "render")]
mod playback;
mod tunnelling;

pub(crate) use tunnelling::TunnelCheck;
#[cfg(feature = "render")]
pub(crate) use {drawing::BallRun, drawing::WorldView, paths::Paths, playback::PathCorner};

use super::World;
use crate::engine::options::Options;
use crate::engine::profile::{Phase, Profile};
use crate::engine::store::{Block, StoredBall};
use crate::model::{Audit, Ball, Groups};

impl World {
    /// The balls in the order of the store. Unlike [`balls`](Self::balls), this copies none of them.
    pub(crate) fn stored_balls(&self) -> impl Iterator<Item = StoredBall> {
        self.store.iter()
    }

    /// By row, so only their names mean anything outside the engine.
    pub(crate) fn groups(&self) -> &Groups {
        &self.registry.groups
    }

    /// The place among the [groups](Self::groups) of that of a ball which is there, or went in the last step.
    pub(crate) fn group_of_serial(&self, serial: u64) -> Option<usize> {
        self.registry.groups.index_of(self.registry.numbering.row_of_serial(serial)?)
    }

    pub(crate) fn is_lossy(&self) -> bool {
        self.context.rules.is_lossy
    }

    pub(crate) fn is_settling(&self) -> bool {
        self.context.rules.settles
    }

    /// Whether nothing can change any more.
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "only pictures look ahead"))]
    pub(crate) fn is_at_rest(&self) -> bool {
        self.is_settling() && self.store.count_awake() == 0 && !self.context.is_restless()
    }

    pub(crate) fn profile(&self) -> &Profile {
        &self.last_step.profile
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.count()
    }

    /// [`State::audit`](crate::State::audit) without a copy of all the balls. The last digits of its energy depend on
    /// the tiles.
    pub(crate) fn audit(&self) -> Audit {
        let audit_block = |(index, own): (usize, &Block)| {
            let mut balls: Vec<Ball> = own.iter().map(|stored| stored.ball).collect();
            let area = own.extent().centers.grown(own.extent().radius);
            for (_, other) in self.store.blocks().iter().enumerate().filter(|&(other, _)| other != index) {
                other.for_each_chunk(
                    |extent| self.context.rules.seams.overlap(&extent.centers.grown(1.001 * extent.radius), &area),
                    |places| balls.extend(places.map(|place| other.get(place).ball)),
                );
            }
            Audit::of_part(own.len(), &balls, &self.context.settings, &self.context.obstacles)
        };
        let parts: Vec<Audit> = self.threads.map(self.store.blocks().iter().enumerate(), audit_block);
        parts.into_iter().fold(Audit::default(), Audit::join)
    }
}

impl Options {
    /// The name of the vector instructions that these options use on this processor.
    pub(crate) fn simd_name(&self) -> String {
        let level = format!("{:?}", self.simd_level()).to_lowercase();
        match level.split('(').next() {
            Some("fallback") | None => "off".into(),
            Some(name) => name.replace('_', "."),
        }
    }
}

impl Phase {
    pub fn name(self) -> &'static str {
        ["grid", "scan", "predict", "events", "write_back", "halo"][self as usize]
    }
}

impl Profile {
    /// The cell size that the average ball saw.
    pub fn mean_cell_size(&self) -> Option<f64> {
        (self.owned > 0 && self.cell_size_sum > 0.0).then(|| self.cell_size_sum / self.owned as f64)
    }

    /// The halo of the average ball's tile.
    pub fn mean_halo(&self) -> f64 {
        self.halo_sum / self.owned.max(1) as f64
    }
}

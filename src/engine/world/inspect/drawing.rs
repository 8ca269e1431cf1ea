//! What a picture of a world needs to know.

use std::ops::Range;
use std::sync::Arc;

use crate::engine::store::{Block, Extent, Store, StoredBall};
use crate::engine::world::World;
use crate::engine::world::registry::Numbering;
use crate::geometry::{Rect, larger, smaller};
use crate::model::{Color, Emitter, Lineage, ObstacleIndex, Settings};
use crate::physics::Motion;

/// A tile of the exact engine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileOutline {
    pub region: Rect,
    pub halo: f64,
}

/// What there is to see of a world. It copies no ball, and another thread can draw it while the world goes on.
#[derive(Clone, Debug)]
pub(crate) struct WorldView {
    pub settings: Settings,
    pub balls: Store,
    pub obstacles: Arc<ObstacleIndex>,
    pub emitters: Vec<Emitter>,
    /// A stored ball's id is its row here, and in the colours.
    pub numbering: Numbering,
    pub colors: Arc<Vec<Option<Color>>>,
    #[cfg_attr(not(feature = "viewer"), expect(dead_code, reason = "only the viewer picks obstacles"))]
    pub(in crate::engine::world) lineage: Lineage,
    pub steps: u64,
    /// The tiles of the last window.
    pub tiles: Vec<TileOutline>,
    /// The cell size that the average ball saw in the last step.
    pub cell_size: Option<f64>,
}

impl World {
    pub(crate) fn world_view(&self) -> WorldView {
        WorldView {
            settings: self.context.settings,
            balls: self.store.clone(),
            obstacles: Arc::clone(&self.context.obstacles),
            emitters: self.context.emitters.clone(),
            numbering: self.registry.numbering.clone(),
            colors: Arc::clone(&self.registry.colors),
            lineage: self.lineage.clone(),
            steps: self.steps(),
            tiles: self
                .stepper
                .exact
                .tiles
                .iter()
                .map(|tile| TileOutline { region: tile.region, halo: tile.halo })
                .collect(),
            cell_size: self.options().cell_size.or(self.profile().mean_cell_size()),
        }
    }
}

/// Some balls that lie near each other, and were stepped by one tile.
#[derive(Clone)]
pub(crate) struct BallRun<'a> {
    pub tile: usize,
    block: &'a Block,
    places: Range<usize>,
}

impl WorldView {
    #[inline(always)]
    pub fn serial_of(&self, stored: &StoredBall) -> u64 {
        self.numbering.serial_at(stored.id)
    }

    /// Searches all the balls for the one with this serial number.
    pub fn find(&self, serial: u64) -> Option<StoredBall> {
        let row = self.numbering.row_of_serial(serial)?;
        self.balls.iter().find(|stored| stored.id as usize == row)
    }
}

impl Store {
    /// Runs that hold every ball whose chunk's extent is `wanted`. That must want any extent around one that it wants.
    pub fn runs(&self, wanted: impl Fn(&Extent) -> bool) -> Vec<BallRun<'_>> {
        self.runs_or_whole(wanted, |_| false)
    }

    /// The same, but a block whose extent `is_whole` is taken with no look at its chunks.
    pub fn runs_or_whole(
        &self,
        wanted: impl Fn(&Extent) -> bool,
        is_whole: impl Fn(&Extent) -> bool,
    ) -> Vec<BallRun<'_>> {
        let mut runs: Vec<BallRun> = Vec::new();
        for (tile, block) in self.blocks().iter().enumerate().filter(|(_, block)| block.len() > 0) {
            if is_whole(block.extent()) {
                runs.push(BallRun { tile, block, places: 0..block.len() });
                continue;
            }
            block.for_each_chunk(&wanted, |places| match runs.last_mut() {
                Some(run) if (run.tile, run.places.end) == (tile, places.start) => run.places.end = places.end,
                _ => runs.push(BallRun { tile, block, places }),
            });
        }
        runs
    }
}

impl BallRun<'_> {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// The balls at `places`, counted from its first.
    pub fn part(&self, places: Range<usize>) -> Self {
        Self { places: self.places.start + places.start..self.places.start + places.end, ..*self }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = StoredBall> {
        self.places.clone().map(|place| self.block.get(place))
    }

    pub fn motions(&self) -> &[Motion] {
        &self.block.columns().motions[self.places.clone()]
    }

    /// Of its whole block.
    pub fn extent(&self) -> &Extent {
        self.block.extent()
    }

    /// `None` if the radii may differ.
    pub fn shared_radius(&self) -> Option<f64> {
        match self.block.columns().sizes_in_use() {
            [size] => Some(size.radius),
            _ => None,
        }
    }

    /// The least and the greatest.
    pub fn radii(&self) -> [f64; 2] {
        let places = self.places.clone().take(if self.shared_radius().is_some() { 1 } else { usize::MAX });
        let radii = places.map(|place| self.block.columns().size(place).radius);
        radii.fold([f64::INFINITY, 0.0], |[least, greatest], radius| [smaller(least, radius), larger(greatest, radius)])
    }
}

//! What a picture of a world needs to know.

use std::ops::Range;
use std::sync::Arc;

use crate::engine::store::{Block, Extent, Store, StoredBall};
use crate::engine::world::World;
use crate::geometry::Rect;
use crate::model::{Color, ObstacleIndex, Settings};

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
    pub colors: Arc<Vec<Option<Color>>>,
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
            colors: Arc::clone(&self.colors),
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

impl Store {
    /// Searches all the balls for one.
    pub fn find(&self, id: usize) -> Option<StoredBall> {
        self.iter().find(|stored| stored.id as usize == id)
    }

    /// Runs of at most about `longest` balls, which hold every group whose extent is `wanted`.
    pub fn runs(&self, longest: usize, wanted: impl Fn(&Extent) -> bool) -> Vec<BallRun<'_>> {
        let mut runs: Vec<BallRun> = Vec::new();
        for (tile, block) in self.blocks().iter().enumerate() {
            block.for_each_chunk(&wanted, |places| match runs.last_mut() {
                Some(run) if (run.tile, run.places.end) == (tile, places.start) && run.len() < longest => {
                    run.places.end = places.end;
                }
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

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = StoredBall> {
        self.places.clone().map(|place| self.block.get(place))
    }
}

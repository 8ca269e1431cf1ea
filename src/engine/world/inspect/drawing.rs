//! What a picture of a world needs to know.

use std::borrow::Cow;
use std::sync::Arc;

use super::balls_view::BallsView;
use crate::engine::world::World;
use crate::geometry::Rect;
use crate::model::{Color, ObstacleIndex, Settings};

/// A tile of the exact engine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileOutline {
    pub region: Rect,
    pub halo: f64,
}

/// What there is to see of a world, for drawing.
#[derive(Clone, Debug)]
pub(crate) struct WorldView<'a> {
    pub settings: Settings,
    pub balls: BallsView<'a>,
    pub obstacles: Arc<ObstacleIndex>,
    pub colors: Arc<Vec<Option<Color>>>,
    pub steps: u64,
    /// The tiles of the last window.
    pub tiles: Vec<TileOutline>,
    /// The cell size that the average ball saw in the last step.
    pub cell_size: Option<f64>,
}

impl World {
    pub(crate) fn world_view(&self) -> WorldView<'_> {
        WorldView {
            settings: self.context.settings,
            balls: BallsView(Cow::Borrowed(&self.store)),
            obstacles: Arc::clone(&self.context.obstacles),
            colors: Arc::clone(&self.colors),
            steps: self.steps(),
            tiles: self.exact.tiles.iter().map(|tile| TileOutline { region: tile.region, halo: tile.halo }).collect(),
            cell_size: self.options().cell_size.or(self.profile().mean_cell_size()),
        }
    }
}

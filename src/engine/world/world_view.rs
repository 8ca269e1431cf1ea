//! What a picture of a world needs to know.

use std::sync::Arc;

use super::World;
use crate::engine::store::BallsView;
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

impl WorldView<'_> {
    /// A copy that another thread can draw while the world goes on.
    pub fn into_owned(self) -> WorldView<'static> {
        WorldView { balls: self.balls.into_owned(), ..self }
    }
}

impl World {
    pub(crate) fn world_view(&self) -> WorldView<'_> {
        WorldView {
            settings: self.context.settings,
            balls: self.view(),
            obstacles: Arc::clone(&self.context.obstacles),
            colors: Arc::clone(&self.colors),
            steps: self.steps(),
            tiles: self.exact.tile_outlines().map(|(region, halo)| TileOutline { region, halo }).collect(),
            cell_size: self.options().cell_size.or(self.profile().mean_cell_size()),
        }
    }
}

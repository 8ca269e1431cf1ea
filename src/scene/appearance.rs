//! What a scene says about how it should be shown.

use super::{Built, BuiltIn, Scene};
use crate::geometry::{Rect, Vec2};
use crate::model::{Presentation, StartHeights};

impl Scene {
    pub(crate) fn presentation(&self) -> Presentation {
        self.presentation.clone()
    }
}

impl BuiltIn {
    /// The comment on the file's first line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}

impl Built {
    /// How low each ball began, which for a snapshot was some steps ago.
    pub fn start_heights(&self) -> StartHeights {
        let (balls, saved) = (self.state.balls(), self.saved_heights.clone());
        saved.unwrap_or_else(|| {
            StartHeights::from_places(balls.len(), || balls.iter().map(|ball| ball.position).enumerate())
        })
    }
}

impl StartHeights {
    /// `places` lists each of `count` balls, with its id.
    pub fn from_places<I: Iterator<Item = (usize, Vec2)>>(count: usize, places: impl Fn() -> I) -> Self {
        let (covered, mut heights) = (Rect::bounding(places().map(|(_, place)| place)), vec![0; count]);
        places().for_each(|(id, place)| heights[id] = (255.0 * (place.y - covered.top) / covered.height()) as u8);
        Self(heights.into())
    }
}

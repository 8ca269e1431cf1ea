//! What a scene says about how it should be shown.

use super::{Built, BuiltIn, Scene};
use crate::geometry::{Rect, Vec2};
use crate::model::{BySerial, Presentation, StartHeights, State};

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
        let State { balls, serials, .. } = &self.state;
        self.saved_heights.clone().unwrap_or_else(|| {
            let heights = StartHeights::grade(balls.len(), || balls.iter().map(|ball| ball.position).enumerate());
            StartHeights(BySerial::new(serials.clone(), heights))
        })
    }
}

impl StartHeights {
    /// A list of `count` heights. `places` gives each ball's index in it, and its position.
    pub fn grade<I: Iterator<Item = (usize, Vec2)>>(count: usize, places: impl Fn() -> I) -> Vec<u8> {
        let (covered, mut heights) = (Rect::bounding(places().map(|(_, place)| place)), vec![0; count]);
        places().for_each(|(index, place)| heights[index] = (255.0 * (place.y - covered.top) / covered.height()) as u8);
        heights
    }
}

//! How low each ball began, for the colouring that shows mixing.

use std::sync::Arc;

use crate::geometry::{Rect, Vec2};

/// By id, from 0 for the highest ball to 255 for the lowest.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct StartHeights(pub Arc<Vec<u8>>);

impl StartHeights {
    /// `places` lists each of `count` balls, with its id.
    pub fn from_places<I: Iterator<Item = (usize, Vec2)>>(count: usize, places: impl Fn() -> I) -> Self {
        let (covered, mut heights) = (Rect::bounding(places().map(|(_, place)| place)), vec![0; count]);
        places().for_each(|(id, place)| heights[id] = (255.0 * (place.y - covered.top) / covered.height()) as u8);
        Self(heights.into())
    }

    /// Balls that were added later take the colours in turn, so that pouring lays stripes.
    #[inline(always)]
    pub fn of_ball(&self, id: u32) -> u8 {
        self.0.get(id as usize).copied().unwrap_or(id as u8)
    }
}

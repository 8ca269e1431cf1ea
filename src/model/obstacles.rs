//! All the obstacles of a world, and the limits on them.

use super::{Party, Settings, StateError, limits};
use crate::geometry::{Obstacle, Rect, Segment};

/// Together they have one index: the rects come first, and then the segments.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Obstacles {
    pub rects: Vec<Rect>,
    pub segments: Vec<Segment>,
}

impl Obstacles {
    pub fn of_rects(rects: Vec<Rect>) -> Self {
        Self { rects, segments: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.rects.len() + self.segments.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> Obstacle {
        match self.rects.get(index as usize) {
            Some(&rect) => Obstacle::Rect(rect),
            None => Obstacle::Segment(self.segments[index as usize - self.rects.len()]),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u32, Obstacle)> {
        (0..self.len() as u32).map(|index| (index, self.get(index)))
    }

    /// What users call the obstacle at `index`.
    #[inline(always)]
    pub fn party(&self, index: u32) -> Party {
        (index as usize).checked_sub(self.rects.len()).map_or(Party::Rect(index as usize), Party::Segment)
    }

    /// The word for one of them.
    #[cfg(feature = "graphics")]
    pub fn noun(&self) -> &'static str {
        if self.segments.is_empty() { "rect" } else { "obstacle" }
    }

    /// The same, with its article.
    pub fn any_one(&self) -> &'static str {
        if self.segments.is_empty() { "a rect" } else { "an obstacle" }
    }

    pub fn check(&self, settings: &Settings) -> Result<(), StateError> {
        self.iter().try_for_each(|(index, obstacle)| check_obstacle(self.party(index), &obstacle, settings))
    }
}

/// Checks the numbers of one obstacle, which goes by the name `party`.
pub(crate) fn check_obstacle(party: Party, obstacle: &Obstacle, settings: &Settings) -> Result<(), StateError> {
    let checked = match obstacle {
        Obstacle::Rect(rect) => check_rect(rect),
        Obstacle::Segment(segment) => check_segment(segment, settings),
    };
    let checked = checked.and_then(|()| check_seams(&obstacle.bounds(), settings));
    checked.map_err(|cause| StateError::Invalid { party, cause })
}

fn check_seams(bounds: &Rect, settings: &Settings) -> Result<(), String> {
    let axes = [("x", bounds.left, bounds.right, settings.width), ("y", bounds.top, bounds.bottom, settings.height)];
    for ((name, low, high, side), is_periodic) in axes.into_iter().zip(settings.periodic) {
        let rounding = 1e-14 * side;
        if is_periodic && (low < -rounding || high > side + rounding) {
            return Err(format!(
                "it covers {name} from {low} to {high}, but along a periodic axis it must lie within the world, from 0 \
                 to {side}; its thickness counts, so end a thick segment one radius short of a seam"
            ));
        }
    }
    Ok(())
}

fn check_rect(rect: &Rect) -> Result<(), String> {
    let Rect { left, top, right, bottom } = *rect;
    if let Some(edge) =
        [left, top, right, bottom].into_iter().find(|edge| edge.is_nan() || edge.abs() > limits::COORDINATE)
    {
        Err(format!("its edges must be finite and within {:e} of the origin, not {edge:?}", limits::COORDINATE))
    } else if right < left {
        Err(format!("its right edge ({right}) is left of its left edge ({left})"))
    } else if bottom < top {
        Err(format!("its bottom edge ({bottom}) is above its top edge ({top}); y grows downwards"))
    } else {
        Ok(())
    }
}

fn check_segment(&Segment { from, to, radius }: &Segment, settings: &Settings) -> Result<(), String> {
    let (times, limit) = (limits::SEGMENT_REACH, limits::SEGMENT_REACH * settings.longer_side());
    let bound = || format!("{limit:?}, which is {times} times the world's longer side");
    if let Some(end) = [from, to].into_iter().find(|end| !end.is_finite() || end.max_abs() > limit) {
        Err(format!(
            "its end ({:?}, {:?}) must be finite, and no further from the origin than {}",
            end.x,
            end.y,
            bound()
        ))
    } else if !(0.0..=limit).contains(&radius) {
        Err(format!("its radius {radius:?} must be from 0 to {}", bound()))
    } else {
        Ok(())
    }
}

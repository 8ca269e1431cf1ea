//! All the obstacles of a world, and the limits on them.

use super::{Party, Settings, StateError, limits};
use crate::geometry::{Obstacle, ObstacleKind, Rect, Segment, Vec2};

/// Each has an *index* among all, which the engine uses, and a *number* among its kind, which users see.
///
/// The kinds are stored apart only so that the library can lend out a slice of each.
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

    pub fn count(&self, kind: ObstacleKind) -> usize {
        [self.rects.len(), self.segments.len()][kind as usize]
    }

    #[inline(always)]
    pub fn index_of(&self, kind: ObstacleKind, number: usize) -> u32 {
        (number + if kind == ObstacleKind::Rect { 0 } else { self.rects.len() }) as u32
    }

    /// What users call the obstacle at `index`.
    #[inline(always)]
    pub fn party(&self, index: u32) -> Party {
        (index as usize).checked_sub(self.rects.len()).map_or(Party::Rect(index as usize), Party::Segment)
    }

    /// A box around them all.
    pub fn bounds(&self) -> Rect {
        self.iter().fold(Rect::NOWHERE, |bounds, (_, obstacle)| bounds.union(&obstacle.bounds()))
    }

    /// Adds an obstacle after the others of its kind.
    pub fn push(&mut self, obstacle: Obstacle) {
        match obstacle {
            Obstacle::Rect(rect) => self.rects.push(rect),
            Obstacle::Segment(segment) => self.segments.push(segment),
        }
    }

    pub fn remove(&mut self, kind: ObstacleKind, number: usize) {
        match kind {
            ObstacleKind::Rect => _ = self.rects.remove(number),
            ObstacleKind::Segment => _ = self.segments.remove(number),
        }
    }

    /// Checks the limit on a kind, before `more` of it are added.
    pub fn check_room_for(&self, more: usize, kind: ObstacleKind) -> Result<(), StateError> {
        let limit = [limits::RECTS, limits::SEGMENTS][kind as usize];
        StateError::check_count(kind.plural(), self.count(kind).saturating_add(more), limit)
    }

    pub fn check(&self, settings: &Settings) -> Result<(), StateError> {
        ObstacleKind::ALL.into_iter().try_for_each(|kind| self.check_room_for(0, kind))?;
        self.iter().try_for_each(|(index, obstacle)| check_obstacle(self.party(index), &obstacle, settings))
    }
}

/// Checks the numbers of one obstacle, which goes by the name `party`.
pub(crate) fn check_obstacle(party: Party, obstacle: &Obstacle, settings: &Settings) -> Result<(), StateError> {
    let checked = match obstacle {
        Obstacle::Rect(rect) => check_rect(rect),
        Obstacle::Segment(segment) => check_segment(segment, settings),
    };
    let checked = checked.and_then(|()| check_seams(obstacle, settings));
    checked.map_err(|cause| StateError::Invalid { party, cause })
}

/// A ball meets obstacles only in the images of the world that touch it, which limits how far one may cross a seam.
fn check_seams(obstacle: &Obstacle, settings: &Settings) -> Result<(), String> {
    let bounds = obstacle.bounds();
    // The part that is the same all along an axis, if there is one. Where that spans the world, the rest adds nothing.
    let core = match *obstacle {
        Obstacle::Rect(rect) => [Some(rect), Some(rect.transposed())],
        Obstacle::Segment(Segment { from, to, .. }) => {
            let axis = Rect::spanning(from, to);
            [axis, axis.transposed()].map(|axis| Some(axis).filter(|axis| axis.height() == 0.0))
        }
    };
    let axes = [("x", bounds, core[0], settings.width), ("y", bounds.transposed(), core[1], settings.height)];
    for ((name, Rect { left: low, right: high, .. }, core, side), is_periodic) in
        axes.into_iter().zip(settings.periodic)
    {
        let (least, greatest) = (-limits::SEAM_OVERHANG * side, side + limits::SEAM_OVERHANG * side);
        let is_endless = core.is_some_and(|core| core.left <= 0.0 && core.right >= side);
        if is_periodic && !is_endless && (low < least || high > greatest) {
            return Err(format!(
                "it covers {name} from {low} to {high}, but may cross the seams only as far as {least} and {greatest}: \
                 move it by whole laps of {side}, or make it smaller"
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
    if let Some(Vec2 { x, y }) = [from, to].into_iter().find(|end| !end.is_finite() || end.max_abs() > limit) {
        Err(format!("its end ({x:?}, {y:?}) must be finite, and no further from the origin than {}", bound()))
    } else if !(0.0..=limit).contains(&radius) {
        Err(format!("its radius {radius:?} must be from 0 to {}", bound()))
    } else {
        Ok(())
    }
}

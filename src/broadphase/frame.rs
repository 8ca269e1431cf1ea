//! The boxes of one instant.

use super::Aabb;
use crate::geometry::{Rect, Seams, Vec2};
use crate::model::{Ball, limits};

/// The boxes of one instant. A box's *index* is its place in [`boxes`](Self::boxes).
///
/// In a periodic world, a box that crosses a seam has a copy on the other side, so a method need know nothing of seams.
/// The copies come last, with units of their own.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub(super) boxes: Vec<Aabb>,
    pub(super) units: Vec<u32>,
    /// The balls' centres. A moving ball is not in the middle of its box.
    pub(super) centers: Vec<[f32; 2]>,
    /// For each copy, the index of its original.
    pub(super) originals: Vec<u32>,
}

/// A box that a [`Frame`] cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("box {index} must have left <= right and top <= bottom, all within {:e} of the origin", limits::COORDINATE)]
#[non_exhaustive]
pub struct InvalidBox {
    /// Its place in the list.
    pub index: usize,
}

impl Frame {
    /// A frame in which each box's unit is its index.
    ///
    /// # Errors
    /// If a box is inside out, or has an edge that is not a number or lies beyond 1e18.
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Result<Self, InvalidBox> {
        let mut frame = Self::default();
        frame.refill(boxes).map(|()| frame)
    }

    /// Replaces the boxes as [`new`](Self::new) would, but keeps the memory.
    ///
    /// # Errors
    /// As for `new`. The frame then holds the boxes before the invalid one.
    pub fn refill(&mut self, boxes: impl IntoIterator<Item = Aabb>) -> Result<(), InvalidBox> {
        self.boxes.clear();
        self.units.clear();
        self.centers.clear();
        self.originals.clear();
        (0..).zip(boxes).try_for_each(|(unit, aabb)| self.push(unit, aabb, aabb.center()))
    }

    /// The boxes, by index.
    pub fn boxes(&self) -> &[Aabb] {
        &self.boxes
    }

    /// For each box, a small number that stays with its unit from frame to frame, while others come and go.
    pub fn units(&self) -> &[u32] {
        &self.units
    }

    /// The boxes that hold `balls`, each with its unit, now and after `dt`. The world's top-left corner is at `origin`.
    pub(super) fn of_balls(balls: &[(u32, Ball)], dt: f64, seams: &Seams, origin: Vec2) -> Result<Self, InvalidBox> {
        let moved = |ball: &Ball, by: Vec2| Ball { position: ball.position + by, ..*ball };
        let wrapped = |ball: &Ball| match seams.wrap(ball.position - origin).1 {
            [0, 0] => *ball,
            laps => moved(ball, -seams.length_of(laps)),
        };
        let mut frame = Self::default();
        balls.iter().try_for_each(|(unit, ball)| frame.push_ball(*unit, &wrapped(ball), dt))?;

        let (units, world) =
            (frame.units.iter().max().map_or(0, |last| last + 1), seams.confined(&Rect::EVERYWHERE).moved(origin));
        for image in seams.images().skip(1) {
            for (index, (unit, ball)) in balls.iter().enumerate() {
                let copy = moved(&wrapped(ball), seams.shift_to(image));
                if Aabb::swept(&copy, dt).as_rect().overlaps(&world) {
                    frame.push_ball(unit + image.0 * units, &copy, dt).map_err(|_| InvalidBox { index })?;
                    frame.originals.push(index as u32);
                }
            }
        }
        Ok(frame)
    }

    pub(super) fn push_ball(&mut self, unit: u32, ball: &Ball, dt: f64) -> Result<(), InvalidBox> {
        self.push(unit, Aabb::swept(ball, dt), [ball.position.x as f32, ball.position.y as f32])
    }

    fn push(&mut self, unit: u32, aabb: Aabb, center: [f32; 2]) -> Result<(), InvalidBox> {
        let is_in_range = aabb.edges().iter().all(|edge| f64::from(edge.abs()) <= limits::COORDINATE);
        if !(is_in_range && aabb.left <= aabb.right && aabb.top <= aabb.bottom) {
            return Err(InvalidBox { index: self.boxes.len() });
        }
        self.boxes.push(aabb);
        self.units.push(unit);
        self.centers.push(center);
        Ok(())
    }
}

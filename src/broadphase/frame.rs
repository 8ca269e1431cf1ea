//! The boxes of one instant.

use super::Aabb;
use crate::model::{Ball, limits};

/// The boxes of one instant. A box's *index* is its place in [`boxes`](Self::boxes).
#[derive(Clone, Debug, Default)]
pub struct Frame {
    boxes: Vec<Aabb>,
    units: Vec<u32>,
    /// Of the balls, which a moving ball's box does not show.
    centers: Vec<[f32; 2]>,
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

    pub(crate) fn centers(&self) -> &[[f32; 2]] {
        &self.centers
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

    /// The box around all the boxes.
    pub(crate) fn bounds(&self) -> Aabb {
        self.boxes.iter().copied().reduce(Aabb::union).unwrap_or_default()
    }

    /// Every `stride`th box.
    pub(crate) fn thinned(&self, stride: usize) -> Self {
        fn thin<T: Copy>(items: &[T], stride: usize) -> Vec<T> {
            items.iter().step_by(stride).copied().collect()
        }
        Self {
            boxes: thin(&self.boxes, stride),
            units: thin(&self.units, stride),
            centers: thin(&self.centers, stride),
        }
    }

    /// The least cell size at which a search of nine cells around each centre cannot miss a pair, wherever the boxes lie.
    pub(crate) fn safe_cell_size(&self) -> f64 {
        let reach = |(aabb, &[x, y]): (&Aabb, &[f32; 2])| {
            let gaps =
                aabb.edges().into_iter().zip([x, y, x, y]).map(|(edge, center)| f64::from(edge) - f64::from(center));
            gaps.map(f64::abs).fold(0.0, f64::max)
        };
        2.0 * self.boxes.iter().zip(&self.centers).map(reach).fold(0.0, f64::max)
    }
}

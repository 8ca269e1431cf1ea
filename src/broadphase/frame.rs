//! The boxes of one instant.

use super::aabb::{Aabb, InvalidBox};
use super::item::Item;
use super::layers::Layers;
use crate::geometry::{Rect, Seams, Vec2};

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
    /// By index. A box past its end is in layer 0.
    pub(super) layer_by_box: Vec<u8>,
    pub(super) layers: Option<Layers>,
    pub(super) queries: Vec<Aabb>,
    /// A query that crosses a seam has copies too. For each, this is the place of its original.
    pub(super) query_originals: Vec<u32>,
    /// The seams, and the world's top-left corner.
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only a race asks queries across seams"))]
    pub(super) world: (Seams, Vec2),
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

    /// Replaces the boxes as [`new`](Self::new) would, but keeps the memory. The frame then has no layers or queries.
    ///
    /// # Errors
    /// As for `new`. The frame then holds the boxes before the invalid one.
    pub fn refill(&mut self, boxes: impl IntoIterator<Item = Aabb>) -> Result<(), InvalidBox> {
        self.boxes.clear();
        self.units.clear();
        self.centers.clear();
        self.originals.clear();
        self.layer_by_box.clear();
        self.queries.clear();
        self.query_originals.clear();
        self.layers = None;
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

    /// Makes it a game's frame, whose boxes are in the layers `by_box`, in order. Those for which that has none are in layer 0.
    pub fn set_layers(&mut self, layers: &Layers, by_box: impl IntoIterator<Item = u8>) {
        self.layers = Some(layers.clone());
        self.layer_by_box.clear();
        self.layer_by_box.extend(by_box.into_iter().take(self.boxes.len()));
    }

    /// Which layers pair, and the statics. With `None`, all boxes pair and there are no statics.
    pub fn layers(&self) -> Option<&Layers> {
        self.layers.as_ref()
    }

    /// The layer of a box, or of a static if `index` is past the boxes.
    #[inline]
    pub fn layer_of(&self, index: u32) -> u8 {
        let usual = if (index as usize) < self.boxes.len() { 0 } else { Layers::STATIC };
        self.layer_by_box.get(index as usize).copied().unwrap_or(usual)
    }

    /// Gives it the areas that a race will [query](super::BroadPhase::query).
    ///
    /// # Errors
    /// As for [`new`](Self::new). It then has none.
    pub fn set_queries(&mut self, areas: impl IntoIterator<Item = Aabb>) -> Result<(), InvalidBox> {
        self.queries = areas.into_iter().collect();
        self.query_originals.clear();
        let Some(index) = self.queries.iter().position(|area| !area.is_valid()) else { return Ok(()) };
        self.queries.clear();
        Err(InvalidBox { index })
    }

    /// The areas that a race will query.
    pub fn queries(&self) -> &[Aabb] {
        &self.queries
    }

    /// The boxes of `items`, which gain their copies at the seams. The world's top-left corner is at `origin`.
    pub(super) fn of_items(items: &mut Vec<Item>, seams: &Seams, origin: Vec2) -> Result<Self, InvalidBox> {
        let (mut frame, count) = (Self { world: (*seams, origin), ..Self::default() }, items.len());
        for item in items.iter_mut() {
            *item = item.moved(-seams.length_of(seams.wrap(item.center() - origin).1));
            frame.push_item(item)?;
        }
        let (units, world) = (frame.unit_count(), seams.confined(&Rect::EVERYWHERE).moved(origin));
        for image in seams.images().skip(1) {
            for index in 0..count {
                let copy =
                    Item { unit: items[index].unit + image.0 * units, ..items[index].moved(seams.shift_to(image)) };
                if Aabb::around(copy.swept()).as_rect().overlaps(&world) {
                    frame.push_copy(&copy, index as u32)?;
                    items.push(copy);
                }
            }
        }
        Ok(frame)
    }

    /// Makes `areas` its queries, with their copies at the seams.
    #[cfg(feature = "tools")]
    pub(super) fn ask(&mut self, areas: &[Rect]) {
        let (seams, origin) = self.world;
        let world = seams.confined(&Rect::EVERYWHERE).moved(origin);
        (self.queries, self.query_originals) = (areas.iter().copied().map(Aabb::around).collect(), Vec::new());
        for image in seams.images().skip(1) {
            let copies = (0..).zip(areas).map(|(place, area)| (place, area.moved(seams.shift_to(image))));
            for (place, copy) in copies.filter(|(_, copy)| copy.overlaps(&world)) {
                self.queries.push(Aabb::around(copy));
                self.query_originals.push(place);
            }
        }
    }

    /// One more than the greatest unit.
    pub(super) fn unit_count(&self) -> u32 {
        self.units.iter().max().map_or(0, |last| last + 1)
    }

    pub(super) fn push_copy(&mut self, copy: &Item, original: u32) -> Result<(), InvalidBox> {
        self.push_item(copy).map_err(|_| InvalidBox { index: original as usize })?;
        self.originals.push(original);
        Ok(())
    }

    pub(super) fn push_item(&mut self, item: &Item) -> Result<(), InvalidBox> {
        let center = item.center();
        self.push(item.unit, Aabb::around(item.swept()), [center.x as f32, center.y as f32])?;
        if item.layer != 0 {
            self.layer_by_box.resize(self.boxes.len() - 1, 0);
            self.layer_by_box.push(item.layer);
        }
        Ok(())
    }

    fn push(&mut self, unit: u32, aabb: Aabb, center: [f32; 2]) -> Result<(), InvalidBox> {
        if !aabb.is_valid() {
            return Err(InvalidBox { index: self.boxes.len() });
        }
        self.boxes.push(aabb);
        self.units.push(unit);
        self.centers.push(center);
        Ok(())
    }
}

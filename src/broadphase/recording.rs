//! A run of frames, from a simulation or from a user's file.

use rustc_hash::FxHashMap;

use super::item::Item;
use super::{Frame, InvalidBox, Layers};
use crate::geometry::{Seams, Vec2};
use crate::model::Ball;

/// The layer of a unit that is given none.
pub(super) const USUAL_LAYER: &str = "ball";

/// Frames in the order of time.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub(super) frames: Vec<Frame>,
    /// What the input calls each frame, in rising order.
    pub(crate) numbers: Vec<f64>,
    /// What it calls each unit. Without ids this is empty, and a unit goes by its number.
    pub(super) ids: Vec<String>,
    /// For a world whose balls have such ids.
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only `--check` names balls by serial number"))]
    pub(super) unit_of_serial: Option<FxHashMap<u64, u32>>,
    /// What it calls each layer. It is empty if the input has none.
    pub(super) layer_names: Vec<String>,
    /// The statics as they were given, each with its id.
    pub(super) given_statics: Vec<(String, Item)>,
    /// The same in the order of their boxes, with the copies at seams.
    pub(super) static_items: Vec<Item>,
    /// The seams of the last frame, and the top-left corner of its world.
    pub(super) world: (Seams, Vec2),
    /// What each box of each frame was made from, if a check will need that.
    pub(super) items: Option<Vec<Vec<Item>>>,
    /// The sum and the greatest of the balls' diameters.
    pub(super) diameters: [f64; 2],
    /// How far ahead the boxes of the last frame reach, in seconds.
    pub(crate) dt: f64,
    pub(super) notes: Vec<String>,
}

impl Recording {
    /// What a recording holds for each box, and for each item that it keeps.
    pub(crate) const BYTES_PER_BOX: u64 = 29;
    pub(crate) const BYTES_PER_ITEM: u64 = size_of::<Item>() as u64;

    /// Adds a frame, in which the balls' units count from 0. A ball's box holds its disc now and after `dt` seconds.
    ///
    /// # Errors
    /// If a box is out of range. Nothing is added then.
    pub fn push<'a>(&mut self, balls: impl IntoIterator<Item = &'a Ball>, dt: f64) -> Result<(), InvalidBox> {
        let mut items = (0..).zip(balls).map(|(unit, ball)| Item::of_ball(unit, ball, dt)).collect();
        let frame = Frame::of_items(&mut items, &Seams::default(), Vec2::ZERO)?;
        self.add_frame(frame, items);
        self.dt = dt;
        Ok(())
    }

    /// Adds a frame as it is, with any layers and queries.
    pub fn push_frame(&mut self, frame: Frame) {
        let sides = frame.boxes().iter().map(|aabb| aabb.as_rect().size().max_abs());
        self.diameters = sides.fold(self.diameters, with_diameter);
        self.numbers.push(self.numbers.last().map_or(0.0, |last| last + 1.0));
        self.frames.push(frame);
    }

    /// The frames.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// A line for the user on each thing in the file that was ignored.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// `items` are those that `frame` was made from.
    pub(super) fn add_frame(&mut self, frame: Frame, items: Vec<Item>) {
        let originals = &items[..items.len() - frame.originals.len()];
        self.diameters = originals.iter().map(Item::diameter).fold(self.diameters, with_diameter);
        self.numbers.push(self.numbers.last().map_or(0.0, |last| last + 1.0));
        self.frames.push(frame);
        if let Some(kept) = &mut self.items {
            kept.push(items);
        }
    }

    /// Gives every frame these `layers`, with the statics that were given.
    pub(super) fn share(&mut self, layers: Layers) -> Result<(), InvalidBox> {
        // Statics that share an id are one box and its copies at seams. The copies go last.
        let (mut firsts, mut repeats) = (FxHashMap::default(), Vec::new());
        for (id, item) in std::mem::take(&mut self.given_statics) {
            match *firsts.entry(id.clone()).or_insert(self.given_statics.len()) {
                first if first == self.given_statics.len() => self.given_statics.push((id, item)),
                _ => repeats.push((id, item)),
            }
        }
        self.given_statics.append(&mut repeats);
        self.static_items = (0..).zip(&self.given_statics).map(|(unit, &(_, item))| Item { unit, ..item }).collect();
        let Frame { boxes, originals, .. } = Frame::of_items(&mut self.static_items, &self.world.0, self.world.1)?;
        let copies = (firsts.len()..self.given_statics.len()).chain(originals.into_iter().map(|place| place as usize));
        let static_originals = copies.map(|place| firsts[&self.given_statics[place].0] as u32).collect();
        let layers = Layers { statics: boxes.into(), static_originals, ..layers };
        self.frames.iter_mut().for_each(|frame| frame.layers = Some(layers.clone()));
        Ok(())
    }
}

fn with_diameter([sum, greatest]: [f64; 2], diameter: f64) -> [f64; 2] {
    [sum + diameter, greatest.max(diameter)]
}

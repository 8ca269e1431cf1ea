//! Makes a recording a game's: its statics, the layers that pair, and its queries.

use std::path::Path;

use super::item::Item;
use super::recording::USUAL_LAYER;
use super::{Frame, InvalidBox, Layers, Recording};
use crate::engine::World;
use crate::formats::frames::{self, FrameOptions, STATIC_LAYER};
use crate::formats::text::quote;
use crate::formats::{Listed, LoadError};
use crate::geometry::{Obstacle, Rect, Vec2};
use crate::model::limits;

/// More names than this are counted, not listed.
const MOST_NAMED: usize = 20;

impl Recording {
    /// An empty one. If it `is_checked`, it keeps what its boxes are made from.
    pub(crate) fn empty(is_checked: bool) -> Self {
        Self { items: is_checked.then(Vec::new), ..Self::default() }
    }

    /// Adds a frame of `world`. The names of its swarms are layers, and its obstacles statics.
    pub(crate) fn push_world(&mut self, world: &World, dt: f64) -> Result<(), String> {
        if self.frames.is_empty() {
            self.begin_with(world)?;
        }
        let item = |(id, ball)| {
            let layer = world.groups.numbers.get(id).copied().unwrap_or_default();
            Item { layer, ..Item::of_ball(id as u32, ball, dt) }
        };
        let mut items = world.balls().map(item).collect();
        let frame = Frame::of_items(&mut items, &self.world.0, self.world.1).map_err(|error| error.to_string())?;
        self.add_frame(frame, items);
        self.dt = dt;
        Ok(())
    }

    fn begin_with(&mut self, world: &World) -> Result<(), String> {
        self.world = (world.settings().seams(), Vec2::ZERO);
        let names = world.groups.names();
        if names.len() >= usize::from(Layers::STATIC) || names.iter().any(|name| name == STATIC_LAYER) {
            return Err(format!(
                "its names are layers, so it may have {} of them, and none `{STATIC_LAYER}`",
                Layers::STATIC - 1
            ));
        } else if !names.is_empty() {
            self.layer_names = [USUAL_LAYER.into()].into_iter().chain(names.iter().cloned()).collect();
        }
        // A rect may reach very far past the walls, where no ball is.
        let near = world.settings().bounds().grown(world.settings().longer_side());
        let rects = world.rects().iter().map(|rect| Obstacle::Rect(rect.clamped_to(&near)));
        let segments = world.segments().iter().copied().map(Obstacle::Segment);
        let named = (0..).zip(rects).map(|(number, rect)| (format!("rect{number}"), rect));
        let named = named.chain((0..).zip(segments).map(|(number, segment)| (format!("segment{number}"), segment)));
        self.given_statics
            .extend(named.map(|(id, solid)| (id, Item { unit: 0, layer: Layers::STATIC, solid, travel: Vec2::ZERO })));
        Ok(())
    }

    /// Adds the boxes or discs of a table to the statics. Returns a note for the user, if something was ignored.
    pub(crate) fn read_statics(&mut self, path: &Path) -> Result<Option<String>, LoadError> {
        // The units' radius is no remedy for a wall that has none.
        let file = frames::read(path, FrameOptions::default()).map_err(LoadError::without_remedy)?;
        let Listed { items, lines, notes } = file.sightings;
        let rows = items.iter().zip(lines.into_iter().map(|line| line as usize));
        self.add_statics(rows, &file.ids, &file.all_numbers).map_err(|problem| problem.in_file(path.display()))?;
        // The further notes say that it has no frames or ids, and statics need neither.
        Ok(notes.into_iter().next())
    }

    /// Gives the frames their statics, and limits their pairs to those `named`, each as `a:b`. With none, all layers pair.
    pub(crate) fn pair_layers(&mut self, named: &[String]) -> Result<(), String> {
        if named.is_empty() && self.given_statics.is_empty() {
            return Ok(());
        }
        let (mut pairs, mut pending) = (Vec::new(), String::new());
        // A name may hold a comma or a colon itself, so the pieces are joined until they make sense.
        for piece in named.iter().flat_map(|list| list.split(',')) {
            pending = if pending.is_empty() { piece.into() } else { format!("{pending},{piece}") };
            let colons = pending.match_indices(':').map(|(at, _)| (&pending[..at], &pending[at + 1..]));
            let mut readings = colons.map(|(a, b)| [a, b].map(|name| self.layers_named(name.trim())));
            if let Some([firsts, seconds]) = readings.find(|sides| sides.iter().all(|layers| !layers.is_empty())) {
                pairs.extend(firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| [a, b])));
                pending.clear();
            }
        }
        if !pending.is_empty() || (pairs.is_empty() && !named.is_empty()) {
            return Err(self.refusal_of(pending.split(',').next().unwrap_or_default()));
        } else if pairs.contains(&[Layers::STATIC; 2]) {
            return Err("statics never pair with each other".into());
        }
        let layers = if named.is_empty() { Layers::all() } else { Layers::only(pairs) };
        self.share(layers).map_err(|InvalidBox { index }| {
            format!(
                "the static {} lies further than {:e} from the origin",
                quote(&self.given_statics[index].0),
                limits::COORDINATE
            )
        })
    }

    /// Each frame asks `count` times for a square of this half-side, around units that are spread evenly through it.
    pub(crate) fn add_queries(&mut self, count: usize, radius: f64) {
        let within = Rect::around(Vec2::ZERO, 0.999 * limits::COORDINATE);
        for frame in self.frames.iter_mut().filter(|frame| !frame.boxes.is_empty()) {
            let center =
                |query: usize| Vec2::from(frame.centers[query * frame.original_count() / count].map(f64::from));
            let areas: Vec<Rect> =
                (0..count).map(|query| Rect::around(center(query), radius).clamped_to(&within)).collect();
            frame.ask(&areas);
        }
    }

    pub(super) fn layer_name(&self, layer: u8) -> &str {
        let usual = if layer == Layers::STATIC { STATIC_LAYER } else { USUAL_LAYER };
        self.layer_names.get(usize::from(layer)).map_or(usual, String::as_str)
    }

    /// The layers that exist. Frames that were not taken may have had more.
    fn layers(&self) -> impl Iterator<Item = u8> {
        let moving = (0..self.layer_names.len().max(1) as u8).filter(|&layer| self.layer_name(layer) != STATIC_LAYER);
        moving.chain((!self.given_statics.is_empty()).then_some(Layers::STATIC))
    }

    /// There are two if some units are named as those with no layer are.
    fn layers_named(&self, name: &str) -> Vec<u8> {
        self.layers().filter(|&layer| self.layer_name(layer) == name).collect()
    }

    fn refusal_of(&self, pair: &str) -> String {
        let mut names: Vec<String> = self.layers().map(|layer| quote(self.layer_name(layer))).collect();
        names.sort();
        names.dedup();
        let more =
            names.len().checked_sub(MOST_NAMED + 1).map(|more| format!(" and {} more", more + 1)).unwrap_or_default();
        let layers = format!("the layers are {}{more}", names[..names.len().min(MOST_NAMED)].join(", "));
        let sides = pair.split_once(':').map(|(a, b)| [a.trim(), b.trim()]);
        match sides.and_then(|sides| sides.into_iter().find(|name| self.layers_named(name).is_empty())) {
            Some(unknown) => format!("there is no layer {}; {layers}", quote(unknown)),
            None => format!("{} is not two layers around a colon, as in bullet:enemy; {layers}", quote(pair)),
        }
    }
}

//! Makes a recording a game's: its statics, the layers that pair, and its queries.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::item::Item;
use super::recording::USUAL_LAYER;
use super::{Frame, InvalidBox, Layers, Recording};
use crate::engine::World;
use crate::formats::frames::{self, FrameOptions, STATIC_LAYER};
use crate::formats::text::quote;
use crate::formats::{Listed, LoadError};
use crate::geometry::{Obstacle, Rect, Vec2};
use crate::model::limits;

const MOVER_LAYER: &str = "mover";
/// More names than this are counted, not listed.
const MOST_NAMED: usize = 20;

impl Recording {
    /// An empty one. If it `is_checked`, it keeps what its boxes are made from.
    pub(crate) fn empty(is_checked: bool) -> Self {
        Self { items: is_checked.then(Vec::new), ..Self::default() }
    }

    /// Adds a frame of `world`. The names of its swarms are layers, and its obstacles statics. Those that can move
    /// are units of a layer of their own.
    pub(crate) fn push_world(&mut self, world: &World, dt: f64) -> Result<(), String> {
        if self.frames.is_empty() {
            self.begin_with(world)?;
        }
        let mut items: Vec<Item> = Vec::with_capacity(world.ball_count());
        for (id, ball) in world.balls() {
            let serial = world.serial(id).expect("the ball is there");
            let layer = world.group_of_serial(serial).map_or(0, |group| group as u8 + 1);
            items.push(Item { layer, ..Item::of_ball(self.unit_for(serial), ball, dt) });
        }
        let (all, layer) = (world.obstacles(), self.layer_names.len().saturating_sub(1) as u8);
        let mut units = 0..;
        for group in all.groups.iter().filter(|group| group.behavior.movement.is_some()) {
            let velocity =
                group.ongoing().map(|movement| movement.mean_velocity(group.clock.time, world.settings().dt));
            let travel = velocity.unwrap_or_default() * dt;
            let item = |(index, unit)| Item { unit, layer, solid: near_part(all.get(index), world), travel };
            items.extend(all.indices_of(group).zip(&mut units).map(item));
        }
        let frame = Frame::of_items(&mut items, &self.world.0, self.world.1).map_err(|error| error.to_string())?;
        self.add_frame(frame, items);
        self.dt = dt;
        Ok(())
    }

    fn begin_with(&mut self, world: &World) -> Result<(), String> {
        self.world = (world.settings().seams(), Vec2::ZERO);
        let (all, mut names) = (world.obstacles(), world.groups().names().to_vec());
        let id_of = |index| all.party(index).to_string().replace(' ', "");
        let (movers, statics): (Vec<_>, Vec<_>) = all.iter().partition(|&(index, _)| all.is_mover(index));
        names.extend((!movers.is_empty()).then(|| MOVER_LAYER.into()));
        if names.len() >= usize::from(Layers::STATIC) || names.iter().any(|name| name == STATIC_LAYER) {
            return Err(format!(
                "its names are layers, so it may have {} of them, and none `{STATIC_LAYER}`",
                Layers::STATIC - 1
            ));
        } else if !names.is_empty() {
            self.layer_names = [USUAL_LAYER.into()].into_iter().chain(names).collect();
        }
        // A unit goes by its number only where that is sure to be its ball's serial number.
        let last = world.ball_count().checked_sub(1);
        let keeps_places =
            last.is_some_and(|last| world.serial(last) == Some(last as u64)) && world.emitters().is_empty();
        self.unit_of_serial = (!keeps_places || !movers.is_empty()).then(FxHashMap::default);
        self.ids.extend(movers.into_iter().map(|(index, _)| id_of(index)));
        self.given_statics.extend(statics.into_iter().map(|(index, obstacle)| {
            (
                id_of(index),
                Item { unit: 0, layer: Layers::STATIC, solid: near_part(obstacle, world), travel: Vec2::ZERO },
            )
        }));
        Ok(())
    }

    fn unit_for(&mut self, serial: u64) -> u32 {
        let Some(units) = &mut self.unit_of_serial else { return serial as u32 };
        *units.entry(serial).or_insert_with(|| {
            self.ids.push(serial.to_string());
            self.ids.len() as u32 - 1
        })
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

/// A rect may reach very far past the walls, where no ball is.
fn near_part(obstacle: Obstacle, world: &World) -> Obstacle {
    let Obstacle::Rect(rect) = obstacle else { return obstacle };
    Obstacle::Rect(rect.clamped_to(&world.settings().bounds().grown(world.settings().longer_side())))
}

//! Undo and redo. Each keeps the whole world, because an edit cannot be taken back alone once balls have moved on.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use crate::memory::BYTES_PER_BALL;
use crate::model::{Settings, State};
use crate::render::Layers;
use crate::scene::Scene;
use crate::viewer::platform::HISTORY_BYTES;

const MOST_MOMENTS: usize = 200;

/// Where a world came from.
#[derive(Clone)]
pub struct Origin {
    pub scene: Arc<Scene>,
    /// The scene's own, before the user changed any.
    pub settings: Settings,
    /// Whether the user has built on it since, and not saved that.
    pub is_unsaved: bool,
}

/// All that undoing brings back.
pub struct Moment {
    pub origin: Origin,
    pub state: State,
    pub layers: Layers,
    pub tunnelled: BTreeSet<u32>,
}

impl Moment {
    /// A state takes about half of what a world does.
    fn bytes(&self) -> u64 {
        (self.state.balls().len() + self.state.obstacles.len()) as u64 * BYTES_PER_BALL / 2
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Back,
    Forward,
}

/// By [`Way`], the moments that lie that way with the nearest last, and the name of the edit that leads past each.
#[derive(Default)]
pub struct History([VecDeque<(&'static str, Moment)>; 2]);

impl History {
    /// Keeps the moment before an edit. The oldest are forgotten once there are too many, but never the latest.
    pub fn record(&mut self, name: &'static str, before: Moment) {
        let [past, future] = &mut self.0;
        future.clear();
        past.push_back((name, before));
        let bytes = |past: &VecDeque<(_, Moment)>| past.iter().map(|(_, moment)| moment.bytes()).sum::<u64>();
        while past.len() > MOST_MOMENTS || (past.len() > 1 && bytes(past) > HISTORY_BYTES) {
            past.pop_front();
        }
    }

    pub fn next(&self, way: Way) -> Option<&(&'static str, Moment)> {
        self.0[way as usize].back()
    }

    /// Exchanges the [`next`](Self::next) moment for `present`, which then lies the other way.
    pub fn go(&mut self, way: Way, present: Moment) -> Option<Moment> {
        let (name, moment) = self.0[way as usize].pop_back()?;
        self.0[1 - way as usize].push_back((name, present));
        Some(moment)
    }
}

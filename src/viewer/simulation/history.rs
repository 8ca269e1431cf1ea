//! Undo and redo. Each keeps the whole world, because an edit cannot be taken back alone once balls have moved on.

use std::collections::VecDeque;

use super::origin::Origin;
use super::tunnelled::Tunnelled;
use crate::memory::BYTES_PER_BALL;
use crate::model::{StartHeights, State};
use crate::viewer::platform::HISTORY_BYTES;

const MOST_MOMENTS: usize = 200;

/// All that undoing brings back.
pub struct Moment {
    pub origin: Origin,
    pub state: State,
    pub start_heights: StartHeights,
    pub tunnelled: Tunnelled,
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

/// Moments with the nearest last, each with the name of the edit that leads past it.
type Moments = VecDeque<(&'static str, Moment)>;

#[derive(Default)]
pub struct History {
    /// By [`Way`].
    moments: [Moments; 2],
    /// What could be redone before the latest edit, in case that is cancelled.
    old_future: Moments,
}

impl History {
    /// Keeps the moment before an edit. The oldest are forgotten once there are too many, but never the latest.
    pub fn record(&mut self, name: &'static str, before: Moment) {
        let [past, future] = &mut self.moments;
        self.old_future = std::mem::take(future);
        past.push_back((name, before));
        let bytes = |moments: &Moments| moments.iter().map(|(_, moment)| moment.bytes()).sum::<u64>();
        if bytes(past) + bytes(&self.old_future) > HISTORY_BYTES {
            self.old_future.clear();
        }
        while past.len() > MOST_MOMENTS || (past.len() > 1 && bytes(past) > HISTORY_BYTES) {
            past.pop_front();
        }
    }

    /// Takes back the latest [`record`](Self::record), and returns its moment.
    pub fn cancel(&mut self) -> Option<Moment> {
        let [past, future] = &mut self.moments;
        *future = std::mem::take(&mut self.old_future);
        Some(past.pop_back()?.1)
    }

    pub fn next(&self, way: Way) -> Option<&(&'static str, Moment)> {
        self.moments[way as usize].back()
    }

    /// Exchanges the [`next`](Self::next) moment for `present`, which then lies the other way.
    pub fn go(&mut self, way: Way, present: Moment) -> Option<Moment> {
        let (name, moment) = self.moments[way as usize].pop_back()?;
        self.moments[1 - way as usize].push_back((name, present));
        Some(moment)
    }
}

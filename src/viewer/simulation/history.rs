//! Undo and redo. Each keeps the whole world, because an edit cannot be taken back alone once balls have moved on.

use std::collections::VecDeque;

use super::live_world::Tunnelled;
use super::protocol::Gesture;
use super::source::OpenScene;
use crate::memory::BYTES_PER_BALL;
use crate::model::{StartHeights, State};
use crate::viewer::platform::HISTORY_BYTES;

const MOST_CHECKPOINTS: usize = 200;

/// All that undoing brings back.
pub struct Checkpoint {
    pub source: OpenScene,
    pub state: State,
    pub start_heights: StartHeights,
    pub tunnelled: Tunnelled,
}

impl Checkpoint {
    /// A state takes about half of what a world does.
    fn bytes(&self) -> u64 {
        (self.state.balls().len() + self.state.obstacles.len()) as u64 * BYTES_PER_BALL / 2
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UndoDirection {
    Back,
    Forward,
}

/// Checkpoints with the nearest last, each with the name of the edit that leads past it.
type Checkpoints = VecDeque<(&'static str, Checkpoint)>;

#[derive(Default)]
pub struct History {
    /// By [`UndoDirection`].
    checkpoints: [Checkpoints; 2],
    /// What could be redone before the latest edit, in case that is cancelled.
    old_future: Checkpoints,
    /// The gesture whose edits the latest checkpoint undoes, until the world jumps.
    pub open_gesture: Option<Gesture>,
}

impl History {
    /// Keeps the checkpoint before an edit. The oldest are forgotten once there are too many, but never the latest.
    pub fn record(&mut self, name: &'static str, before: Checkpoint) {
        let [past, future] = &mut self.checkpoints;
        self.old_future = std::mem::take(future);
        past.push_back((name, before));
        let bytes = |all: &Checkpoints| all.iter().map(|(_, checkpoint)| checkpoint.bytes()).sum::<u64>();
        if bytes(past) + bytes(&self.old_future) > HISTORY_BYTES {
            self.old_future.clear();
        }
        while past.len() > MOST_CHECKPOINTS || (past.len() > 1 && bytes(past) > HISTORY_BYTES) {
            past.pop_front();
        }
    }

    /// Takes back the latest [`record`](Self::record), and returns its checkpoint.
    pub fn cancel(&mut self) -> Option<Checkpoint> {
        let [past, future] = &mut self.checkpoints;
        *future = std::mem::take(&mut self.old_future);
        Some(past.pop_back()?.1)
    }

    pub fn next(&self, direction: UndoDirection) -> Option<&(&'static str, Checkpoint)> {
        self.checkpoints[direction as usize].back()
    }

    /// Exchanges the [`next`](Self::next) checkpoint for `present`, which then lies in the other direction.
    pub fn go(&mut self, direction: UndoDirection, present: Checkpoint) -> Option<Checkpoint> {
        let (name, checkpoint) = self.checkpoints[direction as usize].pop_back()?;
        self.checkpoints[1 - direction as usize].push_back((name, present));
        Some(checkpoint)
    }
}

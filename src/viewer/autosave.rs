//! When a page stores a draft of the unsaved work, so that it outlives the tab.

use super::simulation::WorldFrame;

#[derive(Default)]
pub(super) struct Autosave {
    /// The [revision](WorldFrame::unsaved) of the draft that is stored.
    stored: Option<u64>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum DraftAction {
    Store,
    Remove,
}

impl Autosave {
    /// What must be done now, if anything. A drag edits in every frame, so it is stored once it has ended.
    pub fn due(&mut self, frame: &WorldFrame, is_dragging: bool) -> Option<DraftAction> {
        if is_dragging || frame.unsaved == self.stored {
            return None;
        }
        self.stored = frame.unsaved;
        Some(if frame.unsaved.is_some() { DraftAction::Store } else { DraftAction::Remove })
    }
}

//! When a page stores a draft of the unsaved work, so that it outlives the tab.

use super::simulation::WorldFrame;

#[derive(Default)]
pub(super) struct Autosave {
    /// The [revision](WorldFrame::revision) of the draft that is stored.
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
        let wanted = frame.is_unsaved.then_some(frame.revision);
        if is_dragging || wanted == self.stored {
            return None;
        }
        self.stored = wanted;
        Some(if frame.is_unsaved { DraftAction::Store } else { DraftAction::Remove })
    }
}

//! Where a world came from, and what the user has made of it since.

use std::sync::Arc;

use crate::model::Settings;
use crate::scene::Scene;
use crate::viewer::user_file::UserFile;

#[derive(Clone)]
pub struct OpenScene {
    pub scene: Arc<Scene>,
    /// What Restart reads again.
    pub file: Option<UserFile>,
    /// The scene's own, before the user changed any.
    pub settings: Settings,
    /// Whether the user has changed its balls or obstacles since.
    pub is_edited: bool,
    /// Whether the user has given it another seed or number of balls.
    pub is_regenerated: bool,
}

impl OpenScene {
    pub fn new(scene: Scene, file: Option<UserFile>, settings: Settings) -> Self {
        // A pipe cannot be read again.
        let file = file.filter(|_| scene.file().is_some());
        Self { file, scene: scene.into(), settings, is_edited: false, is_regenerated: false }
    }

    /// Whether closing the viewer would lose work. A link or a few flags bring back a built-in scene's settings.
    pub fn is_unsaved(&self, now: &Settings) -> bool {
        self.is_edited
            || self.file.as_ref().is_some_and(|file| file.is_draft || self.is_regenerated || *now != self.settings)
    }
}

//! Where a world came from, and what the user has made of it since.

use std::sync::Arc;

use crate::model::Settings;
use crate::scene::Scene;
use crate::viewer::files::UserFile;

#[derive(Clone)]
pub struct Origin {
    pub scene: Arc<Scene>,
    /// What Restart reads again.
    pub file: Option<UserFile>,
    /// The scene's own, before the user changed any.
    pub settings: Settings,
    /// Whether the user has built on it since, and not saved that.
    pub is_unsaved: bool,
}

impl Origin {
    pub fn new(scene: Scene, file: Option<UserFile>, settings: Settings) -> Self {
        // A pipe cannot be read again.
        Self { file: file.filter(|_| scene.file().is_some()), scene: scene.into(), settings, is_unsaved: false }
    }
}

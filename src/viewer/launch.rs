//! What the command line or a link asks of the viewer.

use super::platform;
use crate::formats::LoadError;
use crate::geometry::Vec2;
use crate::render::{Look, Paint};
use crate::scene::Scene;

/// The scene and the number of balls that are shown to someone who has asked for nothing.
pub const FIRST_SCREEN: (&str, usize) = ("swarm", 1200);

/// A built-in scene as the panel's list offers it, where the first screen stands for its scene.
pub(super) fn listed_scene(name: &str) -> Result<Scene, LoadError> {
    Scene::built_in(name).map(|scene| if name == FIRST_SCREEN.0 { scene.with_balls(FIRST_SCREEN.1) } else { scene })
}

/// The zoom at which a scene opens. The first screen is wide, and would leave most of an upright phone dark.
pub(super) fn opening_zoom(scene: &Scene) -> f64 {
    let is_first_screen = (scene.name(), scene.generated_balls()) == (FIRST_SCREEN.0, Some(FIRST_SCREEN.1));
    if is_first_screen && platform::is_upright_page() { 2.5 } else { 1.0 }
}

/// How the viewer starts, and when it stops by itself.
pub struct Launch {
    pub frames: Option<u64>,
    /// After these, a window closes and a page pauses.
    pub steps: Option<u64>,
    pub paused: bool,
    pub panel: bool,
    /// Whether closing with unsaved edits has to be asked for twice.
    pub guards_edits: bool,
    pub look: Look,
    pub speed: f64,
    pub follow: Option<u64>,
    pub zoom: f64,
    pub center: Option<Vec2>,
    pub paint: Option<Paint>,
}

impl Default for Launch {
    fn default() -> Self {
        let (frames, steps, follow, look, center, paint) = Default::default();
        Self {
            frames,
            steps,
            paused: false,
            panel: true,
            guards_edits: true,
            look,
            speed: 1.0,
            follow,
            zoom: 1.0,
            center,
            paint,
        }
    }
}

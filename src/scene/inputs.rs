//! The files that the command reads for a scene.

use std::path::{Path, PathBuf};

use super::{Scene, SceneSource};
use crate::formats::FileKind;
use crate::formats::safe_output::is_trajectory;

/// A file that is read, and so must not be written over.
pub(crate) struct Input {
    pub path: PathBuf,
    holds_balls: bool,
}

impl Input {
    /// One that no output may replace.
    pub fn protected(path: PathBuf) -> Self {
        Self { path, holds_balls: false }
    }

    /// Whether it is a snapshot or one frame of balls, which a later state may replace.
    pub fn is_one_state(&self) -> bool {
        self.holds_balls && !is_trajectory(&self.path)
    }
}

impl Scene {
    /// Whether [`find`](Self::find) would take `name` for a table or an XYZ file. Such a file may be of any size.
    pub(crate) fn names_ball_file(name: &Path) -> bool {
        !Self::built_in_names().any(|known| Path::new(known) == name) && FileKind::of(name) == Some(FileKind::Balls)
    }

    /// Every file that the scene is made from.
    pub(crate) fn inputs(&self) -> Vec<Input> {
        let (tables, folder, is_bare_table) = match &self.source {
            SceneSource::Text { file, folder } => (&file.tables, folder, file.is_bare_table),
            SceneSource::Snapshot(path) => return vec![Input { path: path.clone(), holds_balls: true }],
        };
        let rects = tables.rect.iter().map(|table| &table.get_ref().file);
        let segments = tables.segment.iter().map(|table| &table.get_ref().file);
        let obstacles = rects.chain(segments).flatten().map(|file| folder.join(file));
        // A state has had any offset added, and would get it again on the next load.
        let balls = tables.swarm.iter().map(|table| table.get_ref()).filter_map(|swarm| {
            Some(Input { path: folder.join(swarm.file.as_ref()?), holds_balls: swarm.offset.is_none() })
        });
        let scene_file = self.path.clone().filter(|_| !is_bare_table);
        obstacles.chain(scene_file).map(Input::protected).chain(balls).collect()
    }
}

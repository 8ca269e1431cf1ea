//! Scene files, generators and the built-in scenes, which all produce a [`State`].

mod assemble;
mod built_in;
mod file;
mod lattice;
mod place;
mod random;
mod rects;
mod separate;
mod swarm;

use std::path::{Path, PathBuf};

pub(crate) use built_in::{BUILT_IN, BuiltIn};
pub use separate::Separation;

use self::file::SceneFile;
use crate::formats::{self, LoadError, Problem, StateFormat, closest_name, snapshot};
use crate::model::{State, limits};

const DEFAULT_SEED: u64 = 1;

/// A recipe for a starting [`State`]: a built-in scene, a scene file or a snapshot.
///
/// ```
/// let start = carom::Scene::built_in("gas")?.with_balls(500).with_seed(7).build()?;
/// assert_eq!(start.balls().len(), 500);
/// # Ok::<(), carom::LoadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    name: String,
    source: Source,
    overrides: Overrides,
}

#[derive(Clone, Debug)]
enum Source {
    Text { file: Box<SceneFile>, folder: PathBuf },
    Snapshot(PathBuf),
}

/// What the caller has changed.
#[derive(Clone, Copy, Debug, Default)]
struct Overrides {
    balls: Option<usize>,
    seed: Option<u64>,
    dt: Option<f64>,
    separate: bool,
}

impl Scene {
    /// The names that [`built_in`](Self::built_in) accepts.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|scene| scene.name)
    }

    /// One of the scenes that come with carom.
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn built_in(name: &str) -> Result<Self, LoadError> {
        Self::from_text(name, BuiltIn::find(name)?.text.to_owned(), PathBuf::new())
    }

    /// A scene file or a snapshot.
    ///
    /// # Errors
    /// If a scene file cannot be read or parsed. Snapshots and tables are read by [`build`](Self::build).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let name = path.display().to_string();
        if snapshot::is_snapshot(path) {
            return Ok(Self { name, source: Source::Snapshot(path.into()), overrides: Overrides::default() });
        }
        if StateFormat::of(path).is_some() {
            let cause = "a table of balls has no world: name it as the `file` of a [[swarm]] in a scene file";
            return Err(Problem::new(cause).in_file(name));
        }
        let text = formats::text::read(path, limits::SCENE_BYTES)?;
        Self::from_text(&name, text, path.parent().map(PathBuf::from).unwrap_or_default())
    }

    /// A scene from the text of a scene file. The tables that it names are relative to the current folder.
    ///
    /// # Errors
    /// If the text is not a scene.
    pub fn from_toml(text: &str) -> Result<Self, LoadError> {
        Self::from_text("scene", formats::text::normalise(text.to_owned()), PathBuf::new())
    }

    /// A built-in scene if `name` is one, and otherwise a file.
    pub(crate) fn find(name: &Path) -> Result<Self, LoadError> {
        let is_bare_word = name.extension().is_none() && name.components().count() == 1 && !name.exists();
        match name.to_str() {
            Some(name) if is_bare_word || Self::built_in_names().any(|known| known == name) => Self::built_in(name),
            _ => Self::open(name),
        }
    }

    fn from_text(name: &str, text: String, folder: PathBuf) -> Result<Self, LoadError> {
        let file = Box::new(SceneFile::parse(text).map_err(|problem| problem.in_file(name))?);
        Ok(Self { name: name.into(), source: Source::Text { file, folder }, overrides: Overrides::default() })
    }

    /// The built-in name, or the path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many balls the scene's generated swarms make, if it has any.
    pub fn generated_balls(&self) -> Option<usize> {
        let Source::Text { file, .. } = &self.source else { return None };
        let written = file
            .tables
            .swarm
            .iter()
            .filter_map(|swarm| Some(swarm.get_ref().count?.0))
            .reduce(usize::saturating_add)?;
        Some(self.overrides.balls.unwrap_or(written))
    }

    /// The seed of the generators.
    pub fn seed(&self) -> u64 {
        let Source::Text { file, .. } = &self.source else { return DEFAULT_SEED };
        self.overrides.seed.or(file.tables.world.get_ref().seed.map(|seed| seed.0)).unwrap_or(DEFAULT_SEED)
    }

    /// Scales the generated swarms to this many balls in all. A world that is sized by area fraction grows with them.
    #[must_use]
    pub fn with_balls(mut self, count: usize) -> Self {
        self.overrides.balls = Some(count);
        self
    }

    /// Replaces the seed of the generators.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.overrides.seed = Some(seed);
        self
    }

    /// Replaces the length of a step.
    #[must_use]
    pub fn with_dt(mut self, dt: f64) -> Self {
        self.overrides.dt = Some(dt);
        self
    }

    /// Pushes overlapping balls apart instead of refusing them, as a frame exported from a game needs.
    #[must_use]
    pub fn with_separation(mut self) -> Self {
        self.overrides.separate = true;
        self
    }

    /// Makes the starting state. The same scene and seed give the same bits on every machine.
    ///
    /// # Errors
    /// If a number is out of range, a table cannot be read, or the balls overlap or cannot fit.
    pub fn build(&self) -> Result<State, LoadError> {
        Ok(self.build_with_report()?.0)
    }

    /// [`build`](Self::build), and how far [`with_separation`](Self::with_separation) moved the balls.
    ///
    /// # Errors
    /// As for `build`.
    pub fn build_with_report(&self) -> Result<(State, Separation), LoadError> {
        let overrides = self.overrides;
        if overrides.balls.is_some() && self.generated_balls().is_none() {
            let cause = "the number of balls (--balls) cannot be set: this scene has no generated swarm";
            return Err(Problem::new(cause).in_file(&self.name));
        }
        match &self.source {
            Source::Text { file, folder } => assemble::from_file(&self.name, file, folder, self.seed(), overrides),
            Source::Snapshot(path) => assemble::from_snapshot(&self.name, snapshot::read(path)?, overrides),
        }
    }
}

impl BuiltIn {
    pub fn find(name: &str) -> Result<&'static Self, LoadError> {
        BUILT_IN.iter().find(|scene| scene.name == name).ok_or_else(|| {
            let hint = closest_name(name, Scene::built_in_names()).map(|near| format!(" (did you mean `{near}`?)"));
            let names = Scene::built_in_names().collect::<Vec<_>>().join(", ");
            Problem::new(format!("no such scene{}; the built-in ones are {names}", hint.unwrap_or_default()))
                .in_file(name)
        })
    }
}

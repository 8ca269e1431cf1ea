//! Scene files, generators and the built-in scenes, which all produce a [`State`].

#[cfg(feature = "tools")]
mod appearance;
mod assemble;
mod built_in;
mod clumps;
mod file;
mod fit;
mod flow_tables;
#[cfg(feature = "tools")]
mod inputs;
mod lattice;
mod obstacle_tables;
mod origins;
mod place;
#[cfg(feature = "viewer")]
mod reload;
mod scatter;
mod separate;
mod swarm;
mod values;

use std::path::{Path, PathBuf};

pub(crate) use assemble::Built;
pub(crate) use built_in::{BUILT_IN, BuiltIn};
#[cfg(feature = "tools")]
pub(crate) use inputs::Input;
pub use separate::Separation;

use self::assemble::Overrides;
use self::file::SceneFile;
use crate::formats::{self, FileKind, LoadError, Problem, closest_name, snapshot};
use crate::model::{Presentation, State, limits};

const DEFAULT_SEED: u64 = 1;
const NO_SCENE: &str = "this is no scene: it is not a snapshot or an XYZ file, and has neither a [world] table nor a \
                        header with the columns x and y";

/// A recipe for a starting [`State`]: a built-in scene, a scene file, a snapshot or a file of balls.
///
/// ```
/// let start = carom::Scene::built_in("gas")?.with_balls(500).with_seed(7).build()?;
/// assert_eq!(start.balls().len(), 500);
/// # Ok::<(), carom::LoadError>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools read its path and its presentation"))]
pub struct Scene {
    name: String,
    source: SceneSource,
    /// The file that it was opened from.
    path: Option<PathBuf>,
    presentation: Presentation,
    overrides: Overrides,
}

#[derive(Clone, Debug)]
enum SceneSource {
    Text { file: Box<SceneFile>, folder: PathBuf },
    Snapshot(PathBuf),
}

impl Scene {
    /// The [name](Self::name) of a scene that is [made from text](Self::from_toml).
    pub const TEXT_NAME: &str = "scene";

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

    /// A scene file, a snapshot, or a table or XYZ file of balls, around which a world is fitted.
    ///
    /// # Errors
    /// If a scene file cannot be read or parsed. Snapshots and tables are read by [`build`](Self::build).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let kind = match FileKind::of(path) {
            Some(FileKind::Snapshot) => return Ok(Self::of(&name, SceneSource::Snapshot(path.into()), Some(path))),
            Some(FileKind::Balls) => return Self::from_table(path),
            kind => kind,
        };
        let text = formats::text::read(path, limits::SCENE_BYTES)?;
        let cause = match kind.or_else(|| FileKind::of_text(&text)) {
            Some(FileKind::Scene) => None,
            Some(_) => Some("a table cannot be piped in: save it to a file"),
            None => Some(NO_SCENE),
        };
        match Self::from_text(&name, text, path.parent().map(PathBuf::from).unwrap_or_default()) {
            Ok(scene) => Ok(Self { path: Some(path.into()), ..scene }),
            Err(error) => Err(cause.map_or(error, |cause| Problem::new(cause).in_file(name))),
        }
    }

    /// A [built-in](Self::built_in) scene if `name` is one, and otherwise a [file](Self::open), as the command chooses.
    ///
    /// # Errors
    /// As for those two.
    pub fn find(name: &Path) -> Result<Self, LoadError> {
        let is_bare_word = name.extension().is_none() && name.components().count() == 1 && !name.exists();
        match name.to_str() {
            Some(name) if is_bare_word || Self::built_in_names().any(|known| known == name) => Self::built_in(name),
            _ => Self::open(name),
        }
    }

    fn of(name: &str, source: SceneSource, path: Option<&Path>) -> Self {
        let presentation = match &source {
            SceneSource::Text { file, .. } => file.tables.view.clone(),
            SceneSource::Snapshot(path) => snapshot::read_presentation(path),
        };
        Self { name: name.into(), source, presentation, path: path.map(PathBuf::from), overrides: Overrides::default() }
    }

    fn from_table(path: &Path) -> Result<Self, LoadError> {
        let name = path.display().to_string();
        let file = Box::new(SceneFile::of_table(path.into()).map_err(|problem| problem.in_file(&name))?);
        Ok(Self::of(&name, SceneSource::Text { file, folder: PathBuf::new() }, Some(path)))
    }

    /// A scene from the text of a scene file. The tables that it names are relative to the current folder.
    ///
    /// # Errors
    /// If the text is not a scene.
    pub fn from_toml(text: &str) -> Result<Self, LoadError> {
        Self::from_text(Self::TEXT_NAME, formats::text::normalise(text.to_owned()), PathBuf::new())
    }

    fn from_text(name: &str, text: String, folder: PathBuf) -> Result<Self, LoadError> {
        let file = Box::new(SceneFile::parse(text).map_err(|problem| problem.in_file(name))?);
        Ok(Self::of(name, SceneSource::Text { file, folder }, None))
    }

    /// The built-in name, or the path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many balls the scene's generated swarms make, if it has any.
    pub fn generated_balls(&self) -> Option<usize> {
        let SceneSource::Text { file, .. } = &self.source else { return None };
        let counts = file.tables.swarm.iter().filter_map(|swarm| Some(swarm.get_ref().count?.0));
        let written = counts.reduce(usize::saturating_add)?;
        Some(self.overrides.balls.unwrap_or(written))
    }

    /// The seed of the generators.
    pub fn seed(&self) -> u64 {
        let SceneSource::Text { file, .. } = &self.source else { return DEFAULT_SEED };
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

    /// Chooses the frame of a table or an XYZ file: by its column `frame`, or counting from 0. -1 is the last.
    #[must_use]
    pub fn with_frame(mut self, frame: impl Into<f64>) -> Self {
        self.overrides.frame = Some(frame.into());
        self
    }

    /// Gives a radius to the balls of a table or an XYZ file that has none.
    #[must_use]
    pub fn with_radius(mut self, radius: f64) -> Self {
        self.overrides.radius = Some(radius);
        self
    }

    /// Lets balls that have come to rest fall asleep, even if the scene says `settle = false`.
    #[must_use]
    pub fn with_settling(mut self) -> Self {
        self.overrides.settle = Some(true);
        self
    }

    /// Keeps every ball awake, as `settle = false` in a scene file does.
    #[must_use]
    pub fn without_settling(mut self) -> Self {
        self.overrides.settle = Some(false);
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
        Ok(self.assemble()?.state)
    }

    /// [`build`](Self::build), and how far [`with_separation`](Self::with_separation) moved the balls.
    ///
    /// # Errors
    /// As for `build`.
    pub fn build_with_report(&self) -> Result<(State, Separation), LoadError> {
        self.assemble().map(|built| (built.state, built.separation))
    }

    /// [`build`](Self::build), and a line for the user on each thing in the files that was ignored or adjusted.
    ///
    /// # Errors
    /// As for `build`.
    pub fn build_with_notes(&self) -> Result<(State, Vec<String>), LoadError> {
        self.assemble().map(|built| (built.state, built.notes))
    }

    pub(crate) fn assemble(&self) -> Result<Built, LoadError> {
        let overrides = self.overrides;
        if overrides.balls.is_some() && self.generated_balls().is_none() {
            let cause = "the number of balls cannot be set: this scene has no generated swarm";
            return Err(Problem::new(cause).in_file(&self.name));
        }
        let has_file = |file: &SceneFile| file.tables.swarm.iter().any(|swarm| swarm.get_ref().file.is_some());
        if let Some(what) = overrides.frame.map(|_| "frame").or(overrides.radius.map(|_| "radius"))
            && !matches!(&self.source, SceneSource::Text { file, .. } if has_file(file))
        {
            let cause = format!("the {what} cannot be set: this scene takes no balls from a table or an XYZ file");
            return Err(Problem::new(cause).in_file(&self.name));
        }
        match &self.source {
            SceneSource::Text { file, folder } => assemble::from_file(&self.name, file, folder, self.seed(), overrides),
            SceneSource::Snapshot(path) => assemble::from_snapshot(&self.name, snapshot::read(path)?, overrides),
        }
    }
}

impl State {
    /// The state in the bytes of a snapshot.
    ///
    /// # Errors
    /// If they are damaged, or from a newer carom.
    pub fn from_snapshot(bytes: &[u8]) -> Result<Self, LoadError> {
        const NAME: &str = "snapshot";
        let contents = snapshot::read_bytes(bytes).map_err(|problem| problem.in_file(NAME))?;
        Ok(assemble::from_snapshot(NAME, contents, Overrides::default())?.state)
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

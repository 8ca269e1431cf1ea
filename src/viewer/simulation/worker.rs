//! Carries out requests.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use super::benchmarks::Benchmarks;
use super::edits::Edit;
use super::history::{Checkpoint, History, UndoDirection};
use super::live_world::LiveWorld;
use super::replies::{Jump, Reply, StepBatch, WorldFrame};
use super::requests::{Gesture, Request};
use super::source::SceneSource;
use crate::engine::{CancelCheck, Engine, Options, World};
use crate::formats::{LoadError, Remedy, StateFormat};
use crate::model::{Appearance, Presentation, Settings, StartHeights};
use crate::scene::{Built, Scene};
use crate::viewer::platform::{self, IS_BROWSER, MOST_BALLS};
use crate::viewer::user_file::UserFile;

type ReplyResult = Result<Option<Reply>, Box<dyn Error>>;

/// Above this, one step of the reference engine would hold up every other request for seconds.
pub const MOST_REFERENCE_BALLS: usize = if IS_BROWSER { 3000 } else { 20_000 };

const CHANGE_OF_SCENE: &str = "the change of scene";

pub struct Worker {
    pub(super) live: LiveWorld,
    source: SceneSource,
    history: History,
    /// The gesture whose edits the latest checkpoint of the history undoes.
    recorded: Option<Gesture>,
    /// As in a [`WorldFrame`].
    revision: u64,
    benchmarks: Benchmarks,
    batch: Option<StepBatch>,
    pub(super) requests_done: u64,
}

impl Worker {
    pub fn new(scene: Scene, world: World) -> Self {
        let file = scene.file().map(UserFile::at);
        let source = SceneSource::new(scene, file, *world.settings());
        let (history, recorded, revision, benchmarks, batch, requests_done) = Default::default();
        Self { live: LiveWorld::new(world), source, history, recorded, revision, benchmarks, batch, requests_done }
    }

    /// Changes the physics as the user might have, but with nothing to undo.
    #[cfg(any(test, target_family = "wasm"))]
    pub fn with_physics(mut self, physics: Settings) -> Result<Self, String> {
        self.live.edit(Edit::SetPhysics(physics)).map(|_| self)
    }

    /// For a world that began before its scene was saved.
    pub fn with_start_heights(mut self, start_heights: StartHeights) -> Self {
        self.live.start_heights = start_heights;
        self
    }

    pub fn select(&mut self, id: Option<usize>) {
        self.live.select(id);
    }

    /// Work that comes in parts stops after about `time`, and `is_cancelled` can end a step.
    pub(super) fn handle(&mut self, request: Request, time: Duration, is_cancelled: CancelCheck) -> Vec<Reply> {
        self.requests_done += 1;
        let before = self.reference_balls();
        let reply = self.try_to_handle(request, time, is_cancelled).unwrap_or_else(|refusal| {
            let advised = refusal.downcast_ref::<LoadError>().map(|error| error.advising(name_of_remedy));
            Some(Reply::Refused(advised.unwrap_or(refusal.to_string())))
        });
        // A file that was refused must not stand in for the scene's own.
        self.source.file.iter().for_each(|file| file.folder.mount());
        // A command line may ask for more, and gets it until the count changes.
        let is_over_limit = self.reference_balls() != before && self.reference_balls() > MOST_REFERENCE_BALLS;
        reply.into_iter().chain(is_over_limit.then(|| self.leave_reference_engine())).collect()
    }

    /// How many balls the reference engine has to step.
    fn reference_balls(&self) -> usize {
        let world = &self.live.world;
        if world.options().engine == Engine::Reference { world.ball_count() } else { 0 }
    }

    fn leave_reference_engine(&mut self) -> Reply {
        let exact = Options { engine: Engine::Exact, cell_size: None, ..*self.live.world.options() };
        let note =
            format!("The exact engine takes over: the reference is too slow for over {MOST_REFERENCE_BALLS} balls.");
        self.configure(exact).map_or_else(|error| Reply::Refused(error.to_string()), |()| Reply::Noted(note))
    }

    fn try_to_handle(&mut self, request: Request, time: Duration, is_cancelled: CancelCheck) -> ReplyResult {
        match request {
            Request::Advance { steps, recording } => {
                let advanced =
                    self.live.advance((steps, time), recording, is_cancelled, self.batch.get_or_insert_default());
                return Ok(advanced.err().map(|wedge| Reply::Wedged(wedge.to_string())));
            }
            Request::Load(scene) => return self.load(*scene, None, Jump::ToAnotherScene, CHANGE_OF_SCENE),
            Request::Open { file, separate } => {
                file.folder.mount();
                let scene = Scene::open(&file.path)?;
                let scene = if separate { scene.with_separation() } else { scene };
                return self.load(scene, Some(file), Jump::ToAnotherScene, CHANGE_OF_SCENE);
            }
            Request::Restart { balls, seed } => {
                let name = match (balls, seed) {
                    (Some(_), _) => "the new number of balls",
                    (None, Some(_)) => "the new seed",
                    (None, None) => "the restart",
                };
                let scene = balls.into_iter().fold(self.source.scene.reread()?, Scene::with_balls);
                let scene = seed.into_iter().fold(scene, Scene::with_seed);
                let is_regenerated = self.source.is_regenerated || balls.is_some() || seed.is_some();
                let reply = self.load(scene, self.source.file.clone(), Jump::Within, name)?;
                self.source.is_regenerated = is_regenerated;
                return Ok(reply);
            }
            Request::Cancel(gesture) => return self.cancel(gesture),
            Request::Undo => return self.travel(UndoDirection::Back),
            Request::Redo => return self.travel(UndoDirection::Forward),
            Request::Save { stem, format, presentation } => return self.save(&stem, format, presentation),
            Request::Edit(edit, gesture) => self.edit(edit, gesture)?,
            Request::PreviewStep => self.live.preview_step(is_cancelled),
            Request::Configure(options) => self.configure(options)?,
            Request::Select(id) => self.select(id),
            Request::Benchmark(benchmark) => self.benchmarks.begin(benchmark, &self.live.world),
            Request::ContinueBenchmark => self.benchmarks.resume(time, is_cancelled)?,
            Request::Interrupt => {}
        }
        Ok(None)
    }

    fn checkpoint(&self) -> Checkpoint {
        let LiveWorld { world, start_heights, tunnelled, .. } = &self.live;
        Checkpoint {
            source: self.source.clone(),
            state: world.state(),
            start_heights: start_heights.clone(),
            tunnelled: tunnelled.clone(),
        }
    }

    fn edit(&mut self, edit: Edit, gesture: Gesture) -> Result<(), String> {
        // A stroke comes with every frame, and until it meets something each would copy the whole world for nothing.
        if edit.misses(&self.live.world) {
            return Ok(());
        }
        let (name, changes_contents) = (edit.name(), !matches!(edit, Edit::SetPhysics(_) | Edit::Pull(_)));
        let before = (self.recorded != Some(gesture)).then(|| self.checkpoint());
        if self.live.edit(edit)? {
            before.into_iter().for_each(|before| self.history.record(name, before));
            (self.recorded, self.revision) = (Some(gesture), self.revision + 1);
            self.benchmarks.forget_cell_sizes();
            self.source.is_edited |= changes_contents;
        }
        Ok(())
    }

    fn configure(&mut self, options: Options) -> Result<(), crate::OptionsError> {
        let old = *self.live.world.options();
        self.live.world.set_options(options)?;
        self.live.coming = None;
        if options.engine != old.engine {
            (self.live.has_paths, self.live.start_energy) = (false, None);
        }
        if (options.engine, options.threads) != (old.engine, old.threads) {
            self.benchmarks.forget_cell_sizes();
        }
        Ok(())
    }

    /// The options for a world that is reached by `jump`. A cell size means nothing in another scene's units.
    fn options_after(&self, jump: Jump) -> Options {
        let options = *self.live.world.options();
        Options { cell_size: options.cell_size.filter(|_| jump == Jump::Within), ..options }
    }

    /// `name` is what the user would call this, after "Undo".
    fn load(&mut self, scene: Scene, file: Option<UserFile>, jump: Jump, name: &'static str) -> ReplyResult {
        let check_size = |balls: usize| match IS_BROWSER && balls > MOST_BALLS {
            true => Err(format!("{}: a tab holds up to {MOST_BALLS} balls, not {balls}", scene.name())),
            false => Ok(()),
        };
        check_size(scene.generated_balls().unwrap_or(0))?;
        let built = scene.assemble()?;
        let (start_heights, Built { state: start, separation, mut notes, .. }) = (built.start_heights(), built);
        // A file that asks for it has a note of its own.
        notes.extend((separation.moved > 0 && scene.separates()).then(|| format!("Separating {separation}")));
        check_size(start.balls().len())?;
        let mut world = World::new(&start, self.options_after(jump))?;
        if jump == Jump::Within {
            world.set_settings(with_changes(start.settings(), &self.source.settings, self.live.world.settings()))?;
        }
        if world.settings() != start.settings() && scene.file().is_some() {
            notes.push("The physics that you set overrides the file's. Choose the file in the list to drop it.".into());
        }
        let unused =
            file.iter().filter(|_| jump == Jump::ToAnotherScene).flat_map(|file| file.folder.unused_by(&scene));
        if let Some(names) = unused.reduce(|names, name| names + ", " + &name) {
            notes.push(format!("Not opened: {names}. Files open together only if a scene file names the others."));
        }
        // A restart keeps the settings.
        if self.source.is_edited || (jump == Jump::ToAnotherScene && self.source.is_unsaved(self.live.world.settings()))
        {
            notes.push("Your edits are gone. Undo (Ctrl+Z) brings them back.".into());
        }
        self.history.record(name, self.checkpoint());
        self.enter(SceneSource::new(scene, file, *start.settings()), world);
        self.live.start_heights = start_heights;
        Ok(Some(Reply::Jumped(jump, notes.join("\n"))))
    }

    fn travel(&mut self, direction: UndoDirection) -> ReplyResult {
        let (verb, done) = if direction == UndoDirection::Back { ("undo", "Undid") } else { ("redo", "Redid") };
        let (name, checkpoint) = self.history.next(direction).ok_or(format!("There is nothing to {verb}"))?;
        let is_same_scene = checkpoint.source.scene.name() == self.source.scene.name();
        let jump = if is_same_scene { Jump::Within } else { Jump::ToAnotherScene };
        let (reply, world) =
            (Reply::Jumped(jump, format!("{done} {name}")), World::new(&checkpoint.state, self.options_after(jump))?);
        if let Some(checkpoint) = self.history.go(direction, self.checkpoint()) {
            self.return_to(checkpoint, world);
        }
        Ok(Some(reply))
    }

    fn cancel(&mut self, gesture: Gesture) -> ReplyResult {
        let Some((_, checkpoint)) = self.history.next(UndoDirection::Back).filter(|_| self.recorded == Some(gesture))
        else {
            return Ok(None);
        };
        let world = World::new(&checkpoint.state, self.options_after(Jump::Within))?;
        if let Some(checkpoint) = self.history.cancel() {
            self.return_to(checkpoint, world);
        }
        Ok(Some(Reply::Jumped(Jump::Within, String::new())))
    }

    /// `world` has the checkpoint's state.
    fn return_to(&mut self, Checkpoint { source, start_heights, tunnelled, .. }: Checkpoint, world: World) {
        self.enter(source, world);
        (self.live.start_heights, self.live.tunnelled) = (start_heights, tunnelled);
    }

    fn enter(&mut self, source: SceneSource, world: World) {
        (self.source, self.live, self.recorded) = (source, LiveWorld::new(world), None);
        self.revision += 1;
        self.benchmarks.forget_cell_sizes();
        // The request to advance is still answered, but not with another world's figures.
        self.batch = self.batch.take().map(|_| StepBatch::default());
    }

    fn save(&mut self, stem: &str, format: StateFormat, presentation: Presentation) -> ReplyResult {
        let (mut state, extension) =
            (self.live.world.state(), if format == StateFormat::Scene { "toml" } else { "snap" });
        if format == StateFormat::Scene {
            // They were drawn in any order, and a file can call only the last ones pegs.
            state.obstacles.segments.sort_by_key(|segment| segment.from == segment.to);
        }
        let appearance = Appearance { presentation, start_heights: Some(self.live.start_heights.clone()) };
        let file = platform::save(stem, extension, |mut out| format.write(&state, &appearance, &mut out))?;
        if format == StateFormat::Scene {
            // From now on, Restart comes back to this.
            file.folder.mount();
            self.source = SceneSource::new(Scene::open(&file.path)?, Some(file.clone()), *state.settings());
        }
        Ok(Some(Reply::Saved(file.path)))
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn snapshot(&self, presentation: &Presentation) -> std::io::Result<Vec<u8>> {
        let mut contents = Vec::new();
        let appearance =
            Appearance { presentation: presentation.clone(), start_heights: Some(self.live.start_heights.clone()) };
        StateFormat::Snapshot.write(&self.live.world.state(), &appearance, &mut contents).map(|()| contents)
    }

    pub fn frame(&mut self) -> WorldFrame {
        let (selected, checks_tunnelling) = (self.live.selected(), self.live.checks_tunnelling());
        let LiveWorld {
            world, start_heights, tunnel_check, tunnelled, has_paths, coming, recent, start_energy, ..
        } = &mut self.live;
        let mut world_view = world.world_view().into_owned();
        if let Some(Some(coming)) = coming.as_ref().filter(|_| world_view.tiles.is_empty()) {
            (world_view.cell_size, world_view.tiles) = (coming.world_view.cell_size, coming.world_view.tiles.clone());
        }
        let energy: f64 = world_view.balls.iter().map(|stored| stored.ball.energy(world.settings())).sum();
        WorldFrame {
            scene: Arc::clone(&self.source.scene),
            file: self.source.file.clone(),
            scene_settings: self.source.settings,
            start_heights: start_heights.clone(),
            options: *world.options(),
            threads: world.threads(),
            paths: has_paths.then(|| tunnel_check.paths.clone()),
            collisions: world.collisions().to_vec(),
            coming: coming.clone(),
            selected: selected.and_then(|id| world_view.balls.find(id)),
            recent: recent.clone(),
            energy_change: Some(energy / *start_energy.get_or_insert(energy) - 1.0).filter(|change| change.is_finite()),
            tunnelled: Some(tunnelled.ids()).filter(|ids| checks_tunnelling || !ids.is_empty()),
            tunnelled_counts: tunnelled.counts(),
            asleep: world.settings().is_settling().then(|| world.asleep_count()),
            history: [UndoDirection::Back, UndoDirection::Forward]
                .map(|direction| Some(self.history.next(direction)?.0)),
            is_unsaved: self.source.is_unsaved(world.settings()),
            #[cfg(any(test, target_family = "wasm"))]
            revision: self.revision,
            benchmark: self.benchmarks.progress(),
            cell_curve: self.benchmarks.cell_curve.clone(),
            timings: self.benchmarks.timings.clone(),
            batch: self.batch.take(),
            requests_done: self.requests_done,
            checksum: Default::default(),
            world_view,
        }
    }
}

/// `fresh`, with whatever the user has changed from `old` to `now`.
fn with_changes(fresh: &Settings, old: &Settings, now: &Settings) -> Settings {
    fn pick<T: PartialEq>(fresh: T, old: T, now: T) -> T {
        if now == old { fresh } else { now }
    }
    Settings {
        dt: pick(fresh.dt, old.dt, now.dt),
        gravity: pick(fresh.gravity, old.gravity, now.gravity),
        restitution: pick(fresh.restitution, old.restitution, now.restitution),
        settle: pick(fresh.settle, old.settle, now.settle),
        ..*fresh
    }
}

fn name_of_remedy(remedy: Remedy) -> &'static str {
    match remedy {
        Remedy::Separation => "the box \"separate\"",
        Remedy::Radius => "a column of that name",
    }
}

//! Carries out requests.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use super::benchmarks::Benchmarks;
use super::edits::{Edit, EditError};
use super::history::{Checkpoint, History, UndoDirection};
use super::live_world::LiveWorld;
use super::protocol::{Gesture, Jump, Reply, Request, StepBatch, WorldFrame};
use super::source::OpenScene;
use crate::engine::{CancelCheck, Engine, Options, World};
use crate::formats::{LoadError, Remedy, StateFormat};
use crate::model::{Presentation, Settings};
use crate::scene::{Built, Scene};
use crate::viewer::platform::{self, IS_BROWSER, MOST_BALLS};
use crate::viewer::user_file::UserFile;

type ReplyResult = Result<Option<Reply>, Box<dyn Error>>;

/// Above this, one step of the reference engine would hold up every other request for seconds.
pub const MOST_REFERENCE_BALLS: usize = if IS_BROWSER { 3000 } else { 20_000 };

const CHANGE_OF_SCENE: &str = "the change of scene";

pub struct Worker {
    pub live: LiveWorld,
    source: OpenScene,
    history: History,
    /// As in a [`WorldFrame`].
    jump: Option<Jump>,
    revision: u64,
    benchmarks: Benchmarks,
    batch: Option<StepBatch>,
    pub(super) requests_done: u64,
}

impl Worker {
    pub fn new(scene: Scene, world: World) -> Self {
        let file = scene.file().map(UserFile::at);
        let source = OpenScene::new(scene, file, *world.settings());
        let (history, jump, revision, benchmarks, batch, requests_done) = Default::default();
        Self { live: LiveWorld::new(world), source, history, jump, revision, benchmarks, batch, requests_done }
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
            Request::Undo => return self.undo_or_redo(UndoDirection::Back),
            Request::Redo => return self.undo_or_redo(UndoDirection::Forward),
            Request::Save { stem, format, presentation } => return self.save(&stem, format, presentation),
            Request::Edit(edit, gesture) => self.edit(edit, gesture)?,
            Request::PreviewStep => self.live.preview_step(is_cancelled),
            Request::Configure(options) => self.configure(options)?,
            Request::Select(id) => self.live.select(id),
            Request::Benchmark(benchmark) => self.benchmarks.begin(benchmark, &self.live.world),
            Request::ContinueBenchmark => self.benchmarks.resume(time, is_cancelled)?,
            Request::Interrupt => {}
        }
        Ok(None)
    }

    fn checkpoint(&self) -> Checkpoint {
        let LiveWorld { start_heights, tunnelled, .. } = &self.live;
        Checkpoint {
            source: self.source.clone(),
            state: self.live.state(),
            start_heights: start_heights.clone(),
            tunnelled: tunnelled.clone(),
        }
    }

    fn edit(&mut self, edit: Edit, gesture: Gesture) -> Result<(), EditError> {
        // A stroke comes with every frame, and until it meets something each would copy the whole world for nothing.
        if edit.misses(&self.live.world) {
            return Ok(());
        }
        let (name, changes_contents) = (edit.name(), !matches!(edit, Edit::SetPhysics(_) | Edit::Pull(_)));
        let before = (self.history.open_gesture != Some(gesture)).then(|| self.checkpoint());
        if self.live.edit(edit)? {
            before.into_iter().for_each(|before| self.history.record(name, before));
            (self.history.open_gesture, self.revision) = (Some(gesture), self.revision + 1);
            self.benchmarks.forget_cell_sizes();
            self.source.is_edited |= changes_contents;
        }
        Ok(())
    }

    fn configure(&mut self, options: Options) -> Result<(), crate::OptionsError> {
        let old = *self.live.world.options();
        self.live.world.set_options(options)?;
        self.live.preview = None;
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
        self.enter(OpenScene::new(scene, file, *start.settings()), world, jump);
        self.live.start_heights = start_heights;
        Ok(Some(Reply::Jumped((!notes.is_empty()).then(|| notes.join("\n")))))
    }

    fn undo_or_redo(&mut self, direction: UndoDirection) -> ReplyResult {
        let (verb, done) = if direction == UndoDirection::Back { ("undo", "Undid") } else { ("redo", "Redid") };
        let (name, checkpoint) = self.history.next(direction).ok_or(format!("There is nothing to {verb}"))?;
        let is_same_scene = checkpoint.source.scene.name() == self.source.scene.name();
        let jump = if is_same_scene { Jump::Within } else { Jump::ToAnotherScene };
        let (note, world) = (format!("{done} {name}"), World::new(&checkpoint.state, self.options_after(jump))?);
        if let Some(checkpoint) = self.history.go(direction, self.checkpoint()) {
            self.restore(checkpoint, world, jump);
        }
        Ok(Some(Reply::Jumped(Some(note))))
    }

    fn cancel(&mut self, gesture: Gesture) -> ReplyResult {
        let latest = self.history.next(UndoDirection::Back).filter(|_| self.history.open_gesture == Some(gesture));
        let Some((_, checkpoint)) = latest else { return Ok(None) };
        let world = World::new(&checkpoint.state, self.options_after(Jump::Within))?;
        if let Some(checkpoint) = self.history.cancel() {
            self.restore(checkpoint, world, Jump::Within);
        }
        Ok(Some(Reply::Jumped(None)))
    }

    /// `world` has the checkpoint's state.
    fn restore(&mut self, Checkpoint { source, start_heights, tunnelled, .. }: Checkpoint, world: World, jump: Jump) {
        self.enter(source, world, jump);
        (self.live.start_heights, self.live.tunnelled) = (start_heights, tunnelled);
    }

    fn enter(&mut self, source: OpenScene, world: World, jump: Jump) {
        (self.source, self.live, self.history.open_gesture) = (source, LiveWorld::new(world), None);
        (self.jump, self.revision) = (self.jump.max(Some(jump)), self.revision + 1);
        self.benchmarks.forget_cell_sizes();
        // The request to advance is still answered, but not with another world's figures.
        self.batch = self.batch.take().map(|_| StepBatch::default());
    }

    fn save(&mut self, stem: &str, format: StateFormat, presentation: Presentation) -> ReplyResult {
        let extension = if format == StateFormat::Scene { "toml" } else { "snap" };
        let file = platform::save(stem, extension, |out| self.live.write(format, presentation, out))?;
        if format == StateFormat::Scene {
            // From now on, Restart comes back to this.
            file.folder.mount();
            self.source = OpenScene::new(Scene::open(&file.path)?, Some(file.clone()), *self.live.world.settings());
        }
        Ok(Some(Reply::Saved(file.path)))
    }

    pub fn frame(&mut self) -> WorldFrame {
        let energy_change = self.live.energy_change();
        let LiveWorld { world, start_heights, tunnel_check, tunnelled, preview, recent, .. } = &self.live;
        let mut world_view = world.world_view();
        if let Some(Some(preview)) = preview.as_ref().filter(|_| world_view.tiles.is_empty()) {
            (world_view.cell_size, world_view.tiles) = (preview.world_view.cell_size, preview.world_view.tiles.clone());
        }
        WorldFrame {
            scene: Arc::clone(&self.source.scene),
            file: self.source.file.clone(),
            scene_settings: self.source.settings,
            start_heights: start_heights.clone(),
            options: *world.options(),
            threads: world.threads(),
            paths: self.live.has_paths.then(|| tunnel_check.paths.clone()),
            collisions: world.collisions().to_vec(),
            preview: preview.clone(),
            selected: self.live.selected.and_then(|serial| world_view.find(serial)),
            recent: recent.clone(),
            energy_change,
            tunnelled: Some(tunnelled.ids()).filter(|ids| self.live.checks_tunnelling() || !ids.is_empty()),
            tunnelled_counts: tunnelled.counts(),
            asleep: world.is_settling().then(|| world.asleep_count()),
            is_full: world.is_full(),
            has_stall: self.live.has_stall,
            history: [UndoDirection::Back, UndoDirection::Forward]
                .map(|direction| Some(self.history.next(direction)?.0)),
            unsaved: self.source.is_unsaved(world.settings()).then_some(self.revision),
            jump: self.jump.take(),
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

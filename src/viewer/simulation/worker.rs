//! Carries out orders.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use super::edits::Edit;
use super::history::{History, Moment, Way};
use super::orders::{Gesture, Order};
use super::origin::Origin;
use super::reports::{Batch, Frame, Jump, Report};
use super::stepping::Stage;
use super::studies::Studies;
use crate::engine::{CancelCheck, Engine, Options, World};
use crate::formats::{LoadError, Remedy, StateFormat};
use crate::model::{Appearance, Presentation, Settings, StartHeights};
use crate::scene::{Built, Scene};
use crate::viewer::files::UserFile;
use crate::viewer::platform::{self, IS_BROWSER, MOST_BALLS};

type Outcome = Result<Option<Report>, Box<dyn Error>>;

/// Above this, one step of the reference engine would hold up every other order for seconds.
pub const MOST_REFERENCE_BALLS: usize = if IS_BROWSER { 3000 } else { 20_000 };

const CHANGE_OF_SCENE: &str = "the change of scene";

pub struct Worker {
    pub(super) stage: Stage,
    origin: Origin,
    history: History,
    /// The gesture whose edits the latest moment of the history undoes.
    recorded: Option<Gesture>,
    /// As in a [`Frame`].
    revision: u64,
    studies: Studies,
    batch: Option<Batch>,
    pub(super) orders_done: u64,
}

impl Worker {
    pub fn new(scene: Scene, world: World) -> Self {
        let file = scene.file().map(UserFile::at);
        let origin = Origin::new(scene, file, *world.settings());
        let (history, recorded, revision, studies, batch, orders_done) = Default::default();
        Self { stage: Stage::new(world), origin, history, recorded, revision, studies, batch, orders_done }
    }

    /// Changes the physics as the user might have, but with nothing to undo.
    #[cfg(any(test, target_family = "wasm"))]
    pub fn with_physics(mut self, physics: Settings) -> Result<Self, String> {
        self.stage.edit(Edit::SetPhysics(physics)).map(|_| self)
    }

    /// For a world that began before its scene was saved.
    pub fn with_start_heights(mut self, start_heights: StartHeights) -> Self {
        self.stage.start_heights = start_heights;
        self
    }

    pub fn select(&mut self, id: Option<usize>) {
        self.stage.select(id);
    }

    /// Work that comes in parts stops after about `time`, and `is_cancelled` can end a step.
    pub(super) fn obey(&mut self, order: Order, time: Duration, is_cancelled: CancelCheck) -> Vec<Report> {
        self.orders_done += 1;
        let before = self.reference_balls();
        let report = self.try_to_obey(order, time, is_cancelled).unwrap_or_else(|refusal| {
            let advised = refusal.downcast_ref::<LoadError>().map(|error| error.advising(name_of_remedy));
            Some(Report::Refused(advised.unwrap_or(refusal.to_string())))
        });
        // A file that was refused must not stand in for the scene's own.
        self.origin.file.iter().for_each(|file| file.folder.mount());
        // A command line may ask for more, and gets it until the count changes.
        let is_over_limit = self.reference_balls() != before && self.reference_balls() > MOST_REFERENCE_BALLS;
        report.into_iter().chain(is_over_limit.then(|| self.leave_reference_engine())).collect()
    }

    /// How many balls the reference engine has to step.
    fn reference_balls(&self) -> usize {
        let world = &self.stage.world;
        if world.options().engine == Engine::Reference { world.ball_count() } else { 0 }
    }

    fn leave_reference_engine(&mut self) -> Report {
        let exact = Options { engine: Engine::Exact, cell_size: None, ..*self.stage.world.options() };
        let note =
            format!("The exact engine takes over: the reference is too slow for over {MOST_REFERENCE_BALLS} balls.");
        self.configure(exact).map_or_else(|error| Report::Refused(error.to_string()), |()| Report::Noted(note))
    }

    fn try_to_obey(&mut self, order: Order, time: Duration, is_cancelled: CancelCheck) -> Outcome {
        match order {
            Order::Advance { steps, recording } => {
                let advanced =
                    self.stage.advance((steps, time), recording, is_cancelled, self.batch.get_or_insert_default());
                return Ok(advanced.err().map(|wedge| Report::Wedged(wedge.to_string())));
            }
            Order::Load(scene) => return self.load(*scene, None, Jump::ToAnotherScene, CHANGE_OF_SCENE),
            Order::Open { file, separate } => {
                file.folder.mount();
                let scene = Scene::open(&file.path)?;
                let scene = if separate { scene.with_separation() } else { scene };
                return self.load(scene, Some(file), Jump::ToAnotherScene, CHANGE_OF_SCENE);
            }
            Order::Restart { balls, seed } => {
                let name = match (balls, seed) {
                    (Some(_), _) => "the new number of balls",
                    (None, Some(_)) => "the new seed",
                    (None, None) => "the restart",
                };
                let scene = balls.into_iter().fold(self.origin.scene.reread()?, Scene::with_balls);
                let scene = seed.into_iter().fold(scene, Scene::with_seed);
                let is_regenerated = self.origin.is_regenerated || balls.is_some() || seed.is_some();
                let report = self.load(scene, self.origin.file.clone(), Jump::Within, name)?;
                self.origin.is_regenerated = is_regenerated;
                return Ok(report);
            }
            Order::Cancel(gesture) => return self.cancel(gesture),
            Order::Undo => return self.travel(Way::Back),
            Order::Redo => return self.travel(Way::Forward),
            Order::Save { stem, format, presentation } => return self.save(&stem, format, presentation),
            Order::Edit(edit, gesture) => self.edit(edit, gesture)?,
            Order::Foresee => self.stage.foresee(is_cancelled),
            Order::Configure(options) => self.configure(options)?,
            Order::Select(id) => self.select(id),
            Order::Study(study) => self.studies.begin(study, &self.stage.world),
            Order::GoOnStudying => self.studies.go_on(time, is_cancelled)?,
            Order::Rest => {}
        }
        Ok(None)
    }

    fn moment(&self) -> Moment {
        let Stage { world, start_heights, tunnelled, .. } = &self.stage;
        Moment {
            origin: self.origin.clone(),
            state: world.state(),
            start_heights: start_heights.clone(),
            tunnelled: tunnelled.clone(),
        }
    }

    fn edit(&mut self, edit: Edit, gesture: Gesture) -> Result<(), String> {
        // A stroke comes with every frame, and until it meets something each would copy the whole world for nothing.
        if edit.misses(&self.stage.world) {
            return Ok(());
        }
        let (name, is_of_things) = (edit.name(), !matches!(edit, Edit::SetPhysics(_) | Edit::Pull(_)));
        let before = (self.recorded != Some(gesture)).then(|| self.moment());
        if self.stage.edit(edit)? {
            before.into_iter().for_each(|before| self.history.record(name, before));
            (self.recorded, self.revision) = (Some(gesture), self.revision + 1);
            self.studies.forget_cell_sizes();
            self.origin.is_edited |= is_of_things;
        }
        Ok(())
    }

    fn configure(&mut self, options: Options) -> Result<(), crate::OptionsError> {
        let old = *self.stage.world.options();
        self.stage.world.set_options(options)?;
        self.stage.coming = None;
        if options.engine != old.engine {
            (self.stage.has_paths, self.stage.start_energy) = (false, None);
        }
        if (options.engine, options.threads) != (old.engine, old.threads) {
            self.studies.forget_cell_sizes();
        }
        Ok(())
    }

    /// The options for a world that is reached by `jump`. A cell size means nothing in another scene's units.
    fn options_after(&self, jump: Jump) -> Options {
        let options = *self.stage.world.options();
        Options { cell_size: options.cell_size.filter(|_| jump == Jump::Within), ..options }
    }

    /// `name` is what the user would call this, after "Undo".
    fn load(&mut self, scene: Scene, file: Option<UserFile>, jump: Jump, name: &'static str) -> Outcome {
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
            world.set_settings(with_changes(start.settings(), &self.origin.settings, self.stage.world.settings()))?;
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
        if self.origin.is_edited
            || (jump == Jump::ToAnotherScene && self.origin.is_unsaved(self.stage.world.settings()))
        {
            notes.push("Your edits are gone. Undo (Ctrl+Z) brings them back.".into());
        }
        self.history.record(name, self.moment());
        self.enter(Origin::new(scene, file, *start.settings()), world);
        self.stage.start_heights = start_heights;
        Ok(Some(Report::Jumped(jump, notes.join("\n"))))
    }

    fn travel(&mut self, way: Way) -> Outcome {
        let (verb, done) = if way == Way::Back { ("undo", "Undid") } else { ("redo", "Redid") };
        let (name, moment) = self.history.next(way).ok_or(format!("There is nothing to {verb}"))?;
        let is_same_scene = moment.origin.scene.name() == self.origin.scene.name();
        let jump = if is_same_scene { Jump::Within } else { Jump::ToAnotherScene };
        let (report, world) =
            (Report::Jumped(jump, format!("{done} {name}")), World::new(&moment.state, self.options_after(jump))?);
        if let Some(moment) = self.history.go(way, self.moment()) {
            self.return_to(moment, world);
        }
        Ok(Some(report))
    }

    fn cancel(&mut self, gesture: Gesture) -> Outcome {
        let Some((_, moment)) = self.history.next(Way::Back).filter(|_| self.recorded == Some(gesture)) else {
            return Ok(None);
        };
        let world = World::new(&moment.state, self.options_after(Jump::Within))?;
        if let Some(moment) = self.history.cancel() {
            self.return_to(moment, world);
        }
        Ok(Some(Report::Jumped(Jump::Within, String::new())))
    }

    /// `world` has the moment's state.
    fn return_to(&mut self, Moment { origin, start_heights, tunnelled, .. }: Moment, world: World) {
        self.enter(origin, world);
        (self.stage.start_heights, self.stage.tunnelled) = (start_heights, tunnelled);
    }

    fn enter(&mut self, origin: Origin, world: World) {
        (self.origin, self.stage, self.recorded) = (origin, Stage::new(world), None);
        self.revision += 1;
        self.studies.forget_cell_sizes();
        // The order to advance is still answered, but not with another world's figures.
        self.batch = self.batch.take().map(|_| Batch::default());
    }

    fn save(&mut self, stem: &str, format: StateFormat, presentation: Presentation) -> Outcome {
        let (mut state, extension) =
            (self.stage.world.state(), if format == StateFormat::Scene { "toml" } else { "snap" });
        if format == StateFormat::Scene {
            // They were drawn in any order, and a file can call only the last ones pegs.
            state.obstacles.segments.sort_by_key(|segment| segment.from == segment.to);
        }
        let appearance = Appearance { presentation, start_heights: Some(self.stage.start_heights.clone()) };
        let file = platform::save(stem, extension, |mut out| format.write(&state, &appearance, &mut out))?;
        if format == StateFormat::Scene {
            // From now on, Restart comes back to this.
            file.folder.mount();
            self.origin = Origin::new(Scene::open(&file.path)?, Some(file.clone()), *state.settings());
        }
        Ok(Some(Report::Saved(file.path)))
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn snapshot(&self, presentation: &Presentation) -> std::io::Result<Vec<u8>> {
        let mut contents = Vec::new();
        let appearance =
            Appearance { presentation: presentation.clone(), start_heights: Some(self.stage.start_heights.clone()) };
        StateFormat::Snapshot.write(&self.stage.world.state(), &appearance, &mut contents).map(|()| contents)
    }

    pub fn frame(&mut self) -> Frame {
        let (selected, is_watching) = (self.stage.selected(), self.stage.is_watching());
        let Stage { world, start_heights, watch, tunnelled, has_paths, coming, recent, start_energy, .. } =
            &mut self.stage;
        let mut world_view = world.world_view().into_owned();
        if let Some(Some(coming)) = coming.as_ref().filter(|_| world_view.tiles.is_empty()) {
            (world_view.cell_size, world_view.tiles) = (coming.world_view.cell_size, coming.world_view.tiles.clone());
        }
        let energy: f64 = world_view.balls.iter().map(|stored| stored.ball.energy(world.settings())).sum();
        Frame {
            scene: Arc::clone(&self.origin.scene),
            file: self.origin.file.clone(),
            scene_settings: self.origin.settings,
            start_heights: start_heights.clone(),
            options: *world.options(),
            threads: world.threads(),
            paths: has_paths.then(|| watch.paths.clone()),
            collisions: world.collisions().to_vec(),
            coming: coming.clone(),
            selected: selected.and_then(|id| world_view.balls.find(id)),
            recent: recent.clone(),
            energy_change: Some(energy / *start_energy.get_or_insert(energy) - 1.0).filter(|change| change.is_finite()),
            tunnelled: Some(tunnelled.ids()).filter(|ids| is_watching || !ids.is_empty()),
            tunnelled_counts: tunnelled.counts(),
            asleep: world.settings().is_settling().then(|| world.asleep_count()),
            history: [Way::Back, Way::Forward].map(|way| Some(self.history.next(way)?.0)),
            is_unsaved: self.origin.is_unsaved(world.settings()),
            #[cfg(any(test, target_family = "wasm"))]
            revision: self.revision,
            study: self.studies.progress(),
            cell_curve: self.studies.cell_curve.clone(),
            timings: self.studies.timings.clone(),
            batch: self.batch.take(),
            orders_done: self.orders_done,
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

//! What makes two results comparable: they stepped the same balls through the same steps to the same end.

use super::{Effort, MeasureError, Measurement, Watcher, watched_steps};
use crate::counting::counted;
use crate::engine::{Engine, Options, World};
use crate::scene::Scene;

#[derive(Clone, Debug)]
pub struct WorkId {
    pub scene: String,
    pub balls: usize,
    pub warmup: u64,
    pub steps: u64,
    /// `None` until the steps have been taken.
    pub checksum: Option<String>,
}

impl WorkId {
    pub fn of(Measurement { scene, balls, warmup, steps, checksum, .. }: &Measurement) -> Self {
        Self { scene: scene.clone(), balls: *balls, warmup: *warmup, steps: *steps, checksum: Some(checksum.clone()) }
    }

    /// A scene may have been renamed, so its name does not count.
    pub fn matches(&self, old: &Measurement) -> bool {
        (self.balls, self.warmup, self.steps) == (old.balls, old.warmup, old.steps)
            && self.checksum.as_ref().is_none_or(|checksum| *checksum == old.checksum)
    }

    /// Fails if a scene is on both sides with different work, or if the sides share none.
    pub fn check_comparable(new: &[Self], old: &[Measurement]) -> Result<(), String> {
        const HINT: &str =
            "use the same scene, seed, dt and steps, or save the old results anew if the physics has changed";
        let is_shared = |work: &Self| old.iter().any(|old| work.matches(old));
        let is_left = |old: &&Measurement| !new.iter().any(|work| work.matches(old));
        for work in new.iter().filter(|work| !is_shared(work)) {
            if let Some(namesake) =
                old.iter().filter(is_left).find(|old| (&old.scene, old.balls) == (&work.scene, work.balls))
            {
                return Err(format!(
                    "different work cannot be compared: the new is {work}, and the old is {}; {HINT}",
                    Self::of(namesake)
                ));
            }
        }
        if new.iter().any(is_shared) {
            return Ok(());
        }
        let list = |works: Vec<String>| if works.is_empty() { "no result".into() } else { works.join("; ") };
        let (new, old) = (new.iter().map(Self::to_string), old.iter().map(|old| Self::of(old).to_string()));
        Err(format!(
            "different work cannot be compared: the new has {}, and the old has {}",
            list(new.take(8).collect()),
            list(old.take(8).collect())
        ))
    }

    /// [`check_comparable`](Self::check_comparable) for jobs that have yet to be timed. The checksums, which take an
    /// untimed run, come last.
    pub fn check_jobs(
        jobs: &[(Scene, Effort)],
        options: Options,
        old: &[Measurement],
        watcher: &dyn Watcher,
    ) -> Result<(), MeasureError> {
        let mut works = Vec::new();
        for (scene, effort) in jobs {
            let start = scene.build()?;
            let (warmup, steps) = effort.steps_for(&start, options.engine);
            works.push(Self { scene: scene.name().into(), balls: start.balls().len(), warmup, steps, checksum: None });
        }
        Self::check_comparable(&works, old).map_err(MeasureError::Baseline)?;
        // The exact engine reaches the reference engine's state much sooner.
        let engine = if options.engine == Engine::Reference { Engine::Exact } else { options.engine };
        for ((scene, _), work) in jobs.iter().zip(&mut works) {
            if old.iter().any(|old| work.matches(old)) {
                let steps = work.warmup.saturating_add(work.steps);
                watcher.begin(&format!("{}: checking the baseline", work.scene), steps);
                let mut world =
                    World::new(&scene.build()?, Options { engine, threads: options.threads, ..Options::default() })?;
                watched_steps(&mut world, watcher, steps)?;
                work.checksum = Some(world.checksum().to_string());
            }
        }
        Self::check_comparable(&works, old).map_err(MeasureError::Baseline)
    }
}

impl std::fmt::Display for WorkId {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { scene, balls, warmup, steps, checksum } = self;
        let (balls, warmup, steps) =
            (counted(*balls, "ball"), counted(*warmup, "warm-up step"), counted(*steps, "step"));
        write!(out, "{scene} with {balls}, {warmup} and {steps}")?;
        checksum.as_ref().map_or(Ok(()), |checksum| write!(out, " (checksum {checksum})"))
    }
}

//! What makes two results comparable: they stepped the same balls through the same steps to the same end.

use super::{Effort, Harness, MeasureResult, Measurement, watched_steps};
use crate::counting::counted;
use crate::scene::Scene;

/// Why two sets of results cannot be compared.
#[derive(Debug, thiserror::Error)]
#[error("different work cannot be compared: {0}")]
pub struct DifferentWork(pub(super) String);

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
    pub fn of(result @ Measurement { scene, warmup, steps, checksum, .. }: &Measurement) -> Self {
        Self {
            scene: scene.clone(),
            balls: result.scene_balls(),
            warmup: *warmup,
            steps: *steps,
            checksum: Some(checksum.clone()),
        }
    }

    /// A scene may have been renamed, so its name does not count.
    pub fn matches(&self, old: &Measurement) -> bool {
        (self.balls, self.warmup, self.steps) == (old.scene_balls(), old.warmup, old.steps)
            && self.checksum.as_ref().is_none_or(|checksum| *checksum == old.checksum)
    }

    /// Fails if a scene is on both sides with different work, or if the sides share none.
    pub fn check_comparable(new: &[Self], old: &[Measurement]) -> Result<(), DifferentWork> {
        const HINT: &str =
            "use the same scene, seed, dt and steps, or save the old results anew if the physics has changed";
        let is_shared = |work: &Self| old.iter().any(|old| work.matches(old));
        let is_left = |old: &&Measurement| !new.iter().any(|work| work.matches(old));
        for work in new.iter().filter(|work| !is_shared(work)) {
            let mut left = old.iter().filter(is_left);
            if let Some(namesake) =
                left.find(|old| (&old.scene, old.scene_balls()) == (&work.scene, work.balls)).map(Self::of)
            {
                return Err(DifferentWork(format!("the new is {work}, and the old is {namesake}; {HINT}")));
            }
        }
        if new.iter().any(is_shared) {
            return Ok(());
        }
        let (new, old) = (list(new.iter().cloned()), list(old.iter().map(Self::of)));
        Err(DifferentWork(format!("the new has {new}, and the old has {old}")))
    }

    /// [`check_comparable`](Self::check_comparable) for jobs that have yet to be timed. The checksums, which take an
    /// untimed run, come last.
    pub fn check_jobs(jobs: &[(Scene, Effort)], old: &[Measurement], harness: &Harness) -> MeasureResult {
        let mut works = Vec::new();
        for (scene, effort) in jobs {
            let start = scene.build()?;
            let (warmup, steps) = effort.steps_for(&start, harness.options.engine);
            works.push(Self { scene: scene.name().into(), balls: start.balls().len(), warmup, steps, checksum: None });
        }
        Self::check_comparable(&works, old)?;
        for ((scene, _), work) in jobs.iter().zip(&mut works) {
            if old.iter().any(|old| work.matches(old)) {
                let steps = work.warmup.saturating_add(work.steps);
                harness.watcher.begin(&format!("{}: checking the baseline", work.scene), steps);
                let mut world = harness.untimed_world(&scene.build()?)?;
                watched_steps(&mut world, harness.watcher, steps)?;
                work.checksum = Some(world.checksum().to_string());
            }
        }
        Ok(Self::check_comparable(&works, old)?)
    }
}

/// The first few.
fn list(works: impl Iterator<Item = WorkId>) -> String {
    works.take(8).map(|work| work.to_string()).reduce(|list, next| list + "; " + &next).unwrap_or("no result".into())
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

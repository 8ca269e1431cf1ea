//! A world that is being watched: its steps, and what is noted about them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::edits::{Edit, Effect, Pull};
use super::orders::Recording;
use super::reports::Batch;
use super::tunnelled::Tunnelled;
use crate::engine::{BallHandle, CancelCheck, Paths, StepError, TunnelCheck, World};
use crate::model::{Party, StartHeights};
use crate::physics::{Collision, Wedge};
use crate::render::RecordedStep;

/// How many of the selected ball's collisions are remembered.
const RECENT_COLLISIONS: usize = 8;
/// Up to this many balls, watching for tunnelling costs too little to notice, so every engine shows its count.
const ALWAYS_WATCHED_BALLS: usize = 1000;

pub struct Stage {
    pub world: World,
    pub start_heights: StartHeights,
    pub watch: TunnelCheck,
    pub tunnelled: Tunnelled,
    /// Whether `watch` has the paths of the last step.
    pub has_paths: bool,
    /// As in a [`Frame`](super::Frame).
    pub coming: Option<Option<Arc<RecordedStep>>>,
    pull: Option<Pull>,
    selected: Option<BallHandle>,
    pub recent: VecDeque<(u64, Collision)>,
    /// `None` after an edit, until the next frame measures it anew.
    pub start_energy: Option<f64>,
}

impl Stage {
    pub fn new(world: World) -> Self {
        let (watch, tunnelled, has_paths, coming, pull, selected, recent, start_energy) = Default::default();
        Self {
            start_heights: StartHeights::of(&world.world_view()),
            world,
            watch,
            tunnelled,
            has_paths,
            coming,
            pull,
            selected,
            recent,
            start_energy,
        }
    }

    pub fn select(&mut self, id: Option<usize>) {
        (self.selected, self.recent) = (id.and_then(|id| self.world.handle(id).ok()), VecDeque::new());
    }

    pub fn selected(&self) -> Option<usize> {
        self.world.id_of(self.selected?).ok()
    }

    pub fn is_watching(&self) -> bool {
        let is_cheap = self.world.ball_count() <= ALWAYS_WATCHED_BALLS;
        !self.world.obstacles().is_empty() && (is_cheap || TunnelCheck::is_needed_for(self.world.options().engine))
    }

    /// Returns whether anything changed.
    pub fn edit(&mut self, edit: Edit) -> Result<bool, String> {
        if let Edit::Pull(pull) = edit {
            self.pull = pull;
        }
        let keeps_energy = matches!(edit, Edit::Add(_) | Edit::Move(..) | Edit::Delete(_) | Edit::DeleteAlong(_));
        match edit.apply(&mut self.world)? {
            Effect::Nothing => return Ok(false),
            Effect::Changed => {}
            Effect::Erased(mut ids) => {
                ids.sort_unstable();
                self.start_heights.forget(self.world.ball_count() + ids.len(), &ids);
                self.tunnelled.forget(&ids);
                self.recent.clear();
                self.has_paths = false;
            }
        }
        (self.coming, self.start_energy) = (None, self.start_energy.filter(|_| keeps_energy));
        Ok(true)
    }

    /// Takes up to `steps` steps, but begins none after `time`.
    pub fn advance(
        &mut self,
        (steps, time): (u64, Duration),
        recording: Recording,
        is_cancelled: CancelCheck,
        batch: &mut Batch,
    ) -> Result<(), Wedge> {
        let (started, is_watching) = (Instant::now(), self.is_watching());
        self.world.record_collisions(self.selected.is_some());
        for left in (0..steps).rev() {
            if let Some(pull) = self.pull {
                pull.apply(&mut self.world);
                self.start_energy = None;
            }
            // Time can end a batch at any step, so any of the later ones may be its last.
            let may_be_last = left == 0 || steps <= 3 || started.elapsed() > time / 2;
            let is_recorded = recording == Recording::Every || (recording == Recording::Last && may_be_last);
            (self.has_paths, self.coming) = (false, None);
            let step_started = Instant::now();
            batch.counts += match self.watch.step_with(&mut self.world, is_watching, is_recorded, is_cancelled) {
                Ok(counts) => counts,
                Err(StepError::Wedged(wedge)) => return Err(wedge),
                Err(StepError::Cancelled) => break,
            };
            batch.time += step_started.elapsed();
            self.tunnelled.add(self.world.options().engine, std::mem::take(&mut self.watch.culprits));
            batch.steps += 1;
            batch.profile += self.world.profile();
            self.has_paths = is_watching || is_recorded;
            if recording == Recording::Every {
                batch.turns.extend(self.watch.paths.turns(&self.world));
            }
            self.note_collisions();
            if started.elapsed() > time {
                break;
            }
        }
        Ok(())
    }

    fn note_collisions(&mut self) {
        let Some(id) = self.selected() else { return };
        let is_its_own = |collision: &&Collision| collision.ball == id || collision.other == Party::Ball(id);
        for &collision in self.world.collisions().iter().filter(is_its_own) {
            self.recent.push_front((self.world.steps(), collision));
            self.recent.truncate(RECENT_COLLISIONS);
        }
    }

    pub fn foresee(&mut self, is_cancelled: CancelCheck) {
        let record = |mut copy: World| {
            let mut paths = Paths::default();
            paths.record_step(&mut copy, is_cancelled).ok()?;
            Some(Arc::new(RecordedStep {
                world_view: copy.world_view().into_owned(),
                paths,
                collisions: copy.collisions().into(),
            }))
        };
        self.coming = Some(World::new(&self.world.state(), *self.world.options()).ok().and_then(record));
    }
}

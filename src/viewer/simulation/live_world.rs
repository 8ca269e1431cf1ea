//! The world that is shown: its steps, and what is noted about them.

use std::collections::{BTreeSet, VecDeque};
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::drag::Drag;
use super::edits::{Edit, EditError, Pull};
use super::protocol::{PathRecording, StepBatch, StepPreview};
use crate::choice::Choice;
use crate::engine::{CancelCheck, Engine, StepError, TunnelCheck, World};
use crate::formats::StateFormat;
use crate::model::{Appearance, Presentation, StartHeights, State};
use crate::physics::{Collision, Wedge};
use crate::render::RecordedStep;

/// How many of the selected ball's collisions are remembered.
const RECENT_COLLISIONS: usize = 8;
/// Up to this many balls, watching for tunnelling costs too little to notice, so every engine shows its count.
const ALWAYS_CHECKED_BALLS: usize = 1000;

pub struct LiveWorld {
    pub world: World,
    pub start_heights: StartHeights,
    pub tunnel_check: TunnelCheck,
    pub tunnelled: Tunnelled,
    /// Whether `tunnel_check` has the paths of the last step.
    pub has_paths: bool,
    pub preview: Option<StepPreview>,
    pull: Option<Pull>,
    drag: Option<Drag>,
    pub has_stall: bool,
    /// A serial number.
    pub selected: Option<u64>,
    pub recent: VecDeque<(u64, Collision)>,
    /// `None` after an edit, until the next frame measures it anew.
    pub start_energy: Option<f64>,
}

impl LiveWorld {
    pub fn new(world: World) -> Self {
        let (tunnel_check, tunnelled, has_paths, preview, pull, drag, has_stall, selected, recent, start_energy) =
            Default::default();
        let start_heights = StartHeights::of(&world.world_view());
        Self {
            world,
            start_heights,
            tunnel_check,
            tunnelled,
            has_paths,
            preview,
            pull,
            drag,
            has_stall,
            selected,
            recent,
            start_energy,
        }
    }

    pub fn select(&mut self, serial: Option<u64>) {
        (self.selected, self.recent) = (serial, VecDeque::new());
    }

    /// As it would be if the user let go of what is being dragged.
    pub fn state(&self) -> State {
        let Some(drag) = &self.drag else { return self.world.state() };
        let mut released = self.world.clone();
        drag.release(&mut released);
        released.state()
    }

    pub fn checks_tunnelling(&self) -> bool {
        let is_cheap = self.world.ball_count() <= ALWAYS_CHECKED_BALLS;
        !self.world.obstacles().is_empty() && (is_cheap || TunnelCheck::is_needed_for(self.world.options().engine))
    }

    /// As in a [`WorldFrame`](super::WorldFrame).
    pub fn energy_change(&mut self) -> Option<f64> {
        let energy = self.world.energy();
        Some(energy / *self.start_energy.get_or_insert(energy) - 1.0).filter(|change| change.is_finite())
    }

    /// Returns whether anything changed.
    pub fn edit(&mut self, edit: Edit) -> Result<bool, EditError> {
        let keeps_energy =
            !matches!(edit, Edit::SetPhysics(_) | Edit::Pour(_) | Edit::Launch(_) | Edit::Erase(_) | Edit::Pull(_));
        let rows = self.world.rows();
        match edit {
            Edit::Pull(pull) => self.pull = pull,
            Edit::Drag(Some((handle, goal))) => Drag::aim(&mut self.drag, handle, goal, &mut self.world)?,
            Edit::Drag(None) => self.drag.iter_mut().for_each(|drag| drag.is_held = false),
            _ => self.drag.take().into_iter().for_each(|drag| drag.release(&mut self.world)),
        }
        if !edit.apply(&mut self.world)? {
            return Ok(false);
        }
        self.has_paths &= self.world.rows() >= rows;
        (self.preview, self.start_energy) = (None, self.start_energy.filter(|_| keeps_energy));
        Ok(true)
    }

    /// Takes up to `steps` steps, but begins none after `time`.
    pub fn advance(
        &mut self,
        (steps, time): (u64, Duration),
        recording: PathRecording,
        is_cancelled: CancelCheck,
        batch: &mut StepBatch,
    ) -> Result<(), Wedge> {
        let (started, checks_tunnelling) = (Instant::now(), self.checks_tunnelling());
        self.world.record_collisions(self.selected.is_some());
        for left in (0..steps).rev() {
            if let Some(pull) = self.pull {
                pull.apply(&mut self.world);
                self.start_energy = None;
            }
            self.drag.take_if(|drag| !drag.steer(&mut self.world, self.has_stall));
            // Time can end a batch at any step, so any of the later ones may be its last.
            let may_be_last = left == 0 || steps <= 3 || started.elapsed() > time / 2;
            let is_recorded = recording == PathRecording::Every || (recording == PathRecording::Last && may_be_last);
            (self.has_paths, self.preview) = (false, None);
            let step_started = Instant::now();
            let counts =
                match self.tunnel_check.step_with(&mut self.world, checks_tunnelling, is_recorded, is_cancelled) {
                    Ok(counts) => counts,
                    Err(StepError::Wedged(wedge)) => return Err(wedge),
                    Err(StepError::Cancelled) => break,
                };
            batch.time += step_started.elapsed();
            batch.counts += counts;
            self.has_stall = counts.stalls > 0;
            self.tunnelled.add(self.world.options().engine, std::mem::take(&mut self.tunnel_check.culprits));
            batch.steps += 1;
            batch.profile += self.world.profile();
            self.has_paths = checks_tunnelling || is_recorded;
            if recording == PathRecording::Every {
                batch.turns.extend(self.tunnel_check.paths.turns(&self.world));
            }
            self.note_collisions();
            if started.elapsed() > time {
                break;
            }
        }
        Ok(())
    }

    fn note_collisions(&mut self) {
        let Some(serial) = self.selected else { return };
        let is_its_own = |collision: &&Collision| collision.serials.contains(&serial);
        for &collision in self.world.collisions().iter().filter(is_its_own) {
            self.recent.push_front((self.world.steps(), collision));
            self.recent.truncate(RECENT_COLLISIONS);
        }
    }

    pub fn write(&self, format: StateFormat, presentation: Presentation, mut out: &mut dyn Write) -> io::Result<()> {
        let mut state = self.state();
        if format == StateFormat::Scene {
            // They were drawn in any order, and a file can call only the last ones pegs.
            state.obstacles = state.obstacles.with_pegs_last();
        }
        format.write(&state, &Appearance { presentation, start_heights: Some(self.start_heights.clone()) }, &mut out)
    }

    pub fn preview_step(&mut self, is_cancelled: CancelCheck) {
        self.preview = Some(RecordedStep::take(&mut self.world.clone(), is_cancelled).map(Arc::new));
    }
}

/// The serial numbers of the balls that have passed through an obstacle, by the [`Engine`] that let them.
#[derive(Clone, Default)]
pub struct Tunnelled([BTreeSet<u64>; Engine::ALL.len()]);

impl Tunnelled {
    pub fn add(&mut self, engine: Engine, ids: BTreeSet<u64>) {
        self.0[engine as usize].extend(ids);
    }

    /// Under any engine, in order.
    pub fn ids(&self) -> Vec<u64> {
        self.0.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// By [`Engine`].
    pub fn counts(&self) -> [usize; Engine::ALL.len()] {
        self.0.each_ref().map(BTreeSet::len)
    }
}

//! A state that is being put together, and where each of its parts came from.

use std::ops::Range;
use std::path::Path;

use crate::formats::xyz::Cell;
use crate::formats::{Listed, LoadError, Problem, Remedy};
use crate::geometry::Vec2;
use crate::memory::{BYTES_PER_BALL, bytes_for_losses};
use crate::model::{Obstacles, Party, Settings, State, StateError};
use crate::random::Random;
use crate::scene::file::SceneFile;
use crate::scene::origins::{Origins, Source};
use crate::scene::values::{Finite, Two};

/// What the caller has changed.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::scene) struct Overrides {
    pub balls: Option<usize>,
    pub seed: Option<u64>,
    pub dt: Option<f64>,
    pub frame: Option<f64>,
    pub radius: Option<f64>,
    pub separate: bool,
    pub settle: Option<bool>,
}

pub(super) struct Assembler<'a> {
    pub name: &'a str,
    pub file: &'a SceneFile,
    pub folder: &'a Path,
    pub seed: u64,
    pub overrides: Overrides,
    pub state: State,
    pub ball_origins: Origins,
    /// By kind.
    pub obstacle_origins: [Origins; 2],
    /// The index among the segments at which those of the `[[peg]]` tables begin.
    pub first_peg: usize,
    /// The box that the last file of balls gave.
    pub cell: Cell,
    pub notes: Vec<String>,
    /// Each generated swarm's index among the swarms, and its balls.
    pub generated: Vec<(usize, Range<usize>)>,
}

impl<'a> Assembler<'a> {
    pub fn new(name: &'a str, file: &'a SceneFile, folder: &'a Path, seed: u64, overrides: Overrides) -> Self {
        let state = State::unchecked(Settings::new(1.0, 1.0), Obstacles::default(), Vec::new());
        let (ball_origins, obstacle_origins, cell, notes, generated) = Default::default();
        Self {
            name,
            file,
            folder,
            seed,
            overrides,
            state,
            ball_origins,
            obstacle_origins,
            first_peg: usize::MAX,
            cell,
            notes,
            generated,
        }
    }

    pub fn error_at(&self, span: Range<usize>, cause: impl std::fmt::Display) -> LoadError {
        Problem::at(self.file.line(&span), cause).in_file(self.name)
    }

    pub fn random(&self, purpose: &str) -> Random {
        Random::new(self.seed, purpose)
    }

    /// Checks the limit and the memory before this many more balls are made.
    pub fn make_room(&mut self, balls: usize, span: Range<usize>) -> Result<(), LoadError> {
        let total = self.state.balls.len().saturating_add(balls);
        StateError::check_ball_count(total).map_err(|error| self.error_at(span, error))?;
        self.check_memory(balls, format_args!("{balls} balls"))?;
        self.state.balls.reserve(balls);
        Ok(())
    }

    /// Checks that there is room for `what`, which takes as much as this many `balls`.
    pub fn check_memory(&self, balls: usize, what: std::fmt::Arguments) -> Result<(), LoadError> {
        let is_lossy = self.file.tables.world.get_ref().restitution.is_some_and(|share| share.0 < 1.0);
        Problem::unless_room_for(balls as u64 * (BYTES_PER_BALL + bytes_for_losses(is_lossy)), what)
            .map_err(|problem| problem.in_file(self.name))
    }

    /// Takes over a file's notes, and moves its items by the table's `offset`.
    pub fn admit<T>(
        &mut self,
        path: &Path,
        listed: Listed<T>,
        offset: Option<Two<Finite>>,
        shift: fn(&mut T, Vec2),
    ) -> (Vec<T>, Source) {
        let (Listed { mut items, lines, notes }, path) = (listed, path.display().to_string());
        self.notes.extend(notes.into_iter().map(|note| format!("{path}: {note}")));
        // Even adding zero would change the bits of -0.
        if let Some(offset) = offset {
            items.iter_mut().for_each(|item| shift(item, offset.vector()));
        }
        (items, Source::File { path, offset: offset.map_or(Vec2::ZERO, Two::vector), lines })
    }

    /// The file and line that a ball or an obstacle came from.
    pub fn locate(&self, party: Party) -> Option<(&str, usize)> {
        let (origins, id) = match party {
            Party::Ball(id) => (&self.ball_origins, id),
            _ => party.as_obstacle().map(|(kind, number)| (&self.obstacle_origins[kind as usize], number))?,
        };
        let origin = origins.of(id)?;
        Some(match &origin.source {
            Source::Table(span) => (self.name, self.file.line(span)),
            Source::File { path, lines, .. } => (path, lines[id - origin.ids.start] as usize),
        })
    }

    /// What the scene's author calls `party`.
    fn name_of(&self, party: Party) -> String {
        match party {
            Party::Segment(index) if index >= self.first_peg => format!("peg {}", index - self.first_peg),
            _ => party.to_string(),
        }
    }

    pub fn explain(&self, error: StateError) -> LoadError {
        let place = match error {
            StateError::Invalid { party, .. } => self.locate(party),
            StateError::Overlap { ball, .. } => self.locate(Party::Ball(ball)),
            _ => None,
        };
        let is_overlap = matches!(error, StateError::Overlap { .. });
        let cause = error.naming(|party| match self.locate(party).filter(|_| is_overlap) {
            Some((file, line)) if place.is_some_and(|(own, _)| own == file) => {
                format!("{} (line {line})", self.name_of(party))
            }
            Some((file, line)) => format!("{} ({file}, line {line})", self.name_of(party)),
            None => self.name_of(party),
        });
        let (file, line) = place.unwrap_or((self.name, self.file.line(&self.file.tables.world.span())));
        with_remedy(Problem::at(line, cause), &error, self.overrides).in_file(file)
    }
}

fn with_remedy(problem: Problem, error: &StateError, overrides: Overrides) -> Problem {
    match error {
        StateError::Overlap { .. } if !overrides.separate => problem.advising(Remedy::Separation),
        _ => problem,
    }
}

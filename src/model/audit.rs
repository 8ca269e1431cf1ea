//! Overlaps and escapes, measured from positions alone.

use std::fmt;

use rayon::prelude::*;

use super::{Ball, DiscIndex, RectGrid, Settings, State, StateError, overlap};
use crate::geometry::{Feature, Rect};

/// Something that a ball can touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Party {
    /// The ball with this id.
    Ball(usize),
    /// The rect at this index.
    Rect(usize),
    /// The wall at this side of the world.
    Wall(Feature),
}

impl fmt::Display for Party {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ball(id) => write!(formatter, "ball {id}"),
            Self::Rect(index) => write!(formatter, "rect {index}"),
            Self::Wall(side) => write!(formatter, "the {side} wall"),
        }
    }
}

/// How well a state keeps its balls apart, inside and moving.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// The worst depth over the sum of the two radii, a wall or a rect having radius 0.
    pub max_overlap: f64,
    /// How many centres lie outside the world or inside a rect.
    pub escaped: usize,
    /// As [`State::energy`] gives it.
    pub energy: f64,
}

impl Audit {
    /// Audits balls that need not make a [`State`], such as another engine's.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn of(settings: &Settings, rects: &[Rect], balls: &[Ball]) -> Result<Self, StateError> {
        let state = State::unchecked(*settings, rects.to_vec(), balls.to_vec());
        state.check_numbers().map(|()| audit(&state))
    }
}

pub(super) fn audit(state: &State) -> Audit {
    let finder = OverlapFinder::new(state);
    let audit_ball = |id| {
        let mut audit = Audit::default();
        finder.for_each_overlap(id, |other, overlap| {
            audit.max_overlap = audit.max_overlap.max(overlap);
            if overlap > 1.0 && !matches!(other, Party::Ball(_)) {
                audit.escaped = 1;
            }
        });
        audit
    };
    let overlaps = (0..state.balls.len()).into_par_iter().map(audit_ball).reduce(Audit::default, |a, b| Audit {
        max_overlap: a.max_overlap.max(b.max_overlap),
        escaped: a.escaped + b.escaped,
        ..a
    });
    Audit { energy: state.energy(), ..overlaps }
}

/// An overlap that is too deep for a start. The same state always names the same one.
pub(super) fn first_overlap(state: &State) -> Option<StateError> {
    let finder = OverlapFinder::new(state);
    let deepest_of = |ball| {
        let mut deepest = overlap::Deepest::default();
        finder.for_each_overlap(ball, |other, overlap| deepest.note(other, overlap));
        deepest.refuse(ball).err()
    };
    (0..state.balls.len()).into_par_iter().by_exponential_blocks().find_map_first(deepest_of)
}

struct OverlapFinder<'a> {
    state: &'a State,
    discs: DiscIndex,
    rects: RectGrid,
}

impl<'a> OverlapFinder<'a> {
    fn new(state: &'a State) -> Self {
        Self { state, discs: DiscIndex::of(&state.balls), rects: RectGrid::new(&state.rects, &state.settings.bounds()) }
    }

    /// Reports what ball `id` overlaps. A pair of balls is reported for at least one of the two.
    fn for_each_overlap(&self, id: usize, mut report: impl FnMut(Party, f64)) {
        let balls = &self.state.balls;
        let ball = &balls[id];
        overlap::for_each_with_surfaces(ball, &self.state.settings.bounds(), &self.rects, &mut report);
        self.discs.for_each_no_smaller_near(ball, |other| {
            let overlap = overlap::of_balls(ball, &balls[other]);
            if overlap > 0.0 && other != id {
                report(Party::Ball(other), overlap);
            }
        });
    }
}

//! Overlaps and escapes, measured from positions alone.

use std::fmt;

use rayon::prelude::*;

use super::{Ball, DiscIndex, RectGrid, State, StateError, limits};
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

/// How well a state keeps its balls apart and inside.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// The worst depth over the sum of the two radii, a wall or a rect having radius 0.
    pub max_overlap: f64,
    /// How many centres lie outside the world or inside a rect.
    pub escaped: usize,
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
    (0..state.balls.len()).into_par_iter().map(audit_ball).reduce(Audit::default, |a, b| Audit {
        max_overlap: a.max_overlap.max(b.max_overlap),
        escaped: a.escaped + b.escaped,
    })
}

/// An overlap that is too deep for a start. The same state always names the same one.
pub(super) fn first_overlap(state: &State) -> Option<StateError> {
    // An overlap written as exactly the limit may be computed as a hair more.
    let allowed = limits::START_OVERLAP * (1.0 + 1e-6);
    let finder = OverlapFinder::new(state);
    let deepest_of = |ball| {
        let mut deepest = None;
        finder.for_each_overlap(ball, |other, overlap| {
            if overlap > deepest.map_or(allowed, |(_, depth)| depth) {
                deepest = Some((other, overlap));
            }
        });
        deepest.map(|(other, overlap)| StateError::Overlap { ball, other, overlap })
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
        for_each_surface_overlap(ball, &self.state.settings.bounds(), &self.rects, &mut report);
        self.discs.for_each_no_smaller_near(ball, |other| {
            let overlap = ball_overlap(ball, &balls[other]);
            if overlap > 0.0 && other != id {
                report(Party::Ball(other), overlap);
            }
        });
    }
}

/// Depth over the sum of the radii; negative for balls that are apart.
fn ball_overlap(a: &Ball, b: &Ball) -> f64 {
    let reach = a.radius + b.radius;
    (reach - (a.position - b.position).length()) / reach
}

/// Reports the walls and rects that `ball` overlaps. An overlap above 1 means that its centre is past the surface.
fn for_each_surface_overlap(ball: &Ball, walls: &Rect, rects: &RectGrid, mut report: impl FnMut(Party, f64)) {
    let Ball { position, radius, .. } = *ball;
    let mut report_distance = |other, distance: f64| {
        if distance < radius {
            report(other, (radius - distance) / radius);
        }
    };
    for (side, distance) in Feature::SIDES.into_iter().zip(walls.distances_inside(position)) {
        report_distance(Party::Wall(side), distance);
    }
    rects.for_each_touching(&Rect::around(position, radius), |index, rect| {
        report_distance(Party::Rect(index as usize), rect.signed_distance(position));
    });
}

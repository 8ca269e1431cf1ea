//! Overlaps and escapes, measured from positions alone.

use rayon::prelude::*;

use super::{Ball, DiscIndex, ObstacleIndex, Party, Settings, StateError, overlap};
use crate::geometry::Rect;

/// Fewer balls than this are checked on the calling thread, so that a small state starts no pool.
const PARALLEL_BALLS: usize = 1 << 15;

/// How well a state keeps its balls apart, inside and moving.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// The worst depth over the sum of the two radii, a surface having radius 0.
    pub max_overlap: f64,
    /// How many centres lie outside the world or inside an obstacle.
    pub escaped: usize,
    /// As [`State::energy`](super::State::energy) gives it.
    pub energy: f64,
}

impl Audit {
    /// Audits the first `own` of `balls`. The rest are only there to be overlapped, and must be audited elsewhere.
    pub(crate) fn of_part(own: usize, balls: &[Ball], settings: &Settings, obstacles: &ObstacleIndex) -> Self {
        let finder = OverlapFinder::new(balls, settings, obstacles);
        let audit_ball = |id| {
            let mut audit = Self::default();
            finder.for_each_overlap(id, |other, overlap| {
                audit.max_overlap = audit.max_overlap.max(overlap);
                audit.escaped |= usize::from(overlap > 1.0 && !matches!(other, Party::Ball(_)));
            });
            audit
        };
        let overlaps = match own {
            ..PARALLEL_BALLS => (0..own).map(audit_ball).fold(Self::default(), Self::join),
            _ => (0..own)
                .into_par_iter()
                .with_min_len(PARALLEL_BALLS / 2)
                .map(audit_ball)
                .reduce(Self::default, Self::join),
        };
        Self { energy: energy(&balls[..own], settings), ..overlaps }
    }

    pub(crate) fn join(self, other: Self) -> Self {
        Self {
            max_overlap: self.max_overlap.max(other.max_overlap),
            escaped: self.escaped + other.escaped,
            energy: self.energy + other.energy,
        }
    }
}

pub(super) fn energy(balls: &[Ball], settings: &Settings) -> f64 {
    // Partial sums of a fixed size keep the rounding small.
    let part = |balls: &[Ball]| balls.iter().map(|ball| ball.energy(settings)).sum::<f64>();
    balls.chunks(1024).map(part).fold(0.0, |total, part| total + part)
}

/// An overlap that is too deep for a start. The same state always names the same one.
pub(super) fn first_overlap(balls: &[Ball], settings: &Settings, obstacles: &ObstacleIndex) -> Option<StateError> {
    let finder = OverlapFinder::new(balls, settings, obstacles);
    let deepest_of = |ball| overlap::refuse_deepest(ball, |report| finder.for_each_overlap(ball, report)).err();
    match balls.len() {
        count @ ..PARALLEL_BALLS => (0..count).find_map(deepest_of),
        count => (0..count).into_par_iter().by_exponential_blocks().find_map_first(deepest_of),
    }
}

struct OverlapFinder<'a> {
    balls: &'a [Ball],
    discs: DiscIndex,
    walls: Rect,
    obstacles: &'a ObstacleIndex,
}

impl<'a> OverlapFinder<'a> {
    fn new(balls: &'a [Ball], settings: &Settings, obstacles: &'a ObstacleIndex) -> Self {
        Self { balls, discs: DiscIndex::of(balls).across(settings.seams()), walls: settings.walls(), obstacles }
    }

    /// Reports what ball `id` overlaps. A pair of balls is reported for at least one of the two.
    fn for_each_overlap(&self, id: usize, mut report: impl FnMut(Party, f64)) {
        let (balls, ball) = (self.balls, &self.balls[id]);
        overlap::for_each_with_surfaces(ball, &self.walls, self.obstacles, &mut report);
        self.discs.for_each_no_smaller_near(ball, |other| {
            let overlap = overlap::of_balls(ball, &balls[other], self.obstacles.seams());
            if overlap > 0.0 && other != id {
                report(Party::Ball(other), overlap);
            }
        });
    }
}

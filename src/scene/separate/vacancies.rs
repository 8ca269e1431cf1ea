//! Finds the nearest place where a disc fits.
//!
//! A region is halved again and again into a tree of cells, as far as searches need. Each cell remembers the largest disc
//! that might still be centred in it. Barriers are only ever added, so that bound stays true, and later searches skip
//! what earlier ones found full. That keeps the time for a heap about linear.

use super::barriers::{Barrier, Barriers, needed_clearance};
use crate::geometry::{Rect, Vec2};
use crate::model::Ball;

/// The side of the smallest cell that is tried, as a share of the radius.
const FINEST_CELL: f64 = 1.0 / 16.0;
/// A cell that had no place for one disc is not tried again until the radius has fallen to this share.
const RETRY_RADIUS: f64 = 0.97;
/// A place may be further than the nearest by this share for each search so far, up to [`MOST_SLACK`]. Without
/// slack, every ball of a heap would search the whole rim.
const SLACK_PER_SEARCH: f64 = 2e-5;
const MOST_SLACK: f64 = 0.05;
/// Limits the time and memory spent on cracks that are millions of radii long.
const MOST_CELLS: usize = 1 << 24;
const MORE_CELLS_PER_SEARCH: usize = 64;

/// Why a disc was given no place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NoPlace {
    /// The whole region was searched.
    Full,
    /// The search ran out of cells.
    GaveUp,
}

/// What searches have learnt about one region.
pub(super) struct Vacancies {
    region: Rect,
    /// The first is the whole region.
    cells: Vec<SearchCell>,
    searches: usize,
}

#[derive(Clone, Copy)]
struct SearchCell {
    /// No disc with a larger radius is worth trying here.
    largest_radius: f64,
    /// The index of the first half, which the second follows.
    halves: Option<u32>,
}

impl SearchCell {
    const UNTRIED: Self = Self { largest_radius: f64::INFINITY, halves: None };
}

impl Vacancies {
    pub fn new(region: Rect) -> Self {
        Self { region, cells: vec![SearchCell::UNTRIED], searches: 0 }
    }

    fn slack(&self) -> f64 {
        (SLACK_PER_SEARCH * self.searches as f64).min(MOST_SLACK)
    }

    fn can_grow(&self) -> bool {
        self.cells.len() < (MOST_CELLS + MORE_CELLS_PER_SEARCH * self.searches).min(u32::MAX as usize)
    }

    /// The free place nearest to `ball`. Between calls, `barriers` may only grow. Large balls should go first.
    pub fn nearest(&mut self, ball: &Ball, barriers: &Barriers) -> Result<Vec2, NoPlace> {
        let mut search = Search {
            target: barriers.seams().opened(&self.region).grown(-ball.radius).nearest_point(ball.position),
            radius: ball.radius,
            needed: needed_clearance(ball.radius),
            range: 0.0,
            best: None,
            near: Vec::new(),
        };
        if barriers.leave_room_for(&Ball::new(search.target, ball.radius), &self.region) {
            return Ok(search.target);
        }
        self.searches += 1;
        // Widening by stages keeps the search from straying far into one half while a place is close by in the other.
        let mut range = ball.radius;
        while search.best.is_none() && range < 4.0 * self.region.size().length() {
            search.range = range;
            self.visit(0, self.region, &mut search, barriers);
            range *= 4.0;
        }
        let best = search.best.map(|place| barriers.seams().wrap(place).0);
        best.ok_or(if self.can_grow() { NoPlace::Full } else { NoPlace::GaveUp })
    }

    fn visit(&mut self, index: usize, area: Rect, search: &mut Search, barriers: &Barriers) {
        let cell = self.cells[index];
        if cell.largest_radius < search.needed || !search.is_within(&area, search.range * (1.0 - self.slack())) {
            return;
        }
        let first_half = if let Some(first_half) = cell.halves {
            first_half as usize
        } else if let Some(largest_radius) = search.try_whole(&area, &self.region, barriers) {
            self.cells[index].largest_radius = largest_radius.min(cell.largest_radius);
            return;
        } else if self.can_grow() {
            self.cells[index].halves = Some(self.cells.len() as u32);
            self.cells.extend([SearchCell::UNTRIED; 2]);
            self.cells.len() - 2
        } else {
            return;
        };
        for (side, half) in halves(&area, search.target) {
            self.visit(first_half + side, half, search, barriers);
        }
        let largest_radius = self.cells[first_half].largest_radius.max(self.cells[first_half + 1].largest_radius);
        self.cells[index].largest_radius = largest_radius.min(cell.largest_radius);
    }
}

/// One disc's search.
struct Search {
    target: Vec2,
    radius: f64,
    /// The distance that the centre must keep from every obstacle.
    needed: f64,
    /// Only places nearer to the target than this are of interest.
    range: f64,
    best: Option<Vec2>,
    /// The obstacles around the cell that is being probed.
    near: Vec<Barrier>,
}

impl Search {
    fn is_within(&self, area: &Rect, range: f64) -> bool {
        let offset = area.nearest_point(self.target) - self.target;
        offset.dot(offset) < range * range
    }

    fn offer(&mut self, place: Vec2) {
        let distance = (place - self.target).length();
        if self.best.is_none_or(|best| distance < (best - self.target).length()) {
            self.best = Some(place);
            self.range = self.range.min(distance);
        }
    }

    /// Searches a cell that is blocked or small, and bounds the radius that fits in it. Any other must be halved.
    fn try_whole(&mut self, area: &Rect, region: &Rect, barriers: &Barriers) -> Option<f64> {
        let to_corner = area.size().length() / 2.0;
        if let Some(distance) = barriers.distance_below(region, area.center(), self.needed - to_corner) {
            return Some(distance + to_corner);
        }
        if area.size().max_abs() > self.radius {
            return None;
        }
        // A nudge can leave the cell, but by less than four of the finest.
        let reach = to_corner + self.radius * (1.0 + 4.0 * FINEST_CELL);
        barriers.gather(region, area.center(), reach, &mut self.near);
        let largest_radius = self.probe(area);
        Some(if largest_radius < self.needed { largest_radius.min(RETRY_RADIUS * self.radius) } else { largest_radius })
    }

    /// Searches `area` among the obstacles in `near`, and bounds the radius that fits in it.
    fn probe(&mut self, area: &Rect) -> f64 {
        // No slack here: a cell that is entered then yields a better place or proves full, and is not entered in vain.
        if !self.is_within(area, self.range) {
            return f64::INFINITY;
        }
        let (clearance, to_corner) = (self.clearance(area.center()), area.size().length() / 2.0);
        if clearance + to_corner < self.needed {
            return clearance + to_corner;
        }
        let nearest = area.nearest_point(self.target);
        let place = if self.clearance(nearest) >= self.needed {
            nearest
        } else if area.size().max_abs() > FINEST_CELL * self.radius {
            let [(_, nearer), (_, further)] = halves(area, self.target);
            return self.probe(&nearer).max(self.probe(&further));
        } else if let Some(place) = self.nudged(nearest).or((clearance >= self.needed).then(|| area.center())) {
            place
        } else {
            return clearance;
        };
        self.offer(place);
        f64::INFINITY
    }

    fn clearance(&self, point: Vec2) -> f64 {
        self.near.iter().map(|barrier| barrier.distance(point)).fold(f64::INFINITY, f64::min)
    }

    /// Steps out of each obstacle in turn, which finds fits too tight for any cell to land on.
    fn nudged(&self, start: Vec2) -> Option<Vec2> {
        let mut point = start;
        for barrier in &self.near {
            let distance = barrier.distance(point);
            if distance < self.needed {
                point += barrier.way_out(point) * (self.radius - distance);
            }
        }
        let is_close = (point - start).length() < 4.0 * FINEST_CELL * self.radius;
        (is_close && self.clearance(point) >= self.needed).then_some(point)
    }
}

/// Cuts the longer side. Each half comes with its number, and the one nearer to `target` comes first.
fn halves(area: &Rect, target: Vec2) -> [(usize, Rect); 2] {
    let middle = area.center();
    let (low, high, is_low_nearer) = if area.width() > area.height() {
        (Rect { right: middle.x, ..*area }, Rect { left: middle.x, ..*area }, target.x < middle.x)
    } else {
        (Rect { bottom: middle.y, ..*area }, Rect { top: middle.y, ..*area }, target.y < middle.y)
    };
    if is_low_nearer { [(0, low), (1, high)] } else { [(1, high), (0, low)] }
}

//! The textbook method of most games: move every ball, find overlaps through a plain grid, push apart and reflect.
//!
//! It is here to be compared with. It is not exact: a fast ball passes through thin things, and overlaps linger. Pairs
//! are found in parallel and resolved in id order, so its result too is the same for all threads and cell sizes.

use web_time::Instant;

use super::options::cell_limit;
use super::profile::{Phase, Profile};
use super::step::{Absorbed, Outcome, StepContext, StepError, StepInput};
use super::store::{BLOCK_BALLS, Block, Extent, Store, StoredBall};
use crate::counting_sort::counting_sort;
use crate::geometry::{Feature, Rect, Vec2};
use crate::model::{Marks, Surface};
use crate::physics::{CollisionCounts, Crossing, Motion, Rules};

/// Balls for one parallel task.
const TASK_BALLS: usize = 2048;
const BALLS_BETWEEN_CANCEL_CHECKS: usize = 32;
const UNUSED_ID: u32 = u32::MAX;
/// An automatic grid has at most this many cells for each ball.
const AUTOMATIC_CELLS_PER_BALL: f64 = 8.0;

#[derive(Default)]
pub(super) struct NaiveEngine {
    /// In the order of their ids. The store is untouched until the step has succeeded.
    balls: Vec<StoredBall>,
    cell_of: Vec<u32>,
    /// Cell `i` holds `sorted[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    sorted: Vec<Disc>,
    /// One for each task.
    found: Vec<Found>,
    pairs: Vec<[u32; 2]>,
}

#[derive(Clone, Copy, Default)]
struct Disc {
    center: Vec2,
    radius: f64,
    /// Its place among the engine's balls.
    id: u32,
}

#[derive(Default)]
struct Found {
    pairs: Vec<[u32; 2]>,
    profile: Profile,
}

struct NaiveGrid {
    origin: Vec2,
    cell_size: f64,
    columns: usize,
    rows: usize,
}

impl NaiveGrid {
    /// Cells as wide as the largest ball, unless the user chose a size.
    fn new(given: Option<f64>, mut area: Rect, largest_radius: f64, balls: usize) -> Self {
        let mut cell_size = given.unwrap_or(2.0 * largest_radius);
        let limit = if given.is_some() { cell_limit(balls) } else { AUTOMATIC_CELLS_PER_BALL * balls as f64 + 1024.0 };
        let counts = |area: &Rect, size: f64| [area.width(), area.height()].map(|length| (length / size).floor() + 1.0);
        while counts(&area, cell_size).iter().product::<f64>() > limit {
            match given {
                // The outermost cells reach to infinity, so a grid that covers less is still correct.
                Some(_) => area = Rect::spanning(area.top_left(), area.center()),
                None => cell_size *= 1.25,
            }
        }
        let [columns, rows] = counts(&area, cell_size).map(|count| count as usize);
        Self { origin: area.top_left(), cell_size, columns, rows }
    }

    fn cell(&self, point: Vec2) -> (usize, usize) {
        let scaled = (point - self.origin) * (1.0 / self.cell_size);
        ((scaled.x as u32 as usize).min(self.columns - 1), (scaled.y as u32 as usize).min(self.rows - 1))
    }
}

impl NaiveEngine {
    pub fn step(&mut self, store: &mut Store, input: StepInput, outcome: &mut Outcome) -> Result<(), StepError> {
        let StepInput { context, options, threads, is_cancelled, .. } = input;
        let Outcome { counts, crossings, absorbed, profile, .. } = outcome;
        let mut clock = Instant::now();
        let (Some(any), settings) = (store.iter().next(), &context.settings) else { return Ok(()) };
        let Extent { centers: covered, radius: largest_radius, .. } = store.extent();
        let mut balls = std::mem::take(&mut self.balls);
        balls.clear();
        balls.resize(context.next_id as usize, StoredBall { id: UNUSED_ID, ..any });
        store.iter().for_each(|stored| balls[stored.id as usize] = stored);
        if balls.len() > store.len() {
            balls.retain(|stored| stored.id != UNUSED_ID);
        }
        let grid = NaiveGrid::new(options.cell_size, covered, largest_radius, balls.len());

        self.cell_of.resize(balls.len(), 0);
        let seams = &context.rules.seams;
        let advance = |(stored, cell): (&mut StoredBall, &mut u32)| {
            stored.recent_hits = 0;
            let motion = Motion::of(&stored.ball).kicked(context.rules.kick_for(&stored.contacts.unwrap_or_default()));
            let (position, laps) = seams.wrap(motion.position_after(context.rules.dt));
            let (column, row) = grid.cell(position);
            (stored.ball.position, stored.ball.velocity, *cell) =
                (position, motion.velocity, (row * grid.columns + column) as u32);
            (laps != [0; 2]).then_some(Crossing { ball: stored.id, event: None, laps, position })
        };
        let tasks = balls.chunks_mut(TASK_BALLS).zip(self.cell_of.chunks_mut(TASK_BALLS));
        let crossed =
            threads.map(tasks, |(balls, cells)| balls.iter_mut().zip(cells).filter_map(advance).collect::<Vec<_>>());
        crossings.extend(crossed.into_iter().flatten());
        let disc = |id, stored: &StoredBall| Disc { center: stored.ball.position, radius: stored.ball.radius, id };
        let placed = self.cell_of.iter().zip(&balls).enumerate();
        let discs = placed.map(|(place, (&cell, stored))| (cell as usize, disc(place as u32, stored)));
        counting_sort(discs, grid.columns * grid.rows, &mut self.starts, &mut self.sorted);
        profile.serial_lap(Phase::Grid, &mut clock);

        self.find_pairs(&grid, largest_radius, input, profile);
        StepError::if_cancelled(is_cancelled)?;
        clock = Instant::now();
        threads.sort(&mut self.pairs);
        for &[a, b] in &self.pairs {
            let (lower, higher) = balls.split_at_mut(b as usize);
            counts.ball +=
                u64::from(resolve_pair(&mut lower[a as usize], &mut higher[0], settings.restitution, &context.rules));
        }
        profile.serial_lap(Phase::Events, &mut clock);

        let finish = |balls: &mut [StoredBall]| {
            let (mut counts, mut absorbed) = (CollisionCounts::default(), Vec::new());
            for stored in balls {
                if resolve_surfaces(stored, context, &mut counts) {
                    absorbed.push(Absorbed {
                        id: stored.id,
                        disc: stored.disc(),
                        anchor: stored.calm.map(|calm| calm.anchor),
                    });
                    stored.id = UNUSED_ID;
                }
                stored.ball.velocity += context.rules.kick_for(&stored.contacts.unwrap_or_default());
            }
            (counts, absorbed)
        };
        for (own_counts, own_absorbed) in threads.map(balls.chunks_mut(TASK_BALLS), finish) {
            *counts += own_counts;
            absorbed.extend(own_absorbed);
        }
        if !absorbed.is_empty() {
            balls.retain(|stored| stored.id != UNUSED_ID);
        }
        let count = balls.len();
        store.blocks_mut().resize_with(count.div_ceil(BLOCK_BALLS), Block::default);
        threads.map(store.blocks_mut().iter_mut().zip(balls.chunks(BLOCK_BALLS)), |(block, balls)| {
            block.refill(balls.iter().copied())
        });
        self.balls = balls;
        profile.serial_lap(Phase::WriteBack, &mut clock);
        *profile += &Profile {
            hits: self.pairs.len() as u64,
            cells: (grid.columns * grid.rows) as u64,
            windows: 1,
            tiles: 1,
            owned: count as u64,
            cell_size_sum: grid.cell_size * count as f64,
            ..Profile::default()
        };
        Ok(())
    }

    /// Tests each ball against the later ones in the cells that it could reach.
    fn find_pairs(&mut self, grid: &NaiveGrid, largest_radius: f64, input: StepInput, profile: &mut Profile) {
        let (StepInput { threads, is_cancelled, .. }, seams) = (input, &input.context.rules.seams);
        let Self { sorted, starts, found, .. } = self;
        found.resize_with(sorted.len().div_ceil(TASK_BALLS), Found::default);
        threads.map(found.iter_mut().zip(sorted.chunks(TASK_BALLS)).enumerate(), |(task, (found, discs))| {
            let (mut clock, mut candidates) = (Instant::now(), 0);
            found.pairs.clear();
            for (slot, disc) in (task * TASK_BALLS..).zip(discs) {
                if slot % BALLS_BETWEEN_CANCEL_CHECKS == 0 && is_cancelled() {
                    break;
                }
                let search = Rect::around(disc.center, (disc.radius + largest_radius) * (1.0 + 1e-9));
                let mut test_cells = |shift: Vec2, first_row: usize| {
                    let (center, search) = (disc.center + shift, search.moved(shift));
                    let (left, top) = grid.cell(search.top_left());
                    let (right, bottom) = grid.cell(Vec2::new(search.right, search.bottom));
                    for row in top.max(first_row)..bottom + 1 {
                        let first = (starts[row * grid.columns + left] as usize).max(slot + 1);
                        let others = &sorted[first..(starts[row * grid.columns + right + 1] as usize).max(first)];
                        candidates += others.len() as u64;
                        for other in others {
                            let (offset, reach) = (other.center - center, other.radius + disc.radius);
                            if offset.dot(offset) < reach * reach {
                                found.pairs.push([disc.id.min(other.id), disc.id.max(other.id)]);
                            }
                        }
                    }
                };
                let own_row = grid.cell(disc.center).1;
                match seams.exist() {
                    true => seams.shifts_of(&search).for_each(|shift| test_cells(shift, own_row)),
                    false => test_cells(Vec2::ZERO, own_row),
                }
            }
            found.profile = Profile { candidates, exact_tests: candidates, ..Profile::default() };
            found.profile.lap(Phase::Scan, &mut clock);
        });
        self.pairs.clear();
        for found in &self.found {
            self.pairs.extend(&found.pairs);
            *profile += &found.profile;
        }
    }
}

/// Pushes two balls apart, and returns whether they were closing and so bounced.
fn resolve_pair(a: &mut StoredBall, b: &mut StoredBall, restitution: f64, rules: &Rules) -> bool {
    let offset = rules.seams.shortest(b.ball.position - a.ball.position);
    let distance = offset.length();
    let depth = a.ball.radius + b.ball.radius - distance;
    if depth <= 0.0 || (a.is_asleep() && b.is_asleep()) {
        return false;
    }
    let normal = if distance > 0.0 { offset * (1.0 / distance) } else { Vec2::new(1.0, 0.0) };
    let closing = (a.ball.velocity - b.ball.velocity).dot(normal).max(0.0);
    let knock = |hitter: &StoredBall, sleeper: &mut StoredBall| {
        if let Some(contacts) = sleeper.contacts.as_mut().filter(|contacts| contacts.is_asleep()) {
            rules.knock((hitter.ball.mass, 0), (&sleeper.ball, contacts), closing);
        }
    };
    knock(a, b);
    knock(b, a);
    let share = match (a.is_asleep(), b.is_asleep()) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => b.ball.mass / (a.ball.mass + b.ball.mass),
    };
    let bounce = (1.0 + restitution) * closing;
    for (stored, share) in [(a, -share), (b, 1.0 - share)] {
        stored.ball.position += normal * (depth * share);
        stored.ball.velocity += normal * (bounce * share);
        if bounce > 0.0 && !stored.is_asleep() {
            count_hit(stored, normal * share, rules);
        }
    }
    bounce > 0.0
}

/// Pushes a ball out of the obstacles, as they stand at the end of the substep, and the walls. Returns whether it is absorbed.
fn resolve_surfaces(stored: &mut StoredBall, context: &StepContext, counts: &mut CollisionCounts) -> bool {
    if stored.is_asleep() {
        return false;
    }
    let (rules, obstacles, mut is_absorbed) = (&context.rules, &context.obstacles, false);
    let mut push_out = |stored: &mut StoredBall, (normal, distance): (Vec2, f64), frame: Vec2, surface: Surface| {
        let ball = &mut stored.ball;
        if distance >= ball.radius || is_absorbed {
            return 0;
        }
        let closing = -(ball.velocity - frame).dot(normal).min(0.0);
        ball.position += normal * (ball.radius - distance);
        match surface {
            Surface::Thermal(temperature) if closing > 0.0 => {
                ball.velocity = frame + rules.thermal_velocity(ball, normal, temperature);
            }
            Surface::Restitution(restitution) => ball.velocity += normal * ((1.0 + restitution) * closing),
            _ => ball.velocity += normal * ((1.0 + context.settings.restitution) * closing),
        }
        if closing > 0.0 {
            count_hit(stored, normal, rules);
            is_absorbed = surface == Surface::Absorbing;
        }
        u64::from(closing > 0.0)
    };
    if !obstacles.all().is_empty() {
        obstacles.for_each_near(&Rect::around(stored.ball.position, stored.ball.radius), |index, obstacle| {
            let frame = obstacles.velocity_of(index).unwrap_or_default();
            let way_out = obstacle.way_out(stored.ball.position - frame * rules.dt);
            *counts.against(obstacles.all().party(index)) +=
                push_out(stored, way_out, frame, obstacles.all().surface_of(index));
        });
    }
    for (side, distance) in Feature::SIDES.into_iter().zip(rules.bounds.distances_inside(stored.ball.position)) {
        if !rules.seams.replace(side) {
            let normal = -rules.bounds.normal(side, stored.ball.position);
            counts.wall += push_out(stored, (normal, distance), Vec2::ZERO, Surface::Plain);
        }
    }
    is_absorbed
}

fn count_hit(stored: &mut StoredBall, push: Vec2, rules: &Rules) {
    stored.recent_hits += 1;
    stored.contacts.iter_mut().for_each(|contacts| rules.count_push(contacts, push, Marks::BRACED));
}

//! The true path of every ball through one step, bounces included.

use std::collections::BTreeSet;

use super::World;
use crate::engine::options::Engine;
use crate::engine::step::{CancelCheck, StepError};
use crate::engine::store::{Block, StoredBall};
use crate::geometry::{Circle, Rect, Vec2};
use crate::model::Party;
use crate::physics::{CollisionCounts, Crossing, Motion};

/// A point of a path.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Waypoint {
    /// The share of the step that has passed.
    pub fraction: f64,
    pub position: Vec2,
}

/// A collision, as one of its balls saw it, or a crossing of a seam.
#[derive(Clone, Copy, Debug, Default)]
struct Bend {
    fraction: f64,
    /// Where the ball's centre arrived, and where it went on from.
    arrival: Vec2,
    departure: Vec2,
}

/// A place where a ball's path is not straight, for drawing the trail behind it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathCorner {
    pub id: u32,
    /// In steps since the start.
    pub time: f64,
    /// They differ only at a seam.
    pub arrival: Vec2,
    pub departure: Vec2,
}

/// Where each ball began the last step and where it bounced. Its end is in the world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paths {
    /// By id.
    starts: Vec<Vec2>,
    /// Ball `i` has `bends[first_bend[i]..first_bend[i + 1]]`, in time order.
    first_bend: Vec<u32>,
    bends: Vec<Bend>,
    /// How far from its end, along either axis, any ball that bounced or crossed a seam has been.
    pub furthest_bounce: f64,
}

impl Paths {
    /// Steps `world` and records the paths.
    pub fn record_step(&mut self, world: &mut World, is_cancelled: CancelCheck) -> Result<CollisionCounts, StepError> {
        self.starts.resize(world.ball_count(), Vec2::ZERO);
        world.store.iter().for_each(|stored| self.starts[stored.id as usize] = stored.ball.position);
        let was_recording = std::mem::replace(&mut world.context.keeps_log, true);
        let counts = world.step_unless(is_cancelled);
        world.context.keeps_log = was_recording;
        self.sort_bends(world);
        let furthest_in = |block: &Block| {
            let bounced = block.iter().filter(|end| end.recent_hits > 0 || self.legs(end).nth(1).is_some());
            let strays = bounced
                .flat_map(|end| self.legs(&end).map(move |[from, _]| (from.position - end.ball.position).max_abs()));
            strays.fold(0.0, f64::max)
        };
        self.furthest_bounce = world.threads.map(&world.store.blocks, furthest_in).into_iter().fold(0.0, f64::max);
        counts
    }

    /// A counting sort of the step's bends by ball.
    fn sort_bends(&mut self, world: &World) {
        let (dt, seams) = (world.settings().dt, &world.context.rules.seams);
        let bounces = world.collisions().iter().flat_map(|collision| {
            let partner = if let Party::Ball(id) = collision.other { Some(id) } else { None };
            [collision.ball].into_iter().chain(partner).zip(collision.centers).map(move |(id, center)| {
                (Some(collision.event), id, Bend { fraction: collision.time / dt, arrival: center, departure: center })
            })
        });
        let jumps = world.last_step.crossings.iter().map(|&Crossing { ball, event, laps, position }| {
            let fraction = event.map_or(1.0, |event| event.time() / dt);
            (event, ball as usize, Bend { fraction, arrival: position + seams.length_of(laps), departure: position })
        });
        let mut bends: Vec<_> = bounces.chain(jumps).collect();
        bends.sort_by_key(|&(event, ..)| (event.is_none(), event));
        let bends = bends.iter().map(|&(_, id, bend)| (id, bend));
        self.first_bend.clear();
        self.first_bend.resize(self.starts.len() + 1, 0);
        bends.clone().for_each(|(id, _)| self.first_bend[id] += 1);
        let mut total = 0;
        for end in &mut self.first_bend {
            total += *end;
            *end = total;
        }
        self.bends.resize(total as usize, Bend::default());
        for (id, bend) in bends.rev() {
            self.first_bend[id] -= 1;
            self.bends[self.first_bend[id] as usize] = bend;
        }
    }

    /// The straight stretches of a ball's path, in order. A ball that was added after the step stays where it is.
    pub fn legs(&self, end: &StoredBall) -> impl Iterator<Item = [Waypoint; 2]> + use<'_> {
        let (id, ball) = (end.id as usize, end.ball);
        let bends =
            self.first_bend.get(id..id + 2).map_or(&[][..], |range| &self.bends[range[0] as usize..range[1] as usize]);
        let mut from = Waypoint { fraction: 0.0, position: self.starts.get(id).copied().unwrap_or(ball.position) };
        let last = Bend { fraction: 1.0, arrival: ball.position, departure: ball.position };
        bends.iter().copied().chain([last]).map(move |Bend { fraction, arrival, departure }| {
            [
                std::mem::replace(&mut from, Waypoint { fraction, position: departure }),
                Waypoint { fraction, position: arrival },
            ]
        })
    }

    /// The turns of the step that `world` has just taken, each ball's in time order.
    pub fn turns(&self, world: &World) -> impl Iterator<Item = PathCorner> + use<'_> {
        let began = world.steps().saturating_sub(1) as f64;
        self.first_bend.windows(2).zip(0..).flat_map(move |(range, id)| {
            let bends = self.bends[range[0] as usize..range[1] as usize].iter();
            bends.map(move |&Bend { fraction, arrival, departure }| PathCorner {
                id,
                time: began + fraction,
                arrival,
                departure,
            })
        })
    }

    /// Where a ball was when `fraction` of the step had passed.
    pub fn position_at(&self, end: &StoredBall, fraction: f64) -> Vec2 {
        self.legs(end).find(|[_, to]| to.fraction > fraction).map_or(end.ball.position, |[from, to]| {
            let leg = Motion { position: from.position, velocity: to.position - from.position };
            leg.position_after((fraction - from.fraction) / (to.fraction - from.fraction))
        })
    }

    /// The ids of the balls whose centres went into or through an obstacle in the step that `world` has just taken.
    pub fn tunnelled(&self, world: &World) -> Vec<u32> {
        let crosses_an_obstacle = |[from, to]: [Waypoint; 2]| {
            let (start, motion, mut crosses) = (Circle::new(from.position, 0.0), to.position - from.position, false);
            world.context.obstacles.for_each_near(&Rect::spanning(from.position, to.position), |_, obstacle| {
                crosses |= obstacle.signed_distance(from.position) > 0.0 && obstacle.swept_by(&start, motion).is_some();
            });
            crosses
        };
        let in_block = |block: &Block| -> Vec<u32> {
            block.iter().filter(|end| self.legs(end).any(crosses_an_obstacle)).map(|end| end.id).collect()
        };
        world.threads.map(&world.store.blocks, in_block).concat()
    }
}

/// Counts the balls that pass through an obstacle, by watching their paths. It works the same for every engine.
#[derive(Debug, Default)]
pub(crate) struct TunnelCheck {
    pub paths: Paths,
    /// The ids of the balls that have passed through an obstacle at least once.
    pub culprits: BTreeSet<u32>,
}

impl TunnelCheck {
    /// Only the naive engine is watched unasked, since watching slows a step down.
    pub fn is_needed_for(engine: Engine) -> bool {
        engine == Engine::Naive
    }

    /// Steps `world` under watch.
    pub fn step(&mut self, world: &mut World, is_cancelled: CancelCheck) -> Result<CollisionCounts, StepError> {
        let counts = self.paths.record_step(world, is_cancelled)?;
        if !world.obstacles().is_empty() {
            self.culprits.extend(self.paths.tunnelled(world));
        }
        Ok(counts)
    }

    /// Steps `world` as cheaply as it can. Either switch leaves the step's paths here.
    pub fn step_with(
        &mut self,
        world: &mut World,
        watch: bool,
        record: bool,
        is_cancelled: CancelCheck,
    ) -> Result<CollisionCounts, StepError> {
        match (watch, record) {
            (true, _) => self.step(world, is_cancelled),
            (false, true) => self.paths.record_step(world, is_cancelled),
            (false, false) => world.step_unless(is_cancelled),
        }
    }

    /// How many balls have passed through an obstacle at least once.
    pub fn count(&self) -> usize {
        self.culprits.len()
    }
}

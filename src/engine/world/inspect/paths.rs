//! The true path of every ball through one step, bounces included.

use std::collections::BTreeSet;

use crate::counting_sort::counting_sort;
use crate::engine::options::Engine;
use crate::engine::step::{CancelCheck, StepError};
use crate::engine::store::{Block, StoredBall};
use crate::engine::world::World;
use crate::geometry::{Circle, Rect, Vec2};
use crate::model::Party;
use crate::physics::{CollisionCounts, Crossing};

/// A point of a path.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Waypoint {
    /// The share of the step that has passed.
    pub fraction: f64,
    pub position: Vec2,
}

/// A collision, as one of its balls saw it, or a crossing of a seam.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bend {
    pub arrival: Waypoint,
    /// Where its centre went on from. That is elsewhere only at a seam.
    pub departure: Vec2,
}

/// Where each ball began the last step and where it bounced. Its end is in the world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paths {
    /// By id.
    starts: Vec<Vec2>,
    /// Ball `i` has `bends[first_bend[i]..first_bend[i + 1]]`, in time order.
    pub(super) first_bend: Vec<u32>,
    pub(super) bends: Vec<Bend>,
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

    /// Lists the step's bends by ball.
    fn sort_bends(&mut self, world: &World) {
        let (dt, seams) = (world.settings().dt, &world.context.rules.seams);
        let bounces = world.collisions().iter().flat_map(|collision| {
            let partner = if let Party::Ball(id) = collision.other { Some(id) } else { None };
            [collision.ball].into_iter().chain(partner).zip(collision.centers).map(move |(id, center)| {
                (
                    Some(collision.event),
                    id,
                    Bend { arrival: Waypoint { fraction: collision.time / dt, position: center }, departure: center },
                )
            })
        });
        let jumps = world.last_step.crossings.iter().map(|&Crossing { ball, event, laps, position }| {
            let fraction = event.map_or(1.0, |event| event.time() / dt);
            let arrival = Waypoint { fraction, position: position + seams.length_of(laps) };
            (event, ball as usize, Bend { arrival, departure: position })
        });
        let mut bends: Vec<_> = bounces.chain(jumps).collect();
        bends.sort_by_key(|&(event, _, bend)| (bend.arrival.fraction.to_bits(), event.is_none(), event));
        let latest_first = bends.iter().rev().map(|&(_, id, bend)| (id, bend));
        counting_sort(latest_first, self.starts.len(), &mut self.first_bend, &mut self.bends);
    }

    /// The straight stretches of a ball's path, in order. A ball that was added after the step stays where it is.
    pub fn legs(&self, end: &StoredBall) -> impl Iterator<Item = [Waypoint; 2]> + use<'_> {
        let (id, ball) = (end.id as usize, end.ball);
        let bends =
            self.first_bend.get(id..id + 2).map_or(&[][..], |range| &self.bends[range[0] as usize..range[1] as usize]);
        let mut from = Waypoint { fraction: 0.0, position: self.starts.get(id).copied().unwrap_or(ball.position) };
        let last = Bend { arrival: Waypoint { fraction: 1.0, position: ball.position }, departure: ball.position };
        bends.iter().copied().chain([last]).map(move |Bend { arrival, departure }| {
            [std::mem::replace(&mut from, Waypoint { position: departure, ..arrival }), arrival]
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

    /// How many balls have passed through an obstacle at least once.
    pub fn count(&self) -> usize {
        self.culprits.len()
    }
}

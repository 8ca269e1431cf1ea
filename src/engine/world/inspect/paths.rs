//! The true path of every ball through one step, bounces included.

use crate::counting_sort::counting_sort;
use crate::engine::step::{CancelCheck, StepContext, StepError};
use crate::engine::stepper::{SubstepEnd, SubstepWatch};
use crate::engine::store::{Block, Store, StoredBall};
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

/// A collision, as one of its balls saw it, a crossing of a seam, or the end of a substep.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bend {
    pub arrival: Waypoint,
    /// Where its centre went on from. That is elsewhere only at a seam.
    pub departure: Vec2,
}

impl Bend {
    pub(super) fn at(fraction: f64, position: Vec2) -> Self {
        Self { arrival: Waypoint { fraction, position }, departure: position }
    }
}

/// Where each ball began the last step and where it bounced. Its end is in the world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paths {
    /// By row. A ball that is emitted in the step waits at its first place until then.
    starts: Vec<Vec2>,
    /// Ball `i` has `bends[first_bend[i]..first_bend[i + 1]]`, in time order.
    pub(super) first_bend: Vec<u32>,
    pub(super) bends: Vec<Bend>,
    /// How far from its end, along either axis, any ball that bounced or crossed a seam has been.
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "only pictures need it"))]
    pub furthest_bounce: f64,
    /// While a step is recorded, its bends so far. Each has its ball's id.
    pub(super) unsorted: Vec<(usize, Bend)>,
}

impl Paths {
    pub(super) fn begin(&mut self, store: &Store, context: &StepContext) {
        self.starts.resize(context.next_id as usize, Vec2::ZERO);
        store.iter().for_each(|stored| self.starts[stored.id as usize] = stored.ball.position);
        self.unsorted.clear();
    }

    /// Adds the collisions and crossings of a substep, which begins at the fraction `start` and takes up `share`.
    pub(super) fn add_bends(&mut self, end: SubstepEnd, start: f64, share: f64) {
        let rules = &end.input.context.rules;
        let fraction_at = |time: f64| start + share * (time / rules.dt);
        let bounces = end.outcome.log.iter().flat_map(|collision| {
            let partner = if let Party::Ball(id) = collision.other { Some(id) } else { None };
            let balls = [collision.ball].into_iter().chain(partner).zip(collision.centers);
            balls.map(move |(id, center)| (Some(collision.event), id, Bend::at(fraction_at(collision.time), center)))
        });
        let jumps = end.outcome.crossings.iter().map(|&Crossing { ball, event, laps, position }| {
            let fraction = fraction_at(event.map_or(rules.dt, |event| event.time()));
            let arrival = Waypoint { fraction, position: position + rules.seams.length_of(laps) };
            (event, ball as usize, Bend { arrival, departure: position })
        });
        let mut bends: Vec<_> = bounces.chain(jumps).collect();
        bends.sort_by_key(|&(event, ..)| (event.is_none(), event));
        self.unsorted.extend(bends.into_iter().map(|(_, id, bend)| (id, bend)));
        for new in &end.outcome.emitted {
            self.starts.push(new.disc.center);
            self.unsorted.push((new.id as usize, Bend::at(start + share, new.disc.center)));
        }
    }

    /// Lists the bends by ball.
    pub(super) fn sort_bends(&mut self) {
        let latest_first = self.unsorted.iter().rev().copied();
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

    /// The rows of the balls whose centres went into or through an obstacle in a substep. These paths must have begun
    /// with it, and then begin with the next.
    pub(super) fn tunnelled_in(&mut self, end: SubstepEnd) -> Vec<u32> {
        self.add_bends(end, 0.0, 1.0);
        self.sort_bends();
        let (obstacles, duration) = (&end.input.context.obstacles, end.input.context.rules.dt);
        let most_travel =
            obstacles.velocities().iter().map(|velocity| velocity.max_abs()).fold(0.0, f64::max) * duration;
        let crosses_an_obstacle = |leg @ [from, to]: [Waypoint; 2]| {
            let (area, mut crosses) = (Rect::spanning(from.position, to.position).grown(most_travel), false);
            obstacles.for_each_near(&area, |index, obstacle| {
                // As the obstacle saw it, which is now at the end of its way.
                let travel = obstacles.velocity_of(index).unwrap_or_default() * duration;
                let [from, to] = leg.map(|point| point.position + travel * (1.0 - point.fraction));
                crosses |= obstacle.signed_distance(from) > 0.0
                    && obstacle.swept_by(&Circle::new(from, 0.0), to - from).is_some();
            });
            crosses
        };
        let first_new = end.outcome.emitted.first().map_or(u32::MAX, |new| new.id);
        let in_block = |block: &Block| -> Vec<u32> {
            block
                .iter()
                .filter(|end| end.id < first_new && self.legs(end).any(crosses_an_obstacle))
                .map(|end| end.id)
                .collect()
        };
        let ids = end.input.threads.map(end.store.blocks(), in_block).concat();
        self.begin(end.store, end.input.context);
        ids
    }
}

impl World {
    /// A step that keeps its log, whether the caller has asked for that or not.
    pub(super) fn step_logged(
        &mut self,
        is_cancelled: CancelCheck,
        watch: SubstepWatch,
    ) -> Result<CollisionCounts, StepError> {
        let was_recording = std::mem::replace(&mut self.context.keeps_log, true);
        let counts = self.step_watched(is_cancelled, watch);
        self.context.keeps_log = was_recording;
        counts
    }
}

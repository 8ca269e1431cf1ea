//! What a step reports about its collisions.

use std::ops::AddAssign;

use super::respond::Response;
use super::{Body, Event, Other};
use crate::geometry::{Feature, Vec2};
use crate::model::{ObstacleIndex, Obstacles, Party};

/// How many collisions there were, by kind. A pair of balls counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollisionCounts {
    /// Between two balls.
    pub ball: u64,
    /// Between a ball and a rect.
    pub rect: u64,
    /// Between a ball and a segment or a peg.
    pub segment: u64,
    /// Between a ball and a wall.
    pub wall: u64,
    /// Those of the above in which the collapse guard overrode a restitution below 1.
    pub guarded: u64,
    /// Not collisions, but balls that gave, counted once for each substep in which they did.
    pub squeezed: u64,
    /// Likewise, balls that were pinned.
    pub pinned: u64,
    /// Balls that emitters made.
    pub emitted: u64,
    /// Balls that obstacles absorbed. Each had a collision for that.
    pub absorbed: u64,
    /// Balls that an emitter put off because their place was taken, each counted once.
    pub blocked: u64,
    /// Obstacles that stood still so as not to crush a ball, counted once for each substep in which they did.
    pub stalls: u64,
    /// The collisions after which gravity kept a ball against a surface.
    pub(crate) landed: u64,
}

impl CollisionCounts {
    /// Collisions of all four kinds.
    pub fn total(&self) -> u64 {
        self.ball + self.rect + self.segment + self.wall
    }

    /// Counts one resolved event.
    #[inline(always)]
    pub(crate) fn count(&mut self, event: &Event, response: &Response, obstacles: &Obstacles) {
        *self.against(response.party(event, obstacles)) += 1;
        self.count_exceptions(response);
    }

    /// The count of collisions with things like `other`.
    #[inline(always)]
    pub(crate) fn against(&mut self, other: Party) -> &mut u64 {
        match other {
            Party::Ball(_) => &mut self.ball,
            Party::Wall(_) => &mut self.wall,
            Party::Rect(_) => &mut self.rect,
            Party::Segment(_) => &mut self.segment,
        }
    }

    /// [`count`](Self::count), for an event that is known to be between two balls.
    #[inline(always)]
    pub(crate) fn count_pair(&mut self, response: &Response) {
        self.ball += 1;
        self.count_exceptions(response);
    }

    #[inline(always)]
    fn count_exceptions(&mut self, response: &Response) {
        self.guarded += u64::from(response.guarded);
        self.landed += u64::from(response.landed);
        self.squeezed += u64::from(response.squeezed);
        self.pinned += u64::from(response.pinned);
    }
}

impl AddAssign for CollisionCounts {
    fn add_assign(&mut self, other: Self) {
        self.ball += other.ball;
        self.rect += other.rect;
        self.segment += other.segment;
        self.wall += other.wall;
        self.guarded += other.guarded;
        self.squeezed += other.squeezed;
        self.pinned += other.pinned;
        self.emitted += other.emitted;
        self.absorbed += other.absorbed;
        self.blocked += other.blocked;
        self.stalls += other.stalls;
        self.landed += other.landed;
    }
}

impl std::iter::Sum for CollisionCounts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum += part);
        sum
    }
}

/// One collision of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// Seconds into the step.
    pub time: f64,
    /// The ball's id; of two balls, the lower.
    pub ball: usize,
    /// What it met.
    pub other: Party,
    /// The side or corner, if it met a rect.
    pub feature: Option<Feature>,
    /// Where they touched.
    pub point: Vec2,
    /// The unit normal, from `other` towards `ball`.
    pub normal: Vec2,
    /// The momentum that `ball` gained along `normal`.
    pub impulse: f64,
    /// Whether the collapse guard made it elastic.
    pub guarded: bool,
    /// Its place in the order of its substep.
    pub(crate) event: Event,
    /// Where the centres of its two balls were, or twice that of its one.
    pub(crate) centers: [Vec2; 2],
    /// Likewise, their serial numbers. The world fills them in when the step ends.
    pub(crate) serials: [u64; 2],
}

impl Collision {
    /// The [serial numbers](crate::World::serial) of `ball`, and of `other` if that is a ball. Unlike the ids, they
    /// still name a ball that has been absorbed or removed.
    pub fn serials(&self) -> (u64, Option<u64>) {
        (self.serials[0], matches!(self.other, Party::Ball(_)).then_some(self.serials[1]))
    }

    /// Describes a resolved event. `bodies` are its two balls just after it, or twice its one.
    #[cold]
    pub(crate) fn new(event: Event, bodies: [&Body; 2], response: Response, obstacles: &ObstacleIndex) -> Self {
        let (body, other) = (bodies[0], response.party(&event, obstacles.all()));
        let length = response.direction.length();
        let normal = response.direction * (1.0 / length);
        let feature = match (other, event.other(), response.covering) {
            (Party::Rect(_), Other::Obstacle(.., feature), None) => Some(feature),
            (Party::Rect(number), ..) => Feature::SIDES
                .into_iter()
                .find(|&side| obstacles.all().rects[number].normal(side, body.position) == normal),
            _ => None,
        };
        Self {
            time: event.time(),
            ball: body.id as usize,
            other,
            feature,
            point: obstacles.seams().wrap(body.position - normal * body.radius).0,
            normal,
            impulse: body.mass * response.gain * length,
            guarded: response.guarded,
            event,
            centers: bodies.map(|body| body.position),
            serials: [0; 2],
        }
    }
}

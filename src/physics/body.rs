//! A ball in the middle of a substep.

use super::Motion;
use crate::geometry::Vec2;
use crate::model::{Ball, Contacts};

/// A ball as of its own last event in this substep, or as of the substep's start.
#[derive(Clone, Copy, Debug, Default)]
// All that a prediction reads is in the first cache line.
#[repr(C)]
pub(crate) struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
    /// The time into the substep at which the ball was at `position`.
    pub time: f64,
    pub radius: f64,
    pub id: u32,
    /// The collisions of this substep that count towards give and pin. In a lossy world, a new streak starts them again.
    pub hits: u32,
    /// It rises with each event of any kind, which shows an earlier prediction to be void.
    pub revision: u32,
    /// The least depth of a further event at exactly `time`.
    pub next_depth: u32,
    pub mass: f64,
    /// Used only in a lossy world.
    pub contacts: Contacts,
}

impl Body {
    /// Takes up a ball that was stored at `time`, with no collision still due at that instant.
    #[inline(always)]
    pub fn resume(id: u32, ball: &Ball, contacts: Contacts, time: f64, hits: u32) -> Self {
        let Ball { position, velocity, radius, mass } = *ball;
        Self { position, velocity, time, radius, mass, id, hits, contacts, revision: 0, next_depth: 0 }
    }

    /// The ball at `self.time`.
    #[inline(always)]
    pub fn as_stored(&self) -> Ball {
        Ball { position: self.position, velocity: self.velocity, radius: self.radius, mass: self.mass }
    }

    #[inline(always)]
    pub fn motion(&self) -> Motion {
        Motion { position: self.position, velocity: self.velocity }
    }

    #[inline(always)]
    pub fn position_at(&self, time: f64) -> Vec2 {
        self.motion().position_after(time - self.time)
    }

    /// Moves the ball to its event.
    #[inline(always)]
    pub(super) fn advance_to(&mut self, time: f64, depth: u32) {
        (self.position, self.time) = (self.position_at(time), time);
        (self.next_depth, self.revision) = (depth + 1, self.revision.wrapping_add(1));
    }

    /// Moves the ball to an event that may leave its streak alone.
    #[inline(always)]
    pub(super) fn coast_to(&mut self, time: f64, depth: u32) {
        self.contacts.idle = self.idle_at(time);
        self.advance_to(time, depth);
    }

    /// The seconds from its last collision that counted for its streak, until `time`.
    #[inline(always)]
    pub(super) fn idle_at(&self, time: f64) -> f32 {
        self.contacts.idle + (time - self.time) as f32
    }

    /// All of its collisions so far in this substep.
    #[inline(always)]
    pub fn all_hits(&self) -> u32 {
        self.hits + self.contacts.earlier_hits
    }

    /// Whether `other`, which lies at `offset`, draws nearer at all. If not, the two cannot collide.
    #[inline(always)]
    pub fn is_closing_on(&self, other: &Self, offset: Vec2) -> bool {
        offset.dot(other.velocity - self.velocity) < 0.0
    }

    /// The point that divides the line to `other`, which lies at `offset`, as their radii do.
    #[inline(always)]
    pub fn contact_with(&self, other: &Self, offset: Vec2) -> Vec2 {
        self.position + offset * (self.radius / (self.radius + other.radius))
    }

    /// The least depth that an event of this ball can have at `time`.
    #[inline(always)]
    pub(super) fn depth_at(&self, time: f64) -> u32 {
        if time == self.time { self.next_depth } else { 0 }
    }
}

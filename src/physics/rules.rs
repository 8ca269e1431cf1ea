//! The constants of a step, derived once from the settings.

use super::{Body, Motion};
use crate::geometry::{Image, Rect, Seams, Vec2};
use crate::model::{Ball, Calm, Settings};

/// Under gravity, a ball gives from this collision of a step onwards.
const GIVE_AFTER_HITS: u32 = 64;

/// A step fails once one ball has had this many collisions in it, or a chain at one instant is longer than this.
/// Both tests are needed: a gap a hair wider than the ball never gains depth, and a jammed row takes seconds to reach
/// the count. It also fails if a ball is fast enough to make this many laps of a periodic world.
pub(super) const WEDGE_LIMIT: u32 = 1_000_000;

/// What prediction and response need to know about the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    /// The edges of the world, whether they are walls or seams.
    pub bounds: Rect,
    pub seams: Seams,
    pub dt: f64,
    pub(super) gravity: Vec2,
    pub(super) restitution: f64,
    pub(super) collapse_guard: u32,
    /// The speed that gravity adds in a step.
    pub(super) fall_speed: f64,
    /// [`GIVE_AFTER_HITS`], or never without gravity.
    pub(super) give_after_hits: u32,
    half_kick: Vec2,
    /// [`WEDGE_LIMIT`], which a test may lower to reach many wedges quickly.
    pub wedge_limit: u32,
    pub settles: bool,
    pub(super) gravity_length: f64,
}

impl Rules {
    /// The share of its radius that a ball loses when it gives.
    pub const GIVE: f64 = 0.0005;

    pub fn new(settings: &Settings) -> Self {
        let Settings { dt, gravity, restitution, collapse_guard, .. } = *settings;
        Self {
            bounds: settings.bounds(),
            seams: settings.seams(),
            dt,
            gravity,
            restitution,
            collapse_guard,
            fall_speed: gravity.length() * dt,
            give_after_hits: if gravity == Vec2::ZERO { u32::MAX } else { GIVE_AFTER_HITS },
            wedge_limit: WEDGE_LIMIT,
            settles: settings.is_settling(),
            gravity_length: gravity.length(),
            half_kick: gravity * (dt / 2.0),
        }
    }

    /// A ball at the start of a step, with the first half of gravity applied.
    #[inline(always)]
    pub fn begin_step(&self, id: u32, ball: &Ball, earlier_hits: u32, calm: Calm) -> Body {
        let velocity = Motion::of(ball).kicked(self.kick_for(calm)).velocity;
        Body::resume(id, &ball.with_velocity(velocity), earlier_hits, calm, 0.0, 0)
    }

    /// The ball at the end of the step, with the second half of gravity applied.
    #[inline(always)]
    pub fn end_step(&self, body: &Body) -> Ball {
        let Motion { position, velocity } = body.motion().at_end_of_step(self.dt - body.time, self.kick_for(body.calm));
        Ball { position, velocity, ..body.as_stored() }
    }

    #[inline(always)]
    pub fn kick_for(&self, calm: Calm) -> Vec2 {
        if calm == Calm::ASLEEP { Vec2::ZERO } else { self.half_kick }
    }

    /// The velocity that gravity adds at each end of a step, to a ball that is awake.
    #[inline(always)]
    pub fn half_kick(&self) -> Vec2 {
        self.half_kick
    }

    #[inline(always)]
    pub(super) fn center_in(&self, image: Image, body: &Body) -> Vec2 {
        if image == Image::HOME { body.position } else { body.position + self.seams.shift_to(image) }
    }

    /// Whether two balls collide by [`collide_plain_pair`](Self::collide_plain_pair).
    #[inline(always)]
    pub fn are_plain(&self) -> bool {
        !(self.seams.exist() | self.settles)
    }

    /// The radius at which `body` collides.
    #[inline(always)]
    pub(super) fn contact_radius(&self, body: &Body) -> f64 {
        if body.hits >= self.give_after_hits { body.radius * (1.0 - Self::GIVE) } else { body.radius }
    }
}

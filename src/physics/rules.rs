//! The constants of a substep, derived once from the settings.

use super::{Body, Motion};
use crate::geometry::{Image, Rect, Seams, Vec2};
use crate::model::{Ball, Contacts, Settings};

/// Under gravity or in a lossy world, a ball gives from this collision of a substep onwards.
const GIVE_AFTER_HITS: u32 = 64;
/// In a lossy world under gravity, a ball is pinned from this collision of a substep until its end. A pin destroys
/// momentum, so it is kept for true jams. A ball that is pressed by `m` times its mass needs only about `3 sqrt(m)`.
const PIN_AFTER_HITS: u32 = 16_384;

/// A step fails once one ball has had this many collisions in a substep, or a chain at one instant is longer than this.
/// Both tests are needed: a gap a hair wider than the ball never gains depth, and a jammed row takes seconds to reach
/// the count. It also fails if a ball is fast enough to make this many laps of a periodic world.
pub(super) const WEDGE_LIMIT: u32 = 1_000_000;

/// What prediction and response need to know about the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    /// The edges of the world, whether they are walls or seams.
    pub bounds: Rect,
    pub seams: Seams,
    /// How many substeps a step has.
    pub substeps: u32,
    /// The length of one of them. An engine takes one at a time.
    pub dt: f64,
    pub(super) gravity: Vec2,
    pub(super) gravity_length: f64,
    /// The unit vector against gravity, if there is any.
    pub(super) up: Vec2,
    pub(super) restitution: f64,
    /// At least 1.
    pub(super) collapse_guard: u32,
    /// The speed that gravity adds in a substep.
    pub(super) fall_speed: f64,
    /// [`GIVE_AFTER_HITS`] and [`PIN_AFTER_HITS`], or never.
    pub(super) give_after_hits: u32,
    pub(super) pin_after_hits: u32,
    /// The second of those while no obstacle moves. A test may lower it to reach many pins quickly.
    pub usual_pin_after_hits: u32,
    half_kick: Vec2,
    /// [`WEDGE_LIMIT`], which a test may lower to reach many wedges quickly.
    pub wedge_limit: u32,
    pub is_lossy: bool,
    pub settles: bool,
    /// Whether an obstacle moves in this substep. Then nothing sleeps, and nothing is pinned.
    pub is_driven: bool,
    pub seed: u64,
    /// The number of this substep, which with the seed decides what is drawn at random in it.
    pub tick: u64,
}

impl Rules {
    /// The share of its radius that a ball loses when it gives.
    pub const GIVE: f64 = 0.0005;

    pub fn new(settings: &Settings, substeps: u32, is_lossy: bool) -> Self {
        let Settings { gravity, restitution, collapse_guard, seed, .. } = *settings;
        let (dt, has_gravity) = (settings.dt / f64::from(substeps), gravity != Vec2::ZERO);
        let pin_after_hits = if has_gravity && is_lossy { PIN_AFTER_HITS } else { u32::MAX };
        Self {
            bounds: settings.bounds(),
            seams: settings.seams(),
            substeps,
            dt,
            gravity,
            gravity_length: gravity.length(),
            up: if has_gravity { -gravity.normalized() } else { Vec2::ZERO },
            restitution,
            collapse_guard: collapse_guard.max(1),
            fall_speed: gravity.length() * dt,
            give_after_hits: if has_gravity || is_lossy { GIVE_AFTER_HITS } else { u32::MAX },
            pin_after_hits,
            usual_pin_after_hits: pin_after_hits,
            half_kick: gravity * (dt / 2.0),
            wedge_limit: WEDGE_LIMIT,
            is_lossy,
            settles: settings.settles(is_lossy),
            is_driven: false,
            seed,
            tick: 0,
        }
    }

    /// A pinned ball is still in the world's frame, so it would stand in the way of an obstacle that moves.
    pub fn set_driven(&mut self, is_driven: bool) {
        (self.is_driven, self.pin_after_hits) =
            (is_driven, if is_driven { u32::MAX } else { self.usual_pin_after_hits });
    }

    /// A ball at the start of a substep, with the first half of gravity applied.
    #[inline(always)]
    pub fn begin_step(&self, id: u32, ball: &Ball, contacts: Contacts) -> Body {
        let velocity = Motion::of(ball).kicked(self.kick_for(&contacts)).velocity;
        Body::resume(id, &ball.with_velocity(velocity), contacts, 0.0, 0)
    }

    /// The ball at the end of the substep, with the second half of gravity applied.
    #[inline(always)]
    pub fn end_step(&self, body: &Body) -> Ball {
        let Motion { position, velocity } =
            body.motion().at_end_of_step(self.dt - body.time, self.kick_for(&body.contacts));
        Ball { position, velocity, ..body.as_stored() }
    }

    #[inline(always)]
    pub fn kick_for(&self, contacts: &Contacts) -> Vec2 {
        if contacts.is_asleep() { Vec2::ZERO } else { self.half_kick }
    }

    /// The velocity that gravity adds at each end of a substep, to a ball that is awake.
    #[inline(always)]
    pub fn half_kick(&self) -> Vec2 {
        self.half_kick
    }

    #[inline(always)]
    pub(super) fn center_in(&self, image: Image, body: &Body) -> Vec2 {
        if image == Image::HOME { body.position } else { body.position + self.seams.shift_to(image) }
    }

    /// The square of the *settling speed* of a ball: the root of gravity times its radius.
    #[inline(always)]
    pub(super) fn settling_speed_squared(&self, radius: f64) -> f64 {
        self.gravity_length * radius
    }

    /// The radius at which `body` collides.
    #[inline(always)]
    pub(super) fn contact_radius(&self, body: &Body) -> f64 {
        if body.hits >= self.give_after_hits { body.radius * (1.0 - Self::GIVE) } else { body.radius }
    }
}

//! What each ball did in a window, which the halo check compares between tiles.

use super::window::WindowJob;
use crate::geometry::{Rect, Vec2, larger};
use crate::model::Contacts;
use crate::physics::{Body, Event};

/// Two discs that collide may be this share of their coordinates apart, by rounding.
const CONTACT_SLACK: f64 = 1e-9;

#[derive(Clone, Copy, Debug, Default)]
// Without padding, so that an active ball is two cache lines.
#[repr(C, packed(4))]
pub(crate) struct BallHistory {
    /// Where it was at the start of the window. This jumps with the ball at a seam.
    origin: Vec2,
    /// Its events, and its velocity and contacts after each. The rest of its state follows from these.
    digest: u64,
    /// The furthest that it has been from `origin`, along either axis.
    displacement: f32,
}

impl BallHistory {
    /// If a disc stays within some reach of a point, its footprint stays within this many: its origin is within one, and
    /// the disc within two of its origin.
    pub const FOOTPRINT_REACHES: f32 = 3.1;

    #[inline(always)]
    pub fn starting_at(origin: Vec2) -> Self {
        Self { origin, displacement: 0.0, digest: 0 }
    }

    #[inline(always)]
    pub fn moved(self, jump: Vec2) -> Self {
        Self { origin: self.origin + jump, ..self }
    }

    /// With the path extended to `end`, in a straight line at `velocity`.
    #[inline(always)]
    pub fn extended_to(self, end: Vec2, velocity: Vec2, time_slack: f64) -> Self {
        // The ball moves a little within the rounding of a time.
        let distance = ((end - self.origin).abs() + velocity.abs() * time_slack).max_abs();
        Self { displacement: larger(self.displacement, distance as f32), ..self }
    }

    /// Adds an event, which has just been resolved for `body`.
    #[inline(always)]
    pub fn with_event(self, event: &Event, body: &Body) -> Self {
        let [time, parties, depth] = event.words();
        // A new field must be digested too, unless it is constant or follows from the events.
        let Body {
            velocity,
            contacts: Contacts { streak, idle, activity, turns, side, marks, earlier_hits: _ },
            position: _,
            time: _,
            hits: _,
            revision: _,
            next_depth: _,
            id: _,
            radius: _,
            mass: _,
        } = *body;
        let rest = u64::from(u32::from_le_bytes([activity as u8, turns, side as u8, marks.0])) << 32;
        let cause = mix(time, parties).wrapping_add(depth | rest).rotate_left(7)
            ^ (u64::from(streak) | u64::from(idle.to_bits()) << 32);
        Self { digest: mix(self.digest ^ velocity.x.to_bits(), cause ^ velocity.y.to_bits()), ..self }
    }

    /// Far more than the slack that any footprint is given.
    pub fn footprint_slack(job: &WindowJob) -> f64 {
        2.0 * CONTACT_SLACK * job.context.rules.bounds.size().sum_abs()
    }

    /// A box around everything that the ball's disc has touched. The radius is the full one, even if the ball gave.
    #[inline(always)]
    pub fn footprint(&self, body: &Body) -> Rect {
        let reach = f64::from(self.displacement) * (1.0 + f64::from(f32::EPSILON)) + body.radius;
        Rect::around(self.origin, reach + CONTACT_SLACK * (reach + self.origin.sum_abs()))
    }

    /// The ball's identity and history in one number.
    #[inline(always)]
    pub fn signature(&self, body: &Body) -> u64 {
        mix(mix(self.digest, u64::from(body.id)), self.digest)
    }
}

/// Hashes two words into one, by folding their full product. The constants keep a plain zero from erasing the other.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xc2b2_ae3d_27d4_eb4f);
    (product >> 64) as u64 ^ product as u64
}

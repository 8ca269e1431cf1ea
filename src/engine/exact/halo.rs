//! The check that tiles which ran apart joined into the exact result.
//!
//! A tile simulates the balls of its region, plus copies of those in a halo around it. Copies at the halo's outer edge
//! miss collisions and go wrong, and the error creeps inwards. So afterwards each tile must pass this rule:
//!
//! > Every foreign ball whose disc touched the region, in this tile's version or in its owner's, had the same history
//! > here as in its owner's tile.
//!
//! That is enough. Take the first event, in the global order, at which some owner's history departs from the truth. Its
//! contact point lies in some tile's region, and both balls touch that region, so that tile had both balls' true
//! states up to the event. It therefore resolved the event if it is real, and not if it is spurious; and by the rule,
//! the owners did the same.
//!
//! Histories are compared as 64-bit digests, so a wrong one passes with a chance of about 2^-64.

use super::tile::Job;
use crate::geometry::{Rect, Vec2, larger};
use crate::physics::{Body, Event};

/// Two discs that collide may be this share of their coordinates apart, by rounding.
const CONTACT_SLACK: f64 = 1e-9;

/// What one ball did in one window.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trace {
    /// Where it was at the start of the window. The tile whose region holds this point owns the ball.
    pub home: Vec2,
    /// The furthest that it has been from `home`, along either axis.
    stray: f64,
    /// Its events, and its velocity after each. The rest of its state follows from these.
    digest: u64,
}

/// A trace for each body of a tile. Most balls do not collide in a window, so a trace is written only once one does.
#[derive(Debug, Default)]
pub(super) struct Traces(Vec<Trace>);

impl Traces {
    pub fn make_room(&mut self, bodies: usize) {
        self.0.resize(bodies.max(self.0.len()), Trace::default());
    }

    /// It means nothing until its ball has collided.
    #[inline(always)]
    pub fn get(&self, index: u32) -> Trace {
        self.0[index as usize]
    }

    #[inline(always)]
    pub fn set(&mut self, index: u32, trace: Trace) {
        self.0[index as usize] = trace;
    }
}

impl Trace {
    /// The trace of `body`, with its path extended in a straight line to `end`. It starts afresh if the ball has not
    /// collided in this window.
    #[inline(always)]
    pub fn until(&self, body: &Body, end: Vec2, job: &Job) -> Self {
        let fresh = Self { home: body.position_at(job.window.start), stray: 0.0, digest: 0 };
        let trace = *std::hint::select_unpredictable(body.has_collided_since_resuming(), self, &fresh);
        Self { stray: larger(trace.stray, (end - trace.home).max_abs()) + job.blur(body), ..trace }
    }

    /// Adds an event, which has just been resolved for `body`.
    #[inline(always)]
    pub fn noting(self, event: &Event, body: &Body) -> Self {
        // Each word is spread over all the bits, so that a change in a velocity's last bit cannot cancel one in it.
        const SPREADERS: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xc2b2_ae3d_27d4_eb4f, 0xd6e8_feb8_6659_fd93];
        let spread = event.words().into_iter().zip(SPREADERS).map(|(word, spreader)| word.wrapping_mul(spreader));
        let cause = spread.fold(0, u64::wrapping_add);
        Self { digest: mix(self.digest ^ body.velocity.x.to_bits(), cause ^ body.velocity.y.to_bits()), ..self }
    }

    /// For a disc that stays within `reach` of where it began, a distance from its end that holds its whole footprint.
    pub fn footprint_reach(reach: f64, job: &Job) -> f64 {
        // Its end is within `reach` of where it began too. The rest is far more than any rounding.
        2.1 * reach + 2.0 * CONTACT_SLACK * job.arena.rules.walls.size().sum_abs()
    }

    /// A box around everything that the ball's disc has touched. The radius is the full one, even if the ball gave.
    #[inline(always)]
    pub fn footprint(&self, body: &Body) -> Rect {
        let reach = self.stray + body.radius;
        Rect::around(self.home, reach + CONTACT_SLACK * (reach + self.home.sum_abs()))
    }

    /// The ball's identity and history in one number.
    #[inline(always)]
    pub fn signature(&self, body: &Body) -> u64 {
        mix(self.digest, u64::from(body.id))
    }
}

/// Hashes two words into one.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let mut bytes = [0; 16];
    bytes[..8].copy_from_slice(&a.to_le_bytes());
    bytes[8..].copy_from_slice(&b.to_le_bytes());
    xxhash_rust::xxh3::xxh3_64(&bytes)
}

/// A set of balls with their histories, as the sum of their signatures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally(u64);

impl Tally {
    #[inline(always)]
    pub fn add(&mut self, signature: u64) {
        self.0 = self.0.wrapping_add(signature);
    }
}

/// A tile's own balls that touched the outside of its region.
#[derive(Debug)]
pub(super) struct Border {
    /// Each ball's footprint and signature.
    balls: Vec<(Rect, u64)>,
    bounds: Rect,
}

impl Default for Border {
    fn default() -> Self {
        Self { balls: Vec::new(), bounds: Rect::NOWHERE }
    }
}

impl Border {
    pub fn clear(&mut self) {
        self.balls.clear();
        self.bounds = Rect::NOWHERE;
    }

    pub fn push(&mut self, footprint: Rect, signature: u64) {
        self.balls.push((footprint, signature));
        self.bounds = self.bounds.union(&footprint);
    }

    /// Whether any of these balls may have touched `region`.
    pub fn reaches(&self, region: &Rect) -> bool {
        !self.balls.is_empty() && self.bounds.overlaps(region)
    }
}

/// Whether the `visitors` that a tile saw in its `region` are those that the other tiles sent there.
pub(super) fn holds<'a>(region: &Rect, visitors: Tally, others: impl Iterator<Item = &'a Border>) -> bool {
    let mut sent = Tally::default();
    for border in others.filter(|border| border.reaches(region)) {
        for (footprint, signature) in &border.balls {
            sent.add(if footprint.overlaps(region) { *signature } else { 0 });
        }
    }
    sent == visitors
}

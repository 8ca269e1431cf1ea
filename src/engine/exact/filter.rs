//! The vector filter: swept tests in `f32` that may pass a ball which misses, but never reject one that collides.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::track::Track;

/// A bit for each lane in which the closest approach of the two tracks, after `elapsed` of the window, is within reach.
#[inline(always)]
pub(super) fn coming_within_reach<S: Simd>(own: &Track<S::f32s>, others: &Track<S::f32s>, elapsed: S::f32s) -> u32 {
    let (x, y) = (own.x - others.x, own.y - others.y);
    let (closing_x, closing_y) = (others.dx - own.dx, others.dy - own.dy);
    let reach = own.radius + others.radius;
    // The tiny term keeps balls that move alike from dividing by zero.
    let speed_squared = closing_x.mul_add(closing_x, closing_y.mul_add(closing_y, 1e-30));
    let time = (x.mul_add(closing_x, y * closing_y) / speed_squared).max(elapsed).min(1.0);
    let (gap_x, gap_y) = (closing_x.mul_sub(time, x), closing_y.mul_sub(time, y));
    gap_x.mul_add(gap_x, gap_y * gap_y).simd_le(reach * reach).to_bitmask() as u32
}

/// The places of the bits that are set, from the lowest. Its length is known, so a `Vec` can take it without checks.
#[inline(always)]
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let place = bits.trailing_zeros();
        bits &= bits - 1;
        place as usize
    })
}

/// Something that is tested against many tracks at once.
pub(super) trait Probe<S: Simd> {
    /// What its survivors are filed under.
    fn label(&self) -> u32;

    /// A bit for each lane that may collide with the probe. The lanes are the slots from `first` on.
    fn passing(&self, tracks: Track<S::f32s>, first: u32) -> u32;

    /// Adds those of `slots` that pass.
    #[inline(always)]
    fn scan(&self, simd: S, tracks: &Track<&[f32]>, slots: Range<u32>, survivors: &mut Room) {
        let (mut first, mut left) = (slots.start, slots.end.saturating_sub(slots.start));
        let width = S::f32s::LEN as u32;
        // At least one round, even for no slots: the test costs less than a mispredicted branch.
        loop {
            let passing = self.passing(tracks.load(simd, first as usize), first);
            if left <= width {
                return survivors.push(self.label(), first, passing & !(u32::MAX << left));
            }
            survivors.push(self.label(), first, passing);
            (first, left) = (first + width, left - width);
        }
    }
}

/// A ball. The `N` slots that it ignores never survive.
pub(super) struct BallProbe<S: Simd, const N: usize> {
    track: Track<S::f32s>,
    /// The share of the window that has already passed.
    elapsed: S::f32s,
    slot: u32,
    ignored: [u32; N],
}

impl<S: Simd, const N: usize> BallProbe<S, N> {
    #[inline(always)]
    pub fn new(simd: S, slot: u32, track: &Track, elapsed: f32, ignored: [u32; N]) -> Self {
        let track = Track {
            x: S::f32s::splat(simd, track.x),
            y: S::f32s::splat(simd, track.y),
            dx: S::f32s::splat(simd, track.dx),
            dy: S::f32s::splat(simd, track.dy),
            radius: S::f32s::splat(simd, track.radius),
        };
        Self { track, elapsed: S::f32s::splat(simd, elapsed), slot, ignored }
    }
}

impl<S: Simd, const N: usize> Probe<S> for BallProbe<S, N> {
    #[inline(always)]
    fn label(&self) -> u32 {
        self.slot
    }

    #[inline(always)]
    fn passing(&self, others: Track<S::f32s>, first: u32) -> u32 {
        let mut lanes = coming_within_reach::<S>(&self.track, &others, self.elapsed);
        for slot in self.ignored {
            lanes &= !(1 << slot.wrapping_sub(first).min(u32::BITS - 1));
        }
        lanes
    }
}

/// A rect, or a wall, at the start of the window.
#[derive(Debug)]
pub(super) struct SurfaceProbe {
    pub label: u32,
    /// Left, top, right and bottom.
    pub edges: [f32; 4],
}

impl<S: Simd> Probe<S> for SurfaceProbe {
    #[inline(always)]
    fn label(&self) -> u32 {
        self.label
    }

    /// A rect lies wholly behind its tangent at the point nearest to a ball. These lanes reach that tangent.
    #[inline(always)]
    fn passing(&self, ball: Track<S::f32s>, _: u32) -> u32 {
        let [left, top, right, bottom] = self.edges;
        let (x, y) = (ball.x - ball.x.max(left).min(right), ball.y - ball.y.max(top).min(bottom));
        let distance_squared = x.mul_add(x, y * y);
        let nearest = distance_squared + x.mul_add(ball.dx, y * ball.dy).min(0.0);
        nearest.simd_le(ball.radius * distance_squared.sqrt()).to_bitmask() as u32
    }
}

/// The pairs that passed the filter.
///
/// The result of every vector is kept, even if it is empty. Were the place of the next to depend on it, each test would
/// have to wait for the one before.
#[derive(Debug, Default)]
pub(super) struct Survivors {
    batches: Vec<Batch>,
    count: usize,
}

/// The result of one vector.
#[derive(Clone, Copy, Debug, Default)]
struct Batch {
    label: u32,
    /// Bit `i` of `lanes` stands for slot `first + i`.
    first: u32,
    lanes: u16,
    /// How much the label rises from one lane to the next.
    label_step: u16,
}

/// Room for the results of some vectors. It is a plain slice, which keeps calls and reloads out of a scan.
pub(super) struct Room<'a> {
    batches: &'a mut [Batch],
    used: usize,
    count: &'a mut usize,
}

impl Room<'_> {
    #[inline(always)]
    fn push(&mut self, label: u32, first: u32, lanes: u32) {
        self.batches[self.used] = Batch { label, first, lanes: lanes as u16, label_step: 0 };
        self.used += 1;
    }

    /// Adds the result of testing the slots from `own` on against those from `first` on, lane by lane.
    #[inline(always)]
    pub fn push_pairwise(&mut self, own: u32, first: u32, lanes: u32) {
        self.batches[self.used] = Batch { label: own, first, lanes: lanes as u16, label_step: 1 };
        self.used += 1;
    }

    /// Hands what was pushed to the survivors.
    #[inline(always)]
    pub fn close(self) {
        *self.count = self.used;
    }
}

impl Survivors {
    #[inline(always)]
    pub fn room_for(&mut self, vectors: usize) -> Room<'_> {
        if self.count + vectors > self.batches.len() {
            self.drop_empty_and_grow(vectors);
        }
        Room { batches: &mut self.batches, used: self.count, count: &mut self.count }
    }

    #[cold]
    fn drop_empty_and_grow(&mut self, vectors: usize) {
        self.batches.truncate(self.count);
        self.batches.retain(|batch| batch.lanes != 0);
        self.count = self.batches.len();
        self.batches.resize(2 * (self.count + vectors) + (1 << 14), Batch::default());
    }

    /// Removes a pair: its probe's label, and the slot that passed.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u32, u32)> {
        let last = self.batches[..self.count].iter().rposition(|batch| batch.lanes != 0);
        self.count = last.map_or(0, |last| last + 1);
        let batch = &mut self.batches[last?];
        let lane = batch.lanes.trailing_zeros();
        batch.lanes &= batch.lanes - 1;
        Some((batch.label + lane * u32::from(batch.label_step), batch.first + lane))
    }
}

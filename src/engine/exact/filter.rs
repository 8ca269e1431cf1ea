//! The vector filter: swept tests in `f32` that may pass a ball which misses, but never reject one that collides.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::survivors::Room;
use super::track::Track;

/// The lanes in which the closest approach of the two tracks, after `elapsed` of the window, is within reach.
#[inline(always)]
pub(super) fn coming_within_reach<S: Simd>(
    own: &Track<S::f32s>,
    others: &Track<S::f32s>,
    elapsed: S::f32s,
) -> S::mask32s {
    let (x, y) = (own.x - others.x, own.y - others.y);
    let (closing_x, closing_y) = (others.dx - own.dx, others.dy - own.dy);
    let reach = own.radius + others.radius;
    // The tiny term keeps balls that move alike from dividing by zero.
    let speed_squared = closing_x.mul_add(closing_x, closing_y.mul_add(closing_y, 1e-30));
    let time = (x.mul_add(closing_x, y * closing_y) / speed_squared).max(elapsed).min(1.0);
    let (gap_x, gap_y) = (closing_x.mul_sub(time, x), closing_y.mul_sub(time, y));
    gap_x.mul_add(gap_x, gap_y * gap_y).simd_le(reach * reach)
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

    /// The lanes that may collide with the probe.
    fn passing(&self, tracks: Track<S::f32s>) -> S::mask32s;

    /// Adds those of `slots` that pass.
    #[inline(always)]
    fn scan(&self, simd: S, tracks: &Track<&[f32]>, slots: Range<u32>, survivors: &mut Room) {
        let (mut first, mut left) = (slots.start, slots.end.saturating_sub(slots.start));
        let width = S::f32s::LEN as u32;
        // At least one round, even for no slots: the test costs less than a mispredicted branch.
        loop {
            let passing = self.passing(tracks.load(simd, first as usize)).to_bitmask() as u32;
            if left <= width {
                return survivors.push(self.label(), first, passing & !(u32::MAX << left));
            }
            survivors.push(self.label(), first, passing);
            (first, left) = (first + width, left - width);
        }
    }
}

/// A ball, at the start of the window.
pub(super) struct BallProbe<S: Simd> {
    pub slot: u32,
    pub track: Track<S::f32s>,
}

impl<S: Simd> Probe<S> for BallProbe<S> {
    #[inline(always)]
    fn label(&self) -> u32 {
        self.slot
    }

    #[inline(always)]
    fn passing(&self, others: Track<S::f32s>) -> S::mask32s {
        coming_within_reach::<S>(&self.track, &others, S::f32s::splat(others.x.token(), 0.0))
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
    fn passing(&self, ball: Track<S::f32s>) -> S::mask32s {
        let [left, top, right, bottom] = self.edges;
        let (x, y) = (ball.x - ball.x.max(left).min(right), ball.y - ball.y.max(top).min(bottom));
        let distance_squared = x.mul_add(x, y * y);
        let nearest = distance_squared + x.mul_add(ball.dx, y * ball.dy).min(0.0);
        nearest.simd_le(ball.radius * distance_squared.sqrt())
    }
}

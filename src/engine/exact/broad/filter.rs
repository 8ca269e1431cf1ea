//! The vector filter: swept tests in `f32` that may pass a ball which misses, but never reject one that collides.

use fearless_simd::prelude::*;

use super::track::Track;

/// The lanes in which the closest approach of the two tracks, from `phase` to the end of the span, is within reach.
#[inline(always)]
pub(crate) fn coming_within_reach<S: Simd>(
    own: &Track<S::f32s>,
    others: &Track<S::f32s>,
    phase: S::f32s,
) -> S::mask32s {
    let (x, y) = (own.x - others.x, own.y - others.y);
    let (dx, dy) = (own.dx - others.dx, own.dy - others.dy);
    let reach = own.radius + others.radius;
    // The tiny term keeps balls that move alike from dividing by zero.
    let speed_squared = dx.mul_add(dx, dy.mul_add(dy, 1e-30));
    let nearest = ((-x).mul_sub(dx, y * dy) / speed_squared).max(phase).min(1.0);
    let (gap_x, gap_y) = (dx.mul_add(nearest, x), dy.mul_add(nearest, y));
    gap_x.mul_add(gap_x, gap_y * gap_y).simd_le(reach * reach)
}

/// The lanes whose ball may meet, within the span, the rect with these left, top, right and bottom edges.
///
/// A rect lies wholly behind its tangent at the point nearest to a ball. These lanes reach that tangent.
#[inline(always)]
pub(crate) fn coming_to_rect<S: Simd>([left, top, right, bottom]: [f32; 4], ball: &Track<S::f32s>) -> S::mask32s {
    let (x, y) = (ball.x - ball.dx, ball.y - ball.dy);
    let (x, y) = (x - x.max(left).min(right), y - y.max(top).min(bottom));
    let distance_squared = x.mul_add(x, y * y);
    let nearest = x.mul_add(ball.dx, y * ball.dy).min(0.0).mul_add(2.0, distance_squared);
    nearest.simd_le(ball.radius * distance_squared.sqrt())
}

/// How far each ball is, in the middle of the span and along either axis, from the outline with these edges.
#[inline(always)]
pub(crate) fn distances_from_outline<S: Simd>([left, top, right, bottom]: [f32; 4], ball: &Track<S::f32s>) -> S::f32s {
    (ball.x - left).min(-ball.x + right).min((ball.y - top).min(-ball.y + bottom)).abs()
}

/// The left, top, right and bottom of what each disc sweeps, from `phase` to the end of the span.
#[inline(always)]
pub(crate) fn swept_boxes<S: Simd>(&Track { x, y, dx, dy, radius }: &Track<S::f32s>, phase: S::f32s) -> [S::f32s; 4] {
    let (now_x, now_y, end_x, end_y) = (dx.mul_add(phase, x), dy.mul_add(phase, y), x + dx, y + dy);
    [now_x.min(end_x) - radius, now_y.min(end_y) - radius, now_x.max(end_x) + radius, now_y.max(end_y) + radius]
}

/// The lanes whose box touches the outside of the box with these edges.
#[inline(always)]
pub(crate) fn leaving_box<S: Simd>(edges: [f32; 4], [left, top, right, bottom]: [S::f32s; 4]) -> S::mask32s {
    left.simd_le(edges[0]) | top.simd_le(edges[1]) | right.simd_ge(edges[2]) | bottom.simd_ge(edges[3])
}

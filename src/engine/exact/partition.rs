//! Cuts the plane into regions of about equal work.

use crate::geometry::{Rect, Vec2};

/// A ball that stands for its neighbours.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub position: Vec2,
    pub work: f64,
}

/// Whether the tile with this region owns a ball at `point`. Exactly one region of a partition does.
#[inline(always)]
pub(super) fn owns(region: &Rect, point: Vec2) -> bool {
    (region.left <= point.x) & (point.x < region.right) & (region.top <= point.y) & (point.y < region.bottom)
}

/// Halves `region` again and again, and emits about `count` parts that cover it.
pub(super) fn cut(region: Rect, samples: &mut [Sample], count: usize, emit: &mut impl FnMut(Rect)) {
    let bounds = Rect::bounding(samples.iter().map(|sample| sample.position));
    if count == 1 || samples.len() < 2 || bounds.size() == Vec2::ZERO {
        return emit(region);
    }
    // Upright cuts are preferred: under gravity they give each side some of the busy floor.
    let is_upright = 1.2 * bounds.width() >= bounds.height();
    let along = |sample: &Sample| if is_upright { sample.position.x } else { sample.position.y };
    samples.sort_unstable_by(|a, b| along(a).total_cmp(&along(b)));

    let first_count = count / 2;
    let mut first_work = samples.iter().map(|sample| sample.work).sum::<f64>() * first_count as f64 / count as f64;
    let middle = samples.iter().position(|sample| {
        first_work -= sample.work;
        first_work < 0.0
    });
    let (before, after) = samples.split_at_mut(middle.unwrap_or(0).max(1));
    let line = (along(&before[before.len() - 1]) + along(&after[0])) / 2.0;
    let (first, second) = if is_upright {
        (Rect { right: line, ..region }, Rect { left: line, ..region })
    } else {
        (Rect { bottom: line, ..region }, Rect { top: line, ..region })
    };
    cut(first, before, first_count, emit);
    cut(second, after, count - first_count, emit);
}

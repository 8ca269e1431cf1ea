//! All the overlaps among some discs, in one call.

use rayon::prelude::*;

use super::{Aabb, BroadPhase, Frame, Pair, Tuned};
use crate::geometry::{Circle, Rect, Vec2};
use crate::memory::ensure_room;
use crate::model::{StateError, limits};

/// With this, a box stays within the limit on coordinates after it is moved to another origin.
const MOST_COORDINATE: f64 = limits::COORDINATE / 10.0;
const BYTES_PER_DISC: u64 = 64;
/// The search holds a pair twice, in lists that grow by doubling.
const BYTES_PER_PAIR: u64 = 32;
/// Each sample that foretells the number of pairs has this many times the discs of the one before.
const SAMPLE_GROWTH: usize = 32;
const LEAST_SAMPLE: usize = 128;
/// It marks a pair whose boxes overlap, but whose discs do not.
const APART: Pair = [u32::MAX; 2];

/// Why [`overlapping_discs`] has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DiscsError {
    /// A disc has a number that is out of range.
    #[error("a disc's centre and radius must be at most {MOST_COORDINATE:e} in size, and its radius not negative")]
    #[non_exhaustive]
    Invalid {
        /// Its place in the list.
        index: usize,
    },
    /// The discs or their pairs would not fit in memory.
    #[error("{0}")]
    TooLarge(String),
}

/// The indices of all pairs of discs that overlap or touch, with the lower first, in rising order. `disc` gives each of the
/// `count` by its index, so they need not be copied out of wherever they are kept.
///
/// It runs [`Tuned`] on the rayon pool that it is called from, and decides each pair in `f64`.
///
/// ```
/// use carom::{Circle, Vec2};
///
/// let centers = [Vec2::new(0.0, 0.0), Vec2::new(1.5, 1.5), Vec2::new(2.0, 0.0)];
/// let pairs = carom::broadphase::overlapping_discs(3, |index| Circle::new(centers[index], 1.0))?;
/// assert_eq!(pairs, [[0, 2], [1, 2]]);
/// # Ok::<(), carom::broadphase::DiscsError>(())
/// ```
///
/// # Errors
/// If a number is out of range, or there is too little memory.
pub fn overlapping_discs(count: usize, disc: impl Fn(usize) -> Circle + Sync) -> Result<Vec<Pair>, DiscsError> {
    StateError::check_count("discs", count, limits::BALLS).map_err(|error| DiscsError::TooLarge(error.to_string()))?;
    ensure_room(BYTES_PER_DISC * count as u64, format_args!("{count} discs")).map_err(DiscsError::TooLarge)?;
    let sample: Vec<Vec2> = (0..count).step_by(1 + count / LEAST_SAMPLE).map(|index| disc(index).center).collect();
    // Measured from the middle, the boxes lose the least by being `f32`.
    let origin = Vec2::new(median(sample.iter().map(|center| center.x)), median(sample.iter().map(|center| center.y)));
    let boxes: Vec<Aabb> = (0..count).into_par_iter().map(|index| box_of(disc(index), origin)).collect();
    if let Some(index) = boxes.par_iter().position_first(|aabb| aabb.left.is_nan()) {
        return Err(DiscsError::Invalid { index });
    }
    check_room_for_pairs(&boxes).map_err(DiscsError::TooLarge)?;

    let mut pairs = pairs_of(boxes);
    pairs.par_iter_mut().for_each(|pair| {
        let [first, second] = *pair;
        let (a, b) = (disc(first as usize), disc(second as usize));
        let (offset, reach) = (a.center - b.center, a.radius + b.radius);
        // With no branch on the answer, the waits for many pairs' memory overlap.
        let ordered = [first.min(second), first.max(second)];
        *pair = std::hint::select_unpredictable(offset.dot(offset) <= reach * reach, ordered, APART);
    });
    pairs.retain(|&pair| pair != APART);
    pairs.par_sort_unstable_by_key(|&[first, second]| u64::from(first) << 32 | u64::from(second));
    Ok(pairs)
}

/// Of those that are in range.
fn median(numbers: impl Iterator<Item = f64>) -> f64 {
    let mut numbers: Vec<f64> = numbers.filter(|number| number.abs() <= MOST_COORDINATE).collect();
    numbers.sort_unstable_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied().unwrap_or_default()
}

/// Its edges are NaN if the disc is out of range.
#[inline]
fn box_of(Circle { center, radius }: Circle, origin: Vec2) -> Aabb {
    if !(center.is_finite() && center.max_abs() <= MOST_COORDINATE && (0.0..=MOST_COORDINATE).contains(&radius)) {
        return Aabb::new(f32::NAN, f32::NAN, f32::NAN, f32::NAN);
    }
    let center = center - origin;
    // Two discs that just touch must still do so after rounding. That to `f32` keeps every order.
    let reach = radius + 4.0 * f64::EPSILON * (center.max_abs() + radius);
    let Rect { left, top, right, bottom } = Rect::around(center, reach);
    Aabb::new(left as f32, top as f32, right as f32, bottom as f32)
}

/// A million discs on one spot have more pairs than any memory holds, so ever larger samples go first.
fn check_room_for_pairs(boxes: &[Aabb]) -> Result<(), String> {
    let strides = std::iter::successors(Some(SAMPLE_GROWTH), |stride| stride.checked_mul(SAMPLE_GROWTH));
    let strides: Vec<usize> = strides.take_while(|stride| boxes.len() / stride >= LEAST_SAMPLE).collect();
    strides.into_iter().rev().try_for_each(|stride| {
        let found = pairs_of(boxes.iter().copied().step_by(stride).collect()).len();
        // In a small sample, a giant or two would stand for far too many.
        let by_giants = if stride > SAMPLE_GROWTH { 2 * boxes.len() / stride } else { 0 };
        let pairs = (found.saturating_sub(by_giants) as u64).saturating_mul((stride as u64).pow(2));
        ensure_room(pairs.saturating_mul(BYTES_PER_PAIR), format_args!("about {:.1e} near pairs", pairs as f64))
    })
}

fn pairs_of(boxes: Vec<Aabb>) -> Vec<Pair> {
    // `Tuned` reads nothing else of a frame that has no layers.
    let (frame, mut tuned, mut pairs) = (Frame { boxes, ..Frame::default() }, Tuned::default(), Vec::new());
    tuned.build(&frame);
    tuned.search(&frame, &mut pairs);
    pairs
}

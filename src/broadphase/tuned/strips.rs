//! Assigns boxes to horizontal strips.

use fearless_simd::prelude::*;

use crate::broadphase::aabb::{Aabb, IndexedBox};

const BOXES_PER_STRIP: usize = 64;
const MOST_STRIPS: usize = 1024;
/// So many boxes are looked at to find a typical height.
const SAMPLE: usize = 128;
/// The strips of this many boxes are worked out in one go.
const BATCH: usize = 256;

/// Strips of one height. After the last they start again from the first, so a far-away box needs no strips of its own.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Strips {
    per_unit: f32,
    /// A power of two.
    count: usize,
}

impl Strips {
    /// Each is `tallness` times as high as a typical box.
    pub fn for_boxes(boxes: &[Aabb], tallness: f32) -> Self {
        let mut heights = [0.0; SAMPLE];
        let sample = &mut heights[..boxes.len().min(SAMPLE)];
        let size = sample.len();
        for (place, height) in sample.iter_mut().enumerate() {
            let aabb = &boxes[place * boxes.len() / size];
            // Points have no height, and strips that are too thin could not be numbered.
            *height = (aabb.bottom - aabb.top).max(1e-6 * aabb.top.abs());
        }
        // The tallest is left out, since it may be a lone giant.
        sample.sort_unstable_by(f32::total_cmp);
        let usual = &sample[..size.saturating_sub(1)];
        let height = usual.iter().sum::<f32>() / usual.len().max(1) as f32;
        let count = (boxes.len() / BOXES_PER_STRIP).next_power_of_two().min(MOST_STRIPS);
        Self { per_unit: 1.0 / (tallness * height).max(1e-18), count }
    }

    pub fn count(self) -> usize {
        self.count
    }

    /// How many strips below the origin each `y` lies. A greater `y` never gets a lesser number.
    #[inline(always)]
    fn numbers<S: Simd>(self, y: S::f32s) -> S::i32s {
        (y * self.per_unit).max(-1e9).min(1e9).to_int()
    }

    /// The lanes whose `y` lies in `strip`.
    #[inline(always)]
    pub fn holds<S: Simd>(self, strip: usize, y: S::f32s) -> S::mask32s {
        (self.numbers::<S>(y) & (self.count as i32 - 1)).simd_eq(strip as i32)
    }

    /// Each strip that `aabb` touches, once.
    #[inline(always)]
    pub fn touched_by<S: Simd>(self, simd: S, aabb: &Aabb) -> impl Iterator<Item = usize> + use<S> {
        let (first, last) =
            (self.numbers::<S>(S::f32s::splat(simd, aabb.top)), self.numbers::<S>(S::f32s::splat(simd, aabb.bottom)));
        let (first, last_strip) = (first[0], self.count - 1);
        (first..last[0].min(first + last_strip as i32) + 1).map(move |number| number as usize & last_strip)
    }

    /// Refills `lists`, one for each strip, with `boxes`, whose indices count from `first_index`.
    #[inline(always)]
    pub fn assign<S: Simd>(self, simd: S, boxes: &[Aabb], first_index: u32, lists: &mut Vec<Vec<IndexedBox>>) {
        lists.resize_with(self.count, Vec::new);
        lists.iter_mut().for_each(Vec::clear);
        let (mut edges, mut numbers) = ([[0.0; 2]; BATCH], [[0; 2]; BATCH]);
        let last_strip = self.count - 1;
        for (batch, first_index) in boxes.chunks(BATCH).zip((first_index..).step_by(BATCH)) {
            edges.iter_mut().zip(batch).for_each(|(edges, aabb)| *edges = [aabb.top, aabb.bottom]);
            let vectors = edges.as_flattened().chunks_exact(S::f32s::LEN);
            for (y, numbers) in vectors.zip(numbers.as_flattened_mut().chunks_exact_mut(S::f32s::LEN)) {
                self.numbers::<S>(S::f32s::from_slice(simd, y)).store_slice(numbers);
            }
            // The boxes that touch further strips wait for a loop of their own, which spares this one an unpredictable branch.
            let (mut tall, mut tall_count) = ([0; BATCH], 0);
            for (place, (&aabb, &[first, last])) in batch.iter().zip(&numbers).enumerate() {
                lists[first as usize & last_strip].push(IndexedBox { aabb, index: first_index + place as u32 });
                tall[tall_count % BATCH] = place;
                tall_count += usize::from(last > first);
            }
            for &place in &tall[..tall_count] {
                let ([first, last], entry) =
                    (numbers[place], IndexedBox { aabb: batch[place], index: first_index + place as u32 });
                for number in first + 1..last.min(first + last_strip as i32) + 1 {
                    lists[number as usize & last_strip].push(entry);
                }
            }
        }
    }
}

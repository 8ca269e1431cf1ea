//! Cuts the plane into regions of about equal work, and then cuts apart those that one grid would serve badly.

use crate::engine::exact::broad::layout::Layout;
use crate::geometry::{Rect, Vec2};

/// A tile is not worth its upkeep for fewer balls than this.
const LEAST_BALLS: f64 = 48.0;

/// A ball that stands for its neighbours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub position: Vec2,
    pub work: f64,
}

pub(crate) struct Partition<'a> {
    /// How many balls each sample stands for.
    pub balls_per_sample: f64,
    /// A region is cut further if the average ball would share its cell with more than this many, even in the finest
    /// automatic grid. With `None`, there are only as many regions as were asked for.
    pub most_cellmates: Option<f64>,
    /// Called with each finished region.
    pub emit: &'a mut dyn FnMut(Rect),
}

impl Partition<'_> {
    /// Halves `region` again and again, and emits about `count` parts that cover it.
    pub fn cut(&mut self, region: Rect, samples: &mut [Sample], count: usize) {
        let bounds = Rect::bounding(samples.iter().map(|sample| sample.position));
        if samples.len() < 2 || bounds.size() == Vec2::ZERO || (count == 1 && !self.is_clumpy(&bounds, samples)) {
            return (self.emit)(region);
        }
        let (axis, middle) = match count {
            1 => sharpest_change(&bounds, samples),
            // Upright cuts are preferred: under gravity they give each side some of the busy floor.
            _ => share_of_work(
                Axis { is_x: 1.2 * bounds.width() >= bounds.height() },
                samples,
                (count / 2) as f64 / count as f64,
            ),
        };
        let (before, after) = samples.split_at_mut(middle);
        let line = (axis.of(before[middle - 1].position) + axis.of(after[0].position)) / 2.0;
        let (first, second) = match axis.is_x {
            true => (Rect { right: line, ..region }, Rect { left: line, ..region }),
            false => (Rect { bottom: line, ..region }, Rect { top: line, ..region }),
        };
        self.cut(first, before, (count / 2).max(1));
        self.cut(second, after, count - count / 2);
    }

    /// Whether even the finest grid that may cover `bounds` would have crowded cells.
    fn is_clumpy(&self, bounds: &Rect, samples: &mut [Sample]) -> bool {
        let balls = samples.len() as f64 * self.balls_per_sample;
        let Some(most_cellmates) = self.most_cellmates.filter(|_| balls >= LEAST_BALLS) else { return false };
        let per_unit = 1.0 / Layout::least_automatic_cell_size(bounds, balls);
        let cell = |sample: &Sample| {
            let Vec2 { x, y } = (sample.position - bounds.top_left()) * per_unit;
            (x as u32, y as u32)
        };
        samples.sort_unstable_by_key(cell);
        let pairs: usize =
            samples.chunk_by(|a, b| cell(a) == cell(b)).map(|mates| mates.len() * (mates.len() - 1)).sum();
        self.balls_per_sample * pairs as f64 / samples.len() as f64 > most_cellmates
    }
}

#[derive(Clone, Copy)]
struct Axis {
    is_x: bool,
}

impl Axis {
    fn of(self, point: Vec2) -> f64 {
        if self.is_x { point.x } else { point.y }
    }

    fn sort(self, samples: &mut [Sample]) {
        samples.sort_unstable_by(|a, b| self.of(a.position).total_cmp(&self.of(b.position)));
    }
}

/// Sorts the samples along `axis`, and returns how many of them hold `share` of the work.
fn share_of_work(axis: Axis, samples: &mut [Sample], share: f64) -> (Axis, usize) {
    axis.sort(samples);
    let mut left = samples.iter().map(|sample| sample.work).sum::<f64>() * share;
    let middle = samples.iter().position(|sample| {
        left -= sample.work;
        left < 0.0
    });
    (axis, middle.unwrap_or(0).max(1))
}

/// Finds the cut whose two sides are best described by one density each: a wide gap, or the edge of a clump. It sorts
/// the samples across that cut, and returns how many lie before it.
fn sharpest_change(bounds: &Rect, samples: &mut [Sample]) -> (Axis, usize) {
    // No side counts as thinner than this, or a single ball would be the densest clump of all.
    let least_length = bounds.size().max_abs() / samples.len() as f64;
    let best_along = |axis: Axis, samples: &mut [Sample]| {
        axis.sort(samples);
        let likelihood = |side: &[Sample]| {
            let length = axis.of(side[side.len() - 1].position) - axis.of(side[0].position) + least_length;
            side.len() as f64 * libm::log(side.len() as f64 / length)
        };
        let whole = likelihood(samples);
        let gains = (1..samples.len())
            .map(|middle| (likelihood(&samples[..middle]) + likelihood(&samples[middle..]) - whole, middle));
        let (gain, middle) = gains.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are two samples");
        (gain, axis, middle)
    };
    let [across, down] = [true, false].map(|is_x| best_along(Axis { is_x }, samples));
    let (_, axis, middle) = if across.0 > down.0 { across } else { down };
    axis.sort(samples);
    (axis, middle)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A square lattice of 400 samples.
    fn clump(corner: f64, spacing: f64) -> impl Iterator<Item = Sample> {
        let point = move |index: u32| {
            Vec2::new(corner + spacing * f64::from(index % 20), corner + spacing * f64::from(index / 20))
        };
        (0..400).map(move |index| Sample { position: point(index), work: 1.0 })
    }

    /// How many samples each region owns.
    fn populations(samples: impl Iterator<Item = Sample>, count: usize) -> Vec<usize> {
        let (mut samples, mut regions) = (samples.collect::<Vec<_>>(), Vec::new());
        let emit = &mut |region| regions.push(region);
        Partition { balls_per_sample: 1.0, most_cellmates: Some(16.0), emit }.cut(
            Rect::EVERYWHERE,
            &mut samples,
            count,
        );
        assert!(samples.iter().all(|sample| regions.iter().filter(|region| region.owns(sample.position)).count() == 1));
        regions.iter().map(|region| samples.iter().filter(|sample| region.owns(sample.position)).count()).collect()
    }

    #[test]
    fn an_even_crowd_is_cut_into_equal_parts() {
        assert_eq!(populations(clump(0.0, 3.0), 1), [400]);
        assert_eq!(populations(clump(0.0, 3.0), 4), [100; 4]);
    }

    #[test]
    fn far_clumps_get_regions_of_their_own() {
        assert_eq!(populations(clump(0.0, 3.0).chain(clump(1e6, 3.0)), 1), [400; 2]);
        let in_haze = populations(clump(0.0, 1e4).chain(clump(95_000.0, 3.0)), 1);
        assert!(in_haze.contains(&400) && in_haze.len() <= 6, "{in_haze:?}");
    }
}

//! Random numbers whose bits are the same on every machine and in every release.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::geometry::Vec2;

/// PCG's stream is promised to be stable. The distributions are written here because `rand`'s are not, and they use
/// `libm` because the system's logarithm may differ in its last bit.
pub(crate) struct Random(Pcg64Mcg);

impl Random {
    /// Each `purpose` has a stream of its own, so that changing one part of a scene leaves the others as they were.
    pub fn new(seed: u64, purpose: &str) -> Self {
        Self(Pcg64Mcg::new(xxh3_128_with_seed(purpose.as_bytes(), seed)))
    }

    /// A stream that depends on nothing but `key`, for draws that must not depend on their order.
    pub fn keyed<const N: usize>(seed: u64, key: [u64; N]) -> Self {
        Self(Pcg64Mcg::new(xxh3_128_with_seed(key.map(u64::to_le_bytes).as_flattened(), seed)))
    }

    /// From 0 up to but not including 1.
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// From 0 up to but not including `count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A point inside the unit circle, but not its centre.
    pub fn in_disc(&mut self) -> Vec2 {
        loop {
            let point = Vec2::new(self.between(-1.0, 1.0), self.between(-1.0, 1.0));
            if point.dot(point) < 1.0 && point != Vec2::ZERO {
                return point;
            }
        }
    }

    /// Two Gaussian components of deviation 1, by the polar method.
    pub fn gaussian(&mut self) -> Vec2 {
        let point = self.in_disc();
        let square = point.dot(point);
        point * (-2.0 * libm::log(square) / square).sqrt()
    }

    /// From `low` to `high`, with a density that falls as the value to the `power`.
    pub fn power_law(&mut self, low: f64, high: f64, power: f64) -> f64 {
        if low == high {
            return low;
        }
        let (exponent, share) = (1.0 - power, self.unit());
        let ratio = if exponent.abs() < 1e-9 {
            libm::pow(high / low, share)
        } else {
            libm::pow(1.0 + share * (libm::pow(high / low, exponent) - 1.0), 1.0 / exponent)
        };
        (low * ratio).clamp(low, high)
    }
}

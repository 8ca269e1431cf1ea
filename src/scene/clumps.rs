//! Where the balls of a clumped swarm aim.

use std::f64::consts::TAU;

use crate::geometry::{Rect, Vec2};
use crate::random::Random;

/// How a swarm gathers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clumping {
    pub count: usize,
    /// The area fraction at the middle of a clump.
    pub density: f64,
}

/// Round clumps that thin out like a bell, of sizes that differ by up to ten times.
pub(super) struct Clumps {
    /// The middle and the deviation of each.
    clumps: Vec<(Vec2, f64)>,
    /// The share of the balls in the clumps up to and including each.
    shares: Vec<f64>,
}

impl Clumps {
    /// For balls that cover `area`.
    pub fn new(Clumping { count, density }: Clumping, area: f64, region: &Rect, random: &mut Random) -> Self {
        let weights: Vec<f64> = (0..count).map(|_| random.between(1.0, 10.0)).collect();
        let total: f64 = weights.iter().sum();
        let clump = |weight: &f64| {
            let deviation = (area * weight / total / (TAU * density)).sqrt();
            let mut within = |low: f64, high: f64| {
                let margin = (2.0 * deviation).min((high - low) / 2.0);
                random.between(low + margin, high - margin)
            };
            (Vec2::new(within(region.left, region.right), within(region.top, region.bottom)), deviation)
        };
        let shares = weights.iter().scan(0.0, |sum, weight| {
            *sum += weight / total;
            Some(*sum)
        });
        Self { clumps: weights.iter().map(clump).collect(), shares: shares.collect() }
    }

    /// A point in one of the clumps, which is made `swelling` times as wide.
    pub fn aim(&self, swelling: f64, random: &mut Random) -> Vec2 {
        let share = random.unit();
        let (middle, deviation) =
            self.clumps[self.shares.partition_point(|&sum| sum < share).min(self.clumps.len() - 1)];
        middle + random.gaussian() * (deviation * swelling)
    }
}

//! How many balls share a cell.

use std::collections::{BTreeMap, HashMap};

use super::Occupancy;
use crate::engine::{StoredBall, World};

impl Occupancy {
    pub fn of(world: &World, cell_size: f64) -> Self {
        let [columns, rows] =
            [world.settings().width, world.settings().height].map(|side| ((side / cell_size).ceil() as u32).max(1));
        let index = |coordinate: f64, count: u32| ((coordinate / cell_size) as u32).min(count - 1);
        let mut occupied = HashMap::<[u32; 2], u32>::new();
        for StoredBall { ball, .. } in world.stored_balls() {
            *occupied.entry([index(ball.position.x, columns), index(ball.position.y, rows)]).or_default() += 1;
        }

        let total = u64::from(columns) * u64::from(rows);
        let empty = total - occupied.len() as u64;
        let mut histogram = BTreeMap::from_iter((empty > 0).then_some((0, empty)));
        for balls in occupied.into_values() {
            *histogram.entry(balls as usize).or_default() += 1;
        }
        let worst = histogram.last_key_value().map_or(0, |(&balls, _)| balls);
        Self { mean: world.ball_count() as f64 / total as f64, worst, histogram: histogram.into_iter().collect() }
    }
}

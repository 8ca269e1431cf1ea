//! How many balls share a cell.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Occupancy;
use crate::model::State;

impl Occupancy {
    pub fn of(state: &State, cell_size: f64) -> Self {
        let [columns, rows] =
            [state.settings().width, state.settings().height].map(|side| ((side / cell_size).ceil() as u32).max(1));
        let index = |coordinate: f64, count: u32| ((coordinate / cell_size) as u32).min(count - 1);
        let mut cells: Vec<_> = state
            .balls()
            .par_iter()
            .map(|ball| (index(ball.position.y, rows), index(ball.position.x, columns)))
            .collect();
        cells.par_sort_unstable();

        let total = u64::from(columns) * u64::from(rows);
        let mut histogram = BTreeMap::<usize, u64>::new();
        for cell in cells.chunk_by(PartialEq::eq) {
            *histogram.entry(cell.len()).or_default() += 1;
        }
        let empty = total - histogram.values().sum::<u64>();
        histogram.extend((empty > 0).then_some((0, empty)));
        let worst = histogram.last_key_value().map_or(0, |(&balls, _)| balls);
        Self { mean: cells.len() as f64 / total as f64, worst, histogram: histogram.into_iter().collect() }
    }
}

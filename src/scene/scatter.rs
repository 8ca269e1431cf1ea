//! Rects from `[[scatter]]` tables.

use super::file::ScatterTable;
use super::values::{Between, Share};
use crate::geometry::{Rect, Vec2};
use crate::random::Random;

impl ScatterTable {
    /// How many rects to make. It is capped so that each has a plot at least four of the largest balls wide.
    pub fn count(&self, balls: usize, world: &Rect, largest_radius: f64) -> Result<usize, &'static str> {
        let wanted = match (self.count, self.per_ball) {
            (Some(count), None) => count.0,
            (None, Some(per_ball)) => (per_ball.0 * balls as f64).round() as usize,
            _ => return Err("a scatter needs either `count` or `per_ball`"),
        };
        Ok(wanted.min((world.area() / (8.0 * largest_radius).powi(2)) as usize))
    }

    /// Cuts the world into plots, and puts an upright or a level bar somewhere in `count` of them.
    pub fn generate(&self, count: usize, world: &Rect, mut random: Random) -> Vec<Rect> {
        let columns = ((count as f64 * world.width() / world.height()).sqrt().round() as usize).clamp(1, count.max(1));
        let rows = count.div_ceil(columns);
        let plot = Vec2::new(world.width() / columns as f64, world.height() / rows as f64);
        let mut plots: Vec<usize> = (0..columns * rows).collect();
        random.shuffle(&mut plots);
        plots.truncate(count);
        plots.sort_unstable();

        let length = self.length.unwrap_or(Between(Share(0.3), Share(0.7)));
        let thickness = self.thickness.unwrap_or(Between(Share(0.05), Share(0.15)));
        let bar = |index: usize| {
            let is_line = random.unit() < self.line_share.map_or(0.0, |share| share.0);
            let mut draw =
                |Between(least, greatest): Between<Share>| random.between(least.0, greatest.0) * plot.x.min(plot.y);
            let level = Vec2::new(draw(length), if is_line { 0.0 } else { draw(thickness) });
            let size = if random.unit() < 0.5 { level } else { level.transposed() };
            let corner = Vec2::new(
                (index % columns) as f64 * plot.x + random.between(0.1, 0.9) * (plot.x - size.x),
                (index / columns) as f64 * plot.y + random.between(0.1, 0.9) * (plot.y - size.y),
            );
            Rect::spanning(corner, corner + size)
        };
        plots.into_iter().map(bar).collect()
    }
}

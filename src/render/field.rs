//! The density or the temperature of the gas, anywhere among the balls.
//!
//! The balls are summed by cell. Each corner of a cell stands for the four cells around it, and values between the
//! corners are interpolated. Only cells with a ball exist, so empty space costs nothing.

use std::f64::consts::PI;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::{BallRun, WorldView};
use crate::geometry::Vec2;
use crate::model::{Ball, ColorBy};

/// A cell holds about this many typical balls.
const BALLS_PER_CELL: f64 = 12.0;

type CellKey = [i64; 2];
/// A value as its numerator and its denominator. They are interpolated apart, so that a corner with few balls counts little.
type Ratio = Vec2;

pub(super) struct Field {
    lattice: Lattice,
    /// The top left, top right, bottom left and bottom right.
    corners: FxHashMap<CellKey, [Ratio; 4]>,
}

/// Equal cells that fill the world exactly.
#[derive(Clone, Copy)]
struct Lattice {
    counts: [i64; 2],
    cells_per_unit: Vec2,
    is_periodic: [bool; 2],
}

#[derive(Clone, Copy, Default)]
struct Sums {
    balls: f64,
    area: f64,
    mass: f64,
    momentum: Vec2,
    energy: f64,
}

impl Field {
    /// `None` unless `color_by` shows a field. `spacing` is that of typical balls.
    pub fn of(color_by: ColorBy, world_view: &WorldView, spacing: f64) -> Option<Self> {
        let lattice = Lattice::over(world_view, spacing * BALLS_PER_CELL.sqrt());
        let ratio: fn(&Sums, f64) -> Ratio = match color_by {
            ColorBy::Density => |sums, area| Vec2::new(sums.area, area),
            // One ball's worth of freedom has gone into the mean velocity.
            ColorBy::Temperature => |sums, _| Vec2::new(sums.thermal_energy(), sums.balls - 1.0),
            _ => return None,
        };
        let (cells, cell_area) =
            (lattice.sum_up(world_view), (lattice.cells_per_unit.x * lattice.cells_per_unit.y).recip());
        let corners_of = |&key: &CellKey| {
            let near = [-1, 0, 1].map(|down| {
                [-1, 0, 1].map(|across| {
                    lattice.neighbour(key, [across, down]).map(|key| cells.get(&key).copied().unwrap_or_default())
                })
            });
            let corners = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[left, top]| {
                let around = near[top..top + 2].iter().flat_map(|row| &row[left..left + 2]).flatten();
                ratio(&around.clone().fold(Sums::default(), Sums::plus), around.count() as f64 * cell_area)
            });
            (key, corners)
        };
        let keys: Vec<CellKey> = cells.keys().copied().collect();
        Some(Self { lattice, corners: keys.par_iter().with_min_len(1024).map(corners_of).collect() })
    }

    /// At the centre of a ball.
    #[inline]
    pub fn at(&self, center: Vec2) -> f64 {
        let (key, within) = self.lattice.locate(center);
        let Some(&[top_left, top_right, bottom_left, bottom_right]) = self.corners.get(&key) else { return 0.0 };
        let between = |from: Ratio, to: Ratio, share: f64| from + (to - from) * share;
        let ratio =
            between(between(top_left, top_right, within.x), between(bottom_left, bottom_right, within.x), within.y);
        if ratio.y > 0.0 { ratio.x / ratio.y } else { 0.0 }
    }
}

impl Lattice {
    fn over(world_view: &WorldView, side: f64) -> Self {
        let (size, period) = (world_view.settings.bounds().size(), world_view.settings.seams().period());
        let [columns, rows] = [size.x, size.y].map(|length| (length / side).round().clamp(1.0, 1e15));
        // With one cell between its seams, a ball would be its own neighbour.
        let is_periodic = [period.x > 0.0 && columns > 1.0, period.y > 0.0 && rows > 1.0];
        Self {
            counts: [columns as i64, rows as i64],
            cells_per_unit: Vec2::new(columns / size.x, rows / size.y),
            is_periodic,
        }
    }

    /// A point's cell, and its place there from 0 to 1.
    #[inline(always)]
    fn locate(&self, point: Vec2) -> (CellKey, Vec2) {
        let place = [point.x * self.cells_per_unit.x, point.y * self.cells_per_unit.y];
        let key = [0, 1].map(|axis| (place[axis] as i64).clamp(0, self.counts[axis] - 1));
        (key, [0, 1].map(|axis| (place[axis] - key[axis] as f64).clamp(0.0, 1.0)).into())
    }

    /// `None` beyond a wall.
    fn neighbour(&self, key: CellKey, offset: [i64; 2]) -> Option<CellKey> {
        let along = |axis: usize| {
            let (place, count) = (key[axis] + offset[axis], self.counts[axis]);
            if (0..count).contains(&place) {
                Some(place)
            } else {
                self.is_periodic[axis].then(|| place.rem_euclid(count))
            }
        };
        Some([along(0)?, along(1)?])
    }

    fn sum_up(&self, world_view: &WorldView) -> FxHashMap<CellKey, Sums> {
        fn add(cells: &mut FxHashMap<CellKey, Sums>, key: CellKey, sums: &Sums) {
            let cell = cells.entry(key).or_default();
            *cell = cell.plus(sums);
        }
        let in_run = |run: &BallRun| {
            let mut cells = FxHashMap::default();
            run.iter().for_each(|stored| add(&mut cells, self.locate(stored.ball.position).0, &Sums::of(&stored.ball)));
            cells
        };
        let parts: Vec<_> = world_view.balls.runs_or_whole(|_| true, |_| true).par_iter().map(in_run).collect();
        let mut cells = FxHashMap::with_capacity_and_hasher(parts.iter().map(FxHashMap::len).sum(), Default::default());
        parts.iter().flatten().for_each(|(&key, sums)| add(&mut cells, key, sums));
        cells
    }
}

impl Sums {
    #[inline(always)]
    fn of(&Ball { velocity, radius, mass, .. }: &Ball) -> Self {
        Self {
            balls: 1.0,
            area: PI * radius * radius,
            mass,
            momentum: velocity * mass,
            energy: 0.5 * mass * velocity.dot(velocity),
        }
    }

    #[inline(always)]
    fn plus(self, other: &Self) -> Self {
        Self {
            balls: self.balls + other.balls,
            area: self.area + other.area,
            mass: self.mass + other.mass,
            momentum: self.momentum + other.momentum,
            energy: self.energy + other.energy,
        }
    }

    /// The kinetic energy in the frame of their centre of mass. What is left of it by rounding alone counts as none.
    fn thermal_energy(&self) -> f64 {
        let thermal = self.energy - 0.5 * self.momentum.dot(self.momentum) / self.mass;
        if thermal > 1e-13 * self.energy { thermal } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::ColorScale;
    use crate::{Options, Scene, World};

    /// The mean over the balls for which `is_counted`.
    fn mean(scene: &str, color_by: ColorBy, is_counted: impl Fn(Vec2) -> bool) -> f64 {
        let view =
            World::new(&Scene::from_toml(scene).unwrap().build().unwrap(), Options::default()).unwrap().world_view();
        let field = Field::of(color_by, &view, ColorScale::of(&view).spacing).unwrap();
        let places = view.balls.iter().map(|stored| stored.ball.position).filter(|&place| is_counted(place));
        let values: Vec<f64> = places.map(|place| field.at(place)).collect();
        values.iter().sum::<f64>() / values.len() as f64
    }

    #[test]
    fn each_half_has_its_own_density_and_temperature_whatever_its_drift() {
        for periodic in [false, true] {
            let scene = format!(
                "world = {{ width = 800, height = 400, periodic = {periodic} }}
                swarm = [
                    {{ count = 20000, deviation = 3, velocity = [500, 0], mass = 2, region = {{ right = 400 }} }},
                    {{ count = 5000, deviation = 10, mass = 1, region = {{ left = 400 }} }},
                ]"
            );
            for (middle, balls, temperature) in [(200.0, 20_000.0, 18.0), (600.0, 5000.0, 100.0)] {
                let is_inside = |place: Vec2| (place.x - middle).abs() < 150.0;
                let is_at_the_top = |place: Vec2| is_inside(place) && place.y < 10.0;
                let density = PI * balls / 160_000.0;
                assert!((mean(&scene, ColorBy::Density, is_inside) / density - 1.0).abs() < 0.05);
                assert!((mean(&scene, ColorBy::Density, is_at_the_top) / density - 1.0).abs() < 0.12);
                assert!((mean(&scene, ColorBy::Temperature, is_inside) / temperature - 1.0).abs() < 0.05);
            }
        }
    }

    #[test]
    fn a_clump_in_a_vast_world_has_its_own_density() {
        let scene =
            "world = { width = 1e9, height = 1e9 }\nswarm = [{ count = 9000, region = { right = 300, bottom = 300 } }]";
        let density = mean(scene, ColorBy::Density, |place| place.max_abs() < 250.0);
        assert!((density / (PI / 10.0) - 1.0).abs() < 0.05, "{density}");
    }
}

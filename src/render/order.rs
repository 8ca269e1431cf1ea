//! Sixfold order: how nearly a ball's neighbours form a hexagon.

use rayon::prelude::*;

use crate::engine::{StoredBall, WorldView};
use crate::geometry::Vec2;
use crate::model::{Ball, DiscIndex};

/// Neighbours lie within this many times the sum of the radii, which in a dense liquid is between its first two shells.
const NEIGHBOUR_REACH: f64 = 1.5;

/// By row, the length of the mean of `exp(6 i angle)` over each ball's neighbours: 1 in a crystal, and low in a liquid.
/// The mean is over at least six, so that a ball with one neighbour does not count as ordered.
pub(super) fn sixfold_order(world_view: &WorldView) -> Vec<f32> {
    let (numbering, mut reaches) = (&world_view.numbering, vec![Ball::new(Vec2::ZERO, 0.0); world_view.balls.len()]);
    for StoredBall { ball, id, .. } in world_view.balls.iter() {
        reaches[numbering.id_of_stored(id)] = Ball::new(ball.position, NEIGHBOUR_REACH * ball.radius);
    }
    let seams = world_view.settings.seams();
    let index = DiscIndex::of(&reaches).across(seams);
    let order = |near: &mut Vec<usize>, ball: &Ball| {
        near.clear();
        index.for_each_near(ball, |other| near.push(other));
        near.sort_unstable();
        near.dedup();
        let bonds = near.iter().filter_map(|&other| {
            let offset = seams.shortest(reaches[other].position - ball.position);
            (offset != Vec2::ZERO && offset.length() < ball.radius + reaches[other].radius).then(|| offset.normalized())
        });
        let (count, sum) = bonds.fold((0, Vec2::ZERO), |(count, sum), bond| (count + 1, sum + sixth_power(bond)));
        (sum.length() / f64::from(count.max(6))) as f32
    };
    let at_row = |near: &mut Vec<usize>, row| numbering.id_at(row).map_or(0.0, |id| order(near, &reaches[id]));
    (0..numbering.rows() as u32).into_par_iter().with_min_len(1024).map_init(Vec::new, at_row).collect()
}

/// As a complex number, which turns it six times as far.
fn sixth_power(bond: Vec2) -> Vec2 {
    let times = |a: Vec2, b: Vec2| Vec2::new(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
    let square = times(bond, bond);
    times(times(square, square), square)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, Scene, World};

    #[test]
    fn a_crystal_is_ordered_right_across_its_seams_and_a_gas_is_not() {
        let order_of = |scene: Scene| {
            sixfold_order(&World::new(&scene.build().unwrap(), Options::default()).unwrap().world_view())
        };
        let crystal = "world = { area_fraction = 0.86, periodic = true }\nswarm = [{ count = 224 }]";
        assert!(order_of(Scene::from_toml(crystal).unwrap()).iter().all(|&order| order > 0.95));
        assert!(order_of(Scene::built_in("gas").unwrap()).iter().sum::<f32>() < 0.25 * 10_000.0);
    }
}

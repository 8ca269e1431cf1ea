//! The balls in id order, which the store is not. Each list is made when it is first asked for after a step.

use std::sync::OnceLock;

use super::registry::Numbering;
use crate::engine::store::Store;
use crate::geometry::Vec2;
use crate::model::Ball;

#[derive(Default)]
pub(super) struct ById {
    /// Each ball's block, and its place there.
    places: OnceLock<Vec<[u32; 2]>>,
    balls: OnceLock<Vec<Ball>>,
}

impl ById {
    pub fn balls(&self, store: &Store, numbering: &Numbering) -> &[Ball] {
        self.balls.get_or_init(|| {
            let mut balls = vec![Ball::new(Vec2::ZERO, 0.0); store.len()];
            store.iter().for_each(|stored| balls[numbering.id_of_stored(stored.id)] = stored.ball);
            balls
        })
    }

    /// The block that holds a ball, and its place there.
    pub fn place(&self, id: usize, store: &Store, numbering: &Numbering) -> Option<(usize, usize)> {
        let places = self.places.get_or_init(|| {
            let mut places = vec![[0; 2]; store.len()];
            for (block, contents) in (0..).zip(store.blocks()) {
                (0..)
                    .zip(contents.iter())
                    .for_each(|(place, stored)| places[numbering.id_of_stored(stored.id)] = [block, place]);
            }
            places
        });
        places.get(id).map(|&[block, place]| (block as usize, place as usize))
    }

    /// Takes in a ball that was added with the highest id.
    pub fn push(&mut self, ball: Ball, (block, place): (usize, usize)) {
        self.places.get_mut().into_iter().for_each(|places| places.push([block as u32, place as u32]));
        self.balls.get_mut().into_iter().for_each(|balls| balls.push(ball));
    }

    pub fn replace(&mut self, id: usize, ball: Ball) {
        self.balls.get_mut().into_iter().for_each(|balls| balls[id] = ball);
    }
}

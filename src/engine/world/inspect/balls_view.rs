//! The balls as a reader outside the engine sees them.

use std::borrow::Cow;
use std::ops::Range;

use crate::engine::store::{Block, Extent, Store, StoredBall};

/// A read-only view of all the balls.
#[derive(Clone, Debug)]
pub(crate) struct BallsView<'a>(pub(super) Cow<'a, Store>);

/// Some balls that lie near each other, and were stepped by one tile.
#[derive(Clone)]
pub(crate) struct BallRun<'a> {
    pub tile: usize,
    block: &'a Block,
    places: Range<usize>,
}

impl BallsView<'_> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = StoredBall> {
        self.0.iter()
    }

    /// Up to `count` balls, spread evenly through the world.
    pub fn sample(&self, count: usize) -> impl Iterator<Item = StoredBall> {
        self.0.sample(count)
    }

    /// Searches all the balls for one.
    pub fn find(&self, id: usize) -> Option<StoredBall> {
        self.iter().find(|stored| stored.id as usize == id)
    }

    pub fn largest_radius(&self) -> f64 {
        self.0.extent().radius
    }

    /// Runs of at most about `longest` balls, which hold every group whose extent is `wanted`.
    pub fn runs(&self, longest: usize, wanted: impl Fn(&Extent) -> bool) -> Vec<BallRun<'_>> {
        let mut runs: Vec<BallRun> = Vec::new();
        for (tile, block) in self.0.blocks.iter().enumerate() {
            block.for_each_chunk(&wanted, |places| match runs.last_mut() {
                Some(run) if (run.tile, run.places.end) == (tile, places.start) && run.len() < longest => {
                    run.places.end = places.end;
                }
                _ => runs.push(BallRun { tile, block, places }),
            });
        }
        runs
    }
}

impl BallRun<'_> {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = StoredBall> {
        self.places.clone().map(|place| self.block.get(place))
    }
}

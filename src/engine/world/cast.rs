//! The first thing in a world that a ray or a moving circle meets.

use super::World;
use crate::engine::store::Extent;
use crate::geometry::{Circle, Hit, Rect, Vec2, sweep_circle_circle, sweep_circle_walls};
use crate::model::Party;

impl World {
    /// The first ball, obstacle or wall on the line from `start` to `start + motion`.
    ///
    /// It is [`cast_circle`](Self::cast_circle) with no radius.
    pub fn cast_ray(&self, start: Vec2, motion: Vec2) -> Option<(Party, Hit)> {
        self.cast_circle(Circle::new(start, 0.0), motion)
    }

    /// The first ball, obstacle or wall that `circle` meets as it moves by `motion`, with every ball held where it is.
    ///
    /// The rules are those of [the sweeps](crate::geometry#sweeps), so a cast from a ball's centre does not hit that
    /// ball. At one instant the lowest ball comes first, then a wall, the lowest rect, and the lowest segment.
    ///
    /// ```
    /// use carom::{Ball, Options, Party, Settings, State, Vec2, World};
    ///
    /// let balls = vec![Ball::new(Vec2::new(2.0, 5.0), 1.0), Ball::new(Vec2::new(8.0, 5.0), 1.0)];
    /// let world = World::new(&State::new(Settings::new(10.0, 10.0), vec![], balls)?, Options::default())?;
    /// let (party, hit) = world.cast_ray(Vec2::new(2.0, 5.0), Vec2::new(20.0, 0.0)).unwrap();
    /// assert_eq!((party, hit.position), (Party::Ball(1), Vec2::new(7.0, 5.0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cast_circle(&self, circle: Circle, motion: Vec2) -> Option<(Party, Hit)> {
        let (start, end) = (circle.center, circle.center + motion);
        if !(end.is_finite() && (0.0..f64::INFINITY).contains(&circle.radius)) {
            return None;
        }
        let mut first: Option<(Party, Hit)> = None;
        let mut offer = |party: Party, hit: Option<Hit>| {
            let rank = |&(party, hit): &(Party, Hit)| match party {
                Party::Ball(id) => (hit.fraction.to_bits(), 0, id),
                Party::Wall(side) => (hit.fraction.to_bits(), 1, side as usize),
                Party::Rect(index) => (hit.fraction.to_bits(), 2, index),
                Party::Segment(index) => (hit.fraction.to_bits(), 3, index),
            };
            first = first.into_iter().chain(hit.map(|hit| (party, hit))).min_by_key(rank);
        };
        if let Some((side, hit)) = sweep_circle_walls(&circle, motion, &self.arena.settings.bounds()) {
            offer(Party::Wall(side), Some(hit));
        }
        let reach = circle.radius + 1e-12 * (start.sum_abs() + end.sum_abs());
        self.arena.obstacles.for_each_near(&Rect::spanning(start, end).grown(reach), |index, obstacle| {
            offer(self.obstacles().party(index), obstacle.swept_by(&circle, motion));
        });
        let is_on_the_way =
            |extent: &Extent| extent.centers.grown(extent.radius + reach).crossing(start, motion).is_some();
        self.store.for_each_within(is_on_the_way, |stored| {
            let ball = Circle::new(stored.ball.position, stored.ball.radius);
            offer(Party::Ball(stored.id as usize), sweep_circle_circle(&circle, motion, &ball, Vec2::ZERO));
        });
        first
    }
}

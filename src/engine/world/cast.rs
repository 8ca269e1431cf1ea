//! The first thing in a world that a ray or a moving circle meets.

use super::World;
use crate::engine::store::Extent;
use crate::geometry::{Circle, Hit, Rect, Segment, Vec2, sweep_circle_circle, sweep_circle_walls};
use crate::model::Party;

/// A cast goes around a periodic world this many times at most.
const MOST_LAPS: f64 = 10_000.0;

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
    /// In a periodic world it goes on through the seams, for up to 10,000 laps. The position of the hit is not wrapped.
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
        if !((circle.center + motion).is_finite() && (0.0..f64::INFINITY).contains(&circle.radius)) {
            return None;
        }
        let mut first = FirstHit(None);
        if let Some((side, hit)) = sweep_circle_walls(&circle, motion, &self.context.settings.walls()) {
            first.offer(Party::Wall(side), Some(hit));
        }
        // The way is taken a lap at a time, since it may pass through many images of the world.
        let (seams, path) =
            (&self.context.rules.seams, Segment::new(circle.center, circle.center + motion, circle.radius));
        let laps_of = |length: f64, period: f64| if period > 0.0 { length.abs() / period } else { 0.0 };
        let laps = laps_of(motion.x, seams.period().x).max(laps_of(motion.y, seams.period().y)).ceil().max(1.0);
        let occupied = self.context.obstacles.extent().grown(self.store.extent().radius);
        for lap in (0..laps.min(MOST_LAPS) as u32).map(f64::from) {
            if first.0.is_some_and(|(_, hit)| hit.fraction < lap / laps) {
                break;
            }
            let leg = path.part(lap / laps, (lap + 1.0) / laps);
            for shift in seams.shifts_onto(&leg.bounds(), &occupied) {
                let image = Circle::new(circle.center + shift, circle.radius);
                self.cast_along(&leg.moved(shift), &image, motion, |party, hit| {
                    first.offer(party, hit.map(|hit| Hit { position: hit.position - shift, ..hit }));
                });
            }
        }
        first.0.filter(|(_, hit)| hit.fraction * laps <= MOST_LAPS)
    }

    /// Sweeps `circle` against everything near `leg`, which is a part of its way.
    fn cast_along(&self, leg: &Segment, circle: &Circle, motion: Vec2, mut offer: impl FnMut(Party, Option<Hit>)) {
        let reach = leg.radius + 1e-12 * (circle.center.sum_abs() + leg.from.sum_abs() + leg.to.sum_abs());
        self.context.obstacles.for_each_index(&Rect::spanning(leg.from, leg.to).grown(reach), |index| {
            offer(self.obstacles().party(index), self.obstacles().get(index).swept_by(circle, motion));
        });
        let is_on_the_way = |extent: &Extent| leg.part_within(&extent.centers.grown(extent.radius + reach)).is_some();
        self.store.for_each_within(is_on_the_way, |stored| {
            let ball = Circle::new(stored.ball.position, stored.ball.radius);
            let id = self.registry.numbering.id_of_stored(stored.id);
            offer(Party::Ball(id), sweep_circle_circle(circle, motion, &ball, Vec2::ZERO));
        });
    }
}

struct FirstHit(Option<(Party, Hit)>);

impl FirstHit {
    fn offer(&mut self, party: Party, hit: Option<Hit>) {
        let rank = |&(party, hit): &(Party, Hit)| match party {
            Party::Ball(id) => (hit.fraction.to_bits(), 0, id),
            Party::Wall(side) => (hit.fraction.to_bits(), 1, side as usize),
            Party::Rect(index) => (hit.fraction.to_bits(), 2, index),
            Party::Segment(index) => (hit.fraction.to_bits(), 3, index),
        };
        self.0 = self.0.into_iter().chain(hit.map(|hit| (party, hit))).min_by_key(rank);
    }
}

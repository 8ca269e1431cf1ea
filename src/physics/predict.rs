//! When a ball next collides, if nothing else disturbs it.

use super::{Body, Event, Other, Rules};
use crate::geometry::contact::{Tolerance, time_to_disc, time_to_line};
use crate::geometry::{Circle, Feature, larger};
use crate::model::Obstacles;

/// Closing speeds below this share of the speed that gravity adds in a step are ignored. Otherwise a heavy ball at
/// rest on a light one passes ever smaller impulses down for ever.
const CLOSING_PER_FALL_SPEED: f64 = 1e-12;

impl Rules {
    /// The collision of two balls. Swapping them gives the same event.
    #[inline(always)]
    pub fn predict_pair(&self, a: &Body, b: &Body) -> Option<Event> {
        Some(Event::of_pair(self.time_of_pair(a, b)?, a, b))
    }

    /// When two balls collide.
    #[inline(always)]
    pub fn time_of_pair(&self, a: &Body, b: &Body) -> Option<f64> {
        let start = larger(a.time, b.time);
        let (from_a, from_b) = (a.position_at(start), b.position_at(start));
        let reach = self.contact_radius(a) + self.contact_radius(b);
        let speeds = a.velocity.sum_abs() + b.velocity.sum_abs();
        let tolerance = self.tolerance(speeds, larger(from_a.sum_abs(), from_b.sum_abs()), reach);
        Some(start + time_to_disc(from_b - from_a, b.velocity - a.velocity, reach, tolerance)?)
    }

    /// The first collision of a ball with a wall.
    #[inline]
    pub fn predict_walls(&self, body: &Body) -> Option<Event> {
        let radius = self.contact_radius(body);
        let tolerance = self.tolerance(body.velocity.sum_abs(), body.position.sum_abs(), radius);
        let distances = self.walls.distances_inside(body.position);
        let meet = |side: Feature, speed: f64| {
            let delay = time_to_line(distances[side as usize] - radius, speed.abs(), tolerance)?;
            Some(surface_event(body, delay, Other::Wall(side)))
        };
        let upright = meet(if body.velocity.x > 0.0 { Feature::Right } else { Feature::Left }, body.velocity.x);
        let level = meet(if body.velocity.y > 0.0 { Feature::Bottom } else { Feature::Top }, body.velocity.y);
        upright.into_iter().chain(level).min()
    }

    /// The first collision of a ball with the obstacle at `index`.
    #[inline]
    pub fn predict_obstacle(&self, body: &Body, index: u32, obstacles: &Obstacles) -> Option<Event> {
        let (disc, speeds) = (Circle::new(body.position, self.contact_radius(body)), body.velocity.sum_abs());
        let tolerance =
            |coordinates, reach| self.tolerance(speeds, larger(body.position.sum_abs(), coordinates), reach);
        let (delay, feature) = obstacles.get(index).time_to_contact(disc, body.velocity, tolerance)?;
        Some(surface_event(body, delay, Other::Obstacle(index, feature)))
    }

    #[inline(always)]
    fn tolerance(&self, speeds: f64, coordinates: f64, reach: f64) -> Tolerance {
        let rounding = Tolerance::for_rounding(speeds, coordinates, reach);
        Tolerance { closing: rounding.closing + CLOSING_PER_FALL_SPEED * self.fall_speed, ..rounding }
    }
}

#[inline(always)]
fn surface_event(body: &Body, delay: f64, other: Other) -> Event {
    let time = body.time + delay;
    Event::new(time, body.depth_at(time), body.id, other)
}

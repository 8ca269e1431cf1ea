//! When a ball next collides, if nothing else disturbs it.

use super::{Body, Event, Other, Rules};
use crate::geometry::contact::{Tolerance, time_to_disc, time_to_line};
use crate::geometry::{Circle, Feature, Image, Vec2, larger, smaller};
use crate::model::ObstacleIndex;

/// Closing speeds below this share of the speed that gravity adds in a substep are ignored. Otherwise a heavy ball at
/// rest on a light one passes ever smaller impulses down for ever.
const CLOSING_PER_FALL_SPEED: f64 = 1e-12;

/// One ball as another sees it, from `start` on.
#[derive(Clone, Copy)]
struct Approach {
    start: f64,
    offset: Vec2,
    velocity: Vec2,
    reach: f64,
    tolerance: Tolerance,
}

impl Approach {
    #[inline(always)]
    fn shifted(self, shift: Vec2) -> Self {
        Self { offset: self.offset + shift, ..self }
    }

    #[inline(always)]
    fn time(&self) -> Option<f64> {
        Some(self.start + time_to_disc(self.offset, self.velocity, self.reach, self.tolerance)?)
    }
}

impl Rules {
    /// The collision of two balls. Swapping them gives the same event.
    #[inline(always)]
    pub fn predict_pair(&self, a: &Body, b: &Body) -> Option<Event> {
        let time = if self.seams.exist() { self.time_across_seams(a, b) } else { self.time_of_pair(a, b) };
        Some(Event::of_pair(time?, a, b))
    }

    /// When two balls collide, in a world without seams.
    #[inline(always)]
    pub fn time_of_pair(&self, a: &Body, b: &Body) -> Option<f64> {
        self.approach(a, b).time()
    }

    /// When a ball collides with the nearest image of another, and whether it may reach a further one in this step.
    #[inline(always)]
    pub fn time_to_nearest_image(&self, a: &Body, b: &Body) -> (Option<f64>, bool) {
        let direct = self.approach(a, b);
        let nearest = direct.shifted(self.seams.shortening(direct.offset));
        (nearest.time(), self.may_reach_further(&nearest))
    }

    /// When two balls collide in a periodic world. That holds until either crosses a seam, so only the images that
    /// touch the world can matter.
    pub fn time_across_seams(&self, a: &Body, b: &Body) -> Option<f64> {
        match self.time_to_nearest_image(a, b) {
            (time, false) => time,
            (_, true) => {
                let direct = self.approach(a, b);
                let times = self.seams.images().filter_map(|image| direct.shifted(self.seams.shift_to(image)).time());
                times.reduce(smaller)
            }
        }
    }

    /// Whether `a`, which has just collided with `b` at `offset`, may reach another image of it in this step.
    #[inline(always)]
    pub fn may_lap(&self, a: &Body, b: &Body, offset: Vec2) -> bool {
        let (travel, reach) = ((b.velocity - a.velocity).abs() * (self.dt - a.time), a.radius + b.radius);
        self.seams.are_spanned_by(offset.abs() + travel + Vec2::new(reach, reach))
    }

    #[inline(always)]
    fn may_reach_further(&self, nearest: &Approach) -> bool {
        let travel = nearest.velocity.abs() * (self.dt - nearest.start);
        self.seams.are_spanned_by(nearest.offset.abs() + travel + Vec2::new(nearest.reach, nearest.reach))
    }

    #[inline(always)]
    fn approach(&self, a: &Body, b: &Body) -> Approach {
        let start = larger(a.time, b.time);
        let (from_a, from_b) = (a.position_at(start), b.position_at(start));
        let reach = self.contact_radius(a) + self.contact_radius(b);
        let speeds = a.velocity.sum_abs() + b.velocity.sum_abs();
        let tolerance = self.tolerance(speeds, larger(from_a.sum_abs(), from_b.sum_abs()), reach);
        Approach { start, offset: from_b - from_a, velocity: b.velocity - a.velocity, reach, tolerance }
    }

    /// The first collision of a ball with a wall, or its first crossing of a seam.
    #[inline]
    pub fn predict_edges(&self, body: &Body) -> Option<Event> {
        let radius = self.contact_radius(body);
        let tolerance = self.tolerance(body.velocity.sum_abs(), body.position.sum_abs(), radius);
        let distances = self.bounds.distances_inside(body.position);
        let meet = |side: Feature, speed: f64| {
            let (gap, tolerance, other) = match self.seams.replace(side) {
                true => (distances[side as usize], Tolerance { closing: 0.0, ..tolerance }, Other::Seam(side)),
                false => (distances[side as usize] - radius, tolerance, Other::Wall(side)),
            };
            Some(surface_event(body, time_to_line(gap, speed.abs(), tolerance)?, other))
        };
        let upright = meet(if body.velocity.x > 0.0 { Feature::Right } else { Feature::Left }, body.velocity.x);
        let level = meet(if body.velocity.y > 0.0 { Feature::Bottom } else { Feature::Top }, body.velocity.y);
        upright.into_iter().chain(level).min()
    }

    /// The first collision with the obstacle at `index` that the ball would have if it were in `image`.
    #[inline]
    pub fn predict_obstacle(&self, body: &Body, index: u32, image: Image, obstacles: &ObstacleIndex) -> Option<Event> {
        let (mut center, mut velocity, mut speeds) =
            (self.center_in(image, body), body.velocity, body.velocity.sum_abs());
        // Seen from an obstacle that moves, it is a fixed one.
        if let Some(frame) = obstacles.velocity_of(index) {
            (center, velocity, speeds) = (center - frame * body.time, velocity - frame, speeds + frame.sum_abs());
        }
        let own_coordinates = larger(body.position.sum_abs(), center.sum_abs());
        let tolerance = |coordinates, reach| self.tolerance(speeds, larger(own_coordinates, coordinates), reach);
        let disc = Circle::new(center, self.contact_radius(body));
        let (delay, feature) = obstacles.all().get(index).time_to_contact(disc, velocity, tolerance)?;
        Some(surface_event(body, delay, Other::Obstacle(index, image, feature)))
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

//! What a wall or an obstacle does to a ball: a bounce, a draw from a heat bath, or its end.

use super::{Body, Event, Other, Response, Rules};
use crate::geometry::{Rect, Vec2, larger};
use crate::model::{Ball, ObstacleIndex, Surface};
use crate::random::Random;

/// Two surfaces face the same way if the product of their normals reaches this.
const FLUSH_COSINE: f64 = 1.0 - 1e-9;

impl Rules {
    /// Resolves an event between a ball and a wall or an obstacle. One that moves is met in its own frame.
    #[inline]
    pub fn collide_surface(&self, event: &Event, body: &mut Body, obstacles: &ObstacleIndex) -> Response {
        body.coast_to(event.time(), event.depth);
        let Other::Obstacle(index, image, feature) = event.other() else {
            let Other::Wall(side) = event.other() else { unreachable!("it is not a surface") };
            let distance = self.bounds.distances_inside(body.position)[side as usize];
            return self.meet_plain(body, -self.bounds.normal(side, body.position), || distance, obstacles);
        };
        let (center, obstacle) = (self.center_in(image, body), obstacles.all().get(index));
        let Some(frame) = obstacles.velocity_of(index) else {
            let normal = obstacle.normal(feature, center);
            return match obstacles.all().behavior_of(index) {
                Some(behavior) => self.meet(body, normal, behavior.surface),
                None => self.meet_plain(body, normal, || obstacle.signed_distance(center), obstacles),
            };
        };
        let normal = obstacle.normal(feature, center - frame * body.time);
        body.velocity -= frame;
        let response = self.meet(body, normal, obstacles.all().surface_of(index));
        if !self.is_absorbed(body) {
            body.velocity += frame;
        }
        Response { is_pushed: frame.dot(normal) > 0.0, ..response }
    }

    /// Meets a wall or a plain obstacle, at this `distance` from the ball's centre. An obstacle with a behaviour that
    /// lies flush with it takes its place, as a drain in a floor must.
    #[inline(always)]
    fn meet_plain(
        &self,
        body: &mut Body,
        normal: Vec2,
        distance: impl Fn() -> f64,
        obstacles: &ObstacleIndex,
    ) -> Response {
        let mut covering: Option<u32> = None;
        if !obstacles.all().groups.is_empty() {
            let furthest = distance() + Self::lying_gap(body.position, body.radius);
            obstacles.for_each_near(&Rect::around(body.position, furthest), |index, obstacle| {
                if obstacles.all().group_of(index).is_some() && obstacles.velocity_of(index).is_none() {
                    let (own_normal, own_distance) = obstacle.way_out(body.position);
                    if own_distance <= furthest && own_normal.dot(normal) >= FLUSH_COSINE {
                        covering = Some(covering.map_or(index, |other| other.min(index)));
                    }
                }
            });
        }
        let surface = covering.map_or(Surface::Plain, |index| obstacles.all().surface_of(index));
        Response { covering, ..self.meet(body, normal, surface) }
    }

    #[inline(always)]
    fn meet(&self, body: &mut Body, normal: Vec2, surface: Surface) -> Response {
        match surface {
            Surface::Plain => self.bounce(body, normal, self.restitution, true),
            Surface::Restitution(restitution) => self.bounce(body, normal, restitution, true),
            Surface::Thermal(temperature) => self.thermalize(body, normal, temperature),
            Surface::Absorbing => self.absorb(body, normal),
        }
    }

    /// The velocity at which `ball` leaves a wall at this `temperature`. It is drawn from the ball's own bits, so it does
    /// not depend on which tile asks, or when.
    pub fn thermal_velocity(&self, ball: &Ball, normal: Vec2, temperature: f64) -> Vec2 {
        let Ball { position, velocity, mass, .. } = *ball;
        let [x, y, vx, vy] = [position.x, position.y, velocity.x, velocity.y].map(f64::to_bits);
        let mut random = Random::keyed(self.seed, [self.tick, x, y, vx, vy]);
        let (away, along) = ((-2.0 * libm::log(1.0 - random.unit())).sqrt(), random.gaussian().x);
        (normal * away + normal.turned() * along) * (temperature / mass).sqrt()
    }

    #[cold]
    fn thermalize(&self, body: &mut Body, normal: Vec2, temperature: f64) -> Response {
        let before = body.velocity.dot(normal);
        self.note_fixed_contact(body, normal);
        // What is drawn is the true velocity at this instant, and a ball flies at that of the middle of the substep.
        let lag = self.gravity * (body.time - self.dt / 2.0);
        let drawn = self.thermal_velocity(&body.as_stored(), normal, temperature) - lag;
        let after = larger(drawn.dot(normal), 0.0);
        body.velocity = normal.turned() * drawn.dot(normal.turned()) + normal * after;
        Response {
            squeezed: self.count_hit(body),
            pinned: self.pin_if_due(body),
            ..Response::plain(normal, after - before)
        }
    }

    /// Puts the ball at rest at the end of the substep. No prediction starts before that, so nothing can meet it again.
    fn absorb(&self, body: &mut Body, normal: Vec2) -> Response {
        let closing = larger(-body.velocity.dot(normal), 0.0);
        (body.velocity, body.time) = (Vec2::ZERO, self.dt);
        Response::plain(normal, closing)
    }

    #[inline(always)]
    pub fn is_absorbed(&self, body: &Body) -> bool {
        body.time == self.dt
    }
}

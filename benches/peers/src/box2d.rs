//! Box2D with no rotation, no friction, no restitution threshold and no speed cap in the way. It sleeps if carom may.

use std::f64::consts::PI;

use boxdd_sys::ffi::*;
use carom::{Ball, State, Vec2};

use crate::{Contender, obstacles};

pub struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
    dt: f32,
    substeps: i32,
}

fn vector(from: Vec2) -> b2Vec2 {
    b2Vec2 { x: from.x as f32, y: from.y as f32 }
}

impl Box2d {
    pub fn new(start: &State, threads: usize, substeps: i32) -> Self {
        let settings = start.settings();
        // SAFETY: each definition starts from Box2D's default and outlives the call that reads it, and each id comes
        // from this world. Only the main thread calls Box2D.
        unsafe {
            // A small length unit shrinks its margins, which makes it faster on these scenes.
            b2SetLengthUnitsPerMeter(0.1);
            let world = b2CreateWorld(&b2WorldDef {
                gravity: vector(settings.gravity),
                restitutionThreshold: 0.0,
                maximumLinearSpeed: 1e5,
                // The default for the usual length unit. A tenth of it would let a pile be crushed.
                contactSpeed: 3.0,
                enableSleep: settings.settle,
                workerCount: threads as i32,
                ..b2DefaultWorldDef()
            });
            let mut shape = b2DefaultShapeDef();
            (shape.material.friction, shape.material.restitution) = (0.0, settings.restitution as f32);

            let ground = b2CreateBody(world, &b2DefaultBodyDef());
            for rect in obstacles(start) {
                if rect.width() * rect.height() == 0.0 {
                    let [point1, point2] =
                        [[rect.left, rect.top], [rect.right, rect.bottom]].map(|point| vector(point.into()));
                    b2CreateSegmentShape(ground, &shape, &b2Segment { point1, point2 });
                } else {
                    let half = vector(Vec2::new(rect.width(), rect.height()) * 0.5);
                    let polygon = b2MakeOffsetBox(half.x, half.y, vector(rect.center()), b2Rot { c: 1.0, s: 0.0 });
                    b2CreatePolygonShape(ground, &shape, &polygon);
                }
            }
            let add = |ball: &Ball| {
                let mut definition = b2DefaultBodyDef();
                definition.type_ = b2BodyType_b2_dynamicBody;
                (definition.position, definition.linearVelocity) = (vector(ball.position), vector(ball.velocity));
                definition.motionLocks.angularZ = true;
                let body = b2CreateBody(world, &definition);
                shape.density = (ball.mass / (PI * ball.radius * ball.radius)) as f32;
                b2CreateCircleShape(body, &shape, &b2Circle { center: vector(Vec2::ZERO), radius: ball.radius as f32 });
                body
            };
            Self { world, bodies: start.balls().iter().map(add).collect(), dt: settings.dt as f32, substeps }
        }
    }
}

impl Contender for Box2d {
    fn advance(&mut self, steps: u64) {
        // SAFETY: the world lives until `self` is dropped.
        (0..steps).for_each(|_| unsafe { b2World_Step(self.world, self.dt, self.substeps) });
    }

    fn balls(&self, start: &State) -> Vec<Ball> {
        let now = |(ball, &body): (&Ball, _)| {
            // SAFETY: no body is destroyed before the world is.
            let vectors = unsafe { [b2Body_GetPosition(body), b2Body_GetLinearVelocity(body)] };
            let [position, velocity] = vectors.map(|v| Vec2::new(v.x.into(), v.y.into()));
            Ball::new(position, ball.radius).with_velocity(velocity).with_mass(ball.mass)
        };
        start.balls().iter().zip(&self.bodies).map(now).collect()
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: nothing uses the id afterwards.
        unsafe { b2DestroyWorld(self.world) }
    }
}

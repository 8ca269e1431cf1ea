//! Rapier with no prediction distance, no sleep, no rotation and no friction.

use carom::{Ball, State, Vec2};
use rapier2d::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::{Contender, obstacles};

pub struct Rapier {
    world: PhysicsWorld,
    handles: Vec<RigidBodyHandle>,
    pool: ThreadPool,
}

fn vector(from: Vec2) -> Vector {
    Vector::new(from.x as f32, from.y as f32)
}

impl Rapier {
    pub fn new(start: &State, threads: usize, iterations: usize) -> Result<Self, ThreadPoolBuildError> {
        let settings = start.settings();
        let mut world = PhysicsWorld::new();
        world.gravity = vector(settings.gravity);
        let parameters = &mut world.integration_parameters;
        parameters.dt = settings.dt as f32;
        parameters.num_solver_iterations = iterations;
        parameters.normalized_prediction_distance = 0.0;
        parameters.normalized_max_linear_velocity = f32::MAX;
        let smooth = |collider: ColliderBuilder| collider.friction(0.0).restitution(settings.restitution as f32);

        for rect in obstacles(start) {
            let shape = ColliderBuilder::cuboid(rect.width() as f32 / 2.0, rect.height() as f32 / 2.0);
            world.insert_collider(smooth(shape).translation(vector(rect.center())), None);
        }
        let add = |ball: &Ball| {
            let body = RigidBodyBuilder::dynamic().translation(vector(ball.position)).linvel(vector(ball.velocity));
            let shape = ColliderBuilder::ball(ball.radius as f32).mass(ball.mass as f32);
            world.insert(body.can_sleep(false).lock_rotations(), smooth(shape)).0
        };
        let handles = start.balls().iter().map(add).collect();
        Ok(Self { world, handles, pool: ThreadPoolBuilder::new().num_threads(threads).build()? })
    }
}

impl Contender for Rapier {
    fn advance(&mut self, steps: u64) {
        self.pool.install(|| (0..steps).for_each(|_| self.world.step()));
    }

    fn balls(&self, start: &State) -> Vec<Ball> {
        let now = |(ball, &handle): (&Ball, _)| {
            let body: &RigidBody = &self.world.bodies[handle];
            let [position, velocity] = [body.translation(), body.linvel()].map(|v| Vec2::new(v.x.into(), v.y.into()));
            Ball::new(position, ball.radius).with_velocity(velocity).with_mass(ball.mass)
        };
        start.balls().iter().zip(&self.handles).map(now).collect()
    }
}

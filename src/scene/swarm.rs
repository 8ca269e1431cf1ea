//! The sizes, masses and velocities of a generated swarm.

use super::clumps::Clumping;
use super::file::{Region, SwarmTable};
use super::values::{Between, Positive, Two};
use crate::geometry::{Rect, Vec2};
use crate::model::Ball;
use crate::random::Random;

pub(super) const USUAL_DEVIATION: f64 = 15.0;
const MAX_RADIUS_POWER: f64 = 20.0;
const MAX_CLUMPS: usize = 1_000_000;
/// Balls that are thrown at random jam just above this.
const MAX_CLUMP_DENSITY: f64 = 0.5;
const SPEED_ROUNDS: usize = 60;

impl SwarmTable {
    /// Checks that the keys make either a swarm from a file or a generated one.
    pub fn check(&self) -> Result<(), String> {
        let generator_keys = [
            ("count", self.count.is_some()),
            ("radius_power", self.radius_power.is_some()),
            ("mass", self.mass.is_some()),
            ("velocity", self.velocity.is_some()),
            ("deviation", self.deviation.is_some()),
            ("speed", self.speed.is_some()),
            ("clumps", self.clumps.is_some()),
            ("clump_density", self.clump_density.is_some()),
            ("equal_energy", self.equal_energy.is_some()),
            ("region", self.region.is_some()),
            ("region_share", self.region_share.is_some()),
        ];
        match (&self.file, generator_keys.into_iter().find(|&(_, is_given)| is_given)) {
            (Some(_), Some((key, _))) => Err(format!("`{key}` is for a generated swarm, and this one has a `file`")),
            (Some(_), _) if self.radius.is_some_and(|Between(least, greatest)| least != greatest) => {
                Err("beside a `file`, `radius` is one number, for a file that has none".into())
            }
            (None, _) if self.count.is_none() => Err("a swarm needs a `count` or a `file`".into()),
            (None, _) if self.offset.is_some() => Err("`offset` is for a swarm with a `file`".into()),
            (None, _) if self.frame.is_some() => Err("`frame` is for a swarm with a `file`".into()),
            _ if self.radius_power.is_some_and(|power| power.0.abs() > MAX_RADIUS_POWER) => {
                Err(format!("`radius_power` must be from -{MAX_RADIUS_POWER} to {MAX_RADIUS_POWER}"))
            }
            _ if self.speed.is_some() && self.deviation.is_some() => Err("give either `speed` or `deviation`".into()),
            _ if self.clumps.is_some_and(|clumps| !(1..=MAX_CLUMPS).contains(&clumps.0)) => {
                Err(format!("`clumps` must be from 1 to {MAX_CLUMPS}"))
            }
            _ if self.clump_density.is_some() && self.clumps.is_none() => Err("`clump_density` needs `clumps`".into()),
            _ if self.clump_density.is_some_and(|density| density.0 > MAX_CLUMP_DENSITY) => {
                Err(format!("`clump_density` must be at most {MAX_CLUMP_DENSITY}"))
            }
            _ => Ok(()),
        }
    }

    /// `count` balls that have yet to be placed.
    pub fn generate(&self, count: usize, mut random: Random) -> impl Iterator<Item = Ball> {
        let Between(least, greatest) = self.radius.unwrap_or(Between(Positive(1.0), Positive(1.0)));
        let power = self.radius_power.map_or(0.0, |power| power.0);
        (0..count).map(move |_| {
            let ball = Ball::new(Vec2::ZERO, random.power_law(least.0, greatest.0, power));
            let mass = self.mass.map_or(ball.mass, |mass| mass.0);
            let motion = if self.speed.is_some() { random.in_disc().normalized() } else { random.gaussian() };
            ball.with_mass(mass).with_velocity(self.mean_velocity() + motion * self.spread_of(mass))
        })
    }

    /// Makes the mean velocity of generated `balls`, weighted by mass, the swarm's own along each `periodic` axis.
    /// Nothing there takes away the drift that chance gives them, and it would be measured as diffusion.
    pub fn remove_drift(&self, balls: &mut [Ball], periodic: [bool; 2]) {
        // A lone ball cannot have both the speed and the mean.
        if periodic == [false; 2] || balls.is_empty() || (self.speed.is_some() && balls.len() == 1) {
            return;
        }
        let (wanted, mass) = (self.mean_velocity(), balls.iter().map(|ball| ball.mass).sum::<f64>());
        let center = |balls: &mut [Ball]| {
            let drift = balls.iter().fold(Vec2::ZERO, |sum, ball| sum + (ball.velocity - wanted) * (ball.mass / mass));
            let drift = Vec2::new(if periodic[0] { drift.x } else { 0.0 }, if periodic[1] { drift.y } else { 0.0 });
            balls.iter_mut().for_each(|ball| ball.velocity -= drift);
        };
        center(balls);
        // Equal speeds are restored by turning the balls. Each round about halves what that puts back of the drift.
        for _ in 0..if self.speed.is_some() { SPEED_ROUNDS } else { 0 } {
            for ball in balls.iter_mut() {
                let velocity = wanted + (ball.velocity - wanted).normalized() * self.spread_of(ball.mass);
                ball.velocity = if velocity.is_finite() { velocity } else { ball.velocity };
            }
            center(balls);
        }
    }

    fn mean_velocity(&self) -> Vec2 {
        self.velocity.map_or(Vec2::ZERO, Two::vector)
    }

    /// The speed, or the deviation, of a ball with this mass.
    fn spread_of(&self, mass: f64) -> f64 {
        let spread = self.speed.or(self.deviation).map_or(USUAL_DEVIATION, |spread| spread.0);
        if self.equal_energy == Some(true) { spread / mass.sqrt() } else { spread }
    }

    pub fn clumping(&self) -> Option<Clumping> {
        Some(Clumping { count: self.clumps?.0, density: self.clump_density.map_or(0.4, |density| density.0) })
    }

    /// Where the balls may start: the swarm's region, as far as it lies in `world`.
    pub fn region_in(&self, world: &Rect) -> Result<Rect, String> {
        let Vec2 { x: width, y: height } = world.size();
        let [left, top, right, bottom] = match (self.region, self.region_share) {
            (None, None) => return Ok(*world),
            (Some(Region { left, top, right, bottom }), None) => [left, top, right, bottom].map(|edge| Some(edge?.0)),
            (None, Some(Region { left, top, right, bottom })) => {
                [(left, width), (top, height), (right, width), (bottom, height)]
                    .map(|(share, side)| Some(share?.0 * side))
            }
            (Some(_), Some(_)) => return Err("give either `region` or `region_share`".into()),
        };
        let region = Rect::new(
            left.map_or(world.left, |edge| edge.max(world.left)),
            top.map_or(world.top, |edge| edge.max(world.top)),
            right.map_or(world.right, |edge| edge.min(world.right)),
            bottom.map_or(world.bottom, |edge| edge.min(world.bottom)),
        );
        if region.width() > 0.0 && region.height() > 0.0 {
            Ok(region)
        } else {
            let key = if self.region.is_some() { "region" } else { "region_share" };
            Err(format!("the swarm's `{key}` has no area inside the world"))
        }
    }
}

/// Scales `counts` to add up to `total`, keeping their proportions as nearly as whole numbers can.
pub(super) fn scale_counts(counts: &mut [usize], total: usize) {
    if counts.iter().all(|&count| count == 0) {
        counts.fill(1);
    }
    let written: u128 = counts.iter().map(|&count| count as u128).sum();
    let (mut written_so_far, mut given_so_far) = (0, 0);
    for count in counts {
        written_so_far += *count as u128;
        let due = (written_so_far as f64 / written as f64 * total as f64).round() as usize;
        *count = due - std::mem::replace(&mut given_so_far, due);
    }
}

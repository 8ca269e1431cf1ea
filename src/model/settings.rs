//! The size of the world and the constants of its physics.

use std::ops::RangeInclusive;

use super::{Obstacles, StateError, Surface, limits};
use crate::geometry::{Rect, Seams, Vec2};

/// The size of the world and the constants of its physics: the `[world]` table of a scene file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The x of the right wall. The left wall is at 0.
    pub width: f64,
    /// The y of the bottom wall. The top wall is at 0.
    pub height: f64,
    /// The length of a step, in seconds. It says how often the caller sees the world, and not what happens there.
    pub dt: f64,
    /// Acceleration, in world units a second squared. Positive y is down.
    pub gravity: Vec2,
    /// From 0, where collisions keep none of their closing speed, to 1, where they keep all of it.
    pub restitution: f64,
    /// Once a ball has had twice this many collisions in a row with hardly any travel between them, more and more of
    /// them are elastic. That keeps a cluster from collapsing.
    pub collapse_guard: u32,
    /// For x and for y, whether the axis has no walls, so that a ball which leaves comes back on the other side.
    pub periodic: [bool; 2],
    /// Whether balls that have come to rest fall asleep. They do so only under gravity, with a restitution below 1.
    pub settle: bool,
    /// Of what thermal walls and emitters draw at random.
    pub seed: u64,
    /// Emitters rest while the world has this many balls. The default is five million.
    pub max_balls: usize,
}

impl Settings {
    /// An elastic world without gravity, stepped 60 times a second.
    pub fn new(width: f64, height: f64) -> Self {
        Self {
            width,
            height,
            dt: 1.0 / 60.0,
            gravity: Vec2::ZERO,
            restitution: 1.0,
            collapse_guard: 4,
            periodic: [false; 2],
            settle: true,
            seed: 1,
            max_balls: 5_000_000,
        }
    }

    /// The whole world: the inside of its walls and seams.
    pub fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width, self.height)
    }

    /// Along an axis, the speed that crosses the world as often in a step as is allowed.
    pub(super) fn crossing_speed_limit(&self) -> f64 {
        limits::CROSSINGS_PER_STEP * self.longer_side() / self.dt
    }

    /// The inside of the walls, which is endless along a periodic axis.
    pub(crate) fn walls(&self) -> Rect {
        self.seams().opened(&self.bounds())
    }

    pub(crate) fn seams(&self) -> Seams {
        Seams::new(Vec2::new(self.width, self.height), self.periodic)
    }

    /// The name and the length of each periodic side.
    pub(super) fn periodic_sides(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let sides = [("width", self.width), ("height", self.height)];
        sides.into_iter().zip(self.periodic).filter_map(|(side, is_periodic)| is_periodic.then_some(side))
    }

    /// The part of gravity that has a potential. Along a periodic axis nothing is lowest, so there it is a drive.
    pub(crate) fn gravity_with_potential(&self) -> Vec2 {
        let part = |gravity: f64, is_periodic: bool| if is_periodic { 0.0 } else { gravity };
        Vec2::new(part(self.gravity.x, self.periodic[0]), part(self.gravity.y, self.periodic[1]))
    }

    /// Whether any restitution is below 1, in a world with these `obstacles`.
    pub(crate) fn is_lossy(&self, obstacles: &Obstacles) -> bool {
        self.restitution < 1.0 || obstacles.has_surface(|surface| matches!(surface, Surface::Restitution(..1.0)))
    }

    /// Whether balls can sleep, in a world that is lossy or not.
    pub(crate) fn settles(&self, is_lossy: bool) -> bool {
        self.settle && is_lossy && self.gravity != Vec2::ZERO
    }

    /// Where emitters rest.
    pub(crate) fn ball_limit(&self) -> usize {
        if cfg!(target_family = "wasm") { self.max_balls.min(limits::BALLS_IN_A_TAB) } else { self.max_balls }
    }

    /// Into how many substeps a ball of this radius cuts a step. In one of them it falls a 32nd of its radius from rest.
    pub(crate) fn substeps_for(&self, radius: f64) -> f64 {
        (4.0 * self.dt * (self.gravity.length() / radius).sqrt()).ceil().max(1.0)
    }

    pub(crate) fn longer_side(&self) -> f64 {
        self.width.max(self.height)
    }

    /// The corner that gravity pulls towards.
    pub(crate) fn lowest_corner(&self) -> Vec2 {
        let lowest = |pull: f64, side| if pull > 0.0 { side } else { 0.0 };
        Vec2::new(lowest(self.gravity.x, self.width), lowest(self.gravity.y, self.height))
    }

    pub(crate) fn check(&self) -> Result<(), StateError> {
        let gravity = -limits::GRAVITY..=limits::GRAVITY;
        check_range("width", self.width, limits::WORLD_SIDE)?;
        check_range("height", self.height, limits::WORLD_SIDE)?;
        check_range("dt", self.dt, limits::DT)?;
        check_range("gravity", self.gravity.x, gravity.clone())?;
        check_range("gravity", self.gravity.y, gravity)?;
        check_range("restitution", self.restitution, 0.0..=1.0)?;
        if self.max_balls > limits::BALLS {
            let cause = format!("must be at most {}, not {}", limits::BALLS, self.max_balls);
            return Err(StateError::Setting { name: "max_balls", cause });
        }
        Ok(())
    }
}

fn check_range(name: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<(), StateError> {
    if range.contains(&value) {
        return Ok(());
    }
    let sign = if *range.start() > 0.0 { "positive, " } else { "" };
    Err(StateError::Setting {
        name,
        cause: format!("must be {sign}from {:?} to {:?}, not {value:?}", range.start(), range.end()),
    })
}

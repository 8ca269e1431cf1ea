//! From what a ball does to its colour.

use super::field::Field;
use super::order::sixfold_order;
use super::palette::{ASLEEP, Rgba, tile_color};
use super::{Look, Picture};
use crate::engine::StoredBall;
use crate::geometry::Vec2;
use crate::model::{Calm, Color, ColorBy, Palette};

/// Steps of a ramp.
const SHADES: usize = 128;
/// This share of the sleep ramp is for balls that are awake. The rest is one colour, for the sleepers.
const AWAKE_SHARE: f64 = 0.75;

impl Look {
    /// The colour at `share` of the ramp.
    pub(super) fn shade(&self, share: f64) -> Rgba {
        match self.color_by {
            ColorBy::Sleep if share > AWAKE_SHARE => ASLEEP,
            ColorBy::Sleep => Palette::Ember.shade(1.0 - 0.8 * share),
            // A liquid has some order too, so only the top of the range is bright.
            ColorBy::Order => self.palette.shade(share * share),
            _ => self.palette.shade(share),
        }
    }
}

/// From a value to its shade.
pub(super) struct Ramp {
    shades: [Rgba; SHADES],
    low: f32,
    shades_per_unit: f32,
}

impl Ramp {
    fn new(look: &Look, [low, high]: [f64; 2]) -> Self {
        let shades = std::array::from_fn(|index| look.shade(index as f64 / (SHADES - 1) as f64));
        Self { shades, low: low as f32, shades_per_unit: (SHADES as f64 / (high - low)).min(1e37) as f32 }
    }

    #[inline(always)]
    fn of(&self, value: f32) -> Rgba {
        self.shades[usize::from(((value - self.low) * self.shades_per_unit) as u8).min(SHADES - 1)]
    }

    #[inline(always)]
    pub fn of_speed(&self, velocity: Vec2) -> Rgba {
        self.of((velocity.dot(velocity) as f32).sqrt())
    }
}

/// Colours the balls of one frame.
pub(super) struct BallColors<'a> {
    color_by: ColorBy,
    ramp: Ramp,
    picture: Picture<'a>,
    shows_own_colors: bool,
    /// By row, if the colours show it.
    order: Option<Vec<f32>>,
    /// With the value at the top of the ramp, by which it is divided to fit an `f32`.
    field: Option<(Field, f64)>,
}

impl<'a> BallColors<'a> {
    pub fn new(picture @ &Picture { look, scale, world_view, .. }: &Picture<'a>) -> Self {
        let (color_by, ends) = (look.color_by, look.ends(&scale).unwrap_or([0.0, 1.0]));
        let field = Field::of(color_by, world_view, scale.spacing).map(|field| (field, ends[1]));
        let ends = match color_by {
            ColorBy::Size => ends.map(f64::ln),
            ColorBy::Density | ColorBy::Temperature => [ends[0] / ends[1], 1.0],
            _ => ends,
        };
        Self {
            color_by,
            ramp: Ramp::new(&look, ends),
            picture: *picture,
            shows_own_colors: color_by == ColorBy::Scene && picture.has_own_colors(),
            order: (color_by == ColorBy::Order).then(|| sixfold_order(world_view)),
            field,
        }
    }

    /// If every ball's colour shows its speed.
    pub fn speed_ramp(&self) -> Option<&Ramp> {
        (matches!(self.color_by, ColorBy::Scene | ColorBy::Speed) && !self.shows_own_colors).then_some(&self.ramp)
    }

    #[inline(always)]
    pub fn color(&self, stored: &StoredBall, tile: usize) -> Rgba {
        if self.shows_own_colors
            && let Some(Color { rgb: [red, green, blue] }) = self.picture.own_color(stored)
        {
            return [red, green, blue, u8::MAX];
        }
        let ball = &stored.ball;
        self.ramp.of(match self.color_by {
            ColorBy::Tile => return tile_color(tile),
            ColorBy::Scene | ColorBy::Speed => return self.ramp.of_speed(ball.velocity),
            ColorBy::Collisions => stored.recent_hits as f32,
            ColorBy::Size => ball.radius.ln() as f32,
            ColorBy::Sleep if stored.is_asleep() => 1.0,
            ColorBy::Sleep => {
                0.95 * AWAKE_SHARE as f32 * (stored.calm.unwrap_or_default().duration / Calm::SLEEPY).min(1.0) as f32
            }
            ColorBy::Order => self.order.as_ref().map_or(0.0, |order| order[stored.id as usize]),
            ColorBy::Start => self
                .picture
                .start_heights
                .map_or(0.0, |heights| f32::from(heights.of_ball(self.picture.world_view.serial_of(stored))) / 255.0),
            ColorBy::Density | ColorBy::Temperature => {
                self.field.as_ref().map_or(0.0, |(field, top)| (field.at(ball.position) / top) as f32)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::render::{Camera, ColorScale};
    use crate::{Options, Scene, World};

    #[test]
    fn no_one_colour_takes_over_a_pile_or_a_crowd() {
        for (name, steps, color_by) in [("pile", 400, ColorBy::Collisions), ("crowd", 30, ColorBy::Speed)] {
            let start = Scene::built_in(name).unwrap().with_balls(2000).without_settling().build().unwrap();
            let mut world = World::new(&start, Options::default()).unwrap();
            world.advance(steps).unwrap();
            let world_view = world.world_view();
            let scale = ColorScale::of(&world_view);
            let camera = Camera::fitting_target(&world_view.settings.bounds(), [9, 9]);
            let picture = Picture::new(&world_view, camera, Look { color_by, ..Look::default() }, scale);
            let colors = BallColors::new(&picture);
            let mut counts = HashMap::<_, usize>::new();
            world_view.balls.iter().for_each(|stored| *counts.entry(colors.color(&stored, 0)).or_default() += 1);
            assert!(counts.len() >= 6 && counts.values().all(|&count| count < 1000), "{name}: {counts:?}");
        }
    }
}

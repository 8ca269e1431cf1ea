//! From what a ball does to its colour.

use super::order::sixfold_order;
use super::palette::{ASLEEP, Rgba, tile_color, with_opacity};
use super::{Look, Picture};
use crate::engine::StoredBall;
use crate::model::{Calm, Color, ColorBy, Palette, StartHeights};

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

/// Colours the balls of one frame.
pub(super) struct BallColors<'a> {
    color_by: ColorBy,
    shades: [Rgba; SHADES],
    opacity: u8,
    scene_colors: &'a [Option<Color>],
    per_speed: f32,
    per_hit: f32,
    start_heights: Option<&'a StartHeights>,
    least_radius: f32,
    per_log_radius: f32,
    /// By id, if the colours show it.
    order: Option<Vec<f32>>,
}

impl<'a> BallColors<'a> {
    pub fn new(&Picture { look, scale, world_view, start_heights, .. }: &Picture<'a>, opacity: u8) -> Self {
        let ([least, greatest], color_by) = (scale.radii, look.color_by);
        Self {
            color_by,
            shades: std::array::from_fn(|index| with_opacity(look.shade(index as f64 / (SHADES - 1) as f64), opacity)),
            opacity,
            scene_colors: if color_by == ColorBy::Scene { &world_view.colors } else { &[] },
            per_speed: (1.0 / scale.top_speed) as f32,
            per_hit: 1.0 / scale.top_hits as f32,
            start_heights,
            least_radius: least as f32,
            per_log_radius: (1.0 / (greatest / least).ln().max(1e-9)) as f32,
            order: (color_by == ColorBy::Order).then(|| sixfold_order(world_view)),
        }
    }

    #[inline(always)]
    pub fn color(&self, stored: &StoredBall, tile: usize) -> Rgba {
        if let Some(Some(Color { rgb: [red, green, blue] })) = self.scene_colors.get(stored.id as usize) {
            return [*red, *green, *blue, self.opacity];
        }
        let ball = &stored.ball;
        let share = match self.color_by {
            ColorBy::Tile => return with_opacity(tile_color(tile), self.opacity),
            ColorBy::Scene | ColorBy::Speed => (ball.velocity.dot(ball.velocity) as f32).sqrt() * self.per_speed,
            ColorBy::Collisions => stored.recent_hits as f32 * self.per_hit,
            ColorBy::Size => (ball.radius as f32 / self.least_radius).ln() * self.per_log_radius,
            ColorBy::Sleep if stored.is_asleep() => 1.0,
            ColorBy::Sleep => {
                0.95 * AWAKE_SHARE as f32 * (stored.calm.unwrap_or_default().duration / Calm::SLEEPY).min(1.0) as f32
            }
            ColorBy::Order => self.order.as_ref().map_or(0.0, |order| order[stored.id as usize]),
            ColorBy::Start => self.start_heights.map_or(0.0, |heights| f32::from(heights.of_ball(stored.id)) / 255.0),
        };
        self.shades[usize::from((share * SHADES as f32) as u8).min(SHADES - 1)]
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
            let mut scale = ColorScale::of(&world.world_view());
            world.advance(steps).unwrap();
            let world_view = world.world_view();
            scale.follow(ColorScale::of(&world_view));
            let camera = Camera::fitting_target(&world_view.settings.bounds(), [9, 9]);
            let picture = Picture::new(&world_view, camera, Look { color_by, ..Look::default() }, scale);
            let colors = BallColors::new(&picture, u8::MAX);
            let mut counts = HashMap::<_, usize>::new();
            world_view.balls.iter().for_each(|stored| *counts.entry(colors.color(&stored, 0)).or_default() += 1);
            assert!(counts.len() >= 6 && counts.values().all(|&count| count < 1000), "{name}: {counts:?}");
        }
    }
}

//! From what a ball does to its colour.

use super::order::sixfold_order;
use super::palette::{ASLEEP, Rgba, tile_color, with_opacity};
use super::{Layers, Look, Picture};
use crate::engine::{Sight, Stored};
use crate::model::{Color, ColorBy};
use crate::report::figures::rounded;

/// Steps of a ramp.
const SHADES: usize = 128;
/// The collision ramp ends at no fewer than this many in a step.
const LEAST_TOP_HITS: u32 = 2;
/// The sleep ramp has the balls that are awake up to here, and then one colour for the sleepers.
const MOST_AWAKE: f64 = 0.75;

impl Look {
    /// The colour at `share` of the ramp.
    pub(super) fn shade(&self, share: f64) -> Rgba {
        match self.color_by {
            ColorBy::Sleep if share > MOST_AWAKE => ASLEEP,
            ColorBy::Sleep => crate::model::Palette::Ember.shade(1.0 - 0.8 * share),
            // A liquid has some order too, so only the top of the range is bright.
            ColorBy::Order => self.palette.shade(share * share),
            _ => self.palette.shade(share),
        }
    }
}

/// The values at the ends of the ramps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColorScale {
    pub top_speed: f64,
    pub top_hits: u32,
    pub radii: [f64; 2],
}

impl ColorScale {
    pub fn of(sight: &Sight) -> Self {
        let sample: Vec<Stored> = sight.balls.sample(2048).collect();
        let least_radius = sample.iter().map(|stored| stored.ball.radius).reduce(f64::min);
        let radius_that_suits = sight.settings.width.min(sight.settings.height) / 80.0;
        let top_hits = quantile(sample.iter().map(|stored| stored.recent_hits.into()), 0.97) as u32;
        Self {
            top_speed: top_speed(&sample, sight),
            top_hits: top_hits.max(LEAST_TOP_HITS),
            radii: least_radius.map_or([radius_that_suits; 2], |least| [least, sight.balls.largest_radius()]),
        }
    }

    /// Follows `now` once it has drifted far, and otherwise stays, so that the colours do not shimmer.
    pub fn follow(&mut self, now: Self) {
        let is_near = |now: f64, before: f64| (0.6..1.5).contains(&(now / before));
        if !is_near(now.top_speed, self.top_speed) {
            self.top_speed = now.top_speed;
        }
        if !is_near(now.top_hits.into(), self.top_hits.into()) && now.top_hits.abs_diff(self.top_hits) > 1 {
            self.top_hits = now.top_hits;
        }
        self.radii = [self.radii[0].min(now.radii[0]), now.radii[1]];
    }

    /// The legend's title and the labels of its ends, if the colours need a legend.
    pub(super) fn legend(&self, color_by: ColorBy, sight: &Sight) -> Option<(&'static str, [String; 2])> {
        let is_all_painted =
            || sight.colors.len() == sight.balls.len() && sight.colors.iter().take(4096).all(Option::is_some);
        match color_by {
            ColorBy::Tile => None,
            ColorBy::Scene if is_all_painted() => None,
            ColorBy::Scene | ColorBy::Speed => Some(("speed", ["0".into(), rounded(self.top_speed)])),
            ColorBy::Collisions => Some(("collisions in a step", ["0".into(), format!("{}+", self.top_hits)])),
            ColorBy::Size => Some(("radius", self.radii.map(rounded))),
            ColorBy::Sleep => Some(("rest", ["stirring".into(), "asleep".into()])),
            ColorBy::Order => Some(("sixfold order", ["0".into(), "1".into()])),
            ColorBy::Start => Some(("where it began", ["top".into(), "bottom".into()])),
        }
    }
}

fn top_speed(sample: &[Stored], sight: &Sight) -> f64 {
    let speeds = sample.iter().map(|stored| stored.ball.velocity.length());
    // One ball in a hundred of a gas is faster than this.
    let of_a_gas = 2.15 * (speeds.clone().map(|speed| speed * speed).sum::<f64>() / sample.len().max(1) as f64).sqrt();
    // A fast few must not press all the others into one colour.
    let of_the_many = (2.5 * quantile(speeds, 0.9)).clamp(0.1 * of_a_gas, of_a_gas);
    let of_a_fall = (0.5 * sight.settings.gravity.length() * sight.settings.height).sqrt();
    Some(of_the_many.max(of_a_fall)).filter(|&speed| speed > 0.0).unwrap_or(1.0)
}

/// The value that `share` of them lie below, or 0 if there are none.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let place = (share * values.len() as f64) as usize;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(place, f64::total_cmp).1 }
}

/// Colours the balls of one frame.
pub(super) struct Dye<'a> {
    color_by: ColorBy,
    shades: [Rgba; SHADES],
    opacity: u8,
    scene_colors: &'a [Option<Color>],
    per_speed: f32,
    per_hit: f32,
    layers: Option<&'a Layers>,
    least_radius: f32,
    per_log_radius: f32,
    /// By id, if the colours show it.
    order: Vec<f32>,
}

impl<'a> Dye<'a> {
    pub fn new(&Picture { look, scale, sight, layers, .. }: &Picture<'a>, opacity: u8) -> Self {
        let ([least, greatest], color_by) = (scale.radii, look.color_by);
        Self {
            color_by,
            shades: std::array::from_fn(|index| with_opacity(look.shade(index as f64 / (SHADES - 1) as f64), opacity)),
            opacity,
            scene_colors: if color_by == ColorBy::Scene { &sight.colors } else { &[] },
            per_speed: (1.0 / scale.top_speed) as f32,
            per_hit: 1.0 / scale.top_hits as f32,
            layers,
            least_radius: least as f32,
            per_log_radius: (1.0 / (greatest / least).ln().max(1e-9)) as f32,
            order: if color_by == ColorBy::Order { sixfold_order(sight) } else { Vec::new() },
        }
    }

    #[inline(always)]
    pub fn color(&self, stored: &Stored, tile: usize) -> Rgba {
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
            ColorBy::Sleep => 0.95 * MOST_AWAKE as f32 * (1.0 - 8.0 / (8.0 + stored.calm().0 as f32)),
            ColorBy::Order => self.order[stored.id as usize],
            ColorBy::Start => self.layers.map_or(0.0, |layers| f32::from(layers.of_ball(stored.id)) / 255.0),
        };
        self.shades[usize::from((share * SHADES as f32) as u8).min(SHADES - 1)]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::render::Camera;
    use crate::{Options, Scene, World};

    #[test]
    fn no_one_colour_takes_over_a_pile_or_a_crowd() {
        for (name, steps, color_by) in [("pile", 400, ColorBy::Collisions), ("crowd", 30, ColorBy::Speed)] {
            let start = Scene::built_in(name).unwrap().with_balls(2000).build().unwrap();
            let mut world = World::new(&start, Options::default()).unwrap();
            let mut scale = ColorScale::of(&world.sight());
            world.advance(steps).unwrap();
            let sight = world.sight();
            scale.follow(ColorScale::of(&sight));
            let camera = Camera::fitting_target(&sight.settings.bounds(), [9, 9]);
            let dye = Dye::new(&Picture::new(&sight, camera, Look { color_by, ..Look::default() }, scale), u8::MAX);
            let mut counts = HashMap::<_, usize>::new();
            sight.balls.iter().for_each(|stored| *counts.entry(dye.color(&stored, 0)).or_default() += 1);
            assert!(counts.len() >= 6 && counts.values().all(|&count| count < 1000), "{name}: {counts:?}");
        }
    }
}

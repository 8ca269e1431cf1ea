//! The values that the ends of the colour ramps stand for, which follow the world.

use crate::engine::{StoredBall, WorldView};
use crate::model::ColorBy;
use crate::report::figures::rounded;

/// The collision ramp ends at no fewer than this many in a step.
const LEAST_TOP_HITS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColorScale {
    pub top_speed: f64,
    pub top_hits: u32,
    pub radii: [f64; 2],
}

/// The labels of a colour ramp.
pub(super) struct Legend<'a> {
    pub title: &'a str,
    pub ends: [String; 2],
    /// The tooltip.
    pub meaning: &'a str,
}

impl ColorScale {
    pub fn of(world_view: &WorldView) -> Self {
        let sample: Vec<StoredBall> = world_view.balls.sample(2048).collect();
        let least_radius = sample.iter().map(|stored| stored.ball.radius).reduce(f64::min);
        let default_radius = world_view.settings.width.min(world_view.settings.height) / 80.0;
        let top_hits = quantile(sample.iter().map(|stored| stored.recent_hits.into()), 0.97) as u32;
        Self {
            top_speed: top_speed(&sample, world_view),
            top_hits: top_hits.max(LEAST_TOP_HITS),
            radii: least_radius.map_or([default_radius; 2], |least| [least, world_view.balls.extent().radius]),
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

    /// `None` if the colours need no legend.
    pub(super) fn legend(&self, color_by: ColorBy, world_view: &WorldView) -> Option<Legend<'static>> {
        let is_all_painted = || {
            world_view.colors.len() == world_view.balls.len()
                && world_view.colors.iter().take(4096).all(Option::is_some)
        };
        let (title, ends, meaning) = match color_by {
            ColorBy::Tile => return None,
            ColorBy::Scene if is_all_painted() => return None,
            ColorBy::Scene | ColorBy::Speed => (
                "speed",
                ["0".into(), rounded(self.top_speed)],
                "A ball's speed, in world units a second. The scale follows the scene, and faster balls take its last colour",
            ),
            ColorBy::Collisions => (
                "collisions in a step",
                ["0".into(), format!("{}+", self.top_hits)],
                "How often a ball collided in the last step. The scale follows the scene",
            ),
            ColorBy::Size => ("radius", self.radii.map(rounded), "A ball's radius, in world units"),
            ColorBy::Sleep => (
                "rest",
                ["stirring".into(), "asleep".into()],
                "How near a ball is to falling asleep. Balls sleep only under gravity, with a restitution below 1",
            ),
            ColorBy::Order => (
                "sixfold order",
                ["0".into(), "1".into()],
                "How nearly a ball's neighbours form a hexagon, as they do in a crystal",
            ),
            ColorBy::Start => (
                "where it began",
                ["top".into(), "bottom".into()],
                "How high a ball was at the start, which shows mixing",
            ),
        };
        Some(Legend { title, ends, meaning })
    }
}

fn top_speed(sample: &[StoredBall], world_view: &WorldView) -> f64 {
    let speeds = sample.iter().map(|stored| stored.ball.velocity.length());
    // One ball in a hundred of a gas is faster than this.
    let of_a_gas = 2.15 * (speeds.clone().map(|speed| speed * speed).sum::<f64>() / sample.len().max(1) as f64).sqrt();
    // A fast few must not press all the others into one colour.
    let of_the_majority = (2.5 * quantile(speeds, 0.9)).clamp(0.1 * of_a_gas, of_a_gas);
    let of_a_fall = (0.5 * world_view.settings.gravity.length() * world_view.settings.height).sqrt();
    Some(of_the_majority.max(of_a_fall)).filter(|&speed| speed > 0.0).unwrap_or(1.0)
}

/// The value that `share` of them lie below, or 0 if there are none.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let place = (share * values.len() as f64) as usize;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(place, f64::total_cmp).1 }
}

//! The values that the ends of the colour ramps stand for, which follow the world.

use super::crowding::Crowding;
use super::field::Field;
use crate::engine::{StoredBall, WorldView};
use crate::model::ColorBy;

/// The gain lifts the densest part of a thin gas to this share of full light, which leaves room for denser ones.
const LIFTED_COVER: f64 = 0.25;
/// So many balls stand for all.
const SAMPLE: usize = 2048;
/// The collision ramp ends at no fewer than this many in a step.
const LEAST_TOP_HITS: u32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ColorScale {
    pub top_speed: f64,
    pub top_hits: u32,
    pub radii: [f64; 2],
    /// As in [`Crowding`].
    pub top_cover: f64,
    pub spacing: f64,
    /// It is 0 unless the colours show it.
    pub top_temperature: f64,
}

impl ColorScale {
    pub fn of(world_view: &WorldView) -> Self {
        let sample: Vec<StoredBall> = world_view.balls.sample(SAMPLE).collect();
        let emitted_radii = world_view.emitters.iter().flat_map(|emitter| emitter.radius);
        let least_radius = sample.iter().map(|stored| stored.ball.radius).chain(emitted_radii.clone()).reduce(f64::min);
        let greatest_radius = emitted_radii.fold(world_view.balls.extent().radius, f64::max);
        let default_radius = world_view.settings.width.min(world_view.settings.height) / 80.0;
        let top_hits = quantile(sample.iter().map(|stored| stored.recent_hits.into()), 0.97) as u32;
        let Crowding { top_cover, spacing } =
            Crowding::of(&mut Vec::from_iter(sample.iter().map(StoredBall::disc)), world_view);
        Self {
            top_cover,
            spacing,
            top_temperature: 0.0,
            top_speed: top_speed(&sample, world_view),
            top_hits: top_hits.max(LEAST_TOP_HITS),
            radii: least_radius.map_or([default_radius; 2], |least| [least, greatest_radius]),
        }
    }

    /// [`of`](Self::of), with what only this colouring needs.
    pub fn for_coloring(world_view: &WorldView, color_by: ColorBy) -> Self {
        let scale = Self::of(world_view);
        let is_needed = color_by == ColorBy::Temperature;
        let Some(field) = is_needed.then(|| Field::of(color_by, world_view, scale.spacing)).flatten() else {
            return scale;
        };
        let temperatures: Vec<f64> =
            world_view.balls.sample(SAMPLE).map(|stored| field.at(stored.ball.position)).collect();
        // An even gas lies in the middle of the ramp. Where most balls are still, only the others count.
        let of_the_warm = |share| quantile(temperatures.iter().copied().filter(|&own| own > 0.0), share);
        Self { top_temperature: (2.0 * of_the_warm(0.5)).max(of_the_warm(0.9)), ..scale }
    }

    /// One scale that suits most of `scales`, of which there must be some.
    pub fn suiting(scales: &[Self]) -> Self {
        let among = |value: fn(&Self) -> f64, share| quantile(scales.iter().map(value), share);
        Self {
            top_speed: among(|scale| scale.top_speed, 0.75),
            top_hits: among(|scale| scale.top_hits.into(), 0.75) as u32,
            radii: [among(|scale| scale.radii[0], 0.0), among(|scale| scale.radii[1], 1.0)],
            top_cover: among(|scale| scale.top_cover, 1.0),
            spacing: among(|scale| scale.spacing, 0.5),
            top_temperature: among(|scale| scale.top_temperature, 0.75),
        }
    }

    /// Specks give up to this many times their true light, so that a thin gas can be seen.
    pub(super) fn speck_gain(&self) -> f64 {
        (LIFTED_COVER / self.top_cover).clamp(1.0, 1e30)
    }
}

fn top_speed(sample: &[StoredBall], world_view: &WorldView) -> f64 {
    let speeds = sample.iter().map(|stored| stored.ball.velocity.length());
    // One ball in a hundred of a gas is faster than this.
    let of_a_gas = 2.15 * (speeds.clone().map(|speed| speed * speed).sum::<f64>() / sample.len().max(1) as f64).sqrt();
    // A fast few must not press all the others into one colour.
    let of_the_majority = (2.5 * quantile(speeds, 0.9)).clamp(0.1 * of_a_gas, of_a_gas);
    let of_a_fall = (0.5 * world_view.settings.gravity.length() * world_view.settings.height).sqrt();
    let of_emitters = world_view.emitters.iter().map(|emitter| emitter.velocity.length() + emitter.deviation);
    Some(of_emitters.fold(of_the_majority.max(of_a_fall), f64::max)).filter(|&speed| speed > 0.0).unwrap_or(1.0)
}

/// The value that `share` of them lie below, or 0 if there are none.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let place = ((share * values.len() as f64) as usize).min(values.len().saturating_sub(1));
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(place, f64::total_cmp).1 }
}

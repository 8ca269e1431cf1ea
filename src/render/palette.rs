//! Colours, and what they mean.

use super::order::sixfold_order;
use crate::engine::{Sight, Stored};
use crate::model::ColorBy;

/// sRGB and an opacity, not premultiplied.
pub type Rgba = [u8; 4];

pub const FLOOR: Rgba = [15, 19, 29, 255];
pub const OUTSIDE: Rgba = [6, 8, 13, 255];
pub const WALL: Rgba = [110, 122, 146, 255];
pub const RECT: Rgba = [148, 160, 184, 255];
pub const HIGHLIGHT: Rgba = [255, 255, 255, 255];
pub const ACCENT: Rgba = [255, 92, 205, 255];
pub const REFUSAL: Rgba = [255, 80, 80, 255];

/// Steps of a ramp.
const SHADES: usize = 128;
/// The collision ramp ends at this many in a step.
const MOST_HITS: u32 = 4;
/// The sleep ramp has the balls that are awake up to here, and then one colour for the sleepers.
const MOST_AWAKE: f64 = 0.75;

pub fn with_opacity([red, green, blue, _]: Rgba, opacity: u8) -> Rgba {
    [red, green, blue, opacity]
}

fn opaque(color: colorous::Color) -> Rgba {
    [color.r, color.g, color.b, u8::MAX]
}

pub fn tile_color(index: usize) -> Rgba {
    opaque(colorous::TABLEAU10[index % colorous::TABLEAU10.len()])
}

/// For the heat map of cell occupancy, from 0 to 1.
pub fn heat(share: f64) -> Rgba {
    // Dimmed, so that the balls stay in front of it.
    let [red, green, blue, _] =
        opaque(colorous::MAGMA.eval_continuous(0.1 + 0.75 * share.min(1.0))).map(|channel| channel / 5 * 3);
    [red, green, blue, u8::MAX]
}

impl ColorBy {
    pub const ALL: [Self; 7] =
        [Self::Scene, Self::Speed, Self::Collisions, Self::Size, Self::Tile, Self::Sleep, Self::Order];

    pub fn name(self) -> &'static str {
        ["scene", "speed", "collisions", "size", "tile", "sleep", "order"][self as usize]
    }

    /// The colour at `share` of the ramp. The darkest parts of each are left out, since they would vanish on the floor.
    pub(super) fn shade(self, share: f64) -> Rgba {
        opaque(match self {
            Self::Collisions => colorous::PLASMA.eval_continuous(0.08 + 0.92 * share),
            Self::Size => colorous::VIRIDIS.eval_continuous(0.3 + 0.7 * share),
            Self::Sleep if share > MOST_AWAKE => colorous::Color { r: 70, g: 105, b: 190 },
            Self::Sleep => colorous::INFERNO.eval_continuous(0.92 - 0.4 * share),
            Self::Order => colorous::PLASMA.eval_continuous(0.05 + 0.92 * share * share),
            Self::Scene | Self::Speed | Self::Tile => colorous::TURBO.eval_continuous(0.1 + 0.8 * share),
        })
    }
}

/// The values at the ends of the ramps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColorScale {
    pub top_speed: f64,
    pub radii: [f64; 2],
}

impl ColorScale {
    pub fn of(sight: &Sight) -> Self {
        let (mut count, mut squares, mut least_radius) = (0.0, 0.0, f64::INFINITY);
        for Stored { ball, .. } in sight.balls.sample(2048) {
            count += 1.0;
            squares += ball.velocity.dot(ball.velocity);
            least_radius = least_radius.min(ball.radius);
        }
        // One ball in a hundred of a gas is faster than this. Under gravity, leave room for a fall.
        let fall = (0.5 * sight.settings.gravity.length() * sight.settings.height).sqrt();
        let top_speed = (2.15 * (squares / f64::max(count, 1.0)).sqrt()).max(fall);
        let radii = if count > 0.0 { [least_radius, sight.balls.largest_radius()] } else { [1.0; 2] };
        Self { top_speed: if top_speed > 0.0 { top_speed } else { 1.0 }, radii }
    }

    /// Follows `now` once the speeds have drifted far, and otherwise stays, so that the colours do not shimmer.
    pub fn follow(&mut self, now: Self) {
        let is_near = (0.6..1.5).contains(&(now.top_speed / self.top_speed));
        let radii = [self.radii[0].min(now.radii[0]), now.radii[1]];
        *self = Self { top_speed: if is_near { self.top_speed } else { now.top_speed }, radii };
    }

    /// The legend's title and the labels of its ends, if the colours need a legend.
    pub(super) fn legend(&self, color_by: ColorBy, sight: &Sight) -> Option<(&'static str, [String; 2])> {
        let rounded = crate::report::figures::rounded;
        let is_all_painted =
            || sight.colors.len() == sight.balls.len() && sight.colors.iter().take(4096).all(Option::is_some);
        match color_by {
            ColorBy::Tile => None,
            ColorBy::Scene if is_all_painted() => None,
            ColorBy::Scene | ColorBy::Speed => Some(("speed", ["0".into(), rounded(self.top_speed)])),
            ColorBy::Collisions => Some(("collisions in a step", ["0".into(), format!("{MOST_HITS}+")])),
            ColorBy::Size => Some(("radius", self.radii.map(rounded))),
            ColorBy::Sleep => Some(("rest", ["stirring".into(), "asleep".into()])),
            ColorBy::Order => Some(("sixfold order", ["0".into(), "1".into()])),
        }
    }
}

/// Colours the balls of one frame.
pub(super) struct Dye<'a> {
    color_by: ColorBy,
    shades: [Rgba; SHADES],
    scene_colors: &'a [Option<crate::model::Color>],
    per_speed: f32,
    least_radius: f32,
    per_log_radius: f32,
    /// By id, if the colours show it.
    order: Vec<f32>,
}

impl<'a> Dye<'a> {
    pub fn new(color_by: ColorBy, scale: &ColorScale, sight: &'a Sight) -> Self {
        let [least, greatest] = scale.radii;
        Self {
            color_by,
            shades: std::array::from_fn(|index| color_by.shade(index as f64 / (SHADES - 1) as f64)),
            scene_colors: if color_by == ColorBy::Scene { &sight.colors } else { &[] },
            per_speed: (1.0 / scale.top_speed) as f32,
            least_radius: least as f32,
            per_log_radius: (1.0 / (greatest / least).ln().max(1e-9)) as f32,
            order: if color_by == ColorBy::Order { sixfold_order(sight) } else { Vec::new() },
        }
    }

    #[inline(always)]
    pub fn color(&self, stored: &Stored, tile: usize) -> Rgba {
        if let Some(Some(crate::model::Color { rgb: [red, green, blue] })) = self.scene_colors.get(stored.id as usize) {
            return [*red, *green, *blue, u8::MAX];
        }
        let ball = &stored.ball;
        let share = match self.color_by {
            ColorBy::Tile => return tile_color(tile),
            ColorBy::Scene | ColorBy::Speed => (ball.velocity.dot(ball.velocity) as f32).sqrt() * self.per_speed,
            ColorBy::Collisions => (stored.recent_hits as f32 / MOST_HITS as f32).sqrt(),
            ColorBy::Size => (ball.radius as f32 / self.least_radius).ln() * self.per_log_radius,
            ColorBy::Sleep if stored.is_asleep() => 1.0,
            ColorBy::Sleep => 0.95 * MOST_AWAKE as f32 * (1.0 - 8.0 / (8.0 + stored.calm().0 as f32)),
            ColorBy::Order => self.order[stored.id as usize],
        };
        self.shades[usize::from((share * SHADES as f32) as u8).min(SHADES - 1)]
    }
}

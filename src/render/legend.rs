//! What the ends of a look's ramp stand for, and how they are labelled.

use super::{ColorScale, Look, Picture};
use crate::choice::Choice;
use crate::model::ColorBy;
use crate::report::figures::rounded;

/// Equal discs cover no more than this.
const FULLEST_COVER: f64 = 0.9;

/// The labels of a colour ramp.
pub(super) struct Legend<'a> {
    pub title: &'a str,
    pub ends: [String; 2],
    /// The tooltip.
    pub meaning: &'a str,
}

impl Look {
    /// The ends of the ramp, if the user has pinned those of this colouring.
    pub fn pinned(&self) -> Option<[f64; 2]> {
        self.range.filter(|&(color_by, _)| color_by == self.color_by).map(|(_, ends)| ends)
    }

    /// The values at the ends of the ramp. `None` if the colours stand for no number.
    pub fn ends(&self, scale: &ColorScale) -> Option<[f64; 2]> {
        let following = match self.color_by {
            ColorBy::Tile | ColorBy::Sleep | ColorBy::Start => return None,
            ColorBy::Scene | ColorBy::Speed => [0.0, scale.top_speed],
            ColorBy::Collisions => [0.0, scale.top_hits.into()],
            ColorBy::Size => scale.radii,
            ColorBy::Order => [0.0, 1.0],
            ColorBy::Density => [0.0, (2.0 * scale.top_cover).min(FULLEST_COVER)],
            ColorBy::Temperature => [0.0, if scale.top_temperature > 0.0 { scale.top_temperature } else { 1.0 }],
        };
        Some(self.pinned().unwrap_or(following))
    }

    /// With the ends of its ramp pinned.
    pub fn with_range(self, [low, high]: [f64; 2]) -> Result<Self, String> {
        if self.ends(&ColorScale::default()).is_none() {
            Err(format!("the colouring `{}` has no scale to pin", self.color_by.name()))
        } else if !(0.0 <= low && low < high && high.is_finite()) {
            Err("it must be like 0,50, rising from 0 or more".into())
        } else if self.color_by == ColorBy::Size && low == 0.0 {
            Err("the scale of sizes is logarithmic, so it cannot begin at 0".into())
        } else {
            Ok(Self { range: Some((self.color_by, [low, high])), ..self })
        }
    }
}

impl Picture<'_> {
    /// `None` if the colours need no legend.
    pub(super) fn legend(&self) -> Option<Legend<'static>> {
        let is_all_painted = || {
            self.has_own_colors() && self.world_view.balls.sample(4096).all(|stored| self.own_color(&stored).is_some())
        };
        let numbers = self.look.ends(&self.scale).unwrap_or_default();
        let figure = |end: f64| match end {
            1e5.. => format!("{end:.1e}"),
            ..1000.0 if end.fract() == 0.0 => end.to_string(),
            _ => rounded(end),
        };
        let [low, high] = numbers.map(figure);
        let (title, ends, meaning) = match self.look.color_by {
            ColorBy::Tile => return None,
            ColorBy::Scene if is_all_painted() => return None,
            ColorBy::Scene | ColorBy::Speed => {
                ("speed", [low, high], "A ball's speed, in world units a second. Faster balls take the last colour")
            }
            ColorBy::Collisions => {
                ("collisions in a step", [low, high + "+"], "How often a ball collided in the last step")
            }
            ColorBy::Size => ("radius", [low, high], "A ball's radius, in world units"),
            ColorBy::Sleep => (
                "rest",
                ["stirring".into(), "asleep".into()],
                "How near a ball is to falling asleep. Balls sleep only under gravity, with a restitution below 1",
            ),
            ColorBy::Order => {
                ("sixfold order", [low, high], "How nearly a ball's neighbours form a hexagon, as they do in a crystal")
            }
            ColorBy::Start => (
                "where it began",
                ["top".into(), "bottom".into()],
                "How high a ball was at the start, which shows mixing",
            ),
            ColorBy::Density => ("area fraction", [low, high], "The share of the area around a ball that balls cover"),
            ColorBy::Temperature => (
                "temperature",
                [low, high],
                "The mean kinetic energy of the balls around a ball, without that of their common motion",
            ),
        };
        Some(Legend { title, ends, meaning })
    }
}

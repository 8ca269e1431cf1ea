//! How a scene would like to be shown: the `[view]` table of a scene file. None of it affects the physics.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::BySerial;

/// A longer caption would not fit under the world.
const MOST_CAPTION_LETTERS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a table, written [view]")]
pub(crate) struct Presentation {
    /// What to try in this scene.
    #[serde(default, deserialize_with = "caption")]
    pub caption: Option<String>,
    pub color: Option<ColorBy>,
    pub palette: Option<Palette>,
    pub trails: Option<bool>,
}

/// What a picture of a state needs besides the state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Appearance {
    pub presentation: Presentation,
    /// `None` if the balls are still where they began.
    pub start_heights: Option<StartHeights>,
}

fn caption<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let text = String::deserialize(deserializer)?.split_whitespace().collect::<Vec<_>>().join(" ");
    match text.chars().count() {
        ..=MOST_CAPTION_LETTERS => Ok(Some(text)),
        count => Err(D::Error::custom(format!("must have at most {MOST_CAPTION_LETTERS} characters, not {count}"))),
    }
}

/// What a ball's colour shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ColorBy {
    #[default]
    Scene,
    Speed,
    Collisions,
    Size,
    Tile,
    Sleep,
    Order,
    Start,
    Density,
    Temperature,
}

/// The colours that stand for low to high values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Palette {
    #[default]
    Aurora,
    Ice,
    Ember,
    Dusk,
    Turbo,
}

/// How low each ball began, for the colouring that shows mixing: from 0 for the highest ball to 255 for the lowest.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct StartHeights(pub BySerial<u8>);

impl StartHeights {
    /// Balls that were added later take the colours in turn, so that pouring lays stripes.
    #[inline(always)]
    pub fn of_ball(&self, serial: u64) -> u8 {
        self.0.get(serial).unwrap_or(serial as u8)
    }
}

//! The colour that a scene gives a ball.

use std::str::FromStr;

/// An sRGB colour. It has no effect on the physics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color {
    /// Red, green and blue.
    pub rgb: [u8; 3],
}

impl Color {
    /// Red, green, blue and 1, or zeros for none.
    pub(crate) fn to_bytes(color: Option<Self>) -> [u8; 4] {
        color.map_or([0; 4], |Self { rgb: [red, green, blue] }| [red, green, blue, 1])
    }

    pub(crate) fn from_bytes([red, green, blue, is_there]: [u8; 4]) -> Option<Self> {
        (is_there == 1).then_some(Self { rgb: [red, green, blue] })
    }

    /// As CSS writes it, such as `#ff8800`.
    pub(crate) fn hex(self) -> String {
        let [red, green, blue] = self.rgb;
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

impl FromStr for Color {
    type Err = String;

    /// Reads a CSS colour, such as `#ff8800`, `#f80` or `tomato`.
    fn from_str(text: &str) -> Result<Self, String> {
        match csscolorparser::parse(text).map(|color| color.to_rgba8()) {
            Ok([red, green, blue, u8::MAX]) => Ok(Self { rgb: [red, green, blue] }),
            Ok(_) => Err(format!("the color {text:?} is translucent, and balls are opaque")),
            Err(_) => Err(format!("{text:?} is not a color: write one like \"#ff8800\" or \"tomato\"")),
        }
    }
}

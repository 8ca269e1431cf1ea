//! The colours that carom draws with.

use crate::model::Palette;

/// sRGB and an opacity, not premultiplied.
pub type Rgba = [u8; 4];

pub const FLOOR: Rgba = [15, 19, 29, 255];
pub const OUTSIDE: Rgba = [6, 8, 13, 255];
pub const WALL: Rgba = [110, 122, 146, 255];
pub const OBSTACLE: Rgba = [148, 160, 184, 255];
pub const MOVER: Rgba = [226, 214, 168, 255];
pub const HOT: Rgba = [255, 112, 52, 255];
pub const COLD: Rgba = [84, 196, 255, 255];
pub const DRAIN: Rgba = [168, 96, 240, 255];
pub const EMITTER: Rgba = [96, 230, 140, 255];
pub const HIGHLIGHT: Rgba = [255, 255, 255, 255];
pub const ACCENT: Rgba = [255, 92, 205, 255];
pub const WARNING: Rgba = [255, 80, 80, 255];
pub const ASLEEP: Rgba = [70, 105, 190, 255];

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
    // At full strength a whole screen of it glares.
    let color = opaque(colorous::MAGMA.eval_continuous(0.1 + 0.8 * share * share));
    with_opacity(color.map(|channel| channel / 5 * 4), u8::MAX)
}

impl Palette {
    /// The colour at `share` of the ramp. None starts so dark that it would vanish on the floor.
    pub fn shade(self, share: f64) -> Rgba {
        let stops: [u32; 5] = match self {
            Self::Aurora => [0x5b3fd0, 0x2f7fe0, 0x1fc4c4, 0x7fe89a, 0xfff6b0],
            Self::Ice => [0x2440a8, 0x2a78dc, 0x4cb8f4, 0xa8e6fb, 0xffffff],
            Self::Ember => [0x6e1f4a, 0xc0303c, 0xf26b21, 0xfbb83a, 0xfff5c0],
            Self::Dusk => [0x3d4fd0, 0x8f4fd8, 0xe256a8, 0xfb8f68, 0xffe070],
            Self::Turbo => return opaque(colorous::TURBO.eval_continuous(0.1 + 0.8 * share)),
        };
        let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
        let first = (place as usize).min(stops.len() - 2);
        let [low, high] = [first, first + 1].map(|stop| (stops[stop] << 8 | 0xff).to_be_bytes().map(f64::from));
        std::array::from_fn(|channel| (low[channel] + (high[channel] - low[channel]) * (place - first as f64)) as u8)
    }
}

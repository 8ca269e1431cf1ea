//! The 256 colours of a GIF's frame.
//!
//! The usual quantizers spend their colours where the pixels are, so a lone red ball turns brown. Here each new entry
//! is the colour furthest from those before it, which bounds the error of every pixel, however rare its colour.

use rustc_hash::FxHashMap;

type Rgb = [u8; 3];

/// One of a frame's colours, and the nearest entry of the palette so far.
struct SourceColor {
    color: Rgb,
    /// Common colours may count up to a few times as much as rare ones.
    weight: u32,
    nearest: u8,
    squared_error: u32,
}

/// Returns the palette as red, green and blue, and each pixel's index in it. `pixels` are sRGB and alpha.
pub(super) fn reduce(pixels: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let colors = || pixels.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
    let mut counts = FxHashMap::<Rgb, u32>::default();
    colors().for_each(|color| *counts.entry(color).or_default() += 1);
    let source_color = |(color, count): (Rgb, u32)| SourceColor {
        color,
        weight: 2 + count.ilog2(),
        nearest: 0,
        squared_error: 1 << 20,
    };
    let mut sources: Vec<SourceColor> = counts.into_iter().map(source_color).collect();

    let mut palette = Vec::new();
    for index in 0..=u8::MAX {
        let worst = sources.iter().max_by_key(|source| (source.squared_error * source.weight, source.color));
        let Some(&SourceColor { color, squared_error: 1.., .. }) = worst else { break };
        palette.extend(color);
        for source in &mut sources {
            let squared_error =
                (0..3).map(|channel| u32::from(source.color[channel].abs_diff(color[channel])).pow(2)).sum();
            if squared_error < source.squared_error {
                (source.nearest, source.squared_error) = (index, squared_error);
            }
        }
    }
    let nearest: FxHashMap<Rgb, u8> = sources.into_iter().map(|source| (source.color, source.nearest)).collect();
    (palette, colors().map(|color| nearest[&color]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_red_pixel_among_thousands_of_blues_stays_red_and_the_floor_is_exact() {
        let blues = (0..40_000_u32).flat_map(|index| [20, (index % 100) as u8, 130 + (index / 100 % 120) as u8, 255]);
        let pixels: Vec<u8> =
            [[230, 30, 20, 255]].into_iter().chain([[15, 19, 29, 255]; 9000]).flatten().chain(blues).collect();
        let (palette, indices) = reduce(&pixels);
        let seen = |pixel: usize| &palette[3 * usize::from(indices[pixel])..][..3];
        assert_eq!([seen(0), seen(1)], [[230, 30, 20], [15, 19, 29]]);
        for (pixel, wanted) in pixels.chunks(4).enumerate() {
            assert!(seen(pixel).iter().zip(wanted).all(|(seen, wanted)| seen.abs_diff(*wanted) <= 8), "{wanted:?}");
        }
    }
}

//! Colours from a PNG file, for balls that are to form its picture.

use std::fs::File;
use std::io::BufReader;
use std::ops::Range;
use std::path::Path;

use crate::engine::WorldView;
use crate::formats::{LoadError, Problem};
use crate::geometry::Rect;
use crate::model::{BySerial, Color};

const MOST_PIXELS: u64 = 64_000_000;
/// What is transparent becomes this grey, on which both black and white show.
const BACKING: u32 = 128;

/// Each ball's colour.
#[derive(Clone, Debug)]
pub struct Paint(pub(super) BySerial<Option<Color>>);

/// A picture to paint balls with.
pub struct Pattern {
    size: [usize; 2],
    /// One to four bytes for each pixel: grey or red, green and blue, and perhaps an opacity.
    samples: Vec<u8>,
    channels: usize,
}

impl Pattern {
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        Self::decode(path).map_err(|problem| problem.in_file(path.display()))
    }

    fn decode(path: &Path) -> Result<Self, Problem> {
        let unreadable = |error: png::DecodingError| Problem::new(format!("it cannot be read as a PNG: {error}"));
        let mut decoder = png::Decoder::new(BufReader::new(File::open(path).map_err(Problem::new)?));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let (width, height) = decoder.read_header_info().map_err(unreadable)?.size();
        if u64::from(width) * u64::from(height) > MOST_PIXELS {
            return Err(Problem::new(format!(
                "it is {width}x{height}, and the limit is {} million pixels",
                MOST_PIXELS / 1_000_000
            )));
        }
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let bytes = reader.output_buffer_size().unwrap_or_default();
        Problem::unless_room_for(bytes as u64, "its pixels")?;
        let mut samples = vec![0; bytes];
        let frame = reader.next_frame(&mut samples).map_err(unreadable)?;
        Ok(Self { size: [frame.width as usize, frame.height as usize], samples, channels: frame.color_type.samples() })
    }

    /// Stretches the picture over the box around the balls of `end`, and gives each the mean colour of its own box.
    pub fn paint(&self, end: &WorldView) -> Paint {
        let boxes =
            || end.balls.iter().map(|stored| (stored.id, Rect::around(stored.ball.position, stored.ball.radius)));
        let area = boxes().fold(Rect::NOWHERE, |area, (_, own)| area.union(&own));
        let mut colors = vec![None; end.numbering.rows()];
        for (id, own) in boxes() {
            let own = own.moved(-area.top_left());
            let columns = pixels_between([own.left, own.right].map(|x| x / area.width()), self.size[0]);
            let rows = pixels_between([own.top, own.bottom].map(|y| y / area.height()), self.size[1]);
            let (count, mut sum) = (columns.len() * rows.len(), [0; 3]);
            for place in rows.flat_map(|row| columns.clone().map(move |column| row * self.size[0] + column)) {
                sum.iter_mut().zip(self.color_at(place)).for_each(|(sum, shade)| *sum += u64::from(shade));
            }
            colors[id as usize] = Some(Color { rgb: sum.map(|sum| (sum / count as u64) as u8) });
        }
        Paint(end.numbering.by_serial(colors))
    }

    fn color_at(&self, place: usize) -> [u32; 3] {
        let pixel = &self.samples[place * self.channels..][..self.channels];
        let (shades, opacity) = pixel.split_at(if self.channels < 3 { 1 } else { 3 });
        let opacity = u32::from(opacity.first().copied().unwrap_or(u8::MAX));
        std::array::from_fn(|channel| {
            (u32::from(shades[channel % shades.len()]) * opacity + BACKING * (255 - opacity)) / 255
        })
    }
}

/// Of a side of `count` pixels, those between two shares of it, or else the one at their middle.
fn pixels_between([from, to]: [f64; 2], count: usize) -> Range<usize> {
    let middle = (((from + to) / 2.0 * count as f64) as usize).min(count - 1);
    let [first, end] = [from, to].map(|share| ((share * count as f64).round() as usize).min(count));
    first.min(middle)..end.max(middle + 1)
}

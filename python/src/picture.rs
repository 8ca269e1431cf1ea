//! A world drawn on the CPU, so that it shows on any machine.

use std::f64::consts::PI;

use carom::{Ball, Color, Party, Rect, Segment, Surface, Vec2, World};
use numpy::ndarray::Array3;
use pyo3::prelude::*;
use tiny_skia::{FillRule, LineCap, Paint, PathBuilder, Pixmap, Stroke, Transform};

use crate::errors;

type Rgb = [u8; 3];

const FLOOR: Rgb = [15, 19, 29];
const OBSTACLE: Rgb = [148, 160, 184];
const MOVER: Rgb = [226, 214, 168];
const THERMAL: Rgb = [255, 112, 52];
const DRAIN: Rgb = [168, 96, 240];
const EMITTER: Rgb = [96, 230, 140];
const RAMP: [Rgb; 5] = [[91, 63, 208], [47, 127, 224], [31, 196, 196], [127, 232, 154], [255, 246, 176]];
/// In pixels. A smaller ball adds its area to one pixel, and a thinner obstacle is drawn this thick.
const LEAST_RADIUS: f64 = 1.0;
/// That of a segment along an edge, half of which is out of the picture.
const LEAST_RADIUS_ON_EDGE: f64 = 3.0;

pub struct Picture {
    pixmap: Pixmap,
    /// Pixels in a world unit.
    scale: f64,
    /// What takes each thing to its images that may show.
    shifts: Vec<Vec2>,
}

impl Picture {
    /// `shares` place each ball on the ramp, unless it has a colour of its own that is to be shown.
    pub fn of(world: &World, [width, height]: [u32; 2], shares: &[f64], shows_own_colors: bool) -> PyResult<Self> {
        let (settings, mut pixmap) =
            (world.settings(), Pixmap::new(width, height).ok_or_else(|| errors::invalid("no pixels"))?);
        pixmap.fill(tiny_skia::Color::from_rgba8(FLOOR[0], FLOOR[1], FLOOR[2], u8::MAX));
        let laps = |axis: usize, side: f64| if settings.periodic[axis] { vec![0.0, -side, side] } else { vec![0.0] };
        let (across, down) = (laps(0, settings.width), laps(1, settings.height));
        let shifts = across.iter().flat_map(|&x| down.iter().map(move |&y| Vec2::new(x, y))).collect();
        let scale = f64::from(width.max(height)) / settings.width.max(settings.height);
        let mut picture = Self { pixmap, scale, shifts };

        let color_of = |id: usize| match world.color(id).filter(|_| shows_own_colors) {
            Some(Color { rgb }) => rgb,
            None => shade(shares.get(id).copied().unwrap_or_default()),
        };
        let mut specks = vec![[0.0; 4]; width as usize * height as usize];
        for (id, ball) in world.balls() {
            picture.add_ball(ball, color_of(id), &mut specks);
        }
        picture.lay_specks(&specks);
        for (index, rect) in world.rects().iter().enumerate() {
            picture.rect(rect, color_of_obstacle(world, Party::Rect(index)));
        }
        for (index, segment) in world.segments().iter().enumerate() {
            let Segment { from, to, radius, .. } = *segment;
            let is_along = |from: f64, to: f64, side: f64| from == to && (from == 0.0 || from == side);
            let is_on_edge = is_along(from.x, to.x, settings.width) || is_along(from.y, to.y, settings.height);
            let radius = if is_on_edge { radius.max(LEAST_RADIUS_ON_EDGE / scale) } else { radius };
            picture.segment(&Segment::new(from, to, radius), color_of_obstacle(world, Party::Segment(index)));
        }
        world
            .emitters()
            .iter()
            .for_each(|emitter| picture.segment(&Segment::new(emitter.from, emitter.to, 0.0), EMITTER));
        Ok(picture)
    }

    /// For each pixel, `specks` has the share that they cover, after the sum of each one's share times its colour.
    fn add_ball(&mut self, &Ball { position, radius, .. }: &Ball, color: Rgb, specks: &mut [[f32; 4]]) {
        if radius * self.scale >= LEAST_RADIUS {
            return self.segment(&Segment::peg(position, radius), color);
        }
        let place = |along: f64, count: u32| ((along * self.scale) as usize).min(count as usize - 1);
        let (width, cover) = (self.pixmap.width(), (PI * (radius * self.scale).powi(2)) as f32);
        let sums = &mut specks[place(position.y, self.pixmap.height()) * width as usize + place(position.x, width)];
        sums.iter_mut().zip(color.map(f32::from).into_iter().chain([1.0])).for_each(|(sum, part)| *sum += cover * part);
    }

    fn lay_specks(&mut self, specks: &[[f32; 4]]) {
        let covered = self.pixmap.data_mut().chunks_exact_mut(4).zip(specks).filter(|(_, sums)| sums[3] > 0.0);
        for (pixel, &[red, green, blue, cover]) in covered {
            // The root stands for the gamma of sRGB, so that the light follows the share that is covered.
            let opacity = cover.min(1.0).sqrt();
            for (level, sum) in pixel.iter_mut().zip([red, green, blue]) {
                *level = (f32::from(*level) * (1.0 - opacity) + sum / cover * opacity) as u8;
            }
        }
    }

    fn in_view(&self, margin: f64) -> Rect {
        Rect::new(-margin, -margin, f64::from(self.pixmap.width()) + margin, f64::from(self.pixmap.height()) + margin)
    }

    fn rect(&mut self, rect: &Rect, color: Rgb) {
        let view = self.in_view(4.0);
        for &shift in &self.shifts {
            let corners = [Vec2::new(rect.left, rect.top), Vec2::new(rect.right, rect.bottom)];
            let [low, high] = corners.map(|corner| view.nearest_point((corner + shift) * self.scale));
            let [x, y] = [high.x - low.x, high.y - low.y].map(|side| (LEAST_RADIUS - side / 2.0).max(0.0));
            let [left, top, right, bottom] = [low.x - x, low.y - y, high.x + x, high.y + y].map(|edge| edge as f32);
            if let Some(path) = tiny_skia::Rect::from_ltrb(left, top, right, bottom).map(PathBuilder::from_rect) {
                self.pixmap.fill_path(&path, &paint(color), FillRule::Winding, Transform::identity(), None);
            }
        }
    }

    fn segment(&mut self, segment: &Segment, color: Rgb) {
        let radius = (segment.radius * self.scale).max(LEAST_RADIUS);
        let (view, stroke) = (
            self.in_view(radius),
            Stroke { width: 2.0 * radius as f32, line_cap: LineCap::Round, ..Stroke::default() },
        );
        for &shift in &self.shifts {
            let [from, to] = [segment.from, segment.to].map(|end| (end + shift) * self.scale);
            let mut line = PathBuilder::new();
            if Rect::spanning(from, to).overlaps(&view) {
                line.move_to(from.x as f32, from.y as f32);
                line.line_to(to.x as f32, to.y as f32);
            }
            if let Some(line) = line.finish() {
                self.pixmap.stroke_path(&line, &paint(color), &stroke, Transform::identity(), None);
            }
        }
    }

    /// By row, column and channel.
    pub fn pixels(&self) -> Array3<u8> {
        let (width, bytes) = (self.pixmap.width() as usize, self.pixmap.data());
        let shape = (self.pixmap.height() as usize, width, 3);
        Array3::from_shape_fn(shape, |(row, column, channel)| bytes[4 * (row * width + column) + channel])
    }

    pub fn png(&self) -> PyResult<Vec<u8>> {
        self.pixmap.encode_png().map_err(errors::invalid)
    }
}

fn paint([red, green, blue]: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

fn shade(share: f64) -> Rgb {
    let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let low = (place as usize).min(RAMP.len() - 2);
    let mix = |from: u8, to: u8| f64::from(from) + (f64::from(to) - f64::from(from)) * (place - low as f64);
    std::array::from_fn(|channel| mix(RAMP[low][channel], RAMP[low + 1][channel]) as u8)
}

fn color_of_obstacle(world: &World, party: Party) -> Rgb {
    let behavior = world.obstacle_handle(party).and_then(|handle| world.behavior(handle)).unwrap_or_default();
    match behavior.surface {
        Surface::Thermal(_) => THERMAL,
        Surface::Absorbing => DRAIN,
        _ => behavior.movement.map_or(OBSTACLE, |_| MOVER),
    }
}

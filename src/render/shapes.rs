//! Boxes, outlines and lines, given in world units and packed as instances in pixels.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use wgpu::{VertexAttribute, VertexFormat};

use super::Picture;
use super::palette::Rgba;
use crate::geometry::{Circle, Rect, Segment, Vec2};

/// A shape as shaders/shapes.wgsl reads it, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ShapeInstance {
    frame: [f32; 4],
    extent: [f32; 3],
    style: [f32; 3],
    color: Rgba,
}

impl ShapeInstance {
    pub const ATTRIBUTES: &[VertexAttribute] = &[
        VertexAttribute { format: VertexFormat::Float32x4, offset: offset_of!(Self, frame) as u64, shader_location: 0 },
        VertexAttribute {
            format: VertexFormat::Float32x3,
            offset: offset_of!(Self, extent) as u64,
            shader_location: 1,
        },
        VertexAttribute { format: VertexFormat::Float32x3, offset: offset_of!(Self, style) as u64, shader_location: 2 },
        VertexAttribute { format: VertexFormat::Unorm8x4, offset: offset_of!(Self, color) as u64, shader_location: 3 },
    ];
}

/// How a line or an outline is drawn. Its width is in points.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub color: Rgba,
    pub width: f64,
    pub is_dashed: bool,
}

impl Stroke {
    pub const fn solid(color: Rgba, width: f64) -> Self {
        Self { color, width, is_dashed: false }
    }

    pub const fn dashed(color: Rgba, width: f64) -> Self {
        Self { color, width, is_dashed: true }
    }
}

/// Adds shapes to a layer. Each is clipped to the view first, so that `f32` pixels stay exact at any zoom.
pub(super) struct ShapePainter<'a> {
    pub picture: &'a Picture<'a>,
    pub layer: &'a mut Vec<ShapeInstance>,
}

impl ShapePainter<'_> {
    /// The length of a dash with its gap, in points.
    const DASH: f64 = 8.0;

    /// A filled rect. One that is too thin to see is drawn a line wide.
    pub fn fill(&mut self, rect: &Rect, color: Rgba) {
        let pixels = self.picture.camera.pixels_of(rect);
        let lack = |length: f64| (1.5 * self.picture.line_width - length).max(0.0) / 2.0;
        let (x, y) = (lack(pixels.width()), lack(pixels.height()));
        self.rounded_box(
            &Rect::new(pixels.left - x, pixels.top - y, pixels.right + x, pixels.bottom + y),
            0.0,
            0.0,
            color,
        );
    }

    /// A filled rect that is given in pixels.
    pub fn fill_pixels(&mut self, pixels: &Rect, color: Rgba) {
        if pixels.width() > 0.0 && pixels.height() > 0.0 {
            self.rounded_box(pixels, 0.0, 0.0, color);
        }
    }

    /// The outline of `rect` grown by `radius`, which rounds its corners.
    pub fn outline(&mut self, rect: &Rect, radius: f64, stroke: Stroke) {
        let camera = &self.picture.camera;
        self.rounded_box(
            &camera.pixels_of(rect),
            radius * camera.scale,
            stroke.width * self.picture.line_width,
            stroke.color,
        );
    }

    pub fn ring(&mut self, circle: &Circle, stroke: Stroke) {
        self.outline(&Rect::around(circle.center, 0.0), circle.radius, stroke);
    }

    /// A filled circle whose radius is in points.
    pub fn dot(&mut self, center: Vec2, radius: f64, color: Rgba) {
        self.rounded_box(
            &Rect::around(self.picture.camera.pixel_of(center), 0.0),
            radius * self.picture.line_width,
            0.0,
            color,
        );
    }

    /// The four edges of a rect as lines, which costs less than an outline if it is large.
    pub fn edges(&mut self, rect: &Rect, stroke: Stroke) {
        let Rect { left, top, right, bottom } = *rect;
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]].map(Vec2::from);
        corners.windows(2).for_each(|pair| self.line(pair[0], pair[1], stroke));
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, stroke: Stroke) {
        let point = self.picture.line_width;
        let dash = if stroke.is_dashed { Self::DASH * point } else { 0.0 };
        if from != to {
            self.capsule([from, to], stroke.width * point / 2.0, [0.0, dash, 0.0], stroke.color);
        }
    }

    /// A filled segment. One that is too thin to see is drawn a line wide.
    pub fn fill_capsule(&mut self, segment: &Segment, color: Rgba) {
        self.streak(segment, color, 0.0);
    }

    /// A filled segment that loses the share `fading` of its opacity towards its start.
    pub fn streak(&mut self, segment: &Segment, color: Rgba, fading: f64) {
        let radius = (segment.radius * self.picture.camera.scale).max(0.75 * self.picture.line_width);
        self.capsule([segment.from, segment.to], radius, [0.0, 0.0, fading], color);
    }

    pub fn capsule_outline(&mut self, segment: &Segment, stroke: Stroke) {
        let (radius, width) = (segment.radius * self.picture.camera.scale, stroke.width * self.picture.line_width);
        self.capsule([segment.from, segment.to], radius, [width, 0.0, 0.0], stroke.color);
    }

    /// `radius` is in pixels, and `style` is as in the shader.
    fn capsule(&mut self, ends: [Vec2; 2], radius: f64, style: [f64; 3], color: Rgba) {
        let camera = &self.picture.camera;
        let [from, to] = ends.map(|end| camera.pixel_of(end));
        let whole = Segment::new(from, to, radius);
        let Some(part) = whole.part_within(&camera.viewport.grown(radius + style[0] + 2.0)) else { return };
        let (center, along) = ((part.from + part.to) * 0.5, whole.axis().map_or(Vec2::new(1.0, 0.0), |axis| axis.0));
        self.layer.push(ShapeInstance {
            frame: [center.x, center.y, along.x, along.y].map(|value| value as f32),
            extent: [(part.to - part.from).length() / 2.0, 0.0, radius].map(|value| value as f32),
            style: style.map(|value| value as f32),
            color,
        });
    }

    fn rounded_box(&mut self, pixels: &Rect, radius: f64, outline: f64, color: Rgba) {
        let view = self.picture.camera.viewport.grown(radius + outline + 2.0);
        if !view.overlaps(pixels) {
            return;
        }
        let clipped = pixels.clamped_to(&view);
        let (center, half) = (clipped.center(), clipped.size() * 0.5);
        self.layer.push(ShapeInstance {
            frame: [center.x as f32, center.y as f32, 1.0, 0.0],
            extent: [half.x, half.y, radius].map(|value| value as f32),
            style: [outline as f32, 0.0, 0.0],
            color,
        });
    }
}

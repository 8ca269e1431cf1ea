//! Shapes and lines, given in world units and packed as instances in pixels. Each is drawn as a rounded box.

use bytemuck::{Pod, Zeroable};

use super::instance_buffer::{ALL, InstanceBuffer, layout_of};
use super::palette::Rgba;
use super::pipelines::{Pipelines, Program, shader};
use super::{Gpu, Picture};
use crate::geometry::{Rect, Segment, Shape, Vec2};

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
    const LAYOUT: wgpu::VertexBufferLayout<'static> =
        layout_of::<Self>(&wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Float32x3, 3 => Unorm8x4]);
}

pub(super) struct ShapePipeline(wgpu::RenderPipeline);

impl ShapePipeline {
    pub fn new(gpu: &Gpu, target: &Pipelines) -> Self {
        Self(target.build(gpu, Program { vertices: Some(ShapeInstance::LAYOUT), ..Program::of(shader!("shapes")) }))
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, shapes: &InstanceBuffer) {
        pass.set_pipeline(&self.0);
        shapes.draw(pass, 0..4, ALL);
    }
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

/// All points within `radius` of a core, in pixels.
struct RoundedBox {
    core: BoxCore,
    radius: f64,
}

enum BoxCore {
    Rect(Rect),
    Line([Vec2; 2]),
}

/// As `style` in the shader. The default is a plain fill.
#[derive(Default)]
struct ShapeStyle {
    outline: f64,
    dash: f64,
    fading: f64,
}

/// Adds shapes to a layer.
pub(super) struct ShapePainter<'a> {
    pub picture: &'a Picture<'a>,
    pub layer: &'a mut Vec<ShapeInstance>,
}

impl ShapePainter<'_> {
    /// The length of a dash with its gap, in points.
    const DASH: f64 = 8.0;
    /// A thinner shape is filled this wide, in points, so that it can be seen.
    const LEAST_WIDTH: f64 = 1.5;

    /// Moves the shapes that were added so far to `buffer`, and returns how many bytes that sent.
    pub fn flush(&mut self, gpu: &Gpu, buffer: &mut InstanceBuffer) -> u64 {
        buffer.upload(gpu, self.layer.drain(..).as_slice())
    }

    pub fn fill(&mut self, shape: impl Into<Shape>, color: Rgba) {
        self.fill_fading(shape, color, 0.0);
    }

    /// The shape loses the share `fading` of its opacity towards its start.
    pub fn fill_fading(&mut self, shape: impl Into<Shape>, color: Rgba, fading: f64) {
        let (mut rounded, least) = (self.in_pixels(shape.into(), 0.0), Self::LEAST_WIDTH * self.picture.line_width);
        match &mut rounded.core {
            BoxCore::Rect(rect) => {
                let [x, y] = [rect.width(), rect.height()].map(|length| (least - length).max(0.0) / 2.0);
                *rect = Rect::new(rect.left - x, rect.top - y, rect.right + x, rect.bottom + y);
            }
            BoxCore::Line(_) => rounded.radius = rounded.radius.max(least / 2.0),
        }
        self.push(rounded, ShapeStyle { fading, ..ShapeStyle::default() }, color);
    }

    /// Fills a rect that is given in pixels.
    pub fn fill_pixels(&mut self, pixels: Rect, color: Rgba) {
        if pixels.width() > 0.0 && pixels.height() > 0.0 {
            self.push(RoundedBox { core: BoxCore::Rect(pixels), radius: 0.0 }, ShapeStyle::default(), color);
        }
    }

    /// The outline that lies `margin` outside a shape.
    pub fn outline(&mut self, shape: impl Into<Shape>, margin: f64, stroke: Stroke) {
        match shape.into() {
            // Four lines cover far fewer pixels than one large box.
            Shape::Rect(Rect { left, top, right, bottom }) if margin == 0.0 => {
                let corners = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]].map(Vec2::from);
                corners.windows(2).for_each(|pair| self.line(pair[0], pair[1], stroke));
            }
            shape => {
                let style = ShapeStyle { outline: stroke.width * self.picture.line_width, ..ShapeStyle::default() };
                self.push(self.in_pixels(shape, margin), style, stroke.color);
            }
        }
    }

    /// A filled circle whose radius is in points.
    pub fn dot(&mut self, center: Vec2, radius: f64, color: Rgba) {
        let dot = RoundedBox { radius: radius * self.picture.line_width, ..self.in_pixels(center.into(), 0.0) };
        self.push(dot, ShapeStyle::default(), color);
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, stroke: Stroke) {
        let Picture { camera, line_width, .. } = self.picture;
        if from != to {
            let core = BoxCore::Line([from, to].map(|end| camera.pixel_of(end)));
            let dash = if stroke.is_dashed { Self::DASH * line_width } else { 0.0 };
            let style = ShapeStyle { dash, ..ShapeStyle::default() };
            self.push(RoundedBox { core, radius: stroke.width * line_width / 2.0 }, style, stroke.color);
        }
    }

    /// `shape`, grown by `margin` world units.
    fn in_pixels(&self, shape: Shape, margin: f64) -> RoundedBox {
        let camera = &self.picture.camera;
        let line = |from, to| BoxCore::Line([camera.pixel_of(from), camera.pixel_of(to)]);
        let (core, radius) = match shape {
            Shape::Point(point) => (line(point, point), 0.0),
            Shape::Circle(circle) => (line(circle.center, circle.center), circle.radius),
            Shape::Rect(rect) => (BoxCore::Rect(camera.pixels_of(&rect)), 0.0),
            Shape::Segment(segment) => (line(segment.from, segment.to), segment.radius),
        };
        RoundedBox { core, radius: (radius + margin) * camera.scale }
    }

    /// Clips the box to the view first, so that its `f32` pixels stay exact at any zoom.
    fn push(&mut self, RoundedBox { core, radius }: RoundedBox, style: ShapeStyle, color: Rgba) {
        let (view, level) = (self.picture.camera.viewport.grown(radius + style.outline + 2.0), Vec2::new(1.0, 0.0));
        let (center, along, size) = match core {
            BoxCore::Rect(rect) if !view.overlaps(&rect) => return,
            BoxCore::Rect(rect) => {
                let part = rect.clamped_to(&view);
                (part.center(), level, part.size())
            }
            BoxCore::Line([from, to]) => {
                let whole = Segment::new(from, to, radius);
                let Some(Segment { from, to, .. }) = whole.part_within(&view) else { return };
                ((from + to) * 0.5, whole.axis().map_or(level, |axis| axis.0), Vec2::new((to - from).length(), 0.0))
            }
        };
        self.layer.push(ShapeInstance {
            frame: [center.x, center.y, along.x, along.y].map(|value| value as f32),
            extent: [size.x / 2.0, size.y / 2.0, radius].map(|value| value as f32),
            style: [style.outline, style.dash, style.fading].map(|value| value as f32),
            color,
        });
    }
}

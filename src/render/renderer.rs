//! Draws a [`Picture`] into a texture view.

use super::balls::BallPacker;
use super::coloring::BallColors;
use super::instance_buffer::InstanceBuffer;
use super::overlays::OverlayNotes;
use super::palette::FLOOR;
use super::pipelines::{TargetFormat, begin_pass};
use super::shapes::{ShapeInstance, ShapePainter};
use super::trails::Trails;
use super::{DebugView, Gpu, Picture};

/// The balls are dimmed to this, so that the heat map under them and the paths within them can be read.
const DIMMED_OPACITY: u8 = 80;

pub struct Renderer {
    format: TargetFormat,
    ball_pipeline: wgpu::RenderPipeline,
    shape_pipeline: wgpu::RenderPipeline,
    packer: BallPacker,
    /// Empty between layers, and kept for its capacity.
    shapes: Vec<ShapeInstance>,
    background: InstanceBuffer,
    balls: InstanceBuffer,
    overlays: InstanceBuffer,
    trails: Option<Trails>,
}

/// What went into a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drawn {
    pub bytes: u64,
    /// Above 1, only one speck in this many was drawn.
    pub thinning: u32,
    /// How many balls and how many obstacles the probe overlaps.
    pub probed: Option<[usize; 2]>,
    pub notes: OverlayNotes,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let format = TargetFormat::new(gpu, format);
        let (packer, shapes, background, balls, overlays) = Default::default();
        Self {
            ball_pipeline: format.balls(gpu),
            shape_pipeline: format.shapes(gpu),
            format,
            packer,
            shapes,
            background,
            balls,
            overlays,
            trails: None,
        }
    }

    /// Packs and uploads the instances of a frame.
    pub fn upload(&mut self, gpu: &Gpu, picture: &Picture) -> Drawn {
        let (mut painter, mut drawn) = (ShapePainter { picture, layer: &mut self.shapes }, Drawn::default());
        painter.background(&mut drawn.notes);
        drawn.bytes = painter.flush(gpu, &mut self.background);

        let is_dimmed = drawn.notes.fullest_cell.is_some() || picture.look.shows(DebugView::Paths);
        let colors = BallColors::new(picture, if is_dimmed { DIMMED_OPACITY } else { u8::MAX });
        drawn.thinning = self.packer.pack(picture, &colors);
        painter.overlays(&colors, &mut drawn.notes);
        drawn.probed = picture.sketch.and_then(|sketch| sketch.draw(&mut painter, &mut self.packer));
        drawn.bytes += self.balls.upload(gpu, self.packer.instances()) + painter.flush(gpu, &mut self.overlays);

        if picture.look.trails {
            let trails = self.trails.get_or_insert_with(|| Trails::new(gpu, &self.format));
            drawn.bytes += trails.upload(gpu, &mut painter, &colors);
        } else {
            self.trails = None;
        }
        drawn
    }

    /// Records the drawing of what was last [uploaded](Self::upload).
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        picture: &Picture,
        target: &wgpu::Texture,
        timestamps: Option<wgpu::RenderPassTimestampWrites>,
    ) {
        let size = [target.width(), target.height()];
        self.format.set_size(gpu, size);
        if let Some(trails) = &mut self.trails {
            trails.advance(gpu, encoder, picture, size, &self.balls);
        }

        let to_target = |channel: u8| {
            let linear = f64::from(egui::ecolor::linear_f32_from_gamma_u8(channel));
            if self.format.is_linear() { linear } else { f64::from(channel) / 255.0 }
        };
        let [r, g, b, a] = FLOOR.map(to_target);
        let view = target.create_view(&Default::default());
        let mut pass = begin_pass(encoder, &view, wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), timestamps);
        pass.set_bind_group(0, &self.format.bind_group, &[]);
        self.background.draw(&mut pass, &self.shape_pipeline, 0..4);
        if let Some(trails) = &self.trails {
            trails.show(&mut pass);
        }
        self.balls.draw(&mut pass, &self.ball_pipeline, 0..3);
        self.overlays.draw(&mut pass, &self.shape_pipeline, 0..4);
    }
}

//! Draws a [`Picture`] into a texture.

use std::cell::LazyCell;

use super::balls::PackedBalls;
use super::coloring::BallColors;
use super::instance_buffer::InstanceBuffer;
use super::light::{Light, LightPipelines};
use super::overlays::OverlayNotes;
use super::palette::{FLOOR, with_opacity};
use super::pipelines::Pipelines;
use super::shapes::{ShapeInstance, ShapePainter, ShapePipeline};
use super::trails::Trails;
use super::{Gpu, Picture};

/// The balls are dimmed to this, so that the heat map under them and the paths within them can be read.
const DIMMED_OPACITY: u8 = 80;

pub struct Renderer {
    pipelines: Pipelines,
    shape_pipeline: ShapePipeline,
    light_pipelines: LightPipelines,
    /// Empty between layers, and kept for its capacity.
    shapes: Vec<ShapeInstance>,
    background: InstanceBuffer,
    balls: PackedBalls,
    light: Light,
    overlays: InstanceBuffer,
    trails: Option<Trails>,
}

/// What went into a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DrawStats {
    pub bytes: u64,
    /// How many balls and how many obstacles the probe overlaps.
    pub probed: Option<[usize; 2]>,
    pub notes: OverlayNotes,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let (pipelines, light) = (Pipelines::new(gpu, format), Light::new(gpu));
        let (shape_pipeline, light_pipelines) =
            (ShapePipeline::new(gpu, &pipelines), light.pipelines_for(gpu, &pipelines));
        let (shapes, background, balls, overlays) = Default::default();
        Self { pipelines, shape_pipeline, light_pipelines, shapes, background, balls, light, overlays, trails: None }
    }

    /// Uploads what is new in `picture`, and records its drawing. `encoder` must be submitted before the next call.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        picture: &Picture,
        target: &wgpu::Texture,
    ) -> DrawStats {
        let (mut painter, mut drawn) = (ShapePainter { picture, layer: &mut self.shapes }, DrawStats::default());
        // Some colourings take a pass over all the balls, which a frame with nothing new must not pay for.
        let colors = LazyCell::new(|| BallColors::new(picture));
        painter.background(&mut drawn.notes);
        drawn.bytes = painter.flush(gpu, &mut self.background);
        painter.overlays(&colors, &mut drawn.notes);
        drawn.probed = picture.sketch.and_then(|sketch| sketch.draw(&mut painter));
        drawn.bytes += painter.flush(gpu, &mut self.overlays) + self.balls.update((gpu, encoder), picture, &colors);

        let size = crate::gpu::size_of_texture(target);
        self.light.gather((gpu, encoder), picture, &self.balls, size);
        if picture.look.trails {
            let trails = self.trails.get_or_insert_with(|| Trails::new(gpu, &self.pipelines, &self.light));
            drawn.bytes += trails.upload(gpu, &mut painter, &colors);
            trails.advance((gpu, encoder), picture, size, &self.light);
        } else {
            self.trails = None;
        }

        let is_dimmed = drawn.notes.fullest_cell.is_some() || drawn.notes.has_paths;
        Light::set_ground(gpu, &self.pipelines, with_opacity(FLOOR, if is_dimmed { DIMMED_OPACITY } else { u8::MAX }));
        let mut pass = self.pipelines.begin(gpu, encoder, target, FLOOR);
        self.shape_pipeline.draw(&mut pass, &self.background);
        if let Some(trails) = &self.trails {
            trails.show(&mut pass);
        }
        self.light.show(&mut pass, &self.light_pipelines, size);
        self.shape_pipeline.draw(&mut pass, &self.overlays);
        drawn
    }
}

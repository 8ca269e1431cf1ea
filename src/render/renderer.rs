//! Draws a [`Picture`] into a texture.

use super::balls::BallPacker;
use super::coloring::BallColors;
use super::instance_buffer::InstanceBuffer;
use super::overlays::OverlayNotes;
use super::palette::FLOOR;
use super::pipelines::Pipelines;
use super::shapes::{ShapeInstance, ShapePainter};
use super::trails::Trails;
use super::{DebugView, Gpu, Picture};

/// The balls are dimmed to this, so that the heat map under them and the paths within them can be read.
const DIMMED_OPACITY: u8 = 80;

pub struct Renderer {
    pipelines: Pipelines,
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
pub struct DrawStats {
    pub bytes: u64,
    /// Above 1, only one speck in this many was drawn.
    pub thinning: u32,
    /// How many balls and how many obstacles the probe overlaps.
    pub probed: Option<[usize; 2]>,
    pub notes: OverlayNotes,
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let (packer, shapes, background, balls, overlays) = Default::default();
        Self { pipelines: Pipelines::new(gpu, format), packer, shapes, background, balls, overlays, trails: None }
    }

    /// Packs and uploads the instances of a frame.
    pub fn upload(&mut self, gpu: &Gpu, picture: &Picture) -> DrawStats {
        let (mut painter, mut drawn) = (ShapePainter { picture, layer: &mut self.shapes }, DrawStats::default());
        painter.background(&mut drawn.notes);
        drawn.bytes = painter.flush(gpu, &mut self.background);

        let is_dimmed = drawn.notes.fullest_cell.is_some() || picture.look.shows(DebugView::Paths);
        let colors = BallColors::new(picture, if is_dimmed { DIMMED_OPACITY } else { u8::MAX });
        drawn.thinning = self.packer.pack(picture, &colors);
        painter.overlays(&colors, &mut drawn.notes);
        drawn.probed = picture.sketch.and_then(|sketch| sketch.draw(&mut painter, &mut self.packer));
        drawn.bytes += self.balls.upload(gpu, self.packer.instances()) + painter.flush(gpu, &mut self.overlays);

        if picture.look.trails {
            let trails = self.trails.get_or_insert_with(|| Trails::new(gpu, &self.pipelines));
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
        if let Some(trails) = &mut self.trails {
            trails.advance(gpu, encoder, picture, [target.width(), target.height()], &self.balls);
        }
        let mut pass = self.pipelines.begin(gpu, encoder, target, FLOOR, timestamps);
        self.pipelines.draw_shapes(&mut pass, &self.background);
        if let Some(trails) = &self.trails {
            trails.show(&mut pass);
        }
        self.pipelines.draw_balls(&mut pass, &self.balls);
        self.pipelines.draw_shapes(&mut pass, &self.overlays);
    }
}

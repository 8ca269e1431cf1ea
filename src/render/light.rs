//! The balls' light: for each pixel the sum, in linear terms, of what covers it.
//!
//! Discs do not overlap, so the sum is right however small they are, and a ball gives the same light as a circle and as
//! a speck. Circles are drawn into one texture. Specks are added up in another, or where that cannot be done, drawn as
//! points among the circles. The two are then laid over the picture, or over the trails.

use std::cell::OnceCell;

use wgpu::{TextureFormat, TextureSampleType, TextureUsages};

use super::balls::{BallInstance, PackedBalls};
use super::instance_buffer::ALL;
use super::palette::Rgba;
use super::pipelines::{Pipelines, Program, TargetPart, cover_target, shader, texture_binding};
use super::specks::{SUMS_FORMAT, SpeckAdder};
use super::{Gpu, Picture};
use crate::geometry::Rect;
use crate::gpu::size_of_texture;

pub(super) struct Light {
    pipelines: Pipelines,
    circles: wgpu::RenderPipeline,
    /// These two are compiled when they are first needed.
    points: OnceCell<wgpu::RenderPipeline>,
    adder: Option<Option<SpeckAdder>>,
    drawn: Option<wgpu::Texture>,
    /// They stand in for what was drawn, and for what was added, in a picture that has none.
    blanks: [wgpu::Texture; 2],
    layout: wgpu::BindGroupLayout,
    /// `None` if the last picture had no ball in view.
    gathered: Option<Gathered>,
}

struct Gathered {
    textures: wgpu::BindGroup,
    sources: Sources,
    /// All pixels outside this are dark.
    lit: Rect,
}

/// The textures that have light.
#[derive(Clone, Copy)]
enum Sources {
    Drawn,
    Added,
    Both,
}

/// What lays the light over one kind of target, by [`Sources`].
pub(super) struct LightPipelines([wgpu::RenderPipeline; 3]);

impl Light {
    pub fn new(gpu: &Gpu) -> Self {
        // WebGL2 can draw into floats only by an extension.
        let usages = gpu.adapter.get_texture_format_features(TextureFormat::Rgba16Float).allowed_usages;
        let has_floats = usages.contains(TextureUsages::RENDER_ATTACHMENT);
        let format = if has_floats { TextureFormat::Rgba16Float } else { TextureFormat::Rgba8UnormSrgb };
        let pipelines = Pipelines::adding(gpu, format);
        let circles =
            pipelines.build(gpu, Program { vertices: Some(BallInstance::LAYOUT), ..Program::of(shader!("balls")) });
        let bindings = [TextureSampleType::Float { filterable: false }, TextureSampleType::Uint].map(texture_binding);
        let layout = gpu.bind_group_layout(wgpu::ShaderStages::FRAGMENT, &bindings);
        let blanks =
            [format, SUMS_FORMAT].map(|format| gpu.target_texture([1, 1], format, TextureUsages::TEXTURE_BINDING));
        Self { pipelines, circles, points: OnceCell::new(), adder: None, drawn: None, blanks, layout, gathered: None }
    }

    /// Records the summing of `balls`, for a target of this size.
    pub fn gather(
        &mut self,
        (gpu, encoder): (&Gpu, &mut wgpu::CommandEncoder),
        picture: &Picture,
        balls: &PackedBalls,
        size: [u32; 2],
    ) {
        let Self { pipelines, circles, points, adder, drawn, blanks, layout, gathered } = self;
        let (camera, target) = (&picture.camera, Rect::new(0.0, 0.0, size[0].into(), size[1].into()));
        let (origin, scale) = balls.placement(camera);
        pipelines.describe_target(gpu, size);
        pipelines.set(
            gpu,
            TargetPart::BallView,
            [origin.x, origin.y, scale, picture.scale.speck_gain()].map(|value| value as f32),
        );

        let (has_specks, circle_places) = (balls.has_specks(camera), balls.circles(camera));
        let adder = has_specks.then(|| adder.get_or_insert_with(|| SpeckAdder::new(gpu, pipelines)).as_mut()).flatten();
        let added = adder.and_then(|adder| adder.add_up((gpu, encoder), pipelines, &balls.instances, size));
        let has_points = has_specks && added.is_none();
        drawn.take_if(|texture| size_of_texture(texture) != size);
        let drawn = (has_points || !circle_places.is_empty()).then(|| {
            &*drawn.get_or_insert_with(|| gpu.target_texture(size, pipelines.format, TextureUsages::TEXTURE_BINDING))
        });
        if let Some(texture) = drawn {
            let mut pass = pipelines.begin(gpu, encoder, texture, [0; 4]);
            pass.set_pipeline(circles);
            circle_places.into_iter().for_each(|places| balls.instances.draw(&mut pass, 0..3, places));
            for (slice, count) in balls.instances.slices(ALL).filter(|_| has_points) {
                pass.set_pipeline(points.get_or_init(|| point_pipeline(gpu, pipelines)));
                pass.set_vertex_buffer(0, slice);
                pass.draw(0..count, 0..4);
            }
        }

        let views = [drawn.unwrap_or(&blanks[0]), added.unwrap_or(&blanks[1])]
            .map(|texture| texture.create_view(&Default::default()));
        let lit = camera.pixels_of(&picture.reach_of_all()).grown(3.0).clamped_to(&target);
        let textures = gpu.bind_group(layout, &views.each_ref().map(wgpu::BindingResource::TextureView));
        let sources = match (drawn, added) {
            (None, None) => None,
            (Some(_), None) => Some(Sources::Drawn),
            (None, Some(_)) => Some(Sources::Added),
            (Some(_), Some(_)) => Some(Sources::Both),
        };
        *gathered = sources.map(|sources| Gathered { textures, sources, lit });
    }

    pub fn pipelines_for(&self, gpu: &Gpu, target: &Pipelines) -> LightPipelines {
        let program = |fragment| Program { fragment, bindings: Some(&self.layout), ..Program::of(shader!("light")) };
        LightPipelines(["only_drawn", "only_added", "both"].map(|fragment| target.build(gpu, program(fragment))))
    }

    /// Tells `target` the colour that the light will mostly lie on, with the opacity that it is to have.
    pub fn set_ground(gpu: &Gpu, target: &Pipelines, ground: Rgba) {
        target.set(gpu, TargetPart::Ground, ground.map(|value| f32::from(value) / 255.0));
    }

    pub fn show(&self, pass: &mut wgpu::RenderPass, pipelines: &LightPipelines, [width, height]: [u32; 2]) {
        let Some(Gathered { textures, sources, lit }) = &self.gathered else { return };
        let [left, top, right, bottom] = [lit.left, lit.top, lit.right, lit.bottom].map(|edge| edge as u32);
        pass.set_scissor_rect(left, top, right.saturating_sub(left), bottom.saturating_sub(top));
        cover_target(pass, &pipelines.0[*sources as usize], textures);
        pass.set_scissor_rect(0, 0, width, height);
    }
}

fn point_pipeline(gpu: &Gpu, light: &Pipelines) -> wgpu::RenderPipeline {
    let vertices = Some(wgpu::VertexBufferLayout { step_mode: wgpu::VertexStepMode::Vertex, ..BallInstance::LAYOUT });
    light.build(
        gpu,
        Program { vertices, topology: wgpu::PrimitiveTopology::PointList, ..Program::of(shader!("speck_points")) },
    )
}

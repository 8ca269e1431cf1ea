//! Adds up the balls that cover less than a pixel, in a compute shader.

use wgpu::{BufferBindingType, BufferUsages, ShaderStages, TextureUsages};

use super::Gpu;
use super::instance_buffer::{ALL, InstanceBuffer};
use super::pipelines::{Pipelines, shader};
use crate::gpu::{buffer_binding, size_of_texture};

/// As in shaders/speck_sums.wgsl.
const GROUP: u32 = 256;
const BYTES_PER_PIXEL: u32 = 16;
/// Enough for a 5K display. A larger picture is drawn with points, which need a fifth of the memory.
const MOST_BYTES: u64 = 256 << 20;
pub(super) const SUMS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

pub(super) struct SpeckAdder {
    layout: wgpu::BindGroupLayout,
    kernel: wgpu::ComputePipeline,
    /// Atomics need a buffer, and a fragment shader reads a texture faster.
    sums: Option<(wgpu::Buffer, wgpu::Texture)>,
}

impl SpeckAdder {
    /// `None` if the device cannot run it.
    pub fn new(gpu: &Gpu, light: &Pipelines) -> Option<Self> {
        gpu.if_it_computes(|| {
            let bindings = [false, true].map(|read_only| buffer_binding(BufferBindingType::Storage { read_only }));
            let layout = gpu.bind_group_layout(ShaderStages::COMPUTE, &bindings);
            let kernel =
                gpu.kernel(&gpu.shader(shader!("speck_sums")), "add_up", &[Some(&light.layout), Some(&layout)]);
            Self { layout, kernel, sums: None }
        })
    }

    /// Records the adding, and returns the texture that will have the sums. `None` if they would not fit in a buffer.
    pub fn add_up(
        &mut self,
        (gpu, encoder): (&Gpu, &mut wgpu::CommandEncoder),
        light: &Pipelines,
        balls: &InstanceBuffer,
        size @ [width, height]: [u32; 2],
    ) -> Option<&wgpu::Texture> {
        let row_bytes = (BYTES_PER_PIXEL * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        self.sums.take_if(|(_, texture)| size_of_texture(texture) != size);
        let bytes = Some(u64::from(row_bytes) * u64::from(height))
            .filter(|&bytes| bytes <= gpu.max_storage().min(MOST_BYTES))?;
        let (sums, texture) = self.sums.get_or_insert_with(|| {
            let buffer =
                gpu.buffer("specks", bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
            (buffer, gpu.target_texture(size, SUMS_FORMAT, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST))
        });
        encoder.clear_buffer(sums, 0, None);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.kernel);
        pass.set_bind_group(0, &light.bind_group, &[]);
        for (slice, count) in balls.slices(ALL) {
            let balls =
                wgpu::BufferBinding { buffer: slice.buffer(), offset: 0, size: wgpu::BufferSize::new(slice.size()) };
            let resources = [sums.as_entire_binding(), wgpu::BindingResource::Buffer(balls)];
            pass.set_bind_group(1, &gpu.bind_group(&self.layout, &resources), &[]);
            pass.dispatch_workgroups(count.div_ceil(GROUP), 1, 1);
        }
        drop(pass);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: sums, layout },
            texture.as_image_copy(),
            texture.size(),
        );
        Some(texture)
    }
}

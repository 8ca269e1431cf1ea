//! A target off screen, whose pixels can be read back.

use wgpu::TextureFormat;

use super::{Gpu, GpuError};

const BYTES_PER_PIXEL: u32 = 4;

pub struct Canvas {
    pub texture: wgpu::Texture,
}

impl Canvas {
    /// The formats that can be read back, the best first. Text looks best where blending is done on sRGB values.
    pub const FORMATS: [TextureFormat; 4] = [
        TextureFormat::Rgba8Unorm,
        TextureFormat::Bgra8Unorm,
        TextureFormat::Rgba8UnormSrgb,
        TextureFormat::Bgra8UnormSrgb,
    ];

    /// `format` is one of [`FORMATS`](Self::FORMATS).
    pub fn new(gpu: &Gpu, size: [u32; 2], format: TextureFormat) -> Result<Self, GpuError> {
        if size[0].max(size[1]) > gpu.max_side() {
            return Err(GpuError::TooLarge { size, limit: gpu.max_side() });
        }
        let bytes = 3 * u64::from(BYTES_PER_PIXEL) * u64::from(size[0]) * u64::from(size[1]);
        crate::memory::ensure_room(bytes, "the picture").map_err(GpuError::Fault)?;
        let texture = gpu.target_texture(size, format, wgpu::TextureUsages::COPY_SRC);
        gpu.check().map(|()| Self { texture })
    }

    pub fn size(&self) -> [u32; 2] {
        crate::gpu::size_of_texture(&self.texture)
    }

    /// The pixels as sRGB and alpha, row by row from the top.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<u8>, GpuError> {
        let [width, height] = self.size();
        let row_bytes = width * BYTES_PER_PIXEL;
        let padded_row = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        // A large picture is read in bands, since a buffer may be smaller than a texture.
        let band_rows =
            ((gpu.device.limits().max_buffer_size.min(64 << 20) / u64::from(padded_row)) as u32).clamp(1, height);
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer = gpu.buffer("read-back", u64::from(padded_row) * u64::from(band_rows), usage);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(padded_row), rows_per_image: None };

        let mut pixels = Vec::with_capacity(row_bytes as usize * height as usize);
        for top in (0..height).step_by(band_rows as usize) {
            let rows = band_rows.min(height - top);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
            let source = wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() };
            let extent = wgpu::Extent3d { width, height: rows, depth_or_array_layers: 1 };
            encoder.copy_texture_to_buffer(source, wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, extent);
            gpu.queue.submit([encoder.finish()]);
            gpu.read(&buffer, |band| {
                band.chunks(padded_row as usize)
                    .take(rows as usize)
                    .for_each(|row| pixels.extend(&row[..row_bytes as usize]));
            })?;
        }
        if self.texture.format().remove_srgb_suffix() == TextureFormat::Bgra8Unorm {
            pixels.chunks_exact_mut(BYTES_PER_PIXEL as usize).for_each(|pixel| pixel.swap(0, 2));
        }
        Ok(pixels)
    }
}

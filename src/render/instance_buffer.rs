//! Instances on the GPU, spread over as many buffers as they need.

use std::ops::Range;

use bytemuck::Pod;

use super::Gpu;

/// Some drivers refuse larger buffers, whatever limit they state.
const MAX_BUFFER_BYTES: u64 = 128 << 20;

/// The layout of instances of `T`, whose fields `attributes` lists in order.
pub(super) const fn layout_of<T: Pod>(attributes: &[wgpu::VertexAttribute]) -> wgpu::VertexBufferLayout<'_> {
    let (array_stride, last) = (size_of::<T>() as u64, attributes[attributes.len() - 1]);
    assert!(last.offset + last.format.size() == array_stride, "the attributes must cover the struct");
    wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Instance, attributes }
}

#[derive(Debug, Default)]
pub(super) struct InstanceBuffer {
    /// Each buffer, and how many instances it now holds.
    parts: Vec<(wgpu::Buffer, u32)>,
}

impl InstanceBuffer {
    /// Replaces the instances, and returns how many bytes that sent.
    pub fn upload<T: Pod>(&mut self, gpu: &Gpu, instances: &[T]) -> u64 {
        let limit = gpu.device.limits().max_buffer_size.min(MAX_BUFFER_BYTES);
        self.parts.iter_mut().for_each(|(_, count)| *count = 0);
        for (index, part) in instances.chunks(limit as usize / size_of::<T>()).enumerate() {
            let bytes: &[u8] = bytemuck::cast_slice(part);
            if self.parts.get(index).is_none_or(|(buffer, _)| buffer.size() < bytes.len() as u64) {
                let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
                self.parts.truncate(index);
                self.parts
                    .push((gpu.buffer("instances", (bytes.len() as u64).next_power_of_two().min(limit), usage), 0));
            }
            gpu.queue.write_buffer(&self.parts[index].0, 0, bytes);
            self.parts[index].1 = part.len() as u32;
        }
        size_of_val(instances) as u64
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, vertices: Range<u32>) {
        pass.set_pipeline(pipeline);
        for (buffer, count) in self.parts.iter().filter(|&&(_, count)| count > 0) {
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(vertices.clone(), 0..*count);
        }
    }
}

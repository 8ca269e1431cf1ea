//! Instances on the GPU, spread over as many buffers as they need.

use std::ops::Range;

use bytemuck::Pod;
use wgpu::{BufferUsages, WriteOnly};

use super::Gpu;
use crate::gpu::staging::{Slot, Staging};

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
    parts: Vec<Part>,
    /// Of one instance.
    stride: u64,
}

#[derive(Debug)]
struct Part {
    buffer: wgpu::Buffer,
    /// The instances that it now holds.
    places: Range<usize>,
    staging: Staging,
}

impl InstanceBuffer {
    /// Replaces the instances, and returns how many bytes that sent.
    pub fn upload<T: Pod>(&mut self, gpu: &Gpu, instances: &[T]) -> u64 {
        for Part { buffer, places, .. } in self.make_room::<T>(gpu, instances.len()) {
            gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(&instances[places.clone()]));
        }
        size_of_val(instances) as u64
    }

    /// The same for `count` instances, of which `fill` writes each stretch, in parallel.
    pub fn pack(
        &mut self,
        (gpu, encoder): (&Gpu, &mut wgpu::CommandEncoder),
        count: usize,
        fill: impl Fn(Range<usize>, WriteOnly<[Slot]>) + Sync,
    ) -> u64 {
        for Part { buffer, places, staging } in self.make_room::<Slot>(gpu, count) {
            let fill_own = |own: Range<usize>, slots: WriteOnly<[Slot]>| {
                fill(places.start + own.start..places.start + own.end, slots)
            };
            staging.upload((gpu, encoder), buffer, places.len(), fill_own);
        }
        count as u64 * self.stride
    }

    /// Returns the parts that are to hold the instances.
    fn make_room<T>(&mut self, gpu: &Gpu, count: usize) -> &mut [Part] {
        self.stride = size_of::<T>() as u64;
        let (limits, mut usage) = (gpu.device.limits(), BufferUsages::VERTEX | BufferUsages::COPY_DST);
        usage.set(BufferUsages::STORAGE, limits.max_storage_buffers_per_shader_stage > 0);
        let most = (limits.max_buffer_size.min(MAX_BUFFER_BYTES) / self.stride) as usize;
        self.parts.iter_mut().for_each(|part| part.places = 0..0);
        for (index, first) in (0..count).step_by(most).enumerate() {
            let places = first..count.min(first + most);
            if self.parts.get(index).is_none_or(|part| part.buffer.size() < places.len() as u64 * self.stride) {
                let buffer =
                    gpu.buffer("instances", places.len().next_power_of_two().min(most) as u64 * self.stride, usage);
                self.parts.truncate(index);
                self.parts.push(Part { buffer, places: 0..0, staging: Staging::default() });
            }
            self.parts[index].places = places;
        }
        &mut self.parts[..count.div_ceil(most)]
    }

    /// The pieces of buffer that hold the instances at `places`, each with how many it has.
    pub fn slices(&self, places: Range<usize>) -> impl Iterator<Item = (wgpu::BufferSlice<'_>, u32)> {
        self.parts.iter().filter_map(move |Part { buffer, places: own, .. }| {
            let [first, end] =
                [places.start, places.end].map(|place| (place.clamp(own.start, own.end) - own.start) as u64);
            (first < end).then(|| (buffer.slice(first * self.stride..end * self.stride), (end - first) as u32))
        })
    }

    /// Draws each instance at `places` with these `vertices`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, vertices: Range<u32>, places: Range<usize>) {
        for (slice, count) in self.slices(places) {
            pass.set_vertex_buffer(0, slice);
            pass.draw(vertices.clone(), 0..count);
        }
    }
}

/// The places of all instances.
pub(super) const ALL: Range<usize> = 0..usize::MAX;

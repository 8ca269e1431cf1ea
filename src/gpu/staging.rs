//! Uploads that many threads write at once, straight into memory that the GPU copies from.

use std::ops::Range;

use rayon::prelude::*;
use wgpu::util::StagingBelt;
use wgpu::{BufferSize, WriteOnly};

use super::Gpu;

/// An item on its way to the GPU.
pub(crate) type Slot = [u8; 16];

/// Items for one parallel task. Only a slice of a fixed length can be sent to another thread.
const TASK_SLOTS: usize = 1024;
/// A thread is not worth waking for fewer tasks.
const LEAST_TASKS: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Staging {
    /// With the size of its chunks, each of which holds a whole upload.
    belt: Option<(StagingBelt, u64)>,
}

impl Staging {
    /// Records the copy of `count` items to the start of `target`. `fill` is given each stretch of them to write.
    pub fn upload(
        &mut self,
        (gpu, encoder): (&Gpu, &mut wgpu::CommandEncoder),
        target: &wgpu::Buffer,
        count: usize,
        fill: impl Fn(Range<usize>, WriteOnly<[Slot]>) + Sync,
    ) {
        let Some(bytes) = BufferSize::new((count * size_of::<Slot>()) as u64) else { return };
        self.belt.take_if(|(_, chunk_bytes)| *chunk_bytes != target.size());
        let (belt, _) =
            self.belt.get_or_insert_with(|| (StagingBelt::new(gpu.device.clone(), target.size()), target.size()));
        let staged = belt.allocate(bytes, BufferSize::MIN);
        // Only a device that has failed gives no memory, and `Gpu::check` reports that.
        if let Ok(mut view) = staged.get_mapped_range_mut() {
            let (tasks, rest) = view.slice(..).into_chunks().0.into_chunks::<TASK_SLOTS>();
            let tasks: Vec<WriteOnly<[Slot; TASK_SLOTS]>> = tasks.into_iter().collect();
            fill(count - rest.len()..count, rest);
            let tasks = tasks.into_par_iter().enumerate().with_min_len(LEAST_TASKS);
            tasks.for_each(|(task, slots)| fill(task * TASK_SLOTS..(task + 1) * TASK_SLOTS, slots.into()));
        }
        encoder.copy_buffer_to_buffer(staged.buffer(), staged.offset(), target, 0, bytes.get());
        belt.finish_and_recall_on_submit(encoder);
    }
}

//! The host's side of the grid in compute shaders: its buffers, which grow as needed, and its transfers.

use std::rc::Rc;
use std::time::Instant;

use wgpu::BufferUsages as Usage;

use super::kernels::{BINDINGS, GROUP, Kernel, Kernels};
use crate::broadphase::methods::GpuDevice;
use crate::broadphase::stats::{AdapterName, CellStats, DeviceTimes, Instrumented, SearchStats};
use crate::broadphase::{Aabb, BroadPhase, Frame, Pair};
use crate::gpu::GpuError;

/// One thread walks a box's cells, and one a cell's boxes. Drivers cut a longer loop short, or reset the device.
const LONGEST_LOOP: f64 = 16_384.0;

/// The shader's bindings, in order.
#[derive(Clone, Copy)]
enum GridBuffer {
    Grid,
    Boxes,
    Spans,
    Counts,
    CellStarts,
    BlockStarts,
    Entries,
    Pairs,
    Totals,
}

/// `Grid` in the shader.
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
struct GridUniform {
    origin: [f32; 2],
    last_cell: [u32; 2],
    cells_per_unit: f32,
    box_count: u32,
    block_count: u32,
    padding: u32,
}

/// `Totals` in the shader.
#[derive(Clone, Copy, Default, bytemuck::AnyBitPattern)]
#[repr(C)]
struct GpuTotals {
    pairs: u32,
    entries: u32,
    occupied: u32,
    fullest: u32,
}

struct GpuGrid {
    kernels: Rc<Kernels>,
    cell_size: f64,
    buffers: [wgpu::Buffer; BINDINGS],
    /// `None` after a buffer has been replaced.
    bound: Option<wgpu::BindGroup>,
    readable: wgpu::Buffer,
    cells: u64,
    totals: GpuTotals,
    times: DeviceTimes,
    fault: Option<String>,
}

fn storage(kernels: &Kernels, bytes: u64) -> wgpu::Buffer {
    kernels.gpu.buffer("pairs", bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
}

fn readable(kernels: &Kernels, bytes: u64) -> wgpu::Buffer {
    kernels.gpu.buffer("pairs for the host", bytes, Usage::MAP_READ | Usage::COPY_DST)
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

impl GpuDevice for Kernels {
    fn start(self: Rc<Self>, cell_size: f64) -> Box<dyn Instrumented> {
        let mut buffers = std::array::from_fn(|_| storage(&self, size_of::<GpuTotals>() as u64));
        buffers[GridBuffer::Grid as usize] =
            self.gpu.buffer("grid", size_of::<GridUniform>() as u64, Usage::UNIFORM | Usage::COPY_DST);
        let readable = readable(&self, size_of::<GpuTotals>() as u64);
        let (cells, totals, times, fault) = Default::default();
        Box::new(GpuGrid { kernels: self, cell_size, buffers, bound: None, readable, cells, totals, times, fault })
    }

    fn adapter(&self) -> AdapterName {
        AdapterName { name: self.gpu.name(), software: self.gpu.is_software() }
    }

    fn check(&self) -> Result<(), String> {
        self.gpu.check().map_err(|error| error.to_string())
    }
}

impl GpuGrid {
    /// Makes sure that a buffer holds `bytes`. Returns whether it had to be replaced.
    fn grow(&mut self, binding: GridBuffer, bytes: u64) -> Result<bool, String> {
        let limits = self.kernels.gpu.device.limits();
        let most = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) & !15;
        if bytes > most {
            return Err(format!("it needs a buffer of {} MB, and the adapter allows {}", bytes >> 20, most >> 20));
        }
        let is_short = bytes > self.buffers[binding as usize].size();
        if is_short {
            self.buffers[binding as usize] = storage(&self.kernels, (bytes + bytes / 4).next_multiple_of(16).min(most));
            self.bound = None;
        }
        Ok(is_short)
    }

    fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<(), GpuError> {
        let gpu = &self.kernels.gpu;
        gpu.guard(|| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            record(&mut encoder);
            gpu.queue.submit([encoder.finish()]);
        })
    }

    /// Runs kernels after clearing the first so many bytes of some buffers, and fetches the totals.
    fn run(&mut self, cleared: &[(GridBuffer, u64)], jobs: &[(Kernel, u64)]) -> Result<(), String> {
        let start = Instant::now();
        let bound = self.bound.get_or_insert_with(|| self.kernels.bind(&self.buffers)).clone();
        let ran = self.submit(|encoder| {
            cleared
                .iter()
                .for_each(|&(binding, bytes)| encoder.clear_buffer(&self.buffers[binding as usize], 0, Some(bytes)));
            self.kernels.dispatch(encoder, &bound, jobs);
        });
        ran.and_then(|()| self.kernels.gpu.wait()).map_err(|error| error.to_string())?;
        self.times.kernels += milliseconds_since(start);
        self.totals = self.download(GridBuffer::Totals, size_of::<GpuTotals>(), bytemuck::pod_read_unaligned)?;
        Ok(())
    }

    fn download<R>(&mut self, binding: GridBuffer, bytes: usize, read: impl FnOnce(&[u8]) -> R) -> Result<R, String> {
        let (start, source) = (Instant::now(), &self.buffers[binding as usize]);
        if self.readable.size() < bytes as u64 {
            self.readable = readable(&self.kernels, source.size());
        }
        let copied = self.submit(|encoder| encoder.copy_buffer_to_buffer(source, 0, &self.readable, 0, bytes as u64));
        let result = copied.and_then(|()| self.kernels.gpu.read(&self.readable, |all| read(&all[..bytes])));
        self.times.download += milliseconds_since(start);
        result.map_err(|error| error.to_string())
    }

    /// Returns how many cells the kernels work on, which is a whole number of blocks.
    fn upload(&mut self, frame: &Frame) -> Result<u64, String> {
        let (start, boxes, bounds) = (Instant::now(), frame.boxes(), frame.bounds());
        let cells_of = |aabb: &Aabb| aabb.size().map(|side| side / self.cell_size + 1.0).iter().product::<f64>();
        if boxes.iter().any(|aabb| cells_of(aabb) > LONGEST_LOOP) {
            return Err(format!("a box touches more than {LONGEST_LOOP} cells, which is too many for one GPU thread"));
        }
        let last_cell = bounds.size().map(|side| (side / self.cell_size).min(1e9) as u32);
        self.cells = last_cell.iter().map(|&last| u64::from(last) + 1).product();
        let (blocks, box_bytes) = (self.cells / GROUP + 1, size_of_val(boxes) as u64);
        for (binding, bytes) in [
            (GridBuffer::Counts, 4 * GROUP * blocks),
            (GridBuffer::CellStarts, 4 * GROUP * blocks),
            (GridBuffer::BlockStarts, 4 * blocks),
            (GridBuffer::Boxes, box_bytes),
            (GridBuffer::Spans, box_bytes),
        ] {
            self.grow(binding, bytes)?;
        }
        let uniform = GridUniform {
            origin: [bounds.left, bounds.top],
            last_cell,
            cells_per_unit: (1.0 / self.cell_size).min(1e18) as f32,
            box_count: boxes.len() as u32,
            block_count: blocks as u32,
            padding: 0,
        };
        let sent = self.submit(|_| {
            let queue = &self.kernels.gpu.queue;
            queue.write_buffer(&self.buffers[GridBuffer::Grid as usize], 0, bytemuck::bytes_of(&uniform));
            let (target, size) = (&self.buffers[GridBuffer::Boxes as usize], wgpu::BufferSize::new(box_bytes));
            if let Some(mut staged) = size.and_then(|size| queue.write_buffer_with(target, 0, size)) {
                let (slots, _) = staged.slice(..).into_chunks::<{ size_of::<Aabb>() }>();
                slots.write_iter(boxes.iter().map(|aabb| bytemuck::cast(aabb.edges())));
            }
        });
        sent.and_then(|()| self.kernels.gpu.wait()).map_err(|error| error.to_string())?;
        self.times = DeviceTimes { upload: milliseconds_since(start), ..DeviceTimes::default() };
        Ok(GROUP * blocks)
    }

    fn try_build(&mut self, frame: &Frame) -> Result<(), String> {
        let (cells, boxes) = (self.upload(frame)?, frame.boxes().len() as u64);
        let jobs =
            [(Kernel::Count, boxes), (Kernel::SumCells, cells), (Kernel::SumBlocks, 1), (Kernel::Scatter, boxes)];
        self.run(&[(GridBuffer::Counts, 4 * cells), (GridBuffer::Totals, size_of::<GpuTotals>() as u64)], &jobs)?;
        if f64::from(self.totals.fullest) > LONGEST_LOOP {
            return Err(format!("a cell holds more than {LONGEST_LOOP} boxes, which is too many for one GPU thread"));
        }
        if self.grow(GridBuffer::Entries, 8 * u64::from(self.totals.entries))? {
            self.run(&[], &[(Kernel::Scatter, boxes)])?;
        }
        Ok(())
    }

    fn try_search(&mut self, pairs: &mut Vec<Pair>) -> Result<(), String> {
        // The count of pairs is the first word of the totals.
        let (cleared, jobs) = ([(GridBuffer::Totals, 4)], [(Kernel::Search, u64::from(self.totals.entries))]);
        self.run(&cleared, &jobs)?;
        let bytes = size_of::<Pair>() * self.totals.pairs as usize;
        if self.grow(GridBuffer::Pairs, bytes as u64)? {
            self.run(&cleared, &jobs)?;
        }
        self.download(GridBuffer::Pairs, bytes, |found| pairs.extend_from_slice(bytemuck::cast_slice(found)))
    }
}

impl BroadPhase for GpuGrid {
    fn build(&mut self, frame: &Frame) {
        self.fault = self.try_build(frame).err();
    }

    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        self.fault = self.fault.take().or_else(|| self.try_search(pairs).err());
    }
}

impl Instrumented for GpuGrid {
    fn stats(&self) -> Result<SearchStats, String> {
        let GpuTotals { entries, occupied, fullest, .. } = self.totals;
        let cells = CellStats {
            count: self.cells,
            occupied: occupied.into(),
            entries: entries.into(),
            fullest: fullest.into(),
        };
        let memory_bytes = Some(self.buffers.iter().map(wgpu::Buffer::size).sum());
        let stats = SearchStats { box_tests: None, memory_bytes, cells: Some(cells), device_ms: Some(self.times) };
        self.fault.clone().map_or(Ok(stats), Err)
    }
}

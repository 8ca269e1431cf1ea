//! The host's side of the grid in compute shaders: its buffers and its transfers.
//!
//! A frame is one submission and one wait. Only if the entries or the pairs overflow do their buffers grow for another.

use std::rc::Rc;
use std::sync::Mutex;
use std::time::Instant;

use rayon::prelude::*;
use wgpu::BufferUsages as Usage;

use super::kernels::{BINDINGS, GROUP, Kernel, Kernels};
use crate::broadphase::methods::GpuDevice;
use crate::broadphase::stats::{AdapterName, CellStats, DeviceTimes, Instrumented, SearchStats};
use crate::broadphase::{Aabb, BroadPhase, Frame, Pair};
use crate::geometry::larger;
use crate::gpu::GpuError;
use crate::gpu::staging::Staging;

/// As in the shader. One thread walks a box's cells, and one a cell's boxes.
const LONGEST_LOOP: f64 = 16_384.0;
/// A thread is not worth waking to copy fewer pairs.
const LEAST_PAIRS: usize = 1 << 15;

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
    staging: Staging,
    /// The totals, and then the pairs.
    readable: wgpu::Buffer,
    /// The upload of the frame that has been built, until its search submits it.
    upload: Option<wgpu::CommandEncoder>,
    cells: u64,
    totals: GpuTotals,
    times: DeviceTimes,
    fault: Option<String>,
}

const ENTRY_BYTES: u64 = 8;
const TOTALS_BYTES: u64 = size_of::<GpuTotals>() as u64;

fn storage(kernels: &Kernels, bytes: u64) -> wgpu::Buffer {
    kernels.gpu.buffer("pairs", bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
}

fn readable(kernels: &Kernels, pair_bytes: u64) -> wgpu::Buffer {
    kernels.gpu.buffer("pairs for the host", TOTALS_BYTES + pair_bytes, Usage::MAP_READ | Usage::COPY_DST)
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

impl GpuDevice for Kernels {
    fn start(self: Rc<Self>, cell_size: f64) -> Box<dyn Instrumented> {
        let mut buffers = std::array::from_fn(|_| storage(&self, TOTALS_BYTES));
        buffers[GridBuffer::Grid as usize] =
            self.gpu.buffer("grid", size_of::<GridUniform>() as u64, Usage::UNIFORM | Usage::COPY_DST);
        let readable = readable(&self, TOTALS_BYTES);
        let (bound, staging, upload, cells, totals, times, fault) = Default::default();
        Box::new(GpuGrid {
            kernels: self,
            cell_size,
            buffers,
            bound,
            staging,
            readable,
            upload,
            cells,
            totals,
            times,
            fault,
        })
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
        let most = (self.kernels.gpu.max_storage() - TOTALS_BYTES) & !15;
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

    fn buffer(&self, binding: GridBuffer) -> &wgpu::Buffer {
        &self.buffers[binding as usize]
    }

    /// Records the upload of `boxes`. The same parallel pass finds the box around them all, and the most cells of one.
    fn stage(&mut self, boxes: &[Aabb], encoder: &mut wgpu::CommandEncoder) -> (Aabb, f64) {
        let (first, cell_size) = (boxes.first().copied().unwrap_or_default(), self.cell_size);
        let cells_of = |aabb: &Aabb| aabb.size().map(|side| side / cell_size + 1.0).iter().product::<f64>();
        let found = Mutex::new((first, 0.0));
        let target = &self.buffers[GridBuffer::Boxes as usize];
        self.staging.upload((&self.kernels.gpu, encoder), target, boxes.len(), |places, slots| {
            let own = &boxes[places];
            slots.write_iter(own.iter().map(|aabb| bytemuck::cast(aabb.edges())));
            let (bounds, most_cells) =
                (own.iter().copied().fold(first, Aabb::union), own.iter().map(cells_of).fold(0.0, larger));
            let mut found = found.lock().expect("no thread panics while it holds the lock");
            *found = (found.0.union(bounds), larger(found.1, most_cells));
        });
        found.into_inner().expect("no thread panics while it holds the lock")
    }

    fn prepare(&mut self, boxes: &[Aabb]) -> Result<(), String> {
        self.kernels.check()?;
        let (start, box_bytes) = (Instant::now(), size_of_val(boxes) as u64);
        self.grow(GridBuffer::Boxes, box_bytes)?;
        self.grow(GridBuffer::Spans, box_bytes)?;
        let mut encoder = self.kernels.gpu.device.create_command_encoder(&Default::default());
        let (bounds, most_cells) = self.stage(boxes, &mut encoder);
        if most_cells > LONGEST_LOOP {
            return Err(format!("a box touches more than {LONGEST_LOOP} cells, which is too many for one GPU thread"));
        }
        let last_cell = bounds.size().map(|side| (side / self.cell_size).min(1e9) as u32);
        self.cells = last_cell.iter().map(|&last| u64::from(last) + 1).product();
        let blocks = self.blocks();
        self.grow(GridBuffer::Counts, 4 * GROUP * blocks)?;
        self.grow(GridBuffer::CellStarts, 4 * GROUP * blocks)?;
        self.grow(GridBuffer::BlockStarts, 4 * blocks)?;
        let uniform = GridUniform {
            origin: [bounds.left, bounds.top],
            last_cell,
            cells_per_unit: (1.0 / self.cell_size).min(1e18) as f32,
            box_count: boxes.len() as u32,
            block_count: blocks as u32,
            padding: 0,
        };
        self.kernels.gpu.queue.write_buffer(self.buffer(GridBuffer::Grid), 0, bytemuck::bytes_of(&uniform));
        (self.upload, self.times) =
            (Some(encoder), DeviceTimes { upload: milliseconds_since(start), ..DeviceTimes::default() });
        Ok(())
    }

    /// Of cells, with at least one empty cell after the last.
    fn blocks(&self) -> u64 {
        self.cells / GROUP + 1
    }

    /// Records all the kernels, and the copies of their results.
    fn record(&mut self, boxes: u64, encoder: &mut wgpu::CommandEncoder) {
        let bound = self.bound.get_or_insert_with(|| self.kernels.bind(&self.buffers)).clone();
        let (cells, entries) = (GROUP * self.blocks(), self.buffer(GridBuffer::Entries).size() / ENTRY_BYTES);
        encoder.clear_buffer(self.buffer(GridBuffer::Counts), 0, Some(4 * cells));
        encoder.clear_buffer(self.buffer(GridBuffer::Totals), 0, None);
        let jobs = [
            (Kernel::Count, boxes),
            (Kernel::SumCells, cells),
            (Kernel::SumBlocks, 1),
            (Kernel::Scatter, boxes),
            (Kernel::Search, entries),
        ];
        self.kernels.dispatch(encoder, &bound, &jobs);
        for (binding, offset) in [(GridBuffer::Totals, 0), (GridBuffer::Pairs, TOTALS_BYTES)] {
            encoder.copy_buffer_to_buffer(self.buffer(binding), 0, &self.readable, offset, None);
        }
    }

    /// Runs the frame, and adds its pairs if they all fitted.
    fn run(&mut self, boxes: u64, pairs: &mut Vec<Pair>) -> Result<(), GpuError> {
        let (start, kernels) = (Instant::now(), Rc::clone(&self.kernels));
        let gpu = &kernels.gpu;
        gpu.guard(|| {
            let mut encoder =
                self.upload.take().unwrap_or_else(|| gpu.device.create_command_encoder(&Default::default()));
            self.record(boxes, &mut encoder);
            gpu.queue.submit([encoder.finish()]);
        })?;
        gpu.read(&self.readable, |all| {
            self.times.kernels += milliseconds_since(start);
            let (start, (totals, found)) = (Instant::now(), all.split_at(TOTALS_BYTES as usize));
            self.totals = bytemuck::pod_read_unaligned(totals);
            let found = bytemuck::cast_slice::<_, Pair>(found).get(..self.totals.pairs as usize).unwrap_or_default();
            pairs.par_extend(found.par_iter().with_min_len(LEAST_PAIRS).copied());
            self.times.download += milliseconds_since(start);
        })
    }

    fn try_search(&mut self, boxes: u64, pairs: &mut Vec<Pair>) -> Result<(), String> {
        loop {
            self.run(boxes, pairs).map_err(|error| error.to_string())?;
            if f64::from(self.totals.fullest) > LONGEST_LOOP {
                return Err(format!(
                    "a cell holds more than {LONGEST_LOOP} boxes, which is too many for one GPU thread"
                ));
            } else if self.grow(GridBuffer::Pairs, size_of::<Pair>() as u64 * u64::from(self.totals.pairs))? {
                self.readable = readable(&self.kernels, self.buffer(GridBuffer::Pairs).size());
            } else if !self.grow(GridBuffer::Entries, ENTRY_BYTES * u64::from(self.totals.entries))? {
                return Ok(());
            }
        }
    }
}

impl BroadPhase for GpuGrid {
    fn build(&mut self, frame: &Frame) {
        self.fault = self.prepare(frame.boxes()).err();
    }

    fn search(&mut self, frame: &Frame, pairs: &mut Vec<Pair>) {
        self.fault = self.fault.take().or_else(|| self.try_search(frame.boxes().len() as u64, pairs).err());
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

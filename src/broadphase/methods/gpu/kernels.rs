//! The compute pipelines of `shaders/pairs.wgsl`.

use crate::gpu::{Gpu, GpuError};

/// Threads in a workgroup, and cells in a block, as in the shader.
pub(super) const GROUP: u64 = 256;
/// The uniform, and then the storage buffers.
pub(super) const BINDINGS: usize = 9;
/// As in the shader.
pub(super) const GROUPS_IN_A_ROW: u64 = 256;

#[derive(Clone, Copy)]
pub(super) enum Kernel {
    Count,
    SumCells,
    SumBlocks,
    Scatter,
    Search,
}

/// A device with the shaders compiled for it. Grids of any cell size share one.
pub(crate) struct Kernels {
    pub gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    pipelines: [wgpu::ComputePipeline; 5],
}

impl Kernels {
    pub fn new(gpu: Gpu) -> Result<Self, GpuError> {
        let refusal = format!("{} cannot run the compute shaders; try another --backend", gpu.describe());
        let can_compute =
            gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS);
        if !can_compute || (gpu.device.limits().max_storage_buffers_per_shader_stage as usize) < BINDINGS - 1 {
            return Err(GpuError::no_adapter(refusal));
        }
        let compiled = gpu.guard(|| {
            let device = &gpu.device;
            let types: [_; BINDINGS] = std::array::from_fn(|binding| {
                let storage = wgpu::BufferBindingType::Storage { read_only: false };
                let ty = if binding == 0 { wgpu::BufferBindingType::Uniform } else { storage };
                wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
            });
            let layout = gpu.bind_group_layout(wgpu::ShaderStages::COMPUTE, &types);
            let descriptor =
                wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
            let pipeline_layout = device.create_pipeline_layout(&descriptor);
            let module = device.create_shader_module(wgpu::include_wgsl!("../../../../shaders/pairs.wgsl"));
            let pipelines = ["count", "sum_cells", "sum_blocks", "scatter", "search"].map(|name| {
                device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(name),
                    layout: Some(&pipeline_layout),
                    module: &module,
                    entry_point: Some(name),
                    compilation_options: Default::default(),
                    cache: None,
                })
            });
            (layout, pipelines)
        });
        // OpenGL 3.3 may offer compute shaders as an extension, but wgpu can write them only for 4.3 and later.
        let (layout, pipelines) = compiled.map_err(|error| GpuError::no_adapter(format!("{refusal}\n\n{error}")))?;
        Ok(Self { gpu, layout, pipelines })
    }

    pub(super) fn bind(&self, buffers: &[wgpu::Buffer; BINDINGS]) -> wgpu::BindGroup {
        self.gpu.bind_group(&self.layout, &buffers.each_ref().map(wgpu::Buffer::as_entire_binding))
    }

    /// Runs each kernel on at least its number of threads.
    pub(super) fn dispatch(&self, encoder: &mut wgpu::CommandEncoder, bound: &wgpu::BindGroup, jobs: &[(Kernel, u64)]) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, bound, &[]);
        for &(kernel, threads) in jobs {
            let groups = threads.div_ceil(GROUP).max(1);
            pass.set_pipeline(&self.pipelines[kernel as usize]);
            pass.dispatch_workgroups(groups.min(GROUPS_IN_A_ROW) as u32, groups.div_ceil(GROUPS_IN_A_ROW) as u32, 1);
        }
    }
}

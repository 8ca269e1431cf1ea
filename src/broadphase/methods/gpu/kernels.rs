//! The compute pipelines of `shaders/pairs.wgsl`.

use crate::gpu::{Gpu, GpuError, buffer_binding};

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
            let types: [_; BINDINGS] = std::array::from_fn(|binding| {
                let storage = wgpu::BufferBindingType::Storage { read_only: false };
                buffer_binding(if binding == 0 { wgpu::BufferBindingType::Uniform } else { storage })
            });
            let layout = gpu.bind_group_layout(wgpu::ShaderStages::COMPUTE, &types);
            let module = gpu.shader(include_str!("../../../../shaders/pairs.wgsl"));
            let pipelines = ["count", "sum_cells", "sum_blocks", "scatter", "search"]
                .map(|name| gpu.kernel(&module, name, &[Some(&layout)]));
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

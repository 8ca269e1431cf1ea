//! Finding an adapter, and turning its failures into errors rather than panics.

pub(crate) mod quiet_panic;
pub(crate) mod staging;

use std::sync::{Arc, OnceLock};

use wgpu::{BindGroup, BindGroupLayout, BindingResource, BindingType, Instance, ShaderStages, Surface};

#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    /// There is no adapter, or no display.
    #[error("no {what}: {cause}")]
    Missing { what: &'static str, cause: String },
    #[error("a picture of {}x{} is too large: this adapter allows {limit} pixels a side", size[0], size[1])]
    TooLarge { size: [u32; 2], limit: u32 },
    #[error("the graphics device failed: {0}")]
    Fault(String),
}

impl GpuError {
    pub fn no_adapter(cause: String) -> Self {
        Self::Missing { what: "graphics adapter", cause }
    }
}

/// Which adapters may be used.
#[derive(Clone, Debug)]
pub struct AdapterChoice {
    pub backends: wgpu::Backends,
    /// A part of the adapter's name, in any letter case.
    pub name: Option<String>,
}

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong on the device.
    fault: Arc<OnceLock<String>>,
}

impl AdapterChoice {
    pub fn instance(&self, descriptor: wgpu::InstanceDescriptor) -> Instance {
        // carom makes no indirect calls. Validating them needs a compute shader, which some drivers refuse.
        let flags = descriptor.flags - wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
        Instance::new(wgpu::InstanceDescriptor { backends: self.backends, flags, ..descriptor })
    }

    pub fn missing_driver(&self) -> GpuError {
        let other_backends = if self.backends == wgpu::Backends::all() { "" } else { ", or try another --backend" };
        GpuError::no_adapter(format!(
            "install a Vulkan or OpenGL driver{other_backends}. With no GPU, Debian and Ubuntu have a software one: \
             apt install mesa-vulkan-drivers"
        ))
    }

    /// The most powerful adapter that suits.
    fn pick(&self, instance: &Instance, surface: Option<&Surface>) -> Result<wgpu::Adapter, GpuError> {
        use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, Other, VirtualGpu};
        let mut adapters = pollster::block_on(instance.enumerate_adapters(self.backends));
        adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
        adapters.sort_by_key(|adapter| {
            let info = adapter.get_info();
            let power =
                [DiscreteGpu, IntegratedGpu, Other, VirtualGpu, Cpu].iter().position(|&kind| kind == info.device_type);
            (power, info.backend == wgpu::Backend::Gl)
        });
        let wanted = self.name.as_deref().unwrap_or_default();
        let is_named =
            |adapter: &&wgpu::Adapter| adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase());
        adapters.iter().find(is_named).cloned().ok_or_else(|| {
            let names: Vec<_> = adapters.iter().map(|adapter| describe(&adapter.get_info())).collect();
            if names.is_empty() {
                return self.missing_driver();
            }
            let names = names.join(" and ");
            GpuError::no_adapter(format!("none is named {wanted:?}; --adapter can choose among {names}"))
        })
    }
}

pub(crate) fn buffer_binding(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(crate) fn size_of_texture(texture: &wgpu::Texture) -> [u32; 2] {
    [texture.width(), texture.height()]
}

fn describe(info: &wgpu::AdapterInfo) -> String {
    match info.backend {
        // A browser keeps the adapter's name to itself.
        wgpu::Backend::BrowserWebGpu => "WebGPU".into(),
        wgpu::Backend::Gl if cfg!(target_family = "wasm") => format!("WebGL2 on {}", info.name),
        backend => format!("{} on {backend}", info.name),
    }
}

impl Gpu {
    pub fn headless(choice: &AdapterChoice) -> Result<Self, GpuError> {
        Self::open(&choice.instance(wgpu::InstanceDescriptor::new_without_display_handle()), None, choice)
    }

    pub fn open(instance: &Instance, surface: Option<&Surface>, choice: &AdapterChoice) -> Result<Self, GpuError> {
        let adapter = choice.pick(instance, surface)?;
        pollster::block_on(Self::connect(adapter.limits(), adapter))
    }

    pub(crate) async fn connect(limits: wgpu::Limits, adapter: wgpu::Adapter) -> Result<Self, GpuError> {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: limits,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|error| {
            let name = describe(&adapter.get_info());
            GpuError::no_adapter(format!("{name} cannot be opened ({error}); try another --backend"))
        })?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&fault), Arc::clone(&fault));
        // Later errors only follow from the first, so they are dropped.
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |reason, message| {
            drop(on_loss.set(format!("it was lost ({reason:?}) {message}")))
        });
        Ok(Self { adapter, device, queue, fault })
    }

    /// Fails if anything has gone wrong on the device.
    pub fn check(&self) -> Result<(), GpuError> {
        self.fault.get().map_or(Ok(()), |fault| Err(GpuError::Fault(fault.trim().into())))
    }

    /// Runs a call that panics if the device is lost, and returns the loss as an error. Checking first would not do,
    /// since that very call may be the one to find out. A panic on a sound device is a bug, and stays a panic.
    pub fn guard<R>(&self, call: impl FnOnce() -> R) -> Result<R, GpuError> {
        self.check()?;
        let outcome = quiet_panic::catch(call);
        if outcome.is_err() {
            // Some losses are reported only by a poll, which may itself panic.
            let _ = quiet_panic::catch(|| self.device.poll(wgpu::PollType::wait_indefinitely()));
        }
        self.check()?;
        Ok(outcome.unwrap_or_else(|message| panic!("a graphics call {message}")))
    }

    /// Waits until all submitted work is done, except in a browser, where nothing may block.
    pub fn wait(&self) -> Result<(), GpuError> {
        if cfg!(target_family = "wasm") {
            return self.check();
        }
        let waited = self.guard(|| self.device.poll(wgpu::PollType::wait_indefinitely()))?;
        waited.map(drop).map_err(|error| GpuError::Fault(error.to_string()))
    }

    /// Waits for a buffer that the GPU has written, and reads it.
    pub(crate) fn read<R>(&self, buffer: &wgpu::Buffer, read: impl FnOnce(&[u8]) -> R) -> Result<R, GpuError> {
        // A failed mapping shows again when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;
        let result = read(&buffer.get_mapped_range(..).map_err(|error| GpuError::Fault(error.to_string()))?);
        buffer.unmap();
        Ok(result)
    }

    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    pub(crate) fn shader(&self, source: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    pub(crate) fn kernel(
        &self,
        module: &wgpu::ShaderModule,
        name: &str,
        groups: &[Option<&BindGroupLayout>],
    ) -> wgpu::ComputePipeline {
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: groups, ..Default::default() };
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            module,
            entry_point: Some(name),
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// The most bytes of a storage buffer.
    pub(crate) fn max_storage(&self) -> u64 {
        self.device.limits().max_storage_buffer_binding_size.min(self.device.limits().max_buffer_size)
    }

    /// The bindings are numbered from 0, here and in [`bind_group`](Self::bind_group).
    pub(crate) fn bind_group_layout(&self, visibility: ShaderStages, types: &[BindingType]) -> BindGroupLayout {
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub(crate) fn bind_group(&self, layout: &BindGroupLayout, resources: &[BindingResource]) -> BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// A texture to draw into, which has `usage` besides.
    pub(crate) fn target_texture(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        })
    }

    /// What `compile` makes with compute shaders, unless this device cannot run them.
    pub(crate) fn if_it_computes<T>(&self, compile: impl FnOnce() -> T) -> Option<T> {
        let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS;
        if !self.adapter.get_downlevel_capabilities().flags.contains(needed) {
            return None;
        } else if self.adapter.get_info().backend != wgpu::Backend::Gl {
            return Some(compile());
        }
        // OpenGL 3.3 may offer compute shaders as an extension, but wgpu can write them only for 4.3 and later.
        let [outer, inner] = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
            .map(|filter| self.device.push_error_scope(filter));
        let compiled = compile();
        [inner, outer].map(|scope| pollster::block_on(scope.pop())).iter().all(Option::is_none).then_some(compiled)
    }

    pub fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Whether the drawing is done by the CPU.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn name(&self) -> String {
        describe(&self.adapter.get_info())
    }

    pub fn describe(&self) -> String {
        self.name() + if self.is_software() { " (software)" } else { "" }
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // The last handle to a queue waits for it, and panics if a failed driver answers with anything but "lost".
        if self.check().is_err() {
            std::mem::forget(self.queue.clone());
        }
    }
}

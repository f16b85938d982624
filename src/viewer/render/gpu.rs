use glam::UVec2;
use wgpu::util::DeviceExt;

/// Gamma-encoded colour, as egui and image files want it.
pub(super) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Why nothing could be drawn.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    /// The machine has no graphics driver that wgpu can use.
    #[error(
        "no graphics adapter was found. Install a Vulkan, Metal, DirectX 12 or OpenGL driver; \
         on Debian, mesa-vulkan-drivers draws without a GPU"
    )]
    NoAdapter(#[source] wgpu::RequestAdapterError),
    /// The adapter was found but would not start.
    #[error("the graphics adapter could not be opened: {0}")]
    NoDevice(#[from] wgpu::RequestDeviceError),
    /// The device was lost or ran out of memory.
    #[error("the picture could not be read back from the graphics adapter: {0}")]
    ReadBack(String),
}

/// A device and its queue. Clones share them.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// Creates resources.
    pub device: wgpu::Device,
    /// Runs commands.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the best adapter, with no window or display.
    pub fn headless() -> Result<Self, RenderError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter =
            pollster::block_on(instance.request_adapter(&options)).map_err(RenderError::NoAdapter)?;
        Ok(Self::on(&adapter).or_else(|error| {
            let all = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
            Self::best_that_opens(all.iter()).map(|(_, gpu)| gpu).ok_or(error)
        })?)
    }

    fn on(adapter: &wgpu::Adapter) -> Result<Self, wgpu::RequestDeviceError> {
        let (device, queue) = pollster::block_on(adapter.request_device(&Self::descriptor(adapter)))?;
        Ok(Self { device, queue })
    }

    /// Windows offers one card through Vulkan, Direct3D and OpenGL, and a driver may fail at any of them.
    pub(crate) fn best_that_opens<'a>(
        adapters: impl Iterator<Item = &'a wgpu::Adapter>,
    ) -> Option<(&'a wgpu::Adapter, Self)> {
        use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, Other, VirtualGpu};
        let fastest_first = [DiscreteGpu, IntegratedGpu, Other, VirtualGpu, Cpu];
        let mut ranked = Vec::from_iter(adapters);
        ranked
            .sort_by_key(|adapter| fastest_first.iter().position(|&it| it == adapter.get_info().device_type));
        ranked.into_iter().find_map(|adapter| Some((adapter, Self::on(adapter).ok()?)))
    }

    /// Asks for all that `adapter` can do: wgpu's default buffers are too small for a large scan.
    pub(crate) fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() }
    }

    /// Whether one buffer can hold `count` of `T`. wgpu panics on a larger one.
    pub(super) fn can_hold<T>(&self, count: usize) -> bool {
        count as u64 * size_of::<T>() as u64 <= self.device.limits().max_buffer_size
    }

    /// The most pixels that a side of a texture can have.
    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub(super) fn texture(
        &self,
        size: UVec2,
        format: wgpu::TextureFormat,
        samples: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor { sample_count: samples, ..describe(size, format, usage) };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    /// A square texture that one pass draws and another reads.
    pub(super) fn map(&self, texels: u32, format: wgpu::TextureFormat) -> wgpu::TextureView {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        self.texture(UVec2::splat(texels), format, 1, usage)
    }

    pub(super) fn buffer<T: bytemuck::Pod>(&self, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(items);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    pub(super) fn linear_sampler(
        &self,
        [address_mode_u, address_mode_v]: [wgpu::AddressMode; 2],
    ) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        })
    }

    /// A layout with `types` at bindings 0, 1 and so on.
    pub(super) fn layout(&self, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entries: Vec<_> = std::iter::zip(0.., types)
            .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
            .collect();
        self.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    /// A group with `resources` at bindings 0, 1 and so on.
    pub(super) fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource; N],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = std::iter::zip(0.., resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

/// A flat texture with one level and one sample.
pub(super) fn describe(
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

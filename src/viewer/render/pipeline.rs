//! Short ways to say the few kinds of pipeline and pass that the renderer has.

use super::gpu::{COLOR_FORMAT, DEPTH_FORMAT, Gpu};

/// Compiles `shaders/NAME.wgsl`, after the declarations that all shaders share.
macro_rules! shader {
    ($gpu:expr, $name:literal) => {
        $gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some($name),
            source: wgpu::ShaderSource::Wgsl(
                concat!(
                    include_str!("../../../shaders/common.wgsl"),
                    include_str!(concat!("../../../shaders/", $name, ".wgsl"))
                )
                .into(),
            ),
        })
    };
}
pub(super) use shader;

/// The bind group layouts that more than one pipeline uses.
pub(super) struct Layouts {
    pub globals: wgpu::BindGroupLayout,
    /// A texture and a sampler.
    pub sampled: wgpu::BindGroupLayout,
    /// A texture that is read texel by texel.
    pub loaded: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self {
            globals: gpu.layout(&[uniform_binding(false)]),
            sampled: gpu.layout(&[texture_binding(true), sampler]),
            loaded: gpu.layout(&[texture_binding(false)]),
        }
    }
}

pub(super) fn texture_binding(filterable: bool) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    }
}

pub(super) fn uniform_binding(has_dynamic_offset: bool) -> wgpu::BindingType {
    wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset,
        min_binding_size: None,
    }
}

pub(super) const fn vertex_layout<Vertex>(
    attributes: &'static [wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'static>> {
    let array_stride = size_of::<Vertex>() as u64;
    Some(wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Vertex, attributes })
}

/// What a fragment does to the colour under it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paint {
    Replace,
    Blend,
    Nothing,
}

/// Whether a fragment is tested against the depth buffer and written to it.
#[derive(Clone, Copy)]
pub(super) enum Depth {
    Unused,
    Test(wgpu::CompareFunction),
    Write(wgpu::CompareFunction),
}

/// A render pipeline, by the things in which ours differ.
#[derive(Clone, Copy)]
pub(super) struct Pipeline<'a> {
    pub shader: &'a wgpu::ShaderModule,
    pub groups: &'a [&'a wgpu::BindGroupLayout],
    /// Values for the shader's overrides.
    pub constants: &'a [(&'a str, f64)],
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub vertex: &'a str,
    pub fragment: Option<(&'a str, Paint)>,
    pub depth: Depth,
    pub cull: Option<wgpu::Face>,
    pub samples: u32,
}

impl<'a> Pipeline<'a> {
    /// One that runs `fragment` on every pixel of its target.
    pub fn covering(
        shader: &'a wgpu::ShaderModule,
        groups: &'a [&'a wgpu::BindGroupLayout],
        fragment: (&'a str, Paint),
    ) -> Self {
        let (fragment, depth) = (Some(fragment), Depth::Unused);
        Self {
            shader,
            groups,
            constants: &[],
            buffers: &[],
            vertex: "cover",
            fragment,
            depth,
            cull: None,
            samples: 1,
        }
    }

    pub fn build(self, gpu: &Gpu) -> wgpu::RenderPipeline {
        self.build_for(gpu, COLOR_FORMAT)
    }

    /// For a target that is not one of ours.
    pub fn build_for(self, gpu: &Gpu, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
        let groups: Vec<_> = self.groups.iter().copied().map(Some).collect();
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups,
            immediate_size: 0,
        });
        let options = wgpu::PipelineCompilationOptions { constants: self.constants, ..Default::default() };
        let targets = [self.fragment.map(|(_, paint)| wgpu::ColorTargetState {
            format,
            blend: (paint == Paint::Blend).then_some(wgpu::BlendState::ALPHA_BLENDING),
            write_mask: if paint == Paint::Nothing {
                wgpu::ColorWrites::empty()
            } else {
                wgpu::ColorWrites::ALL
            },
        })];
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.fragment.map_or(self.vertex, |(name, _)| name)),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: self.shader,
                entry_point: Some(self.vertex),
                compilation_options: options.clone(),
                buffers: self.buffers,
            },
            fragment: self.fragment.map(|(name, _)| wgpu::FragmentState {
                module: self.shader,
                entry_point: Some(name),
                compilation_options: options,
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState { cull_mode: self.cull, ..Default::default() },
            depth_stencil: self.depth_state(),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }

    fn depth_state(&self) -> Option<wgpu::DepthStencilState> {
        let (compare, writes) = match self.depth {
            Depth::Unused => return None,
            Depth::Test(compare) => (compare, false),
            Depth::Write(compare) => (compare, true),
        };
        Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(writes),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }
}

/// The attachments of a pass, each with what it starts from.
#[derive(Default)]
pub(super) struct Pass<'a> {
    pub color: Option<(&'a wgpu::TextureView, wgpu::LoadOp<wgpu::Color>)>,
    pub resolve: Option<&'a wgpu::TextureView>,
    pub depth: Option<(&'a wgpu::TextureView, wgpu::LoadOp<f32>)>,
}

impl Pass<'_> {
    pub fn begin(self, commands: &mut wgpu::CommandEncoder) -> wgpu::RenderPass<'_> {
        let store = wgpu::StoreOp::Store;
        let color = self.color.map(|(view, load)| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: self.resolve,
            ops: wgpu::Operations { load, store },
        });
        let colors = [color];
        commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors[..usize::from(self.color.is_some())],
            depth_stencil_attachment: self.depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load, store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

/// Records passes, each with the globals already bound.
pub(super) struct Encoder<'a> {
    pub commands: wgpu::CommandEncoder,
    pub globals: &'a wgpu::BindGroup,
}

impl Encoder<'_> {
    pub fn begin(&mut self, pass: Pass) -> wgpu::RenderPass<'_> {
        let mut begun = pass.begin(&mut self.commands);
        begun.set_bind_group(0, self.globals, &[]);
        begun
    }
}

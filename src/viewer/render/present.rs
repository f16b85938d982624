//! Puts a finished picture into a pass of the window's.
//!
//! egui could show it as an image, but its shader filters and blends every pixel, which is
//! slow on a software adapter.

use super::pipeline::{Paint, Pipeline, texture_binding};
use super::{Gpu, Viewport};

/// One viewport's picture, ready to be drawn into the window.
#[derive(Clone)]
pub(crate) struct Presentable {
    pipeline: wgpu::RenderPipeline,
    picture: wgpu::BindGroup,
}

impl Presentable {
    /// Fills the pass's viewport.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.picture, &[]);
        pass.draw(0..3, 0..1);
    }
}

pub(crate) struct Presenter {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
}

impl Presenter {
    /// For passes with one sample of `format` and no depth.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("../../../shaders/present.wgsl"));
        let layout = gpu.layout(&[texture_binding(false)]);
        let (groups, constants) = ([&layout], &[("IS_SRGB_TARGET", format.is_srgb().into())]);
        let copy = Pipeline::covering(module, &groups, ("copy", Paint::Replace));
        let pipeline = Pipeline { constants, ..copy }.build_for(gpu, format);
        Self { gpu: gpu.clone(), layout, pipeline }
    }

    pub fn prepare(&self, viewport: &Viewport) -> Presentable {
        let picture = self.gpu.bind(&self.layout, [wgpu::BindingResource::TextureView(viewport.view())]);
        Presentable { pipeline: self.pipeline.clone(), picture }
    }
}

use glam::{Mat4, UVec2, Vec2, Vec4Swizzles};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::LoadOp::{Clear, Load};

use super::figures::{Figures, Posed, Role};
use super::globals::Globals;
use super::ground::Ground;
use super::marks::Marks;
use super::pipeline::{Encoder, Layouts, Paint, Pass, Pipeline, shader};
use super::{Gpu, Quality, Viewport};
use crate::viewer::scene::Frame;

/// Pipelines, shadow maps and uploaded models. One serves any number of viewports.
pub struct Renderer {
    gpu: Gpu,
    quality: Quality,
    layouts: Layouts,
    figures: Figures,
    ground: Ground,
    marks: Marks,
    edge_filter: wgpu::RenderPipeline,
    edge_sampler: wgpu::Sampler,
}

impl Renderer {
    /// To change the quality, make another; viewports can be kept.
    pub fn new(gpu: &Gpu, quality: Quality) -> Self {
        let layouts = Layouts::new(gpu);
        let ground = Ground::new(gpu, &layouts, quality);
        let groups = [&layouts.globals, &layouts.sampled];
        Self {
            gpu: gpu.clone(),
            quality,
            figures: Figures::new(gpu, &layouts, &ground.sun_depth, quality),
            marks: Marks::new(gpu, &layouts, quality.samples()),
            edge_filter: Pipeline::covering(&shader!(gpu, "edges"), &groups, ("smooth_edges", Paint::Blend))
                .build(gpu),
            edge_sampler: gpu.linear_sampler([wgpu::AddressMode::ClampToEdge; 2]),
            ground,
            layouts,
        }
    }

    /// The level that it was made with.
    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// Queues the drawing of `frame` into `viewport`.
    pub fn draw(&mut self, frame: &Frame, viewport: &mut Viewport) {
        let (gpu, size) = (&self.gpu, viewport.size().as_vec2());
        let posed = self.figures.pose(gpu, &self.layouts, &frame.figures);
        let globals = Globals::new(frame, size.x / size.y, &posed.solid_hull, posed.scale, self.quality);
        let surfaces = self.ground.surfaces(gpu, frame, &globals);
        let uniforms = gpu.buffer(&[globals], wgpu::BufferUsages::UNIFORM);
        let mut encoder = Encoder {
            commands: gpu.device.create_command_encoder(&Default::default()),
            globals: &gpu.bind(&self.layouts.globals, [uniforms.as_entire_binding()]),
        };

        let map = |depth| Pass { depth: Some((depth, Clear(1.0))), ..Pass::default() };
        self.figures.draw(gpu, &mut encoder.begin(map(&self.ground.sun_depth)), &posed, Role::FromSun);
        self.figures.draw(
            gpu,
            &mut encoder.begin(map(&self.ground.underside_depth)),
            &posed,
            Role::FromBelow,
        );
        self.ground.cast_shade(&mut encoder, &surfaces);

        let is_multisampled = self.quality.samples() > 1;
        let working = viewport.working(self.quality.samples());
        let [r, g, b] = globals.sky.as_dvec3().to_array();
        let sky = Clear(wgpu::Color { r, g, b, a: 1.0 });
        let mut pass = encoder.begin(Pass {
            color: Some((if is_multisampled { &working.color } else { viewport.view() }, sky)),
            resolve: is_multisampled.then(|| viewport.view()),
            depth: Some((&working.depth, Clear(0.0))),
        });
        self.figures.draw(gpu, &mut pass, &posed, Role::Solid);
        self.ground.draw(&mut pass, &surfaces);
        self.figures.draw(gpu, &mut pass, &posed, Role::GhostDepth);
        self.figures.draw(gpu, &mut pass, &posed, Role::Ghost);
        if !is_multisampled {
            drop(pass);
            let area = match frame.terrain {
                Some(_) => [UVec2::ZERO, viewport.size()],
                None => covered_area(&posed, globals.clip_from_world, size),
            };
            self.smooth_edges(&mut encoder, viewport, &working.color, area);
            let (color, depth) = (Some((viewport.view(), Load)), Some((&working.depth, Load)));
            pass = encoder.begin(Pass { color, depth, resolve: None });
        }
        self.marks.draw(gpu, &mut pass, frame, size);
        drop(pass);
        gpu.queue.submit([encoder.commands.finish()]);
    }

    fn smooth_edges(
        &self,
        encoder: &mut Encoder,
        viewport: &Viewport,
        copy: &wgpu::TextureView,
        [min, max]: [UVec2; 2],
    ) {
        if !min.cmplt(max).all() {
            return;
        }
        let picture = viewport.view().texture();
        encoder.commands.copy_texture_to_texture(
            picture.as_image_copy(),
            copy.texture().as_image_copy(),
            picture.size(),
        );
        let mut pass = encoder.begin(Pass { color: Some((viewport.view(), Load)), ..Pass::default() });
        pass.set_pipeline(&self.edge_filter);
        let source = self.gpu.bind(&self.layouts.sampled, [TextureView(copy), Sampler(&self.edge_sampler)]);
        pass.set_bind_group(1, &source, &[]);
        pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
        pass.draw(0..3, 0..1);
    }
}

/// The corners of the pixels that the figures may cover. The floor and gizmos are smooth already.
fn covered_area(posed: &Posed, clip_from_world: Mat4, size: Vec2) -> [UVec2; 2] {
    let (mut min, mut max) = (size, Vec2::ZERO);
    for point in posed.solid_hull.iter().chain(&posed.ghost_hull) {
        let clip = clip_from_world * point.extend(1.0);
        if clip.w < clip.z {
            return [UVec2::ZERO, size.as_uvec2()];
        }
        let pixel = (clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * size;
        (min, max) = (min.min(pixel - 2.0), max.max(pixel + 3.0));
    }
    [min.as_uvec2(), max.min(size).as_uvec2()]
}

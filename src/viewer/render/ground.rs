//! The floor and terrain, and the shade that figures cast on them.

use glam::Vec3;
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::CompareFunction::Greater;
use wgpu::LoadOp::Clear;

use super::Quality;
use super::globals::Globals;
use super::gpu::{COLOR_FORMAT, DEPTH_FORMAT, Gpu};
use super::model::Uploads;
use super::pipeline::{
    Depth, Encoder, Layouts, Paint, Pass, Pipeline, shader, texture_binding, vertex_layout,
};
use crate::ground::GroundMesh;
use crate::viewer::scene::Frame;

const POSITIONS: [Option<wgpu::VertexBufferLayout>; 1] =
    [vertex_layout::<Vec3>(&wgpu::vertex_attr_array![0 => Float32x3])];

struct Triangles {
    positions: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
}

impl Triangles {
    fn new(gpu: &Gpu, positions: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        Self {
            positions: gpu.buffer(positions, wgpu::BufferUsages::VERTEX),
            indices: gpu.buffer(triangles, wgpu::BufferUsages::INDEX),
            index_count: 3 * triangles.len() as u32,
        }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, self.positions.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.index_count, 0, 0..1);
    }
}

/// The ground of one frame, ready to draw.
pub(super) struct Surfaces {
    floor: Triangles,
    /// Seen edge on, a floor that slopes a little would hide the soles.
    shows_floor: bool,
    terrain: Option<std::sync::Arc<Triangles>>,
}

pub(super) struct Ground {
    /// The figures' depth as the sun sees it.
    pub sun_depth: wgpu::TextureView,
    /// Their depth from below.
    pub underside_depth: wgpu::TextureView,
    /// Picks the highest ground over each texel of the shade map.
    ground_depth: wgpu::TextureView,
    rough_shade: wgpu::TextureView,
    shade: wgpu::TextureView,
    gather: (wgpu::RenderPipeline, wgpu::BindGroup),
    blur: (wgpu::RenderPipeline, wgpu::BindGroup),
    shade_group: wgpu::BindGroup,
    floor: wgpu::RenderPipeline,
    terrain: wgpu::RenderPipeline,
    terrains: Uploads<GroundMesh, Triangles>,
}

impl Ground {
    pub fn new(gpu: &Gpu, layouts: &Layouts, quality: Quality) -> Self {
        let sun_depth = gpu.map(quality.sun_texels(), DEPTH_FORMAT);
        let [underside_depth, ground_depth, rough_shade, shade] =
            [DEPTH_FORMAT, DEPTH_FORMAT, COLOR_FORMAT, COLOR_FORMAT]
                .map(|format| gpu.map(quality.patch_texels(), format));
        let depth_maps = gpu.layout(&[texture_binding(false); 2]);
        let terrain = Pipeline {
            shader: &shader!(gpu, "ground"),
            groups: &[&layouts.globals, &layouts.sampled],
            constants: &quality.shader_constants(),
            buffers: &POSITIONS,
            vertex: "ground_vertex",
            fragment: Some(("terrain", Paint::Replace)),
            depth: Depth::Write(Greater),
            cull: None,
            samples: quality.samples(),
        };
        // From underneath the floor is left out, so the soles can be inspected.
        let floor = Pipeline {
            fragment: Some(("level_floor", Paint::Replace)),
            cull: Some(wgpu::Face::Back),
            ..terrain
        };
        let gather = Pipeline {
            shader: &shader!(gpu, "shade"),
            groups: &[&layouts.globals, &depth_maps],
            fragment: Some(("gather", Paint::Replace)),
            samples: 1,
            ..terrain
        };
        let blur_groups = [&layouts.globals, &layouts.loaded];
        let blur_shader = shader!(gpu, "blur");
        let blur = Pipeline::covering(&blur_shader, &blur_groups, ("blur", Paint::Replace));
        let blur = Pipeline { constants: terrain.constants, ..blur }.build(gpu);
        let sampler = gpu.linear_sampler([wgpu::AddressMode::ClampToEdge; 2]);
        Self {
            gather: (
                gather.build(gpu),
                gpu.bind(&depth_maps, [TextureView(&sun_depth), TextureView(&underside_depth)]),
            ),
            blur: (blur, gpu.bind(&layouts.loaded, [TextureView(&rough_shade)])),
            shade_group: gpu.bind(&layouts.sampled, [TextureView(&shade), Sampler(&sampler)]),
            floor: floor.build(gpu),
            terrain: terrain.build(gpu),
            terrains: Uploads::new(),
            sun_depth,
            underside_depth,
            ground_depth,
            rough_shade,
            shade,
        }
    }

    /// Uploads the ground of `frame`. The floor reaches as far as the fog lets anyone see.
    pub fn surfaces(&mut self, gpu: &Gpu, frame: &Frame, globals: &Globals) -> Surfaces {
        let terrain = frame.terrain.as_ref().filter(|terrain| {
            !terrain.triangles.is_empty()
                && gpu.can_hold::<Vec3>(terrain.positions.len().max(terrain.triangles.len()))
        });
        // Level terrain at the floor's own height must not flicker through it.
        let gap = if terrain.is_some() { 0.002 } else { 0.0 };
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)]
            .map(|(x, z)| globals.eye + Vec3::new(x, 0.0, z) * globals.fog_distance)
            .map(|corner| corner.with_y(frame.floor.height_at(corner) - gap));
        Surfaces {
            shows_floor: !frame.camera.is_edge_on(),
            floor: Triangles::new(gpu, &corners, &[[0, 1, 2], [0, 2, 3]]),
            terrain: terrain.map(|mesh| {
                self.terrains.get(mesh, || Triangles::new(gpu, &mesh.positions, &mesh.triangles))
            }),
        }
    }

    /// Turns the two depth maps, once they are drawn, into shade on the ground.
    pub fn cast_shade(&self, encoder: &mut Encoder, surfaces: &Surfaces) {
        let clear = Clear(wgpu::Color::TRANSPARENT);
        let depth = Some((&self.ground_depth, Clear(0.0)));
        let mut pass = encoder.begin(Pass { color: Some((&self.rough_shade, clear)), depth, resolve: None });
        pass.set_bind_group(1, &self.gather.1, &[]);
        for surface in surfaces.terrain.as_deref().into_iter().chain([&surfaces.floor]) {
            surface.draw(&mut pass, &self.gather.0);
        }
        drop(pass);

        let mut pass = encoder.begin(Pass { color: Some((&self.shade, clear)), ..Pass::default() });
        pass.set_pipeline(&self.blur.0);
        pass.set_bind_group(1, &self.blur.1, &[]);
        pass.draw(0..3, 0..1);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, surfaces: &Surfaces) {
        pass.set_bind_group(1, &self.shade_group, &[]);
        if let Some(terrain) = &surfaces.terrain {
            terrain.draw(pass, &self.terrain);
        }
        if surfaces.shows_floor {
            surfaces.floor.draw(pass, &self.floor);
        }
    }
}

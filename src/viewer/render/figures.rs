//! Poses figures and draws them.

use std::collections::HashMap;

use glam::{Affine3A, Mat4, UVec2, Vec3, Vec4};
use wgpu::BindingResource::{Buffer, TextureView};
use wgpu::CompareFunction::{Equal, Greater, Less};
use wgpu::util::DeviceExt;

use super::Quality;
use super::gpu::{Gpu, describe};
use super::model::{GpuMesh, GpuModel, Needs, Uploads, VERTEX_BUFFERS, morphed_shapes, rest_weights};
use super::pipeline::{Depth, Layouts, Paint, Pipeline, shader, texture_binding, uniform_binding};
use crate::anim::{Mesh, Model};
use crate::viewer::scene::{Bounds, Figure};

/// As in `shaders/figure.wgsl`.
const MATRICES_PER_LINE: usize = 256;
/// The colour of a mesh with no material.
const CLAY: Vec4 = Vec4::new(0.5, 0.48, 0.45, 1.0);

/// One mesh's uniforms, padded to the alignment of a dynamic offset.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Draw {
    base_color: Vec4,
    alpha_cutoff: f32,
    first_matrix: u32,
    ceiling: f32,
    padding: f32,
    more_padding: [Vec4; 14],
}

impl Draw {
    fn new(model: &Model, mesh: &Mesh, first_matrix: usize) -> Self {
        let material = mesh.material.and_then(|index| model.materials.get(index));
        Self {
            base_color: material.map_or(CLAY, |material| material.base_color),
            alpha_cutoff: material.and_then(|material| material.alpha_cutoff).unwrap_or(-1.0),
            first_matrix: first_matrix as u32,
            ..bytemuck::Zeroable::zeroed()
        }
    }
}

/// The figures of one frame, ready to draw.
#[derive(Default)]
pub(super) struct Posed {
    /// Each mesh, and whether it is a ghost's.
    meshes: Vec<(GpuMesh, bool)>,
    skinning: Option<wgpu::BindGroup>,
    /// Points whose hull holds the solid figures.
    pub solid_hull: Vec<Vec3>,
    /// The same for the ghosts.
    pub ghost_hull: Vec<Vec3>,
    /// The largest figure's size against a person's, whatever its pose.
    pub scale: f32,
}

impl Posed {
    /// Takes in a mesh whose joints, each leading the vertices in one of `reach`, are at `world_from_mesh`.
    fn enclose(&mut self, reach: &[Option<Bounds>], world_from_mesh: &[Affine3A], is_ghost: bool) {
        let hull = if is_ghost { &mut self.ghost_hull } else { &mut self.solid_hull };
        let bound = Bounds::around(reach.iter().flatten().flat_map(|bounds| [bounds.min, bounds.max]));
        for (bounds, matrix) in reach.iter().zip(world_from_mesh) {
            let (Some(bounds), Some(bound)) = (bounds, bound) else { continue };
            hull.extend(bounds.corners().map(|corner| matrix.transform_point3(corner)));
            let metres = bound.size().max_element() * matrix.matrix3.determinant().abs().cbrt();
            self.scale = self.scale.max(metres / 1.75);
        }
    }
}

/// One of the ways in which a mesh is drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    FromSun,
    FromBelow,
    Solid,
    /// Goes first, so that only a ghost's nearest surface is blended.
    GhostDepth,
    Ghost,
}

pub(super) struct Figures {
    quality: Quality,
    models: Uploads<Model, GpuModel>,
    shader: wgpu::ShaderModule,
    /// Globals, skinning, the sun's depth and the texture.
    groups: [wgpu::BindGroupLayout; 4],
    sun_depth: wgpu::BindGroup,
    /// Each is built when it is first needed.
    pipelines: HashMap<(Role, Needs), wgpu::RenderPipeline>,
}

impl Figures {
    pub fn new(gpu: &Gpu, layouts: &Layouts, sun_depth: &wgpu::TextureView, quality: Quality) -> Self {
        let skinning = gpu.layout(&[texture_binding(false), uniform_binding(true)]);
        Self {
            quality,
            models: Uploads::new(),
            shader: shader!(gpu, "figure"),
            groups: [layouts.globals.clone(), skinning, layouts.loaded.clone(), layouts.sampled.clone()],
            sun_depth: gpu.bind(&layouts.loaded, [TextureView(sun_depth)]),
            pipelines: HashMap::new(),
        }
    }

    /// Uploads what `figures` need.
    pub fn pose(&mut self, gpu: &Gpu, layouts: &Layouts, figures: &[Figure]) -> Posed {
        let (mut posed, mut matrices, mut draws) = (Posed::default(), Vec::new(), Vec::new());
        for figure in figures {
            let uploaded = self.models.get(&figure.model, || GpuModel::new(gpu, layouts, &figure.model));
            for (index, mesh) in
                figure.model.meshes.iter().enumerate().filter(|(index, _)| !figure.hidden.contains(index))
            {
                let Some(mut buffers) = uploaded.meshes[index].clone() else { continue };
                let morph = figure.morph_weights.iter().find(|(node, _)| mesh.node == Some(*node));
                if let Some((_, weights)) = morph.filter(|(_, weights)| *weights != rest_weights(mesh)) {
                    buffers.shapes = morphed_shapes(gpu, mesh, &buffers.normals, weights);
                }
                let first = matrices.len();
                matrices.extend(mesh.skin.iter().map(|bound| {
                    *figure.world_from_joint.get(bound.joint).unwrap_or(&Affine3A::ZERO)
                        * bound.joint_from_mesh
                }));
                buffers.needs.back_faces |=
                    matrices[first..].iter().any(|matrix| matrix.matrix3.determinant() < 0.0);
                buffers.needs.cut_out |= figure.ceiling.is_some();
                let ceiling = figure.ceiling.unwrap_or(f32::MAX);
                draws.push(Draw { ceiling, ..Draw::new(&figure.model, mesh, first) });
                posed.enclose(&uploaded.reach[index], &matrices[first..], figure.is_ghost);
                posed.meshes.push((buffers, figure.is_ghost));
            }
        }
        // In steps, so that rounding in the pose cannot resize the shadow maps from frame to frame.
        posed.scale =
            if posed.scale.is_normal() { ((posed.scale.log2() * 2.0).round() / 2.0).exp2() } else { 1.0 };
        posed.skinning = (!draws.is_empty()).then(|| self.bind_skinning(gpu, &matrices, &draws));
        posed
    }

    fn bind_skinning(&self, gpu: &Gpu, matrices: &[Affine3A], draws: &[Draw]) -> wgpu::BindGroup {
        let rows_of = |&matrix: &Affine3A| [0, 1, 2].map(|row| Mat4::from(matrix).row(row));
        let mut rows: Vec<[Vec4; 3]> = matrices.iter().map(rows_of).collect();
        let lines = rows.len().div_ceil(MATRICES_PER_LINE);
        rows.resize(lines * MATRICES_PER_LINE, [Vec4::ZERO; 3]);
        let size = UVec2::new(3 * MATRICES_PER_LINE as u32, lines as u32);
        let descriptor =
            describe(size, wgpu::TextureFormat::Rgba32Float, wgpu::TextureUsages::TEXTURE_BINDING);
        let bytes = bytemuck::cast_slice(&rows);
        let texture = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), bytes);
        let buffer = &gpu.buffer(draws, wgpu::BufferUsages::UNIFORM);
        let one_draw =
            wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(size_of::<Draw>() as u64) };
        gpu.bind(&self.groups[1], [TextureView(&texture.create_view(&Default::default())), Buffer(one_draw)])
    }

    /// Draws the meshes of `posed` that play `role`.
    pub fn draw(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass, posed: &Posed, role: Role) {
        let ghosts = matches!(role, Role::GhostDepth | Role::Ghost);
        for (index, (mesh, _)) in posed.meshes.iter().enumerate().filter(|(_, mesh)| mesh.1 == ghosts) {
            if !self.pipelines.contains_key(&(role, mesh.needs)) {
                self.pipelines.insert((role, mesh.needs), self.pipeline(gpu, role, mesh.needs));
            }
            pass.set_pipeline(&self.pipelines[&(role, mesh.needs)]);
            pass.set_bind_group(1, &posed.skinning, &[(index * size_of::<Draw>()) as u32]);
            if !matches!(role, Role::FromSun | Role::FromBelow) {
                pass.set_bind_group(2, &self.sun_depth, &[]);
                pass.set_bind_group(3, &mesh.texture, &[]);
            }
            pass.set_vertex_buffer(0, mesh.shapes.slice(..));
            pass.set_vertex_buffer(1, mesh.skins.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..mesh.index_count, 0, 0..1);
        }
    }

    fn pipeline(&self, gpu: &Gpu, role: Role, needs: Needs) -> wgpu::RenderPipeline {
        let own_constants = [
            ("INFLUENCES", if needs.many_influences { 8.0 } else { 4.0 }),
            ("IS_TEXTURED", needs.texture.into()),
            ("IS_CUT_OUT", needs.cut_out.into()),
        ];
        let groups = self.groups.each_ref();
        let solid = Pipeline {
            shader: &self.shader,
            groups: &groups,
            constants: &[&own_constants[..], &self.quality.shader_constants()].concat(),
            buffers: &VERTEX_BUFFERS,
            vertex: "solid_vertex",
            fragment: Some(("solid", Paint::Replace)),
            depth: Depth::Write(Greater),
            cull: (!needs.back_faces).then_some(wgpu::Face::Back),
            samples: self.quality.samples(),
        };
        // Both maps' views keep X and Y and look along +Z, which mirrors them.
        let cull = (!needs.back_faces).then_some(wgpu::Face::Front);
        let map = Pipeline {
            groups: &groups[..2],
            fragment: None,
            depth: Depth::Write(Less),
            cull,
            samples: 1,
            ..solid
        };
        let ghost = Pipeline { vertex: "ghost_vertex", ..solid };
        let pipeline = match role {
            Role::FromSun => Pipeline { vertex: "from_sun", ..map },
            Role::FromBelow => Pipeline { vertex: "from_below", ..map },
            Role::Solid => solid,
            Role::GhostDepth => Pipeline { fragment: Some(("ghost", Paint::Nothing)), ..ghost },
            Role::Ghost => {
                Pipeline { fragment: Some(("ghost", Paint::Blend)), depth: Depth::Test(Equal), ..ghost }
            }
        };
        pipeline.build(gpu)
    }
}

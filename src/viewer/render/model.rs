//! Meshes and textures on the GPU.

use crate::anim::Wrap;
use std::collections::HashSet;
use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2, Vec3, Vec4};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::util::DeviceExt;

use super::gpu::{Gpu, describe};
use super::normals;
use super::pipeline::{Layouts, vertex_layout};
use crate::anim::{MAX_INFLUENCES, Mesh, Model, Texture};
use crate::viewer::scene::Bounds;

/// The part of a vertex that morphs change.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Shape {
    position: Vec3,
    normal: Vec3,
}

/// The rest of a vertex.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Skin {
    joints: [u16; MAX_INFLUENCES],
    weights: [f32; MAX_INFLUENCES],
    uv: Vec2,
    color: [f32; 4],
}

pub(super) const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    vertex_layout::<Shape>(&wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3]),
    vertex_layout::<Skin>(&wgpu::vertex_attr_array![
        2 => Uint16x4, 3 => Uint16x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x2, 7 => Float32x4
    ]),
];

/// Copies on the GPU of shared values, kept for as long as the values live.
pub(super) struct Uploads<Source, Uploaded>(Vec<(Weak<Source>, Arc<Uploaded>)>);

impl<Source, Uploaded> Uploads<Source, Uploaded> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn get(&mut self, source: &Arc<Source>, upload: impl FnOnce() -> Uploaded) -> Arc<Uploaded> {
        self.0.retain(|(kept, _)| kept.strong_count() > 0);
        if let Some((_, uploaded)) = self.0.iter().find(|(kept, _)| kept.as_ptr() == Arc::as_ptr(source)) {
            return uploaded.clone();
        }
        let uploaded = Arc::new(upload());
        self.0.push((Arc::downgrade(source), uploaded.clone()));
        uploaded
    }
}

/// What a mesh asks of its pipelines.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Needs {
    pub many_influences: bool,
    pub texture: bool,
    pub cut_out: bool,
    /// It has open edges, or is mirrored, so its back faces can be seen.
    pub back_faces: bool,
}

#[derive(Clone)]
pub(super) struct GpuMesh {
    pub needs: Needs,
    pub shapes: wgpu::Buffer,
    pub skins: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub normals: Arc<[Vec3]>,
    pub texture: wgpu::BindGroup,
}

pub(super) struct GpuModel {
    /// `None` for a mesh with no triangles, or more than the adapter can hold.
    pub meshes: Vec<Option<GpuMesh>>,
    /// For each mesh and each joint of its skin, the mesh-space box of the vertices that it leads.
    pub reach: Vec<Vec<Option<Bounds>>>,
}

impl GpuModel {
    pub fn new(gpu: &Gpu, layouts: &Layouts, model: &Model) -> Self {
        let bind = |view: &wgpu::TextureView, wrap: [Wrap; 2]| {
            let sampler = gpu.linear_sampler(wrap.map(|wrap| match wrap {
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
                Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            }));
            gpu.bind(&layouts.sampled, [TextureView(view), Sampler(&sampler)])
        };
        let white = bind(&upload_texture(gpu, None), Default::default());
        let views: Vec<_> = model.textures.iter().map(|texture| upload_texture(gpu, Some(texture))).collect();
        let textured =
            |material: &crate::anim::Material| Some(bind(views.get(material.texture?)?, material.wrap));
        let textures: Vec<_> = model.materials.iter().map(textured).collect();
        let all_edges: HashSet<_> = model.meshes.iter().flat_map(edges).collect();
        let upload = |mesh: &Mesh| {
            let material = mesh.material.and_then(|index| model.materials.get(index));
            let texture = mesh.material.and_then(|index| textures.get(index)?.as_ref());
            let cut_out = material.is_some_and(|material| material.alpha_cutoff.is_some());
            let normals = normals::outward(mesh);
            let fits = gpu.can_hold::<Skin>(mesh.positions.len()) && gpu.can_hold::<u32>(mesh.indices.len());
            (fits && !mesh.indices.is_empty()).then(|| GpuMesh {
                needs: Needs {
                    many_influences: mesh.influences.iter().any(|influences| influences.weights[4] > 0.0),
                    texture: texture.is_some(),
                    cut_out,
                    back_faces: cut_out
                        || edges(mesh).any(|[from, to]| !all_edges.contains(&[to, from]))
                        || normals::is_wound_inward(mesh),
                },
                shapes: morphed_shapes(gpu, mesh, &normals, &rest_weights(mesh)),
                skins: gpu.buffer(&skins(mesh), wgpu::BufferUsages::VERTEX),
                indices: gpu.buffer(&mesh.indices, wgpu::BufferUsages::INDEX),
                normals,
                index_count: mesh.indices.len() as u32,
                texture: texture.unwrap_or(&white).clone(),
            })
        };
        Self {
            meshes: model.meshes.iter().map(upload).collect(),
            reach: model.meshes.iter().map(reach).collect(),
        }
    }
}

pub(super) fn rest_weights(mesh: &Mesh) -> Vec<f32> {
    mesh.morph_targets.iter().map(|target| target.rest_weight).collect()
}

/// A vertex buffer of `mesh`'s positions and normals, with its morph targets blended in.
pub(super) fn morphed_shapes(gpu: &Gpu, mesh: &Mesh, normals: &[Vec3], weights: &[f32]) -> wgpu::Buffer {
    let mut shapes: Vec<_> =
        mesh.positions.iter().zip(normals).map(|(&position, &normal)| Shape { position, normal }).collect();
    for (target, &weight) in mesh.morph_targets.iter().zip(weights).filter(|&(_, &weight)| weight != 0.0) {
        for (shape, &offset) in shapes.iter_mut().zip(&target.positions) {
            shape.position += offset * weight;
        }
        for (shape, &offset) in shapes.iter_mut().zip(&target.normals) {
            shape.normal += offset * weight;
        }
    }
    gpu.buffer(&shapes, wgpu::BufferUsages::VERTEX)
}

/// Each triangle's edges, by the places of their ends, since a seam doubles its vertices.
fn edges(mesh: &Mesh) -> impl Iterator<Item = [[u32; 3]; 2]> {
    let place = |index: u32| (mesh.positions[index as usize] + 0.0).to_array().map(f32::to_bits);
    mesh.indices
        .as_chunks()
        .0
        .iter()
        .flat_map(move |&[a, b, c]| [[a, b], [b, c], [c, a]].map(|ends| ends.map(place)))
}

fn skins(mesh: &Mesh) -> Vec<Skin> {
    let skins = mesh.influences.iter().enumerate().map(|(vertex, influences)| Skin {
        joints: influences.joints,
        weights: influences.weights,
        uv: mesh.uvs.get(vertex).copied().unwrap_or_default(),
        color: mesh.colors.get(vertex).unwrap_or(&Vec4::ONE).to_array(),
    });
    skins.collect()
}

fn reach(mesh: &Mesh) -> Vec<Option<Bounds>> {
    let mut led = vec![Vec::new(); mesh.skin.len()];
    for (&position, influences) in mesh.positions.iter().zip(&mesh.influences) {
        led[usize::from(influences.joints[0])].push(position);
    }
    led.into_iter().map(Bounds::around).collect()
}

/// Textures are drawn at no more than this many pixels a side, which bounds the memory that they take.
const LARGEST_DRAWN: u32 = 2048;

/// Uploads `texture` with all its smaller levels. One that is missing or broken is white.
fn upload_texture(gpu: &Gpu, texture: Option<&Texture>) -> wgpu::TextureView {
    let side = LARGEST_DRAWN.min(gpu.largest_side());
    let picture = match texture.and_then(|texture| crate::formats::textures::decode(texture).ok()) {
        Some(large) if large.width().max(large.height()) > side => large.thumbnail(side, side).into_rgba8(),
        Some(picture) => picture.into_rgba8(),
        None => image::RgbaImage::from_pixel(1, 1, image::Rgba([255; 4])),
    };
    let halve = |level: &image::DynamicImage| {
        let size = UVec2::new(level.width(), level.height());
        (size.max_element() > 1).then(|| level.thumbnail_exact((size.x / 2).max(1), (size.y / 2).max(1)))
    };
    let levels: Vec<_> = std::iter::successors(Some(picture.into()), halve).collect();
    let size = UVec2::new(levels[0].width(), levels[0].height());
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: levels.len() as u32,
        ..describe(size, wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureUsages::TEXTURE_BINDING)
    };
    let bytes = levels.iter().map(image::DynamicImage::as_bytes).collect::<Vec<_>>().concat();
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &bytes)
        .create_view(&Default::default())
}

//! Polygons as skinned triangles.

use std::collections::HashMap;

use glam::{Affine3A, DVec3, Vec2, Vec3};

use super::values::{affine, joint_of, vector};
use crate::anim::{Influences, Mesh, MorphTarget, SkinJoint};
use crate::formats::error::{Problem, Result};
use crate::formats::limits;

pub(super) fn read(scene: &ufbx::Scene) -> Result<Vec<Mesh>> {
    limits::VERTICES.check(
        shown_meshes(scene).map(|(_, mesh)| mesh.num_vertices * (1 + blend_shapes(mesh).count())).sum(),
    )?;
    let mut meshes = Vec::new();
    for (node, source) in shown_meshes(scene) {
        let binding = Binding::new(node, source);
        for part in source.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let mesh = read_part(node, source, part, &binding);
            if !mesh.positions.iter().all(|position| position.is_finite())
                || !mesh.skin.iter().all(|entry| entry.joint_from_mesh.is_finite())
            {
                return Err(Problem::Invalid(format!("the mesh of \"{}\" is not finite", node.element.name)));
            }
            meshes.push(mesh);
        }
    }
    Ok(meshes)
}

/// Of several levels of detail, only the first is shown.
pub(super) fn shown_meshes(scene: &ufbx::Scene) -> impl Iterator<Item = (&ufbx::Node, &ufbx::Mesh)> {
    let is_lower_detail = |node: &ufbx::Node| {
        let group = node.parent.as_deref().filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup);
        group.is_some_and(|group| joint_of(&group.children[0]) != joint_of(node))
    };
    let is_shown = move |node: &&ufbx::Node| {
        node.visible
            && !std::iter::successors(Some(*node), |node| node.parent.as_deref()).any(is_lower_detail)
    };
    (&scene.nodes)
        .into_iter()
        .filter(|node| node.mesh.is_some())
        .filter(is_shown)
        .filter_map(|node| Some((node, node.mesh.as_deref()?)))
}

/// Each blend channel with its full shape. In-between shapes are left out.
pub(super) fn blend_shapes(
    mesh: &ufbx::Mesh,
) -> impl Iterator<Item = (&ufbx::BlendChannel, &ufbx::BlendShape)> {
    let channels = mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter());
    channels.filter_map(|channel| Some((&**channel, channel.target_shape.as_deref()?)))
}

/// Games keep masks in vertex colours, so those are the look only of a mesh whose materials are all plain white.
pub(super) fn is_painted(mesh: &ufbx::Mesh) -> bool {
    let is_blank = |base: &ufbx::MaterialMap| {
        base.texture.is_none() && [base.value_vec4.x, base.value_vec4.y, base.value_vec4.z] == [1.0; 3]
    };
    mesh.vertex_color.exists
        && !mesh.materials.is_empty()
        && mesh.materials.iter().all(|it| is_blank(&it.pbr.base_color))
}

/// A mesh's skin, and the joints that move each of its control points.
struct Binding {
    skin: Vec<SkinJoint>,
    influences: Vec<Influences>,
}

impl Binding {
    fn new(node: &ufbx::Node, mesh: &ufbx::Mesh) -> Self {
        let mut skin: Vec<SkinJoint> = Vec::new();
        let mut slot_of = |joint: usize, joint_from_mesh: Affine3A| {
            let slot = skin.iter().position(|entry| entry.joint == joint).unwrap_or(skin.len());
            if slot == skin.len() {
                skin.push(SkinJoint { joint, joint_from_mesh });
            }
            slot as u16
        };
        let mut pairs: Vec<Vec<(u16, f32)>> = vec![Vec::new(); mesh.num_vertices];
        for cluster in mesh.skin_deformers.iter().take(1).flat_map(|deformer| deformer.clusters.iter()) {
            let Some(bone) = &cluster.bone_node else { continue };
            let slot = slot_of(joint_of(bone), affine(&cluster.geometry_to_bone));
            for (&vertex, &weight) in
                cluster.vertices.iter().zip(cluster.weights.iter()).filter(|(_, weight)| **weight > 0.0)
            {
                if let Some(pairs) = pairs.get_mut(vertex as usize) {
                    pairs.push((slot, weight as f32));
                }
            }
        }
        // What no bone moves follows the mesh's own node.
        for pairs in pairs.iter_mut().filter(|pairs| pairs.is_empty()) {
            pairs.push((slot_of(joint_of(node), affine(&node.geometry_to_node)), 1.0));
        }
        Self { skin, influences: pairs.into_iter().map(Influences::from_pairs).collect() }
    }
}

fn read_part(node: &ufbx::Node, source: &ufbx::Mesh, part: &ufbx::MeshPart, binding: &Binding) -> Mesh {
    let material = node.materials.get(part.index as usize).map(|material| material.element.typed_id as usize);
    let mut mesh =
        Mesh { skin: binding.skin.clone(), material, node: Some(joint_of(node)), ..Mesh::default() };
    // FBX stores normals and UVs by corner; corners that agree in everything become one vertex.
    let mut vertex_of_corner: HashMap<(usize, [u32; 8]), u32> = HashMap::new();
    let (mut points, is_painted) = (Vec::new(), is_painted(source));
    let mut corners = Vec::new();
    for &face in part.face_indices.iter() {
        ufbx::triangulate_face_vec(&mut corners, source, source.faces[face as usize]);
        for corner in corners.iter().map(|&corner| corner as usize) {
            let point = source.vertex_indices[corner] as usize;
            let normal = if source.vertex_normal.exists {
                vector(source.vertex_normal[corner]).normalize_or(Vec3::Y)
            } else {
                Vec3::Y
            };
            let uv = source
                .vertex_uv
                .exists
                .then(|| source.vertex_uv[corner])
                .map(|uv| Vec2::new(uv.x as f32, 1.0 - uv.y as f32));
            let uv = uv.filter(|uv| uv.is_finite()).unwrap_or_default();
            let color = is_painted
                .then(|| source.vertex_color[corner])
                .map(|it| DVec3::new(it.x, it.y, it.z).as_vec3().max(Vec3::ZERO).min(Vec3::ONE));
            let [red, green, blue] = color.unwrap_or_default().to_array();
            let key = (point, [normal.x, normal.y, normal.z, uv.x, uv.y, red, green, blue].map(f32::to_bits));
            mesh.indices.push(*vertex_of_corner.entry(key).or_insert_with(|| {
                points.push(point);
                mesh.normals.push(normal);
                mesh.uvs.push(uv);
                mesh.colors.extend(color.map(|color| color.extend(1.0)));
                points.len() as u32 - 1
            }));
        }
    }
    mesh.positions = points.iter().map(|&point| vector(source.vertices[point])).collect();
    mesh.influences = points.iter().map(|&point| binding.influences[point]).collect();
    let target = |(channel, shape): (&ufbx::BlendChannel, &ufbx::BlendShape)| MorphTarget {
        positions: points
            .iter()
            .map(|&point| vector(ufbx::get_blend_shape_vertex_offset(shape, point)))
            .collect(),
        normals: Vec::new(),
        rest_weight: channel.weight as f32,
    };
    mesh.morph_targets = blend_shapes(source).map(target).collect();
    mesh
}

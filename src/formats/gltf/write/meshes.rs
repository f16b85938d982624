//! A model as meshes, skins and materials.

use crate::formats::gltf::details::ROUGHNESS;
use bytemuck::cast_slice;
use glam::{Affine3A, Mat4, Vec3};
use gltf::json::accessor::{ComponentType, Type};
use serde_json::{Value, json};

use super::binary::{Builder, INDICES, VERTICES};
use crate::anim::{MAX_INFLUENCES, Material, Mesh, Model, Skeleton, SkinJoint, Wrap};
use crate::formats::details::{Details, objects};
use crate::formats::error::Result;
use crate::formats::gltf::json::append;
use crate::formats::textures::portable;

/// A node whose morph weights follow the tracks of `joint`.
pub(super) struct MorphHolder {
    pub(super) joint: usize,
    pub(super) node: usize,
    pub(super) targets: usize,
}

pub(super) fn add_model(
    builder: &mut Builder,
    model: &Model,
    skeleton: &Skeleton,
    details: &Details,
) -> Result<Vec<MorphHolder>> {
    for texture in &model.textures {
        let (file, format) = portable(texture)?;
        let view = builder.view(&file, None);
        append(&mut builder.json, "images", json!({"bufferView": view, "mimeType": format.to_mime_type()}));
    }
    for material in &model.materials {
        let texture = material.texture.map(|image| add_texture(&mut builder.json, image, material.wrap));
        append(&mut builder.json, "materials", material_json(material, texture));
    }
    let mut holders = Vec::new();
    let mut skins: Vec<&[SkinJoint]> = Vec::new();
    for parts in objects(model) {
        let first = &parts[0];
        let mut mesh =
            json!({"primitives": parts.iter().map(|part| primitive(builder, part)).collect::<Value>()});
        let node = holder_node(&mut builder.json, first, skeleton);
        if !first.morph_targets.is_empty() {
            mesh["weights"] = first.morph_targets.iter().map(|target| target.rest_weight).collect();
            if let names @ [_, ..] = details.shape_names_of(first) {
                mesh["extras"] = json!({"targetNames": names});
            }
            holders.extend(first.node.map(|joint| MorphHolder {
                joint,
                node,
                targets: first.morph_targets.len(),
            }));
        }
        builder.json["nodes"][node]["mesh"] = append(&mut builder.json, "meshes", mesh).into();
        if !is_rigid(first) {
            let skin = skins.iter().position(|&skin| skin == first.skin).unwrap_or_else(|| {
                skins.push(&first.skin);
                add_skin(builder, &first.skin, skeleton)
            });
            builder.json["nodes"][node]["skin"] = skin.into();
        }
    }
    Ok(holders)
}

fn is_rigid(mesh: &Mesh) -> bool {
    mesh.skin.len() == 1 && mesh.skin[0].joint_from_mesh == Affine3A::IDENTITY
}

/// The mesh's own node where that can hold it, or else a new one.
fn holder_node(json: &mut Value, mesh: &Mesh, skeleton: &Skeleton) -> usize {
    let fits = |&node: &usize| {
        json["nodes"][node]["mesh"].is_null()
            && if is_rigid(mesh) { mesh.skin[0].joint == node } else { !skeleton.joints[node].is_bone }
    };
    if let Some(node) = mesh.node.filter(fits) {
        return node;
    }
    let node = append(json, "nodes", json!({"name": "Body"}));
    if is_rigid(mesh) {
        append(&mut json["nodes"][mesh.skin[0].joint], "children", node.into());
    } else {
        append(&mut json["scenes"][0], "nodes", node.into());
    }
    node
}

/// Importers make bones only of a skin's joints, so bones that move no vertex are listed too.
fn add_skin(builder: &mut Builder, skin: &[SkinJoint], skeleton: &Skeleton) -> usize {
    let mut bound: Vec<Option<Affine3A>> = vec![None; skeleton.joints.len()];
    skin.iter().for_each(|entry| bound[entry.joint] = Some(entry.joint_from_mesh));
    let mut listed = skin.to_vec();
    for (index, joint) in skeleton.joints.iter().enumerate() {
        if bound[index].is_none() {
            let parent_from_mesh =
                joint.parent.and_then(|parent| bound[parent]).unwrap_or(Affine3A::IDENTITY);
            let joint_from_mesh = Some(joint.rest.to_affine().inverse() * parent_from_mesh)
                .filter(Affine3A::is_finite)
                .unwrap_or(parent_from_mesh);
            bound[index] = Some(joint_from_mesh);
            listed.extend(joint.is_bone.then_some(SkinJoint { joint: index, joint_from_mesh }));
        }
    }
    let matrices: Vec<Mat4> = listed.iter().map(|entry| entry.joint_from_mesh.into()).collect();
    let matrices = builder.floats(cast_slice(&matrices), Type::Mat4, None);
    let joints: Value = listed.iter().map(|entry| entry.joint).collect();
    append(&mut builder.json, "skins", json!({"joints": joints, "inverseBindMatrices": matrices}))
}

fn primitive(builder: &mut Builder, mesh: &Mesh) -> Value {
    let normals: Vec<Vec3> = mesh.normals.iter().map(|normal| normal.normalize_or(Vec3::Y)).collect();
    let mut attributes =
        json!({"POSITION": builder.bounded_floats(cast_slice(&mesh.positions), Type::Vec3, VERTICES)});
    let optional = [
        ("NORMAL", cast_slice(&normals), Type::Vec3),
        ("TEXCOORD_0", cast_slice(&mesh.uvs), Type::Vec2),
        ("COLOR_0", cast_slice(&mesh.colors), Type::Vec4),
    ];
    for (name, values, shape) in
        optional.into_iter().filter(|(_, values, _): &(_, &[f32], _)| !values.is_empty())
    {
        attributes[name] = builder.floats(values, shape, VERTICES).into();
    }
    let is_used =
        |set: &usize| !is_rigid(mesh) && mesh.influences.iter().any(|vertex| vertex.weights[4 * set] > 0.0);
    for set in (0..MAX_INFLUENCES / 4).filter(is_used) {
        let joints: Vec<u16> =
            mesh.influences.iter().flat_map(|vertex| &vertex.joints[4 * set..][..4]).copied().collect();
        let weights: Vec<f32> =
            mesh.influences.iter().flat_map(|vertex| &vertex.weights[4 * set..][..4]).copied().collect();
        attributes[format!("JOINTS_{set}")] =
            builder.accessor(cast_slice(&joints), ComponentType::U16, Type::Vec4, VERTICES).into();
        attributes[format!("WEIGHTS_{set}")] = builder.floats(&weights, Type::Vec4, VERTICES).into();
    }
    let indices = builder.accessor(cast_slice(&mesh.indices), ComponentType::U32, Type::Scalar, INDICES);
    let mut primitive = json!({"attributes": attributes, "indices": indices});
    if let Some(material) = mesh.material {
        primitive["material"] = material.into();
    }
    for target in &mesh.morph_targets {
        let mut offsets =
            json!({"POSITION": builder.bounded_floats(cast_slice(&target.positions), Type::Vec3, VERTICES)});
        if !target.normals.is_empty() {
            offsets["NORMAL"] = builder.floats(cast_slice(&target.normals), Type::Vec3, VERTICES).into();
        }
        append(&mut primitive, "targets", offsets);
    }
    primitive
}

fn material_json(material: &Material, texture: Option<usize>) -> Value {
    let mut surface =
        json!({"baseColorFactor": material.base_color, "metallicFactor": 0, "roughnessFactor": ROUGHNESS});
    if let Some(texture) = texture {
        surface["baseColorTexture"] = json!({"index": texture});
    }
    let mut json = json!({"name": material.name, "pbrMetallicRoughness": surface});
    if let Some(cutoff) = material.alpha_cutoff {
        json["alphaMode"] = "MASK".into();
        json["alphaCutoff"] = cutoff.into();
    }
    json
}

fn add_texture(json: &mut Value, image: usize, wrap: [Wrap; 2]) -> usize {
    let [across, down] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => gltf::json::texture::REPEAT,
        Wrap::Mirror => gltf::json::texture::MIRRORED_REPEAT,
        Wrap::Clamp => gltf::json::texture::CLAMP_TO_EDGE,
    });
    let sampler = append(json, "samplers", json!({"wrapS": across, "wrapT": down}));
    append(json, "textures", json!({"source": image, "sampler": sampler}))
}

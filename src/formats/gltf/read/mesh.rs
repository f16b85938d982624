//! Primitives as skinned meshes.

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use gltf::json::Node;
use serde_json::Value;

use super::accessor::{Accessors, fault};
use super::nodes::Hierarchy;
use super::{compression, material, shown};
use crate::anim::{Influences, Mesh, MorphTarget, SkinJoint};
use crate::formats::error::{Problem, Result};
use crate::formats::gltf::json::{as_index, items, lookup};
use crate::formats::limits;
use crate::warning::{Warning, WarningKind};

const TRIANGLES: u64 = 4;
const TRIANGLE_STRIP: u64 = 5;
const TRIANGLE_FAN: u64 = 6;

pub(super) fn read(
    json: &Value,
    accessors: &Accessors,
    hierarchy: &Hierarchy,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Mesh>> {
    let shown = shown::mesh_nodes(json, hierarchy)?;
    shown::check_size(&shown, accessors, hierarchy)?;
    let (mut meshes, mut vertices) = (Vec::new(), 0);
    for shown::MeshNode { joint, node, mesh: source } in shown {
        let holder = Holder {
            joint,
            skin: read_skin(node, accessors, hierarchy)?,
            weights: rest_weights(node, source),
        };
        let label = format!("the mesh of \"{}\"", hierarchy.skeleton.joints[joint].name);
        for primitive in items(&source["primitives"]) {
            match Primitive::open(primitive, accessors).and_then(|primitive| primitive.read(json, &holder)) {
                Ok(mesh) if mesh.indices.is_empty() => {}
                Ok(mesh) => {
                    vertices += mesh.positions.len() * (1 + mesh.morph_targets.len()) + mesh.skin.len();
                    limits::VERTICES.check(vertices)?;
                    meshes.push(mesh);
                }
                Err(Problem::Unsupported(why)) => {
                    warnings.push(WarningKind::LeftOut.warn(format!("part of {label} is not shown: {why}")))
                }
                Err(problem) => return Err(problem.within(&label)),
            }
        }
    }
    Ok(meshes)
}

/// What a node adds to each primitive of its mesh.
struct Holder {
    joint: usize,
    skin: Vec<SkinJoint>,
    weights: Vec<f32>,
}

fn rest_weights(node: &Node, mesh: &Value) -> Vec<f32> {
    let shared =
        || items(&mesh["weights"]).iter().map(|weight| weight.as_f64().unwrap_or_default() as f32).collect();
    node.weights.clone().unwrap_or_else(shared)
}

fn read_skin(node: &Node, accessors: &Accessors, hierarchy: &Hierarchy) -> Result<Vec<SkinJoint>> {
    let Some(index) = node.skin else { return Ok(Vec::new()) };
    let skin = lookup(&hierarchy.skins, index.value(), "skins")?;
    limits::JOINTS.check(skin.joints.len())?;
    let mut matrices = vec![Affine3A::IDENTITY; skin.joints.len()];
    if let Some(index) = skin.inverse_bind_matrices.map(|accessor| accessor.value()) {
        let values = accessors.floats(index)?;
        if values.len() < 16 * matrices.len() {
            return Err(fault(index, "it has fewer matrices than its skin has joints"));
        }
        matrices = values
            .chunks_exact(16)
            .map(|matrix| Affine3A::from_mat4(Mat4::from_cols_slice(matrix)))
            .collect();
    }
    (skin.joints.iter().zip(matrices))
        .map(|(node, joint_from_mesh)| {
            Ok(SkinJoint { joint: hierarchy.joint(node.value())?, joint_from_mesh })
        })
        .collect()
}

/// A primitive's attributes, wherever they are stored.
struct Primitive<'a> {
    json: &'a Value,
    accessors: &'a Accessors,
    /// The decoded mesh, and the ID in it of each attribute.
    draco: Option<(draco_core::Mesh, &'a Value)>,
}

impl<'a> Primitive<'a> {
    fn open(json: &'a Value, accessors: &'a Accessors) -> Result<Self> {
        let extension = &json["extensions"]["KHR_draco_mesh_compression"];
        let mut draco = None;
        if let Some(view) = as_index(&extension["bufferView"]) {
            let mesh = compression::decode_draco(&accessors.view(view)?)
                .map_err(|why| Problem::Unsupported(format!("its Draco data cannot be decoded ({why})")))?;
            draco = Some((mesh, &extension["attributes"]));
        } else if !as_index(&json["attributes"]["POSITION"])
            .map_or(Ok(false), |index| accessors.has_data(index))?
        {
            return Err(Problem::Unsupported(
                "its positions are missing, or stored by an unknown extension".into(),
            ));
        }
        Ok(Self { json, accessors, draco })
    }

    /// The numbers of the attribute `name`, and how many there are to a vertex.
    fn attribute(&self, name: &str) -> Result<Option<(Vec<f32>, usize)>> {
        let Some(index) = as_index(&self.json["attributes"][name]) else { return Ok(None) };
        let width = self.accessors.width(index)?;
        let packed = self.draco.as_ref().and_then(|(mesh, ids)| {
            Some(
                mesh.attribute_by_unique_id(ids[name].as_u64()?.try_into().ok()?)?
                    .read_f32s(mesh.num_points(), width),
            )
        });
        let Some(mut values) = packed else { return Ok(Some((self.accessors.floats(index)?, width))) };
        self.accessors.normalise(index, &mut values)?;
        values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
        Ok(Some((values, width)))
    }

    /// One value for each of `count` vertices, or none if there is no such attribute. Components
    /// that the file leaves out are 1, as alpha needs.
    fn per_vertex<T>(&self, name: &str, count: usize, convert: impl Fn(Vec4) -> T) -> Result<Vec<T>> {
        let Some((values, width)) = self.attribute(name)? else { return Ok(Vec::new()) };
        if values.len() != count * width {
            return Err(Problem::Invalid(format!("{name} does not have one value for each vertex")));
        }
        let widen =
            |value: &[f32]| Vec4::from_array(std::array::from_fn(|i| value.get(i).copied().unwrap_or(1.0)));
        Ok(values.chunks_exact(width).map(|value| convert(widen(value))).collect())
    }

    fn read(&self, document: &Value, holder: &Holder) -> Result<Mesh> {
        let Some((positions, 3)) = self.attribute("POSITION")? else {
            return Err(Problem::Invalid("its positions are not 3D".into()));
        };
        let positions: Vec<Vec3> = vectors(&positions);
        let count = positions.len();
        limits::VERTICES.check(count.saturating_mul(1 + items(&self.json["targets"]).len()))?;
        let material = as_index(&self.json["material"]);
        let material_json =
            material.map(|index| lookup(items(&document["materials"]), index, "materials")).transpose()?;
        let (uv_set, uv_transform) = material::uv_mapping(material_json.unwrap_or(&Value::Null));
        let (skin, influences) = self.skinning(holder, count)?;
        let indices = self.triangles(count)?;
        let normals = self.per_vertex("NORMAL", count, |normal| normal.truncate().normalize_or(Vec3::Y))?;
        Ok(Mesh {
            normals: if normals.is_empty() { normals_from_faces(&positions, &indices) } else { normals },
            uvs: self.per_vertex(&format!("TEXCOORD_{uv_set}"), count, |uv| {
                uv_transform.transform_point2(Vec2::new(uv.x, uv.y))
            })?,
            colors: self.per_vertex("COLOR_0", count, |color| color)?,
            morph_targets: self.morph_targets(holder, count)?,
            node: Some(holder.joint),
            positions,
            influences,
            indices,
            skin,
            material,
        })
    }

    fn skinning(&self, holder: &Holder, count: usize) -> Result<(Vec<SkinJoint>, Vec<Influences>)> {
        let mut sets = Vec::new();
        while !holder.skin.is_empty() {
            let joints = self.per_vertex(&format!("JOINTS_{}", sets.len()), count, |joints| {
                joints.to_array().map(|joint| joint as u16)
            })?;
            let weights =
                self.per_vertex(&format!("WEIGHTS_{}", sets.len()), count, |weights| weights.to_array())?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((joints, weights));
        }
        if sets.is_empty() {
            let rigid = SkinJoint { joint: holder.joint, joint_from_mesh: Affine3A::IDENTITY };
            return Ok((vec![rigid], vec![Influences::from_pairs([]); count]));
        }
        let of_vertex = |vertex: usize| {
            Influences::from_pairs(
                sets.iter().flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex])),
            )
        };
        let influences: Vec<_> = (0..count).map(of_vertex).collect();
        if influences
            .iter()
            .flat_map(|vertex| vertex.joints)
            .any(|joint| usize::from(joint) >= holder.skin.len())
        {
            return Err(Problem::Invalid("a vertex is bound to a joint that its skin does not have".into()));
        }
        Ok((holder.skin.clone(), influences))
    }

    /// Points and lines give none.
    fn triangles(&self, count: usize) -> Result<Vec<u32>> {
        let listed: Vec<u32> = match (&self.draco, as_index(&self.json["indices"])) {
            (Some((mesh, _)), _) => mesh.faces().iter().flatten().map(|point| point.0).collect(),
            (None, Some(index)) => self.accessors.integers(index)?,
            (None, None) => (0..count as u32).collect(),
        };
        if let Some(index) = listed.iter().find(|&&index| index as usize >= count) {
            return Err(Problem::Invalid(format!(
                "a triangle uses vertex {index}, but there are only {count}"
            )));
        }
        let threes = listed.windows(3);
        Ok(match self.json["mode"].as_u64().filter(|_| self.draco.is_none()).unwrap_or(TRIANGLES) {
            TRIANGLES => listed[..listed.len() / 3 * 3].to_vec(),
            TRIANGLE_STRIP => threes
                .enumerate()
                .flat_map(|(i, three)| [three[0], three[1 + i % 2], three[2 - i % 2]])
                .collect(),
            TRIANGLE_FAN => threes.flat_map(|three| [three[1], three[2], listed[0]]).collect(),
            _ => Vec::new(),
        })
    }

    fn morph_targets(&self, holder: &Holder, count: usize) -> Result<Vec<MorphTarget>> {
        let offsets = |accessor: &Value| -> Result<Option<Vec<Vec3>>> {
            let Some(index) = as_index(accessor) else { return Ok(None) };
            let values = self.accessors.floats(index)?;
            if values.len() == 3 * count {
                Ok(Some(vectors(&values)))
            } else {
                Err(fault(index, "it does not have one offset for each vertex"))
            }
        };
        let read = |(index, target): (usize, &Value)| {
            Ok(MorphTarget {
                positions: offsets(&target["POSITION"])?.unwrap_or_else(|| vec![Vec3::ZERO; count]),
                normals: offsets(&target["NORMAL"])?.unwrap_or_default(),
                rest_weight: holder
                    .weights
                    .get(index)
                    .copied()
                    .filter(|weight| weight.is_finite())
                    .unwrap_or_default(),
            })
        };
        items(&self.json["targets"]).iter().enumerate().map(read).collect()
    }
}

fn vectors(values: &[f32]) -> Vec<Vec3> {
    values.chunks_exact(3).map(Vec3::from_slice).collect()
}

fn normals_from_faces(positions: &[Vec3], indices: &[u32]) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for triangle in indices.chunks_exact(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
        triangle.iter().for_each(|&vertex| normals[vertex as usize] += (b - a).cross(c - a));
    }
    normals.into_iter().map(|normal| normal.normalize_or(Vec3::Y)).collect()
}

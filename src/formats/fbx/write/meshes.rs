//! A model as the geometry of a new scene.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::materials;
use super::nodes::Nodes;
use super::record::Record;
use super::scene::{Id, Scene};
use super::skin::BindPose;
use crate::anim::{Asset, Mesh};
use crate::formats::details::{Details, objects};
use crate::formats::error::Result;

/// FBX gives a blend shape's weight out of this.
pub(super) const PERCENT: f32 = 100.0;

/// The blend shape channels whose weights follow the tracks of `joint`.
pub(super) struct Shapes {
    pub(super) joint: usize,
    pub(super) channels: Vec<Id>,
}

pub(super) fn add_model(
    scene: &mut Scene,
    nodes: &mut Nodes,
    asset: &Asset,
    details: &Details,
) -> Result<Vec<Shapes>> {
    let materials = materials::add_all(scene, &asset.model)?;
    let (mut pose, mut shapes) = (BindPose::new(asset), Vec::new());
    for parts in objects(&asset.model) {
        let first = &parts[0];
        let name = first.node.map_or("Body", |node| &asset.skeleton.joints[node].name);
        // A rigid part hangs from its joint, and needs no skin.
        let (parent, node_from_mesh) = match first.skin[..] {
            [only] => (Some(only.joint), only.joint_from_mesh),
            _ => (None, pose.scene_from_mesh(&first.skin)),
        };
        let node = nodes.add_mesh_node(scene, name, parent);
        let (slots, used) = material_slots(parts, &materials);
        let geometry =
            scene.add(["Geometry", "Geometry", "Mesh"], name, geometry(parts, node_from_mesh, &slots));
        scene.connect(geometry, node);
        used.into_iter().for_each(|material| scene.connect(material, node));
        if parent.is_none() {
            pose.bind(scene, parts, [node, geometry], &nodes.ids);
        }
        if !first.morph_targets.is_empty() {
            let channels = add_shapes(scene, parts, geometry, node_from_mesh, details.shape_names_of(first));
            shapes.extend(first.node.map(|joint| Shapes { joint, channels }));
        }
    }
    pose.finish(scene, &nodes.ids);
    Ok(shapes)
}

/// Each triangle's place among the materials that `parts` use, and those materials.
fn material_slots(parts: &[Mesh], materials: &[Id]) -> (Vec<i32>, Vec<Id>) {
    let (mut slots, mut used) = (Vec::new(), Vec::new());
    for part in parts {
        let material = materials[part.material.unwrap_or(materials.len() - 1)];
        let slot = used.iter().position(|&known| known == material).unwrap_or(used.len());
        used.extend((slot == used.len()).then_some(material));
        slots.resize(slots.len() + part.indices.len() / 3, slot as i32);
    }
    (slots, used)
}

/// The numbers of `value` for every vertex of every part.
fn per_vertex<const N: usize>(parts: &[Mesh], value: impl Fn(&Mesh, usize) -> [f32; N]) -> Vec<f64> {
    let mut numbers = Vec::with_capacity(N * parts.iter().map(|part| part.positions.len()).sum::<usize>());
    for part in parts {
        (0..part.positions.len()).for_each(|vertex| numbers.extend(value(part, vertex).map(f64::from)));
    }
    numbers
}

fn geometry<'a>(parts: &[Mesh], node_from_mesh: Affine3A, material_slots: &[i32]) -> Vec<Record<'a>> {
    let winding = if node_from_mesh.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    let (mut corners, mut first_vertex) = (Vec::new(), 0);
    for part in parts {
        let triangles = part.indices.as_chunks::<3>().0.iter();
        corners.extend(
            triangles.flat_map(|triangle| winding.map(|corner| first_vertex + triangle[corner] as i32)),
        );
        first_vertex += part.positions.len() as i32;
    }
    // The last corner of each polygon has its bits flipped.
    let polygons: Vec<i32> =
        corners.as_chunks().0.iter().flat_map(|&[a, b, c]: &[i32; 3]| [a, b, !c]).collect();
    let positions =
        per_vertex(parts, |part, vertex| node_from_mesh.transform_point3(part.positions[vertex]).into());
    let for_normals = node_from_mesh.matrix3.inverse().transpose();
    let normals = per_vertex(parts, |part, vertex| {
        (for_normals * part.normals.get(vertex).copied().unwrap_or_default()).normalize_or(Vec3::Y).into()
    });

    let mut layers = vec![
        layer("LayerElementNormal", "", ["ByVertice", "Direct"], [Record::new("Normals").array(&normals)]),
        layer(
            "LayerElementMaterial",
            "",
            ["ByPolygon", "IndexToDirect"],
            [Record::new("Materials").array(material_slots)],
        ),
    ];
    let by_corner = |kind, name, [values, index]: [&'static str; 2], numbers: Vec<f64>| {
        let arrays = [Record::new(values).array(&numbers), Record::new(index).array(&corners)];
        layer(kind, name, ["ByPolygonVertex", "IndexToDirect"], arrays)
    };
    if parts.iter().any(|part| !part.uvs.is_empty()) {
        let uvs = per_vertex(parts, |part, vertex| {
            part.uvs.get(vertex).map_or(Vec2::ZERO, |uv| uv.with_y(1.0 - uv.y)).into()
        });
        layers.push(by_corner("LayerElementUV", "UVMap", ["UV", "UVIndex"], uvs));
    }
    if parts.iter().any(|part| !part.colors.is_empty()) {
        let colors =
            per_vertex(parts, |part, vertex| part.colors.get(vertex).unwrap_or(&Vec4::ONE).to_array());
        layers.push(by_corner("LayerElementColor", "Color", ["Colors", "ColorIndex"], colors));
    }
    let listed = layers.iter().map(|layer| {
        let kind = Record::new("Type").text(&String::from_utf8_lossy(layer.name));
        Record::new("LayerElement").with([kind, Record::new("TypedIndex").int(0)])
    });
    let list = Record::new("Layer").int(0).with([Record::new("Version").int(100)]).with(listed);
    let shape = [
        Record::new("Vertices").array(&positions),
        Record::new("PolygonVertexIndex").array(&polygons),
        Record::new("GeometryVersion").int(124),
    ];
    shape.into_iter().chain(layers).chain([list]).collect()
}

fn layer<'a>(
    kind: &'static str,
    name: &str,
    [mapping, reference]: [&str; 2],
    arrays: impl IntoIterator<Item = Record<'a>>,
) -> Record<'a> {
    let header = [
        Record::new("Version").int(101),
        Record::new("Name").text(name),
        Record::new("MappingInformationType").text(mapping),
        Record::new("ReferenceInformationType").text(reference),
    ];
    Record::new(kind).int(0).with(header).with(arrays)
}

/// Gives the channel of each morph target.
fn add_shapes(
    scene: &mut Scene,
    parts: &[Mesh],
    geometry: Id,
    node_from_mesh: Affine3A,
    names: &[String],
) -> Vec<Id> {
    let deformer = scene.add(["Deformer", "Deformer", "BlendShape"], "", [Record::new("Version").int(100)]);
    scene.connect(deformer, geometry);
    let add = |target: usize| {
        let name = names.get(target).cloned().unwrap_or_else(|| format!("shape_{target}"));
        let offsets = parts.iter().flat_map(|part| &part.morph_targets[target].positions).enumerate();
        // Readers drop a shape that lists no vertex, so the first is always there.
        let (vertices, offsets): (Vec<i32>, Vec<[f64; 3]>) = offsets
            .filter(|&(vertex, &offset)| vertex == 0 || offset != Vec3::ZERO)
            .map(|(vertex, &offset)| {
                (vertex as i32, node_from_mesh.transform_vector3(offset).as_dvec3().to_array())
            })
            .unzip();
        let shape = [
            Record::new("Version").int(100),
            Record::new("Indexes").array(&vertices),
            Record::new("Vertices").array(offsets.as_flattened()),
            Record::new("Normals").array(&vec![0.0_f64; 3 * vertices.len()]),
        ];
        let weight = PERCENT * parts[0].morph_targets[target].rest_weight;
        let channel = [
            Record::new("Version").int(100),
            Record::new("Properties70")
                .with([Record::property("DeformPercent", "Number", "", "A+").number(weight)]),
            Record::new("DeformPercent").number(weight),
            Record::new("FullWeights").array(&[f64::from(PERCENT)]),
        ];
        let shape = scene.add(["Geometry", "Geometry", "Shape"], &name, shape);
        let channel = scene.add(["Deformer", "SubDeformer", "BlendShapeChannel"], &name, channel);
        scene.connect(channel, deformer);
        scene.connect(shape, channel);
        channel
    };
    (0..parts[0].morph_targets.len()).map(add).collect()
}

//! What an export must know of a scene, beyond its asset.

use glam::Vec3;

use super::mesh::{blend_shapes, shown_meshes};
use super::values::{joint_of, rotation, vector};
use crate::formats::details::Details;
use crate::formats::fbx::space::{NodeSpace, ROTATION_ORDERS, ScaleHelpers};

/// ufbx numbers elements as it meets them, and adds a root and helpers that the file lacks.
pub(super) fn models(scene: &ufbx::Scene) -> Vec<(usize, NodeSpace)> {
    let mut nodes: Vec<&ufbx::Node> = (&scene.nodes).into_iter().filter(|node| is_in_file(node)).collect();
    nodes.sort_by_key(|node| node.element.element_id);
    nodes.into_iter().map(|node| (joint_of(node), space(node))).collect()
}

fn is_in_file(node: &ufbx::Node) -> bool {
    !(node.is_root || node.is_scale_helper || node.is_geometry_transform_helper)
}

pub(super) fn space(node: &ufbx::Node) -> NodeSpace {
    let value = |name: &str| {
        let ufbx::Vec4 { x, y, z, .. } = ufbx::find_prop(&node.element.props, name)?.value_vec4;
        Some(ufbx::Vec3 { x, y, z })
    };
    let place = |name: &str| value(name).map_or(Vec3::ZERO, vector);
    let turn = |name: &str| {
        let degrees = value(name).filter(|_| node.use_rotation_space);
        degrees
            .map(|degrees| rotation(ufbx::euler_to_quat(degrees, ufbx::RotationOrder::Xyz)))
            .unwrap_or_default()
    };
    let helper_of = |node: Option<&ufbx::Node>| node?.scale_helper.as_deref().map(joint_of);
    let order = Some(node.rotation_order as usize)
        .filter(|&order| node.use_rotation_space && order < ROTATION_ORDERS.len());
    let scaled = node.scale_helper.as_deref().unwrap_or(node);
    let is_on = |name: &str| ufbx::find_prop(&node.element.props, name).is_some_and(|it| it.value_int != 0);
    let limit = |name: &str, none: f32| {
        Vec3::select(
            ["X", "Y", "Z"].map(|axis| is_on(&format!("{name}{axis}"))).into(),
            place(name),
            Vec3::splat(none),
        )
    };
    let limits =
        is_on("RotationActive").then(|| [limit("RotationMin", f32::MIN), limit("RotationMax", f32::MAX)]);
    NodeSpace {
        limits: limits.filter(|limits| *limits != [Vec3::MIN, Vec3::MAX]),
        rotation_order: order.unwrap_or(0),
        pre_rotation: turn("PreRotation"),
        post_rotation: turn("PostRotation"),
        rotation_offset: place("RotationOffset"),
        rotation_pivot: place("RotationPivot"),
        scaling_offset: place("ScalingOffset"),
        scaling_pivot: place("ScalingPivot"),
        helpers: ScaleHelpers {
            compensation: scaled.has_adjust_transform.then_some(scaled.adjust_post_scale as f32),
            own: helper_of(Some(node)),
            inherited: helper_of(node.inherit_scale_node.as_deref()),
            parent: helper_of(node.parent.as_deref()),
        },
    }
}

pub(super) fn details(scene: &ufbx::Scene) -> Details {
    let names = |(node, mesh)| {
        (joint_of(node), blend_shapes(mesh).map(|(channel, _)| channel.element.name.to_string()).collect())
    };
    let is_dual_quaternion = |skin: &ufbx::SkinDeformer| {
        matches!(
            skin.skinning_method,
            ufbx::SkinningMethod::DualQuaternion | ufbx::SkinningMethod::BlendedDqLinear
        )
    };
    let has_other_map = |material: &ufbx::Material| {
        material.textures.len() > usize::from(material.pbr.base_color.texture.is_some())
    };
    let is_custom = |property: &ufbx::Prop| property.flags.has_any(ufbx::PropFlags::USER_DEFINED);
    let found = [
        ("in-between blend shapes", scene.blend_channels.iter().any(|channel| channel.keyframes.len() > 1)),
        (
            "vertex colours",
            scene.meshes.iter().any(|mesh| mesh.vertex_color.exists && !super::mesh::is_painted(mesh)),
        ),
        ("further UV sets", scene.meshes.iter().any(|mesh| mesh.uv_sets.len() > 1)),
        ("levels of detail after the first", scene.lod_groups.iter().any(|group| group.lod_levels.len() > 1)),
        ("hidden meshes", scene.nodes.iter().any(|node| node.mesh.is_some() && !node.visible)),
        ("dual-quaternion skinning", scene.skin_deformers.iter().any(|skin| is_dual_quaternion(skin))),
        (
            "textures other than the base colour",
            scene.materials.iter().any(|material| has_other_map(material)),
        ),
        ("cameras and lights", !scene.cameras.is_empty() || !scene.lights.is_empty()),
        ("constraints", !scene.constraints.is_empty()),
        ("custom properties", scene.nodes.iter().any(|node| node.element.props.props.iter().any(is_custom))),
    ];
    Details::new(shown_meshes(scene).map(names).collect(), &found)
}

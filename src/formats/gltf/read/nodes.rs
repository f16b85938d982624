//! Nodes as a skeleton.

use glam::{Mat4, Quat, Vec3};
use gltf::json::{Node, Skin};
use serde_json::Value;

use super::vrm;
use crate::anim::{Joint, Skeleton};
use crate::formats::error::{Problem, Result};
use crate::formats::gltf::channels;
use crate::formats::gltf::json::{items, lookup, typed};
use crate::formats::gltf::keys::unit_rotation;
use crate::formats::limits;
use crate::math::Transform;

pub(super) struct Hierarchy {
    pub(super) skeleton: Skeleton,
    pub(super) nodes: Vec<Node>,
    pub(super) skins: Vec<Skin>,
    pub(super) node_of_joint: Vec<usize>,
    joint_of_node: Vec<usize>,
}

impl Hierarchy {
    pub(super) fn joint(&self, node: usize) -> Result<usize> {
        lookup(&self.joint_of_node, node, "nodes").copied()
    }

    pub(super) fn name(&self, node: usize) -> Option<String> {
        Some(self.skeleton.joints[self.joint(node).ok()?].name.clone())
    }
}

pub(super) fn read(json: &Value) -> Result<Hierarchy> {
    limits::JOINTS.check(items(&json["nodes"]).len())?;
    let (nodes, skins) = (typed::<Node>(json, "nodes")?, typed::<Skin>(json, "skins")?);
    let parents = parents(&nodes)?;
    let node_of_joint = parents_first(&parents)?;
    let mut joint_of_node = vec![0; nodes.len()];
    let mut is_bone = declared_bones(json, &nodes, &skins)?;
    let mut joints = Vec::with_capacity(nodes.len());
    for (joint, &index) in node_of_joint.iter().enumerate() {
        let (node, parent) = (&nodes[index], parents[index]);
        joint_of_node[index] = joint;
        // Tips and unweighted bones are often left out of the skin.
        is_bone[index] |= is_bare(node) && parent.is_some_and(|parent| is_bone[parent]);
        let name =
            node.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("node {index}"));
        let rest = rest_transform(node)
            .ok_or_else(|| Problem::Invalid(format!("the transform of \"{name}\" is not finite")))?;
        joints.push(Joint {
            is_bone: is_bone[index],
            ..Joint::new(name, parent.map(|parent| joint_of_node[parent]), rest)
        });
    }
    Ok(Hierarchy { skeleton: Skeleton { joints }, nodes, skins, node_of_joint, joint_of_node })
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for child in node.children.iter().flatten().map(|child| child.value()) {
            lookup(nodes, child, "nodes")?;
            if parents[child].replace(parent).is_some_and(|other| other != parent) {
                return Err(Problem::Invalid(format!(
                    "nodes[{child}] has two parents, or is part of a cycle"
                )));
            }
        }
    }
    Ok(parents)
}

/// The nodes in the file's order, except that ancestors are moved ahead of their children.
fn parents_first(parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut depths: Vec<Option<usize>> = vec![None; parents.len()];
    let mut order = Vec::with_capacity(parents.len());
    for node in 0..parents.len() {
        let lineage = std::iter::successors(Some(node), |&node| parents[node]);
        let waiting: Vec<usize> =
            lineage.take_while(|&node| depths[node].is_none()).take(parents.len() + 1).collect();
        if let Some(node) = waiting.get(parents.len()) {
            return Err(Problem::Invalid(format!("nodes[{node}] is its own ancestor, in a cycle")));
        }
        for &node in waiting.iter().rev() {
            let depth = 1 + parents[node].and_then(|parent| depths[parent]).unwrap_or(0);
            limits::NESTING.check(depth)?;
            depths[node] = Some(depth);
            order.push(node);
        }
    }
    Ok(order)
}

fn is_bare(node: &Node) -> bool {
    node.mesh.is_none() && node.camera.is_none()
}

/// The nodes that a skin or a humanoid map lists. With no skin, those that move.
fn declared_bones(json: &Value, nodes: &[Node], skins: &[Skin]) -> Result<Vec<bool>> {
    let only_motion = skins.is_empty() && nodes.iter().all(|node| node.mesh.is_none());
    let mut is_bone: Vec<bool> = nodes.iter().map(|node| only_motion && is_bare(node)).collect();
    for joint in skins.iter().flat_map(|skin| &skin.joints) {
        lookup(nodes, joint.value(), "nodes")?;
        is_bone[joint.value()] = true;
    }
    let targets = items(&json["animations"])
        .iter()
        .flat_map(|animation| items(&animation["channels"]))
        .filter_map(channels::target);
    let animated = targets.filter(|&(_, path)| path != "weights").map(|(node, _)| node);
    let mapped = vrm::human_bones(json).into_iter().map(|(_, node)| node);
    for index in animated.chain(mapped).filter(|&index| index < nodes.len()) {
        // A jointed toy has no skin: its parts are its bones.
        is_bone[index] |= is_bare(&nodes[index]) || (skins.is_empty() && nodes[index].camera.is_none());
    }
    for (is_bone, node) in is_bone.iter_mut().zip(items(&json["nodes"])) {
        *is_bone &= !channels::is_contact_node(node);
    }
    Ok(is_bone)
}

fn rest_transform(node: &Node) -> Option<Transform> {
    let (scale, rotation, translation) = match node.matrix.map(|matrix| Mat4::from_cols_array(&matrix)) {
        // Some exporters write an identity matrix beside the real values.
        Some(matrix) if matrix != Mat4::IDENTITY => matrix.to_scale_rotation_translation(),
        _ => (
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    };
    (scale.is_finite() && translation.is_finite()).then(|| Transform {
        translation,
        rotation: unit_rotation(rotation),
        scale,
    })
}

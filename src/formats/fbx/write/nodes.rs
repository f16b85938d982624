//! A skeleton as the nodes of a new scene.

use std::collections::HashSet;

use glam::{Mat3, Vec3};

use super::record::Record;
use super::scene::{Id, ROOT, Scene, plain_name};
use super::take::Node;
use crate::anim::{Asset, Clip, JointTracks};
use crate::formats::fbx::space::{NodeSpace, Property, ROTATION_ORDERS};
use crate::formats::names::unique_name;

/// The usual rotation order serves until the sine of its middle angle passes this, at 64°.
const NEAR_GIMBAL_LOCK: f32 = 0.9;
/// The value of `InheritType` for a plain product of matrices.
const PLAIN_INHERITANCE: i32 = 1;

pub(super) struct Nodes {
    /// For each joint; none for one that would do nothing.
    pub(super) ids: Vec<Option<Id>>,
    pub(super) joint_names: Vec<String>,
    spaces: Vec<NodeSpace>,
    taken_names: HashSet<String>,
}

impl Nodes {
    pub(super) fn add(scene: &mut Scene, asset: &Asset) -> Self {
        let (joints, is_needed) = (&asset.skeleton.joints, needed_joints(asset));
        let mut taken_names = HashSet::new();
        let mut joint_names = vec![String::new(); joints.len()];
        // Bones have first call on a name.
        for is_bone in [true, false] {
            for joint in
                (0..joints.len()).filter(|&joint| is_needed[joint] && joints[joint].is_bone == is_bone)
            {
                joint_names[joint] = unique_name(plain_name(&joints[joint].name), &mut taken_names);
            }
        }
        let space =
            |joint| NodeSpace { rotation_order: rotation_order(&asset.clips, joint), ..NodeSpace::default() };
        let spaces: Vec<NodeSpace> = (0..joints.len()).map(space).collect();
        let rest = Clip::at_rest("", &asset.skeleton, 1, 1.0).joints;
        let mut ids: Vec<Option<Id>> = vec![None; joints.len()];
        for (index, joint) in joints.iter().enumerate().filter(|&(index, _)| is_needed[index]) {
            let (properties, parent) = (
                transform_properties(&spaces[index], index, &rest),
                joint.parent.and_then(|parent| ids[parent]),
            );
            let id =
                add_joint(scene, (&joint_names[index], joint.is_bone), parent.unwrap_or(ROOT), properties);
            ids[index] = Some(id);
        }
        Self { ids, joint_names, spaces, taken_names }
    }

    /// Adds a node for a mesh, at the origin of `parent` or of the scene.
    pub(super) fn add_mesh_node(&mut self, scene: &mut Scene, name: &str, parent: Option<usize>) -> Id {
        let id = add_model(scene, "Mesh", &unique_name(plain_name(name), &mut self.taken_names), Vec::new());
        scene.connect(id, parent.and_then(|parent| self.ids[parent]).unwrap_or(ROOT));
        id
    }

    pub(super) fn animated(&self) -> Vec<Node<'_>> {
        let node =
            |(joint, id): (usize, &Option<Id>)| Some(Node { id: (*id)?, joint, space: &self.spaces[joint] });
        self.ids.iter().enumerate().filter_map(node).collect()
    }
}

/// Leaves out a skinned mesh's own node, and a root that only stands for the scene.
fn needed_joints(asset: &Asset) -> Vec<bool> {
    let joints = &asset.skeleton.joints;
    let mut is_needed = vec![true; joints.len()];
    asset
        .model
        .meshes
        .iter()
        .filter_map(|mesh| mesh.node)
        .for_each(|node| is_needed[node] = joints[node].is_bone);
    joints.iter().filter_map(|joint| joint.parent).for_each(|parent| is_needed[parent] = true);
    let unmoved = JointTracks::constant(Default::default());
    for (index, joint) in
        joints.iter().enumerate().filter(|(_, joint)| joint.parent.is_none() && !joint.is_bone)
    {
        is_needed[index] &=
            joint.rest != Default::default() || asset.clips.iter().any(|clip| clip.joints[index] != unmoved);
    }
    asset.model.meshes.iter().flat_map(|mesh| &mesh.skin).for_each(|entry| is_needed[entry.joint] = true);
    is_needed
}

/// Near gimbal lock, angles that are right on each key swing wildly between keys. A body that turns
/// gets there in the usual order, so each joint takes the order that keeps furthest from it.
fn rotation_order(clips: &[Clip], joint: usize) -> usize {
    let rotations = clips.iter().flat_map(|clip| clip.joints[joint].rotation.values());
    let largest = rotations
        .map(|&rotation| Mat3::from_quat(rotation).abs())
        .fold([Vec3::ZERO; 3], |largest, matrix| {
            [0, 1, 2].map(|column| largest[column].max(matrix.col(column)))
        });
    let sine = |order: usize| {
        let [outer, _, inner] = ROTATION_ORDERS[order];
        largest[inner][outer]
    };
    let best = (0..ROTATION_ORDERS.len()).min_by(|&a, &b| sine(a).total_cmp(&sine(b)));
    best.filter(|_| sine(0) > NEAR_GIMBAL_LOCK).unwrap_or(0)
}

fn transform_properties<'a>(space: &NodeSpace, joint: usize, rest: &[JointTracks]) -> Vec<Record<'a>> {
    let value = |property: Property| {
        let name = property.name();
        Record::property(name, name, "", "A+").vector(space.values(property, joint, rest, 1, Vec3::ZERO)[0])
    };
    let order = [
        Record::property("RotationOrder", "enum", "", "").int(space.rotation_order as i32),
        Record::property("RotationActive", "bool", "", "").int(1),
    ];
    order.into_iter().chain(Property::ALL.map(value)).collect()
}

fn add_model<'a>(scene: &mut Scene<'a>, kind: &'static str, name: &str, properties: Vec<Record<'a>>) -> Id {
    let common = [
        Record::property("InheritType", "enum", "", "").int(PLAIN_INHERITANCE),
        Record::property("DefaultAttributeIndex", "int", "Integer", "").int(0),
    ];
    let children = [
        Record::new("Version").int(232),
        Record::new("Properties70").with(common.into_iter().chain(properties)),
        Record::new("Culling").text("CullingOff"),
    ];
    scene.add(["Model", "Model", kind], name, children)
}

pub(super) fn add_joint<'a>(
    scene: &mut Scene<'a>,
    (name, is_bone): (&str, bool),
    parent: Id,
    properties: Vec<Record<'a>>,
) -> Id {
    let (kind, flags) = if is_bone { ("LimbNode", "Skeleton") } else { ("Null", "Null") };
    let id = add_model(scene, kind, name, properties);
    let attribute =
        scene.add(["NodeAttribute", "NodeAttribute", kind], "", [Record::new("TypeFlags").text(flags)]);
    scene.connect(id, parent);
    scene.connect(attribute, id);
    id
}

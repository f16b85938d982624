//! Small skeletons, and a BVH writer that shares no code with the one under test.

use std::fmt::Write;
use std::sync::Arc;

use footlock::anim::{Asset, Clip, Influences, Joint, Mesh, Model, Skeleton, SkinJoint};
use footlock::glam::{Affine3A, EulerRot, Quat, Vec3};
use footlock::math::Transform;

pub const FRAMES: usize = 31;

/// Adds a joint `offset` metres from its parent.
pub fn add(skeleton: &mut Skeleton, name: &str, parent: &str, offset: [f32; 3]) {
    let parent = (!parent.is_empty()).then(|| skeleton.find(parent).expect(parent));
    skeleton.joints.push(Joint::new(name, parent, Transform::from_translation(offset.into())));
}

/// A person standing along Y and facing +Z, with legs of 0.83 m. `legs` names each side's hip,
/// knee, heel and toe; the toe's name may be left out.
pub fn skeleton(legs: [&str; 2]) -> Skeleton {
    let mut skeleton = Skeleton::default();
    add(&mut skeleton, "Hips", "", [0.0, 0.95, 0.0]);
    for (names, side) in legs.into_iter().zip([1.0, -1.0]) {
        let offsets = [[0.09 * side, -0.04, 0.0], [0.0, -0.42, 0.0], [0.0, -0.41, 0.0], [0.0, -0.06, 0.13]];
        let mut parent = "Hips";
        for (name, offset) in names.split(", ").zip(offsets) {
            add(&mut skeleton, name, parent, offset);
            parent = name;
        }
    }
    add(&mut skeleton, "Chest", "Hips", [0.0, 0.4, 0.0]);
    add(&mut skeleton, "Head", "Chest", [0.0, 0.25, 0.0]);
    for (prefix, side) in [("Left", 1.0), ("Right", -1.0)] {
        add(&mut skeleton, &format!("{prefix}Arm"), "Chest", [0.18 * side, 0.08, 0.0]);
        add(&mut skeleton, &format!("{prefix}Elbow"), &format!("{prefix}Arm"), [0.02 * side, -0.29, 0.0]);
        add(&mut skeleton, &format!("{prefix}Hand"), &format!("{prefix}Elbow"), [0.0, -0.26, 0.05]);
    }
    skeleton
}

pub fn standing(skeleton: Skeleton) -> Asset {
    Asset { skeleton, ..Asset::default() }
}

/// One second of swinging legs over 6 m, with a triangle on the left foot.
pub fn walker() -> Asset {
    let skeleton =
        skeleton(["LeftUpLeg, LeftLeg, LeftFoot, LeftToe", "RightUpLeg, RightLeg, RightFoot, RightToe"]);
    let pose = |frame: usize| {
        let mut pose = skeleton.rest_pose();
        pose[0].translation.z = 0.2 * frame as f32;
        for (hip, phase) in [(1, 0.0), (5, std::f32::consts::PI)] {
            let swing = (frame as f32 * std::f32::consts::TAU / 30.0 + phase).sin();
            pose[hip].rotation = Quat::from_euler(EulerRot::XYZ, 0.4 * swing - 0.1, 0.1 * swing, 0.05);
            pose[hip + 1].rotation = Quat::from_rotation_x(0.4 + 0.3 * swing);
        }
        pose
    };
    let clip = Clip::from_poses("walk", &(0..FRAMES).map(pose).collect::<Vec<_>>(), 1.0 / 30.0);
    let rest = skeleton.world_pose(&skeleton.rest_pose(), Affine3A::IDENTITY);
    let shoe = Mesh {
        positions: vec![rest[3].translation.into(), rest[4].translation.into(), Vec3::new(0.15, 0.0, 0.0)],
        normals: vec![Vec3::Y; 3],
        influences: [[(0, 1.0), (1, 0.0)], [(1, 1.0), (0, 0.0)], [(0, 0.75), (1, 0.25)]]
            .map(Influences::from_pairs)
            .into(),
        indices: vec![0, 1, 2],
        skin: [3, 4].map(|joint| SkinJoint { joint, joint_from_mesh: rest[joint].inverse() }).into(),
        ..Mesh::default()
    };
    let model = Arc::new(Model { meshes: vec![shoe], ..Model::default() });
    Asset { skeleton, model, clips: vec![clip], ..Asset::default() }
}

/// How to spell a BVH file.
#[derive(Clone, Copy)]
pub struct Style {
    /// Applied to the whole character.
    pub turn: Quat,
    pub units_per_metre: f32,
    /// Whether every second joint has position channels, and an OFFSET that they must replace.
    pub mixed_channels: bool,
}

pub const PLAIN: Style = Style { turn: Quat::IDENTITY, units_per_metre: 100.0, mixed_channels: false };

const ORDERS: [(&str, EulerRot); 6] = [
    ("ZXY", EulerRot::ZXY),
    ("XYZ", EulerRot::XYZ),
    ("YZX", EulerRot::YZX),
    ("ZYX", EulerRot::ZYX),
    ("XZY", EulerRot::XZY),
    ("YXZ", EulerRot::YXZ),
];

/// The first clip of `asset`, whose joints must be in depth-first order. Joints take the six
/// rotation orders in turn.
pub fn bvh(asset: &Asset, style: Style) -> String {
    let has_position = |joint: usize| joint == 0 || (style.mixed_channels && joint.is_multiple_of(2));
    let spell = |vector: Vec3| format!("{:.5} {:.5} {:.5}", vector.x, vector.y, vector.z);
    let mut text = "HIERARCHY\n".to_owned();
    let depth = |joint: usize| {
        if joint < asset.skeleton.joints.len() { asset.skeleton.lineage(joint).count() } else { 1 }
    };
    for (index, joint) in asset.skeleton.joints.iter().enumerate() {
        let offset = if has_position(index) {
            Vec3::splat(index as f32 % 4.0)
        } else {
            joint.rest.translation * style.units_per_metre
        };
        let channels = if has_position(index) { "6 Xposition Yposition Zposition" } else { "3" };
        let rotations =
            ORDERS[index % 6].0.chars().fold(String::new(), |all, axis| format!("{all} {axis}rotation"));
        let keyword = if index == 0 { "ROOT" } else { "JOINT" };
        writeln!(
            text,
            "{keyword} {}\n{{\nOFFSET {}\nCHANNELS {channels}{rotations}",
            joint.name,
            spell(offset)
        )
        .unwrap();
        text += &"}\n".repeat((depth(index) + 1).saturating_sub(depth(index + 1)));
    }
    let clip = &asset.clips[0];
    writeln!(text, "MOTION\nFrames: {}\nFrame Time: {:.7}", clip.frame_count, clip.frame_time).unwrap();
    for frame in 0..clip.frame_count {
        let mut row = Vec::new();
        for (index, local) in clip.pose(frame).into_iter().enumerate() {
            let turn = if index == 0 { style.turn } else { Quat::IDENTITY };
            row.extend(has_position(index).then(|| spell(turn * local.translation * style.units_per_metre)));
            row.push(spell(
                Vec3::from((turn * local.rotation).to_euler(ORDERS[index % 6].1)).map(f32::to_degrees),
            ));
        }
        writeln!(text, "{}", row.join(" ")).unwrap();
    }
    text
}

/// What was read of the walker's BVH, with the walker's shoe in that file's own space.
pub fn shod(document: &footlock::formats::Document) -> Asset {
    let (truth, mut asset) = (walker(), Asset::clone(&document.asset));
    let (model_from_world, mut shoe) =
        (super::world_from_model(&asset).inverse(), truth.model.meshes[0].clone());
    let (own, true_pose) = (super::posed(&asset, 0), super::posed(&truth, 0));
    for bound in &mut shoe.skin {
        let joint = asset.skeleton.find(&truth.skeleton.joints[bound.joint].name).unwrap();
        let joint_from_mesh =
            own[joint].inverse() * model_from_world * true_pose[bound.joint] * bound.joint_from_mesh;
        *bound = SkinJoint { joint, joint_from_mesh };
    }
    asset.model = Arc::new(Model { meshes: vec![shoe], ..Model::default() });
    asset
}

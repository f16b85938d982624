//! The second body: a toy robot 1.3 m tall, with short legs, long arms and big feet.
//!
//! It is rigged as game characters are, unlike the figure: it has a root bone, three spine joints,
//! an A-pose and other names.

use crate::block::Block;
use footlock::anim::{Asset, Joint, Material, Mesh, Model, Skeleton, SkinJoint};
use footlock::glam::{Affine3A, Quat, Vec3, Vec4};
use footlock::math::{Transform, UpAxis};

/// Linear colours, clear of the feet's violet and teal and of sliding's red.
const SHELL: Vec4 = Vec4::new(0.85, 0.55, 0.04, 1.0);
const METAL: Vec4 = Vec4::new(0.3, 0.33, 0.38, 1.0);
const RUBBER: Vec4 = Vec4::new(0.04, 0.045, 0.06, 1.0);
const LAMP: Vec4 = Vec4::new(0.9, 0.95, 1.0, 1.0);

/// How far below level the arms rest.
const ARM_DROOP_DEGREES: f32 = 50.0;

/// A joint's name, its offset from its parent, and the blocks that it carries, all in metres. Those of
/// a limb are for the left one.
type Bone = (&'static str, [f32; 3], &'static [Block]);

const fn block(centre: [f32; 3], half_size: [f32; 3], radius: f32, color: Vec4) -> Block {
    Block { centre: Vec3::from_array(centre), half_size: Vec3::from_array(half_size), radius, color }
}

const fn ball(radius: f32) -> Block {
    block([0.0; 3], [radius; 3], radius, RUBBER)
}

const TRUNK: [Bone; 7] = [
    ("root", [0.0; 3], &[]),
    ("pelvis", [0.0, 0.63, 0.0], &[block([0.0, -0.01, 0.0], [0.14, 0.06, 0.1], 0.04, METAL)]),
    ("spine_01", [0.0, 0.06, 0.0], &[block([0.0, 0.02, 0.0], [0.11, 0.05, 0.085], 0.04, RUBBER)]),
    ("spine_02", [0.0, 0.08, 0.0], &[block([0.0, 0.015, 0.0], [0.15, 0.05, 0.11], 0.04, METAL)]),
    (
        "spine_03",
        [0.0, 0.08, 0.0],
        &[
            block([0.0, 0.07, 0.0], [0.21, 0.125, 0.14], 0.06, SHELL),
            block([0.0, 0.07, 0.135], [0.09, 0.05, 0.012], 0.012, METAL),
        ],
    ),
    ("neck_01", [0.0, 0.19, 0.0], &[block([0.0, 0.02, 0.0], [0.05; 3], 0.04, RUBBER)]),
    (
        "head",
        [0.0, 0.05, 0.0],
        &[
            block([0.0, 0.1, 0.01], [0.15, 0.11, 0.125], 0.06, SHELL),
            block([0.0, 0.105, 0.115], [0.11, 0.055, 0.03], 0.03, RUBBER),
            block([0.052, 0.105, 0.14], [0.018, 0.028, 0.01], 0.01, LAMP),
            block([-0.052, 0.105, 0.14], [0.018, 0.028, 0.01], 0.01, LAMP),
        ],
    ),
];

const ARM: [Bone; 4] = [
    ("clavicle", [0.06, 0.13, 0.0], &[]),
    ("upperarm", [0.2, 0.0, 0.0], &[ball(0.07), block([0.13, 0.0, 0.0], [0.11, 0.035, 0.035], 0.03, METAL)]),
    (
        "lowerarm",
        [0.25, 0.0, 0.0],
        &[ball(0.048), block([0.14, 0.0, 0.0], [0.105, 0.058, 0.058], 0.035, SHELL)],
    ),
    ("hand", [0.25, 0.0, 0.0], &[block([0.055, 0.0, 0.0], [0.06, 0.035, 0.05], 0.028, METAL)]),
];

const LEG: [Bone; 4] = [
    (
        "thigh",
        [0.115, -0.05, 0.0],
        &[ball(0.062), block([0.0, -0.13, 0.0], [0.045, 0.11, 0.045], 0.035, METAL)],
    ),
    (
        "calf",
        [0.0, -0.24, 0.008],
        &[ball(0.055), block([0.0, -0.125, 0.0], [0.062, 0.09, 0.062], 0.035, SHELL)],
    ),
    (
        "foot",
        [0.0, -0.25, -0.008],
        &[ball(0.045), block([0.0, -0.055, 0.02], [0.068, 0.035, 0.085], 0.018, METAL)],
    ),
    ("ball", [0.0, -0.065, 0.105], &[block([0.0, 0.002, 0.03], [0.068, 0.027, 0.045], 0.018, SHELL)]),
];

pub fn asset() -> Asset {
    let (mut skeleton, mut mesh) = (Skeleton::default(), Mesh { material: Some(0), ..Mesh::default() });
    add_chain((&mut skeleton, &mut mesh), None, ("", 1.0), &TRUNK);
    for side in [("_l", 1.0), ("_r", -1.0)] {
        add_chain((&mut skeleton, &mut mesh), Some("spine_03"), side, &ARM);
        add_chain((&mut skeleton, &mut mesh), Some("pelvis"), side, &LEG);
    }
    let material = Material {
        name: "Robot".into(),
        base_color: Vec4::ONE,
        texture: None,
        alpha_cutoff: None,
        wrap: Default::default(),
    };
    let model = Model { meshes: vec![mesh], materials: vec![material], textures: Vec::new() };
    Asset {
        skeleton,
        model: model.into(),
        declared_unit: Some(1.0),
        declared_up: Some(UpAxis::Y),
        ..Asset::default()
    }
}

/// `x` is which way the side is along X.
fn add_chain(
    (skeleton, mesh): (&mut Skeleton, &mut Mesh),
    parent: Option<&str>,
    (suffix, x): (&str, f32),
    bones: &[Bone],
) {
    let (mut parent, mirror) = (parent.and_then(|name| skeleton.find(name)), Vec3::new(x, 1.0, 1.0));
    for &(name, offset, blocks) in bones {
        let mut rest = Transform::from_translation(Vec3::from(offset) * mirror);
        if name == "upperarm" {
            rest.rotation = Quat::from_rotation_z(-x * ARM_DROOP_DEGREES.to_radians());
        }
        let joint = skeleton.joints.len();
        skeleton.joints.push(Joint::new(format!("{name}{suffix}"), parent.replace(joint), rest));
        let mesh_from_joint = skeleton.world_pose(&skeleton.rest_pose(), Affine3A::IDENTITY)[joint];
        mesh.skin.push(SkinJoint { joint, joint_from_mesh: mesh_from_joint.inverse() });
        for block in blocks {
            Block { centre: block.centre * mirror, ..*block }.add_to(mesh, joint as u16, mesh_from_joint);
        }
    }
}

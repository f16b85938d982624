//! People who are built otherwise than the demo's figure.

use std::sync::Arc;

use footlock::anim::{Asset, Influences, Joint, Mesh, Model, Skeleton, SkinJoint};
use footlock::glam::{Affine3A, Vec3};
use footlock::math::Transform;

/// A side's collar, shoulder, elbow and wrist, with `#` where the side goes, and the words for the sides.
pub type ArmNames = ([&'static str; 4], [&'static str; 2]);

pub const MIXAMO: ArmNames = (["#Shoulder", "#Arm", "#ForeArm", "#Hand"], ["Left", "Right"]);

pub fn add(skeleton: &mut Skeleton, name: &str, parent: &str, offset: [f32; 3]) {
    let parent = (!parent.is_empty()).then(|| skeleton.find(parent).expect(parent));
    skeleton.joints.push(Joint::new(name, parent, Transform::from_translation(offset.into())));
}

/// A person in a T-pose, facing +Z, with `spine` joints above the pelvis and five fingers a hand.
pub fn person((arm, sides): ArmNames, spine: usize) -> Skeleton {
    let mut skeleton = Skeleton::default();
    add(&mut skeleton, "Hips", "", [0.0, 0.95, 0.0]);
    let mut chest = "Hips".to_owned();
    for name in (1..=spine).map(|index| format!("Spine{index}")) {
        add(&mut skeleton, &name, &chest, [0.0, 0.33 / spine as f32, 0.0]);
        chest = name;
    }
    add(&mut skeleton, "Neck", &chest, [0.0, 0.2, 0.0]);
    add(&mut skeleton, "Head", "Neck", [0.0, 0.1, 0.0]);
    for (index, (side, x)) in [("Left", 1.0), ("Right", -1.0)].into_iter().enumerate() {
        let mut chain = |parent: &str, joints: &[(String, [f32; 3])]| {
            let mut parent = parent;
            for (name, [out, up, ahead]) in joints {
                add(&mut skeleton, name, parent, [out * x, *up, *ahead]);
                parent = name;
            }
        };
        let leg = [
            ("UpLeg", [0.09, -0.04, 0.0]),
            ("Leg", [0.0, -0.42, 0.0]),
            ("Foot", [0.0, -0.41, 0.0]),
            ("Toe", [0.0, -0.06, 0.13]),
        ];
        chain("Hips", &leg.map(|(name, offset)| (format!("{side}{name}"), offset)));
        let names = arm.map(|name| name.replace('#', sides[index]));
        let offsets = [[0.03, 0.14, 0.0], [0.15, 0.0, 0.0], [0.29, 0.0, 0.0], [0.25, 0.0, 0.0]];
        chain(&chest, &names.iter().cloned().zip(offsets).collect::<Vec<_>>());
        let knuckles = [
            ("Thumb", 0.03, 0.03),
            ("Index", 0.09, 0.03),
            ("Middle", 0.095, 0.01),
            ("Ring", 0.09, -0.01),
            ("Pinky", 0.08, -0.03),
        ];
        for (finger, out, ahead) in knuckles {
            let offsets = [[out, 0.0, ahead], [0.035, 0.0, 0.0], [0.025, 0.0, 0.0]];
            chain(&names[3], &[0, 1, 2].map(|joint| (format!("{side}{finger}{joint}"), offsets[joint])));
        }
    }
    skeleton
}

/// `skeleton` with a vertex on each joint, bound as it stands.
pub fn skinned(skeleton: Skeleton) -> Asset {
    let rest = skeleton.world_pose(&skeleton.rest_pose(), Affine3A::IDENTITY);
    let mesh = Mesh {
        positions: rest.iter().map(|joint| joint.translation.into()).collect(),
        normals: vec![Vec3::Y; rest.len()],
        indices: vec![0, 1, 2],
        influences: (0..rest.len()).map(|joint| Influences::from_pairs([(joint as u16, 1.0)])).collect(),
        skin: (0..rest.len())
            .map(|joint| SkinJoint { joint, joint_from_mesh: rest[joint].inverse() })
            .collect(),
        ..Mesh::default()
    };
    Asset { model: Arc::new(Model { meshes: vec![mesh], ..Model::default() }), skeleton, ..Asset::default() }
}

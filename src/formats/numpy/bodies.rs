//! The skeletons that arrays leave unsaid, known by how many joints they have.

use std::f32::consts::FRAC_PI_6;

use glam::Vec3;

use crate::anim::{DeclaredHinge, RigNames};
use crate::settings::LegNames;

/// Joints in the order of an array, with parents before children.
#[derive(Clone, Debug, Default)]
pub(super) struct Body {
    pub(super) names: Vec<String>,
    pub(super) parents: Vec<Option<usize>>,
    /// Where the first of the joints are with no rotation, in metres, standing along Y and facing +Z.
    pub(super) rest: Vec<Vec3>,
    /// Each hip, knee, ankle and toe of such a body.
    pub(super) legs: Vec<[usize; 4]>,
    pub(super) rig: Option<RigNames>,
    pub(super) hinges: Vec<DeclaredHinge>,
}

/// SMPL's body without its two hands, as HumanML3D and the other SMPL models share it.
pub(super) const SMPL_BODY_JOINTS: usize = 22;
pub(super) const SMPL_JOINTS: usize = 24;
pub(super) const SMPL_X_JOINTS: usize = 55;
pub(super) const KIT_JOINTS: usize = 21;
/// Each hip, knee, ankle and toe.
pub(super) const SMPL_LEGS: [[usize; 4]; 2] = [[1, 4, 7, 10], [2, 5, 8, 11]];
pub(super) const SMPL_KNEES: [usize; 2] = [SMPL_LEGS[0][1], SMPL_LEGS[1][1]];
/// SMPL-X's pelvis rests this many metres lower than SMPL's.
const SMPL_X_DROP: f32 = 0.12;

/// Each joint's name, parent and place in centimetres. `*` stands for a left joint and then a right
/// one, whose parent is the right one of a pair too. It is an average adult, and not SMPL's own data.
const SMPL: [(&str, &str, [f32; 3]); 15] = [
    ("Pelvis", "", [0.0, -23.0, 2.0]),
    ("*Hip", "Pelvis", [7.0, -32.0, 1.0]),
    ("Spine1", "Pelvis", [0.0, -12.0, -1.0]),
    ("*Knee", "*Hip", [10.0, -70.0, 1.0]),
    ("Spine2", "Spine1", [0.0, 2.0, 0.0]),
    ("*Ankle", "*Knee", [9.0, -110.0, -3.0]),
    ("Spine3", "Spine2", [0.0, 7.0, 2.0]),
    ("*Toe", "*Ankle", [12.0, -116.0, 9.0]),
    ("Neck", "Spine3", [0.0, 28.0, -2.0]),
    ("*Collar", "Spine3", [8.0, 19.0, -1.0]),
    ("Head", "Neck", [0.0, 36.0, 3.0]),
    ("*Shoulder", "*Collar", [18.0, 22.0, -2.0]),
    ("*Elbow", "*Shoulder", [44.0, 21.0, -4.0]),
    ("*Wrist", "*Elbow", [69.0, 22.0, -4.0]),
    ("*Hand", "*Wrist", [77.0, 21.0, -6.0]),
];

/// KIT-ML's trunk, and then its limbs, each of which is there for one side and then for the other.
const KIT: [&[(&str, &str, [f32; 3])]; 3] = [
    &[
        ("Pelvis", "", [0.0, 0.0, 0.0]),
        ("Spine", "Pelvis", [0.0, 9.0, 0.0]),
        ("Chest", "Spine", [0.0, 21.0, 0.0]),
        ("Neck", "Chest", [0.0, 52.0, 0.0]),
        ("Head", "Neck", [0.0, 59.0, 0.0]),
    ],
    &[
        ("*Shoulder", "Neck", [19.0, 49.0, 0.0]),
        ("*Elbow", "*Shoulder", [19.0, 18.0, 0.0]),
        ("*Wrist", "*Elbow", [19.0, -7.0, 0.0]),
    ],
    &[
        ("*Hip", "Pelvis", [9.0, -2.0, 0.0]),
        ("*Knee", "*Hip", [9.0, -43.0, 0.0]),
        ("*Ankle", "*Knee", [9.0, -84.0, 0.0]),
        ("*Arch", "*Ankle", [9.0, -88.0, 4.0]),
        ("*Toe", "*Arch", [9.0, -89.0, 13.0]),
    ],
];
const FACE: &str = "Head Jaw; Head LeftEye; Head RightEye";
const FINGERS: &str = "*Wrist *Index1 *Index2 *Index3; *Wrist *Middle1 *Middle2 *Middle3; *Wrist *Little1 *Little2 *Little3; \
    *Wrist *Ring1 *Ring2 *Ring3; *Wrist *Thumb1 *Thumb2 *Thumb3";
/// The points of the skin that the `smplx` package gives after a model's joints. Those of the face follow.
const SKIN: [&str; 3] = [
    "Head Nose; Head Point1; Head Point2; Head Point3; Head Point4",
    "*Toe *BigTip; *Toe *SmallTip; *Ankle *HeelPoint",
    "*Wrist *Tip1; *Wrist *Tip2; *Wrist *Tip3; *Wrist *Tip4; *Wrist *Tip5",
];

/// Chains of joints, each after the joint that it hangs from. One with `*` is there on both sides.
const SOMA: [&str; 4] = [
    "- Hips Spine1 Spine2 Chest Neck1 Neck2 Head Jaw",
    "Head *Eye",
    "Chest *Shoulder *Arm *ForeArm *Hand *ThumbEnd; *Hand *FingerEnd",
    "Hips *UpLeg *Leg *Foot *Toe",
];
const UNITREE_G1: [&str; 4] = [
    "- Pelvis",
    "Pelvis *HipPitch *HipRoll *HipYaw *Knee *AnklePitch *AnkleRoll *Toe",
    "Pelvis WaistYaw WaistRoll WaistPitch",
    "WaistPitch *ShoulderPitch *ShoulderRoll *ShoulderYaw *Elbow *WristRoll *WristPitch *WristYaw *Hand",
];
/// The hinges of the G1's left leg as Unitree publishes them: each one's axis, the pitch that it is mounted at, and its range.
const G1_HINGES: [(&str, Vec3, f32, [f32; 2]); 6] = [
    ("HipPitch", Vec3::X, 0.0, [-2.5307, 2.8798]),
    ("HipRoll", Vec3::Z, -0.1749, [-FRAC_PI_6, 2.9671]),
    ("HipYaw", Vec3::Y, 0.0, [-2.7576, 2.7576]),
    ("Knee", Vec3::X, 0.1749, [-0.0873, 2.8798]),
    ("AnklePitch", Vec3::X, 0.0, [-0.8727, FRAC_PI_6]),
    ("AnkleRoll", Vec3::Z, 0.0, [-0.2618, 0.2618]),
];
const SIDES: [(&str, f32); 2] = [("Left", 1.0), ("Right", -1.0)];

impl Body {
    pub(super) fn known(joints: usize) -> Option<Self> {
        match joints {
            SMPL_BODY_JOINTS | SMPL_JOINTS => Some(Self::smpl(joints)),
            45 => Some(Self::smpl(SMPL_JOINTS).with_chains(&SKIN)),
            52 => Some(Self::smpl(SMPL_BODY_JOINTS).with_chains(&[FINGERS])),
            73 => Some(Self::known(52)?.with_chains(&SKIN)),
            SMPL_X_JOINTS => Some(Self::smpl(SMPL_BODY_JOINTS).with_chains(&[FACE, FINGERS])),
            76 | 127 | 144 => {
                let mut body = Self::known(SMPL_X_JOINTS)?.with_chains(&SKIN);
                (body.names.len()..joints).for_each(|joint| body.push(&format!("Point{joint}"), "Head"));
                Some(body)
            }
            KIT_JOINTS => Some(Self::kit(SIDES)),
            30 => Some(Self::default().with_chains(&SOMA).with_legs(["UpLeg", "Leg", "Foot", "Toe"])),
            34 => Some(
                Self::default()
                    .with_chains(&UNITREE_G1)
                    .with_legs(["HipPitch", "Knee", "AnkleRoll", "Toe"])
                    .with_g1_hinges(),
            ),
            _ => None,
        }
    }

    /// The first `joints` of SMPL's.
    pub(super) fn smpl(joints: usize) -> Self {
        let mut body = Self::default();
        for (name, parent, [x, y, z]) in SMPL {
            for &(side, sign) in sides_of(name) {
                if body.names.len() < joints {
                    body.push(&name.replace('*', side), &parent.replace('*', side));
                    body.rest.push(Vec3::new(sign * x, y, z) / 100.0);
                }
            }
        }
        Self { legs: SMPL_LEGS.into(), ..body }.with_legs(["Hip", "Knee", "Ankle", "Toe"])
    }

    /// With its pelvis where SMPL-X has it.
    pub(super) fn lowered(mut self) -> Self {
        self.rest.iter_mut().for_each(|joint| joint.y -= SMPL_X_DROP);
        self
    }

    fn kit(sides: [(&str, f32); 2]) -> Self {
        let mut body = Self::default();
        for part in KIT {
            for &(side, sign) in &sides[..sides_of(part[0].0).len()] {
                for &(name, parent, [x, y, z]) in part {
                    body.push(&name.replace('*', side), &parent.replace('*', side));
                    body.rest.push(Vec3::new(sign * x, y, z) / 100.0);
                }
            }
        }
        Self { legs: vec![[11, 12, 13, 15], [16, 17, 18, 20]], ..body }
            .with_legs(["Hip", "Knee", "Ankle", "Toe"])
    }

    /// Copies of KIT-ML differ in which side comes first, which the toes of these `poses` show.
    pub(super) fn sided(self, poses: &[Vec<Vec3>]) -> Self {
        let leftness =
            |at: &Vec<Vec3>| (at[3] - at[0]).cross(at[15] - at[13] + at[20] - at[18]).dot(at[11] - at[16]);
        let is_swapped = self.names.len() == KIT_JOINTS && poses.iter().map(leftness).sum::<f32>() < 0.0;
        if is_swapped { Self::kit([SIDES[1], SIDES[0]]) } else { self }
    }

    /// From its parent to `joint`, in a `rest` pose.
    pub(super) fn offset(&self, rest: &[Vec3], joint: usize) -> Vec3 {
        rest[joint] - self.parents[joint].map_or(Vec3::ZERO, |parent| rest[parent])
    }

    /// Its joints are named by their numbers.
    pub(super) fn unnamed(parents: Vec<Option<usize>>) -> Self {
        Self {
            names: (0..parents.len()).map(|joint| format!("joint {joint}")).collect(),
            parents,
            ..Self::default()
        }
    }

    fn with_chains(self, lines: &[&str]) -> Self {
        let mut body = self;
        for line in lines {
            for (side, _) in sides_of(line) {
                for chain in line.replace('*', side).split("; ") {
                    let names: Vec<&str> = chain.split(' ').collect();
                    names.windows(2).for_each(|pair| body.push(pair[1], pair[0]));
                }
            }
        }
        body
    }

    fn push(&mut self, name: &str, parent: &str) {
        self.parents.push(self.names.iter().position(|known| known == parent));
        self.names.push(name.to_owned());
    }

    fn with_g1_hinges(mut self) -> Self {
        for ((side, sign), (name, axis, pitch, range)) in
            SIDES.into_iter().flat_map(|side| G1_HINGES.map(|hinge| (side, hinge)))
        {
            let joint = self.names.iter().position(|it| *it == format!("{side}{name}"));
            self.hinges.extend(joint.map(|joint| DeclaredHinge {
                joint,
                axis: axis * Vec3::new(1.0, sign, sign),
                zero: glam::Quat::from_rotation_x(pitch),
                range,
            }));
        }
        self
    }

    fn with_legs(self, parts: [&str; 4]) -> Self {
        let leg = |(side, _): (&str, f32)| {
            let [hip, knee, ankle, toe] = parts.map(|part| format!("{side}{part}"));
            LegNames { name: side.to_lowercase(), hip, knee, ankle, toe: Some(toe), toe_end: None }
        };
        Self {
            rig: Some(RigNames { pelvis: Some(self.names[0].clone()), legs: SIDES.map(leg).into() }),
            ..self
        }
    }
}

fn sides_of(text: &str) -> &'static [(&'static str, f32)] {
    &SIDES[..if text.contains('*') { 2 } else { 1 }]
}

/// Whether a body with these `parents` starts as SMPL's does.
pub(super) fn is_smpl(parents: &[Option<usize>]) -> bool {
    parents.starts_with(&Body::smpl(SMPL_BODY_JOINTS).parents)
}

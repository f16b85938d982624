//! The skeletons that arrays leave unsaid, known by how many joints they have.

use glam::Vec3;

use crate::anim::RigNames;
use crate::settings::LegNames;

/// Joints in the order of an array, with parents before children.
#[derive(Clone, Debug, Default)]
pub(super) struct Body {
    pub(super) names: Vec<String>,
    pub(super) parents: Vec<Option<usize>>,
    /// Where the joints are with no rotation, in metres, standing along Y and facing +Z; or empty.
    pub(super) rest: Vec<Vec3>,
    pub(super) rig: Option<RigNames>,
}

/// SMPL's body without its two hands, as HumanML3D and the other SMPL models share it.
pub(super) const SMPL_BODY_JOINTS: usize = 22;
pub(super) const SMPL_JOINTS: usize = 24;
pub(super) const SMPL_THIGHS: [usize; 2] = [1, 2];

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
const SIDES: [(&str, f32); 2] = [("Left", 1.0), ("Right", -1.0)];

impl Body {
    pub(super) fn known(joints: usize) -> Option<Self> {
        match joints {
            SMPL_BODY_JOINTS | SMPL_JOINTS => Some(Self::smpl(joints)),
            30 => Some(Self::from_chains(&SOMA).with_legs(["UpLeg", "Leg", "Foot", "Toe"])),
            34 => Some(Self::from_chains(&UNITREE_G1).with_legs(["HipPitch", "Knee", "AnkleRoll", "Toe"])),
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
        body.with_legs(["Hip", "Knee", "Ankle", "Toe"])
    }

    /// Its joints are named by their numbers.
    pub(super) fn unnamed(parents: Vec<Option<usize>>) -> Self {
        Self {
            names: (0..parents.len()).map(|joint| format!("joint {joint}")).collect(),
            parents,
            ..Self::default()
        }
    }

    fn from_chains(lines: &[&str]) -> Self {
        let mut body = Self::default();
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

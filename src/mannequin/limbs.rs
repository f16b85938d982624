//! Arms and legs. Each is modelled hanging straight down from its top joint.

use glam::{Affine3A, Quat, Vec3};

use super::anatomy::{Anatomy, Arm, Pose, frame};
use super::colors::{SHIRT, SKIN, TROUSERS};
use super::sculpt::{Sculpt, Section, rings, smoothed};
use crate::math::{shortest_arc, smoothstep};
use crate::rig::{Foot, Leg};

/// In these profiles a height is a place along the limb: 0 at its top joint, 1 at the middle one
/// and 2 at the last. Beyond either end it is in metres, as the widths are.
const LEG: [Section; 14] = [
    [-0.075, 0.02, 0.02, 0.02],
    [-0.055, 0.056, 0.054, 0.066],
    [0.0, 0.077, 0.076, 0.096],
    [0.25, 0.084, 0.089, 0.088],
    [0.55, 0.072, 0.082, 0.072],
    [0.85, 0.056, 0.061, 0.055],
    [1.0, 0.052, 0.06, 0.05],
    [1.13, 0.05, 0.048, 0.056],
    [1.32, 0.056, 0.046, 0.074],
    [1.58, 0.043, 0.039, 0.052],
    [1.84, 0.032, 0.032, 0.035],
    [2.0, 0.031, 0.033, 0.033],
    [2.02, 0.024, 0.025, 0.025],
    [2.03, 0.008, 0.008, 0.008],
];

/// It ends in a hand like a mitten, its palm toward the body.
const ARM: [Section; 15] = [
    [-0.03, 0.012, 0.012, 0.012],
    [-0.022, 0.032, 0.038, 0.038],
    [0.07, 0.053, 0.058, 0.058],
    [0.27, 0.052, 0.054, 0.054],
    [0.55, 0.042, 0.048, 0.048],
    [0.88, 0.036, 0.036, 0.039],
    [1.03, 0.037, 0.036, 0.039],
    [1.26, 0.039, 0.042, 0.04],
    [1.66, 0.026, 0.031, 0.03],
    [1.98, 0.018, 0.025, 0.025],
    [2.035, 0.021, 0.04, 0.036],
    [2.09, 0.017, 0.046, 0.042],
    [2.14, 0.012, 0.04, 0.034],
    [2.166, 0.008, 0.026, 0.016],
    [2.17, 0.003, 0.012, 0.002],
];

const THUMB: [Section; 5] = [
    [0.01, 0.008, 0.008, 0.008],
    [-0.015, 0.017, 0.018, 0.018],
    [-0.06, 0.011, 0.012, 0.012],
    [-0.086, 0.009, 0.01, 0.01],
    [-0.092, 0.003, 0.003, 0.003],
];

/// `profile` in metres, for bones of the given lengths.
fn fitted(profile: &[Section], [upper, lower]: [f32; 2], girth: f32) -> Vec<Section> {
    let fit = |&[along, half_width, front, back]: &Section| {
        let beyond = along.min(0.0) + (along - 2.0).max(0.0);
        let down = along.clamp(0.0, 1.0) * upper + (along - 1.0).clamp(0.0, 1.0) * lower + beyond * girth;
        [-down, half_width * girth, front * girth, back * girth]
    };
    smoothed(&profile.iter().map(fit).collect::<Vec<_>>())
}

fn lowered(frame: Affine3A, metres: f32) -> Affine3A {
    frame * Affine3A::from_translation(Vec3::NEG_Y * metres)
}

/// Adds a leg whose hip is at `top` in the mesh, and returns where its ankle is there.
pub(super) fn add_leg(
    sculpt: &mut Sculpt,
    pose: &Pose,
    (leg, foot): (&Leg, &Foot),
    top: Vec3,
    pelvis: u16,
    girth: f32,
) -> Vec3 {
    let [hip, knee, ankle] = [leg.hip, leg.knee, leg.ankle].map(|joint| pose.place(joint));
    let lengths = [hip.distance(knee), knee.distance(ankle)];
    let hinge = pose.0[leg.knee].transform_vector3(foot.knee_axis_in_knee)
        * pose.0[leg.knee].matrix3.determinant().signum();
    let mesh_from_leg = Affine3A::from_translation(top);
    let thigh = sculpt.bind(pose, leg.hip, frame(hip, hip - knee, hinge) * mesh_from_leg.inverse());
    let shin = sculpt.bind(
        pose,
        leg.knee,
        frame(knee, knee - ankle, hinge) * lowered(mesh_from_leg, lengths[0]).inverse(),
    );
    let weights = |point: Vec3| {
        let down = top.y - point.y;
        let off_pelvis = smoothstep(-0.09 * girth, 0.08 * girth, down);
        // The back of the knee folds over a longer stretch than the kneecap does.
        let blend = (0.06 - 0.4 * (point.z - top.z) / girth) * girth;
        let on_shin = smoothstep(-blend, blend, down - lengths[0]);
        vec![(pelvis, 1.0 - off_pelvis), (thigh, off_pelvis * (1.0 - on_shin)), (shin, on_shin)]
    };
    sculpt.loft(&rings(&fitted(&LEG, lengths, girth), 14, 0.0, mesh_from_leg), weights, |_| TROUSERS);
    top - Vec3::Y * (lengths[0] + lengths[1])
}

pub(super) fn add_arm(sculpt: &mut Sculpt, pose: &Pose, anatomy: &Anatomy, arm: &Arm) {
    let [shoulder, elbow, wrist] = [arm.shoulder, arm.elbow, arm.wrist].map(|joint| pose.place(joint));
    let (lengths, girth) = ([shoulder.distance(elbow), elbow.distance(wrist)], anatomy.girth);
    let mesh_from_arm =
        Affine3A::from_rotation_translation(Quat::from_rotation_z(0.5 * arm.side), anatomy.in_mesh(shoulder));
    // Each bone takes the roll of the one before, so the skin between them starts untwisted.
    let swung = |from: Quat, bone: Vec3| shortest_arc(from * Vec3::NEG_Y, bone) * from;
    let upper_turn =
        swung(Quat::from_mat3a(&(anatomy.world_from_mesh * mesh_from_arm).matrix3), elbow - shoulder);
    let lower_turn = swung(upper_turn, wrist - elbow);
    let mut bind = |joint, turn, down| {
        let world_from_bone = Affine3A::from_rotation_translation(turn, pose.place(joint));
        sculpt.bind(pose, joint, world_from_bone * lowered(mesh_from_arm, down).inverse())
    };
    let length = lengths[0] + lengths[1];
    let (upper, lower) = (bind(arm.shoulder, upper_turn, 0.0), bind(arm.elbow, lower_turn, lengths[0]));
    let hand = bind(arm.wrist, lower_turn, length);

    let arm_from_mesh = mesh_from_arm.inverse();
    let down = |point| -arm_from_mesh.transform_point3(point).y;
    let weights = |point| {
        let past_elbow = smoothstep(-0.04 * girth, 0.04 * girth, down(point) - lengths[0]);
        let past_wrist = smoothstep(-0.03 * girth, 0.02 * girth, down(point) - length);
        vec![(upper, 1.0 - past_elbow), (lower, past_elbow * (1.0 - past_wrist)), (hand, past_wrist)]
    };
    let color = |point| if down(point) < 0.5 * lengths[0] { SHIRT } else { SKIN };
    sculpt.loft(&rings(&fitted(&ARM, lengths, girth), 12, 0.0, mesh_from_arm), weights, color);

    let splay = Quat::from_rotation_z(-0.25 * arm.side) * Quat::from_rotation_x(-0.55);
    let base = Vec3::new(-0.003 * arm.side, -0.015, 0.014) * girth;
    let mesh_from_thumb = lowered(mesh_from_arm, length)
        * Affine3A::from_scale_rotation_translation(Vec3::splat(girth), splay, base);
    sculpt.loft(&rings(&THUMB, 8, 0.0, mesh_from_thumb), |_| vec![(hand, 1.0)], |_| SKIN);
}

//! The pelvis, torso, neck and head.

use glam::{Affine3A, Vec3};

use super::anatomy::{Anatomy, Pose};
use super::colors::{SHIRT, SKIN, TROUSERS};
use super::sculpt::{Sculpt, Section, rings, smoothed};
use crate::math::{shortest_arc, smoothstep};

/// Metres, from the chin up.
const HEAD: [Section; 9] = [
    [0.0, 0.014, 0.078, -0.048],
    [0.006, 0.036, 0.094, -0.012],
    [0.04, 0.059, 0.098, 0.036],
    [0.085, 0.071, 0.103, 0.076],
    [0.13, 0.078, 0.099, 0.099],
    [0.175, 0.076, 0.094, 0.098],
    [0.208, 0.058, 0.07, 0.076],
    [0.226, 0.03, 0.034, 0.042],
    [0.229, 0.008, 0.006, 0.014],
];

pub(super) fn add(sculpt: &mut Sculpt, pose: &Pose, anatomy: &Anatomy) {
    let Anatomy { hip_height, shoulder_height, girth, .. } = *anatomy;
    let height_of = |joint| anatomy.in_mesh(pose.place(joint)).y;
    // A joint above this is the crown, an eye or a hat.
    let below_brow =
        |&joint: &usize| joint == anatomy.spine[0] || height_of(joint) < shoulder_height + 0.21 * girth;
    let spine: Vec<usize> = anatomy.spine.iter().copied().take_while(below_brow).collect();
    let head = spine[spine.len() - 1];
    let chin = (height_of(head) - 0.04 * girth)
        .clamp(shoulder_height + 0.09 * girth, shoulder_height + 0.108 * girth);

    let mut bind = |joint| sculpt.bind(pose, joint, anatomy.world_from_mesh);
    let stack: Vec<(u16, f32)> =
        spine.iter().map(|&joint| (bind(joint), height_of(joint).min(chin))).collect();
    let collars: Vec<(u16, f32)> = anatomy.arms.iter().map(|arm| (bind(arm.collar), arm.side)).collect();
    // A crawler's head is raised on most frames, so its usual pose is not in line with the trunk.
    let head = match anatomy.spine.last().filter(|&&crown| !anatomy.is_upright && crown != head) {
        Some(&crown) => {
            let along = anatomy.world_from_mesh.transform_vector3(Vec3::Y);
            let raised = shortest_arc(along, pose.place(crown) - pose.place(head));
            let turn = Affine3A::from_rotation_translation(raised, pose.place(head));
            let neck_top = Vec3::new(0.0, chin + 0.04 * girth, 0.0);
            let axes = Affine3A::from_mat3(anatomy.world_from_mesh.matrix3.into());
            sculpt.bind(pose, head, turn * axes * Affine3A::from_translation(-neck_top))
        }
        None => bind(head),
    };
    let weights = |point: Vec3| {
        let mut weights = along_spine(&stack, point.y, 0.07 * girth);
        for &(collar, side) in &collars {
            let outward = smoothstep(0.3, 1.0, point.x * side / anatomy.shoulder_reach);
            let share = outward * smoothstep(-0.17, -0.04, (point.y - shoulder_height) / girth);
            weights.iter_mut().for_each(|(_, weight)| *weight *= 1.0 - share);
            weights.push((collar, share));
        }
        weights
    };
    let belt = hip_height + 0.13 * (shoulder_height - hip_height);
    let torso = rings(&smoothed(&torso_sections(anatomy)), 20, 0.07, Affine3A::IDENTITY);
    sculpt.loft(&torso, weights, |point| if point.y < belt { TROUSERS } else { SHIRT });

    let neck = [
        [shoulder_height + 0.01 * girth, 0.062, 0.05, 0.07],
        [shoulder_height + 0.06 * girth, 0.052, 0.048, 0.06],
        [chin, 0.046, 0.052, 0.046],
        [chin + 0.08 * girth, 0.05, 0.06, 0.05],
    ];
    let neck = neck.map(|[y, width, front, back]| [y, width * girth, front * girth, back * girth]);
    let neck_weights = |point: Vec3| along_spine(&stack, point.y, 0.04 * girth);
    sculpt.loft(&rings(&neck, 14, 0.0, Affine3A::IDENTITY), neck_weights, |_| SKIN);

    let mesh_from_head = Affine3A::from_translation(Vec3::new(0.0, chin, 0.012 * girth))
        * Affine3A::from_scale(Vec3::splat(girth));
    sculpt.loft(&rings(&smoothed(&HEAD), 18, 0.01, mesh_from_head), |_| vec![(head, 1.0)], |_| SKIN);
}

/// Each joint of `stack` takes over from those before it, within `blend` of its own height.
fn along_spine(stack: &[(u16, f32)], height: f32, blend: f32) -> Vec<(u16, f32)> {
    let mut weights = vec![(stack[0].0, 1.0)];
    for &(joint, start) in &stack[1..] {
        let share = smoothstep(start - blend, start + blend, height);
        weights.iter_mut().for_each(|(_, weight)| *weight *= 1.0 - share);
        weights.push((joint, share));
    }
    weights.retain(|&(_, weight)| weight > 0.01);
    weights
}

fn torso_sections(anatomy: &Anatomy) -> [Section; 12] {
    let Anatomy { hip_height, shoulder_height, girth, .. } = *anatomy;
    let hips = anatomy.hip_reach / girth + 0.078;
    let shoulders = (anatomy.shoulder_reach / girth).max(0.1);
    let chest = (shoulders - 0.012).clamp(0.12, 0.185);
    let waist = 0.41 * (hips + chest);
    let trunk = |share: f32| hip_height + share * (shoulder_height - hip_height);
    let sections = [
        [hip_height - 0.095 * girth, 0.02, 0.015, 0.045],
        [hip_height - 0.08 * girth, 0.6 * hips, 0.055, 0.1],
        [hip_height - 0.02 * girth, hips, 0.088, 0.128],
        [trunk(0.13), 0.96 * hips, 0.097, 0.112],
        [trunk(0.3), waist, 0.098, 0.082],
        [trunk(0.5), 0.5 * (waist + chest) - 0.006, 0.106, 0.09],
        [trunk(0.72), chest, 0.125, 0.108],
        [trunk(0.9), shoulders, 0.106, 0.112],
        [shoulder_height + 0.02 * girth, shoulders + 0.036, 0.066, 0.086],
        [shoulder_height + 0.052 * girth, 0.8 * shoulders, 0.046, 0.072],
        [shoulder_height + 0.08 * girth, 0.066, 0.036, 0.066],
        [shoulder_height + 0.086 * girth, 0.04, 0.02, 0.05],
    ];
    sections.map(|[y, half_width, front, back]| [y, half_width * girth, front * girth, back * girth])
}

//! A body for a skeleton that is not a person's: a tapered limb on each bone, as thick as what hangs from it asks.

use glam::{Affine3A, Vec3, Vec4};

use super::anatomy::{Pose, frame, is_in_leg};
use super::colors::{SHIRT, SHOE, SKIN, TROUSERS};
use super::sculpt::{Sculpt, rings};
use crate::rig::Character;

/// A bone's radius, as a share of the geometric mean of a leg's length and of all the bone that it carries.
const GIRTH: f32 = 0.085;
/// A head's radius, as a share of its longest bone.
const HEAD_GIRTH: f32 = 0.36;

pub(super) fn add(sculpt: &mut Sculpt, character: &Character, pose: &Pose, is_own: &[bool]) {
    let (skeleton, rig) = (character.skeleton(), character.rig());
    let has_bones = skeleton.joints.iter().any(|joint| joint.is_bone);
    // What lies above the pelvis only carries the body about.
    let is_carrier =
        |joint: usize| rig.pelvis.is_some_and(|pelvis| pelvis != joint && skeleton.is_under(pelvis, joint));
    let is_shown =
        |joint: usize| (skeleton.joints[joint].is_bone || !has_bones) && is_own[joint] && !is_carrier(joint);
    let mut bones: Vec<(usize, Option<usize>, Vec3)> = (0..skeleton.joints.len())
        .filter(|&child| is_own[child])
        .filter_map(|child| Some((skeleton.joints[child].parent?, Some(child), pose.place(child))))
        .collect();
    for (leg, foot) in
        rig.legs.iter().zip(&character.feet).filter(|(leg, _)| leg.toe.or(leg.toe_end).is_none())
    {
        bones.push((leg.ankle, None, pose.0[leg.ankle].transform_point3(foot.ball_in_ankle)));
    }
    let mut carried = vec![0.0; skeleton.joints.len()];
    for &(joint, child, end) in bones.iter().rev() {
        carried[joint] += pose.place(joint).distance(end) + child.map_or(0.0, |child| carried[child]);
    }
    bones.retain(|&(joint, _, end)| is_shown(joint) && pose.place(joint).distance(end) > 1e-5);
    let longest = bones.iter().map(|&(joint, _, end)| pose.place(joint).distance(end)).fold(0.0, f32::max);

    let size = if rig.legs.is_empty() { 0.5 * longest } else { character.leg_length };
    let thinnest = 0.025 * size;
    for &(joint, child, end) in &bones {
        let (length, beyond) = (pose.place(joint).distance(end), child.map_or(0.0, |child| carried[child]));
        let mut radii = [length + beyond, beyond].map(|load| (GIRTH * (size * load).sqrt()).max(thinnest));
        let is_head = skeleton.joints[joint].name.to_lowercase().ends_with("head");
        if is_head {
            radii = [radii[0].max(HEAD_GIRTH * length), radii[1].max(0.15 * length)];
        }
        // Two balls of one size in one place would flicker.
        if rig.legs.iter().any(|leg| Some(leg.hip) == child) {
            radii = radii.map(|radius| 0.7 * radius);
        }
        let foot = rig.legs.iter().zip(&character.feet).find(|(leg, _)| skeleton.is_under(joint, leg.ankle));
        let color = match foot {
            Some((_, foot)) => {
                // It reaches down to where the foot was measured to stand.
                radii[1] = foot.toe_height.clamp(0.5 * thinnest, 2.0 * thinnest);
                SHOE
            }
            None if is_in_leg(character, joint) => TROUSERS,
            None if is_head => SKIN,
            None => SHIRT,
        };
        add_bone(sculpt, pose, (joint, end), radii, color);
    }
    for joint in (0..skeleton.joints.len()).filter(|&joint| bones.is_empty() && is_shown(joint)) {
        add_bone(sculpt, pose, (joint, pose.place(joint) + Vec3::Y * 0.02), [0.05; 2], SHIRT);
    }
}

/// A cone from `joint` to `end`, with a half of a ball on each.
fn add_bone(sculpt: &mut Sculpt, pose: &Pose, (joint, end): (usize, Vec3), radii: [f32; 2], color: Vec4) {
    const CAP: [f32; 4] = [1.35, 0.95, 0.5, 0.0];
    let (start, bound) = (pose.place(joint), sculpt.bind(pose, joint, Affine3A::IDENTITY));
    let section = |middle: f32, radius: f32, angle: f32| {
        let across = radius * angle.cos();
        [middle + radius * angle.sin(), across, across, across]
    };
    let near = CAP.into_iter().map(|angle| section(0.0, radii[0], -angle));
    let far = CAP.into_iter().rev().map(|angle| section(start.distance(end), radii[1], angle));
    let rings = rings(&Vec::from_iter(near.chain(far)), 12, 0.0, frame(start, end - start, Vec3::X));
    sculpt.loft(&rings, |_| vec![(bound, 1.0)], |_| color);
}

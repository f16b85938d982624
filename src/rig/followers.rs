//! Helper bones that sit on a joint without hanging from it, as an engine's IK bones sit on ankles and wrists.

use glam::{Affine3A, Vec3};

use super::Character;
use crate::anim::{Clip, JointTracks, Track};

/// A helper sits on a joint if it is within this share of a leg's length of it.
const SITTING: f32 = 0.012;
/// It is looked for on about this many frames.
const SAMPLES: usize = 24;

/// Each helper with the joint that it sits on in every one of `poses`, parents first. Only joints that `may_lead` count.
fn find(
    character: &Character,
    poses: impl Iterator<Item = Vec<Affine3A>>,
    may_lead: impl Fn(usize) -> bool,
) -> Vec<[usize; 2]> {
    let (skeleton, legs) = (character.skeleton(), 0..character.feet.len());
    let Some(pelvis) = character.rig().pelvis else { return Vec::new() };
    let bones = || (0..skeleton.joints.len()).filter(|&joint| skeleton.joints[joint].is_bone);
    let is_in_leg = |joint: usize| legs.clone().any(|leg| character.is_in_leg(joint, leg));
    let is_free = |&joint: &usize| skeleton.joints[joint].can_translate && !character.moves_a_leg(joint);
    let leaders: Vec<usize> = bones()
        .filter(|&joint| may_lead(joint) && (skeleton.is_under(joint, pelvis) || is_in_leg(joint)))
        .collect();
    let is_low_in_leg = |joint: usize| {
        is_in_leg(joint)
            && character.rig().legs.iter().any(|leg| [Some(leg.ankle), leg.toe].contains(&Some(joint)))
    };
    let feet: Vec<usize> = leaders.iter().copied().filter(|&joint| is_low_in_leg(joint)).collect();
    // What the pelvis carries goes along with all but the feet anyway.
    let candidates = |helper: usize| {
        if skeleton.is_under(helper, pelvis) { &feet } else { &leaders }
            .iter()
            .map(move |&leader| [helper, leader])
    };
    let mut pairs: Vec<[usize; 2]> = bones()
        .filter(is_free)
        .flat_map(candidates)
        .filter(|&[helper, leader]| !skeleton.is_under(leader, helper))
        .collect();
    for world in poses {
        pairs.retain(|&[helper, leader]| {
            world[helper].translation.distance(world[leader].translation) < SITTING * character.leg_length
        });
        if pairs.is_empty() {
            break;
        }
    }
    pairs.dedup_by_key(|[helper, _]| *helper);
    pairs
}

/// Makes each helper that sits on a joint throughout the clip as it `was` go on doing so in `clip`.
pub(crate) fn keep(character: &Character, was: &Clip, clip: &mut Clip) {
    let frames = (0..was.frame_count).step_by(was.frame_count.div_ceil(SAMPLES));
    let poses =
        frames.map(|frame| character.skeleton().world_pose(&was.pose(frame), character.world_from_model));
    for [helper, leader] in find(character, poses, |_| true) {
        let mut lineage = character.skeleton().lineage(leader).chain(character.skeleton().lineage(helper));
        if lineage.any(|joint| was.joints[joint] != clip.joints[joint]) {
            let offset = |frame: usize| {
                character.world_from_joint(leader, was, frame).inverse()
                    * character.world_from_joint(helper, was, frame)
            };
            carry(character, clip, [helper, leader], offset);
        }
    }
}

/// Makes each helper that sits on one of `leaders` at rest do so throughout `clip`.
pub(crate) fn keep_as_at_rest(character: &Character, leaders: &[usize], clip: &mut Clip) {
    let rest = character.skeleton().world_pose(&character.skeleton().rest_pose(), character.world_from_model);
    for [helper, leader] in find(character, [rest.clone()].into_iter(), |joint| leaders.contains(&joint)) {
        let offset = rest[leader].inverse() * rest[helper];
        carry(character, clip, [helper, leader], |_| offset);
    }
}

/// Puts `helper` at `offset(frame)` in the space of `leader`. Its scale stays.
fn carry(
    character: &Character,
    clip: &mut Clip,
    [helper, leader]: [usize; 2],
    offset: impl Fn(usize) -> Affine3A,
) {
    let (own, parent) = (&clip.joints[helper], character.skeleton().joints[helper].parent);
    let local = |frame: usize| {
        let above = parent
            .map_or(character.world_from_model, |parent| character.world_from_joint(parent, clip, frame));
        let unscaled = Affine3A::from_scale(own.scale.at(frame).recip());
        let local =
            above.inverse() * character.world_from_joint(leader, clip, frame) * offset(frame) * unscaled;
        match local.is_finite() {
            true => (Vec3::from(local.translation), local.to_scale_rotation_translation().1.normalize()),
            false => (own.translation.at(frame), own.rotation.at(frame)),
        }
    };
    let (places, turns) = (0..clip.frame_count).map(local).unzip();
    clip.joints[helper] = JointTracks {
        translation: Track::new(places),
        rotation: Track::new(turns),
        scale: own.scale.clone(),
    };
}

//! An arm or a leg as attitudes. The front of its upper bone is the way that its lower bone folds.

use glam::{Quat, Vec3};

use super::orient::{Bone, Posed, aimed, attitude};
use super::survey::Survey;
use crate::rig::humanoid::Arm;

/// A limb that is bent by less than this sine does not show which way it folds.
const LEAST_FOLD: f32 = 0.25;
/// How much the usual way to fold counts, against one frame that is bent square.
const USUAL_FOLD_WEIGHT: f32 = 0.1;
/// Skin near a joint needs some of the roll, or it only wrings somewhere else.
const LEAST_TWIST_SHARE: f32 = 0.25;
/// With no twist bone, the elbow and the wrist each take half of the hand's roll.
const SPLIT_ROLL: f32 = 0.5;

#[derive(Clone, Debug)]
pub(super) struct LimbBones {
    /// The shoulder, elbow and wrist, or the hip, knee and ankle.
    pub joints: [usize; 3],
    pub upper: Bone,
    pub lower: Bone,
    /// The hand or the sole. A hand with no joint of its own turns with the forearm's.
    pub end: Bone,
    /// The neutral attitudes of the upper bone on the trunk, and of the end on the lower bone.
    pub trunk_from_upper: Quat,
    pub lower_from_end: Quat,
    /// The upper bone and its twist bones, each with the share of its roll on the trunk that it gives back.
    pub upper_rolls: Vec<(f32, Bone)>,
    /// The lower bone and its twist bones, each with the share of the end's roll that it takes.
    pub lower_rolls: Vec<(f32, Bone)>,
    /// The bones of each finger from the thumb on, or the one bone of the toes. Some may be empty.
    pub digits: Vec<Vec<Bone>>,
    /// In metres.
    pub length: f32,
}

impl LimbBones {
    /// A limb that `folds` that way in the neutral pose unless its clips show otherwise, with a straight end.
    fn new(survey: &Survey, joints: [usize; 3], folds: Vec3) -> Self {
        let (posed, [root, middle, end]) = (&survey.neutral.posed, joints);
        // An end that hangs elsewhere is only where it belongs in the poses that the file has.
        let rest = Posed::new(
            survey.character.skeleton(),
            &survey.character.skeleton().rest_pose(),
            survey.character.world_from_model,
        );
        let is_attached = survey.character.skeleton().is_under(end, middle);
        let to_end = match is_attached {
            true => posed.span(middle, end),
            false => posed.turns[middle] * rest.turns[middle].conjugate() * rest.span(middle, end),
        };
        let fold = |posed: &Posed, to_end: Vec3| {
            let fold = to_end
                .normalize_or_zero()
                .reject_from_normalized(posed.span(root, middle).normalize_or_zero());
            if fold.length() > LEAST_FOLD { posed.turns[root].conjugate() * fold } else { Vec3::ZERO }
        };
        let seen: Vec3 = survey.samples.iter().map(|posed| fold(posed, posed.span(middle, end))).sum();
        let front = posed.turns[root] * (seen + fold(posed, to_end)) + folds * USUAL_FOLD_WEIGHT;
        let upper = attitude(posed.span(root, middle), front);
        let lower = aimed(upper, to_end);

        let twists = |top: usize, bottom: usize, bone: Vec3, attitude: Quat| -> Vec<(f32, Bone)> {
            let skeleton = survey.character.skeleton();
            let is_twist = |&joint: &usize| {
                let is_part = survey.humanoid.is_twist(joint) || skeleton.is_under(bottom, joint);
                is_part && skeleton.is_under(joint, top) && !skeleton.is_under(joint, bottom)
            };
            let share = |joint| {
                (posed.span(top, joint).dot(bone) / bone.length_squared()).clamp(LEAST_TWIST_SHARE, 1.0)
            };
            let twist = |joint| (share(joint), Bone::new(joint, attitude, posed));
            (top + 1..skeleton.joints.len()).filter(is_twist).map(twist).collect()
        };
        let mut upper_rolls = twists(root, middle, posed.span(root, middle), upper);
        let mut lower_rolls = twists(middle, end, to_end, lower);
        let is_split = survey.character.skeleton().joints[middle].parent != Some(root);
        // Where a bone is split into parts, its own joint is the part nearest the trunk.
        let own_share = if is_split { SPLIT_ROLL } else { 0.0 };
        upper_rolls.iter_mut().for_each(|(share, _)| *share = (1.0 - *share) * (1.0 - own_share));
        upper_rolls.insert(0, (own_share, Bone::new(root, upper, posed)));
        lower_rolls.insert(0, (0.0, Bone::new(middle, lower, posed)));
        Self {
            joints,
            upper: upper_rolls[0].1,
            lower: lower_rolls[0].1,
            end: Bone::new(middle, lower, posed),
            trunk_from_upper: survey.neutral.upright.conjugate() * upper,
            lower_from_end: Quat::IDENTITY,
            upper_rolls,
            lower_rolls,
            digits: Vec::new(),
            length: posed.span(root, middle).length() + to_end.length(),
        }
    }

    pub fn has_end_joint(&self) -> bool {
        self.end.joint != self.lower.joint
    }

    pub fn bones(&self) -> impl Iterator<Item = Bone> + '_ {
        let rolls = self.upper_rolls.iter().chain(&self.lower_rolls).map(|&(_, bone)| bone);
        rolls.chain(self.has_end_joint().then_some(self.end)).chain(self.digits.iter().flatten().copied())
    }
}

/// A hand's attitude runs toward its fingers, and its front is the thumb's side.
pub(super) fn arm_bones(survey: &Survey, side: usize, arm: Arm) -> LimbBones {
    let (neutral, fingers) = (survey.neutral, survey.humanoid.fingers(side));
    let (posed, ahead) = (&neutral.posed, neutral.upright * Vec3::Z);
    let mut limb = LimbBones::new(survey, [arm.shoulder, arm.elbow, arm.wrist], ahead);
    let forearm = limb.lower.attitude(posed);
    let knuckles: Vec<Vec3> =
        fingers[1..].iter().filter_map(|finger| Some(posed.places[*finger.first()?])).collect();
    // Modellers pose a hand straight, with its thumb forward; on average it may be anyhow.
    let straight = match neutral.is_authored {
        true => aimed(attitude(posed.span(arm.shoulder, arm.elbow), ahead), forearm * Vec3::Y),
        false if !arm.has_hand => forearm,
        false if knuckles.is_empty() => survey.toward_tip(forearm, arm.wrist),
        false => aimed(forearm, knuckles.iter().map(|&knuckle| knuckle - posed.places[arm.wrist]).sum()),
    };
    let hand = match knuckles[..] {
        [first, .., last] => attitude(straight * Vec3::Y, first - last),
        _ => straight,
    };
    limb.end = Bone::new(if arm.has_hand { arm.wrist } else { arm.elbow }, hand, posed);
    limb.lower_from_end = forearm.conjugate() * hand;
    limb.lower_rolls[0].0 = match (arm.has_hand, limb.lower_rolls.len()) {
        (false, _) => 1.0,
        (true, 1) => SPLIT_ROLL,
        (true, _) => 0.0,
    };
    let finger_bones = |joints: &Vec<usize>| {
        let bone = |before: &mut Quat, &joint: &usize| {
            *before = survey.onward(joint).map_or(*before, |onward| aimed(*before, onward));
            Some(Bone::new(joint, *before, posed))
        };
        joints.iter().scan(hand, bone).collect()
    };
    limb.digits = fingers.iter().map(finger_bones).collect();
    limb
}

/// A sole's attitude has Y up from it and Z toward the toes, so feet match whatever the ankle's height.
pub(super) fn leg_bones(survey: &Survey, side: usize) -> LimbBones {
    let (character, posed) = (survey.character, &survey.neutral.posed);
    let (skeleton, leg, foot) = (character.skeleton(), &character.rig().legs[side], &character.feet[side]);
    let mut limb =
        LimbBones::new(survey, [leg.hip, leg.knee, leg.ankle], survey.neutral.upright * Vec3::NEG_Z);
    let flat = foot
        .flat_frame
        .map_or_else(|| skeleton.rest_pose(), |(clip, frame)| character.asset.clips[clip].pose(frame));
    let world_from_ankle = skeleton.world_pose(&flat, character.world_from_model)[leg.ankle];
    let [up, forward] =
        [foot.up_in_ankle, foot.forward_in_ankle].map(|way| world_from_ankle.transform_vector3(way));
    let flat = Posed::new(skeleton, &flat, character.world_from_model);
    let sole = attitude(up, forward);
    limb.end = Bone::new(leg.ankle, sole, &flat);
    limb.lower_from_end = limb.lower.attitude(posed).conjugate() * limb.end.attitude(posed);
    limb.digits = vec![leg.toe.map(|toe| Bone::new(toe, sole, &flat)).into_iter().collect()];
    limb
}

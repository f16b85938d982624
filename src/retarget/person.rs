//! A character measured for giving or taking motion: how each bone lies in its joint's axes.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::RetargetError;
use super::limb::{LimbBones, arm_bones, leg_bones};
use super::neutral::{Landmarks, Neutral, sample_poses};
use super::orient::{Bone, Posed};
use super::survey::{Column, Survey};
use crate::math::Transform;
use crate::rig::{Basis, Character, Humanoid};

/// A root bone stands no higher than this share of a leg above the ankles.
const HIGHEST_ROOT: f32 = 0.25;
/// A capture may mark its ball nearer to the ankle than this share of a leg, but the foot was no shorter.
const SHORTEST_FOOT: f32 = 0.15;

/// A character with all that a person needs to give or take motion, measured once for any number of clips.
#[derive(Clone, Debug)]
pub struct Person {
    character: Arc<Character>,
    humanoid: Humanoid,
    /// The pose of every joint that takes no motion.
    pub(super) pose: Vec<Transform>,
    pub(super) neutral: Posed,
    /// The quarter turn about Y from +Z to the way that the file has its character face.
    pub(super) facing: Quat,
    /// In metres.
    pub(super) leg_length: f32,
    /// From the ankle to the ball along the sole, as a share of that.
    pub(super) foot_share: f32,
    pub(super) root: Option<usize>,
    pub(super) pelvis: Bone,
    /// The joint whose turns the hips follow; the pelvis, unless that only carries the legs and the spine.
    pub(super) hips: Bone,
    pub(super) spine: Column,
    pub(super) neck: Column,
    pub(super) collars: [Option<Bone>; 2],
    pub(super) arms: [LimbBones; 2],
    pub(super) legs: [LimbBones; 2],
}

impl Person {
    /// Measures `character` with its guessed bone map.
    pub fn guess(character: Arc<Character>) -> Result<Self, RetargetError> {
        let humanoid = Humanoid::guess(&character);
        Self::new(character, humanoid)
    }

    /// Measures `character`, whose bone map is `humanoid`.
    pub fn new(character: Arc<Character>, humanoid: Humanoid) -> Result<Self, RetargetError> {
        let (skeleton, rig) = (character.skeleton(), character.rig());
        if let Some(fault) = humanoid.faults().first() {
            return Err(RetargetError::BadMap(fault.clone()));
        }
        let ([Some(left), Some(right)], [left_leg, right_leg], Some(pelvis)) =
            (humanoid.arms(), &rig.legs[..], rig.pelvis)
        else {
            return Err(RetargetError::Missing { roles: humanoid.missing(), legs: rig.legs.len() });
        };
        character.physique_as(&humanoid);
        let landmarks: Landmarks = [(left, left_leg), (right, right_leg)]
            .map(|(arm, leg)| [arm.shoulder, arm.elbow, arm.wrist, leg.hip, leg.knee, leg.ankle]);
        let neutral = Neutral::find(&character, &landmarks);
        let in_world = |pose: &Vec<Transform>| Posed::new(skeleton, pose, character.world_from_model);
        let samples: Vec<Posed> = sample_poses(&character).iter().map(in_world).collect();
        let survey =
            Survey { character: &character, humanoid: &humanoid, neutral: &neutral, samples: &samples };
        let arms = [0, 1].map(|side| arm_bones(&survey, side, [left, right][side]));
        let legs = [0, 1].map(|side| leg_bones(&survey, side));

        let posed = &neutral.posed;
        let upright = |joint: usize| Bone::new(joint, neutral.upright, posed);
        let [shoulders, hips, ankles] =
            [0, 3, 5].map(|index| posed.middle(landmarks.map(|side| side[index])));
        let fork = skeleton.lineage(left_leg.hip).find(|&joint| skeleton.is_under(right_leg.hip, joint));
        let is_named = character.detected.pelvis_basis != Basis::Shape;
        let leg_length = (legs[0].length + legs[1].length) / 2.0;
        let is_root = |&joint: &usize| {
            let (own, rise) = (&skeleton.joints[joint], posed.places[joint].y - ankles.y);
            own.is_bone && own.can_translate && rise < HIGHEST_ROOT * leg_length
        };
        let ahead = neutral.upright * Vec3::Z;
        let is_on_feet = neutral.is_authored && (neutral.upright * Vec3::Y).y > 0.7;
        let quarter_turns = if is_on_feet { (ahead.x.atan2(ahead.z) / FRAC_PI_2).round() } else { 0.0 };
        let ankle = skeleton.world_pose(&neutral.pose, character.world_from_model)[left_leg.ankle];
        let [ball, forward] = [character.feet[0].ball_in_ankle, character.feet[0].forward_in_ankle]
            .map(|it| ankle.transform_vector3(it));
        Ok(Self {
            foot_share: (ball.dot(forward.normalize_or_zero()) / leg_length).max(SHORTEST_FOOT),
            facing: Quat::from_rotation_y(quarter_turns * FRAC_PI_2),
            leg_length,
            root: skeleton.lineage(pelvis).skip(1).filter(is_root).last(),
            pelvis: upright(pelvis),
            hips: upright(fork.filter(|_| !is_named).unwrap_or(pelvis)),
            spine: survey.spine(hips, shoulders),
            neck: survey.neck(),
            collars: [0, 1].map(|side| survey.collar(side, [left, right][side])),
            arms,
            legs,
            pose: neutral.pose,
            neutral: neutral.posed,
            character,
            humanoid,
        })
    }

    /// Who was measured.
    pub fn character(&self) -> &Arc<Character> {
        &self.character
    }

    /// Its bone map.
    pub fn humanoid(&self) -> &Humanoid {
        &self.humanoid
    }

    /// The quarter turn about Y from +Z to the way that it faces at rest.
    pub fn facing(&self) -> Quat {
        self.facing
    }

    /// Every bone that gives or takes motion.
    pub(super) fn bones(&self) -> impl Iterator<Item = Bone> + '_ {
        let columns = self.spine.iter().chain(&self.neck).map(|&(_, bone)| bone);
        let limbs = self.arms.iter().chain(&self.legs).flat_map(LimbBones::bones);
        [self.pelvis].into_iter().chain(columns).chain(self.collars.into_iter().flatten()).chain(limbs)
    }
}

//! What a character is measured from, and the measures of its spine and neck.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::neutral::Neutral;
use super::orient::{Bone, Posed, aimed};
use crate::math::{angle_between, median};
use crate::rig::humanoid::Arm;
use crate::rig::{Character, Humanoid};
use crate::settings::{Limb, Role};

/// A joint that is nearer to another than this share of a leg gives no direction from it.
const SHORTEST_BONE: f32 = 0.004;
/// The share of an arm's droop that its collarbone has.
const COLLAR_SHARE: f32 = 0.1;
/// No head or hand is bent by more than this many radians on average.
const MOST_TIP_ANGLE: f32 = 1.1;
/// A chest within this many radians of the vertical is upright.
const UPRIGHT: f32 = 0.35;
/// A head that is raised by more than this many radians really looks up.
const MOST_FALSE_GAZE: f32 = 0.45;

/// The bones of a spine or a neck, each with how far along it its middle is, from 0 to 1.
pub(super) type Column = Vec<(f32, Bone)>;

/// What a character is measured from.
pub(super) struct Survey<'a> {
    pub character: &'a Character,
    pub humanoid: &'a Humanoid,
    pub neutral: &'a Neutral,
    /// Frames from all over its clips.
    pub samples: &'a [Posed],
}

impl Survey<'_> {
    /// From `joint` to its furthest child in the neutral pose, if that is far enough to give a direction.
    pub fn onward(&self, joint: usize) -> Option<Vec3> {
        let skeleton = self.character.skeleton();
        let children = skeleton.children(joint).filter(|&child| skeleton.joints[child].is_bone);
        let spans = children.map(|child| self.neutral.posed.span(joint, child));
        let longest = spans.max_by(|a, b| a.length().total_cmp(&b.length()));
        longest.filter(|span| span.length() > SHORTEST_BONE * self.character.leg_length)
    }

    /// A collarbone keeps its own slope. It rises a little with its arm, so it is level only in a T-pose.
    pub fn collar(&self, side: usize, arm: Arm) -> Option<Bone> {
        let Neutral { posed, upright, .. } = self.neutral;
        let droop = angle_between(posed.span(arm.shoulder, arm.elbow), *upright * Vec3::Y) - FRAC_PI_2;
        let attitude = *upright * Quat::from_rotation_z(COLLAR_SHARE * droop * [-1.0, 1.0][side]);
        Some(Bone::new(self.humanoid.joint(Role::on(side, Limb::Collar))?, attitude, posed))
    }

    /// The pelvis is at 0 and the chest at 1.
    pub fn spine(&self, hips: Vec3, shoulders: Vec3) -> Column {
        let (posed, joints) = (&self.neutral.posed, self.humanoid.spine());
        let places = joints.iter().map(|&joint| posed.places[joint]);
        let middles = middles([hips].into_iter().chain(places).chain([shoulders]));
        let (first, last) = (middles[0], middles[joints.len()]);
        let share = |middle: f32| (middle - first) / (last - first).max(f32::MIN_POSITIVE);
        let bone = |(&joint, &middle)| (share(middle), Bone::new(joint, self.neutral.upright, posed));
        joints.iter().zip(&middles[1..]).map(bone).collect()
    }

    /// The chest is at 0 and the head at 1.
    pub fn neck(&self) -> Column {
        let (Neutral { posed, upright, is_authored, .. }, joints) = (self.neutral, self.humanoid.neck());
        let Some(&head) = joints.last() else { return Vec::new() };
        let length: f32 = joints.windows(2).map(|pair| posed.span(pair[0], pair[1]).length()).sum();
        let middles = middles(joints.iter().map(|&joint| posed.places[joint]));
        let shares = middles.into_iter().map(|middle| middle / length.max(f32::MIN_POSITIVE)).chain([1.0]);
        // On average a head may be bowed, but its tip still shows where its crown is.
        let has_crown =
            !is_authored && joints.len() > 1 && self.character.skeleton().children(head).count() == 1;
        let level = match has_crown {
            true => self.toward_tip(*upright, head),
            false => *upright * Quat::from_rotation_x(self.false_gaze(head)),
        };
        let bone = |(share, &joint)| (share, Bone::new(joint, upright.slerp(level, share), posed));
        shares.zip(joints).map(bone).collect()
    }

    /// `attitude`, aimed along the tip of `joint`. Some files point every tip along one axis, which says nothing.
    pub fn toward_tip(&self, attitude: Quat, joint: usize) -> Quat {
        let tip = self.onward(joint).filter(|&tip| angle_between(tip, attitude * Vec3::Y) < MOST_TIP_ANGLE);
        tip.map_or(attitude, |tip| aimed(attitude, tip))
    }

    /// How much higher than a person does a captured head looks while its body is upright, in radians.
    /// Markers sit on a head at any angle, and a capture's rest pose does not make up for that.
    fn false_gaze(&self, head: usize) -> f32 {
        let Neutral { posed, upright, .. } = self.neutral;
        let is_capture =
            self.character.asset.model.meshes.is_empty() && self.character.asset.declared_unit.is_none();
        let (Some(&chest), true) = (self.humanoid.spine().last(), is_capture) else { return 0.0 };
        let [chest, head] = [chest, head].map(|joint| Bone::new(joint, *upright, posed));
        let is_upright = |posed: &&Posed| angle_between(chest.attitude(posed) * Vec3::Y, Vec3::Y) < UPRIGHT;
        let gaze = |posed: &Posed| (head.attitude(posed) * Vec3::Z).y.clamp(-1.0, 1.0).asin();
        median(self.samples.iter().filter(is_upright).map(gaze))
            .map_or(0.0, |gaze| gaze.clamp(0.0, MOST_FALSE_GAZE))
    }
}

/// How far along the line through `places` the middle of each of its pieces is.
fn middles(places: impl Iterator<Item = Vec3>) -> Vec<f32> {
    let places: Vec<Vec3> = places.collect();
    let middle = |start: &mut f32, pair: &[Vec3]| {
        let length = pair[0].distance(pair[1]);
        *start += length;
        Some(*start - length / 2.0)
    };
    places.windows(2).scan(0.0, middle).collect()
}

//! What a character is measured from, and the measures of its spine and neck.

use glam::Vec3;

use super::neutral::Neutral;
use super::orient::{Bone, Posed, aimed};
use crate::body::humanoid::Humanoid;
use crate::body::rig::Character;

/// A joint that is nearer to another than this share of a leg gives no direction from it.
const SHORTEST_BONE: f32 = 0.004;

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
        let middles = middles(joints.iter().map(|&joint| posed.places[joint]));
        let length: f32 = joints.windows(2).map(|pair| posed.span(pair[0], pair[1]).length()).sum();
        let bone = |(&joint, &middle): (&usize, &f32)| {
            (middle / length.max(f32::MIN_POSITIVE), Bone::new(joint, *upright, posed))
        };
        // On average a head may be bowed, but its tip still shows where its crown is.
        let has_crown =
            !is_authored && joints.len() > 1 && self.character.skeleton().children(head).count() == 1;
        let crown = self.onward(head).filter(|_| has_crown);
        let head = Bone::new(head, crown.map_or(*upright, |crown| aimed(*upright, crown)), posed);
        joints.iter().zip(&middles).map(bone).chain([(1.0, head)]).collect()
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

//! Keeps the skin whole on rigs whose bones do not hang from each other as a body's do.
//!
//! An IK rig hangs its feet from the root, and a constrained one may hang its whole spine there.

use glam::{Quat, Vec3};

use super::orient::Posed;
use super::person::Person;
use crate::anim::Clip;
use crate::ik::reach::{place_joint, world_from_joint};

/// A joint that has to be carried along by one that it does not hang from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attachment {
    pub joint: usize,
    pub carrier: usize,
    /// Its orientation on the carrier, if it has no bone of its own to turn it.
    pub turn: Option<Quat>,
    /// Its place in the carrier's space.
    offset: Vec3,
}

impl Attachment {
    /// All of a person's, each after those that move its carrier.
    pub fn find(person: &Person) -> Vec<Self> {
        let (character, humanoid) = (person.character(), person.humanoid());
        let skeleton = character.skeleton();
        // The file's own pose is the one that is known to be whole.
        let rest = skeleton.world_pose(&skeleton.rest_pose(), character.world_from_model);
        let posed = Posed::new(skeleton, &skeleton.rest_pose(), character.world_from_model);
        let attach = |joint: usize, carrier: usize, turn: Option<Quat>| {
            let offset = rest[carrier].inverse().transform_point3(rest[joint].translation.into());
            Self { joint, carrier, turn, offset }
        };

        let pelvis = person.pelvis.joint;
        let chest = humanoid.spine().last().copied().unwrap_or(pelvis);
        let mut links: Vec<(usize, usize)> = Vec::new();
        links.extend(humanoid.spine().first().map(|&first| (first, pelvis)));
        links.extend(humanoid.neck().first().map(|&first| (first, chest)));
        for (arm, collar) in person.arms.iter().zip(person.collars) {
            links.extend(collar.map(|collar| (collar.joint, chest)));
            links.push((arm.joints[0], collar.map_or(chest, |collar| collar.joint)));
        }
        links.extend(person.arms.iter().chain(&person.legs).map(|limb| (limb.joints[2], limb.joints[1])));
        links.retain(|&(joint, carrier)| {
            !skeleton.is_under(joint, carrier) && !skeleton.is_under(carrier, joint)
        });
        let mut attachments: Vec<Self> =
            links.iter().map(|&(joint, carrier)| attach(joint, carrier, None)).collect();

        // Any other joint that moves skin and is outside the body follows the bone that is nearest to it.
        let bones: Vec<usize> = person.bones().map(|bone| bone.joint).collect();
        for joint in (0..skeleton.joints.len()).filter(|&joint| humanoid.moves_skin(joint)) {
            let is_inside = skeleton.lineage(joint).any(|above| bones.contains(&above));
            if is_inside
                || !skeleton.joints[joint].is_bone
                || bones.iter().any(|&bone| skeleton.is_under(bone, joint))
            {
                continue;
            }
            // Of bones that start in one place, the last is the one that lies there.
            let distance = |bone: usize| posed.span(joint, bone).length();
            let nearest = bones.iter().copied().rev().min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            let turn = |carrier: usize| posed.turns[carrier].conjugate() * posed.turns[joint];
            attachments.extend(nearest.map(|carrier| attach(joint, carrier, Some(turn(carrier)))));
        }
        attachments
    }

    /// Moves the joint to its place on the carrier, on every frame of `clip`.
    pub fn apply(&self, person: &Person, clip: &mut Clip) {
        let character = person.character();
        let place = |frame| {
            world_from_joint(character, clip, frame, Some(self.carrier)).transform_point3(self.offset)
        };
        let places: Vec<Vec3> = (0..clip.frame_count).map(place).collect();
        place_joint(character, clip, self.joint, |frame, _| places[frame]);
    }
}

//! A person's motion on the standard skeleton of VRM: its own bone lengths, in a T-pose that faces +Z with no turn in any joint.

use glam::{Quat, Vec3};

use super::Person;
use super::orient::{Bone, Posed, aimed, attitude};
use crate::anim::{Clip, Joint, JointTracks, Skeleton, Track};
use crate::math::Transform;

/// One bone of the standard skeleton.
struct Standard {
    name: String,
    parent: Option<usize>,
    /// The person's joint that it starts at, and the bone that turns it.
    joint: usize,
    bone: Bone,
    /// The joint that it points at, whatever hangs between them.
    aim: Option<usize>,
    /// Its attitude in the T-pose.
    rest: Quat,
}

impl Standard {
    /// How far it is turned from the T-pose, in the world.
    fn turn(&self, posed: &Posed) -> Quat {
        let own = self.bone.attitude(posed);
        self.aim.map_or(own, |aim| aimed(own, posed.span(self.joint, aim))) * self.rest.conjugate()
    }
}

fn bones(person: &Person) -> Vec<Standard> {
    let mut bones: Vec<Standard> = Vec::new();
    let mut add = |name: String,
                   parent: Option<usize>,
                   (joint, bone): (usize, Bone),
                   aim: Option<usize>,
                   rest: Quat| {
        bones.push(Standard { name, parent, joint, bone, aim, rest });
        Some(bones.len() - 1)
    };
    let own = |bone: Bone| (bone.joint, bone);
    let hips = add("hips".into(), None, own(person.hips), None, Quat::IDENTITY);
    // A longer column gives its two ends and its middle. One that is missing is the bone under it again.
    let mut column = |names: &[&str], bones: Vec<Bone>, mut parent: Option<usize>| {
        let count = names.len().min(bones.len());
        for (index, name) in names[..count].iter().enumerate() {
            let bone = bones[index * (bones.len() - 1) / (count - 1).max(1)];
            parent = add((*name).into(), parent, own(bone), None, Quat::IDENTITY);
        }
        parent
    };
    let or_below = |column: &[(f32, Bone)], below: Bone| {
        if column.is_empty() { vec![below] } else { column.iter().map(|it| it.1).collect() }
    };
    let spine = or_below(&person.spine, person.hips);
    let neck = or_below(&person.neck, spine[spine.len() - 1]);
    let chest = column(&["spine", "chest", "upperChest"], spine, hips);
    column(if neck.len() > 1 { &["neck", "head"] } else { &["head"] }, neck, chest);
    for (index, (side, outward)) in [("left", Vec3::X), ("right", Vec3::NEG_X)].into_iter().enumerate() {
        let (leg, down) = (&person.legs[index], attitude(Vec3::NEG_Y, Vec3::NEG_Z));
        let thigh = add(format!("{side}UpperLeg"), hips, own(leg.upper), Some(leg.joints[1]), down);
        let shin = add(format!("{side}LowerLeg"), thigh, own(leg.lower), Some(leg.joints[2]), down);
        let foot = add(format!("{side}Foot"), shin, own(leg.end), None, Quat::IDENTITY);
        leg.digits[0]
            .iter()
            .for_each(|&toes| _ = add(format!("{side}Toes"), foot, own(toes), None, Quat::IDENTITY));
        let (arm, level) = (&person.arms[index], attitude(outward, Vec3::Z));
        let collar = person.collars[index]
            .map_or(chest, |bone| add(format!("{side}Shoulder"), chest, own(bone), None, Quat::IDENTITY));
        let upper = add(format!("{side}UpperArm"), collar, own(arm.upper), Some(arm.joints[1]), level);
        let lower = add(format!("{side}LowerArm"), upper, own(arm.lower), Some(arm.joints[2]), level);
        let hand = add(format!("{side}Hand"), lower, (arm.joints[2], arm.end), None, level);
        for (finger, digit) in ["Thumb", "Index", "Middle", "Ring", "Little"]
            .into_iter()
            .zip(&arm.digits)
            .filter(|(_, digit)| digit.len() > 1)
        {
            let (parts, rest) = match finger {
                "Thumb" => (["Metacarpal", "Proximal", "Distal"], aimed(level, outward + Vec3::Z)),
                _ => (["Proximal", "Intermediate", "Distal"], level),
            };
            parts.iter().zip(digit).fold(hand, |parent, (part, &bone)| {
                add(format!("{side}{finger}{part}"), parent, own(bone), None, rest)
            });
        }
    }
    bones
}

impl Person {
    /// The standard skeleton, with each joint under its VRM name, and `clip` on it. They are in metres, over a floor
    /// that was `floor_height` up. Frames before the `first` are a reference pose, and get the first real one.
    ///
    /// A player turns each bone from its avatar's own rest pose. So the turns of a body that `is_vrm` count from that.
    pub(crate) fn standardised(
        &self,
        (clip, first): (&Clip, usize),
        floor_height: f32,
        is_vrm: bool,
    ) -> (Skeleton, Clip) {
        let (bones, own, mut posed) = (bones(self), self.character().skeleton(), self.neutral.clone());
        posed.turn_model(self.facing.conjugate());
        posed.read(own, 0..own.joints.len(), |joint| own.joints[joint].rest);
        let unrested = Vec::from_iter(
            bones.iter().map(|bone| if is_vrm { bone.turn(&posed).conjugate() } else { Quat::IDENTITY }),
        );
        let (mut rotations, mut path, mut offsets) = (vec![Vec::new(); bones.len()], Vec::new(), Vec::new());
        for frame in 0..clip.frame_count {
            posed.read(own, 0..own.joints.len(), |joint| clip.joints[joint].at(frame.max(first)));
            let turns: Vec<Quat> =
                bones.iter().zip(&unrested).map(|(bone, back)| bone.turn(&posed) * *back).collect();
            for ((bone, turn), rotations) in bones.iter().zip(&turns).zip(&mut rotations) {
                rotations
                    .push(bone.parent.map_or(*turn, |parent| (turns[parent].conjugate() * turn).normalize()));
            }
            path.push(posed.places[bones[0].joint] - Vec3::Y * floor_height);
            if frame == 0 {
                let offset = |bone: &Standard| {
                    bone.parent
                        .map(|parent| turns[parent].conjugate() * posed.span(bones[parent].joint, bone.joint))
                };
                offsets.extend(bones.iter().map(|bone| offset(bone).unwrap_or_default()));
            }
        }
        let joint = |(bone, offset): (&Standard, Vec3)| {
            Joint::new(&bone.name, bone.parent, Transform::from_translation(offset))
        };
        let mut skeleton = Skeleton { joints: bones.iter().zip(offsets).map(joint).collect() };
        // A player scales the path by its avatar's height over this one.
        let to_ankle = skeleton.find("leftFoot").into_iter().flat_map(|foot| skeleton.lineage(foot));
        let drop: f32 = to_ankle.map(|joint| skeleton.joints[joint].rest.translation.y).sum();
        let (straight, modelled) =
            (self.character().feet[0].ankle_height - drop, self.neutral.places[bones[0].joint].y);
        let is_avatar =
            !self.character().asset.model.own_meshes().is_empty() && (modelled / straight - 1.0).abs() < 0.1;
        skeleton.joints[0].rest.translation = Vec3::Y * if is_avatar { modelled } else { straight };
        let tracks = |(joint, rotations): (&Joint, Vec<Quat>)| JointTracks {
            rotation: Track::new(rotations),
            ..JointTracks::constant(joint.rest)
        };
        let mut joints: Vec<JointTracks> = skeleton.joints.iter().zip(rotations).map(tracks).collect();
        joints[0].translation = Track::new(path);
        (skeleton, Clip { joints, morphs: Vec::new(), ..clip.clone() })
    }
}

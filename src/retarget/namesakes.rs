//! Bones that two skeletons share: the same name, on the same bone, at the same place in the rest pose.
//!
//! They carry what a person's roles do not cover: tails, hair and faces, and the whole of a creature.

use std::collections::HashMap;

use glam::{Affine3A, Quat, Vec3};

use crate::anim::{Clip, JointTracks, MorphTrack, Skeleton, Track};
use crate::math::{Transform, median};
use crate::rig::Character;

/// Namesakes lie within this share of a leg's length of each other, each seen from its parent.
const SAME_PLACE: f32 = 0.03;

/// For each joint of a target, the same bone of a source, if it has that.
#[derive(Debug)]
pub(crate) struct Namesakes {
    joints: Vec<Option<usize>>,
    /// How many times larger the target is.
    size: f32,
    /// The rest poses of the source and the target, in the world.
    rests: [Vec<Affine3A>; 2],
}

/// Without namespace, case or punctuation, all of which converters change.
fn plain_name(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    name.trim_start_matches("mixamorig").chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn rotation_of(transform: &Affine3A) -> Quat {
    Some(transform.to_scale_rotation_translation().1.normalize())
        .filter(|it| it.is_finite())
        .unwrap_or_default()
}

impl Namesakes {
    /// `None` unless they are skeletons of one kind.
    pub fn find(source: &Character, target: &Character) -> Option<Self> {
        let rests = [source, target]
            .map(|it| it.skeleton().world_pose(&it.skeleton().rest_pose(), it.world_from_model));
        let (theirs, own) = (&source.skeleton().joints, &target.skeleton().joints);
        let bones = (0..theirs.len()).rev().filter(|&joint| theirs[joint].is_bone);
        let by_name: HashMap<String, usize> =
            bones.map(|joint| (plain_name(&theirs[joint].name), joint)).collect();
        let named: Vec<Option<usize>> = own
            .iter()
            .map(|joint| by_name.get(&plain_name(&joint.name)).copied().filter(|_| joint.is_bone))
            .collect();
        // The source's and the target's offset from the nearest namesake above. Whatever carries the legs has no one place.
        let offsets = |joint: usize| {
            let carries_legs =
                target.rig().pelvis.is_some_and(|pelvis| target.skeleton().is_under(pelvis, joint));
            let above = target.skeleton().lineage(joint).skip(1).find(|&above| named[above].is_some());
            let (namesake, above) = (named[joint]?, above.filter(|_| !carries_legs)?);
            let offset = |rest: &[Affine3A], to: usize, from: usize| {
                Vec3::from(rest[to].translation - rest[from].translation)
            };
            Some([offset(&rests[0], namesake, named[above]?), offset(&rests[1], joint, above)])
        };
        let ratios = (0..own.len()).filter_map(offsets).map(|[theirs, own]| own.length() / theirs.length());
        let size = median(ratios.filter(|ratio| ratio.is_normal())).unwrap_or(1.0);
        let is_in_place = |joint: usize| {
            offsets(joint)
                .is_none_or(|[theirs, own]| own.distance(theirs * size) < SAME_PLACE * target.leg_length)
        };
        let joints = (0..own.len()).map(|joint| named[joint].filter(|_| is_in_place(joint))).collect();
        Some(Self { joints, size, rests }).filter(|it| it.cover(target))
    }

    /// Whether they take in every leg of the `target`, and most of its bones.
    fn cover(&self, target: &Character) -> bool {
        let bones = target.skeleton().joints.iter().filter(|joint| joint.is_bone).count();
        let mut legs = target.rig().legs.iter().flat_map(|leg| [leg.hip, leg.knee, leg.ankle]);
        2 * self.joints.iter().flatten().count() > bones && legs.all(|joint| self.joints[joint].is_some())
    }

    /// `clip`, which is the `source`'s, on the `target`. Joints with no namesake stay at rest.
    pub fn copy(&self, source: &Character, clip: &Clip, target: &Character) -> Clip {
        let skeleton = target.skeleton();
        let moves = |theirs: usize| !clip.joints[theirs].translation.is_constant();
        let pose = |frame: usize| {
            let posed = source.skeleton().world_pose(&clip.pose(frame), source.world_from_model);
            let (mut pose, mut world) = (skeleton.rest_pose(), Vec::<Affine3A>::new());
            for (joint, local) in pose.iter_mut().enumerate() {
                let parent =
                    skeleton.joints[joint].parent.map_or(target.world_from_model, |parent| world[parent]);
                if let Some(theirs) = self.joints[joint] {
                    let turn = rotation_of(&posed[theirs]) * rotation_of(&self.rests[0][theirs]).conjugate();
                    local.rotation =
                        (rotation_of(&parent).conjugate() * turn * rotation_of(&self.rests[1][joint]))
                            .normalize();
                    if moves(theirs) || Some(joint) == target.rig().pelvis {
                        let place = parent
                            .inverse()
                            .transform_point3(Vec3::from(posed[theirs].translation) * self.size);
                        local.translation = if place.is_finite() { place } else { local.translation };
                    }
                    let stretch =
                        clip.joints[theirs].scale.at(frame) / source.skeleton().joints[theirs].rest.scale;
                    local.scale *= if stretch.is_finite() { stretch } else { Vec3::ONE };
                }
                world.push(parent * local.to_affine());
            }
            pose
        };
        let poses: Vec<Vec<Transform>> = (0..clip.frame_count).map(pose).collect();
        Clip {
            morphs: morphs_by_name(source.skeleton(), clip, target),
            ..Clip::from_poses(&clip.name, &poses, clip.frame_time)
        }
    }

    /// Gives the joints that `result` leaves at rest the turns that their namesakes have in `clip`.
    pub fn fill_in(&self, source: &Character, clip: &Clip, target: &Character, result: &mut Clip) {
        for (joint, theirs) in
            self.joints.iter().enumerate().filter_map(|(joint, theirs)| Some((joint, (*theirs)?)))
        {
            let rest = target.skeleton().joints[joint].rest;
            let is_spare = result.joints[joint] == JointTracks::constant(rest)
                && (joint..result.joints.len())
                    .filter(|&under| target.skeleton().is_under(under, joint))
                    .all(|under| result.joints[under].rotation.is_constant());
            if is_spare && !clip.joints[theirs].rotation.is_constant() {
                let axes =
                    rotation_of(&self.rests[0][theirs]).conjugate() * rotation_of(&self.rests[1][joint]);
                let from_rest = source.skeleton().joints[theirs].rest.rotation.conjugate();
                let turned =
                    |&now: &Quat| (rest.rotation * axes.conjugate() * from_rest * now * axes).normalize();
                result.joints[joint].rotation =
                    Track::new(clip.joints[theirs].rotation.values().iter().map(turned).collect());
            }
        }
        result.morphs = morphs_by_name(source.skeleton(), clip, target);
    }
}

/// The blend shapes of `clip` for which the `target` has a mesh of the same name, with as many.
fn morphs_by_name(source: &Skeleton, clip: &Clip, target: &Character) -> Vec<MorphTrack> {
    let carried = |morph: &MorphTrack| {
        let meshes =
            target.asset.model.meshes.iter().filter(|mesh| mesh.morph_targets.len() == morph.weights.len());
        let is_namesake =
            |&node: &usize| target.skeleton().joints[node].name == source.joints[morph.node].name;
        meshes.filter_map(|mesh| mesh.node).find(is_namesake).map(|node| MorphTrack { node, ..morph.clone() })
    };
    clip.morphs.iter().filter_map(carried).collect()
}

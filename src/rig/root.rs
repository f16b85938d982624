//! The joint that carries a clip's travel.

use crate::anim::{JointTracks, Skeleton};
use glam::Vec3;
use glam::{Mat3A, Vec3A};

use super::{Character, LegTracks};
use crate::anim::Clip;
use crate::math::{Transform, horizontal};
use glam::Affine3A;
use glam::Quat;

/// The joint that carries a clip's travel, and its horizontal velocity on each frame of the
/// timeline. It is the highest one over every leg that covers at least half of the pelvis's
/// range, else the lowest one that could.
pub(crate) fn root_motion(
    character: &Character,
    clip: &Clip,
    tracks: &LegTracks,
) -> (Option<usize>, Vec<Vec3>) {
    let (skeleton, rig) = (character.skeleton(), character.rig());
    let carries_all = |&joint: &usize| {
        skeleton.joints[joint].can_translate && rig.legs.iter().all(|leg| skeleton.is_under(leg.ankle, joint))
    };
    let candidates: Vec<usize> =
        rig.pelvis.iter().flat_map(|&pelvis| skeleton.lineage(pelvis)).filter(carries_all).collect();
    let range =
        |path: &[Vec3]| path.iter().map(|&point| horizontal(point - path[0]).length()).fold(0.0, f32::max);
    for &joint in candidates
        .iter()
        .rev()
        .filter(|&&joint| Some(joint) != rig.pelvis && !clip.joints[joint].translation.is_constant())
    {
        let place = |frame: usize| character.place_of(joint, clip, frame.max(tracks.first_frame));
        let path: Vec<Vec3> = (0..clip.frame_count).map(place).collect();
        if range(&path) > 0.5 * range(&tracks.pelvis) {
            return (
                Some(joint),
                tracks.velocities(|frame| path[frame]).into_iter().map(horizontal).collect(),
            );
        }
    }
    (candidates.first().copied(), tracks.pelvis_velocities().into_iter().map(horizontal).collect())
}

/// Moves the whole character of `pose` by `motion`, through its `root` joint.
pub(crate) fn move_root(
    character: &Character,
    root: usize,
    pose: impl Fn(usize) -> Transform,
    motion: Affine3A,
) -> Transform {
    let parents = character.skeleton().lineage(root).skip(1);
    let world_from_parent = character.world_from_model
        * parents.fold(Affine3A::IDENTITY, |below, joint| pose(joint).to_affine() * below);
    let (moved, mut local) = (world_from_parent.inverse() * motion * world_from_parent, pose(root));
    if moved.is_finite() {
        local.translation = moved.transform_point3(local.translation);
        if motion.matrix3 != Mat3A::IDENTITY {
            local.rotation = (Quat::from_mat3a(&moved.matrix3) * local.rotation).normalize();
        }
    }
    local
}

/// The joints through which a whole character is moved: its root, then any bone that travels beside that, as IK bones do.
pub(crate) struct Movers(Vec<usize>);

impl Movers {
    pub fn of(character: &Character, clip: &Clip, tracks: &LegTracks) -> Self {
        let (skeleton, mut movers) =
            (character.skeleton(), Vec::from_iter(root_motion(character, clip, tracks).0));
        let (is_own, stays) = (character.own_joints(), self_placed(character, clip));
        for joint in
            (0..stays.len()).filter(|&joint| stays[joint] && is_own[joint] && skeleton.joints[joint].is_bone)
        {
            let is_apart =
                |&mover: &usize| !skeleton.is_under(joint, mover) && !skeleton.is_under(mover, joint);
            movers.extend((!movers.is_empty() && movers.iter().all(is_apart)).then_some(joint));
        }
        Self(movers)
    }

    /// Only the joint that moves the pelvis, under any root bone.
    pub fn of_hips(character: &Character) -> Self {
        Self(Vec::from_iter(carrier(character)))
    }

    /// How many metres the root's step after `frame` differs from one beside it.
    pub fn root_kink(&self, character: &Character, clip: &Clip, frame: usize) -> f32 {
        let kink = |&root: &usize| {
            let [a, b, c] =
                [0, 1, 2].map(|by| character.place_of(root, clip, frame.min(clip.frame_count - 3) + by));
            (a - 2.0 * b + c).length()
        };
        self.0.first().map_or(0.0, kink)
    }

    /// Moves each frame of `clip` by its `motion`, in the world.
    pub fn apply(&self, character: &Character, clip: &mut Clip, motion: impl Fn(usize) -> Affine3A) {
        for &mover in &self.0 {
            let local = |frame: usize| {
                move_root(character, mover, |joint| clip.joints[joint].at(frame), motion(frame))
            };
            clip.joints[mover] =
                JointTracks::from_transforms(&Vec::from_iter((0..clip.frame_count).map(local)));
        }
    }

    /// Where the travel is on a root bone, puts that at `place(frame)` on the floor, and leaves the body where it is.
    pub fn place_own_root(&self, character: &Character, clip: &mut Clip, place: impl Fn(usize) -> Affine3A) {
        let carrier = carrier(character);
        if let Some(&root) = self.0.first().filter(|&&root| Some(root) != carrier) {
            let stays = self_placed(character, clip);
            place_root((character.skeleton(), character.world_from_model), clip, (root, &stays), place);
        }
    }
}

/// The joint that moves the pelvis.
fn carrier(character: &Character) -> Option<usize> {
    let skeleton = character.skeleton();
    skeleton.lineage(character.rig().pelvis?).find(|&joint| skeleton.joints[joint].can_translate)
}

/// For each joint, whether `clip` gives it a place of its own. Any other only rides on its parent.
pub(crate) fn self_placed(character: &Character, clip: &Clip) -> Vec<bool> {
    let (joints, carrier) = (&character.skeleton().joints, carrier(character));
    let is_placed = |joint: usize| {
        let is_in_leg = (0..character.feet.len()).any(|leg| character.is_in_leg(joint, leg));
        Some(joint) == carrier || is_in_leg || !clip.joints[joint].translation.is_constant()
    };
    (0..joints.len()).map(|joint| joints[joint].can_translate && is_placed(joint)).collect()
}

/// Puts `root` where `place(frame)` takes it from the origin. Each joint under it that `stays` keeps its place in the world.
pub(crate) fn place_root(
    (skeleton, world_from_model): (&Skeleton, Affine3A),
    clip: &mut Clip,
    (root, stays): (usize, &[bool]),
    place: impl Fn(usize) -> Affine3A,
) {
    let was = clip.clone();
    let above = |clip: &Clip, joint: usize, frame: usize| {
        let parents = skeleton.lineage(joint).skip(1);
        world_from_model
            * parents.fold(Affine3A::IDENTITY, |below, it| clip.joints[it].at(frame).to_affine() * below)
    };
    let mut put = |joint: usize, world: &dyn Fn(usize) -> Affine3A| {
        let local = |frame: usize| {
            let (own, local) =
                (was.joints[joint].at(frame), above(clip, joint, frame).inverse() * world(frame));
            let rotation =
                Quat::from_mat3a(&(local.matrix3 * Mat3A::from_diagonal(own.scale.recip()))).normalize();
            if local.is_finite() && rotation.is_finite() {
                Transform { translation: local.translation.into(), rotation, ..own }
            } else {
                own
            }
        };
        clip.joints[joint] = JointTracks::from_transforms(&Vec::from_iter((0..was.frame_count).map(local)));
    };
    let at_rest = skeleton.world_pose(&skeleton.rest_pose(), world_from_model)[root];
    put(root, &|frame| place(frame) * Affine3A { translation: Vec3A::ZERO, ..at_rest });
    for joint in (root + 1..stays.len()).filter(|&joint| stays[joint]) {
        if skeleton.lineage(joint).skip(1).find(|&it| it == root || stays[it]) == Some(root) {
            put(joint, &|frame| above(&was, joint, frame) * was.joints[joint].at(frame).to_affine());
        }
    }
}

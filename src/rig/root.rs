//! The joint that carries a clip's travel.

use glam::Vec3;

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
        if motion.matrix3 != glam::Mat3A::IDENTITY {
            local.rotation = (Quat::from_mat3a(&moved.matrix3) * local.rotation).normalize();
        }
    }
    local
}

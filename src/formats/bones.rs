//! A skeleton's bones alone, for formats that have no other nodes, no scale and no rest rotations.

use glam::{Affine3A, Mat3A, Quat};

use super::error::{Problem, Result};
use crate::anim::Skeleton;

/// A bone of the source, in the order of the file.
pub(super) struct Bone {
    pub(super) joint: usize,
    /// Among the bones.
    pub(super) parent: Option<usize>,
    pub(super) depth: usize,
}

/// Nodes that are not bones are folded into the bones under them.
pub(super) fn depth_first(skeleton: &Skeleton) -> Result<Vec<Bone>> {
    let mut children = vec![Vec::new(); skeleton.joints.len()];
    let mut waiting = Vec::new();
    for joint in (0..skeleton.joints.len()).rev().filter(|&joint| skeleton.joints[joint].is_bone) {
        match skeleton.lineage(joint).skip(1).find(|&above| skeleton.joints[above].is_bone) {
            Some(parent) => children[parent].push(joint),
            None => waiting.push(Bone { joint, parent: None, depth: 0 }),
        }
    }
    let mut bones = Vec::new();
    while let Some(bone) = waiting.pop() {
        waiting.extend(children[bone.joint].iter().map(|&joint| Bone {
            joint,
            parent: Some(bones.len()),
            depth: bone.depth + 1,
        }));
        bones.push(bone);
    }
    if bones.is_empty() {
        Err(Problem::Unsupported("the source has no bones to write".into()))
    } else {
        Ok(bones)
    }
}

/// How far each bone is turned from its rest pose, in the space of both poses.
pub(super) fn turns(bones: &[Bone], rest: &[Affine3A], posed: &[Affine3A]) -> Vec<Quat> {
    bones
        .iter()
        .map(|bone| rotation_of(&posed[bone.joint]) * rotation_of(&rest[bone.joint]).inverse())
        .collect()
}

/// The rotation in a matrix that may also scale, shear or mirror.
pub(super) fn rotation_of(matrix: &Affine3A) -> Quat {
    let y = matrix.y_axis.normalize_or_zero();
    let x = y.cross(matrix.z_axis).try_normalize();
    x.map_or(Quat::IDENTITY, |x| Quat::from_mat3a(&Mat3A::from_cols(x, y, x.cross(y))).normalize())
}

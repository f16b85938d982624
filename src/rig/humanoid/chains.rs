//! Runs of joints in a skeleton.

use crate::anim::Skeleton;
use crate::rig::Body;

/// The joints from where the lineage of `tip` leaves those of `others`, out to `tip`.
pub(super) fn branch(skeleton: &Skeleton, tip: usize, others: &[usize]) -> Vec<usize> {
    let is_own = |&joint: &usize| !others.iter().any(|&other| skeleton.is_under(other, joint));
    let mut joints: Vec<usize> = skeleton.lineage(tip).take_while(is_own).collect();
    joints.reverse();
    joints
}

/// The joints of a finger that can turn, from `first` outward.
pub(super) fn finger_from(body: &Body, first: usize) -> Vec<usize> {
    let next = |&joint: &usize| body.children[joint].iter().copied().find(|&child| body.is_plain(child));
    std::iter::successors(Some(first), next).collect()
}

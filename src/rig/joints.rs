//! Single joints of a character: which leg they belong to, and where a clip puts them.

use glam::{Affine3A, Quat, Vec3};

use super::Character;
use super::foot::axis_to_local;
use crate::anim::Clip;

impl Character {
    /// Whether `joint` is the hip of `leg` or hangs under it, or under a foot that hangs elsewhere.
    pub(crate) fn is_in_leg(&self, joint: usize, leg: usize) -> bool {
        let leg = &self.rig().legs[leg];
        self.skeleton().lineage(joint).any(|above| above == leg.hip || above == leg.ankle)
    }

    /// Whether `joint` is in a leg, or carries one.
    pub(crate) fn moves_a_leg(&self, joint: usize) -> bool {
        let mut legs = self.rig().legs.iter().enumerate();
        legs.any(|(index, leg)| self.is_in_leg(joint, index) || self.skeleton().is_under(leg.hip, joint))
    }

    pub(crate) fn world_from_joint(&self, joint: usize, clip: &Clip, frame: usize) -> Affine3A {
        let lineage = self.skeleton().lineage(joint);
        self.world_from_model
            * lineage
                .fold(Affine3A::IDENTITY, |below, joint| clip.joints[joint].at(frame).to_affine() * below)
    }

    /// Where `clip` puts `joint` on `frame`, in world space.
    pub(crate) fn place_of(&self, joint: usize, clip: &Clip, frame: usize) -> Vec3 {
        let local = |point: Vec3, joint: usize| {
            let local = clip.joints[joint].at(frame);
            local.translation + local.rotation * (local.scale * point)
        };
        self.world_from_model.transform_point3(self.skeleton().lineage(joint).fold(Vec3::ZERO, local))
    }
}

/// A joint's local `rotation` once the joint has been given a `turn` in world space.
pub(crate) fn turned_locally(world_from_joint: &Affine3A, rotation: Quat, turn: Quat) -> Quat {
    let axis = axis_to_local(world_from_joint, turn.xyz()) * turn.xyz().length();
    (rotation * Quat::from_vec4(axis.extend(turn.w))).normalize()
}

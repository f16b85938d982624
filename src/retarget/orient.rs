//! Joints' orientations as plain rotations, whatever scale or mirroring their skeleton has.

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::anim::Skeleton;
use crate::math::{Transform, shortest_arc, smoothstep};

/// A bone's *attitude* is the rotation whose Y runs along the bone and whose Z is its front. It means
/// the same on every rig, which a joint's own axes do not.
pub(super) fn attitude(along: Vec3, front: Vec3) -> Quat {
    let y = along.normalize_or(Vec3::Y);
    let x = y.cross(front).normalize_or(y.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}

/// `attitude`, swung without any roll until its bone lies along `direction`.
pub(super) fn aimed(attitude: Quat, direction: Vec3) -> Quat {
    shortest_arc(attitude * Vec3::Y, direction) * attitude
}

/// How far `turn` rolls about Y, in radians. It fades out toward half a turn, where left and right
/// are equally near, so that a share of it never jumps.
pub(super) fn roll_of(turn: Quat) -> f32 {
    use std::f32::consts::PI;
    let roll = 2.0 * (turn.y * turn.w.signum()).atan2(turn.w.abs());
    roll * (1.0 - smoothstep(0.75 * PI, PI, roll.abs()))
}

/// A scale with negative parts is a half turn and one signed size.
pub(super) fn split_scale(scale: Vec3) -> (Quat, f32) {
    let size = (scale.x * scale.y * scale.z).cbrt();
    let kept = (scale * size).cmpge(Vec3::ZERO);
    let axis = Vec3::select(kept, Vec3::ONE, Vec3::ZERO);
    (if kept.all() { Quat::IDENTITY } else { Quat::from_vec4(axis.extend(0.0)) }, size)
}

/// Every joint's orientation and place in the world, in one pose.
#[derive(Clone, Debug)]
pub(super) struct Posed {
    pub turns: Vec<Quat>,
    pub places: Vec<Vec3>,
    /// Each joint's own half turn, and its size in the world; see [`split_scale`].
    scales: Vec<(Quat, f32)>,
    model: (Quat, f32),
}

impl Posed {
    /// Scales are read here once, and taken not to change in later poses.
    pub fn new(skeleton: &Skeleton, pose: &[Transform], world_from_model: Affine3A) -> Self {
        let (size, turn, _) = world_from_model.to_scale_rotation_translation();
        let mut scales: Vec<(Quat, f32)> = Vec::with_capacity(pose.len());
        for (joint, local) in skeleton.joints.iter().zip(pose) {
            let (flip, own) = split_scale(local.scale);
            scales.push((flip, own * joint.parent.map_or(size.x, |parent| scales[parent].1)));
        }
        let (turns, places) = (vec![Quat::IDENTITY; pose.len()], vec![Vec3::ZERO; pose.len()]);
        let mut posed = Self { turns, places, scales, model: (turn, size.x) };
        posed.read(skeleton, 0..pose.len(), |joint| pose[joint]);
        posed
    }

    /// Poses `joints`, which come in order and with all of their ancestors.
    pub fn read(
        &mut self,
        skeleton: &Skeleton,
        joints: impl IntoIterator<Item = usize>,
        local: impl Fn(usize) -> Transform,
    ) {
        for joint in joints {
            let (local, parent) = (local(joint), skeleton.joints[joint].parent);
            let (place, size) = parent
                .map_or((Vec3::ZERO, self.model.1), |parent| (self.places[parent], self.scales[parent].1));
            self.places[joint] = place + self.turn_of(parent) * (local.translation * size);
            self.inherit(joint, parent, local.rotation);
        }
    }

    /// Turns the whole character about the world's origin in later poses.
    pub fn turn_model(&mut self, turn: Quat) {
        self.model.0 = turn * self.model.0;
    }

    fn turn_of(&self, joint: Option<usize>) -> Quat {
        joint.map_or(self.model.0, |joint| self.turns[joint])
    }

    /// Orients `joint` by its local `rotation`.
    pub fn inherit(&mut self, joint: usize, parent: Option<usize>, rotation: Quat) {
        self.turns[joint] = self.turn_of(parent) * rotation * self.scales[joint].0;
    }

    /// Orients `joint` as `turn` in the world, and gives the local rotation that does so.
    pub fn impose(&mut self, joint: usize, parent: Option<usize>, turn: Quat) -> Quat {
        self.turns[joint] = turn;
        (self.turn_of(parent).conjugate() * turn * self.scales[joint].0.conjugate()).normalize()
    }

    /// The axis across `bone`, for a turn that follows its joint's local rotation.
    pub fn local_side_axis(&self, bone: &Bone) -> Vec3 {
        self.scales[bone.joint].0 * bone.joint_from_bone * Vec3::X
    }

    /// From `from` to `to`.
    pub fn span(&self, from: usize, to: usize) -> Vec3 {
        self.places[to] - self.places[from]
    }

    /// Halfway between two joints.
    pub fn middle(&self, [a, b]: [usize; 2]) -> Vec3 {
        self.places[a].midpoint(self.places[b])
    }
}

/// A joint, and a bone's attitude in its axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bone {
    pub joint: usize,
    joint_from_bone: Quat,
}

impl Bone {
    /// The bone that has `attitude` in the pose `posed`, and turns with `joint`.
    pub fn new(joint: usize, attitude: Quat, posed: &Posed) -> Self {
        Self { joint, joint_from_bone: posed.turns[joint].conjugate() * attitude }
    }

    pub fn attitude(&self, posed: &Posed) -> Quat {
        posed.turns[self.joint] * self.joint_from_bone
    }

    /// The joint's orientation that gives the bone `attitude`.
    pub fn turn_for(&self, attitude: Quat) -> Quat {
        attitude * self.joint_from_bone.conjugate()
    }
}

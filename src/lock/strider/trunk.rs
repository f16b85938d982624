//! Leans a biped's trunk into a climb.

use glam::{Affine3A, Quat, Vec3};

use super::swing::Moving;
use crate::math::Transform;
use crate::rig::{Character, turned_locally};

/// The rise for each metre at which the lean is whole: that of stairs.
const STEEP: f32 = 0.6;
/// On the way down, the trunk leans back by this share.
const BACKWARD: f32 = 0.3;
/// Seconds.
const LAG: f32 = 0.4;

/// The lowest joint that carries a biped's upper body, and neither leg.
pub(crate) fn trunk_joint(character: &Character) -> Option<usize> {
    let (skeleton, pelvis) =
        (character.skeleton(), character.rig().pelvis.filter(|_| character.feet.len() == 2)?);
    let carried =
        |joint: usize| (joint..skeleton.joints.len()).filter(|&it| skeleton.is_under(it, joint)).count();
    let forks =
        (0..skeleton.joints.len()).filter(|&it| skeleton.is_under(it, pelvis) && character.moves_a_leg(it));
    let branches = forks.flat_map(|fork| skeleton.children(fork)).filter(|&it| !character.moves_a_leg(it));
    branches.filter(|&joint| skeleton.joints[joint].is_bone).max_by_key(|&joint| carried(joint))
}

#[derive(Clone, Debug)]
pub(super) struct Trunk {
    /// The trunk's joint, then each above it.
    lineage: Vec<usize>,
    /// As a rotation vector.
    lean: Moving<Vec3>,
}

impl Trunk {
    pub fn new(character: &Character) -> Self {
        let lineage =
            trunk_joint(character).into_iter().flat_map(|joint| character.skeleton().lineage(joint));
        Self { lineage: lineage.collect(), lean: Moving::default() }
    }

    pub fn reset(&mut self) {
        self.lean = Moving::default();
    }

    /// Eases toward the lean for ground that rises by `grade` along `way`. `most` is in degrees.
    pub fn follow(&mut self, way: Vec3, grade: f32, most: f32, dt: f32) {
        let share = (grade / STEEP).clamp(-1.0, 1.0) * if grade < 0.0 { BACKWARD } else { 1.0 };
        self.lean.settle(Vec3::Y.cross(way) * share * most.to_radians(), LAG, dt);
    }

    pub fn write(&self, weight: f32, pose: &mut [Transform], world_from_model: Affine3A) {
        let lean = self.lean.value * weight;
        let Some(&joint) = self.lineage.first().filter(|_| lean.length_squared() > 1e-10) else { return };
        let model_from_joint =
            self.lineage.iter().fold(Affine3A::IDENTITY, |below, &it| pose[it].to_affine() * below);
        pose[joint].rotation = turned_locally(
            &(world_from_model * model_from_joint),
            pose[joint].rotation,
            Quat::from_scaled_axis(lean),
        );
    }
}

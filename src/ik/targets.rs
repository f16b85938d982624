//! Where a foot was asked to go.

use glam::Vec3;

use crate::rig::LegPose;

/// Where a solver wanted a foot's joints, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LegTargets {
    /// For the ankle.
    pub ankle: Vec3,
    /// For the ball.
    pub toe: Vec3,
    /// For the tip.
    pub toe_end: Vec3,
}

impl LegTargets {
    /// Targets on `leg`'s own joints.
    pub fn at(leg: &LegPose) -> Self {
        Self { ankle: leg.ankle, toe: leg.toe, toe_end: leg.toe_end }
    }
}

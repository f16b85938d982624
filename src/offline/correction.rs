//! What the solver does to one leg.

use crate::ik::{HeelLever, Hinge, LegGoal, LegTargets, Stance, solve_leg};
use crate::rig::{LegPose, SolvedLeg};
use glam::Vec3;

/// What `offline` does to one leg on one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LegCorrection {
    /// Added to the toe, in world space.
    pub toe: Vec3,
    /// How far the heel lifts about the toe, in radians.
    pub lift: f32,
    /// How much further the knee bends, in radians.
    pub bend: f32,
}

impl LegCorrection {
    /// Poses `input` with this correction, under a pelvis moved by `pelvis_offset`.
    #[inline(always)]
    pub fn apply(&self, input: &LegPose, pelvis_offset: Vec3, stance: Stance) -> (SolvedLeg, LegTargets) {
        let (toe, lever) = (input.toe + self.toe, HeelLever::new(&stance.tilted(input)));
        let ankle = toe + Vec3::from(lever.at(self.lift).0);
        let hinge = Hinge::new(input.hip, input.knee, input.ankle, input.knee_axis);
        let solved =
            solve_leg(input, &hinge, &LegGoal { pelvis_offset, bend_change: self.bend, ankle, toe, stance });
        (solved, LegTargets { ankle, toe, toe_end: toe + solved.pose.toe_end - solved.pose.toe })
    }
}

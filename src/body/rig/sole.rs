//! The points of a foot that rest on the ground.

use glam::Vec3;

use super::{Character, Foot, LegPose};

/// On a person, the sole lies this far under the ball's joint, in metres for the reference leg.
const UNDER_BALL: f32 = 0.025;
/// And a heel rolls about a point this far behind the ankle.
const BEHIND_ANKLE: f32 = 0.04;

/// Where one foot's heel, ball and tip are. Each is at the floor's height when the foot stands flat.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sole {
    under_ankle: f32,
    behind_ankle: f32,
    /// How far the heel's pivot is above the floor, where the file puts its floor lower than a foot would.
    heel_padding: f32,
    under_ball: f32,
    under_tip: f32,
}

impl Sole {
    /// One for each leg: measured on the mesh, or else with a person's proportions.
    pub fn all(character: &Character) -> Vec<Self> {
        let (has_mesh, scale) = (!character.asset.model.meshes.is_empty(), character.scale());
        let of = |foot: &Foot| {
            // A bare skeleton's pivot must not depend on how high its file happens to stand.
            let heel_padding = if has_mesh { 0.0 } else { foot.toe_height - UNDER_BALL * scale };
            Self {
                under_ankle: foot.heel_height - heel_padding,
                behind_ankle: if has_mesh { 0.5 * foot.heel_overhang } else { BEHIND_ANKLE * scale },
                heel_padding,
                under_ball: foot.toe_height,
                under_tip: foot.toe_end_height,
            }
        };
        character.feet.iter().map(of).collect()
    }

    /// From the ankle to the heel's pivot, which turns with the foot.
    #[inline]
    pub(crate) fn ankle_to_heel(&self, leg: &LegPose) -> Vec3 {
        -leg.sole_up * self.under_ankle - leg.sole_forward * self.behind_ankle
    }

    /// The back of the sole, in world space.
    #[inline]
    pub fn heel(&self, leg: &LegPose) -> Vec3 {
        leg.heel + self.ankle_to_heel(leg) - Vec3::Y * self.heel_padding
    }

    /// The sole under the ball, in world space.
    #[inline]
    pub fn ball(&self, leg: &LegPose) -> Vec3 {
        leg.toe - Vec3::Y * self.under_ball
    }

    /// The sole under the tip, in world space.
    #[inline]
    pub fn tip(&self, leg: &LegPose) -> Vec3 {
        leg.toe_end - Vec3::Y * self.under_tip
    }
}

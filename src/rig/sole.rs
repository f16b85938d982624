//! The points of a foot that rest on the ground.

use super::foot::UNDER_BALL;
use crate::math::midmean;
use glam::Vec3;

use super::{Character, Foot, LegPose};
use crate::math::horizontal;

/// And a heel rolls about a point this far behind the ankle.
const BEHIND_ANKLE: f32 = 0.04;

/// Where one foot's heel, ball and tip are. Each is at the floor's height when the foot stands flat.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sole {
    under_ankle: f32,
    behind_ankle: f32,
    beside_ankle: f32,
    /// The height of [`LegPose::sole_across`] when the foot stands flat.
    pub(crate) flat_roll: f32,
    /// How far the heel's pivot is above the floor, where the file puts its floor lower than a foot would.
    heel_padding: f32,
    under_ball: f32,
    under_tip: f32,
    /// Without one, the heel is the ball.
    pub(crate) has_heel: bool,
}

impl Sole {
    /// One for each leg: measured on the mesh, or else with a person's proportions.
    pub fn all(character: &Character) -> Vec<Self> {
        let scale = character.scale();
        let of = |foot: &Foot| {
            // A bare skeleton's pivot must not depend on how high its file happens to stand.
            let heel_padding = match (foot.has_heel, foot.is_sole_known) {
                (false, _) => foot.toe_height,
                (true, true) => 0.0,
                (true, false) => foot.toe_height - UNDER_BALL * scale,
            };
            Self {
                under_ankle: foot.ankle_height - heel_padding,
                behind_ankle: if foot.is_sole_known {
                    0.5 * foot.heel_overhang
                } else {
                    BEHIND_ANKLE * scale
                },
                beside_ankle: 0.0,
                flat_roll: 0.0,
                heel_padding,
                under_ball: foot.toe_height,
                under_tip: foot.toe_end_height,
                has_heel: foot.has_heel,
            }
        };
        character.feet.iter().map(of).collect()
    }

    /// A bare skeleton's sole, found again from poses in which it lies `flat` on ground that faces `up`, each with how surely.
    pub(crate) fn refitted(self, flat: &[(&LegPose, f32)], up: Vec3, scale: f32) -> Self {
        let typical =
            |value: &dyn Fn(&LegPose) -> f32| midmean(flat.iter().map(|&(leg, weight)| (value(leg), weight)));
        let along = |axis: fn(&LegPose) -> Vec3| {
            typical(&|leg| {
                let back = horizontal(leg.ankle - leg.toe).reject_from_normalized(up).normalize_or_zero();
                let down = (leg.ankle - leg.toe).dot(up) + UNDER_BALL * scale;
                (up * down - back * BEHIND_ANKLE * scale).dot(axis(leg))
            })
        };
        let fitted = || {
            Some(Self {
                under_ankle: along(|leg| leg.sole_up)?,
                behind_ankle: along(|leg| leg.sole_forward)?,
                beside_ankle: along(LegPose::sole_across)?,
                flat_roll: typical(&|leg| leg.sole_across().dot(up))?,
                ..self
            })
        };
        fitted().unwrap_or(self)
    }

    /// From the ankle to the heel's pivot, which turns with the foot.
    #[inline]
    pub(crate) fn ankle_to_heel(&self, leg: &LegPose) -> Vec3 {
        if !self.has_heel {
            return leg.toe - leg.ankle;
        }
        -leg.sole_up * self.under_ankle
            - leg.sole_forward * self.behind_ankle
            - leg.sole_across() * self.beside_ankle
    }

    /// The back of the sole, in world space.
    #[inline]
    pub fn heel(&self, leg: &LegPose) -> Vec3 {
        leg.ankle + self.ankle_to_heel(leg) - Vec3::Y * self.heel_padding
    }

    /// The sole under the ball, in world space.
    #[inline]
    pub fn ball(&self, leg: &LegPose) -> Vec3 {
        leg.toe - Vec3::Y * self.under_ball
    }

    /// The heel, the ball and the tip, in world space.
    #[inline]
    pub fn points(&self, leg: &LegPose) -> [Vec3; 3] {
        [self.heel(leg), self.ball(leg), self.tip(leg)]
    }

    /// The sine of the angle by which the toes hang under the plane of the rest of the sole.
    #[inline]
    pub(crate) fn toe_hang(&self, leg: &LegPose) -> f32 {
        let toes = leg.toe_end - leg.toe;
        (self.under_tip - self.under_ball - toes.dot(leg.sole_up)) / toes.length().max(1e-6)
    }

    /// The sole under the tip, in world space.
    #[inline]
    pub fn tip(&self, leg: &LegPose) -> Vec3 {
        leg.toe_end - Vec3::Y * self.under_tip
    }
}

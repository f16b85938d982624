//! Soles that a game states, since it has the skin and footlock does not.

use glam::{Affine3A, Vec3};

use super::Character;

/// A rest pose stands on its model's plane if no ball is further above that, in metres for the reference leg.
const HIGHEST_BALL: f32 = 0.08;
/// A guess that is this near to it is kept.
const NEAR_ENOUGH: f32 = 0.005;

/// Where a sole is under a foot that stands flat, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SoleSize {
    /// Of the ankle joint, above the sole.
    pub ankle_height: f32,
    /// Of the toe joint, above the sole.
    pub toe_height: f32,
    /// How far the sole reaches behind the ankle.
    pub heel_length: f32,
    /// How far it reaches ahead of the toe joint.
    pub toe_length: f32,
}

impl Character {
    /// The rest pose's ankle and toe joint of `leg`.
    fn foot_at_rest(&self, leg: usize) -> [Affine3A; 2] {
        let (world, leg) = (
            self.skeleton().world_pose(&self.skeleton().rest_pose(), self.world_from_model),
            &self.rig().legs[leg],
        );
        [world[leg.ankle], world[leg.toe.unwrap_or(leg.ankle)]]
    }

    /// The sole of `leg`, as it was measured, guessed or stated.
    pub fn sole_size(&self, leg: usize) -> SoleSize {
        let (foot, [ankle, toe]) = (&self.feet[leg], self.foot_at_rest(leg));
        let toe_length =
            ankle.transform_point3(foot.ball_in_ankle).distance(toe.transform_point3(foot.tip_in_toe));
        SoleSize {
            ankle_height: foot.ankle_height,
            toe_height: foot.toe_height,
            heel_length: foot.heel_overhang,
            toe_length,
        }
    }

    /// States the sole of `leg`, for every lock that is made afterwards. A foot with no toe joint ends at its ball.
    pub fn set_sole_size(&mut self, leg: usize, size: SoleSize) {
        let ([ankle, _], was, has_toe) =
            (self.foot_at_rest(leg), self.sole_size(leg), self.rig().legs[leg].toe.is_some());
        let foot = &mut self.feet[leg];
        // The two heights say how the foot is pitched when it stands flat.
        let back = -ankle.transform_vector3(foot.ball_in_ankle);
        let [up, forward] = [foot.up_in_ankle, foot.forward_in_ankle];
        let [rise, run] =
            [up, -forward].map(|axis| back.dot(ankle.transform_vector3(axis).normalize_or_zero()));
        let wanted = ((size.ankle_height - size.toe_height) / rise.hypot(run)).clamp(-1.0, 1.0).asin();
        let (sine, cosine) = (wanted - rise.atan2(run)).sin_cos();
        (foot.up_in_ankle, foot.forward_in_ankle) =
            (up * cosine - forward * sine, forward * cosine + up * sine);
        let stretch = if has_toe && was.toe_length > 0.0 { size.toe_length / was.toe_length } else { 1.0 };
        foot.tip_in_toe *= stretch;
        foot.toe_end_height = size.toe_height + (foot.toe_end_height - foot.toe_height) * stretch;
        (foot.ankle_height, foot.toe_height, foot.heel_overhang) =
            (size.ankle_height, size.toe_height, size.heel_length);
        foot.is_sole_known = true;
    }

    /// Takes each sole that was only guessed from the rest pose, if that stands on the plane through the model's origin.
    pub fn stand_on_origin(&mut self) {
        for leg in 0..self.feet.len() {
            let (foot, [ankle, _]) = (&self.feet[leg], self.foot_at_rest(leg));
            let ball = ankle.transform_point3(foot.ball_in_ankle);
            let is_flat = ankle.transform_vector3(foot.up_in_ankle).normalize_or_zero().dot(Vec3::Y) > 0.95;
            let stands = is_flat && (0.0..HIGHEST_BALL * self.scale()).contains(&(ball.y + 1e-3));
            if stands && !foot.is_sole_known && (ball.y - foot.toe_height).abs() > NEAR_ENOUGH * self.scale()
            {
                self.set_sole_size(
                    leg,
                    SoleSize { ankle_height: ankle.translation.y, toe_height: ball.y, ..self.sole_size(leg) },
                );
            }
        }
    }
}

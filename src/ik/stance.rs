use glam::{Quat, Vec3, Vec3A};

use crate::math::{horizontal, shortest_arc};
use crate::rig::{LegPose, Sole};

/// The furthest that toes are bent to keep their tip out of the floor, in radians.
const MOST_TOE_BEND: f32 = 0.6;

/// They are bent less once they are within about this many radians of upright.
const UPRIGHT_TOES: f32 = 0.4;

/// How many radians the toes of `leg` may be bent up. Those that hang under their own `sole` may be straightened
/// by half as much again.
#[inline]
pub(crate) fn most_toe_bend(sole: &Sole, leg: &LegPose) -> f32 {
    let hang = sole.toe_hang(leg);
    if hang > MOST_TOE_BEND.sin() { hang.min(1.0).asin().min(1.5 * MOST_TOE_BEND) } else { MOST_TOE_BEND }
}

/// How the ground changes a foot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stance {
    /// Added to the toe's height.
    pub rise: f32,
    /// The foot's turn about the toe.
    pub tilt: Quat,
    /// The least world height of the toe end.
    pub toe_end_height: Option<f32>,
}

impl Stance {
    /// Only turns the sole toward `normal`.
    pub(crate) fn facing(normal: Vec3) -> Self {
        Self { tilt: shortest_arc(Vec3::Y, normal), ..Self::default() }
    }

    /// With the tip of `leg` at least `rise` above its animated height, as far as a `bend` in radians allows.
    #[inline(always)]
    pub(crate) fn with_tip_raised(self, leg: &LegPose, rise: f32, bend: f32) -> Self {
        let toes = self.tilt * (leg.toe_end - leg.toe);
        // Toes that point straight down could be bent either way, and would flick from one to the other.
        let (ahead, (sine, cosine)) = (horizontal(toes).length(), bend.sin_cos());
        let bent = (toes.y * (cosine - 1.0) + ahead * sine)
            * (ahead / (UPRIGHT_TOES * toes.y.abs()).max(1e-9)).min(1.0).powi(2);
        let highest = leg.toe.y + self.rise + toes.y + bent;
        Self { toe_end_height: Some(highest.min(leg.toe_end.y + rise)), ..self }
    }

    /// From the toe of `leg` to its ankle, and its foot's sideways axis, once it is tilted.
    #[inline(always)]
    pub(crate) fn axes(&self, leg: &LegPose) -> [Vec3A; 2] {
        let arm = Vec3A::from(leg.ankle) - Vec3A::from(leg.toe);
        let across = Vec3A::from(leg.sole_up).cross(leg.sole_forward.into());
        if self.tilt == Quat::IDENTITY { [arm, across] } else { [self.tilt * arm, self.tilt * across] }
    }

    /// `leg` with its foot tilted about the toe. The hip and knee stay, so it is only a wish.
    #[inline(always)]
    pub(crate) fn tilted(&self, leg: &LegPose) -> LegPose {
        if self.tilt == Quat::IDENTITY {
            return *leg;
        }
        LegPose {
            ankle: leg.toe + self.tilt * (leg.ankle - leg.toe),
            toe_end: leg.toe + self.tilt * (leg.toe_end - leg.toe),
            sole_up: self.tilt * leg.sole_up,
            sole_forward: self.tilt * leg.sole_forward,
            ..*leg
        }
    }
}

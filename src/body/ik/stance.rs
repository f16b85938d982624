use glam::{Quat, Vec3};

use crate::base::math::shortest_arc;
use crate::body::rig::LegPose;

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

    /// This change, made to a foot that has had the `earlier` one.
    pub(crate) fn after(self, earlier: &Self) -> Self {
        Self { rise: self.rise + earlier.rise, tilt: self.tilt * earlier.tilt, ..self }
    }

    /// `leg` with its foot tilted and raised.
    #[inline]
    pub(crate) fn placed(&self, leg: &LegPose) -> LegPose {
        LegPose { hip: leg.hip, knee: leg.knee, ..self.tilted(leg).shifted(Vec3::Y * self.rise) }
    }

    /// `leg` with its foot tilted about the toe. The hip and knee stay, so it is only a wish.
    #[inline]
    pub(crate) fn tilted(&self, leg: &LegPose) -> LegPose {
        if self.tilt == Quat::IDENTITY {
            return *leg;
        }
        LegPose {
            heel: leg.toe + self.tilt * (leg.heel - leg.toe),
            toe_end: leg.toe + self.tilt * (leg.toe_end - leg.toe),
            sole_up: self.tilt * leg.sole_up,
            sole_forward: self.tilt * leg.sole_forward,
            ..*leg
        }
    }
}

//! Everything that a game says of one frame, and what can be wrong with it.

use glam::{Affine3A, Vec3};

use super::{ContactInput, PartInput, SoleInput};

/// When the feet are down. A leg without an entry is free.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FeetInput<'a> {
    /// The game does not know. The lock finds heels and toes from the poses so far, and holds whole soles.
    Detect,
    /// For each leg, its heel and its toe. Whole soles are held.
    Soles(&'a [SoleInput]),
    /// For each leg, its toe. Only toes are held.
    Toes(&'a [ContactInput]),
}

/// One frame of a game. Make it with [`Self::new`], then set whatever else the game knows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameInput<'a> {
    /// The entity's transform times the character's own `world_from_model`, in metres with Y up. If the entity
    /// is scaled, so is every distance of the lock.
    pub world_from_model: Affine3A,
    /// Seconds since the last frame. Zero is safe, and after half a second or more the lock starts afresh.
    pub dt: f32,
    /// When the feet are down.
    pub feet: FeetInput<'a>,
    /// How much of the correction is kept, from 0 to 1.
    pub weight: f32,
    /// The same for each foot. A foot without an entry has 1.
    pub foot_weights: &'a [f32],
    /// Frees every foot, and lets them all leave the ground with the body.
    pub is_airborne: bool,
    /// To fit the feet to uneven ground: the world height of the flat floor that the pose was made for, usually
    /// the entity's. Where a ray misses, this is the ground. The fitting fades in and out as this comes and goes.
    pub plane_height: Option<f32>,
    /// For a game that moves the entity at [`FootLock::stride`](super::FootLock::stride) times its animation's
    /// speed: the travel that it left out on this frame, in world space. The strides shorten to match.
    pub withheld_travel: Option<Vec3>,
}

impl<'a> FrameInput<'a> {
    /// A frame on the flat, at full weight.
    #[inline]
    pub fn new(world_from_model: Affine3A, feet: FeetInput<'a>, dt: f32) -> Self {
        Self {
            world_from_model,
            dt,
            feet,
            weight: 1.0,
            foot_weights: &[],
            is_airborne: false,
            plane_height: None,
            withheld_travel: None,
        }
    }

    #[inline]
    pub(super) fn foot_weight(&self, leg: usize) -> f32 {
        self.foot_weights.get(leg).map_or(1.0, |weight| weight.clamp(0.0, 1.0))
    }

    /// Names the first input that would put a NaN in the lock's memory.
    #[inline]
    pub(super) fn check(&self) -> Result<(), LockError> {
        let is_time = |time: Option<f32>| !time.is_some_and(f32::is_nan);
        let is_length = |length: Option<f32>| length.is_none_or(f32::is_finite);
        let are_feet_sound = match self.feet {
            FeetInput::Detect => true,
            FeetInput::Toes(toes) => {
                toes.iter().all(|it| is_time(it.time_to_contact) && it.landing_offset.is_finite())
            }
            FeetInput::Soles(soles) => soles.iter().all(|it| {
                let is_sound = |part: &PartInput| {
                    is_time(part.time_to_contact) & is_length(part.above_rest) & is_length(part.above_least)
                };
                is_sound(&it.heel)
                    & is_sound(&it.toe)
                    & is_length(it.tip_above_least)
                    & it.landing_offset.is_finite()
            }),
        };
        let fault = if self.dt.is_nan() {
            "the time step"
        } else if !are_feet_sound {
            "a foot's contact"
        } else if self.weight.is_nan() || self.foot_weights.iter().any(|weight| weight.is_nan()) {
            "a weight"
        } else if !is_length(self.plane_height) {
            "the plane's height"
        } else if !self.withheld_travel.is_none_or(Vec3::is_finite) {
            "the withheld travel"
        } else {
            return Ok(());
        };
        Err(LockError::NotFinite(fault))
    }
}

/// Why a frame was refused. The pose is left as it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LockError {
    /// The pose is not one of this skeleton.
    #[error("the pose has {given} joints, but the lock needs the first {needed}")]
    TooFewJoints {
        /// The pose's length.
        given: usize,
        /// One more than the last joint that the lock reads.
        needed: usize,
    },
    /// The named input is infinite, or not a number.
    #[error("{0} is not a finite number")]
    NotFinite(&'static str),
    /// The entity is scaled to nothing.
    #[error("the entity has no size")]
    NoSize,
    /// The hits do not answer the rays one for one.
    #[error("{given} hits were given for {needed} rays")]
    WrongHitCount {
        /// How many hits there were.
        given: usize,
        /// How many rays there were.
        needed: usize,
    },
    /// A frame was ended that had not been begun.
    #[error("no frame has been begun")]
    NotBegun,
}

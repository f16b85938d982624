//! What a game tells the lock on each frame.

use glam::Vec3;

/// What a game knows of one toe's contact on this frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ContactInput {
    /// Whether the foot should be planted now.
    pub in_contact: bool,
    /// Seconds until it next is, if known. It lets the lock ease in early and still the heel.
    pub time_to_contact: Option<f32>,
    /// Moves this or the coming plant from where the toe would land, in world space.
    pub landing_offset: Vec3,
}

/// What a game knows of a heel or a toe on this frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PartInput {
    /// Whether it should be down now.
    pub in_contact: bool,
    /// Seconds until it next is, if known. It lets the lock ease in early.
    pub time_to_contact: Option<f32>,
    /// How far it is animated above where it should rest in this or its coming contact, in metres before any
    /// scaling of the entity.
    /// Without this, it rests on the plane that the model stands on, if it lands near that.
    pub above_rest: Option<f32>,
    /// How far it is animated above the least height that it may have, in metres. Without this, it is kept
    /// out of that plane.
    pub above_least: Option<f32>,
}

impl PartInput {
    /// A part that rests on the plane that the model stands on.
    pub fn new(in_contact: bool, time_to_contact: Option<f32>) -> Self {
        Self { in_contact, time_to_contact, ..Self::default() }
    }

    /// Seconds until it is down: none if it is, and infinite if that is not known.
    #[inline]
    pub(super) fn wait(&self) -> f32 {
        if self.in_contact { 0.0 } else { self.time_to_contact.unwrap_or(f32::INFINITY) }
    }
}

/// What a game knows of one whole foot on this frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SoleInput {
    /// The back of the sole.
    pub heel: PartInput,
    /// The ball of the foot.
    pub toe: PartInput,
    /// Like [`PartInput::above_least`], for the tip of the toes.
    pub tip_above_least: Option<f32>,
    /// Moves this or the coming plant from where the foot would land, in world space.
    pub landing_offset: Vec3,
    /// Whether it is dragged where it would take a quick step, as when only its toe is held.
    pub never_steps: bool,
}

impl SoleInput {
    /// A foot that lands where it is animated to.
    pub fn new(heel: PartInput, toe: PartInput) -> Self {
        Self { heel, toe, ..Self::default() }
    }

    /// A foot whose heel is never down, and whose parts keep the heights that they were animated at.
    pub(crate) fn toe_alone(toe: &ContactInput) -> Self {
        // No correction lowers a foot by this many metres.
        let room = Some(1e3);
        let heel = PartInput { above_rest: Some(0.0), above_least: room, ..PartInput::default() };
        let ContactInput { in_contact, time_to_contact, landing_offset } = *toe;
        Self {
            heel,
            toe: PartInput { in_contact, time_to_contact, ..heel },
            tip_above_least: Some(0.0),
            landing_offset,
            never_steps: true,
        }
    }

    /// Seconds until the heel and the toe are down: none if they are, and infinite if that is not known.
    pub(crate) fn waits(&self) -> [f32; 2] {
        [self.heel.wait(), self.toe.wait()]
    }

    /// The foot's contact, by either part.
    #[inline]
    pub(super) fn either(&self) -> ContactInput {
        ContactInput {
            in_contact: self.heel.in_contact || self.toe.in_contact,
            time_to_contact: Some(self.heel.wait().min(self.toe.wait())).filter(|wait| wait.is_finite()),
            landing_offset: self.landing_offset,
        }
    }
}

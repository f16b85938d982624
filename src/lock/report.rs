use glam::Vec3;

use crate::ground::Probe;
use crate::ik::LegTargets;

/// What a foot's lock is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LockState {
    /// The foot follows its animation.
    #[default]
    Free,
    /// It is easing into a lock, or out of one.
    Blending,
    /// The toe is held.
    Locked,
    /// It is in contact, but was not locked.
    Refused,
}

impl LockState {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Free => "free",
            Self::Blending => "blending",
            Self::Locked => "locked",
            Self::Refused => "refused",
        }
    }
}

/// Why a lock was released or refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The ordinary release.
    ContactEnded,
    /// The animated toe is past the unlock distance.
    TooFar,
    /// The foot has turned past the yaw limit.
    TurnedTooMuch,
    /// The toe is faster than the plant-speed gate.
    TooFast,
    /// The last release has not yet brought the toe within the lock distance.
    StillBlending,
}

impl Reason {
    /// In plain words.
    pub fn name(self) -> &'static str {
        match self {
            Self::ContactEnded => "contact ended",
            Self::TooFar => "too far",
            Self::TurnedTooMuch => "turned too much",
            Self::TooFast => "too fast",
            Self::StillBlending => "still blending",
        }
    }
}

/// What a solver did with one foot on one frame, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FootReport {
    /// What the toe's lock is doing.
    pub state: LockState,
    /// Set on the frame of a release, and on each frame of a refusal.
    pub reason: Option<Reason>,
    /// How much the lock holds the toe, from 0 to 1.
    pub weight: f32,
    /// Where the toe is held, while it is.
    pub anchor: Option<Vec3>,
    /// Set on the frame that the foot plants: a step.
    pub stepped: bool,
    /// The toe before any correction.
    pub animated_toe: Vec3,
    /// Where the solver wanted the foot.
    pub targets: LegTargets,
    /// On uneven ground, the probes under the heel, toe and toe end.
    pub probes: Option<[Probe; 3]>,
    /// What the heel's lock is doing. It is always free when only the toe is held.
    pub heel_state: LockState,
    /// Where the back of the sole is held, while it is.
    pub heel_anchor: Option<Vec3>,
}

impl FootReport {
    /// A foot that nothing corrects.
    pub fn untouched(leg: &crate::rig::LegPose) -> Self {
        Self { animated_toe: leg.toe, targets: LegTargets::at(leg), ..Self::default() }
    }

    /// Whether the toe is held, or easing into its hold.
    pub fn is_locked(&self) -> bool {
        self.anchor.is_some()
    }

    /// The distance from the animated toe to its target, in metres.
    pub fn gap(&self) -> f32 {
        self.animated_toe.distance(self.targets.toe)
    }

    /// The same report for a character moved by `shift`.
    pub fn shifted(&self, shift: Vec3) -> Self {
        let targets = LegTargets {
            ankle: self.targets.ankle + shift,
            toe: self.targets.toe + shift,
            toe_end: self.targets.toe_end + shift,
        };
        Self {
            anchor: self.anchor.map(|anchor| anchor + shift),
            heel_anchor: self.heel_anchor.map(|anchor| anchor + shift),
            animated_toe: self.animated_toe + shift,
            targets,
            ..*self
        }
    }

    /// The report of a lock whose last switch is `share` of the way through its blend.
    #[inline]
    pub(crate) fn of_lock(
        anchor: Option<Vec3>,
        share: f32,
        reason: Option<Reason>,
        wants_lock: bool,
    ) -> Self {
        let state = match anchor {
            None if wants_lock => LockState::Refused,
            _ if share < 1.0 => LockState::Blending,
            Some(_) => LockState::Locked,
            None => LockState::Free,
        };
        Self {
            state,
            reason,
            anchor,
            weight: if anchor.is_some() { share } else { 1.0 - share },
            ..Self::default()
        }
    }
}

//! What can be amiss with a clip, as data.

use super::stage::RepairStage;
use crate::settings::RootRepair;

/// A way in which a clip is amiss. Each says what the [`Fault::size`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// A tracker repeated frames that it had missed. The metres that the body fell behind.
    Dropout,
    /// The legs changed places.
    Swap,
    /// The root jumps out and back. The furthest, in metres.
    Spike,
    /// A joint jumps or flips for a few frames. The metres that this takes a foot.
    Flip,
    /// A bone spins about its own axis for a few frames, and moves nothing.
    Twist,
    /// The pose jumps and stays, as where two clips were joined. The furthest, in metres.
    Seam,
    /// A clip that is said to loop ends in another pose than it starts in. The furthest, in metres.
    OpenLoop,
    /// The whole body jumps, and stays. The furthest, in metres.
    Teleport,
    /// The whole body turns in one frame, and stays so. The most, in degrees.
    Spin,
    /// Joints shake from frame to frame. The feet's RMS, in metres.
    Jitter,
    /// The whole world leans. Degrees.
    Tilt,
    /// The root turns over planted feet. Degrees.
    Swivel,
    /// The root's speed is not the feet's. Its ratio to theirs.
    Travel,
    /// The root heads another way than the feet. Degrees.
    Course,
    /// The root's speed or course drifts about the feet's. The RMS difference, in m/s.
    Wander,
    /// The root shakes planted feet. The RMS, in m/s.
    Shake,
    /// The root's height takes planted feet up or down. Metres.
    Height,
    /// The hips hang in one place while the feet come and go under them.
    Pinned,
    /// The root was sound, but the user asked for it to be taken from the feet. It is no cause of sliding.
    FromFeet,
    /// A foot shuffles where it should step. The longest, in metres.
    Shuffle,
    /// A foot slides too far for it to be an accident.
    Glide,
    /// Planted feet tremble, or wander each its own way.
    NoisyFeet,
    /// The feet walk while the body stays. Their speed, in m/s.
    InPlace,
    /// The feet turn on the spot while the body stays.
    TurnsInPlace,
    /// The soles stand above the file's zero, or under it. Their height, in metres.
    OffFloor,
    /// The footprints lie on a slope. Degrees.
    Slope,
    /// The ground is too steep for a stride made on the flat. Degrees.
    TooSteep,
    /// The user's root scale makes it slide. The ratio of the root's speed to the feet's.
    RootScale,
    /// It is played under game conditions.
    GameConditions,
    /// No foot ever plants, so sliding cannot be judged.
    NoContacts,
    /// The rig has no legs.
    NoLegs,
}

/// Something amiss with a clip. Its `Display` is a plain sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// What is amiss.
    pub kind: FaultKind,
    /// How much, as its kind says.
    pub size: f32,
    /// The first and last frame of each place. Empty if it is of the whole clip.
    pub frames: Vec<[usize; 2]>,
    /// What the clean-up did about it, if anything.
    pub repair: Option<Repair>,
    /// Whether the clean-up would have mended it, had it been allowed to.
    pub(crate) is_gross: bool,
}

/// What the clean-up did about a fault.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Repair {
    /// The stage that did it.
    pub stage: RepairStage,
    /// The furthest that this moved the body or a foot, in metres.
    pub moved: f32,
}

/// One setting that removes a fault.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Remedy {
    /// What to write on its button.
    pub label: &'static str,
    pub key: &'static str,
    pub value: f32,
}

impl Fault {
    /// A fault of the whole clip.
    pub(crate) fn new(kind: FaultKind, size: f32) -> Self {
        Self { kind, size, frames: Vec::new(), repair: None, is_gross: false }
    }

    /// A fault at these `frames`, if there are any.
    pub(crate) fn at(kind: FaultKind, size: f32, mut frames: Vec<[usize; 2]>) -> Option<Self> {
        frames.sort_unstable();
        (!frames.is_empty()).then_some(Self { kind, size, frames, repair: None, is_gross: false })
    }

    pub(super) fn repaired(self, stage: RepairStage, moved: f32) -> Self {
        Self { repair: Some(Repair { stage, moved }), is_gross: true, ..self }
    }

    /// The setting that removes it, where the clean-up has not and there is one.
    #[cfg_attr(not(feature = "files"), expect(dead_code))]
    pub(crate) fn remedy(&self) -> Option<Remedy> {
        let (label, key, value) = match self.kind {
            _ if self.is_gross => return None,
            FaultKind::InPlace => ("Add travel", "motion.add_travel", 1.0),
            FaultKind::RootScale => ("Reset the root scale", "motion.root_scale", 1.0),
            FaultKind::Travel | FaultKind::Course | FaultKind::Wander => {
                ("Match the root to the feet", "motion.match_feet", 1.0)
            }
            FaultKind::OffFloor => ("Put it on the floor", "motion.on_floor", 1.0),
            FaultKind::Pinned => {
                ("Take the root from the feet", "repair.root", f32::from(RootRepair::Feet as u8))
            }
            _ => return None,
        };
        Some(Remedy { label, key, value })
    }
}

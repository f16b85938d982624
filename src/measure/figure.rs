use crate::math::{mean, percentile};

macro_rules! figures {
    ($($(#[doc = $help:literal])+ $variant:ident  = $key:literal, $label:literal, $unit:literal;)+) => {
        /// Something measured. A *kink* is a second difference over 1/30 s.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Figure {
            $($(#[doc = $help])+ $variant ,)+
        }

        impl Figure {
            /// Every figure, in order of importance.
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            /// Its name in JSON and CSV.
            pub fn key(self) -> &'static str {
                match self { $(Self::$variant => $key,)+ }
            }

            /// Its name on screen.
            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)+ }
            }

            /// What is written after the number; may be empty.
            pub fn unit(self) -> &'static str {
                match self { $(Self::$variant => $unit,)+ }
            }

            /// Its definition.
            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => concat!($($help),+).trim(),)+ }
            }
        }
    };
}

figures! {
    /// The mean horizontal speed of heels and toes while they bear weight, found from the poses alone.
    SoleSlide  = "sole_slide", "Sole slide", "cm/s";
    /// The furthest that any heel or toe gets from where it took weight, found from the poses alone.
    SoleSlip = "sole_slip", "Sole slip", "cm";
    /// The furthest that any joint of a fix is from where its file had it, repairs included.
    PoseChange = "pose_change", "Pose change", "cm";
    /// The 99th percentile depth of the sole under the surface that its footprints show.
    SoleSink = "sole_sink", "Sole sink", "cm";
    /// The furthest that any planted toe gets from where it landed.
    Slip = "slip", "Toe slip", "cm";
    /// The slip that 95% of contacts stay under.
    Slip95 = "slip95", "Toe slip, 95%", "cm";
    /// The mean horizontal speed of planted toes.
    Slide = "slide", "Toe slide", "cm/s";
    /// The mean error in the heel's horizontal velocity between heel strike and the toe's contact.
    HeelSkid = "heel_skid", "Heel skid", "cm/s";
    /// The RMS change of the knee's bend.
    KneeChange = "knee_change", "Knee change", "°";
    /// The RMS change of the direction from heel to toe.
    FootChange = "foot_change", "Foot change", "°";
    /// The 99th percentile kink of the change in the knee's bend.
    KneePop = "knee_pop", "Knee pop", "°";
    /// The 99th percentile kink of the toe's correction.
    ToePop = "toe_pop", "Toe pop", "cm";
    /// The 99th percentile kink of the pelvis's correction.
    PelvisPop = "pelvis_pop", "Pelvis pop", "cm";
    /// The 99th percentile of how far the fix sank a toe under the floor or lifted a planted one,
    /// beyond the heights that its contact had.
    OffFloor = "off_floor", "Off floor", "cm";
    /// The size of the pelvis's mean vertical change.
    PelvisDrop = "pelvis_drop", "Pelvis drop", "cm";
    /// The pelvis's greatest horizontal change.
    PelvisShift = "pelvis_shift", "Pelvis shift", "cm";
    /// The mean change of the toe's velocity while it swings.
    SwingError = "swing_error", "Swing error", "cm/s";
    /// How many contacts had their lock refused.
    LocksRefused = "locks_refused", "Locks refused", "";
    /// How many locks let go before their contact ended.
    LocksBroken = "locks_broken", "Locks broken", "";
    /// The deepest that the sole goes into the floor, under the heel, toe or toe end.
    Penetration = "penetration", "Penetration", "cm";
    /// The mean gap between a planted sole and the floor.
    Float = "float", "Float", "cm";
    /// As in the GMD paper: the share of steps at 20 Hz on which a toe joint stays under 5 cm, while both its
    /// speed and the mean of that over five steps exceed 0.5 m/s.
    SkatingRatio = "skating_ratio", "Skating ratio", "%";
    /// As in the MANN paper: a toe joint's horizontal speed times 2 - 2^(h / H), which is nothing from H = 2.5 cm,
    /// as a mean over toes and frames. Its height h counts from its own 5th percentile.
    WeightedSkate = "weighted_skate", "Height-weighted skate", "cm/s";
    /// EDGE's physical foot contact score, at 30 frames a second: how much both feet move while the body accelerates.
    Pfc = "pfc", "Foot contact score", "";
    /// The mean size of the third derivative of every bone's place, at about 30 frames a second.
    Jerk = "jerk", "Jerk", "m/s³";
    /// The mean horizontal speed of wrists while they bear weight, found from the poses alone.
    HandSlide = "hand_slide", "Hand slide", "cm/s";
    /// The furthest that a wrist gets from where it took weight.
    HandSlip = "hand_slip", "Hand slip", "cm";
    /// The mean horizontal speed of knees while they bear weight, found from the poses alone.
    KneeSlide = "knee_slide", "Knee slide", "cm/s";
    /// The furthest that a knee gets from where it took weight.
    KneeSlip = "knee_slip", "Knee slip", "cm";
    /// The deepest that the skin is in the floor, elsewhere than at the feet. It needs a mesh.
    BodySink = "body_sink", "Body sink", "cm";
    /// The deepest that the middle of a forearm or of a palm is in the trunk, the head or a leg. It needs a mesh.
    ArmDepth = "arm_depth", "Arm depth", "cm";
}

/// A figure's value for one clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// What was measured.
    pub figure: Figure,
    /// In the figure's unit.
    pub value: f32,
    /// The frame that added most to it.
    pub worst_frame: usize,
}

/// How samples become one number.
#[derive(Clone, Copy)]
pub(super) enum Summary {
    Mean,
    Rms,
    Percentile(f32),
    Sum,
}

impl Reading {
    /// Summarises `(frame, value)` samples. `None` if there are none.
    pub(super) fn of(
        figure: Figure,
        summary: Summary,
        samples: impl IntoIterator<Item = (usize, f32)>,
    ) -> Option<Self> {
        let mut worst = (0, f32::MIN);
        let values = samples.into_iter().map(|(frame, value)| {
            worst = if value.abs() > worst.1 { (frame, value.abs()) } else { worst };
            value
        });
        let value = match summary {
            Summary::Mean => mean(values)?.abs(),
            Summary::Rms => mean(values.map(|value| value * value))?.sqrt(),
            Summary::Percentile(share) => percentile(values, share)?,
            Summary::Sum => values.reduce(|sum, value| sum + value)?,
        };
        Some(Self { figure, value, worst_frame: worst.0 })
    }
}

//! What is held, and how it is found.

use super::params::{choice, parameters};

choice! {
    /// Whether a clip's end leads back into its start.
    Looping {
        /// It does if its whole pose and its velocity come round.
        Auto = "auto",
        /// It does, and `offline` closes any seam.
        On = "on",
        /// It does not.
        Off = "off",
    }
}

choice! {
    /// What `offline` and `runtime` hold.
    Hold {
        /// Heel and toe, each while it is down.
        Sole = "sole",
        /// The toe alone, at the height that it was animated at.
        Toe = "toe",
    }
}

choice! {
    /// Whether a fix may change a clip's first and last pose.
    Ends {
        /// Not one that another clip of its file shares.
        Auto = "auto",
        /// Neither.
        Pinned = "pinned",
        /// Both.
        Free = "free",
    }
}

parameters! {
    /// What `offline` and `runtime` hold.
    HoldSettings in "hold" {
        /// Holds the whole sole, or only the toe. Given contacts that name no other part hold only the toe.
        part: Hold = Hold::Sole, "Hold", Choice, 0.0..=1.0;
        /// Whether the clip's end leads back into its start. Auto looks at the whole pose and its velocity.
        looping: Looping = Looping::Auto, "Clip is a loop", Choice, 0.0..=2.0;
        /// Whether the first and the last pose stay as they are. Auto pins one that another clip of the file shares.
        ends: Ends = Ends::Auto, "Ends", Choice, 0.0..=2.0;
        /// Writes the clip as it is, whatever the method.
        leave_alone: bool = false, "Leave it alone", Switch, 0.0..=1.0;
        /// Finds hands and knees that bear weight, for `offline` to hold along with the soles.
        hands_and_knees: bool = true, "Hands and knees", Switch, 0.0..=1.0;
        /// How far above the floor a fast foot is kept, when the sole is held.
        clearance: f32 = 0.015, "Swing clearance", Metres, 0.0..=0.06;
        /// How far apart the shins are kept, when the sole is held. Shins animated closer are left so.
        shin_gap: f32 = 0.08, "Shin gap", Metres, 0.0..=0.16;
    }
}

parameters! {
    /// How contacts are detected.
    ContactSettings in "contact" {
        /// Finds heel and toe contacts against the ground that the feet share, so that it works on clips
        /// that already slide. Off is the article's detector, which labels only toes.
        adaptive: bool = true, "Follow the ground", Switch, 0.0..=1.0;
        /// A part slower than this is likely to be down. Following the ground raises it for runs and
        /// noisy feet, and lowers it for cleanly keyed ones.
        speed: f32 = 0.25, "Speed threshold", MetresPerSecond, 0.02..=1.5;
        /// A part higher than this is unlikely to be down. When following the ground, it still counts if
        /// it rests there, as on a step or a rung.
        height: f32 = 0.1, "Height threshold", Metres, 0.0..=0.5;
        /// Contacts and gaps shorter than about this are taken for flicker.
        vote: f32 = 0.083, "Vote window", Seconds, 0.0..=0.5;
        /// How far the curves are smoothed.
        smoothing: f32 = 0.025, "Smoothing", Seconds, 0.0..=0.2;
        /// The confidence that a contact needs. Higher gives shorter contacts.
        threshold: f32 = 0.75, "Contact threshold", Factor, 0.05..=0.95;
    }
}

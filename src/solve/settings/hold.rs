use crate::base::params::{choice, parameters};
use crate::body::motion::Looping;

choice! {
    /// What `offline` and `runtime` hold.
    Hold {
        /// Heel and toe, each while it is down.
        Sole = "sole",
        /// The toe alone, at the height that it was animated at.
        Toe = "toe",
    }
}

parameters! {
    /// What `offline` and `runtime` hold.
    HoldSettings in "hold" {
        /// Holds the whole sole, or only the toe. Given contacts that name no other part hold only the toe.
        part: Hold = Hold::Sole, "Hold", Choice, 0.0..=1.0;
        /// Whether the clip's end leads back into its start. Auto looks at the whole pose and its velocity.
        looping: Looping = Looping::Auto, "Loop", Choice, 0.0..=2.0;
        /// Finds hands and knees that bear weight, for `offline` to hold along with the soles.
        hands_and_knees: bool = true, "Hands and knees", Switch, 0.0..=1.0;
        /// How far above the floor a fast foot is kept, when the sole is held.
        clearance: f32 = 0.015, "Swing clearance", Metres, 0.0..=0.06;
        /// How far apart the shins are kept, when the sole is held. Shins animated closer are left so.
        shin_gap: f32 = 0.08, "Shin gap", Metres, 0.0..=0.16;
    }
}

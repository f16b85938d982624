//! What a user can adjust.

use crate::base::params::parameters;

parameters! {
    /// How a clip is put on another character.
    RetargetSettings in "retarget" {
        /// Turns both arms away from the body, for a character whose hands would pass through it.
        arm_spread: f32 = 0.0, "Arm spread", Degrees, -30.0..=45.0;
        /// Added to the distance between the feet.
        stance_width: f32 = 0.0, "Stance width", Metres, -0.2..=0.4;
        /// Added to the height of the hips, as far as the legs reach. The feet stay.
        hip_height: f32 = 0.0, "Hip height", Metres, -0.3..=0.15;
        /// Keeps the source's path and footprints, in place of scaling them with the legs.
        keep_travel: bool = false, "Keep the travel", Switch, 0.0..=1.0;
    }
}

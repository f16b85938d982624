//! What is done to a clip before it is solved.

use super::params::parameters;

parameters! {
    /// What is done to the root before solving.
    MotionSettings in "motion" {
        /// Multiplies the root's horizontal steps, which makes the feet slide. Contacts are
        /// labelled before it.
        root_scale: f32 = 1.0, "Root scale", Factor, 0.0..=2.0;
        /// Corrects the root's speed and heading to what the planted feet show.
        match_feet: bool = false, "Match the root to the feet", Switch, 0.0..=1.0;
        /// Exports an in-place clip with the travel that its feet show.
        add_travel: bool = false, "Add travel", Switch, 0.0..=1.0;
        /// Exports a travelling clip in place, by taking out its travel and turning.
        remove_travel: bool = false, "Remove travel", Switch, 0.0..=1.0;
        /// Raises or lowers the clip until its soles stand at height zero.
        on_floor: bool = false, "Put it on the floor", Switch, 0.0..=1.0;
    }
}

parameters! {
    /// The speed that a gait is taken to.
    SpeedSettings in "speed" {
        /// The mean speed over the ground that the clip should have. 0 keeps its own.
        wanted: f32 = 0.0, "Speed", GroundSpeed, 0.0..=100.0;
        /// How much of the change comes from more or fewer steps a second, and not from longer or
        /// shorter ones. People share it about evenly.
        cadence: f32 = 0.5, "Stride to cadence", Factor, 0.0..=1.0;
    }
}

parameters! {
    /// How a clip is put on another character.
    RetargetSettings in "retarget" {
        /// Fits shapes to the skin, and uses them to keep the arms out of the body and the body on the floor.
        fit_body: bool = true, "Fit the body", Switch, 0.0..=1.0;
        /// How far the arms keep from the trunk, the head and the legs. Below zero, they may sink in.
        margin: f32 = 0.005, "Arm margin", Metres, -0.1..=0.15;
        /// Turns both arms away from the body.
        arm_spread: f32 = 0.0, "Arm spread", Degrees, -30.0..=45.0;
        /// Added to the spread of the left arm.
        left_arm: f32 = 0.0, "Left arm", Degrees, -30.0..=45.0;
        /// Added to the spread of the right arm.
        right_arm: f32 = 0.0, "Right arm", Degrees, -30.0..=45.0;
        /// Added to the distance between the feet.
        stance_width: f32 = 0.0, "Stance width", Metres, -0.2..=0.4;
        /// Added to the height of the hips, as far as the legs reach. The feet stay.
        hip_height: f32 = 0.0, "Hip height", Metres, -0.3..=0.15;
        /// Keeps the source's path and footprints, in place of scaling them with the legs.
        keep_travel: bool = false, "Keep the travel", Switch, 0.0..=1.0;
    }
}

parameters! {
    /// What a game does to a clip as it plays it. With any of it on, loops are played for five
    /// seconds and the result travels. Contacts are labelled before it.
    GameSettings in "game" {
        /// How far the root's speed swings above and below the clip's, as a share. Its heading
        /// swings with it, by 8° at 0.25.
        wander: f32 = 0.0, "Wander", Factor, 0.0..=0.5;
        /// Turns the character to its left by this much each second.
        turn: f32 = 0.0, "Turning", Degrees, -180.0..=180.0;
        /// Plays the poses faster or slower, while the root keeps its speed.
        playback_rate: f32 = 1.0, "Playback rate", Factor, 0.25..=2.0;
        /// The game's frames a second, such as 30, 60 or 144, and never under 10. 0 keeps the clip's own.
        frame_rate: u32 = 0, "Frame rate", Count, 0.0..=240.0;
        /// Every 1.3 s, one frame takes this long.
        hitch: f32 = 0.0, "Hitch", Seconds, 0.0..=0.5;
        /// The clip of the same file to blend or fade into, by its index from 0.
        other_clip: u32 = 0, "Other clip", Count, 0.0..=9999.0;
        /// The other clip's share of the pose and of the root's velocity.
        blend: f32 = 0.0, "Blend", Factor, 0.0..=1.0;
        /// Halfway through, fades wholly into the other clip over this long. 0 is no fade.
        cross_fade: f32 = 0.0, "Cross-fade", Seconds, 0.0..=2.0;
        /// Keeps two blended loops in step, with their left feet landing together.
        match_phase: bool = true, "Match phase", Switch, 0.0..=1.0;
    }
}

impl GameSettings {
    /// Whether the clip is played in any other way than as it is.
    pub fn is_active(&self) -> bool {
        *self != Self { other_clip: self.other_clip, match_phase: self.match_phase, ..Self::default() }
    }

    #[cfg(feature = "files")]
    pub(crate) fn uses_other_clip(&self) -> bool {
        self.blend > 0.0 || self.cross_fade > 0.0
    }
}

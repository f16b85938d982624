//! The article's methods.

use super::params::parameters;

parameters! {
    /// The `article-runtime` method.
    ArticleLockSettings in "article_runtime" {
        /// A foot locks only while its target is this near the animated toe.
        lock_distance: f32 = 0.01, "Lock distance", Metres, 0.0..=0.3;
        /// A lock lets go once the animated toe is this far away.
        unlock_distance: f32 = 0.25, "Unlock distance", Metres, 0.0..=0.6;
        /// How long each lock and release takes. The article's 0.5 s leaves visible sliding.
        blend_time: f32 = 0.5, "Blend time", Seconds, 0.0..=1.0;
    }
}

parameters! {
    /// The `article-offline` method.
    ArticleOfflineSettings in "article_offline" {
        /// How far each sweep moves a particle toward the input's steps and leg lengths.
        soft: f32 = 0.05, "Soft factor", Factor, 0.0..=0.5;
        /// How far each sweep moves a planted toe toward standing still.
        hard: f32 = 0.9, "Hard factor", Factor, 0.0..=1.0;
        /// How many times to sweep over the clip.
        iterations: u32 = 25000, "Iterations", Count, 0.0..=100000.0;
    }
}

parameters! {
    /// The article's leg solver, as used by both of its methods.
    LegSettings in "leg" {
        /// Off leaves the legs as animated, and only shows the targets.
        enabled: bool = true, "Leg IK", Switch, 0.0..=1.0;
        /// How far before its animated length the leg starts to resist stretching.
        softening: f32 = 0.005, "Softening", Metres, 0.0..=0.05;
        /// Lowers the pelvis to gain reach, at the price of a crouch.
        pelvis_offset: f32 = 0.0, "Pelvis offset", Metres, 0.0..=0.1;
        /// Keeps the heel, toe and toe-end targets from going under the floor.
        height_clamp: bool = true, "Height clamp", Switch, 0.0..=1.0;
        /// Turns the foot to aim the toe at its target.
        heel_look_at: bool = true, "Heel look-at", Switch, 0.0..=1.0;
        /// Turns the toes to aim their tip at its target.
        toe_look_at: bool = true, "Toe look-at", Switch, 0.0..=1.0;
    }
}

//! Our two methods.

use super::params::parameters;

parameters! {
    /// The `runtime` method.
    RuntimeSettings in "runtime" {
        /// How long the toe takes to come to rest on its anchor.
        blend_in: f32 = 0.08, "Blend in", Seconds, 0.0..=0.5;
        /// How long a released toe takes to rejoin its animation.
        blend_out: f32 = 0.35, "Blend out", Seconds, 0.0..=1.0;
        /// How long before a contact the lock starts, where the time to it is known.
        lead: f32 = 0.05, "Lead", Seconds, 0.0..=0.2;
        /// A foot locks only once its last release has brought it this near the animated toe.
        lock_distance: f32 = 0.1, "Lock distance", Metres, 0.0..=0.3;
        /// How far the animated toe may get from the anchor.
        unlock_distance: f32 = 0.25, "Unlock distance", Metres, 0.0..=0.6;
        /// Past the unlock distance, drags the anchor along. Off lets go and steps to a new one.
        drag: bool = true, "Drag the anchor", Switch, 0.0..=1.0;
        /// Where whole soles are held, a foot takes a quick step instead of being dragged, once another bears the weight.
        quick_steps: bool = true, "Quick steps", Switch, 0.0..=1.0;
        /// How long such a step takes.
        step_time: f32 = 0.25, "Step time", Seconds, 0.1..=0.6;
        /// A foot that is held this far from an animation that has come to rest steps over to it.
        settle_distance: f32 = 0.08, "Settle distance", Metres, 0.01..=0.6;
        /// A locked foot that is carried round by more than this steps to a new anchor.
        max_yaw: f32 = 45.0, "Yaw limit", Degrees, 5.0..=180.0;
        /// A toe faster than this is not locked. 0 turns the gate off, as suits clips that slide.
        plant_speed: f32 = 0.0, "Plant speed gate", MetresPerSecond, 0.0..=3.0;
        /// How much of the heel's skid before the toe lands is taken out.
        heel_strike: f32 = 1.0, "Heel strike", Factor, 0.0..=1.0;
        /// How freely the pelvis moves to spare the legs. Use 0 where the game owns the pelvis.
        pelvis_weight: f32 = 1.0, "Pelvis weight", Factor, 0.0..=2.0;
        /// A leg that is stretched stops this far short of straight, unless it was animated straighter. Less lets knees snap.
        softening: f32 = 13.75, "Knee softening", Degrees, 0.0..=40.0;
        /// The pelvis is never moved further than this on the level.
        max_pelvis_shift: f32 = 0.12, "Pelvis shift limit", Metres, 0.0..=0.4;
        /// A pelvis that jumps further than this in one frame has teleported, and the lock starts afresh.
        teleport_distance: f32 = 2.0, "Teleport distance", Metres, 0.2..=10.0;
    }
}

parameters! {
    /// The `offline` method.
    OfflineSettings in "offline" {
        /// How freely the pelvis moves to spare the legs. At 0 it stays as animated.
        pelvis_weight: f32 = 1.0, "Pelvis weight", Factor, 0.0..=4.0;
        /// How freely the knees bend or straighten.
        knee_weight: f32 = 1.0, "Knee weight", Factor, 0.1..=10.0;
        /// How freely the heels lift to gain reach.
        heel_weight: f32 = 1.0, "Heel lift weight", Factor, 0.0..=10.0;

        /// A leg that is stretched stops this far short of straight, unless it was animated straighter. Less lets knees snap.
        softening: f32 = 8.0, "Knee softening", Degrees, 0.0..=40.0;
        /// The most Gauss-Newton steps to take. Most clips settle in four or five.
        steps: u32 = 12, "Solver rounds", Count, 1.0..=20.0;
    }
}

parameters! {
    /// How `runtime` and `offline` put feet on uneven ground.
    GroundSettings in "ground" {
        /// The pelvis is never lowered further than this. A foot that would need more does not reach the ground.
        max_pelvis_drop: f32 = 0.22, "Pelvis drop limit", Metres, 0.0..=0.6;
        /// How fully a foot tilts to the slope under it.
        alignment: f32 = 1.0, "Alignment", Factor, 0.0..=1.0;
        /// How far above and below a foot the ground is looked for.
        probe_range: f32 = 0.6, "Probe range", Metres, 0.1..=2.0;
        /// The most rays that `runtime` casts on one frame. With fewer, it finds the edge of a step later.
        max_rays: u32 = 24, "Rays a frame", Count, 4.0..=160.0;
        /// The furthest that a plant moves forward or back to fit on a tread. A foot that is on its way
        /// there goes up to twice as far, sooner than turn back.
        max_plant_shift: f32 = 0.15, "Plant shift limit", Metres, 0.0..=0.3;
        /// How fully the stride shortens to the slope, or to one tread. At 0 the root keeps its speed.
        shorten_stride: f32 = 1.0, "Shorten the stride", Factor, 0.0..=1.0;
        /// How far the trunk leans into a climb as steep as stairs. It leans a little back on the way down.
        lean: f32 = 8.0, "Trunk lean", Degrees, 0.0..=25.0;
    }
}

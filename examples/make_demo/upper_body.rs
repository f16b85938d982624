//! The spine, head and arms, which balance the legs.

use footlock::glam::{EulerRot, Quat};

use crate::pelvis::Pelvis;
use crate::plan::{FPS, Plan};

const STANDING_ELBOW: f32 = 14.0;

fn turned(yaw: f32, pitch: f32, roll: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), roll.to_radians())
}

/// The local rotations of the spine, chest, neck and head.
pub fn spine_rotations(plan: &Plan, pelvis: &Pelvis, frame: f32) -> [Quat; 4] {
    let (gait, pace) = (plan.gait, plan.pace(frame));
    let nod = 2.0 * plan.wave(frame, 0.1).powi(2) - pace * pace;
    let lean = gait.lean * pace + 0.7 * nod + 0.8 * plan.idle_wave(frame, 1.0, 0.5);
    let roll = -0.9 * plan.wave(frame, 0.2) - 0.4 * plan.idle_wave(frame, 1.0, 0.1);
    // The shoulders lead into a turn, and the eyes lead the shoulders.
    let chest =
        plan.heading(frame + 0.08 * FPS) * turned(gait.shoulder_turn * plan.wave(frame, 0.02), lean, roll);
    let glance = 7.0 * plan.idle_wave(frame, 1.0, 0.3) + 2.0 * plan.idle_wave(frame, 2.0, 0.0);
    let head = plan.heading(frame + 0.35 * FPS) * turned(glance, 3.0 - 0.6 * nod, 0.0);
    let neck = chest.slerp(head, 0.5) * turned(0.0, 7.0, 0.0);
    let world = [pelvis.rotation, pelvis.rotation.slerp(chest, 0.55), chest, neck, head];
    std::array::from_fn(|joint| world[joint].inverse() * world[joint + 1])
}

/// The local rotations of the collar, upper arm, forearm and hand, on the `x` side of the body.
pub fn arm_rotations(plan: &Plan, x: f32, frame: f32) -> [Quat; 4] {
    if plan.name == footlock::internals::demo::CARRY {
        // The forearms are level and the palms up, for a staff to rest on.
        let upper = turned(0.0, -12.0, 0.0) * turned(0.0, 0.0, -83.0 * x);
        return [turned(0.0, 0.0, -3.0 * x), upper, turned(-88.0 * x, -45.0, 0.0), turned(0.0, -50.0, 0.0)];
    }
    let (gait, pace) = (plan.gait, plan.pace(frame));
    // Each arm goes forward with the other side's leg, and each joint lags the one above it.
    let forward = |lag: f32| -x * plan.wave(frame, lag);
    let swing =
        gait.arm_swing.0 * pace + gait.arm_swing.1 * forward(0.0) + 1.2 * x * plan.idle_wave(frame, 1.0, 0.3);
    let elbow = STANDING_ELBOW + (gait.elbow.0 - STANDING_ELBOW) * pace + gait.elbow.1 * forward(0.05);
    let shrug = -3.0 + 0.8 * plan.idle_wave(frame, 1.0, 1.5);
    [
        turned(-2.5 * x * forward(0.0), 0.0, x * shrug),
        turned(0.0, -swing, 0.0)
            * turned(0.0, 0.0, (0.05 * elbow - 79.0) * x)
            * turned(0.0, 12.0 + 12.0 * forward(0.0), 0.0),
        turned(-x * elbow, 0.0, 0.0),
        turned(-4.0 * x * forward(0.14), 0.0, -7.0 * x),
    ]
}

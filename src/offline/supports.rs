//! The smooth corrections that keep a hand or a knee still while it is down.

use glam::Vec3;

use crate::math::curves::Curves;
use crate::math::layout::Smoothness;
use crate::math::{Timeline, from_plan};

/// What moving a wrist or a knee costs, and what moving the whole body does.
const LIMB_COST: Smoothness = Smoothness([1.2, 0.25, 0.025]);
const BODY_COST: Smoothness = Smoothness([2.2, 0.25, 0.04]);
/// On the velocity of a part that is held firmly.
const STILL_WEIGHT: f32 = 100.0;
/// On the velocity of a part that the body has to keep still.
const BODY_WEIGHT: f32 = 10.0;

/// What to add to a point with these `velocities` on each frame, for it to rest as firmly as `holds` say.
/// Frames with no share in the fix get nothing.
pub(crate) fn corrections(
    timeline: Timeline,
    velocities: &[Vec3],
    holds: &[f32],
    shares: &[f32],
) -> Vec<Vec3> {
    let mut curves =
        Curves::within(timeline.len, timeline.cyclic, timeline.frame_time, &[LIMB_COST; 3], shares);
    for (frame, velocity) in velocities.iter().enumerate().filter(|&(frame, _)| shares[frame] > 0.0) {
        let hold = holds[frame].min(holds[timeline.step(frame, 1)]);
        (0..3).for_each(|axis| curves.ask_rate(frame, axis, -velocity[axis], STILL_WEIGHT * hold));
    }
    curves.solve().into_iter().map(Vec3::from_array).collect()
}

/// What to add to the whole body on each frame, in plan, so that its `supports` have less to absorb. Each is
/// a part's velocities, and how far it relies on the body on each frame, from 0 to 1.
pub(crate) fn steadying(timeline: Timeline, supports: &[(Vec<Vec3>, Vec<f32>)], shares: &[f32]) -> Vec<Vec3> {
    let mut curves =
        Curves::within(timeline.len, timeline.cyclic, timeline.frame_time, &[BODY_COST; 2], shares);
    for (velocities, reliance) in supports {
        for (frame, velocity) in velocities.iter().enumerate().filter(|&(frame, _)| shares[frame] > 0.0) {
            let weight = BODY_WEIGHT * reliance[frame].min(reliance[timeline.step(frame, 1)]);
            [(0, velocity.x), (1, velocity.z)]
                .into_iter()
                .for_each(|(curve, speed)| curves.ask_rate(frame, curve, -speed, weight));
        }
    }
    curves.solve().into_iter().map(|plan| from_plan(plan.into())).collect()
}
